//! What a burst does to our own entities, whichever node fired it.

use std::time::Duration;

use cgf_executive::{BlockId, Priority};
use cgf_pdu::{EntityId, EventId};

use super::aim::aspect;
use super::context::Context;
use super::shot::{Ending, id_of, land, name_of};
use super::state::Combat;
use crate::catalog::{Aspect, Class, Damage, Munition, Payload};
use crate::events::{EventData, OrderEnd};
use crate::kernel::{Purpose, Random};
use crate::messages::{Burst, CombatMessage, ExerciseMessage, Shot};
use crate::motion::Bounds;
use crate::sensing::Sensing;
use crate::world::{EntityView, World};

/// This many of other nodes' detonations are remembered, to know a duplicate by.
const FELT_MAX: usize = 1_024;
/// An entity this far outside a blast is unharmed, but knows that it is under fire.
const ALARM_M: f64 = 50.0;
/// A burst this far outside its blast still suppresses.
const NEAR_MISS_M: f64 = 20.0;
/// A munition with this much blast, if it hits no entity, is taken for indirect fire.
const SHELL_M: f64 = 20.0;
/// The most detonations that wait for the end of a pause. Further ones are dropped.
const DEFERRED_MAX: usize = 1_024;
/// One Detonation counts as this many shots at most, whatever its quantity.
const SHOTS_MAX: f64 = 100.0;

/// The detonation that has damaged an entity.
#[derive(Clone, Copy)]
pub(crate) struct Cause<'a> {
    shooter: EntityId,
    event: EventId,
    munition: &'a str,
}

impl Combat {
    /// Handles the message that one of our shots has flown its course.
    pub(crate) fn apply_impact(&mut self, cx: &mut Context, shot: &Shot) {
        self.detonate(cx, shot, None);
    }

    /// Ends a shot. One that has flown as an entity says how.
    pub(super) fn detonate(&mut self, cx: &mut Context, shot: &Shot, ending: Option<Ending>) {
        let burst = land(cx.world, cx.outbox, shot, ending);
        let munition = cx.world.catalog[shot.munition].clone();
        if let Some(screen) = munition.shell.smoke {
            cx.smoke.release(cx.world, cx.outbox, burst.at, screen);
        }
        let victims = reached(cx.world, &burst, &munition);
        strike(cx.world, cx.sensing, &burst, &munition, &victims, 0);
        self.shake(cx.world, cx.sensing, &burst, &munition, &victims);
        if let Some(order) = shot.order
            && self.barrages.remove(&order)
        {
            let end = OrderEnd::at(Some(order), burst.at.truncate());
            cx.world.announce(EventData::Completed(end));
        }
    }

    /// Handles another node's Detonation. Frozen entities take no part, so in a pause it waits.
    pub(crate) fn receive_detonation(
        &mut self,
        world: &mut World,
        sensing: &mut Sensing,
        burst: &Burst,
    ) {
        let class = world.catalog.classify(burst.munition, burst.payload);
        if class.is_guess {
            self.unknown.note(burst.munition, class, world.link_now());
        }
        if !world.executive.is_paused() {
            return self.apply_detonation(world, sensing, burst, class);
        }
        let munition = &world.catalog[class.munition];
        let matters = munition.is_harmful() && !reached(world, burst, munition).is_empty();
        if matters && self.deferred.len() < DEFERRED_MAX {
            if self.deferred.is_empty() {
                let due = world.now() + Duration::from_micros(1);
                world.send_at(world.managers.network, due, CombatMessage::Thaw);
            }
            self.deferred.push(*burst);
        }
    }

    /// Handles the message that a pause is over.
    pub(crate) fn thaw(&mut self, world: &mut World, sensing: &mut Sensing) {
        for burst in std::mem::take(&mut self.deferred) {
            let class = world.catalog.classify(burst.munition, burst.payload);
            self.apply_detonation(world, sensing, &burst, class);
        }
    }

