//! What the targets `msdl` and `c2sim` do with an order of battle.

use cgf_sim::{Behaviors, Scenario};
use cgf_text::Document;

use crate::orbat::{BUILT_IN, Conversion, Orbat, Symbols};

/// Panics if the order of battle becomes files that cannot be read.
pub fn convert(orbat: Orbat) -> anyhow::Result<()> {
    let symbols = Symbols::read(&Document::decode("table", BUILT_IN.as_bytes())?)?;
    let conversion = Conversion::of(orbat, &symbols, "tasks.toml")?;
    let scenario =
        Scenario::parse(&Document::decode("result", conversion.scenario.as_bytes())?).unwrap();
    if let Some(missions) = conversion.missions {
        Behaviors::check(
            &[Document::decode("tasks", missions.as_bytes())?],
            &scenario,
        )
        .unwrap();
    }
    Ok(())
}
