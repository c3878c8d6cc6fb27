//! What is left of a driver's orders, for a saved scenario.

use std::collections::VecDeque;

use cgf_executive::BlockId;
use glam::DVec2;

use super::aviator::Sortie;
use super::drivers::Driving;
use super::task::Task;
use crate::catalog::Damage;
use crate::messages::{Control, Issuer, Itinerary, Order};
use crate::world::World;

/// A gun that is raised less than this counts as level.
const LEVEL_RAD: f64 = 0.01;

impl Driving {
    /// The orders that have ended and still have their effect, such as a speed that is being kept.
    pub(crate) fn standing_orders(&self, world: &World, entity: BlockId) -> Vec<Order> {
        let (driver, body) = (&self.drivers[entity], &world.bodies[entity]);
        let mut orders = Vec::new();
        if body.damage == Damage::Destroyed {
            return orders;
        }
        orders.extend((driver.acceleration_mps2).map(|mps2| Order::Acceleration { mps2 }));
        if let Task::Manual(manual) = &driver.task {
            let (mps, radps) = (manual.speed_mps, manual.turn_radps);
            orders.extend((mps != 0.0).then_some(Order::Speed { mps }));
            orders.extend((radps != 0.0).then_some(Order::Turn { radps }));
        }
        let [turret_rad, gun_rad] = [body.turret, body.gun].map(|it| it.value_at(world.now()));
        orders.extend((driver.is_turret_set).then_some(Order::Turret { rad: turret_rad }));
        orders.extend((gun_rad.abs() > LEVEL_RAD).then_some(Order::Gun { rad: gun_rad }));
        orders.retain(|order| (order.controls().iter()).all(|it| driver.holder(*it).is_none()));
        orders
    }

    /// The operator's order to go through points: its number, and the order without the points that
    /// have been passed.
    pub(crate) fn rest_of_order(&self, entity: BlockId) -> Option<(u64, Order)> {
        let driver = &self.drivers[entity];
        let Issuer::Operator(number) = driver.holder(Control::Throttle)? else {
            return None;
        };
        let through = |points: &VecDeque<DVec2>, speed_mps| {
            let mut via = Vec::from(points.clone());
            let to = Itinerary::to(via.pop()?, Some(speed_mps));
            Some(Itinerary { via, ..to })
        };
        let itinerary = match &driver.task {
            Task::Journey(journey) => journey.itinerary()?.clone(),
            Task::Flight(course) => through(&course.points, course.speed_mps)?,
            Task::Voyage(voyage) => through(&voyage.points, voyage.speed_mps)?,
            Task::Sortie(sortie) => {
                let Sortie::Plan { points, speed_mps } = &**sortie else {
                    return None;
                };
                let mut points = Vec::from(points.clone());
                points.first_mut()?.speed_mps.get_or_insert(*speed_mps);
                return Some((number, Order::Fly(points)));
            }
            Task::Manual(_) | Task::Goto(_) | Task::Route(_) => return None,
        };
        Some((number, Order::Route(Box::new(itinerary))))
    }
}
