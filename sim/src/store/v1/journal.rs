//! The records of a journal.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::agents::Source;
use super::values::Time;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub at: Time,
    pub input: Input,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Start,
    Epoch(Duration),
    Tick { events: u64 },
    Stepped { to: Option<Time> },
    Datagram { source: String },
    Command { ticket: u64, line: String },
    Hangup { ticket: u64 },
    Reload { sources: Vec<Source> },
    Restore,
    Relief(Relief),
    Shutdown,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relief {
    Shed(u8),
    Skip(Duration),
}
