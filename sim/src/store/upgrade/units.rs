//! The units of format 1.

use super::fields::{Fields, Upgraded};
use crate::store::v1::Checkpoint;
use crate::store::v1::units::Unit;
use crate::units::Units;

/// What the places in a unit's `signalled` stand for.
const TIMERS: [&str; 3] = ["tick", "succession", "report"];

pub(super) fn section(old: &Checkpoint) -> Upgraded<Units> {
    let old = &old.forces.units;
    let units = old.units.iter().map(|(number, old)| (number, unit(old)));
    Fields::of(old).set_map("units", units).finish()
}

fn unit(old: &Unit) -> Fields {
    let timers = TIMERS.iter().zip(old.signalled);
    let pending = timers.filter_map(|(timer, is_pending)| is_pending.then_some(timer));
    let unit = Fields::of(old).without("signalled");
    unit.set("timer_pending", &pending.collect::<Vec<_>>())
}
