//! What each entity knows of other forces: by sight, by ear and by radio.

mod census;
mod coverage;
mod hearing;
mod knowledge;
mod memory;
mod pooling;
mod record;
mod reports;
mod scan;
mod state;
mod surroundings;

pub(crate) use record::SavedSensing;
pub(crate) use state::Sensing;
