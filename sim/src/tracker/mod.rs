//! The moving-objects manager: where other nodes' entities are.

mod accuracy;
mod clock;
mod index;
mod table;
mod track;

pub(crate) use table::{Outcome, Report, SavedTracker, Tracker};
pub(crate) use track::Track;
