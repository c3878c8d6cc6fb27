//! What a driver does when its hull is damaged, mended or moved.

use cgf_executive::BlockId;

use super::ability::check_able;
use super::drivers::Driving;
use super::manual::Manual;
use super::task::Task;
use crate::catalog::Damage;
use crate::messages::{Control, OrderOutcome};
use crate::motion::{Activity, State};
use crate::world::World;

impl Driving {
    /// Fails the orders that the hull's damage rules out, and lets the driver decide again.
    pub(crate) fn damaged(&mut self, world: &mut World, entity: BlockId) {
        if let Err(refusal) = check_able(world, entity, true) {
            let outcome = OrderOutcome::failed(refusal.code, refusal.reason);
            self.give_up(world, entity, &outcome);
            let driver = &mut self.drivers[entity];
            if world.bodies[entity].damage == Damage::Destroyed {
                driver.end(world, Control::ALL, &outcome);
                driver.cancel_queue(world);
            }
        }
        self.steer(world, entity);
    }

    /// Cancels a hull's orders to drive, and lets it come to a stop.
    pub(crate) fn stand_down(&mut self, world: &mut World, entity: BlockId) {
        let driver = &mut self.drivers[entity];
        driver.end(world, Control::HULL, &OrderOutcome::Cancelled);
        driver.cancel_queue(world);
        self.set_task(entity, Task::Manual(Manual::default()));
        self.steer(world, entity);
    }

    /// Seats a person in a carrier, and cancels its orders to drive.
    pub(crate) fn board(&mut self, world: &mut World, rider: BlockId, carrier: BlockId) {
        self.stand_down(world, rider);
        world.bodies.board(rider, carrier);
        self.steer(world, rider);
    }

    /// Whether no order holds the hull.
    pub(crate) fn is_idle(&self, entity: BlockId) -> bool {
        let driver = &self.drivers[entity];
        Control::HULL.iter().all(|it| driver.holder(*it).is_none()) && driver.queue.is_empty()
    }

    /// Puts a hull somewhere else, at rest, and cancels its orders to drive.
    pub(crate) fn place(&mut self, world: &mut World, entity: BlockId, state: State) {
        self.stand_down(world, entity);
        world.put(entity, Activity::steady(world.now(), state));
        self.steer(world, entity);
    }
}
