//! Whether a shot can be taken, with which weapon, and how likely it is to hit.

use std::sync::LazyLock;

use cgf_executive::BlockId;
use glam::DVec3;

use super::missiles::check_envelope;
use super::state::Combat;
use crate::catalog::{Aspect, Damage, Munition};
use crate::kernel::{Code, Refusal};
use crate::messages::are_enemies;
use crate::motion::{Bounds, Hull};
use crate::world::{EntityView, World};

/// What is left of the chance to hit: from a moving hull, at a moving one, and at one in cover.
const ON_THE_MOVE: f64 = 0.6;
const AT_A_MOVER: f64 = 0.85;
const IN_COVER: f64 = 0.4;
/// What is left of it against a person who lies on the ground.
const PRONE: f64 = 0.5;
/// A weapon that is less likely than this to do harm is not used.
pub(super) const FUTILE: f64 = 0.01;
/// The room that a shot leaves around a friend.
const SAFETY_M: f64 = 1.5;

/// The best weapon for a target.
#[derive(Clone, Copy)]
pub(super) struct Solution {
    /// The weapon's index among the type's weapons.
    pub(super) weapon: usize,
    /// The chance that a shot does harm to such a target in the open.
    pub(super) worth: f64,
}

/// The face of a target that something travelling along `course` strikes.
pub(super) fn aspect(target: &EntityView, course: DVec3) -> Aspect {
    match -target.direction.dot(course.truncate().normalize_or_zero()) {
        0.707.. => Aspect::Front,
        ..-0.707 => Aspect::Rear,
        _ => Aspect::Side,
    }
}

impl Combat {
    pub(super) fn solve(
        &self,
        world: &World,
        entity: BlockId,
        me: &EntityView,
        target: &EntityView,
    ) -> Result<Solution, Refusal> {
        static UNKNOWN: LazyLock<[String; 2]> = LazyLock::new(|| [String::new(), "light".into()]);
        let keys = world
            .kind_of(target.id, target.dis)
            .map_or(&*UNKNOWN, |kind| &kind.target_keys);
        let (course, mut best) = (target.foot - me.foot, None::<(f64, Solution)>);
        let mut why_not = (Code::NoWeapon, "it has no weapon that can harm that target");
        let weapons = world
            .kind(entity)
            .weapons
            .iter()
            .zip(self.rounds(world, entity));
        for (index, (weapon, rounds)) in weapons.enumerate() {
            let munition = &world.catalog[weapon.munition];
            let harm: f64 = munition.chances(keys, aspect(target, course)).iter().sum();
            if harm < FUTILE || munition.is_indirect() || !munition.against.holds(target.airborne) {
                continue;
            } else if rounds == 0 {
                why_not = (
                    Code::NoAmmunition,
                    "it has no ammunition that can harm that target",
                );
            } else if !(munition.min_range_m..=munition.range_m).contains(&course.length()) {
                why_not = (Code::OutOfRange, "the target is out of range");
            } else if let Err(reason) = check_envelope(world, me, target, munition) {
                why_not = (Code::OutOfRange, reason);
            } else {
                let worth = harm * munition.hit_chance(course.length());
                // A quick weapon with many rounds is preferred, where it is good enough.
                let merit = worth * worth / weapon.reload.as_secs_f64().sqrt()
                    * libm::pow(f64::from(rounds), 0.1);
                if best.is_none_or(|best| merit > best.0) {
                    best = Some((
                        merit,
                        Solution {
                            weapon: index,
                            worth,
                        },
                    ));
                }
            }
        }
        best.map(|(_, solution)| solution)
            .ok_or_else(|| Refusal::of(why_not.0, why_not.1))
    }
}

/// Refuses a shot that has no sight line, or that would pass through or burst near anyone who is
/// no enemy or has surrendered.
pub(super) fn check_line(
    world: &World,
    me: &EntityView,
    target: &EntityView,
    munition: &Munition,
) -> Result<(), Refusal> {
    // Fire at an aircraft may be directed by radar.
    let is_clear = match munition.guidance {
        Some(_) => me.is_in_radar_sight(world, target),
        None => me.sees(world, target),
    };
    if !is_clear || !target.airborne && me.is_screened_from(world, target) {
        return Err(Refusal::of(Code::NoSight, "it cannot see the target"));
    }
    let (from, to) = (me.raised(0.8), target.raised(0.5));
    let (direction, length_m) = (to - from).normalize_and_length();
    let is_in_the_way = |other: &EntityView| {
        let is_protected = !are_enemies(me.side, other.side) || other.has_surrendered;
        if !is_protected
            || other.is_hidden
            || other.damage == Damage::Destroyed
            || other.id == me.id
            || other.id == target.id
        {
            return false;
        }
        let kind = world.kind_of(other.id, other.dis);
        let radius_m = kind.map_or(3.0, |kind| {
            Hull::of(kind).radius_m().max(kind.height_m / 2.0)
        });
        let centre = other.raised(0.5);
        let along_m = (centre - from).dot(direction);
        let aside_m = centre.distance(from + direction * along_m);
        (0.0..length_m).contains(&along_m) && aside_m < radius_m + SAFETY_M
            || centre.distance(to) < munition.blast_m + radius_m
    };
    let margin_m = munition.blast_m + 20.0;
    let (bounds, mut blocked) = (
        Bounds::around(from.truncate(), to.truncate(), margin_m),
        false,
    );
    let across = direction.truncate().normalize_or_zero().perp();
    world.bodies.near(&bounds, |other| {
        let aside_m = (world.state(other).position - from.truncate()).dot(across);
        blocked |=
            aside_m.abs() < margin_m + 30.0 && is_in_the_way(&EntityView::local(world, other));
    });
    if world.tracker.len() > 0 {
        let centre = world.geocentric_m(from.midpoint(to).truncate());
        let tracks =
            world
                .tracker
                .near(centre, length_m / 2.0 + margin_m + 500.0, world.link_now());
        let tracks = tracks.into_iter().filter(|track| track.can_be_sensed());
        let mut others = tracks.filter_map(|track| EntityView::remote(world, track));
        blocked |= others.any(|other| is_in_the_way(&other));
    }
    match blocked {
        true => Err(Refusal::of(
            Code::FriendInLine,
            "a friend is in the line of fire",
        )),
        false => Ok(()),
    }
}

pub(super) fn hit_chance(
    world: &World,
    me: &EntityView,
    target: &EntityView,
    munition: &Munition,
) -> f64 {
    let factors = [
        (me.is_moving(), ON_THE_MOVE),
        (target.is_moving(), AT_A_MOVER),
        (target.is_in_cover(world, me), IN_COVER),
        (target.is_prone, PRONE),
    ];
    let left: f64 = factors
        .into_iter()
        .filter_map(|(applies, share)| applies.then_some(share))
        .product();
    left * munition.hit_chance(me.foot.distance(target.foot))
}
