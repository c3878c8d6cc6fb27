//! Scenarios: the file, and where it puts each entity.

mod authoring;
mod behaviors;
mod condition;
mod dealing;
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
pub(crate) use condition::Condition;
pub(crate) use dealing::Dealer;
pub(crate) use doubts::doubt_in;
pub use doubts::doubts;
pub(crate) use fieldworks::MinefieldEntry;
pub use file::Scenario;
pub(crate) use file::{AreaEntry, ObstacleEntry, OrderEntry, UnitEntry};
pub(crate) use partition::Owners;
pub(crate) use spawner::{EntitySpec, Spawner, check_place, check_start, position_in};
pub(crate) use units::spawn_all;
