//! Units: who commands whom, their missions, and moving in formation.

// Each module uses only those above it.
mod follower;
mod guide;
mod lanes;
mod march;
mod unit;

mod drills;
mod leading;
mod missions;
mod reporting;
mod signals;
mod soundness;
mod succession;

pub(crate) use reporting::situation;
pub(crate) use unit::{Unit, Units};

/// What units need of the rest of the simulation.
type Around<'a> = (&'a mut crate::world::World, &'a mut crate::driving::Driving);
