//! Indirect fire on a point, from guns that are not in the exercise.

use cgf_pdu::EntityId;
use glam::{DVec2, DVec3};

use super::context::Context;
use super::shot::fire;
use crate::kernel::{Purpose, Random};

use crate::messages::{Barrage, CombatMessage, Shot};

const FLIGHT_S: f64 = 10.0;
const INTERVAL_S: f64 = 2.0;
/// A round is first told of this high above where it will land.
const APEX_M: f64 = 2_000.0;

/// Fires the next round of a barrage. `rank` counts the older barrages that are still under way, so
/// that barrages which fire at the same instant scatter differently.
pub(crate) fn fire_barrage(cx: &mut Context, mut barrage: Box<Barrage>, rank: usize) {
    let (now, shooter) = (cx.world.now(), cx.outbox.link.node());
    let seed = cx.sensing.seed;
    let mut random = Random::at(seed, Purpose::Gunnery, shooter, now).branch(rank as u64);
    let way = DVec2::from_angle(random.between(0.0, std::f64::consts::TAU));
    let at = barrage.at + way * barrage.radius_m * random.between(0.0, 1.0).sqrt();
    let to = at.extend(cx.world.terrain.ground(at.into()).z_m);
    barrage.rounds = barrage.rounds.saturating_sub(1);
    let shot = Shot {
        shooter,
        target: EntityId::NONE,
        event: cx.outbox.next_event(),
        munition: barrage.munition,
        rounds: 1,
        from: to + DVec3::Z * APEX_M,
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
