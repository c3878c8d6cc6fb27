//! What each entity knows of other forces: by sight, by ear and by radio.

mod census;
mod hearing;
mod knowledge;
mod lookout;
mod radio;
mod reports;
mod state;

pub(crate) use radio::Nets;
pub(crate) use state::{SavedSensing, Sensing};
