//! An error in a running agent.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why an action, assignment or condition failed. A behaviour's `catch` can handle it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Details {
    /// One word for programs to test.
    code: String,
    /// A phrase for people.
    reason: String,
    /// The frames at the failure, bottom first.
    stack: Vec<String>,
}

impl Fault {
    /// A fault with a one-word `code`, such as `no_route`, and a `reason` for people.
    #[cold]
    pub fn new(code: &str, reason: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            code: code.to_owned(),
            reason: reason.to_string(),
            stack: Vec::new(),
        }))
    }

    /// One word for programs to test.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// What went wrong, for people.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// The agent's frames when it failed, bottom first, each with its file and line.
    pub fn stack(&self) -> &[String] {
        &self.0.stack
    }

    /// Records the stack at which the fault arose, unless the fault has a stack already.
    pub(crate) fn arose_in(&mut self, stack: impl FnOnce() -> Vec<String>) {
        if self.0.stack.is_empty() {
            self.0.stack = stack();
        }
    }

    /// The fault for a value that cannot be used as asked.
    #[cold]
    pub(crate) fn bad_value(reason: impl fmt::Display) -> Self {
        Self::new("bad_value", reason)
    }

    /// The fault for exceeding a limit.
    #[cold]
    pub(crate) fn limit(reason: impl fmt::Display) -> Self {
        Self::new("limit", reason)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.reason())
    }
}

impl std::error::Error for Fault {}
