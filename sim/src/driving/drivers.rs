//! All the drivers, and the cycle that each goes through: decide, act, foresee.

use cgf_executive::{BlockId, Clock, Priority, Time};
use glam::DVec2;

use super::ability::check_able;
use super::aviator::{evasion, holding};
use super::driver::Driver;
use super::helm::Helm;
use super::journey::{Purpose, UnitProfile};
use super::lanes::TrafficSide;
use super::leg::Progress;
use super::manual::Manual;
use super::pilot::Course;
use super::planner::Planner;
use super::routing::Avoiding;
use super::task::Task;
use super::traffic::Traffic;
use super::voyage::Voyage;
use crate::events::EventData;
use crate::kernel::{Code, Slots};
use crate::messages::{
    Control, DrivingMessage, ExerciseMessage, Issuer, Itinerary, Order, OrderOutcome, Waypoint,
};
use crate::motion::Activity;
use crate::motion::interference::{Scene, foresee};
use crate::world::World;

/// A slice of route planning counts as this many messages.
const PLANNING_WORK: usize = 300;

#[derive(Default)]
pub(crate) struct Driving {
    pub(super) drivers: Slots<Driver>,
    pub(super) planner: Planner,
    pub(super) traffic: Traffic,
    pub(super) side: TrafficSide,
    /// How many paths have been made.
    pub(super) paths: u64,
}

impl Driving {
    pub(crate) fn new(side: TrafficSide) -> Self {
        Self {
            side,
            ..Self::default()
        }
    }

    pub(super) fn helm(&self, world: &World, entity: BlockId) -> Helm {
        Helm::new(world, entity, self.drivers[entity].acceleration_mps2)
    }

    /// Handles a message, and says how many ordinary messages the work was worth.
    pub(crate) fn handle(
        &mut self,
        world: &mut World,
        to: BlockId,
        message: DrivingMessage,
    ) -> usize {
        match message {
            DrivingMessage::Steer => self.activity_ended(world, to),
            DrivingMessage::Meet(meeting) => self.meet(world, to, meeting),
            DrivingMessage::Slewed => self.slewed(world, to),
            DrivingMessage::RemoteCollision(by) => self.struck(world, to, &by),
            DrivingMessage::Plan => {
                self.work_on_routes(world);
                return PLANNING_WORK;
            }
        }
        1
    }

    /// Puts a driver in a new entity.
    pub(crate) fn add(&mut self, world: &mut World, entity: BlockId, is_starting: bool) {
        self.drivers.insert(entity, Driver::new(entity));
        if !world.kind(entity).abilities().is_grounded {
            world.put(entity, world.bodies[entity].activity);
            return self.steer(world, entity);
        }
        // No hull has moved before the exercise starts, however many stand on one spot.
        if !is_starting {
            self.foresee(world, entity);
        }
    }

    /// Cancels the orders of an entity that is about to be removed, and takes its driver out.
    pub(crate) fn remove(&mut self, world: &mut World, entity: BlockId) {
        self.set_task(entity, Task::Manual(Manual::default()));
        if let Some(mut driver) = self.drivers.remove(entity) {
            driver.end(world, Control::ALL, &OrderOutcome::Cancelled);
            driver.cancel_queue(world);
            driver.timer.map(|timer| world.executive.cancel(timer));
        }
    }

