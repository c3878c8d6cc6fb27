//! Indirect fire on a point, from guns that are not in the exercise.

use cgf_pdu::EntityId;
use glam::{DVec2, DVec3};

use super::context::Context;
use super::shot::fire;
use crate::kernel::{Purpose, Random};

use crate::messages::{Barrage, CombatMessage, Shot};
use crate::world::World;

pub(super) const FLIGHT_S: f64 = 10.0;
const INTERVAL_S: f64 = 2.0;

/// The muzzle of a barrage's gun. It stands south of the point, as far away as the munition flies in its
/// time of flight.
fn gun(world: &World, barrage: &Barrage) -> DVec3 {
    const MUZZLE_M: f64 = 2.0;
    let munition = &world.catalog[barrage.munition];
    let at = barrage.at - DVec2::Y * (munition.speed_mps * FLIGHT_S).min(munition.range_m);
    at.extend(world.terrain.z_m(at.into()) + MUZZLE_M)
}

/// Fires the next round of a barrage. `rank` counts the older barrages that are still under way, so
/// that barrages which fire at the same instant scatter differently.
pub(crate) fn fire_barrage(cx: &mut Context, mut barrage: Box<Barrage>, rank: usize) {
    let (now, shooter) = (cx.world.now(), cx.outbox.link.node());
    let seed = cx.sensing.seed;
    let mut random = Random::at(seed, Purpose::Gunnery, shooter, now).branch(rank as u64);
    let way = DVec2::from_angle(random.between(0.0, std::f64::consts::TAU));
    let at = barrage.at + way * barrage.radius_m * random.between(0.0, 1.0).sqrt();
    let to = at.extend(cx.world.terrain.z_m(at.into()));
    barrage.rounds = barrage.rounds.saturating_sub(1);
    let shot = Shot {
        shooter,
        target: EntityId::NONE,
        event: cx.outbox.next_event(),
        munition: barrage.munition,
        rounds: 1,
        from: gun(cx.world, &barrage),
        to,
        hits: false,
        airborne: false,
        order: (barrage.rounds == 0).then_some(barrage.order),
    };
    fire(cx, shot, FLIGHT_S);
    if barrage.rounds > 0 {
        let due = now.plus_seconds(INTERVAL_S);
        cx.world.send_at(
            cx.world.managers.network,
            due,
            CombatMessage::Barrage(barrage),
        );
    }
}
