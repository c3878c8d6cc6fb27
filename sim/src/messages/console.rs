//! The messages that the console handles.

use serde::{Deserialize, Serialize};

use crate::kernel::DateTime;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ConsoleMessage {
    /// To the initialization manager: pause or resume, as another node asked.
    Freeze(Transition),
    /// To the console: a line from a client.
    Command { ticket: u64, line: Box<str> },
    /// To the console: the time has come for the scenario's order with this index.
    ScenarioOrder(usize),
    /// To the console: a client's wait has reached its time limit.
    Deadline { ticket: u64 },
}

/// What a Start or a Stop PDU asks for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Transition {
    /// With the date in the simulated world, if the PDU gives one.
    Start(Option<DateTime>),
    /// With SISO-REF-010's reason, and its bits for what goes on in the freeze.
    Stop { reason: u8, behavior: u8 },
}

impl Transition {
    pub(crate) const RECESS: u8 = 1;
    pub(crate) const TERMINATION: u8 = 2;
    pub(crate) const STOP_FOR_RESET: u8 = 6;

    pub(crate) const RUN_CLOCK: u8 = 0b001;
    pub(crate) const TRANSMIT: u8 = 0b010;
    pub(crate) const RECEIVE: u8 = 0b100;

    /// A Stop that only pauses.
    pub(crate) const PAUSE: Self = Self::Stop {
        reason: Self::RECESS,
        behavior: Self::TRANSMIT | Self::RECEIVE,
    };
}
