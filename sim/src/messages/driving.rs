//! The messages that drivers handle.

use cgf_pdu::{EntityId, EventId};
use serde::{Deserialize, Serialize};

use crate::motion::interference::Meeting;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DrivingMessage {
    /// To an entity: its activity is over, and its driver decides on the next one.
    Steer,
    /// To an entity: its hull meets what an interference law foresaw.
    Meet(Meeting),
    /// To an entity: its turret or its gun may have reached the ordered angle.
    Slewed,
    /// To an entity: another node reports that its entity ran into this one.
    RemoteCollision(Box<RemoteCollision>),
    /// To the planner: do a millisecond's work on routes.
    Plan,
}

/// What another node says of a collision with one of our entities.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RemoteCollision {
    pub(crate) by: EntityId,
    /// The other node's number for the event, if it gave one.
    pub(crate) event: Option<EventId>,
    /// The mass of its entity, if it gave one.
    pub(crate) mass_kg: Option<f64>,
}
