//! The messages that the link to the network handles.

use cgf_executive::BlockId;
use cgf_pdu::{EntityId, EventId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LinkMessage {
    /// To the update manager: some entities are due to be compared with their last PDU.
    Publish,
    /// To the tracker: drop silent tracks.
    Expire,
    /// To the network manager: tell other nodes of a collision.
    Collided(Box<Impact>),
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
