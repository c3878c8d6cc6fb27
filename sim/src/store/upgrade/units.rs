//! The units of format 1.

use super::fields::{Fields, Upgraded};
use crate::driving::Node;
use crate::store::v1::Checkpoint;
use crate::store::v1::units::{Follower, March, Unit};
use crate::store::v1::values::Formation;
use crate::units::Units;

/// What the places in a unit's `signalled` stand for.
const TIMERS: [&str; 3] = ["tick", "succession", "report"];

pub(super) fn section(old: &Checkpoint) -> Upgraded<Units> {
    let old = &old.forces.units;
    let units = old
        .units
        .iter()
        .map(|(number, old)| (number, unit(*number, old)));
    Fields::of(old).set_map("units", units).finish()
}

fn unit(number: u32, old: &Unit) -> Fields {
    let timers = TIMERS.iter().zip(old.signalled);
    let pending = timers.filter_map(|(timer, is_pending)| is_pending.then_some(timer));
    let mut unit = Fields::of(old).without("signalled");
    if let Some(mission) = &old.mission
        && let Some(old_march) = &mission.march
    {
        let formation = mission.formation.as_ref().unwrap_or(&old.formation);
        let march = march(number, old_march, matches!(formation, Formation::Column));
        unit = unit.set_fields("mission", Fields::of(mission).set_fields("march", march));
    }
    unit.set("timer_pending", &pending.collect::<Vec<_>>())
}

/// A march keeps its members and their stations. Its line is laid anew, from where the leader last was.
fn march(unit: u32, old: &March, is_column: bool) -> Fields {
    let behind = old
        .guide
        .corners
        .iter()
        .take_while(|(along_m, _)| *along_m <= old.guide.leader_m);
    let at = behind
        .last()
        .or(old.guide.corners.first())
        .map_or([0.0; 2], |(_, at)| *at);
    let guide = Fields::default()
        .set("line", &[Node::new(at.into(), 1.0)])
        .set("facing", &old.guide.facing)
        .set("route", &None::<u64>);
    Fields::of(old)
        .without("ticked")
        .set("unit", &unit)
        .set("is_column", &is_column)
        .set("is_halted", &false)
        .set("leader_m", &0.0)
        .set_fields("guide", guide)
        .set_list("followers", old.followers.iter().map(follower))
}

fn follower(old: &Follower) -> Fields {
    let gone = ["along_m", "confined_m", "nearest", "parking", "parked"];
    let kept = gone.into_iter().fold(Fields::of(old), Fields::without);
    kept.set("mark_m", &old.along_m.map(|_| 0.0))
        .set("join_m", &None::<f64>)
}
