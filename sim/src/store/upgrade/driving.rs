//! The drivers of format 1.
//!
//! A route of format 1 is straight legs with a stop or a shunt at each corner, which no driver follows any
//! more. So the order is given again, for the via points that are left. A unit's member stops, and its
//! unit gives it a new line.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::fields::{Fields, Upgraded};
use crate::driving::SavedDriving;
use crate::store::v1::Checkpoint;
use crate::store::v1::driving::{Driver, Itinerary, Jobs, Manual, Task};

/// What the places in a driver's `holders` stand for.
const CONTROLS: [&str; 4] = ["throttle", "steering", "turret", "gun"];

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum NewTask<'a> {
    Manual(Manual),
    Route(&'a Itinerary),
}

pub(super) fn section(old: &Checkpoint) -> Upgraded<SavedDriving> {
    let marches = old
        .forces
        .units
        .units
        .values()
        .filter_map(|unit| unit.mission.as_ref()?.march.as_ref());
    let followers: BTreeSet<_> = marches
        .flat_map(|march| &march.followers)
        .map(|follower| follower.entity)
        .collect();
    let drivers = old.driving.drivers.iter();
    Fields::default()
        .set_list(
            "drivers",
            drivers.map(|old| driver(old, followers.contains(&old.entity))),
        )
        .set(
            "routes",
            &Jobs {
                waiting: BTreeMap::new(),
                ..old.driving.routes
            },
        )
        .set("side", &"right")
        .set("paths", &0)
        .finish()
}

fn driver(old: &Driver, is_follower: bool) -> Fields {
    let holders = CONTROLS.iter().zip(&old.holders);
    let holders = holders.filter_map(|(control, holder)| Some((control, holder.as_ref()?)));
    let driver = Fields::of(old).set("holders", &holders.collect::<BTreeMap<_, _>>());
    match &old.task {
        Task::Route(journey) if is_follower || journey.given => {
            let stop = Manual {
                speed_mps: 0.0,
                turn_radps: 0.0,
                heading_rad: None,
                pivot: None,
            };
            driver.set("task", &NewTask::Manual(stop))
        }
        Task::Route(journey) => driver.set("task", &NewTask::Route(&journey.itinerary)),
        Task::Manual(_) | Task::Goto(_) | Task::Flight(_) => driver,
    }
}
