//! Work that goes on for a while at a steady beat, and the behaviours that wait for its end.

use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

/// The subsystems that work at ticks of exercise time, for as long as they have anything to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Duty {
    Mounting,
    Artillery,
    Smoke,
    Engineering,
    Logistics,
    Missiles,
    Avionics,
}

impl Duty {
    /// The time between its ticks.
    pub(crate) fn period_s(self) -> f64 {
        match self {
            Self::Missiles => 0.05,
            Self::Engineering | Self::Avionics => 0.5,
            Self::Mounting | Self::Artillery | Self::Smoke | Self::Logistics => 1.0,
        }
    }
}

/// A behaviour that waits for the end of an order which it gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Waiter {
    pub(crate) entity: BlockId,
    pub(crate) token: u64,
}
