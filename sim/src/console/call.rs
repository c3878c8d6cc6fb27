//! What a command works on while it runs, and what it gives back.

use serde::Serialize;
use serde_json::Value;

use super::reply::Request;
use super::state::{Accepted, Console};
use crate::exercise::Exercise;
use crate::kernel::{Refusal, to_json};

/// One command that is being carried out.
pub(super) struct Call<'a> {
    pub(super) console: &'a mut Console,
    pub(super) exercise: &'a mut Exercise,
    /// Names the client that gets the reply.
    pub(super) ticket: u64,
    /// Whether the line began with `then`, so that the order waits for earlier orders.
    pub(super) then: bool,
}

impl Call<'_> {
    /// The number that [`accept`](Self::accept) will give this command's order.
    pub(super) fn order_number(&self) -> u64 {
        self.console.ledger.orders + 1
    }

    /// Carries out another line on the same client's behalf.
    pub(super) fn obey(&mut self, line: &str) -> Result<Answer, Refusal> {
        self.console.obey(self.exercise, self.ticket, line)
    }

    /// Numbers this command's order, and gives the reply that says so.
    pub(super) fn accept(&mut self) -> Accepted {
        self.console.ledger.accept()
    }
}

/// How a command is answered. Most commands just return a struct, or `()` for no result.
pub(super) enum Answer {
    Result(Value),
    /// A part of a long list, and the command that gives the next part.
    Page {
        rows: Value,
        more: Option<String>,
    },
    /// The program around the simulation has to finish the command.
    Request {
        result: Value,
        request: Request,
    },
    /// The reply comes when a wait or a step ends.
    Later,
}

impl Answer {
    /// A request to the program, with no result of the console's own.
    pub(super) fn request(request: Request) -> Self {
        let result = Value::Null;
        Self::Request { result, request }
    }
}

/// Here a command's reply becomes JSON.
impl<T: Serialize> From<T> for Answer {
    fn from(reply: T) -> Self {
        Self::Result(to_json(&reply))
    }
}
