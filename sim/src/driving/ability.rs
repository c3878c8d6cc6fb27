//! Whether an entity's damage lets it take an order.

use cgf_executive::BlockId;

use crate::order::Order;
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

/// Why its type cannot carry out an order.
pub(crate) fn check_fitted(world: &World, entity: BlockId, order: &Order) -> Result<(), Refusal> {
    let kind = world.kind(entity);
    if matches!(order, Order::Turret { .. } | Order::Gun { .. }) && !kind.has_turret() {
        let reason = format!("type {} has no turret", kind.name);
        return Err(Refusal::new("no_turret", reason));
    }
    if matches!(order, Order::Altitude { .. }) && !kind.flies() {
        let reason = format!("type {} does not fly", kind.name);
        return Err(Refusal::new("cannot_fly", reason));
    }
    Ok(())
}
