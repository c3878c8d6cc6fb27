//! The messages that units handle.

use serde::{Deserialize, Serialize};

use super::OrderOutcome;
use crate::kernel::UnitId;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum UnitMessage {
    /// To an entity: an order that its unit gave its driver has ended.
    Driven(OrderOutcome),
    /// To the initialization manager: one of a unit's timers has run out.
    Timer(UnitId, UnitTimer),
}

/// Why a unit has given an entity a behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Role {
    pub(crate) unit: UnitId,
    /// The number of the mission or the drill, of all that units have given.
    pub(crate) serial: u64,
}

/// What a unit does when a timer runs out.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum UnitTimer {
    /// Repeat its orders, and steer its formation.
    Tick,
    /// The confusion after the loss of its leader is over.
    Succession,
    /// Report its contacts.
    Report,
    /// Hand its mission down to more of its subunits.
    Briefing,
}
