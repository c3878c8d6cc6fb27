//! Driving for a unit: along a short way that is given again every few seconds, at a pace.

use cgf_executive::BlockId;
use glam::DVec2;

use super::drivers::Driving;
use super::helm::Helm;
use super::journey::{Avoiding, Journey, ROOM_M, most_room_m};
use super::leg::{ARRIVAL_M, Leg};
use super::manual::Manual;
use super::pilot::Course;
use super::task::Task;
use crate::messages::{Control, Issuer, Itinerary, Order, OrderOutcome};
use crate::world::World;

impl Driving {
    /// The points that a hull must drive through before it can stop, and so before a new way can
    /// begin: along its route, or else straight on.
    pub(crate) fn committed_way(&self, world: &World, entity: BlockId) -> Vec<DVec2> {
        let driver = &self.drivers[entity];
        let helm = Helm::new(world, entity, driver.acceleration_mps2);
        let (position, stopping_m) = (helm.state.position, helm.stopping_m());
        match &driver.task {
            _ if helm.state.speed_mps <= 0.0
                || stopping_m < ARRIVAL_M
                || !world.kind(entity).abilities().plans_routes =>
            {
                Vec::new()
            }
            Task::Route(journey) if !journey.stages.is_empty() => {
                journey.path_within(position, stopping_m).onward()
            }
            _ => vec![position + helm.state.direction * stopping_m],
        }
    }

    /// Brings a hull that its unit is driving to a stop, on the route that it has.
    pub(crate) fn pull_up(&mut self, world: &mut World, entity: BlockId) {
        if !self.drives_for(entity, Issuer::Unit) {
            return;
        }
        let points = self.committed_way(world, entity);
        if points.is_empty() {
            self.drivers[entity].end(world, Control::HULL, &OrderOutcome::Cancelled);
            self.set_task(entity, Task::Manual(Manual::default()));
            return self.steer(world, entity);
        }
        let speed_mps = world.state(entity).speed_mps.max(0.1);
        self.follow(world, entity, &points, speed_mps);
    }

    /// Has a hull go on from there by a planned route, for its unit.
    pub(crate) fn divert(&mut self, world: &mut World, entity: BlockId, itinerary: Itinerary) {
        let mut points = self.committed_way(world, entity);
        let driver = &mut self.drivers[entity];
        driver.end(world, Control::HULL, &OrderOutcome::Cancelled);
        driver.holders[..Control::HULL.len()].fill(Some(Issuer::Unit));
        let helm = Helm::new(world, entity, driver.acceleration_mps2);
        let speed_mps = itinerary
            .speed_mps
            .unwrap_or(world.kind(entity).cruise_speed_mps);
        if !world.kind(entity).abilities().plans_routes {
            let task =
                driver
                    .task
                    .ordered(Order::Route(Box::new(itinerary)), &helm, world.kind(entity));
            self.set_task(entity, task);
            return self.steer(world, entity);
        }
        let mut journey = Journey::new(itinerary.clone(), speed_mps, helm.now);
        points.retain(|point| point.distance(helm.state.position) > ARRIVAL_M);
        if !points.is_empty() {
            journey.follow(&helm, &legs(world, entity, &helm, &points), speed_mps);
            journey.itinerary = itinerary;
        }
        self.set_task(entity, Task::Route(Box::new(journey)));
        self.plan(world, entity, &helm, Avoiding::All);
        self.steer(world, entity);
    }

    /// Has a hull drive through at least one point, with no planning. It keeps clear of other hulls
    /// as on any route, and goes on knowing how long they have held it up.
    pub(crate) fn follow(
        &mut self,
        world: &mut World,
        entity: BlockId,
        points: &[DVec2],
        speed_mps: f64,
    ) {
        let is_under_way = self.drives_for(entity, Issuer::Unit);
        let driver = &mut self.drivers[entity];
        if !is_under_way {
            driver.end(world, Control::HULL, &OrderOutcome::Cancelled);
            driver.holders[..Control::HULL.len()].fill(Some(Issuer::Unit));
        }
        let helm = Helm::new(world, entity, driver.acceleration_mps2);
        match &mut driver.task {
            Task::Route(journey) if is_under_way && journey.planning.is_none() => {
                journey.follow(&helm, &legs(world, entity, &helm, points), speed_mps);
            }
            _ if !world.kind(entity).abilities().plans_routes => {
                let (points, through) = (points.last().copied().into_iter().collect(), false);
                let course = Course {
                    points,
                    speed_mps,
                    through,
                };
                self.set_task(entity, Task::Flight(Box::new(course)));
            }
            _ => {
                let mut journey =
                    Journey::new(Itinerary::to(DVec2::ZERO, None), speed_mps, helm.now);
                journey.follow(&helm, &legs(world, entity, &helm, points), speed_mps);
                self.set_task(entity, Task::Route(Box::new(journey)));
            }
        }
        self.steer(world, entity);
    }

    /// Whether a hull is on a route from the planner, or is waiting for one.
    pub(crate) fn is_on_plan(&self, entity: BlockId) -> bool {
        matches!(&self.drivers[entity].task, Task::Route(journey) if !journey.given)
    }

    /// Changes the speed of a hull that is on its way somewhere.
    pub(crate) fn set_pace(&mut self, world: &mut World, entity: BlockId, speed_mps: f64) {
        let driver = &mut self.drivers[entity];
        let helm = Helm::new(world, entity, driver.acceleration_mps2);
        match &mut driver.task {
            Task::Route(journey) if journey.speed_mps != speed_mps => {
                journey.set_speed(&helm, speed_mps);
            }
            Task::Flight(course) if course.speed_mps != speed_mps => course.speed_mps = speed_mps,
            _ => return,
        }
        self.steer(world, entity);
    }

    /// The bridges and gaps on a hull's route: how far ahead each begins and ends.
    pub(crate) fn gaps_ahead(&self, entity: BlockId, position: DVec2) -> Vec<[f64; 2]> {
        let Task::Route(journey) = &self.drivers[entity].task else {
            return Vec::new();
        };
        let left_m = journey.path(position).length_m();
        let narrows = journey.narrows.iter();
        narrows
            .map(|it| [left_m - it.entry_left_m, left_m - it.exit_left_m])
            .collect()
    }

    /// The corners that a hull has yet to drive through; nothing while its route is being planned.
    pub(crate) fn corners_ahead(&self, entity: BlockId) -> Option<Vec<DVec2>> {
        match &self.drivers[entity].task {
            Task::Route(journey) if journey.planning.is_some() => None,
            Task::Route(journey) => Some(journey.stages.iter().map(|it| it.leg.to).collect()),
            Task::Flight(course) => Some(course.points.iter().copied().collect()),
            _ => Some(Vec::new()),
        }
    }
}

/// The legs to each point, with the room that the ground leaves for the turn on to each.
fn legs(world: &World, entity: BlockId, helm: &Helm, points: &[DVec2]) -> Vec<Leg> {
    let swing_m = world.kind(entity).mobility.swing_m() + helm.limits.radius_m;
    let starts = std::iter::once(&helm.state.position).chain(points);
    let leg = |(from, to): (&DVec2, &DVec2)| {
        let is_free = |ahead_m| {
            world.terrain.is_free(
                from.move_towards(*to, ahead_m).into(),
                swing_m + most_room_m(helm),
            )
        };
        let is_open = [0.0, 10.0, 20.0].into_iter().all(is_free);
        let room_m = if is_open { most_room_m(helm) } else { ROOM_M.0 };
        Leg {
            room_m,
            ..Leg::new(*to, 0.0)
        }
    };
    starts.zip(points).map(leg).collect()
}
