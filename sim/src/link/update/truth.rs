//! All that is true of an entity and is published, and the Entity State that says it.

use cgf_executive::BlockId;
use cgf_pdu::{Algorithm, Appearance, BodyAxes, EntityId, EntityState, Kinematics, Parameter, Pdu};
use glam::DVec3;

use super::parts::Parts;
use crate::kernel::AlgorithmChoice;
use crate::link::Outbox;
use crate::link::projectiles::geocentric_motion;
use crate::motion::{MotionModel, Pose};
use crate::world::World;

pub(super) struct Truth {
    pub(super) pose: Pose,
    pub(super) appearance: Appearance,
    pub(super) turret_rad: f64,
    pub(super) turret_radps: f64,
    pub(super) gun_rad: f64,
    pub(super) gun_radps: f64,
    /// Whether the entity is changing its altitude, even if it has yet to leave the ground.
    pub(super) climbs: bool,
    /// For an aircraft with a `flight` table: how fast its attitude changes in a way that others cannot
    /// extrapolate.
    pub(super) swing_radps: Option<f64>,
    /// How long such an aircraft's climb keeps its present acceleration.
    pub(super) steady_s: f64,
}

impl Truth {
    /// The entity now. If it is `frozen`, nothing about it moves.
    pub(super) fn of(world: &World, entity: BlockId, frozen: bool) -> Self {
        let (now, body, pose) = (world.now(), &world.bodies[entity], world.pose(entity));
        let appearance = body.model.appearance(body, world.kind(entity), &pose);
        Self {
            pose: if frozen { pose.frozen() } else { pose },
            appearance: appearance.with(Appearance::FROZEN, frozen),
            turret_rad: body.turret.value_at(now),
            turret_radps: body.turret.rate_at(now) * f64::from(!frozen),
            gun_rad: body.gun.value_at(now),
            gun_radps: body.gun.rate_at(now) * f64::from(!frozen),
            swing_radps: body
                .model
                .flight()
                .filter(|_| !frozen)
                .map(|it| it.swing_radps(now, pose.state.speed_mps)),
            steady_s: body.model.flight().map_or(0.0, |it| it.steady_s(now)),
            climbs: !frozen && world.bodies.moving(entity).model.is_climbing(now),
        }
    }

    /// The dead-reckoning algorithm to ask for.
    pub(super) fn algorithm(&self, choice: AlgorithmChoice) -> Algorithm {
        let pose = &self.pose;
        match choice {
            AlgorithmChoice::Fpw => Algorithm::FPW,
            AlgorithmChoice::Rpw => Algorithm::RPW,
            AlgorithmChoice::Rvw => Algorithm::RVW,
            AlgorithmChoice::Auto if pose.acceleration_mps2 != DVec3::ZERO => Algorithm::RVW,
            AlgorithmChoice::Auto if pose.yaw_radps != 0.0 => Algorithm::RPW,
            AlgorithmChoice::Auto if pose.velocity_mps != DVec3::ZERO => Algorithm::FPW,
            AlgorithmChoice::Auto => Algorithm::STATIC,
        }
    }

    /// Whether nothing about it moves.
    pub(super) fn is_still(&self) -> bool {
        let pose = &self.pose;
        [pose.velocity_mps, pose.acceleration_mps2] == [DVec3::ZERO; 2]
            && [pose.yaw_radps, self.turret_radps, self.gun_radps] == [0.0; 3]
            && !self.climbs
    }

    pub(super) fn report(
        &self,
        world: &World,
        entity: BlockId,
        algorithm: Algorithm,
        parts: Parts,
    ) -> Report {
        let (pose, identity, kind) = (&self.pose, &world.roster[entity], world.kind(entity));
        let position_m = pose.position_m() + DVec3::Z * world.height_offset_m;
        let in_flight_mps = (kind.flight.is_some() && pose.is_flying())
            .then(|| geocentric_motion(world, position_m, pose.velocity_mps)[1].into());
        let (position_m, axes) = world.terrain.arena().to_geocentric(position_m.into());
        let geocentric = |vector: DVec3| axes.to_geocentric(vector.into());
        let body_axes = BodyAxes {
            forward: geocentric(pose.forward),
            right: geocentric(pose.right()),
            down: geocentric(-pose.up),
        };
        let state = EntityState {
            id: identity.id,
            force: identity.force,
            entity_type: kind.dis,
            alternative_type: kind.dis,
            kinematics: Kinematics {
                position_m,
                velocity_mps: in_flight_mps
                    .unwrap_or_else(|| geocentric(pose.velocity_mps))
                    .map(|part| part as f32),
                acceleration_mps2: geocentric(pose.acceleration_mps2).map(|part| part as f32),
                angles_rad: body_axes.angles(),
                rates_radps: pose.rates_radps().map(|part| part as f32),
                algorithm,
            },
            appearance: self.appearance,
            marking: identity.marking,
            capabilities: kind.cargo.capabilities(),
            ..EntityState::default()
        };
        Report {
            state,
            parts: kind.has_turret().then_some(parts),
            carrier: world
                .carrier(entity)
                .map(|carrier| world.roster[carrier].id),
        }
    }
}

/// An Entity State that is ready to be sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Report {
    state: EntityState<'static>,
    parts: Option<Parts>,
    carrier: Option<EntityId>,
}

impl Report {
    pub(super) fn send(&self, world: &World, outbox: &mut Outbox) {
        let (records, count) = match self.carrier {
            Some(carrier) => ([association(carrier); 4], 1),
            None => self.parts.map(|parts| parts.records()).unwrap_or_default(),
        };
        let state = EntityState {
            parameters: &records[..count],
            ..self.state
        };
        outbox.send(world, &Pdu::EntityState(state));
    }
}

/// The Entity Association record of a rider: a physical association, of one that is mounted, unattached
/// and supported, and in contact with its carrier.
fn association(carrier: EntityId) -> Parameter {
    let mut record = [4, 0, 1, 7, 0, 0, 0, 0, 0, 0, 0, 0, 11, 0, 0, 0];
    let id = [carrier.site, carrier.application, carrier.entity].map(u16::to_be_bytes);
    record[4..10].copy_from_slice(id.as_flattened());
    record
}
