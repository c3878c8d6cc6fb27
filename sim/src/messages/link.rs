//! The messages that the link to the network handles.

use cgf_executive::BlockId;
use cgf_pdu::{EntityId, EventId};
use serde::{Deserialize, Serialize};

use super::Contact;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LinkMessage {
    /// To the update manager: some entities are due to be compared with their last PDU.
    Publish,
    /// To the tracker: drop silent tracks.
    Expire,
    /// To the network manager: tell other nodes of a collision.
    Collided(Box<Impact>),
    /// To the network manager: some radios and units are due for their heartbeats.
    Announce,
    /// To the network manager: a contact report is being said, which other nodes may hear.
    Broadcast(Box<Broadcast>),
    /// To the network manager: a periodic Data Query is due for an answer.
    AnswerQueries,
}

/// A contact report by one of our entities.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Broadcast {
    pub(crate) from: BlockId,
    /// The unit whose leader the report is for. With none, the report is for the entity's own net.
    pub(crate) unit: Option<String>,
    pub(crate) contacts: Vec<Contact>,
}

/// One of our hulls ran into something.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Impact {
    pub(crate) entity: BlockId,
    /// [`EntityId::NONE`] for the terrain.
    pub(crate) other: EntityId,
    /// Our hull's velocity just before the collision, in the arena's axes.
    pub(crate) velocity_mps: [f64; 3],
    /// The point of contact in the other's body axes.
    pub(crate) offset_m: [f64; 3],
    /// The event of the other node's Collision, if this one answers it.
    #[serde(default)]
    pub(crate) answers: Option<EventId>,
}
