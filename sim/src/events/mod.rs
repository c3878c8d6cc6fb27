//! What happened, in order, for `--events` and `watch`.

mod log;

pub use log::Event;
pub(crate) use log::EventLog;
