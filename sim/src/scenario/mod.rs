//! Scenarios: the file, and where it puts each entity.

mod authoring;
mod behaviors;
mod definitions;
mod doubts;
mod fieldworks;
mod file;
mod ground;
mod partition;
mod spawner;
mod units;

pub use authoring::Finding;
pub use behaviors::{BehaviorError, Behaviors};
pub(crate) use doubts::doubt_in;
pub use doubts::doubts;
pub use file::Scenario;
pub(crate) use file::{OrderEntry, UnitEntry};
pub(crate) use partition::Owners;
pub(crate) use spawner::{EntitySpec, Spawner, check_place, position_in};
pub(crate) use units::spawn_all;
