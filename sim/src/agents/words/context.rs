//! What the words of the vocabulary work on, and how one is declared.

use cgf_behavior::{Event, Fault, Progress, Value, Word};
use cgf_executive::BlockId;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::agents::Context;
use crate::artillery::Artillery;
use crate::avionics::Avionics;
use crate::combat::Combat;
use crate::driving::Driving;
use crate::engineering::Engineering;
use crate::kernel::{Code, Random, Refusal};
use crate::link::Outbox;
use crate::logistics::Logistics;
use crate::messages::{Issuer, Order, Waiter};
use crate::motion::Bounds;
use crate::mounting::Mounting;
use crate::sensing::Sensing;
use crate::smoke::Smoke;
use crate::tactics::Tactics;
use crate::text::values::within;
use crate::units::Units;
use crate::world::World;

pub(crate) const ORDER_ENDED: Event = Event::new(0, "an order ends");
/// How far outside the arena a position may be for a question about it.
const MARGIN_M: f64 = 500_000.0;

/// What the words remember of an entity between steps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct AgentMemory {
    /// The agent's random stream.
    pub(crate) random: Random,
    /// The token of the latest order that it gave its driver.
    pub(crate) orders: u64,
    /// Whether the entity's last journey ended in arrival.
    pub(crate) arrived: bool,
    /// Whether the behaviour is to end in `arrived`.
    pub(crate) announces: bool,
}

impl AgentMemory {
    pub(crate) fn new(random: Random) -> Self {
        Self {
            random,
            orders: 0,
            arrived: false,
            announces: false,
        }
    }
}

/// The world, from one entity's seat or from nobody's.
pub(crate) struct WordContext<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) driving: &'a mut Driving,
    pub(crate) sensing: &'a mut Sensing,
    pub(crate) combat: &'a mut Combat,
    pub(crate) tactics: &'a mut Tactics,
    pub(crate) units: &'a mut Units,
    pub(crate) smoke: &'a mut Smoke,
    pub(crate) artillery: &'a mut Artillery,
    pub(crate) avionics: &'a Avionics,
    pub(crate) engineering: &'a mut Engineering,
    pub(crate) logistics: &'a mut Logistics,
    pub(crate) mounting: &'a mut Mounting,
    pub(crate) outbox: &'a Outbox,
    /// None for a scenario's condition, which can use only impersonal words.
    pub(crate) entity: Option<BlockId>,
    pub(crate) memory: &'a mut AgentMemory,
}

pub(crate) type Question = fn(&mut WordContext, &[Value]) -> Result<Value, Fault>;
pub(crate) type Action = fn(&mut WordContext, &[Value]) -> Result<Progress, Fault>;

/// A word, and the code behind it.
pub(crate) enum Entry {
    Ask(Word, Question),
    Act(Word, Action),
}

impl Entry {
    pub(crate) fn word(&self) -> &Word {
        match self {
            Self::Ask(word, _) | Self::Act(word, _) => word,
        }
    }
}

impl<'a> WordContext<'a> {
    pub(crate) fn new(
        cx: &'a mut Context,
        entity: Option<BlockId>,
        memory: &'a mut AgentMemory,
    ) -> Self {
        Self {
            world: cx.world,
            driving: cx.driving,
            sensing: cx.sensing,
            combat: cx.combat,
            tactics: cx.tactics,
            units: cx.units,
            smoke: cx.smoke,
            artillery: cx.artillery,
            avionics: cx.avionics,
            engineering: cx.engineering,
            logistics: cx.logistics,
            mounting: cx.mounting,
            outbox: cx.outbox,
            entity,
            memory,
        }
    }

    pub(crate) fn me(&self) -> BlockId {
        self.entity
            .expect("with no entity, only impersonal words are compiled")
    }

    /// The entity, and then the entities that it commands.
    pub(crate) fn command(&self) -> Vec<BlockId> {
        self.units.command_of(self.world, self.me())
    }

    /// The token for a new order.
    pub(crate) fn next_token(&mut self) -> u64 {
        self.memory.orders += 1;
        self.memory.orders
    }

    /// The entity, with the token for a new order that its behaviour waits for.
    pub(crate) fn waiter(&mut self) -> Waiter {
        let (entity, token) = (self.me(), self.next_token());
        Waiter { entity, token }
    }

    /// Gives the driver an order that the behaviour waits for.
    pub(crate) fn order(&mut self, order: Order) -> Result<Progress, Fault> {
        let (entity, token) = (self.me(), self.next_token());
        let given = self
            .driving
            .order(self.world, entity, (Issuer::Behavior(token), order), false);
        given.map_err(|refusal| Fault::new(refusal.code, refusal.reason))?;
        Ok(Progress::Running(token))
    }

    /// Gives the driver an order that the behaviour does not wait for.
    pub(crate) fn set(&mut self, order: Order) -> Result<Progress, Fault> {
        self.order(order).map(|_| Progress::Done)
    }

    pub(crate) fn halt(&mut self) {
        self.set(Order::Halt).expect("a halt is never refused");
    }

    /// A position in the arena.
    pub(crate) fn destination(&self, argument: &Value) -> Result<DVec2, Fault> {
        self.position(argument, 0.01)
            .map(|at| self.world.terrain.arena().clamp(at.into()).into())
    }

    /// A position in or near the arena.
    pub(crate) fn place(&self, argument: &Value) -> Result<DVec2, Fault> {
        self.position(argument, MARGIN_M)
    }

    fn position(&self, argument: &Value, margin_m: f64) -> Result<DVec2, Fault> {
        let at = DVec2::from(argument.position()?);
        match at.distance(self.world.terrain.arena().clamp(at.into()).into()) <= margin_m {
            true => Ok(at),
            false => Err(Fault::new(
                Code::OutsideArena.name(),
                format_args!("{:.0},{:.0} is outside the arena", at.x, at.y),
            )),
        }
    }

    /// The rectangle around an area.
    pub(crate) fn bounds(&self, area: &Value) -> Result<Bounds, Fault> {
        area.encloses([0.0; 2])?;
        let (mut low, mut high) = (DVec2::MAX, DVec2::MIN);
        for corner in area.list()? {
            let corner = self.place(corner)?;
            (low, high) = (low.min(corner), high.max(corner));
        }
        Ok(Bounds { low, high })
    }
}

/// A number that must be in a range.
pub(crate) fn measured(
    argument: &Value,
    range: std::ops::RangeInclusive<f64>,
    unit: &str,
) -> Result<f64, Fault> {
    within(argument.number()?, range, unit).map_err(|why| Fault::new(Code::BadValue.name(), why))
}

/// A position, or `nothing`.
pub(crate) fn point(at: Option<impl Into<[f64; 2]>>) -> Value {
    at.map_or(Value::Nothing, |at| Value::Position(at.into()))
}

/// A refusal as an error that a behaviour can catch.
pub(crate) fn fault(refusal: Refusal) -> Fault {
    Fault::new(refusal.code, refusal.reason)
}
