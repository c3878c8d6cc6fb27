//! Driving for a unit: its leader plans a route, and each member is given a line and a pace.

use cgf_executive::BlockId;
use glam::DVec2;

use super::drivers::Driving;
use super::journey::{Convoy, Purpose, UnitProfile};
use super::manual::Manual;
use super::path::{Node, node_where};
use super::routing::Avoiding;
use super::task::Task;
use crate::messages::{Control, Issuer, Itinerary, Order, OrderOutcome};
use crate::motion::State;
use crate::world::World;

/// A driver that is this much faster than its new pace slows at once.
const TOO_FAST_MPS: f64 = 0.8;

impl Driving {
    pub(super) fn take_for_unit(&mut self, world: &mut World, entity: BlockId) {
        let driver = &mut self.drivers[entity];
        driver.end(world, Control::HULL, &OrderOutcome::Cancelled);
        driver.holders[..Control::HULL.len()].fill(Some(Issuer::Unit));
    }

    /// Has a hull plan and drive its unit's route.
    pub(crate) fn lead(
        &mut self,
        world: &mut World,
        entity: BlockId,
        itinerary: Itinerary,
        unit: Option<UnitProfile>,
    ) {
        self.take_for_unit(world, entity);
        self.set_off(world, entity, itinerary, unit);
        self.steer(world, entity);
    }

    /// The line of a leader's route, with a number that changes when it plans anew. Nothing while the
    /// route is being planned.
    pub(crate) fn planned_line(&self, entity: BlockId) -> Option<(u64, &[Node])> {
        let journey = self.drivers[entity]
            .journey()
            .filter(|journey| journey.planning.is_none())?;
        journey
            .itinerary()
            .map(|_| (journey.planned_path, journey.path.nodes()))
    }

    /// The place from which a hull can take a new line, and its level there.
    pub(crate) fn free_from(&self, world: &World, entity: BlockId) -> (State, f64) {
        let helm = self.helm(world, entity);
        match self.drivers[entity].journey() {
            Some(journey) => {
                let at_m = self.committed_m(entity, &helm);
                (
                    journey.path.curve.state_at(at_m),
                    journey.path.node_at(at_m).level(),
                )
            }
            None => {
                let ahead_m = helm.stopping_m().copysign(helm.state.speed_mps);
                let position = helm.state.position + helm.state.direction * ahead_m;
                (
                    State {
                        position,
                        ..helm.state
                    },
                    world.bodies[entity].model.level(),
                )
            }
        }
    }

    /// Has a hull drive a line that begins at or beside the place that [`free_from`](Self::free_from)
    /// gives. With `join_m` it first plans a way to that mark on the line.
    pub(crate) fn follow(
        &mut self,
        world: &mut World,
        entity: BlockId,
        line: Vec<Node>,
        join_m: Option<f64>,
        convoy: Option<Convoy>,
    ) {
        let was_following = self.drives_for(entity, Issuer::Unit);
        let old = self.drivers[entity].journey().filter(|_| was_following);
        let speed_mps = old
            .map_or(0.0, |journey| journey.speed_mps)
            .max(world.state(entity).speed_mps);
        if !was_following {
            self.take_for_unit(world, entity);
        }
        let helm = self.helm(world, entity);
        self.begin_journey(world, entity, &helm, Purpose::Line, speed_mps);
        self.drivers[entity].on_journey_mut().convoy = convoy;
        match join_m {
            Some(mark_m) => self.plan(world, entity, &helm, Avoiding::Parked, Some((line, mark_m))),
            None => self.take_line(world, entity, &helm, &line),
        }
        self.steer(world, entity);
    }

    /// Has an aircraft fly, or a ship sail, to a point for its unit.
    pub(crate) fn fly_to(&mut self, world: &mut World, entity: BlockId, to: DVec2, speed_mps: f64) {
        if !self.drives_for(entity, Issuer::Unit) {
            self.take_for_unit(world, entity);
        }
        if let Task::Voyage(voyage) = &mut self.drivers[entity].task {
            return voyage.divert(to);
        }
        let order = Order::Goto {
            to,
            speed_mps: Some(speed_mps),
            through: false,
        };
        let task =
            self.drivers[entity]
                .task
                .ordered(order, &self.helm(world, entity), world.kind(entity));
        self.set_task(entity, task);
        self.steer(world, entity);
    }

