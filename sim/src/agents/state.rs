//! Every entity's agent, and what wakes one.

use std::collections::{BTreeSet, VecDeque};

use cgf_behavior::{Agent, Event, Fault, Library, Source, Status};
use cgf_executive::{BlockId, Time, Timer};
use cgf_pdu::Force;
use serde::{Deserialize, Serialize};

use super::Context;
use super::host::{Commons, Stage};
use super::library::Areas;
use super::words::{AgentMemory, ORDER_ENDED, WordContext, entities};
use crate::events::EventData;
use crate::kernel::{Code, Random, Slots};
use crate::messages::{AgentMessage, Assignment, Order, OrderOutcome, Role};
use crate::world::World;

/// One entity's behaviour. Only an entity that has had a behaviour or a message has one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct AgentSlot<A = Agent> {
    pub(super) entity: BlockId,
    pub(super) agent: A,
    pub(super) memory: AgentMemory,
    /// The agent's next `Wake` message, and when that is due.
    pub(super) timer: Option<(Timer, Time)>,
    /// Absent unless the operator or the entity's unit has given the agent an order.
    pub(super) pending: Option<Box<AgentOrders>>,
}

/// The orders that an agent holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct AgentOrders {
    /// The number of the `behave` order that is being carried out.
    pub(super) order: Option<u64>,
    /// With their numbers: the orders that wait for a behaviour, or are one.
    pub(super) queue: VecDeque<(u64, Queued)>,
    /// The token of the mark that tells when the driver has done the orders before the queue.
    pub(super) mark: Option<u64>,
    /// The behaviour's part in a unit's mission, if the unit gave the behaviour.
    pub(super) role: Option<Role>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Queued {
    Order(Order),
    Behave(Assignment),
}

pub(crate) struct Agents {
    /// The built-in behaviours and the user's.
    pub(crate) library: Library,
    /// The user's files, as they were last loaded.
    pub(crate) sources: Vec<Source>,
    pub(crate) areas: Areas,
    /// The exercise's seed.
    pub(super) seed: u64,
    pub(super) slots: Slots<AgentSlot>,
    /// For the scenario's conditions.
    pub(super) memory: AgentMemory,
    pub(super) commons: Commons,
    /// The entities that wait for a blackboard to change.
    pub(super) readers: BTreeSet<BlockId>,
    /// The entities that stand at a breakpoint until exercise time may run again.
    pub(super) held: BTreeSet<BlockId>,
    /// The entity that has just come to a breakpoint, until the console has paused the node.
    pub(crate) broke: Option<BlockId>,
    /// How many behaviours units have given at this instant.
    pub(crate) briefed: u32,
}

/// An agent with all that one step of it needs.
pub(super) struct Running<'a> {
    pub(super) agent: &'a mut Agent,
    pub(super) library: &'a Library,
    pub(super) stage: Stage<'a>,
}

impl Agents {
    pub(crate) fn handle(&mut self, cx: &mut Context, to: BlockId, message: AgentMessage) {
        match message {
            AgentMessage::OrderEnded { token, outcome } => self.order_ended(cx, to, token, outcome),
            AgentMessage::Wake => self.wake(cx, to),
            AgentMessage::Delivery(message) => self.deliver(cx.world, to, *message),
            AgentMessage::Posted(side) => self.posted(cx.world, side),
            AgentMessage::Brief(brief) => {
                let (role, assignment) = *brief;
                self.assume(cx, to, role, &assignment);
            }
            AgentMessage::Dismiss(serial) => self.dismiss(cx, to, serial),
        }
    }

    pub(crate) fn new(library: Library, sources: Vec<Source>, areas: Areas) -> Self {
        Self {
            library,
            sources,
            areas,
            seed: 0,
            slots: Slots::default(),
            memory: AgentMemory::new(Random::new(0, 0)),
            commons: Commons::default(),
            readers: BTreeSet::new(),
            held: BTreeSet::new(),
            broke: None,
            briefed: 0,
        }
    }

    /// Forgets the last exercise, whose entities are gone. Breakpoints for all entities stay.
    pub(crate) fn restart(&mut self, seed: u64) {
        (self.seed, self.memory) = (seed, AgentMemory::new(Random::new(seed, 0)));
        let breakpoints = std::mem::take(&mut self.commons.breakpoints);
        self.commons = Commons {
            breakpoints,
            ..Commons::default()
        };
    }

    /// The entity's agent, which is made if it has none.
    pub(super) fn slot(&mut self, world: &World, entity: BlockId) -> &mut AgentSlot {
        if self.slots.get(entity).is_none() {
            let memory = AgentMemory::new(Random::new(
                self.seed,
                entities::number(world.roster[entity].id),
            ));
            self.slots.insert(
                entity,
                AgentSlot {
                    entity,
                    agent: Agent::default(),
                    memory,
                    timer: None,
                    pending: None,
                },
            );
        }
        &mut self.slots[entity]
    }

