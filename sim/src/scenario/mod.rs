//! Scenarios: the file, and where it puts each entity.

mod definitions;
mod file;
mod ground;
mod muster;
mod ownership;
mod units;

pub use file::Scenario;
pub(crate) use file::UnitEntry;
pub(crate) use muster::{Muster, Recruit, check_ground, position_in};
pub(crate) use units::muster;
