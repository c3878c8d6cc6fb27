//! Whether an entity's damage lets it take an order.

use cgf_executive::BlockId;

use crate::catalog::Damage;
use crate::kernel::{Code, Refusal};
use crate::messages::Order;
use crate::world::World;

/// Why an entity can take no order at all, or with `drives`, none for its hull.
pub(crate) fn check_able(world: &World, entity: BlockId, drives: bool) -> Result<(), Refusal> {
    match world.bodies[entity].damage {
        Damage::Destroyed => Err(Refusal::of(Code::Destroyed, "it has been destroyed")),
        Damage::Mobility if drives => Err(Refusal::of(Code::Immobile, "it is too damaged to move")),
        _ if drives => check_afoot(world, entity),
        _ => Ok(()),
    }
}

/// Refuses an entity that rides in a carrier.
pub(crate) fn check_afoot(world: &World, entity: BlockId) -> Result<(), Refusal> {
    world.carrier(entity).map_or(Ok(()), |carrier| {
        let reason = format!(
            "it rides in {}; `dismount` it first",
            world.roster[carrier].name
        );
        Err(Refusal::of(Code::Mounted, reason))
    })
}

/// Why its type cannot carry out an order.
pub(crate) fn check_fitted(world: &World, entity: BlockId, order: &Order) -> Result<(), Refusal> {
    let kind = world.kind(entity);
    if matches!(order, Order::Turret { .. } | Order::Gun { .. }) && !kind.has_turret() {
        let reason = format!("type {} has no turret", kind.name);
        return Err(Refusal::of(Code::NoTurret, reason));
    }
    if matches!(order, Order::Altitude { .. }) && !kind.abilities().keeps_altitude {
        let reason = format!("type {} does not fly", kind.name);
        return Err(Refusal::of(Code::CannotFly, reason));
    }
    Ok(())
}
