//! The simulation inside `cgf-node`.

// The simulation that uses the rest of these is yet to come.
#![allow(dead_code)]

mod settings;
pub mod text;

pub use settings::{TrackerSettings, UpdateSettings};
