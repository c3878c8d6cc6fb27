//! The hulls that are on no journey: parked ones, wrecks, those under manual control, and other
//! nodes' vehicles. They claim nothing, so a driver can only watch them.

use cgf_executive::BlockId;
use glam::DVec2;

use crate::driving::driver::Driver;
use crate::driving::journey::Journey;
use crate::driving::path::Footprint;
use crate::kernel::Slots;
use crate::motion::{Bounds, State};
use crate::world::World;

/// A moving hull is expected to go straight on for this long.
const FORESIGHT_S: f64 = 6.0;
/// The extra room that is left to a moving hull, which may not keep quite straight.
const SWERVE_BERTH_M: f64 = 0.5;
/// How far outside some bounds a moving hull is looked for.
const APPROACH_M: f64 = 60.0;

pub(super) struct Bystander {
    /// Nothing for another node's vehicle.
    pub(super) entity: Option<BlockId>,
    pub(super) footprint: Footprint,
    pub(super) is_moving: bool,
    /// Whether it stands, and is not just about to set off.
    pub(super) is_parked: bool,
}

impl Bystander {
    /// The ground that it covers in the next few seconds.
    pub(super) fn course(&self) -> Footprint {
        let (mut course, ahead_m) = (
            self.footprint,
            self.footprint.state.speed_mps * FORESIGHT_S / 2.0,
        );
        course.state.position += course.state.direction * ahead_m;
        course.hull.half_length_m += ahead_m.abs();
        course
    }

    /// The ground that it covers until it is abeam of a hull, if it drives towards that hull.
    pub(super) fn course_towards(&self, other: &State) -> Option<Footprint> {
        let (mut course, own) = (self.footprint, self.footprint.state);
        let ahead_m = (other.position - own.position).dot(own.direction);
        course.state.position += own.direction * ahead_m / 2.0;
        course.hull.half_length_m += ahead_m / 2.0;
        course.hull.half_width_m += SWERVE_BERTH_M;
        (own.speed_mps > 0.1 && ahead_m > 0.0 && own.direction.dot(other.direction) < -0.9)
            .then_some(course)
    }
}

/// The bystanders in or near some bounds: our own in order of their blocks, then others' by id.
pub(super) fn bystanders(
    world: &World,
    drivers: &Slots<Driver>,
    entity: BlockId,
    bounds: &Bounds,
) -> Vec<Bystander> {
    let (now, wide) = (
        world.now(),
        Bounds::around(bounds.low, bounds.high, APPROACH_M),
    );
    let mut found = Vec::new();
    world.bodies.near_hulls(&wide, |other| {
        let (body, journey) = (&world.bodies[other], drivers[other].journey());
        if other != entity
            && !body.hull.is_point()
            && journey.is_none_or(|journey| journey.is_spent(now))
        {
            let mut is_moving = !body.activity.is_rest();
            let mut footprint = Footprint::of(body, world.state(other));
            // One that spins on the spot is as good as parked on all the ground that it sweeps.
            if is_moving && !body.activity.travels() && drivers[other].is_circling() {
                let radius_m = body.hull.radius_m();
                (footprint.hull.half_length_m, footprint.hull.half_width_m) = (radius_m, radius_m);
                (footprint.state.direction, is_moving) = (DVec2::Y, false);
            }
            found.push(Bystander {
                entity: Some(other),
                footprint,
                is_moving,
                is_parked: !is_moving && journey.is_none_or(Journey::is_halted),
            });
        }
    });
    found.sort_unstable_by_key(|bystander| bystander.entity);
    found.extend(world.remote_hulls(&wide).into_iter().map(|(_, mover)| {
        let footprint = Footprint {
            state: mover.activity.from,
            hull: mover.hull,
            level: None,
        };
        let is_moving = footprint.state.speed_mps.abs() > 0.1;
        Bystander {
            entity: None,
            footprint,
            is_moving,
            is_parked: !is_moving,
        }
    }));
    found
}

/// The footprints of the hulls that stand in or near some bounds. Those that only wait on a journey
/// count too if `waiting` is set.
pub(in crate::driving) fn standing_hulls(
    world: &World,
    drivers: &Slots<Driver>,
    entity: BlockId,
    bounds: &Bounds,
    waiting: bool,
) -> Vec<Footprint> {
    let mut others = Vec::new();
    if waiting {
        world.bodies.near_hulls(bounds, |other| others.push(other));
        others.retain(|&other| {
            other != entity
                && drivers[other].journey().is_some_and(|journey| {
                    journey.stride.is_rest() && !journey.is_spent(world.now())
                })
        });
        others.sort_unstable();
    }
    let waiting = others
        .into_iter()
        .map(|other| Footprint::of(&world.bodies[other], world.state(other)));
    let parked = bystanders(world, drivers, entity, bounds)
        .into_iter()
        .filter(|bystander| !bystander.is_moving);
    parked
        .map(|bystander| bystander.footprint)
        .chain(waiting)
        .collect()
}
