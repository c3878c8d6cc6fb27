//! The node as the behaviour engine sees it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use cgf_behavior::{Blackboard, Fault, Host, Note, Progress, Value};
use cgf_executive::{BlockId, Clock, Priority, Time};
use cgf_pdu::Force;
use serde::{Deserialize, Serialize};

use super::driving_words::VIA;
use super::entities::{self, Subject};
use super::seat::{Entry, Seat};
use super::words::WORDS;
use crate::message::Message;
use crate::order::Issuer;

/// The most messages that may be on their way.
const LETTERS_MAX: usize = 1_000_000;

/// What all minds share.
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
    /// The only entity that it is for, if there is one.
    pub(super) entity: Option<BlockId>,
}

/// The host of one step.
pub(super) struct Stage<'a> {
    pub(super) seat: Seat<'a>,
    pub(super) commons: &'a mut Commons,
    /// `behavior.state`, once the step has come to a breakpoint.
    pub(super) broke_at: Option<String>,
}

impl Stage<'_> {
    fn side(&self) -> Force {
        self.seat.world.roster[self.seat.me()].force.side()
    }
}

impl Host for Stage<'_> {
    fn now_us(&self) -> u64 {
        self.seat.world.now().micros()
    }

    fn me(&self) -> u64 {
        entities::number(self.seat.world.roster[self.seat.me()].id)
    }

    fn random(&mut self) -> f64 {
        self.seat.habits.random.between(0.0, 1.0)
    }

    fn ask(&mut self, word: usize, arguments: &[Value]) -> Result<Value, Fault> {
        match &WORDS[word].1 {
            Entry::Ask(_, question) => question(&mut self.seat, arguments),
            Entry::Act(..) => unreachable!("only a question is compiled into an expression"),
        }
    }

    fn act(&mut self, word: usize, arguments: &[Value]) -> Result<Progress, Fault> {
        match &WORDS[word].1 {
            Entry::Act(_, action) => action(&mut self.seat, arguments),
            Entry::Ask(..) => unreachable!("only an action is compiled into a statement"),
        }
    }

    /// A journey ends in a halt. A turn or a slew runs its short course.
    fn cancel(&mut self, order: u64) {
        let (entity, seat) = (self.seat.me(), &mut self.seat);
        seat.forces
            .units
            .abandon((seat.world, seat.driving), entity, order);
        if self
            .seat
            .driving
            .drives_for(self.seat.me(), Issuer::Behavior(order))
        {
            self.seat.halt();
        }
    }

    fn suspend(&mut self, order: u64, word: usize, arguments: &mut [Value]) {
        let (driving, entity) = (&self.seat.driving, self.seat.me());
        if matches!(WORDS[word].1.word().name(), "route" | "lead")
            && driving.drives_for(entity, Issuer::Behavior(order))
        {
            arguments[VIA] = driving
                .vias_left(entity)
                .iter()
                .map(|it| it.to_array())
                .collect();
        }
        self.cancel(order);
    }

    fn locate(&mut self, entity: u64) -> Result<[f64; 2], Fault> {
        let world = &*self.seat.world;
        Ok(Subject::of(world, &Value::Entity(entity))?
            .state(world)?
            .position
            .into())
    }

    fn name(&self, entity: u64) -> String {
        entities::name(self.seat.world, entity)
    }

    /// A message to an entity that is gone is lost, as one that is on its way would be.
    fn send(&mut self, receiver: u64, message: cgf_behavior::Message) -> Result<(), Fault> {
        let to = match Subject::find(self.seat.world, receiver) {
            Some(Subject::Local(entity)) => entity,
            Some(Subject::Remote(_)) => {
                return Err(Fault::new(
                    "remote_entity",
                    "a message cannot go to another node",
                ));
            }
            None => return Ok(()),
        };
        let (now_us, dues) = (
            self.seat.world.now().micros(),
            &mut self.commons.letters_due_us,
        );
        while dues.peek().is_some_and(|due| due.0 <= now_us) {
            dues.pop();
        }
        if dues.len() >= LETTERS_MAX {
            return Err(Fault::new("limit", "a million messages are on their way"));
        }
        dues.push(Reverse(message.due_us()));
        // Ahead of the steps of its instant, so that an agent gets all of that instant's together.
        let (due, letter) = (
            Time::from_micros(message.due_us()),
            Message::Letter(Box::new(message)),
        );
        self.seat
            .world
            .executive
            .send_at(to, Priority::High, Clock::Exercise, due, letter);
        Ok(())
    }

    fn blackboard(&mut self, name: &str) -> Option<&mut Blackboard> {
        let key = format!("{}/{name}", self.side());
        Some(self.commons.blackboards.entry(key).or_default())
    }

    fn blackboard_written(&mut self, _: &str, due_us: u64) {
        let (side, due) = (self.side(), Time::from_micros(due_us));
        if self.commons.posted.replace((side, due)) != Some((side, due)) {
            let world = &mut *self.seat.world;
            world.send_at(world.managers.initialization, due, Message::Posted(side));
        }
    }

    fn tracing(&self) -> bool {
        self.seat
            .entity
            .is_some_and(|it| self.commons.traced.contains(&it))
    }

    fn note(&mut self, note: Note) {
        let (kind, key, text) = match note {
            Note::Trace(text) => ("trace", "text", text),
            Note::Restarted(why) => ("restarted", "reason", why),
            _ => return,
        };
        let entity = self.seat.me();
        self.seat.world.emit(entity, kind).with(key, text);
    }

    fn breaks_at(&mut self, behavior: &str, state: &str) -> bool {
        let entity = self.seat.me();
        let is_here = |it: &Breakpoint| {
            it.behavior == behavior && it.state == state && it.entity.is_none_or(|it| it == entity)
        };
        let breaks =
            self.commons.stepping == Some(entity) || self.commons.breakpoints.iter().any(is_here);
        self.broke_at = breaks.then(|| format!("{behavior}.{state}"));
        breaks
    }
}
