//! The drivers of format 1.

use std::collections::BTreeMap;

use super::fields::{Fields, Upgraded};
use crate::driving::SavedDriving;
use crate::store::v1::Checkpoint;
use crate::store::v1::driving::Driver;

/// What the places in a driver's `holders` stand for.
const CONTROLS: [&str; 4] = ["throttle", "steering", "turret", "gun"];

pub(super) fn section(old: &Checkpoint) -> Upgraded<SavedDriving> {
    Fields::default()
        .set_list("drivers", old.driving.drivers.iter().map(driver))
        .set("routes", &old.driving.routes)
        .set("passages", &old.driving.passages)
        .finish()
}

fn driver(old: &Driver) -> Fields {
    let holders = CONTROLS.iter().zip(&old.holders);
    let holders = holders.filter_map(|(control, holder)| Some((control, holder.as_ref()?)));
    Fields::of(old).set("holders", &holders.collect::<BTreeMap<_, _>>())
}
