//! What behaviours work on.

use crate::combat::Combat;
use crate::driving::Driving;
use crate::sensing::Sensing;
use crate::tactics::Tactics;
use crate::units::Units;
use crate::world::World;

/// The parts of the exercise that a behaviour may read or change.
pub(crate) struct Context<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) driving: &'a mut Driving,
    pub(crate) sensing: &'a mut Sensing,
    pub(crate) combat: &'a mut Combat,
    pub(crate) tactics: &'a mut Tactics,
    pub(crate) units: &'a mut Units,
}
