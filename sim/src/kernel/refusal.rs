//! Why a command was not accepted, or an order not carried out.

use serde::Serialize;

use super::Code;

/// A command that was refused. It has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct Refusal {
    /// A word for programs, such as `no_such_entity`.
    pub code: &'static str,
    /// A sentence for people.
    pub reason: String,
}

impl Refusal {
    /// A refusal with this code and reason.
    pub fn new(code: &'static str, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self { code, reason }
    }

    /// A refusal with a code from the table.
    #[doc(hidden)]
    pub fn of(code: Code, reason: impl Into<String>) -> Self {
        Self::new(code.name(), reason)
    }

    /// Whether the refusal has this code.
    #[doc(hidden)]
    pub fn is(&self, code: Code) -> bool {
        self.code == code.name()
    }
}
