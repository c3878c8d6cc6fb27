//! The files that the program reads and writes: guarded files, checkpoints, journals and recordings.

pub mod checkpoints;
pub mod files;
pub mod journal;
pub mod overwriting;
pub mod recordings;
mod rotation;
