//! Every entity's mind, and what wakes one.

use std::collections::{BTreeSet, VecDeque};

use cgf_behavior::{Agent, Event, Fault, Library, Source, Status};
use cgf_executive::{BlockId, Time, Timer};
use cgf_pdu::Force;
use serde::{Deserialize, Serialize};

use super::entities;
use super::host::{Commons, Stage};
use super::library::Areas;
use super::seat::{Habits, ORDER_ENDED, Seat};
use crate::assignment::Assignment;
use crate::driving::Driving;
use crate::forces::Forces;
use crate::message::{Message, Role};
use crate::order::{Ending, Order};
use crate::random::Random;
use crate::slots::Slots;
use crate::world::World;

/// What a mind needs of the rest of the simulation.
pub(crate) type Around<'a> = (&'a mut World, &'a mut Driving, &'a mut Forces);

/// One entity's behaviour. Only an entity that has had a behaviour or a message has one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mind<A = Agent> {
    pub(super) entity: BlockId,
    pub(super) agent: A,
    pub(super) habits: Habits,
    /// Its next `Wake` message, and when that is due.
    pub(super) timer: Option<(Timer, Time)>,
    /// Absent unless the operator or its unit has given it something.
    pub(super) duties: Option<Box<Duties>>,
}

/// The orders that a mind holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Duties {
    /// The number of the `behave` order that is being carried out.
    pub(super) order: Option<u64>,
    /// With their numbers: the orders that wait for a behaviour, or are one.
    pub(super) queue: VecDeque<(u64, Queued)>,
    /// The token of the mark that tells when the driver has done the orders before the queue.
    pub(super) mark: Option<u64>,
    /// Why the entity's unit gave it its behaviour, if that did.
    pub(super) role: Option<Role>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Queued {
    Order(Order),
    Behave(Assignment),
}

pub(crate) struct Minds {
    /// The built-in behaviours and the user's.
    pub(crate) library: Library,
    /// The user's files, as they were last loaded.
    pub(super) sources: Vec<Source>,
    pub(crate) areas: Areas,
    /// The exercise's.
    pub(super) seed: u64,
    pub(super) minds: Slots<Mind>,
    /// For the scenario's conditions.
    pub(super) habits: Habits,
    pub(super) commons: Commons,
    /// The entities that wait for a blackboard to change.
    pub(super) readers: BTreeSet<BlockId>,
    /// The entities that stand at a breakpoint until exercise time may run again.
    pub(super) held: BTreeSet<BlockId>,
    /// The entity that has just come to a breakpoint, until the console has paused the node.
    pub(crate) broke: Option<BlockId>,
}

impl Minds {
    pub(crate) fn new(library: Library, sources: Vec<Source>, areas: Areas) -> Self {
        Self {
            library,
            sources,
            areas,
            seed: 0,
            minds: Slots::default(),
            habits: Habits::new(Random::new(0, 0)),
            commons: Commons::default(),
            readers: BTreeSet::new(),
            held: BTreeSet::new(),
            broke: None,
        }
    }

    /// Forgets the last exercise, whose entities are gone. Breakpoints for all entities stay.
    pub(crate) fn restart(&mut self, seed: u64) {
        (self.seed, self.habits) = (seed, Habits::new(Random::new(seed, 0)));
        let breakpoints = std::mem::take(&mut self.commons.breakpoints);
        self.commons = Commons {
            breakpoints,
            ..Commons::default()
        };
    }

    /// The entity's mind, which is made if it has none.
    pub(super) fn mind(&mut self, world: &World, entity: BlockId) -> &mut Mind {
        if self.minds.get(entity).is_none() {
            let habits = Habits::new(Random::new(
                self.seed,
                entities::number(world.roster[entity].id),
            ));
            self.minds.insert(
                entity,
                Mind {
                    entity,
                    agent: Agent::default(),
                    habits,
                    timer: None,
                    duties: None,
                },
            );
        }
        &mut self.minds[entity]
    }

