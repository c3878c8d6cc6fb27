//! What happened, in order, for `--events` and `watch`.
//!
//! To add a kind of event or a field, add it to the table in `kinds.rs`.

mod kinds;
mod log;
mod manual;
mod table;

pub use kinds::EventKind;
pub(crate) use kinds::{EventData, OrderEnd};
pub use log::Event;
pub(crate) use log::EventLog;
pub use manual::events_manual;