    /// The agent of an entity that has an agent, and what it runs on.
    pub(super) fn stage<'a>(&'a mut self, cx: &'a mut Context, entity: BlockId) -> Running<'a> {
        let AgentSlot { agent, memory, .. } = &mut self.slots[entity];
        let words = WordContext::new(cx, Some(entity), memory);
        Running {
            agent,
            library: &self.library,
            stage: Stage {
                cx: words,
                commons: &mut self.commons,
                broke_at: None,
            },
        }
    }

    /// Reads these entities' agents ahead of their use.
    pub(crate) fn prefetch(&self, entities: &[BlockId]) {
        let slots = || entities.iter().filter_map(|&it| self.slots.get(it));
        for depth in 0..3 {
            slots().for_each(|slot| slot.agent.prefetch(depth));
        }
    }

    /// Sets the one time at which the agent next steps. With no time, only an event wakes the agent.
    pub(super) fn wake_at(&mut self, world: &mut World, entity: BlockId, due: Option<Time>) {
        let timer = &mut self.slots[entity].timer;
        if timer.map(|(_, due)| due) != due {
            timer.map(|(timer, _)| world.executive.cancel(timer));
            *timer = due.map(|due| (world.send_at(entity, due, AgentMessage::Wake), due));
        }
    }

    /// Has the agent stepped in this instant, if it has a behaviour.
    pub(super) fn rouse(&mut self, world: &mut World, entity: BlockId) {
        if self.slots[entity].agent.is_running() {
            self.wake_at(world, entity, Some(world.now()));
        }
    }

    /// Has a behaviour that has just been given begin later.
    pub(crate) fn put_off(&mut self, world: &mut World, entity: BlockId, due: Time) {
        if self
            .slots
            .get(entity)
            .is_some_and(|slot| slot.agent.is_running())
        {
            self.wake_at(world, entity, Some(due));
        }
    }

    /// Handles the message that an agent's time has come.
    pub(crate) fn wake(&mut self, cx: &mut Context, entity: BlockId) {
        self.slots[entity].timer = None;
        self.step(cx, entity);
    }

    /// Handles the message that an order has ended which the agent gave its driver.
    pub(crate) fn order_ended(
        &mut self,
        cx: &mut Context,
        entity: BlockId,
        token: u64,
        outcome: OrderOutcome,
    ) {
        let slot = &mut self.slots[entity];
        if let Some(pending) = &mut slot.pending
            && pending.mark.take_if(|mark| *mark == token).is_some()
        {
            return self.mark_reached(cx, entity, &outcome);
        }
        let end = match &outcome {
            OrderOutcome::Arrived | OrderOutcome::Completed => Ok(()),
            OrderOutcome::Cancelled => Err(Fault::new(
                Code::Cancelled.name(),
                "another order took the controls",
            )),
            OrderOutcome::Failed(failure) => Err(Fault::new(&failure.code, &failure.reason)),
        };
        let awaited = slot.agent.order_ended(&self.library, token, end);
        slot.memory.arrived |= awaited && outcome == OrderOutcome::Arrived;
        if awaited || slot.agent.awaits(ORDER_ENDED) {
            self.step(cx, entity);
        }
    }

    /// Handles the message that another behaviour's message is due.
    pub(crate) fn deliver(
        &mut self,
        world: &mut World,
        entity: BlockId,
        message: cgf_behavior::Message,
    ) {
        self.slot(world, entity).agent.deliver(message);
        self.rouse(world, entity);
    }

    /// Handles the message that one of a force's blackboards has changed.
    pub(crate) fn posted(&mut self, world: &mut World, side: Force) {
        let readers = self.readers.iter().copied();
        for reader in readers
            .filter(|&reader| world.roster[reader].force.side() == side)
            .collect::<Vec<_>>()
        {
            self.rouse(world, reader);
        }
    }

    /// Lets the agents that stand at a breakpoint go on.
    pub(crate) fn release(&mut self, world: &mut World) {
        for entity in std::mem::take(&mut self.held) {
            self.wake_at(world, entity, Some(world.now()));
        }
    }

    fn step(&mut self, cx: &mut Context, entity: BlockId) {
        if self.held.contains(&entity) {
            return;
        }
        let Running {
            agent,
            library,
            mut stage,
        } = self.stage(cx, entity);
        let behavior = agent.behavior(library);
        let (status, reads) = (
            agent.step(library, &mut stage),
            agent.awaits(Event::BLACKBOARD),
        );
        let mut due = None;
        match status {
            Status::Waiting { until_us } => due = until_us.map(Time::from_micros),
            Status::Break => {
                let state = stage.broke_at.take();
                cx.world.emit(entity, EventData::Break { state });
                (self.broke, self.commons.stepping) = (Some(entity), None);
                self.held.insert(entity);
            }
            Status::Completed | Status::Failed(_) => {
                let behavior = behavior.map(str::to_owned);
                let fault = if let Status::Failed(fault) = status {
                    Some(fault)
                } else {
                    None
                };
                self.wake_at(cx.world, entity, None);
                self.readers.remove(&entity);
                return self.ended(cx, entity, behavior, fault);
            }
            _ => {}
        }
        match reads {
            true => self.readers.insert(entity),
            false => self.readers.remove(&entity),
        };
        self.wake_at(cx.world, entity, due);
    }
}
