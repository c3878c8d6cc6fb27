//! A shot from its Fire PDU to its Detonation.

use std::ops::Range;

use cgf_pdu::{Descriptor, Detonation, EntityId, Fire, Pdu};
use cgf_terrain::Surface;
use glam::{DMat3, DVec2, DVec3};

use super::aim::hit_chance;
use super::barrage;
use super::context::{Context, Tracer};
use super::missiles::let_fly;
use crate::catalog::{MunitionIndex, Payload};
use crate::events::EventData;
use crate::kernel::Random;
use crate::link::Outbox;
use crate::messages::{Burst, CombatMessage, DetonationResult, Shot};
use crate::motion::{GRAVITY_MPS2, Hull, State};
use crate::text::values::rounded;
use crate::world::{EntityView, World};

/// How far from its target a miss lands: at the least and at the most.
const MISS_M: Range<f64> = 8.0..40.0;

/// The end of a munition that has flown as an entity.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub(super) munition: EntityId,
    pub(super) velocity_mps: DVec3,
    pub(super) result: DetonationResult,
}

/// Fires at a target, and says how long the shot will fly. The chance to hit is multiplied by `skill`.
pub(super) fn launch(
    cx: &mut Context,
    me: &EntityView,
    target: &EntityView,
    munition: MunitionIndex,
    rounds: u16,
    skill: f64,
    random: &mut Random,
) -> f64 {
    let world = &*cx.world;
    let (from, kind) = (me.raised(0.8), &world.catalog[munition]);
    let flight_s = from.distance(target.raised(0.5)) / kind.speed_mps;
    let is_flown = kind.guidance.is_some();
    let hits = is_flown || random.chance(skill * hit_chance(world, me, target, kind));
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
    match is_flown {
        true => let_fly(cx, me, shot, random),
        false => fire(cx, shot, flight_s),
    }
    flight_s
}

/// Tells of a shot, and has it land when its flight is over.
pub(super) fn fire(cx: &mut Context, shot: Shot, flight_s: f64) {
    announce(
        cx,
        &shot,
        EntityId::NONE,
        velocities_mps(cx.world, &shot)[0],
    );
    cx.tracers.push(Tracer {
        shooter: shot.shooter,
        from: in_plan(shot.from).into(),
        to: in_plan(shot.to).into(),
        flight_s,
    });
    let due = cx.world.now().plus_seconds(flight_s.max(0.001));
    cx.world.send_at(
        cx.world.managers.network,
        due,
        CombatMessage::ShotImpact(Box::new(shot)),
    );
}

fn in_plan(at: DVec3) -> [f64; 2] {
    [rounded(at.x, 1), rounded(at.y, 1)]
}

