//! The messages that the console handles.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ConsoleMessage {
    /// To the initialization manager: pause or resume, as another node asked.
    Freeze(bool),
    /// To the console: a line from a client.
    Command { ticket: u64, line: Box<str> },
    /// To the console: the time has come for the scenario's order with this index.
    ScenarioOrder(usize),
    /// To the console: a client's wait has reached its time limit.
    Deadline { ticket: u64 },
}
