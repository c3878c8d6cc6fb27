//! What the words of the vocabulary work on, and how one is declared.

use cgf_behavior::{Event, Fault, Progress, Value, Word};
use cgf_executive::BlockId;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::driving::Driving;
use crate::forces::Forces;
use crate::motion::Bounds;
use crate::order::{Issuer, Order};
use crate::random::Random;
use crate::text::values::within;
use crate::world::World;

pub(super) const ORDER_ENDED: Event = Event::new(0, "an order ends");
/// How far outside the arena a position may be for a question about it.
const MARGIN_M: f64 = 500_000.0;

/// What the words remember of an entity between steps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Habits {
    /// Its stream of chance.
    pub(super) random: Random,
    /// The token of the latest order that it gave its driver.
    pub(super) orders: u64,
    /// Whether its last journey ended in arrival.
    pub(super) arrived: bool,
    /// Whether its behaviour is to end in `arrived`.
    pub(super) announces: bool,
}

impl Habits {
    pub(super) fn new(random: Random) -> Self {
        Self {
            random,
            orders: 0,
            arrived: false,
            announces: false,
        }
    }
}

/// The world, from one entity's seat or from nobody's.
pub(super) struct Seat<'a> {
    pub(super) world: &'a mut World,
    pub(super) driving: &'a mut Driving,
    pub(super) forces: &'a mut Forces,
    /// None for a scenario's condition, which can use only impersonal words.
    pub(super) entity: Option<BlockId>,
    pub(super) habits: &'a mut Habits,
}

pub(super) type Question = fn(&mut Seat, &[Value]) -> Result<Value, Fault>;
pub(super) type Action = fn(&mut Seat, &[Value]) -> Result<Progress, Fault>;

/// A word, and the code behind it.
pub(super) enum Entry {
    Ask(Word, Question),
    Act(Word, Action),
}

impl Entry {
    pub(super) fn word(&self) -> &Word {
        match self {
            Self::Ask(word, _) | Self::Act(word, _) => word,
        }
    }
}

impl Seat<'_> {
    pub(super) fn me(&self) -> BlockId {
        self.entity
            .expect("with no entity, only impersonal words are compiled")
    }

    /// The entity, and then those that it commands.
    pub(super) fn command(&self) -> Vec<BlockId> {
        self.forces.units.command_of(self.world, self.me())
    }

    /// The token for a new order.
    pub(super) fn next_token(&mut self) -> u64 {
        self.habits.orders += 1;
        self.habits.orders
    }

    /// Gives the driver an order that the behaviour waits for.
    pub(super) fn order(&mut self, order: Order) -> Result<Progress, Fault> {
        let (entity, token) = (self.me(), self.next_token());
        let given = self
            .driving
            .order(self.world, entity, (Issuer::Behavior(token), order), false);
        given.map_err(|refusal| Fault::new(refusal.code, refusal.reason))?;
        Ok(Progress::Running(token))
    }

    /// Gives the driver an order that the behaviour does not wait for.
    pub(super) fn set(&mut self, order: Order) -> Result<Progress, Fault> {
        self.order(order).map(|_| Progress::Done)
    }

    pub(super) fn halt(&mut self) {
        self.set(Order::Halt).expect("a halt is never refused");
    }

    /// A position in the arena.
    pub(super) fn destination(&self, argument: &Value) -> Result<DVec2, Fault> {
        self.position(argument, 0.01)
            .map(|at| self.world.terrain.arena().clamp(at.into()).into())
    }

    /// A position in or near the arena.
    pub(super) fn place(&self, argument: &Value) -> Result<DVec2, Fault> {
        self.position(argument, MARGIN_M)
    }

    fn position(&self, argument: &Value, margin_m: f64) -> Result<DVec2, Fault> {
        let at = DVec2::from(argument.position()?);
        match at.distance(self.world.terrain.arena().clamp(at.into()).into()) <= margin_m {
            true => Ok(at),
            false => Err(Fault::new(
                "outside_arena",
                format_args!("{:.0},{:.0} is outside the arena", at.x, at.y),
            )),
        }
    }

    /// The rectangle around an area.
    pub(super) fn bounds(&self, area: &Value) -> Result<Bounds, Fault> {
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
pub(super) fn measured(
    argument: &Value,
    range: std::ops::RangeInclusive<f64>,
    unit: &str,
) -> Result<f64, Fault> {
    within(argument.number()?, range, unit).map_err(|why| Fault::new("bad_value", why))
}

/// A position, or `nothing`.
pub(super) fn point(at: Option<impl Into<[f64; 2]>>) -> Value {
    at.map_or(Value::Nothing, |at| Value::Position(at.into()))
}
