//! Units: who commands whom, their missions, and moving in formation.

// Each module uses only those above it.
mod context;
mod defiles;
mod follower;
mod guide;
mod handing_down;
mod lanes;
mod march;
mod pacing;
mod spec;
mod unit;

mod attaching;
mod conduct;

mod drills;
mod leading;
mod missions;
mod outline;
mod record;
mod reporting;
mod shelling;
mod squads;
mod succession;
mod task_force;
mod timers;

pub(crate) use conduct::Part;
pub(crate) use context::Context;
pub(crate) use reporting::situation;
pub(crate) use spec::UnitSpec;
pub(crate) use unit::{Unit, Units};
