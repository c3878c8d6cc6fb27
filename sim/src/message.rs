//! The messages that managers and entities send each other through the executive.

use cgf_executive::BlockId;
use cgf_pdu::{EntityId, Force};
use serde::{Deserialize, Serialize};

use crate::motion::interference::Meeting;
use crate::order::Ending;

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
