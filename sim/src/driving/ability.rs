//! Whether an entity's damage lets it take an order.

use cgf_executive::BlockId;

use crate::refusal::Refusal;
use crate::types::Damage;
use crate::world::World;

/// Why an entity can take no order at all, or with `drives`, none for its hull.
pub(crate) fn check_able(world: &World, entity: BlockId, drives: bool) -> Result<(), Refusal> {
    match world.bodies[entity].damage {
        Damage::Destroyed => Err(Refusal::new("destroyed", "it has been destroyed")),
        Damage::Mobility if drives => Err(Refusal::new("immobile", "it is too damaged to move")),
        _ => Ok(()),
    }
}
