//! A shot from its Fire PDU to its Detonation.

use std::ops::Range;

use cgf_pdu::{Descriptor, Detonation, EntityId, Fire, Pdu};
use glam::{DVec2, DVec3};

use super::aim::hit_chance;
use super::context::{Context, Tracer};
use crate::catalog::MunitionIndex;
use crate::events::EventData;
use crate::kernel::Random;
use crate::link::Outbox;
use crate::messages::{Burst, CombatMessage, Shot};
use crate::motion::{Hull, State};
use crate::text::values::rounded;
use crate::world::{EntityView, World};

/// Detonation results, from SISO-REF-010.
pub(super) const ENTITY_IMPACT: u8 = 1;
pub(super) const GROUND_IMPACT: u8 = 3;
const AIR_BURST: u8 = 5;
/// How far from its target a miss lands: at the least and at the most.
const MISS_M: Range<f64> = 8.0..40.0;

/// Fires at a target, and says how long the shot will fly.
pub(super) fn launch(
    cx: &mut Context,
    me: &EntityView,
    target: &EntityView,
    munition: MunitionIndex,
    rounds: u16,
    random: &mut Random,
) -> f64 {
    let world = &*cx.world;
    let (from, kind) = (me.raised(0.8), &world.catalog[munition]);
    let flight_s = from.distance(target.raised(0.5)) / kind.speed_mps;
    let hits = random.chance(hit_chance(world, me, target, kind));
    let mut to = target.raised(0.5) + target.velocity_mps.extend(0.0) * flight_s;
    if !hits {
        let way = DVec2::from_angle(random.between(0.0, std::f64::consts::TAU));
        to += (way * random.between(MISS_M.start, MISS_M.end)).extend(0.0);
    }
    let shot = Shot {
        shooter: me.id,
        target: target.id,
        event: cx.outbox.next_event(),
        munition,
        rounds,
        from,
        to,
        hits,
        airborne: target.airborne,
        order: None,
    };
    fire(cx, shot, flight_s);
    flight_s
}

/// Tells of a shot, and has it land when its flight is over.
pub(super) fn fire(cx: &mut Context, shot: Shot, flight_s: f64) {
    let world = &mut *cx.world;
    let (position_m, velocity_mps) = on_the_wire(world, shot.from, velocity_mps(world, &shot));
    let pdu = Fire {
        shooter: shot.shooter,
        target: shot.target,
        event: shot.event,
        position_m,
        descriptor: descriptor(world, &shot),
        velocity_mps,
        range_m: shot.from.distance(shot.to) as f32,
        ..Fire::default()
    };
    cx.outbox.send(world, &Pdu::Fire(pdu));
    let shooter = name_of(world, shot.shooter);
    let [from, to] = [shot.from, shot.to].map(|at| [rounded(at.x, 1), rounded(at.y, 1)]);
    let fired = EventData::Fired {
        shooter: shooter.clone(),
        target: name_of(world, shot.target),
        munition: world.catalog[shot.munition].name.clone(),
        from,
        to,
        shooter_id: id_of(shot.shooter),
        target_id: id_of(shot.target),
        event_id: shot.event.to_string(),
    };
    world.events.log(world.now(), shooter.as_deref(), fired);
    cx.tracers.push(Tracer {
        from: from.into(),
        to: to.into(),
    });
    let due = world.now().plus_seconds(flight_s.max(0.001));
    world.send_at(
        world.managers.network,
        due,
        CombatMessage::ShotImpact(Box::new(shot)),
    );
}

/// The name of a shooter or a target. Entity number 0 is no entity: a barrage has neither.
pub(super) fn name_of(world: &World, id: EntityId) -> Option<String> {
    (id.entity != 0).then(|| world.name_of(id))
}

/// The DIS id of a shooter or a target as text, if it has a name.
pub(super) fn id_of(id: EntityId) -> Option<String> {
    (id.entity != 0).then(|| id.to_string())
}

/// Sends a shot's Detonation, and gives the burst as any node would take it.
pub(super) fn land(world: &World, outbox: &mut Outbox, shot: &Shot) -> Burst {
    let struck = EntityView::find(world, shot.target).filter(|_| shot.hits);
    let ground_m = world.terrain.ground(shot.to.truncate().into()).z_m;
    let (at, result) = match struck {
        Some(target) => (target.raised(0.5), ENTITY_IMPACT),
        None if shot.airborne => (shot.to, AIR_BURST),
        None => (shot.to.with_z(ground_m), GROUND_IMPACT),
    };
    let course = velocity_mps(world, shot);
    let (mut position_m, velocity_mps) = on_the_wire(world, at, course);
    // Another node's entity is struck where that node has it, which may not be on our ground.
    if let Some(track) = struck.and_then(|target| world.tracker.get(target.id)) {
        position_m = track.position_m(world.link_now()).into();
    }
    let pdu = Detonation {
        shooter: shot.shooter,
        target: struck.map_or(EntityId::NONE, |target| target.id),
        event: shot.event,
        velocity_mps,
        position_m,
        descriptor: descriptor(world, shot),
        target_offset_m: struck.map_or([0.0; 3], |target| wound_m(world, &target, shot.from)),
        result,
        ..Detonation::default()
    };
    outbox.send(world, &Pdu::Detonation(pdu));
    Burst {
        shooter: pdu.shooter,
        target: pdu.target,
        munition: pdu.descriptor.munition,
        result,
        at,
        course,
        event: shot.event,
        serial: 0,
    }
}

/// The point of a target that faces a shooter, in its body axes.
fn wound_m(world: &World, target: &EntityView, from: DVec3) -> [f32; 3] {
    let hull = world.kind_of(target.id, target.dis).map(Hull::of);
    let state = State {
        position: target.position(),
        direction: target.direction,
        speed_mps: 0.0,
    };
    let [ahead, aside] = hull.unwrap_or_default().nearest_m(&state, from.truncate());
    [ahead, aside, -target.height_m / 2.0].map(|m| m as f32)
}

fn velocity_mps(world: &World, shot: &Shot) -> DVec3 {
    (shot.to - shot.from).normalize_or(DVec3::NEG_Z) * world.catalog[shot.munition].speed_mps
}

fn descriptor(world: &World, shot: &Shot) -> Descriptor {
    Descriptor {
        munition: world.catalog[shot.munition].dis,
        quantity: shot.rounds,
        rate: if shot.rounds > 1 { 600 } else { 0 },
        ..Descriptor::default()
    }
}

/// A point in the terrain's datum and a velocity there, both made geocentric.
fn on_the_wire(world: &World, at: DVec3, velocity_mps: DVec3) -> ([f64; 3], [f32; 3]) {
    let geoid_m = world.terrain.ground(at.truncate().into()).geoid_m;
    let at = at + DVec3::Z * (geoid_m + world.height_offset_m);
    let (position_m, axes) = world.terrain.arena().to_geocentric(at.into());
    let velocity_mps = axes.to_geocentric(velocity_mps.into());
    (position_m, velocity_mps.map(|part| part as f32))
}
