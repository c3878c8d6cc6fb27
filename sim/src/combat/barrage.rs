//! Indirect fire on a point, from guns that are not in the exercise.

use cgf_pdu::EntityId;
use glam::{DVec2, DVec3};

use super::shot::fire;
use crate::kernel::{Purpose, Random};
use crate::link::Outbox;
use crate::messages::{Barrage, CombatMessage, Shot};
use crate::world::World;

const FLIGHT_S: f64 = 10.0;
const INTERVAL_S: f64 = 2.0;
/// A round is first told of this high above where it will land.
const APEX_M: f64 = 2_000.0;

/// Fires the next round of a barrage.
pub(crate) fn fire_barrage(
    world: &mut World,
    outbox: &mut Outbox,
    seed: u64,
    mut barrage: Box<Barrage>,
) {
    let (now, shooter) = (world.now(), outbox.link.node());
    let mut random = Random::at(seed ^ barrage.order, Purpose::Gunnery, shooter, now);
    let way = DVec2::from_angle(random.between(0.0, std::f64::consts::TAU));
    let at = barrage.at + way * barrage.radius_m * random.between(0.0, 1.0).sqrt();
    let to = at.extend(world.terrain.ground(at.into()).z_m);
    barrage.rounds = barrage.rounds.saturating_sub(1);
    let shot = Shot {
        shooter,
        target: EntityId::NONE,
        event: outbox.next_event(),
        munition: barrage.munition,
        rounds: 1,
        from: to + DVec3::Z * APEX_M,
        to,
        hits: false,
        airborne: false,
        order: (barrage.rounds == 0).then_some(barrage.order),
    };
    fire(world, outbox, shot, FLIGHT_S);
    if barrage.rounds > 0 {
        let due = now.plus_seconds(INTERVAL_S);
        world.send_at(world.managers.network, due, CombatMessage::Barrage(barrage));
    }
}
