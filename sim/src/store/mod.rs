//! Stored state: checkpoints and journals.

mod checks;
mod container;
pub(crate) mod journal;
mod state;

pub use journal::JournalError;
pub use state::{RestoreError, Saved};
