//! Giving a driver an order.

use std::collections::BTreeSet;

use cgf_executive::BlockId;
use cgf_pdu::EntityId;

use super::ability::{check_able, check_fitted};
use super::drivers::Driving;
use crate::kernel::{Code, Refusal};
use crate::messages::{Control, Issuer, Order, OrderOutcome};
use crate::world::World;

/// The most orders that may wait for one entity.
const QUEUE_MAX: usize = 1_000;

impl Driving {
    /// Gives an order. It cancels those that hold its controls, and if it is for the hull, all that
    /// are queued. With `then` it waits for all earlier orders instead.
    pub(crate) fn order(
        &mut self,
        world: &mut World,
        entity: BlockId,
        (issuer, order): (Issuer, Order),
        then: bool,
    ) -> Result<(), Refusal> {
        check_fitted(world, entity, &order)?;
        if !matches!(order, Order::Halt | Order::Mark) {
            check_able(world, entity, order.drives_hull())?;
        }
        let driver = &mut self.drivers[entity];
        if then {
            if driver.queue.len() >= QUEUE_MAX {
                return Err(Refusal::of(Code::Limit, "an entity can queue 1000 orders"));
            }
            driver.queue.push_back((issuer, order));
            // The present activity is left alone, so that queueing does not change a trajectory.
            if driver.holders == [None; 4] {
                self.steer(world, entity);
            }
            return Ok(());
        }
        driver.end(world, order.controls(), &OrderOutcome::Cancelled);
        let slews = !order.drives_hull() && !order.controls().is_empty();
        if order.drives_hull() {
            driver.cancel_queue(world);
        }
        self.start(world, entity, issuer, order);
        if !slews {
            self.steer(world, entity);
        }
        Ok(())
    }

    /// Completes the turret's and the gun's orders if they have got there.
    pub(crate) fn slewed(&mut self, world: &mut World, entity: BlockId) {
        let body = &world.bodies[entity];
        let driver = &mut self.drivers[entity];
        for (part, end) in [
            (Control::Turret, body.turret.end),
            (Control::Gun, body.gun.end),
        ] {
            if end <= world.now() && (part == Control::Turret || driver.target.is_none()) {
                driver.end(world, &[part], &OrderOutcome::Completed);
            }
        }
        self.go_on(world, entity);
    }

    /// What the entity has been ordered to fire at.
    pub(crate) fn ordered_target(&self, entity: BlockId) -> Option<EntityId> {
        let driver = &self.drivers[entity];
        driver.holder(Control::Gun).and(driver.target)
    }

    /// Ends the order to fire.
    pub(crate) fn end_fire(&mut self, world: &mut World, entity: BlockId, outcome: &OrderOutcome) {
        let driver = &mut self.drivers[entity];
        driver.end(world, &[Control::Gun], outcome);
        if *outcome != OrderOutcome::Completed {
            driver.cancel_queue(world);
        }
        self.go_on(world, entity);
    }

    /// Whether an order is slewing the turret or the gun.
    pub(crate) fn is_slewing(&self, entity: BlockId) -> bool {
        let driver = &self.drivers[entity];
        let raises = driver.holder(Control::Gun).is_some() && driver.target.is_none();
        raises || driver.holder(Control::Turret).is_some()
    }

    /// Whether the turret is where an order wants it, and so is not the crew's to scan with.
    pub(crate) fn holds_turret(&self, entity: BlockId) -> bool {
        self.drivers[entity].is_turret_set || self.is_slewing(entity)
    }

    /// Gives the turret back to the crew.
    pub(crate) fn free_turret(&mut self, entity: BlockId) {
        self.drivers[entity].is_turret_set = false;
    }

    /// Begins the next queued order, if no other is under way.
    fn go_on(&mut self, world: &mut World, entity: BlockId) {
        let driver = &self.drivers[entity];
        if !driver.queue.is_empty() && driver.holders == [None; 4] {
            self.steer(world, entity);
        }
    }

    /// The numbers of the operator's orders that the entity is carrying out, and of those that wait.
    pub(crate) fn operator_orders(&self, entity: BlockId) -> (BTreeSet<u64>, Vec<u64>) {
        let number = |issuer: &Issuer| match issuer {
            Issuer::Operator(number) => Some(*number),
            _ => None,
        };
        let driver = &self.drivers[entity];
        (
            driver.holders.iter().flatten().filter_map(number).collect(),
            driver.queue.iter().filter_map(|it| number(&it.0)).collect(),
        )
    }

    /// Takes one of the operator's orders out of the queue, and says whether it was there.
    pub(crate) fn withdraw(&mut self, entity: BlockId, order: u64) -> bool {
        let queue = &mut self.drivers[entity].queue;
        let place = queue.iter().position(|it| it.0 == Issuer::Operator(order));
        place.and_then(|place| queue.remove(place)).is_some()
    }

    /// The number of the operator's order that the entity is carrying out: the hull's, if any.
    pub(crate) fn order_number(&self, entity: BlockId) -> Option<u64> {
        self.drivers[entity]
            .holders
            .iter()
            .find_map(|holder| match holder {
                Some(Issuer::Operator(number)) => Some(*number),
                _ => None,
            })
    }
}