    /// How far along its unit's route a hull is; nothing while it has no line.
    pub(crate) fn mark_m(&self, world: &World, entity: BlockId) -> Option<f64> {
        let journey = self.drivers[entity]
            .journey()
            .filter(|journey| journey.planning.is_none())?;
        Some(journey.path.node_at(journey.at_m(world.now())).mark_m)
    }

    pub(crate) fn is_planning(&self, entity: BlockId) -> bool {
        self.drivers[entity]
            .journey()
            .is_some_and(|journey| journey.planning.is_some())
    }

    /// Whether a hull is on a route from the planner, with some way still to go.
    pub(crate) fn is_on_planned_way(&self, world: &World, entity: BlockId) -> bool {
        self.drivers[entity].journey().is_some_and(|journey| {
            journey.planned_path == journey.path_number
                && journey.path.end_m() - journey.at_m(world.now()) > 30.0
        })
    }

    /// Sets the speed of a hull that its unit drives, and its place in the order of march. A driver on
    /// a journey takes them up at its next decision, unless it must set off or is much too fast.
    pub(crate) fn set_pace(
        &mut self,
        world: &mut World,
        entity: BlockId,
        speed_mps: f64,
        convoy: Option<Convoy>,
    ) {
        match &mut self.drivers[entity].task {
            Task::Journey(journey) => {
                let speed_mps =
                    speed_mps * f64::from(convoy.is_none_or(|convoy| !convoy.is_halted));
                let sets_off =
                    journey.speed_mps == 0.0 && speed_mps > 0.0 && journey.claim.retreat.is_none();
                let is_too_fast =
                    speed_mps + TOO_FAST_MPS < journey.speed_mps.min(world.state(entity).speed_mps);
                (journey.speed_mps, journey.convoy) = (speed_mps, convoy);
                if sets_off {
                    journey.claim.review = journey.patience.rests.max(world.now());
                }
                if sets_off || is_too_fast {
                    self.steer(world, entity);
                }
            }
            Task::Flight(course) if course.speed_mps != speed_mps => {
                course.speed_mps = speed_mps;
                self.steer(world, entity);
            }
            Task::Voyage(voyage) => voyage.speed_mps = speed_mps,
            Task::Sortie(_)
            | Task::Flight(_)
            | Task::Manual(_)
            | Task::Goto(_)
            | Task::Route(_) => {}
        }
    }

    /// Ends a hull's line at a mark, or as soon after it as the hull can stop.
    pub(crate) fn stop_at_mark(&mut self, world: &mut World, entity: BlockId, mark_m: f64) {
        if let Some(journey) = self.drivers[entity]
            .journey()
            .filter(|journey| journey.planning.is_none())
        {
            let (end_m, number) = (
                node_where(journey.path.nodes(), |node| node.mark_m, mark_m).path_m,
                journey.path_number,
            );
            self.cut_path(world, entity, &self.helm(world, entity), end_m);
            if self.drivers[entity].on_journey().path_number != number {
                self.steer(world, entity);
            }
        }
    }

    /// Brings a hull that its unit is driving to a stop, on the path that it has.
    pub(crate) fn pull_up(&mut self, world: &mut World, entity: BlockId) {
        if self.drives_for(entity, Issuer::Unit) {
            self.drivers[entity].end(world, Control::HULL, &OrderOutcome::Cancelled);
            self.come_to_a_stop(world, entity);
            self.steer(world, entity);
        }
    }

    /// Lets a hull come to a stop. One on a journey keeps to its path until then.
    pub(super) fn come_to_a_stop(&mut self, world: &World, entity: BlockId) {
        let helm = self.helm(world, entity);
        match self.drivers[entity].journey() {
            Some(_) if helm.state.speed_mps != 0.0 => self.begin_journey(
                world,
                entity,
                &helm,
                Purpose::Stop,
                helm.state.speed_mps.abs().max(1.0),
            ),
            _ => self.set_task(entity, Task::Manual(Manual::default())),
        }
    }
}
