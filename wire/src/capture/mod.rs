//! Capture files: writing them, and reading them in the forms that people have.

mod container;
mod datagram;
mod fragments;
mod layers;
mod log;
mod log_lines;
mod reader;
mod recorder;
mod selection;

pub use datagram::Datagram;
pub use reader::{Capture, Part};
pub use recorder::Recorder;