    /// Lets the driver decide what the hull does from now on.
    pub(crate) fn steer(&mut self, world: &mut World, entity: BlockId) {
        if world.carrier(entity).is_some() {
            return self.ride(world, entity);
        }
        // Each turn of the loop ends an order or takes one from the queue, which is bounded.
        let activity = loop {
            while let Some((issuer, order)) = self.drivers[entity].next_order() {
                self.start(world, entity, issuer, order);
            }
            if let Some(activity) = self.decide(world, entity) {
                break activity;
            }
        };
        // A hull that is driven on by hand leaves its road. One that only stops stays on it.
        let only_stops = activity.turn_radps == 0.0
            && matches!(&self.drivers[entity].task, Task::Manual(it) if it.speed_mps == 0.0);
        if world.bodies[entity].model.road().is_some()
            && activity.travels()
            && !only_stops
            && self.drivers[entity].journey().is_none()
        {
            world.bodies.set_road(entity, None);
        }
        world.begin(entity, activity);
        let position = activity.from.position.into();
        let region = Some(world.terrain.patch_number(position));
        // A fast aircraft would load far more ground than it looks at.
        let is_aloft = world.bodies[entity].model.flight().is_some();
        if activity.travels() && !is_aloft && self.drivers[entity].region != region {
            self.drivers[entity].region = region;
            world.terrain.fetch_region(position);
        }
        self.foresee(world, entity);
    }

    /// A rider has nothing to decide, and nothing to meet. A halt is over at once.
    fn ride(&mut self, world: &mut World, entity: BlockId) {
        loop {
            let driver = &mut self.drivers[entity];
            driver
                .timer
                .take()
                .map(|timer| world.executive.cancel(timer));
            driver.end(world, Control::HULL, &OrderOutcome::Completed);
            let Some((issuer, order)) = driver.next_order() else {
                return;
            };
            self.start(world, entity, issuer, order);
        }
    }

    /// The next activity, or nothing if an order has just ended and the driver must think again.
    fn decide(&mut self, world: &mut World, entity: BlockId) -> Option<Activity> {
        let driver = &mut self.drivers[entity];
        let helm = Helm::new(world, entity, driver.acceleration_mps2);
        if let Some(activity) = evasion(world, entity, &helm) {
            return Some(activity);
        }
        let (progress, after_mps) = match &mut driver.task {
            Task::Sortie(_) => match self.fly_sortie(world, entity, &helm) {
                Ok(progress) => (progress, 0.0),
                Err(outcome) => {
                    self.give_up(world, entity, &outcome);
                    return None;
                }
            },
            Task::Voyage(voyage) => match voyage.steer(world, entity, &helm) {
                Ok(progress) => (progress, voyage.speed_mps * f64::from(voyage.through)),
                Err(outcome) => {
                    self.give_up(world, entity, &outcome);
                    return None;
                }
            },
            Task::Goto(leg) => (leg.steer(&helm, f64::INFINITY), leg.end_speed_mps),
            Task::Flight(course) => (
                course.steer(&helm),
                course.speed_mps * f64::from(course.through),
            ),
            Task::Manual(manual) if manual.speed_mps != 0.0 && is_flying_off(world, entity) => {
                let outcome =
                    OrderOutcome::failed(Code::ArenaEdge, "it reached the edge of the arena");
                self.give_up(world, entity, &outcome);
                return None;
            }
            Task::Route(itinerary) => {
                let itinerary = Itinerary::clone(itinerary);
                self.set_off(world, entity, itinerary, None);
                return None;
            }
            Task::Journey(_) => match self.navigate(world, entity, &helm) {
                Ok(progress) => (progress, 0.0),
                Err(outcome) => {
                    self.give_up(world, entity, &outcome);
                    return None;
                }
            },
            Task::Manual(manual) => {
                let activity =
                    holding(world, entity, &helm, manual).unwrap_or_else(|| manual.steer(&helm));
                let cannot_turn = manual.heading_rad.is_some() && activity.is_rest();
                if manual.speed_mps != 0.0 && !activity.travels() || cannot_turn {
                    (Progress::Stalled, 0.0)
                } else {
                    let turned = manual.heading_rad.is_none();
                    return driver
                        .complete(world, &activity, turned)
                        .then_some(activity);
                }
            }
        };
        match progress {
            Progress::Driving(activity) => return Some(activity),
            Progress::Arrived => {
                let driver = &mut self.drivers[entity];
                if driver
                    .journey()
                    .is_none_or(|journey| !matches!(journey.purpose, Purpose::Stop))
                {
                    driver.end(world, Control::HULL, &OrderOutcome::Arrived);
                }
                self.set_task(entity, Task::Manual(Manual::straight(after_mps)));
            }
            Progress::Stalled => {
                let kind = world.kind(entity);
                let limit = kind.max_slope_rad.to_degrees();
                let outcome = if kind.top_speed_mps.min(kind.reverse_speed_mps) == 0.0 {
                    OrderOutcome::failed(Code::Immobile, "this type cannot move that way")
                } else {
                    let reason = format!("the ground ahead is steeper than {limit:.0} degrees");
                    OrderOutcome::failed(Code::TooSteep, reason)
                };
                world.emit(entity, EventData::Stalled);
                self.give_up(world, entity, &outcome);
            }
        }
        None
    }

