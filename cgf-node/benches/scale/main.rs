//! Every figure of scale, measured on the built program over loopback, each with its baseline.
//!
//! `cargo bench --bench scale -- [quick] [PART...] [COUNT] [TERRAIN.cgft]`
//!
//! `quick` takes shorter runs. The parts are `crowd`, `air`, `brigades`, `columns`, `live`, `tracking`, `sockets`,
//! `idle` and `view`.
//! A count replaces the sizes of the crowds. A terrain file is only used to compare its hilliness
//! with that of the generated ground.

mod air;
mod brigades;
mod columns;
mod crowd;
mod figure;
mod idle;
mod live;
mod program;
mod sockets;
mod tracking;
mod traffic;
mod view;

use anyhow::bail;

/// How the figures are taken.
#[derive(Default)]
struct Plan {
    quick: bool,
    count: Option<usize>,
    terrain: Option<String>,
}

type Part = fn(&Plan) -> anyhow::Result<()>;

const PARTS: [(&str, Part); 9] = [
    ("crowd", crowd::measure),
    ("air", air::measure),
    ("brigades", brigades::measure),
    ("columns", columns::measure),
    ("live", live::measure),
    ("tracking", tracking::measure),
    ("sockets", sockets::measure),
    ("idle", idle::measure),
    ("view", view::measure),
];

fn main() -> anyhow::Result<()> {
    let (mut plan, mut chosen) = (Plan::default(), Vec::new());
    for word in std::env::args().skip(1) {
        match word.as_str() {
            "--bench" => {}
            "quick" => plan.quick = true,
            _ if PARTS.iter().any(|part| part.0 == word) => chosen.push(word),
            _ if word.ends_with(".cgft") => plan.terrain = Some(word),
            _ => match word.parse() {
                Ok(count) => plan.count = Some(count),
                Err(_) => bail!("`{word}` is not `quick`, a part, a count or a terrain file"),
            },
        }
    }
    println!("Each figure is a median, with its runs in brackets.");
    for (name, measure) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            measure(&plan)?;
        }
    }
    Ok(())
}