    /// The agent of an entity that has a mind, and what it runs on.
    pub(super) fn stage<'a>(
        &'a mut self,
        (world, driving, forces): Around<'a>,
        entity: BlockId,
    ) -> (&'a mut Agent, &'a Library, Stage<'a>) {
        let Mind { agent, habits, .. } = &mut self.minds[entity];
        let seat = Seat {
            world,
            driving,
            forces,
            entity: Some(entity),
            habits,
        };
        (
            agent,
            &self.library,
            Stage {
                seat,
                commons: &mut self.commons,
                broke_at: None,
            },
        )
    }

    /// Has the mind stepped at that time and no other, or at none.
    pub(super) fn wake_at(&mut self, world: &mut World, entity: BlockId, due: Option<Time>) {
        let timer = &mut self.minds[entity].timer;
        if timer.map(|it| it.1) != due {
            timer.map(|it| world.executive.cancel(it.0));
            *timer = due.map(|due| (world.send_at(entity, due, Message::Wake), due));
        }
    }

    /// Has the mind stepped in this instant, if it has a behaviour.
    pub(super) fn rouse(&mut self, world: &mut World, entity: BlockId) {
        if self.minds[entity].agent.is_running() {
            self.wake_at(world, entity, Some(world.now()));
        }
    }

    /// Has a behaviour that has just been given begin later.
    pub(crate) fn put_off(&mut self, world: &mut World, entity: BlockId, due: Time) {
        if self
            .minds
            .get(entity)
            .is_some_and(|it| it.agent.is_running())
        {
            self.wake_at(world, entity, Some(due));
        }
    }

    /// Handles the message that a mind's time has come.
    pub(crate) fn wake(&mut self, around: Around, entity: BlockId) {
        self.minds[entity].timer = None;
        self.step(around, entity);
    }

    /// Handles the message that an order has ended which the mind gave its driver.
    pub(crate) fn order_ended(
        &mut self,
        around: Around,
        entity: BlockId,
        token: u64,
        ending: Ending,
    ) {
        let mind = &mut self.minds[entity];
        if let Some(duties) = &mut mind.duties
            && duties.mark.take_if(|mark| *mark == token).is_some()
        {
            return self.mark_reached(around, entity, &ending);
        }
        let end = match &ending {
            Ending::Arrived | Ending::Completed => Ok(()),
            Ending::Cancelled => Err(Fault::new("cancelled", "another order took the controls")),
            Ending::Failed(failure) => Err(Fault::new(&failure.code, &failure.reason)),
        };
        let awaited = mind.agent.order_ended(&self.library, token, end);
        mind.habits.arrived |= awaited && ending == Ending::Arrived;
        if awaited || mind.agent.awaits(ORDER_ENDED) {
            self.step(around, entity);
        }
    }

    /// Handles the message that another behaviour's message is due.
    pub(crate) fn deliver(
        &mut self,
        world: &mut World,
        entity: BlockId,
        message: cgf_behavior::Message,
    ) {
        self.mind(world, entity).agent.deliver(message);
        self.rouse(world, entity);
    }

    /// Handles the message that one of a force's blackboards has changed.
    pub(crate) fn posted(&mut self, world: &mut World, side: Force) {
        let readers = self.readers.iter().copied();
        for reader in readers
            .filter(|&it| world.roster[it].force.side() == side)
            .collect::<Vec<_>>()
        {
            self.rouse(world, reader);
        }
    }

    /// Lets those that stand at a breakpoint go on.
    pub(crate) fn release(&mut self, world: &mut World) {
        for entity in std::mem::take(&mut self.held) {
            self.wake_at(world, entity, Some(world.now()));
        }
    }

    fn step(&mut self, (world, driving, forces): Around, entity: BlockId) {
        if self.held.contains(&entity) {
            return;
        }
        let (agent, library, mut stage) = self.stage((world, driving, forces), entity);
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
                world.emit(entity, "break").with("state", state);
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
                self.wake_at(world, entity, None);
                self.readers.remove(&entity);
                return self.ended((world, driving, forces), entity, behavior, fault);
            }
            _ => {}
        }
        match reads {
            true => self.readers.insert(entity),
            false => self.readers.remove(&entity),
        };
        self.wake_at(world, entity, due);
    }
}
