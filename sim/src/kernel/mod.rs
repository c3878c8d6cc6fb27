//! The small pieces that every other module builds on. They know nothing of the exercise.

mod backlog;
mod codes;
mod cohort;
mod date_time;
mod json;
mod keyword;
mod numbered;
mod portion;
mod random;
mod refusal;
mod roster;
mod settings;
mod slots;
mod spiral;
mod unit_id;

pub(crate) use backlog::slices_per_ms;
pub use codes::Code;
pub(crate) use cohort::cohort;
pub(crate) use date_time::DateTime;
pub(crate) use json::{as_map, to_json};
pub(crate) use keyword::keywords;
pub(crate) use numbered::{NUMBERS_MAX, Numbered};
pub(crate) use portion::Portion;
pub(crate) use random::{Purpose, Random};
pub use refusal::Refusal;
pub(crate) use roster::{ENTITIES_MAX, Identity, Roster};
pub(crate) use settings::AlgorithmChoice;
pub use settings::{LinkSettings, Settings, TrackerSettings, UpdateSettings};
pub(crate) use slots::Slots;
pub(crate) use spiral::sunflower;
pub(crate) use unit_id::UnitId;
