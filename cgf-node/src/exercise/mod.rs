//! Making a simulation from a scenario or a checkpoint, with the options that shape it.

mod options;
pub mod resuming;
mod source;

pub use crate::storage::files::bad_file;
pub use options::{ExerciseArgs, settings};
pub use source::ScenarioSource;
