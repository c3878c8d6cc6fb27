//! What units work on.

use crate::driving::Driving;
use crate::world::World;

/// The parts of the exercise that a unit may change.
pub(crate) struct Context<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) driving: &'a mut Driving,
}

impl<'a> Context<'a> {
    pub(crate) fn new(world: &'a mut World, driving: &'a mut Driving) -> Self {
        Self { world, driving }
    }
}
