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
    let heights: Vec<_> = match order {
        Order::Altitude { m, .. } => vec![*m],
        Order::Fly(points) => points.iter().filter_map(|it| Some(it.height?.0)).collect(),
        Order::Land { .. } | Order::TakeOff | Order::Wing { .. } => Vec::new(),
        _ => return Ok(()),
    };
    let needs_airframe = !matches!(order, Order::Altitude { .. } | Order::Fly(_));
    let reason = match kind.flight {
        _ if !kind.abilities().keeps_altitude => "does not fly".to_owned(),
        None if needs_airframe => "has no `flight` table, which this order needs".to_owned(),
        Some(flight) if heights.iter().any(|m| *m > flight.ceiling) => {
            format!("cannot climb above its ceiling of {} m", flight.ceiling)
        }
        _ => return check_field(world, order),
    };
    Err(Refusal::of(
        Code::CannotFly,
        format!("type {} {reason}", kind.name),
    ))
}

/// Refuses a landing in water or on a building.
fn check_field(world: &World, order: &Order) -> Result<(), Refusal> {
    if let Order::Land { at } = order
        && let Some(kind) = world.terrain.blocked_by((*at).into(), 0.0)
    {
        let reason = format!(
            "{:.0},{:.0} is not free ground: {}",
            at.x,
            at.y,
            kind.name()
        );
        return Err(Refusal::of(Code::GoalBlocked, reason));
    }
    Ok(())
}
