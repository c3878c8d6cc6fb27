//! Two units that meet where only one can pass. The one that is further off halts as it stands, and the
//! other drives through it.
//!
//! Drivers settle their own right of way, a pair at a time. That is enough for two files on a road, but
//! two formations that close in on one gap would fill the ground at both its ends.

use cgf_executive::BlockId;

use super::guide::Guide;
use super::march::{Lead, March};
use super::unit::Units;
use crate::driving::Node;
use crate::kernel::UnitId;
use crate::motion::Bounds;
use crate::world::World;

/// How far before a defile a unit halts, if it is not already nearer.
const HALT_M: f64 = 300.0;
/// A unit that is nearer than this to a defile would block it by halting.
const MOUTH_M: f64 = 40.0;
/// How far ahead a unit looks for a defile, and for another unit.
const LOOKAHEAD_M: f64 = 1_500.0;
/// Two lines that are nearer than this take the same way.
const SAME_WAY_M: f64 = 20.0;

/// A march as another unit sees it: its line, and the marks of its first and last vehicles.
struct Span<'a> {
    guide: &'a Guide,
    front_m: f64,
    rear_m: f64,
}

impl Units {
    /// Whether a unit on the march should halt until another has come through.
    pub(super) fn must_give_way(&mut self, world: &World, unit: UnitId) -> bool {
        let (units, mut gives_way) = (&self.units, false);
        let march = |unit: &UnitId| units.get(*unit)?.mission.as_ref()?.march.as_ref();
        let Some(own) = march(&unit).filter(|own| own.lead == Lead::Driving) else {
            return false;
        };
        let marching = self.marching.get_or_insert_with(|| {
            let marches = units.iter().filter_map(|(unit, _)| march(&unit));
            marches.map(|it| (it.commander, it.unit)).collect()
        });
        // Each commander is taken to be where it last decided.
        let place = |entity: BlockId| world.bodies[entity].activity.from.position;
        let here = place(own.commander);
        world
            .bodies
            .near_hulls(&Bounds::around(here, here, LOOKAHEAD_M), |entity| {
                let other = marching.get(&entity).and_then(march);
                gives_way = gives_way
                    || other.is_some_and(|other| {
                        other.commander == entity
                            && here.distance_squared(place(entity)) < LOOKAHEAD_M.powi(2)
                            && own.gives_way_to(world, other)
                    });
            });
        gives_way
    }
}

impl March {
    fn span(&self, world: &World) -> Option<Span<'_>> {
        let is_under_way =
            self.lead == Lead::Driving && self.guide.route.is_some() || self.lead == Lead::Arrived;
        let present = self
            .followers
            .iter()
            .filter(|follower| follower.is_waited_for(world.now()) && !follower.there);
        let marks = present
            .filter_map(|follower| follower.mark_m)
            .chain([self.leader_m]);
        let (rear_m, front_m) = (marks.clone().reduce(f64::min)?, marks.reduce(f64::max)?);
        (is_under_way && !world.bodies[self.commander].hull.is_point()).then_some(Span {
            guide: &self.guide,
            front_m,
            rear_m,
        })
    }

    fn is_moving(&self, world: &World) -> bool {
        let mut members = self
            .followers
            .iter()
            .map(|follower| follower.entity)
            .chain([self.commander]);
        !self.is_halted
            && members.any(|entity| {
                world
                    .bodies
                    .get(entity)
                    .is_some_and(|body| !body.activity.is_rest())
            })
    }

    /// Whether this march should halt until another has come through.
    fn gives_way_to(&self, world: &World, other: &Self) -> bool {
        if self.unit == other.unit || !other.is_moving(world) {
            return false;
        }
        let Some((own, theirs)) = self.span(world).zip(other.span(world)) else {
            return false;
        };
        // Two files on a road keep to their sides of it, and wait for each other as traffic does.
        let counts = |node: &Node| node.road.is_none() || !self.is_column || !other.is_column;
        let ahead =
            own.guide.line().windows(2).filter(|leg| {
                leg[1].mark_m > own.rear_m && leg[0].mark_m < own.front_m + LOOKAHEAD_M
            });
        let narrow = ahead
            .filter(|leg| leg[0].is_narrow && counts(&leg[0]))
            .flatten();
        let shared: Vec<_> = narrow
            .filter_map(|node| Some((node.mark_m, theirs.mark_against(&own, node.mark_m)?)))
            .collect();
        // The other has come through once its last vehicle is past this unit's first.
        let is_to_pass = |&(own_m, their_m): &(f64, f64)| {
            theirs.rear_m - their_m < (own_m - own.front_m).max(0.0) + MOUTH_M
        };
        if let Some(&(entry_m, _)) = shared.first().filter(|first| is_to_pass(first)) {
            let their_way_m = shared[shared.len() - 1].1 - theirs.front_m;
            let own_way_m = entry_m - own.front_m;
            let least_m = if self.is_halted { 0.0 } else { MOUTH_M };
            return (least_m..HALT_M).contains(&own_way_m)
                && (their_way_m, other.unit) < (own_way_m, self.unit);
        }
        // In the open, two units can have the very same line.
        let mark_m = own.front_m + MOUTH_M;
        let meeting = theirs
            .mark_against(&own, mark_m)
            .filter(|_| own.guide.at(mark_m).road.is_none());
        other.unit < self.unit
            && meeting.is_some_and(|their_m| {
                theirs.front_m > their_m - HALT_M && is_to_pass(&(mark_m, their_m))
            })
    }
}

impl Span<'_> {
    /// Its own mark at a mark of another's line, if it goes the opposite way there.
    fn mark_against(&self, other: &Span, mark_m: f64) -> Option<f64> {
        let node = other.guide.at(mark_m);
        let (own_m, off_m) = self.guide.locate(node.at, node.level(), self.front_m);
        let is_opposite = self
            .guide
            .direction(own_m, 10.0)
            .dot(other.guide.direction(mark_m, 10.0))
            < -0.5;
        (off_m < SAME_WAY_M && is_opposite).then_some(own_m)
    }
}
