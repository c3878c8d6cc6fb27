//! The formats of other people's tools: Tacview's ACMI, Cursor on Target, and rows of CSV.

mod category;
mod geoid;

pub mod acmi;
pub mod cot;
pub mod csv;

pub use category::Category;

use std::time::{Duration, SystemTime};

/// A time since 1970 as UTC, to the millisecond. The year is 9999 at most.
pub fn utc_text(time: Duration) -> String {
    const LATEST: Duration = Duration::from_secs(253_402_300_799);
    humantime::format_rfc3339_millis(SystemTime::UNIX_EPOCH + time.min(LATEST)).to_string()
}
