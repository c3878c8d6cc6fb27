//! Capture files: writing them, and reading them in the forms that people have.

mod recorder;

pub use recorder::Recorder;
