//! The node as the behaviour engine sees it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use cgf_behavior::{Blackboard, Fault, Host, Note, Progress, Value};
use cgf_executive::{BlockId, Clock, Priority, Time};
use cgf_pdu::Force;
use serde::{Deserialize, Serialize};

use super::words::entities::{self, Subject};
use super::words::{Entry, VIA, WORDS, WordContext};
use crate::events::EventData;
use crate::kernel::Code;
use crate::messages::{AgentMessage, Issuer, Waiter};
use crate::units;

/// The most messages that may be on their way.
const LETTERS_MAX: usize = 1_000_000;

/// What all agents share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Commons {
    /// By `force/name`: each force has its own.
    pub(super) blackboards: BTreeMap<String, Blackboard>,
    /// The force and the time of the latest `Posted` message, so that writes share one.
    pub(super) posted: Option<(Force, Time)>,
    /// When the messages that are on their way are due, and perhaps some that have come.
    pub(super) letters_due_us: BinaryHeap<Reverse<u64>>,
    /// The entities whose behaviours are traced.
    pub(super) traced: BTreeSet<BlockId>,
    pub(super) breakpoints: Vec<Breakpoint>,
    /// The entity that breaks at its next state, whichever that is.
    pub(super) stepping: Option<BlockId>,
}

/// A state that pauses the node when it is entered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Breakpoint {
    pub(super) behavior: String,
    pub(super) state: String,
    /// The only entity that the breakpoint stops, if it does not stop all.
    pub(super) entity: Option<BlockId>,
}

/// The host of one step.
pub(super) struct Stage<'a> {
    pub(super) cx: WordContext<'a>,
    pub(super) commons: &'a mut Commons,
    /// `behavior.state`, once the step has come to a breakpoint.
    pub(super) broke_at: Option<String>,
}

impl Stage<'_> {
    fn side(&self) -> Force {
        self.cx.world.roster[self.cx.me()].force.side()
    }
}

impl Host for Stage<'_> {
    fn now_us(&self) -> u64 {
        self.cx.world.now().micros()
    }

    fn me(&self) -> u64 {
        entities::number(self.cx.world.roster[self.cx.me()].id)
    }

    fn random(&mut self) -> f64 {
        self.cx.memory.random.between(0.0, 1.0)
    }

    fn ask(&mut self, word: usize, arguments: &[Value]) -> Result<Value, Fault> {
        match &WORDS[word].1 {
            Entry::Ask(_, question) => question(&mut self.cx, arguments),
            Entry::Act(..) => unreachable!("only a question is compiled into an expression"),
        }
    }

    fn act(&mut self, word: usize, arguments: &[Value]) -> Result<Progress, Fault> {
        match &WORDS[word].1 {
            Entry::Act(_, action) => action(&mut self.cx, arguments),
            Entry::Ask(..) => unreachable!("only an action is compiled into a statement"),
        }
    }

    /// A journey ends in a halt. A turn or a slew runs its short course.
    fn cancel(&mut self, order: u64) {
        let (entity, cx) = (self.cx.me(), &mut self.cx);
        let waiter = Waiter {
            entity,
            token: order,
        };
        cx.tactics.cancel(entity, Some(order));
        cx.artillery.cancel(waiter);
        cx.engineering.cancel(entity, Some(order));
        cx.mounting.cancel(cx.world, cx.driving, waiter);
        cx.units.abandon(
            &mut units::Context::new(cx.world, cx.driving),
            entity,
            order,
        );
        if self
            .cx
            .driving
            .drives_for(self.cx.me(), Issuer::Behavior(order))
        {
            self.cx.halt();
        }
    }

    fn suspend(&mut self, order: u64, word: usize, arguments: &mut [Value]) {
        let (driving, entity) = (&self.cx.driving, self.cx.me());
        if matches!(WORDS[word].1.word().name(), "route" | "lead")
            && driving.drives_for(entity, Issuer::Behavior(order))
        {
            arguments[VIA] = driving
                .vias_left(entity)
                .iter()
                .map(|via| via.to_array())
                .collect();
        }
        self.cancel(order);
    }

    fn locate(&mut self, entity: u64) -> Result<[f64; 2], Fault> {
        let world = &*self.cx.world;
        Ok(Subject::of(world, &Value::Entity(entity))?
            .state(world)?
            .position
            .into())
    }

    fn name(&self, entity: u64) -> String {
        entities::name(self.cx.world, entity)
    }

    /// A message to an entity that is gone is lost, as one that is on its way would be.
    fn send(&mut self, receiver: u64, message: cgf_behavior::Message) -> Result<(), Fault> {
        let to = match Subject::find(self.cx.world, receiver) {
            Some(Subject::Local(entity)) => entity,
            Some(Subject::Remote(_)) => {
                return Err(Fault::new(
                    Code::RemoteEntity.name(),
                    "a message cannot go to another node",
                ));
            }
            None => return Ok(()),
        };
        let (now_us, dues) = (
            self.cx.world.now().micros(),
            &mut self.commons.letters_due_us,
        );
        while dues.peek().is_some_and(|due| due.0 <= now_us) {
            dues.pop();
        }
        if dues.len() >= LETTERS_MAX {
            return Err(Fault::new(
                Code::Limit.name(),
                "a million messages are on their way",
            ));
        }
        dues.push(Reverse(message.due_us()));
        // Ahead of the steps of its instant, so that an agent gets all of that instant's together.
        let (due, letter) = (
            Time::from_micros(message.due_us()),
            AgentMessage::Delivery(Box::new(message)),
        );
        self.cx
            .world
            .executive
            .send_at(to, Priority::High, Clock::Exercise, due, letter.into());
        Ok(())
    }

    fn blackboard(&mut self, name: &str) -> Option<&mut Blackboard> {
        let key = format!("{}/{name}", self.side());
        Some(self.commons.blackboards.entry(key).or_default())
    }

    fn blackboard_written(&mut self, _: &str, due_us: u64) {
        let (side, due) = (self.side(), Time::from_micros(due_us));
        if self.commons.posted.replace((side, due)) != Some((side, due)) {
            let world = &mut *self.cx.world;
            world.send_at(
                world.managers.initialization,
                due,
                AgentMessage::Posted(side),
            );
        }
    }

    fn tracing(&self) -> bool {
        self.cx
            .entity
            .is_some_and(|entity| self.commons.traced.contains(&entity))
    }

    fn note(&mut self, note: Note) {
        let data = match note {
            Note::Trace(text) => EventData::Trace { text },
            Note::Restarted(reason) => EventData::Restarted { reason },
            _ => return,
        };
        let entity = self.cx.me();
        self.cx.world.emit(entity, data);
    }

    fn breaks_at(&mut self, behavior: &str, state: &str) -> bool {
        let entity = self.cx.me();
        let is_here = |breakpoint: &Breakpoint| {
            breakpoint.behavior == behavior
                && breakpoint.state == state
                && breakpoint.entity.is_none_or(|only| only == entity)
        };
        let breaks =
            self.commons.stepping == Some(entity) || self.commons.breakpoints.iter().any(is_here);
        self.broke_at = breaks.then(|| format!("{behavior}.{state}"));
        breaks
    }
}
