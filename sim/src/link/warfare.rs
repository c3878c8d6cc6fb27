//! Other nodes' Fire and Detonation, put into the arena's terms.

use cgf_executive::Priority;
use cgf_pdu::{Detonation, EntityId, Fire, Timestamp};
use glam::DVec3;

use crate::messages::{Burst, CombatMessage, SensingMessage};
use crate::world::{EntityView, World};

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

pub(super) fn detonated(world: &mut World, pdu: &Detonation, stamp: Timestamp) {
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
        (Some(([x, y, alt_m], axes)), _) => {
            let z_m = alt_m - world.height_offset_m - world.terrain.ground([x, y]).geoid_m;
            let velocity_mps = axes.to_local(pdu.velocity_mps.map(f64::from));
            (DVec3::new(x, y, z_m), DVec3::from(velocity_mps))
        }
        (None, Some(target)) => (target.foot, DVec3::ZERO),
        (None, None) => return,
    };
    if course.truncate().try_normalize().is_none() {
        let shooter = EntityView::find(world, pdu.shooter);
        course = shooter.map_or(DVec3::ZERO, |shooter| at - shooter.foot);
    }
    // One event can have several bursts, and a sender that numbers no events has only its clock.
    let clock = if pdu.event.number == 0 {
        stamp.micros() as u64
    } else {
        0
    };
    let bits = pdu.position_m.map(f64::to_bits);
    let burst = Burst {
        shooter: pdu.shooter,
        target: pdu.target,
        munition: pdu.descriptor.munition,
        result: pdu.result,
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
