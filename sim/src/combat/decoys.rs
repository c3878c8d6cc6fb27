//! Flares and chaff.

use cgf_executive::BlockId;
use cgf_pdu::{Descriptor, EntityId, EntityType, Fire};
use glam::DVec3;

use super::missiles::keep_flying;
use super::shot::on_the_wire;
use crate::catalog::Seeker;
use crate::events::EventData;
use crate::kernel::{Purpose, Random, UpdateSettings};
use crate::link::{News, Outbox};
use crate::motion::GRAVITY_MPS2;
use crate::world::{EntityView, MISSILES_MAX, Missile, Projectile, World};

/// The kind of expendables in SISO-REF-010, and its categories.
const EXPENDABLE: u8 = 8;
const CHAFF: u8 = 1;
const FLARE: u8 = 2;
const LIFE_S: f64 = 4.0;
/// The part of its speed that a decoy loses in a second.
const DRAG_PER_S: f64 = 1.0;
/// A decoy counts while it is this near to the target, and the missile this near to both.
const BESIDE_M: f64 = 400.0;
const SEEKING_M: f64 = 6_000.0;
/// A seeker that has seen through this many decoys heeds no more.
const SEEN_MAX: usize = 32;

/// Has an aircraft put out a flare and a bundle of chaff.
pub(crate) fn dispense(world: &mut World, outbox: &mut Outbox, entity: BlockId) {
    if world.sky.decoys.len() + 2 > MISSILES_MAX {
        return;
    }
    let (me, now) = (EntityView::local(world, entity), world.now());
    let velocity_mps = me.velocity_in_space_mps(world);
    for category in [CHAFF, FLARE] {
        let body = Projectile {
            id: world.roster.allocate(),
            force: me.side,
            dis: EntityType {
                kind: EXPENDABLE,
                domain: 2,
                country: me.dis.country,
                category,
                ..EntityType::default()
            },
            born: now,
            time: now,
            at: me.foot,
            velocity_mps,
            acceleration_mps2: DVec3::ZERO,
            sent: None,
        };
        let (position_m, velocity_mps) = on_the_wire(world, body.at, velocity_mps);
        let fire = Fire {
            shooter: me.id,
            munition: body.id,
            event: outbox.next_event(),
            position_m,
            descriptor: Descriptor {
                munition: body.dis,
                ..Descriptor::default()
            },
            velocity_mps,
            ..Fire::default()
        };
        outbox.send_expendable(world, fire);
        world.sky.decoys.push(body);
    }
    world.emit(entity, EventData::Dispensed);
    keep_flying(world);
}

pub(super) fn fly_decoys(world: &mut World, outbox: &mut Outbox, limits: &UpdateSettings) {
    for mut decoy in std::mem::take(&mut world.sky.decoys) {
        decoy.advance(world);
        decoy.acceleration_mps2 = DVec3::NEG_Z * GRAVITY_MPS2 - decoy.velocity_mps * DRAG_PER_S;
        if world.now().seconds_since(decoy.born) > LIFE_S {
            decoy.publish(world, outbox, News::Gone);
        } else {
            decoy.publish(
                world,
                outbox,
                News::Flying {
                    limits,
                    is_burning: false,
                },
            );
            world.sky.decoys.push(decoy);
        }
    }
}

/// Gives each new decoy beside a missile's target, ours or another simulator's, one chance to draw it off.
pub(super) fn look_at_decoys(
    world: &mut World,
    missile: &mut Missile,
    target: &EntityView,
    seed: u64,
) {
    let guidance = world.catalog[missile.shot.munition]
        .guidance
        .unwrap_or_default();
    if missile.body.at.distance(target.foot) > SEEKING_M {
        return;
    }
    let category = if guidance.seeker == Seeker::Infrared {
        FLARE
    } else {
        CHAFF
    };
    let is_bait = |dis: EntityType| (dis.kind, dis.category) == (EXPENDABLE, category);
    let ours = world.sky.decoys.iter().filter(|it| is_bait(it.dis));
    let mut decoys: Vec<(EntityId, DVec3)> = ours.map(|it| (it.id, it.at)).collect();
    if world.tracker.len() > 0 {
        let tracks = world
            .tracks_around(target, 2.0 * BESIDE_M)
            .filter(|(track, _)| is_bait(track.entity_type));
        decoys.extend(tracks.map(|(_, view)| (view.id, view.foot)));
    }
    let mut random = Random::at(seed, Purpose::Decoy, missile.shot.shooter, world.now());
    for (id, at) in decoys {
        if at.distance(target.foot) > BESIDE_M
            || missile.seen.contains(&id)
            || missile.seen.len() >= SEEN_MAX
        {
            continue;
        }
        missile.seen.push(id);
        if random.chance(guidance.decoyed) {
            missile.lure = Some(at);
            let decoyed = EventData::Decoyed {
                target: world.name_of(target.id),
                event_id: missile.shot.event.to_string(),
            };
            return world.emit_named(&world.name_of(missile.shot.shooter), decoyed);
        }
    }
}
