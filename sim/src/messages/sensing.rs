//! The messages that sensing handles.

use cgf_pdu::EntityId;
use serde::{Deserialize, Serialize};

use super::Sighting;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SensingMessage {
    /// To the initialization manager: some sensors are due to scan.
    Scan,
    /// To the initialization manager: a sighting report has been said over the radio.
    Radio(Box<Sighting>),
    /// To the network manager: another node's entity has fired.
    Fired { shooter: EntityId, target: EntityId },
}
