//! Scenarios: the file, and where it puts each entity.

mod file;
mod ground;
mod muster;
mod ownership;

pub use file::Scenario;
pub(crate) use muster::{Recruit, check_ground, muster, position_in};
