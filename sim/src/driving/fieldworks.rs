//! What drivers do about minefields and obstacles that appear, or are found, during an exercise.

use cgf_executive::BlockId;
use glam::DVec2;

use super::drivers::Driving;
use super::journey::Purpose;
use super::routing::Avoiding;
use crate::motion::State;
use crate::world::World;

/// A path is checked at steps of this length.
const STEP_M: f64 = 3.0;
/// The farthest that a hull backs out of a minefield, in steps.
const STEPS_BACK_MAX: u32 = 1_000;

impl Driving {
    /// Stops each hull whose path now leads into something that its side knows of, and plans another way.
    pub(crate) fn heed_fieldworks(&mut self, world: &mut World) {
        self.planner.start_again();
        let entities: Vec<_> = self.drivers.iter().map(|driver| driver.entity).collect();
        for entity in entities {
            if let Some(last_m) = self.last_barred_m(world, entity) {
                let (helm, onward) = (self.helm(world, entity), self.line_beyond(entity, last_m));
                self.cut_path(world, entity, &helm, 0.0);
                self.plan(world, entity, &helm, Avoiding::Parked, onward);
                self.steer(world, entity);
            } else if !world.bodies[entity].activity.is_rest() {
                self.foresee(world, entity);
            }
        }
    }

    /// The last place on the rest of a hull's path that is known to be mined or barred.
    fn last_barred_m(&self, world: &World, entity: BlockId) -> Option<f64> {
        let journey = self.drivers[entity].journey();
        let journey = journey.filter(|it| !matches!(it.purpose, Purpose::Stop))?;
        let (side, at_m) = (world.roster[entity].force.side(), journey.at_m(world.now()));
        let steps = ((journey.path.end_m() - at_m) / STEP_M) as u32;
        let mut places = (0..=steps)
            .rev()
            .map(|step| at_m + STEP_M * f64::from(step));
        places.find(|&at_m| {
            world
                .fieldworks
                .bar(side, journey.path.curve.state_at(at_m).position)
        })
    }
}

/// The place to which a hull backs out along its own tracks, if it stands in a known minefield.
pub(super) fn way_out(world: &World, entity: BlockId, start: &State) -> Option<DVec2> {
    if !world
        .fieldworks
        .bar(world.roster[entity].force.side(), start.position)
    {
        return None;
    }
    let (ground, room_m) = (
        world.known_ground(entity),
        world.kind(entity).mobility.swing_m() + 1.0,
    );
    let places =
        (1..STEPS_BACK_MAX).map(|step| start.position - start.direction * STEP_M * f64::from(step));
    places
        .into_iter()
        .find(|at| ground.is_free(at.to_array(), room_m))
}