    fn apply_detonation(
        &mut self,
        world: &mut World,
        sensing: &mut Sensing,
        burst: &Burst,
        class: Class,
    ) {
        let munition = &world.catalog[class.munition];
        let victims = reached(world, burst, munition);
        let fingerprint = (burst.event, burst.shooter, burst.serial);
        if !munition.is_harmful() || victims.is_empty() || self.felt.contains(&fingerprint) {
            return;
        }
        let earlier = self
            .felt
            .iter()
            .filter(|(_, shooter, _)| *shooter == burst.shooter)
            .count();
        if self.felt.len() == FELT_MAX {
            self.felt.pop_front();
        }
        self.felt.push_back(fingerprint);
        let munition = munition.clone();
        // Not every simulator sends a Fire.
        if let Some(shooter) = EntityView::find(world, burst.shooter) {
            sensing.hear(world, &shooter, burst.target);
        }
        strike(world, sensing, burst, &munition, &victims, earlier);
        self.shake(world, sensing, burst, &munition, &victims);
    }

    /// Suppresses the survivors close to a burst, and tells those around a shell that they are shelled.
    fn shake(
        &mut self,
        world: &mut World,
        sensing: &mut Sensing,
        burst: &Burst,
        munition: &Munition,
        near: &[BlockId],
    ) {
        let is_shell = munition.blast_m >= SHELL_M && burst.target == EntityId::NONE;
        for &entity in near {
            let victim = EntityView::local(world, entity);
            let gap_m = victim.raised(0.5).distance(burst.at) - munition.blast_m;
            if victim.damage == Damage::Destroyed || gap_m > ALARM_M {
                continue;
            }
            if gap_m < NEAR_MISS_M {
                self.suppress(world, sensing, entity);
            }
            if is_shell {
                sensing.come_under_shellfire(world, entity, burst.at.truncate());
            }
        }
    }
}

/// Our entities that a burst may harm or alarm, in order.
fn reached(world: &World, burst: &Burst, munition: &Munition) -> Vec<BlockId> {
    let mut near = Vec::from_iter(world.roster.by_id(burst.target));
    let at = burst.at.truncate();
    let bounds = Bounds::around(at, at, munition.blast_m + ALARM_M);
    world.bodies.near(&bounds, |entity| near.push(entity));
    near.retain(|&entity| world.carrier(entity).is_none());
    near.sort_unstable();
    near.dedup();
    near
}

/// The stream that decides what a burst does to one victim.
///
/// The burst is known by its shooter and its place, and never by its DIS event number, which a
/// reset does not turn back. Another node can send several bursts for one place and instant, so
/// `earlier` counts the remembered bursts of the same remote shooter.
fn damage_stream(
    seed: u64,
    world: &World,
    burst: &Burst,
    victim: EntityId,
    earlier: usize,
) -> Random {
    let EntityId {
        site,
        application,
        entity,
    } = burst.shooter;
    let shooter = [site, application, entity].map(u64::from);
    let place_cm = burst
        .at
        .to_array()
        .map(|m| (m * 100.0).round() as i64 as u64);
    let keys = shooter.into_iter().chain(place_cm).chain([earlier as u64]);
    keys.fold(
        Random::at(seed, Purpose::Damage, victim, world.now()),
        Random::branch,
    )
}

