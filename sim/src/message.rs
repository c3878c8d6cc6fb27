//! The messages that managers and entities send each other through the executive.

use cgf_executive::BlockId;
use cgf_pdu::{EntityId, EntityType, EventId, Force};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::assignment::Assignment;
use crate::contact::Sighting;
use crate::motion::interference::Meeting;
use crate::order::Ending;
use crate::types::MunitionIndex;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Message {
    /// To an entity: its activity is over, and its driver decides on the next.
    Steer,
    /// To an entity: it meets what an interference law foresaw.
    Meet(Meeting),
    /// To an entity: its turret or its gun may have got where it was going.
    Slewed,
    /// To an entity: another node says that its entity ran into this one.
    Struck(EntityId),
    /// To an entity: an order that its behaviour gave has ended.
    OrderEnded { token: u64, ending: Ending },
    /// To an entity: its behaviour has something to do.
    Wake,
    /// To an entity: a message from another's behaviour is due.
    Letter(Box<cgf_behavior::Message>),
    /// To the initialization manager: one of this force's blackboards has changed.
    Posted(Force),
    /// To the initialization manager: some sensors are due to scan.
    Scan,
    /// To the initialization manager: a sighting report has been said over the radio.
    Radio(Box<Sighting>),
    /// To an entity: it has news of a contact, an order to fire, or new rules of engagement.
    Alert,
    /// To an entity: its gunner has something to do.
    Aim,
    /// To an entity: its damage has changed.
    Damaged,
    /// To the network manager: one of our shots has flown its course.
    Land(Box<Shot>),
    /// To the network manager: fire the next round of a barrage.
    Barrage(Box<Barrage>),
    /// To the network manager: another node's entity has fired.
    Fired { shooter: EntityId, target: EntityId },
    /// To the network manager: another node's munition has burst.
    Burst(Box<Burst>),
    /// To an entity: an order that its unit gave its driver has ended.
    Driven(Ending),
    /// To an entity: its unit gives it a behaviour.
    Brief(Box<(Role, Assignment)>),
    /// To an entity: its unit takes back the role with this serial, or with none, any.
    Dismiss(Option<u64>),
    /// To the initialization manager: the unit with this number has something to do.
    Unit(u32, Signal),
    /// To the planner: do a millisecond's work.
    Plan,
    /// To the update manager: some entities are due to be looked at.
    Publish,
    /// To the tracker: drop silent tracks.
    Expire,
    /// To the network manager: tell other nodes of a collision.
    Collided(Box<Impact>),
    /// To the initialization manager: pause or resume, as another node asked.
    Freeze(bool),
    /// To the initialization manager: sample the true states.
    Truth,
    /// To the console: a line from a client.
    Command { ticket: u64, line: Box<str> },
    /// To the console: the time has come for the scenario's order with this index.
    ScenarioOrder(usize),
    /// To the console: a client has waited as long as it meant to.
    Deadline { ticket: u64 },
}

/// One of our hulls ran into something.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Impact {
    pub(crate) entity: BlockId,
    /// [`EntityId::NONE`] for the terrain.
    pub(crate) other: EntityId,
    /// Its velocity just before, in the arena's axes.
    pub(crate) velocity_mps: [f64; 3],
    /// The point of contact in the other's body axes.
    pub(crate) offset_m: [f64; 3],
}

/// A round or a burst of ours, in flight. Its points are in the terrain's datum.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub(crate) shooter: EntityId,
    pub(crate) target: EntityId,
    pub(crate) event: EventId,
    pub(crate) munition: MunitionIndex,
    pub(crate) rounds: u16,
    pub(crate) from: DVec3,
    /// Where it lands, unless it hits.
    pub(crate) to: DVec3,
    pub(crate) hits: bool,
    /// Whether it is fired into the air.
    pub(crate) airborne: bool,
    /// The operator's order that ends when it lands.
    pub(crate) order: Option<u64>,
}

/// What is left to fire of a barrage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Barrage {
    pub(crate) order: u64,
    pub(crate) at: DVec2,
    pub(crate) radius_m: f64,
    pub(crate) munition: MunitionIndex,
    pub(crate) rounds: u16,
}

/// A detonation, in the arena's axes and the terrain's datum.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Burst {
    pub(crate) shooter: EntityId,
    pub(crate) target: EntityId,
    pub(crate) munition: EntityType,
    /// As DIS numbers it.
    pub(crate) result: u8,
    pub(crate) at: DVec3,
    /// The way that it came; zero if that is not known.
    pub(crate) course: DVec3,
    pub(crate) event: EventId,
    /// Tells it from other bursts of the same event.
    pub(crate) serial: u64,
}

/// Why a unit has given an entity a behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Role {
    pub(crate) unit: u32,
    /// The number of the mission or the drill, of all that units have given.
    pub(crate) serial: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Signal {
    /// Repeat its orders, and steer its formation.
    Tick,
    /// The confusion after the loss of its leader is over.
    Succession,
    /// Report its contacts.
    Report,
}
