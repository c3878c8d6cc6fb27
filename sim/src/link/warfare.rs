//! Other nodes' Fire, Detonation and Collision, put into the arena's terms.

use cgf_executive::Priority;
use cgf_pdu::{Collision, Descriptor, Detonation, EntityId, EventId, Fire, Header};
use glam::DVec3;

use crate::catalog::{ANTI_AIR, Payload};
use crate::messages::{
    Burst, CombatMessage, DetonationResult, DrivingMessage, RemoteCollision, SensingMessage,
};
use crate::world::{EntityView, World};

/// A burst that is said to be near the ground is no higher than this.
const NEAR_GROUND_M: f64 = 10.0;

/// Whether a shot could matter to our entities. Our own, come back, does not.
fn concerns(world: &World, shooter: EntityId) -> bool {
    world.roster.len() > 0 && world.roster.by_id(shooter).is_none()
}

pub(super) fn fired(world: &mut World, fire: &Fire) {
    if concerns(world, fire.shooter) {
        let (shooter, target) = (fire.shooter, fire.target);
        let message = SensingMessage::Fired { shooter, target };
        world.send(world.managers.network, Priority::High, message);
    }
}

pub(super) fn collided(world: &mut World, collision: &Collision) {
    if let Some(entity) = world.roster.by_id(collision.other) {
        let report = RemoteCollision {
            by: collision.issuer,
            event: Some(collision.event).filter(|event| *event != EventId::default()),
            mass_kg: Some(f64::from(collision.mass_kg)).filter(|kg| *kg > 0.0),
        };
        let message = DrivingMessage::RemoteCollision(Box::new(report));
        world.send(entity, Priority::Urgent, message);
    }
}

pub(super) fn detonated(world: &mut World, pdu: &Detonation, header: Header) {
    if !concerns(world, pdu.shooter) {
        return;
    }
    let is_finite = pdu.position_m.iter().all(|m| m.is_finite());
    let arena = world.terrain.arena();
    let flat = is_finite
        .then(|| arena.from_geocentric(pdu.position_m))
        .flatten();
    let target = EntityView::find(world, pdu.target);
    // A hit that names its target counts, wherever it claims to be.
    let (at, mut course) = match (flat, target) {
        (Some((sent_at, axes)), _) => {
            let velocity_mps = axes.to_local(pdu.velocity_mps.map(f64::from));
            (place(world, pdu, sent_at, target), velocity_mps.into())
        }
        (None, Some(target)) => (beside(&target, pdu).unwrap_or(target.foot), DVec3::ZERO),
        (None, None) => return,
    };
    if course.truncate().try_normalize().is_none() {
        let shooter = EntityView::find(world, pdu.shooter);
        course = shooter.map_or(DVec3::ZERO, |shooter| at - shooter.foot);
    }
    // One event can have several bursts, and a sender that numbers no events has only its clock.
    let clock = if pdu.event.number == 0 {
        header.timestamp.micros() as u64
    } else {
        0
    };
    let bits = pdu.position_m.map(f64::to_bits);
    let burst = Burst {
        shooter: pdu.shooter,
        target: pdu.target,
        munition: pdu.descriptor.munition,
        payload: payload(&pdu.descriptor, header),
        result: DetonationResult(pdu.result),
        at,
        course,
        event: pdu.event,
        serial: bits
            .iter()
            .fold(clock ^ u64::from(pdu.target.entity), |hash, bits| {
                hash.rotate_left(21) ^ bits
            }),
    };
    let message = CombatMessage::RemoteDetonation(Box::new(burst));
    world.send(world.managers.network, Priority::High, message);
}

/// Reads the descriptor in the form that version 7's detonation type indicator selects.
pub(super) fn payload(descriptor: &Descriptor, header: Header) -> Payload {
    match header.status >> 4 & 3 {
        1 if header.version >= 7 => Payload::Expendable,
        2 if header.version >= 7 => {
            let bits = u32::from(descriptor.quantity) << 16 | u32::from(descriptor.rate);
            let force_kg = Some(f32::from_bits(bits)).filter(|kg| kg.is_finite());
            Payload::Explosion {
                force_kg: force_kg.unwrap_or(0.0),
            }
        }
        _ => Payload::Munition {
            warhead: descriptor.warhead,
            fuse: descriptor.fuse,
            rounds: descriptor.quantity,
        },
    }
}

/// Where a burst is in the terrain's datum. The sender's ground may be far above or below ours, so
/// the result and the target say more about the burst's height than the height that was sent.
fn place(
    world: &World,
    pdu: &Detonation,
    [x, y, alt_m]: [f64; 3],
    target: Option<EntityView>,
) -> DVec3 {
    let (result, ground) = (DetonationResult(pdu.result), world.terrain.ground([x, y]));
    if let Some(at) = target.and_then(|target| beside(&target, pdu)) {
        return at;
    }
    // Fire at an aircraft is aimed at where the aircraft is published, whatever the ground.
    let munition = pdu.descriptor.munition;
    let is_at_aircraft = target.map_or(munition.domain == ANTI_AIR, |target| target.airborne);
    let offset_m = match is_at_aircraft {
        true => world.height_offset_m,
        false => world.ground_offset_m(pdu.shooter),
    };
    let lift_m = (alt_m - offset_m - ground.alt_m()).max(0.0);
    let z_m = match target {
        Some(target) if result.is_hit() || result.is_near_entity() && !target.airborne => {
            target.raised(0.5).z
        }
        _ if result.is_on_ground() => ground.z_m,
        _ if result.is_near_ground() => ground.z_m + lift_m.min(NEAR_GROUND_M),
        _ => ground.z_m + lift_m,
    };
    DVec3::new(x, y, z_m)
}

/// The place of a burst near an entity, if the sender gave that place in the entity's axes.
fn beside(target: &EntityView, pdu: &Detonation) -> Option<DVec3> {
    let offset_m = DVec3::from(pdu.target_offset_m.map(f64::from));
    let is_given = offset_m.is_finite() && offset_m != DVec3::ZERO;
    let right = -target.direction.perp();
    let away_m = (target.direction * offset_m.x + right * offset_m.y).extend(-offset_m.z);
    (is_given && DetonationResult(pdu.result).is_near_entity()).then(|| target.foot + away_m)
}
