//! The messages that the behaviours' run time handles.

use cgf_pdu::Force;
use serde::{Deserialize, Serialize};

use super::{Assignment, OrderOutcome, Role};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AgentMessage {
    /// To an entity: an order that its behaviour gave has ended.
    OrderEnded { token: u64, outcome: OrderOutcome },
    /// To an entity: its behaviour has something to do.
    Wake,
    /// To an entity: a message from another entity's behaviour is due.
    Delivery(Box<cgf_behavior::Message>),
    /// To the initialization manager: one of this force's blackboards has changed.
    Posted(Force),
    /// To an entity: its unit gives it a behaviour.
    Brief(Box<(Role, Assignment)>),
    /// To an entity: its unit takes back the role with this serial number, or with none, any role.
    Dismiss(Option<u64>),
}