    /// Puts the first thing that will happen to the entity on the timeout chain: what it meets, or
    /// else the end of its activity.
    pub(crate) fn foresee(&mut self, world: &mut World, entity: BlockId) {
        let driver = &mut self.drivers[entity];
        driver
            .timer
            .take()
            .map(|timer| world.executive.cancel(timer));
        let body = &world.bodies[entity];
        if body.model.carrier().is_some() {
            return;
        }
        // Whether a remote hull runs into a parked one is for its own node to say.
        let remotes = match body.activity.is_rest() || body.hull.is_point() {
            true => Vec::new(),
            false => world.remote_hulls(&body.sweep),
        };
        let scene = Scene {
            now: world.now(),
            body,
            bodies: &world.bodies,
            remotes: &remotes,
            terrain: &world.terrain,
        };
        let (priority, due, message) = match foresee(&scene) {
            Some((time, meeting)) => (Priority::Urgent, time, DrivingMessage::Meet(meeting)),
            None if body.activity.end == Time::NEVER => return,
            None => (Priority::Normal, body.activity.end, DrivingMessage::Steer),
        };
        let executive = &mut world.executive;
        driver.timer =
            Some(executive.send_at(entity, priority, Clock::Exercise, due, message.into()));
    }

    /// Reads these entities' drivers ahead of their use.
    pub(crate) fn prefetch(&self, entities: &[BlockId]) {
        for driver in entities.iter().filter_map(|&it| self.drivers.get(it)) {
            let task = std::mem::discriminant(&driver.task);
            std::hint::black_box((
                task,
                driver.timer,
                driver.region,
                driver.holders,
                driver.queue.len(),
            ));
        }
        let drivers = || entities.iter().filter_map(|&it| self.drivers.get(it));
        for journey in drivers().filter_map(Driver::journey) {
            let moved = journey.patience.moved;
            std::hint::black_box((journey.stride, journey.claim, moved, journey.path_number));
        }
        for journey in drivers().filter_map(Driver::journey) {
            journey.path.prefetch();
        }
    }

    /// Handles the message that ends an activity.
    pub(crate) fn activity_ended(&mut self, world: &mut World, entity: BlockId) {
        self.drivers[entity].timer = None;
        self.steer(world, entity);
    }

    /// Fails the hull's orders, cancels those that waited for them, and stands down.
    pub(super) fn give_up(&mut self, world: &mut World, entity: BlockId, outcome: &OrderOutcome) {
        let driver = &mut self.drivers[entity];
        if driver.end(world, Control::HULL, outcome) {
            driver.cancel_queue(world);
        }
        self.set_task(entity, Task::Manual(Manual::default()));
    }

    pub(super) fn set_task(&mut self, entity: BlockId, task: Task) {
        self.cancel_planning(entity);
        if let Task::Journey(old) = std::mem::replace(&mut self.drivers[entity].task, task) {
            self.traffic.leave(entity, old.claim.reach);
        }
    }