/// Harms and alarms the entities near a burst. `earlier` is as in [`damage_stream`].
fn strike(
    world: &mut World,
    sensing: &mut Sensing,
    burst: &Burst,
    munition: &Munition,
    near: &[BlockId],
    earlier: usize,
) {
    let (warhead, rounds) = match burst.payload {
        Payload::Munition {
            warhead, rounds, ..
        } => (warhead, rounds),
        Payload::Expendable | Payload::Explosion { .. } => (0, 0),
    };
    let blast_m = munition.blast_with_m(warhead);
    let shots = match rounds {
        0 => 1.0,
        _ => (f64::from(rounds) / f64::from(munition.burst)).min(SHOTS_MAX),
    };
    for &entity in near {
        let victim = EntityView::local(world, entity);
        let gap_m = victim.raised(0.5).distance(burst.at) - world.bodies[entity].hull.radius_m();
        let is_hit = victim.id == burst.target && burst.result.is_hit();
        if victim.damage == Damage::Destroyed || !is_hit && gap_m > munition.blast_m + ALARM_M {
            continue;
        }
        sensing.come_under_fire(world, entity);
        let (face, share) = match is_hit {
            true => (aspect(&victim, burst.course), 1.0),
            false if gap_m.max(0.0) >= blast_m || burst.result.is_dud() => continue,
            false => (Aspect::Burst, 1.0 - gap_m.max(0.0) / blast_m),
        };
        let kind = world.kind(entity);
        let chances = munition.chances(&kind.target_keys, face);
        // One round that hits a person does what the table says of a whole shot.
        let shots = match is_hit && kind.is_person() {
            true => shots.max(1.0),
            false => shots,
        };
        let mut random = damage_stream(sensing.seed, world, burst, victim.id, earlier);
        let done = draw_damage(chances.map(|chance| chance * share), shots, &mut random);
        let damage = victim.damage.plus(done);
        if is_hit || damage != victim.damage {
            let name = match munition.dis == burst.munition {
                true => munition.name.clone(),
                false => burst.munition.to_string(),
            };
            let hit = EventData::Hit {
                shooter: name_of(world, burst.shooter),
                target: world.roster[entity].name.to_string(),
                munition: name.clone(),
                aspect: face.name(),
                damage: damage.name(),
                shooter_id: id_of(burst.shooter),
                target_id: victim.id.to_string(),
                event_id: burst.event.to_string(),
            };
            world.emit(entity, hit);
            let cause = Cause {
                shooter: burst.shooter,
                event: burst.event,
                munition: &name,
            };
            inflict(world, entity, damage, Some(cause));
        }
    }
}

/// What a number of shots does, given the chances of one. A part of a shot harms with the chance that
/// makes the parts together as harmful as the whole.
fn draw_damage(chances: [f64; 3], shots: f64, random: &mut Random) -> Damage {
    let harm: f64 = chances.iter().sum();
    let mut damage = Damage::None;
    for shot in 0..shots.ceil() as u32 {
        let scale = match shots - f64::from(shot) {
            part if part < 1.0 && harm > 0.0 => (1.0 - libm::pow(1.0 - harm.min(1.0), part)) / harm,
            _ => 1.0,
        };
        let mut draw = random.between(0.0, 1.0);
        let outcomes = [Damage::Mobility, Damage::Firepower, Damage::Destroyed];
        let outcome = outcomes.into_iter().zip(chances).find(|(_, chance)| {
            draw -= chance * scale;
            draw < 0.0
        });
        damage = damage.plus(outcome.map_or(Damage::None, |(damage, _)| damage));
    }
    damage
}

/// Gives an entity a level of damage, by a shooter's munition or else by the instructor's hand.
pub(crate) fn inflict(world: &mut World, entity: BlockId, damage: Damage, cause: Option<Cause>) {
    if world.bodies[entity].damage == damage {
        return;
    }
    world.bodies.set_damage(entity, damage);
    if damage == Damage::Destroyed {
        let destroyed = EventData::Destroyed {
            shooter: cause.and_then(|cause| name_of(world, cause.shooter)),
            target: world.roster[entity].name.to_string(),
            munition: cause.map(|cause| cause.munition.to_owned()),
            shooter_id: cause.and_then(|cause| id_of(cause.shooter)),
            target_id: world.roster[entity].id.to_string(),
            event_id: cause.map(|cause| cause.event.to_string()),
        };
        world.emit(entity, destroyed);
    }
    world.send(entity, Priority::Urgent, ExerciseMessage::Damaged);
    // Riders share their carrier's fate.
    if damage == Damage::Destroyed {
        for rider in world.bodies.riders(entity).to_vec() {
            inflict(world, rider, damage, cause);
        }
    }
}
