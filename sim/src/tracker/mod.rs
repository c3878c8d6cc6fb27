//! The moving-objects manager: where other nodes' entities are.

mod accuracy;
mod appearance;
mod change;
mod clock;
mod grounds;
mod index;
mod table;
mod track;

pub(crate) use appearance::Medium;
pub(crate) use change::{Change, TrackChange};
pub(crate) use index::Column;
pub(crate) use table::{Outcome, Report, SavedTracker, Sent, Tracker};
pub(crate) use track::Track;
