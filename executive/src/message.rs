//! What travels with a message, and the receipt by which it can be cancelled.

use serde::{Deserialize, Serialize};

use crate::blocks::BlockId;
use crate::time::{Clock, Time};

/// Which queue a message waits in. A queue is served only when every higher queue is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    /// Served first.
    Urgent,
    /// Served second.
    High,
    /// Served third.
    Normal,
    /// Served last.
    Low,
}

/// The receipt for a sent message. Pass it to `Executive::cancel` to cancel the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    pub(crate) clock: Clock,
    pub(crate) due: Time,
    pub(crate) priority: Priority,
    /// The message's place in the order of sending.
    pub(crate) sequence: u64,
}

impl Timer {
    /// When the message is due, on the clock that it was sent by.
    pub fn due(self) -> Time {
        self.due
    }
}

/// A message on its way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Envelope<M> {
    pub(crate) timer: Timer,
    pub(crate) to: BlockId,
    /// `None` once cancelled. The envelope stays, as removing it from the middle of a list costs
    /// more.
    pub(crate) message: Option<M>,
}