    /// Sends a hull to an itinerary's goal. An aircraft flies straight there.
    pub(super) fn set_off(
        &mut self,
        world: &mut World,
        entity: BlockId,
        itinerary: Itinerary,
        unit: Option<UnitProfile>,
    ) {
        let (kind, helm) = (world.kind(entity), self.helm(world, entity));
        let speed_mps = itinerary.speed_mps.unwrap_or(kind.cruise_speed_mps);
        if kind.abilities().floats {
            let points = itinerary.via.into_iter().chain([itinerary.to]).collect();
            return self.set_task(
                entity,
                Task::Voyage(Box::new(Voyage::new(helm.now, points, speed_mps, false))),
            );
        } else if !kind.abilities().plans_routes {
            let points = itinerary.via.into_iter().chain([itinerary.to]).collect();
            return self.set_task(
                entity,
                Task::Flight(Box::new(Course {
                    points,
                    speed_mps,
                    through: false,
                })),
            );
        } else if kind.top_speed_mps == 0.0 {
            return self.give_up(
                world,
                entity,
                &OrderOutcome::failed(Code::Immobile, "this type cannot move that way"),
            );
        }
        self.begin_journey(
            world,
            entity,
            &helm,
            Purpose::Itinerary {
                itinerary,
                unit: unit.map(Box::new),
            },
            speed_mps,
        );
        self.plan(world, entity, &helm, Avoiding::Parked, None);
    }

    /// Sets the controls for an order. Whatever held them has been ended.
    pub(super) fn start(
        &mut self,
        world: &mut World,
        entity: BlockId,
        issuer: Issuer,
        order: Order,
    ) {
        let driver = &mut self.drivers[entity];
        for &control in order.controls() {
            driver.holders[control as usize] = Some(issuer);
        }
        let helm = Helm::new(world, entity, driver.acceleration_mps2);
        if order.drives_hull() && helm.limits.turn_radps == 0.0 && !matches!(order, Order::Halt) {
            let outcome = match check_able(world, entity, true) {
                Ok(()) => OrderOutcome::failed(Code::OutOfFuel, "it has no fuel"),
                Err(refusal) => OrderOutcome::failed(refusal.code, refusal.reason),
            };
            return self.give_up(world, entity, &outcome);
        }
        if let Some(flight) = world
            .bodies
            .flight_mut(entity)
            .filter(|_| order.drives_hull())
        {
            flight.is_lifting = matches!(order, Order::TakeOff);
        }
        match order {
            Order::Acceleration { mps2 } => {
                driver.acceleration_mps2 = Some(mps2);
                driver.tell(world, issuer, &OrderOutcome::Completed);
            }
            Order::Mark => driver.tell(world, issuer, &OrderOutcome::Completed),
            Order::Turret { rad } => {
                driver.is_turret_set = true;
                driver.slew(world, Control::Turret, rad);
            }
            Order::Gun { rad } => {
                driver.target = None;
                driver.slew(world, Control::Gun, rad);
            }
            Order::Fire { target } => {
                driver.target = Some(target);
                world.send(entity, Priority::Normal, ExerciseMessage::Alert);
            }
            Order::Altitude { m, is_msl } => {
                world.bodies.set_altitude(entity, m, is_msl);
                driver.tell(world, issuer, &OrderOutcome::Completed);
            }
            Order::Route(itinerary) => self.set_off(world, entity, *itinerary, None),
            Order::Halt => self.come_to_a_stop(world, entity),
            order => {
                let task = driver.task.ordered(order, &helm, world.kind(entity));

                self.set_task(entity, task);
            }
        }
    }
}

/// Whether an aircraft is further outside the arena than it may be, and not on its way back.
fn is_flying_off(world: &World, entity: BlockId) -> bool {
    let (model, state) = (&world.bodies[entity].model, world.state(entity));
    if model.is_on_surface()
        || model.flight().is_some() && Waypoint::is_in_reach(world.terrain.arena(), state.position)
    {
        return false;
    }
    let outward = state.position - DVec2::from(world.terrain.arena().clamp(state.position.into()));
    outward.dot(state.direction) * state.speed_mps > 0.0
}
