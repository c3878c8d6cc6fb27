//! One entity's driver: its task, and the orders that it holds.

use std::collections::VecDeque;

use cgf_executive::{BlockId, Priority, Time, Timer};
use cgf_pdu::EntityId;
use serde::{Deserialize, Serialize};

use super::journey::Journey;
use super::manual::Manual;
use super::task::Task;
use crate::messages::{
    AgentMessage, Control, DrivingMessage, Issuer, Order, OrderOutcome, UnitMessage,
};
use crate::motion::Activity;
use crate::world::World;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Driver {
    pub(super) entity: BlockId,
    pub(super) task: Task,
    /// The standard acceleration, if one was ordered.
    pub(super) acceleration_mps2: Option<f64>,
    /// The message that ends the present activity.
    pub(super) timer: Option<Timer>,
    /// The patch at the middle of the entity's region, once it has moved.
    pub(super) region: Option<u32>,
    /// The entity that the hull last collided with, and when.
    pub(super) last_collision: Option<Box<(EntityId, Time)>>,
    /// What the order that holds the gun is to fire at, if it is to fire.
    pub(super) target: Option<EntityId>,
    /// Whether an order has set the turret, which the crew then leaves where it is.
    #[serde(default)]
    pub(super) is_turret_set: bool,
    /// Whose order holds each control, indexed by [`Control`].
    #[serde(with = "super::record::by_control")]
    pub(super) holders: [Option<Issuer>; 4],
    /// The orders that wait for all those before them.
    pub(super) queue: VecDeque<(Issuer, Order)>,
}

impl Driver {
    pub(super) fn new(entity: BlockId) -> Self {
        Self {
            entity,
            task: Task::Manual(Manual::default()),
            acceleration_mps2: None,
            timer: None,
            region: None,
            last_collision: None,
            target: None,
            is_turret_set: false,
            holders: [None; 4],
            queue: VecDeque::new(),
        }
    }

    pub(super) fn journey(&self) -> Option<&Journey> {
        match &self.task {
            Task::Journey(journey) => Some(journey),
            _ => None,
        }
    }

    pub(super) fn journey_mut(&mut self) -> Option<&mut Journey> {
        match &mut self.task {
            Task::Journey(journey) => Some(journey),
            _ => None,
        }
    }

    /// The journey of a driver that is known to be on one.
    pub(super) fn on_journey(&self) -> &Journey {
        self.journey().expect("the driver is on a journey")
    }

    pub(super) fn on_journey_mut(&mut self) -> &mut Journey {
        self.journey_mut().expect("the driver is on a journey")
    }

    /// Whether the hull has a standing order to turn, and so never leaves its place.
    pub(super) fn is_circling(&self) -> bool {
        matches!(self.task, Task::Manual(manual) if manual.turn_radps != 0.0)
    }

    pub(super) fn holder(&self, control: Control) -> Option<Issuer> {
        self.holders[control as usize]
    }

    /// Ends the orders that hold any of these controls, and says whether there were any.
    pub(super) fn end(
        &mut self,
        world: &mut World,
        controls: &[Control],
        outcome: &OrderOutcome,
    ) -> bool {
        let mut any = false;
        for &control in controls {
            if let Some(issuer) = self.holder(control) {
                self.holders = self.holders.map(|holder| holder.filter(|h| *h != issuer));
                self.tell(world, issuer, outcome);
                any = true;
            }
        }
        any
    }

    /// Completes the orders whose standing speed or heading is reached. Says whether the activity
    /// stands, which it does not if that lets a queued order begin.
    pub(super) fn complete(
        &mut self,
        world: &mut World,
        activity: &Activity,
        turned: bool,
    ) -> bool {
        let at_speed = activity.acceleration_mps2 == 0.0;
        // A halt holds both controls, and is over only at rest.
        let halting = self.holder(Control::Throttle) == self.holder(Control::Steering);
        if at_speed {
            self.end(world, &[Control::Throttle], &OrderOutcome::Completed);
        }
        if turned && !halting {
            self.end(world, &[Control::Steering], &OrderOutcome::Completed);
        }
        self.queue.is_empty() || self.holders != [None; 4]
    }

    /// Starts the turret or the gun towards an angle.
    pub(super) fn slew(&self, world: &mut World, part: Control, to_rad: f64) {
        let end = match part {
            Control::Turret => world.slew_turret(self.entity, to_rad),
            _ => world.slew_gun(self.entity, to_rad),
        };
        world.send_at(self.entity, end, DrivingMessage::Slewed);
    }

    pub(super) fn cancel_queue(&mut self, world: &mut World) {
        for (issuer, _) in std::mem::take(&mut self.queue) {
            self.tell(world, issuer, &OrderOutcome::Cancelled);
        }
    }

    /// The next queued order, once no other is under way.
    pub(super) fn next_order(&mut self) -> Option<(Issuer, Order)> {
        let idle = self.holders == [None; 4];
        self.queue.pop_front_if(|_| idle)
    }

    /// Tells whoever gave an order how it ended.
    pub(super) fn tell(&self, world: &mut World, issuer: Issuer, outcome: &OrderOutcome) {
        match issuer {
            Issuer::Operator(number) => world.end_order(self.entity, number, outcome),
            Issuer::Unit if *outcome == OrderOutcome::Cancelled => {}
            Issuer::Unit => {
                let message = UnitMessage::Driven(outcome.clone());
                world.send(self.entity, Priority::Normal, message);
            }
            Issuer::Behavior(token) => {
                let outcome = outcome.clone();
                let message = AgentMessage::OrderEnded { token, outcome };
                world.send(self.entity, Priority::Normal, message);
            }
        }
    }
}
