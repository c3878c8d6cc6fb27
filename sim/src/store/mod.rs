//! Stored state: checkpoints and journals. `docs/checkpoints.md` says how to change a section.

mod checks;
mod container;
mod hashing;
pub(crate) mod journal;
mod msgpack;
mod saved;
mod sectioned;
mod sections;
mod upgrade;
mod v1;

pub(crate) use hashing::Hashes;
pub use journal::JournalError;
pub use saved::{RestoreError, Saved};
pub(crate) use sections::{Running, Sections};

/// The version of the console's language, in which journals and checkpoints hold commands. Raise it
/// if a line that was accepted ever has to mean something else, and rewrite older lines as they
/// are read.
const GRAMMAR_VERSION: u32 = 1;