/// Sends a shot's Fire, and logs it. `munition` is the entity that it flies as, if it does.
pub(super) fn announce(cx: &mut Context, shot: &Shot, munition: EntityId, velocity_mps: DVec3) {
    let world = &mut *cx.world;
    let (position_m, velocity_mps) = on_the_wire(world, shot.from, velocity_mps);
    let pdu = Fire {
        shooter: shot.shooter,
        target: shot.target,
        munition,
        event: shot.event,
        position_m,
        descriptor: descriptor(world, shot),
        velocity_mps,
        range_m: shot.from.distance(shot.to) as f32,
        ..Fire::default()
    };
    cx.outbox.send(world, &Pdu::Fire(pdu));
    let shooter = name_of(world, shot.shooter);
    let [from, to] = [shot.from, shot.to].map(in_plan);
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
pub(super) fn land(
    world: &World,
    outbox: &mut Outbox,
    shot: &Shot,
    ending: Option<Ending>,
) -> Burst {
    let struck = EntityView::find(world, shot.target).filter(|_| shot.hits);
    let (at, result) = match struck {
        Some(target) => (target.raised(0.5), DetonationResult::ENTITY_IMPACT),
        None => ending
            .filter(|_| shot.airborne)
            .map_or_else(|| miss(world, shot), |it| (shot.to, it.result)),
    };
    let course = ending.map_or_else(|| velocities_mps(world, shot)[1], |it| it.velocity_mps);
    let beside = EntityView::find(world, shot.target).filter(|_| result.is_near_entity());
    let (position_m, velocity_mps) = on_the_wire(world, at, course);
    let wound = struck.map(|target| wound(world, &target, shot.from));
    let (position_m, target_offset_m) = wound.unwrap_or((
        position_m,
        beside.map_or([0.0; 3], |target| in_axes(&target, at)),
    ));
    let descriptor = descriptor(world, shot);
    let pdu = Detonation {
        shooter: shot.shooter,
        target: struck.or(beside).map_or(EntityId::NONE, |target| target.id),
        munition: ending.map_or(EntityId::NONE, |it| it.munition),
        event: shot.event,
        velocity_mps,
        position_m,
        descriptor,
        target_offset_m,
        result: result.0,
        ..Detonation::default()
    };
    outbox.send(world, &Pdu::Detonation(pdu));
    Burst {
        shooter: pdu.shooter,
        target: pdu.target,
        munition: descriptor.munition,
        payload: Payload::Munition {
            warhead: descriptor.warhead,
            fuse: descriptor.fuse,
            rounds: descriptor.quantity,
        },
        result,
        at,
        course,
        event: shot.event,
        serial: 0,
    }
}

/// A point as it lies from a level entity: ahead, to the right, and below.
fn in_axes(target: &EntityView, at: DVec3) -> [f32; 3] {
    let (offset_m, ahead) = (at - target.foot, target.direction.extend(0.0));
    [ahead, ahead.cross(DVec3::Z), DVec3::NEG_Z].map(|axis| offset_m.dot(axis) as f32)
}

/// Where a shot that hits no entity ends, and how.
fn miss(world: &World, shot: &Shot) -> (DVec3, DetonationResult) {
    let ground = world.terrain.ground(shot.to.truncate().into());
    let on_ground = shot.to.with_z(ground.z_m);
    match (shot.airborne, ground.surface) {
        (true, _) if world.catalog[shot.munition].bursts_in_the_air() => {
            (shot.to, DetonationResult::AIR_BURST)
        }
        (true, _) => (shot.to, DetonationResult::NO_DETONATION),
        (false, Surface::Water | Surface::Stream) => (on_ground, DetonationResult::WATER_IMPACT),
        (false, _) => (on_ground, DetonationResult::GROUND_IMPACT),
    }
}

/// The point of a target that faces a shooter: geocentric, and in the target's body axes.
fn wound(world: &World, target: &EntityView, from: DVec3) -> ([f64; 3], [f32; 3]) {
    let hull = world.kind_of(target.id, target.dis).map(Hull::of);
    let state = State {
        position: target.position(),
        direction: target.direction,
        speed_mps: 0.0,
    };
    let [ahead, aside] = hull.unwrap_or_default().nearest_m(&state, from.truncate());
    // A quarter of the way up is on the hull, whether the origin is on the ground or at the centre.
    let offset_m = DVec3::new(ahead, aside, -target.height_m / 4.0);
    let position_m = match (world.roster.by_id(target.id), world.tracker.get(target.id)) {
        // Another node's entity is struck where that node has it, which may not be on our ground.
        (None, Some(track)) => {
            let (now, axes) = (world.link_now(), track.axes(world.link_now()));
            let axes = DMat3::from_cols_array_2d(&[axes.forward, axes.right, axes.down]);
            (track.position_m(now) + axes * offset_m).into()
        }
        (entity, _) => {
            let away_m = entity.map_or(DVec3::ZERO, |entity| {
                let pose = world.pose(entity);
                DMat3::from_cols(pose.forward, pose.right(), -pose.up) * offset_m
            });
            on_the_wire(world, target.foot + away_m, DVec3::ZERO).0
        }
    };
    (position_m, offset_m.as_vec3().into())
}

/// A shot's velocity at the muzzle, and at its end. Indirect fire flies an arc.
fn velocities_mps(world: &World, shot: &Shot) -> [DVec3; 2] {
    let (course_m, munition) = (shot.to - shot.from, &world.catalog[shot.munition]);
    let flight_s = match shot.target == EntityId::NONE {
        true if shot.shooter.entity == 0 => barrage::FLIGHT_S,
        true => munition.shell.flight_s(course_m.truncate().length()),
        false => return [course_m.normalize_or(DVec3::NEG_Z) * munition.speed_mps; 2],
    };
    let rise_mps = DVec3::Z * (GRAVITY_MPS2 * flight_s / 2.0);
    [rise_mps, -rise_mps].map(|rise_mps| course_m / flight_s + rise_mps)
}

fn descriptor(world: &World, shot: &Shot) -> Descriptor {
    let munition = &world.catalog[shot.munition];
    Descriptor {
        munition: munition.dis,
        warhead: munition.warhead,
        fuse: munition.fuse,
        quantity: shot.rounds,
        rate: if shot.rounds > 1 { 600 } else { 0 },
    }
}

/// A point in the terrain's datum and a velocity there, both made geocentric.
pub(super) fn on_the_wire(world: &World, at: DVec3, velocity_mps: DVec3) -> ([f64; 3], [f32; 3]) {
    let geoid_m = world.terrain.ground(at.truncate().into()).geoid_m;
    let at = at + DVec3::Z * (geoid_m + world.height_offset_m);
    let (position_m, axes) = world.terrain.arena().to_geocentric(at.into());
    let velocity_mps = axes.to_geocentric(velocity_mps.into());
    (position_m, velocity_mps.map(|part| part as f32))
}
