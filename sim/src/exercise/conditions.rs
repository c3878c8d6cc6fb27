//! Entities that start damaged, aboard, detached or at a height of their own.

use cgf_executive::BlockId;

use super::state::Exercise;
use crate::catalog::Damage;
use crate::motion::State;
use crate::scenario::{Condition, EntitySpec};
use crate::units;
use crate::world::World;

/// What is left to do for a new entity, once all are there.
pub(super) struct Unsettled {
    carrier: Option<String>,
    condition: Condition,
}

impl Unsettled {
    pub(super) fn of(spec: &EntitySpec) -> Option<Self> {
        (spec.carrier.is_some() || spec.condition != Condition::default()).then(|| Self {
            carrier: spec.carrier.clone(),
            condition: spec.condition,
        })
    }
}

impl Exercise {
    /// No event tells of these losses, and no unit is confused by them.
    pub(super) fn settle(&mut self, entities: &[(BlockId, Unsettled)]) {
        let Self {
            world,
            driving,
            units,
            combat,
            ..
        } = self;
        for &(entity, Unsettled { condition, .. }) in entities {
            world.bodies.set_damage(entity, condition.damage);
            let set_height = |world: &mut World| {
                if let Some((height_m, is_msl)) = condition.altitude {
                    world.bodies.set_altitude(entity, height_m, is_msl);
                }
            };
            if world.kind(entity).abilities().keeps_altitude {
                set_height(world);
                let state = world.state(entity);
                driving.place(
                    world,
                    entity,
                    State::at_rest(state.position, state.heading_rad()),
                );
                // A place in the air is never low, and the ordered height may be.
                set_height(world);
                driving.steer(world, entity);
            }
            if let Some(roe) = condition.mission_roe {
                combat.suggest_roe(world, entity, roe);
            }
        }
        for (entity, Unsettled { carrier, condition }) in entities {
            let carrier = carrier.as_ref().and_then(|name| world.roster.find(name));
            if let Some(carrier) = carrier.filter(|_| world.carrier(*entity).is_none()) {
                driving.board(world, *entity, carrier);
            }
            let cx = &mut units::Context::new(world, driving);
            units.set_detached(cx, *entity, condition.is_detached);
            if condition.damage != Damage::None {
                units.choose_leaders(cx, *entity);
            }
        }
        let damaged = entities.iter();
        for (entity, _) in damaged.filter(|(_, it)| it.condition.damage != Damage::None) {
            self.damaged(*entity);
        }
    }
}
