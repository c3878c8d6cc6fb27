//! The events that tell what other simulators' entities do. Nothing in the simulation depends on
//! them, so a checkpoint holds none of this state.

use std::collections::VecDeque;

use cgf_executive::Time;
use cgf_pdu::{Descriptor, Detonation, EntityId, EntityType, Fire, Header, Received};
use glam::DVec3;

use super::attribution::{Impact, Impacts};
use super::warfare::payload;
use crate::catalog::{Damage, MunitionIndex};
use crate::events::EventData;
use crate::messages::{DetonationResult, Shot};
use crate::text::values::rounded;
use crate::tracker::{Change, TrackChange};
use crate::world::{EntityView, World};

/// A PDU is a duplicate if one of the last so many had the same bytes, this short a time ago.
const HEARD_MAX: usize = 64;
const DUPLICATE_S: f64 = 1.0;

#[derive(Debug, Default)]
pub(crate) struct Witness {
    impacts: Impacts,
    /// The link time and the checksum of the latest Fires and Detonations.
    heard: VecDeque<(Time, u32)>,
}

impl Witness {
    pub(super) fn hear_fire(&mut self, world: &mut World, fire: &Fire, received: &Received) {
        if !self.is_news(world, fire.shooter, received.bytes) {
            return;
        }
        let place = |id| EntityView::find(world, id).map(|entity| entity.position());
        let from = in_plan(world, fire.position_m).or(place(fire.shooter).map(tenths));
        let measured_m = (from.zip(place(fire.target))).map(|(from, to)| to.distance(from.into()));
        let given_m = Some(f64::from(fire.range_m)).filter(|m| m.is_finite() && *m > 0.0);
        let shooter = name(world, fire.shooter);
        let class = classify(world, &fire.descriptor, received.header);
        let fired = EventData::RemoteFired {
            shooter: shooter.clone(),
            target: name(world, fire.target),
            munition: munition_name(world, fire.descriptor.munition, class),
            from,
            range: measured_m.or(given_m).map(|m| rounded(m, 0)),
            shooter_id: id_text(fire.shooter),
            target_id: id_text(fire.target),
            event_id: fire.event.to_string(),
        };
        world.events.log(world.now(), shooter.as_deref(), fired);
    }

    pub(super) fn hear_detonation(
        &mut self,
        world: &mut World,
        pdu: &Detonation,
        received: &Received,
    ) {
        if !self.is_news(world, pdu.shooter, received.bytes) {
            return;
        }
        let (result, class) = (
            DetonationResult(pdu.result),
            classify(world, &pdu.descriptor, received.header),
        );
        if !result.is_dud() {
            self.impacts.add(Impact {
                time: world.link_now(),
                shooter: pdu.shooter,
                struck: (result.is_hit() || result.is_near_entity()).then_some(pdu.target),
                event: pdu.event,
                munition: pdu.descriptor.munition,
                class,
                position_m: pdu.position_m.into(),
            });
        }
        let shooter = name(world, pdu.shooter);
        let detonated = EventData::RemoteDetonated {
            shooter: shooter.clone(),
            target: name(world, pdu.target),
            munition: munition_name(world, pdu.descriptor.munition, class),
            at: in_plan(world, pdu.position_m),
            result: pdu.result,
            shooter_id: id_text(pdu.shooter),
            target_id: id_text(pdu.target),
            event_id: pdu.event.to_string(),
        };
        world.events.log(world.now(), shooter.as_deref(), detonated);
    }

    /// Takes note of one of our own shots as it lands.
    pub(crate) fn see_impact(&mut self, world: &World, shot: &Shot) {
        if world.tracker.len() > 0 {
            self.impacts.add(Impact {
                time: world.link_now(),
                shooter: shot.shooter,
                struck: shot.hits.then_some(shot.target),
                event: shot.event,
                munition: world.catalog[shot.munition].dis,
                class: shot.munition,
                position_m: world.geocentric_m(shot.to.truncate()),
            });
        }
    }

    /// Logs what has become of tracks since the last call.
    pub(crate) fn report_tracks(&self, world: &mut World) {
        if world.tracker.changes.is_empty() {
            return;
        }
        for track in std::mem::take(&mut world.tracker.changes) {
            let (id, damage) = (track.id.to_string(), track.damage.name());
            let left = |id, reason| EventData::RemoteLeft { id, reason };
            let event = match track.change {
                Change::Appeared => EventData::RemoteAppeared {
                    id,
                    force: track.force.to_string(),
                    entity_type: track.entity_type.to_string(),
                    damage,
                },
                Change::Damaged if track.damage == Damage::Destroyed => self.loss(world, &track),
                Change::Damaged => EventData::RemoteDamaged { id, damage },
                Change::Deactivated => left(id, "deactivated"),
                Change::TimedOut => left(id, "timed_out"),
            };
            world.emit_named(&track.name(), event);
        }
    }

    fn loss(&self, world: &World, track: &TrackChange) -> EventData {
        let cause = self.impacts.cause_of(world, track);
        EventData::RemoteDestroyed {
            shooter: cause.and_then(|cause| name(world, cause.shooter)),
            target: track.name(),
            munition: cause.map(|cause| munition_name(world, cause.munition, cause.class)),
            shooter_id: cause.and_then(|cause| id_text(cause.shooter)),
            target_id: track.id.to_string(),
            event_id: cause.map(|cause| cause.event.to_string()),
        }
    }

    /// Whether a PDU is neither our own, come back, nor a duplicate.
    fn is_news(&mut self, world: &World, shooter: EntityId, bytes: &[u8]) -> bool {
        let (now, checksum) = (world.link_now(), crc32fast::hash(bytes));
        let repeats =
            |&(time, old): &(Time, u32)| old == checksum && now.seconds_since(time) < DUPLICATE_S;
        if world.roster.by_id(shooter).is_some() || self.heard.iter().any(repeats) {
            return false;
        }
        if self.heard.len() == HEARD_MAX {
            self.heard.pop_front();
        }
        self.heard.push_back((now, checksum));
        true
    }
}

fn classify(world: &World, descriptor: &Descriptor, header: Header) -> MunitionIndex {
    let payload = payload(descriptor, header);
    world
        .catalog
        .classify(descriptor.munition, payload)
        .munition
}

fn munition_name(world: &World, dis: EntityType, class: MunitionIndex) -> String {
    match &world.catalog[class] {
        munition if munition.dis == dis => munition.name.clone(),
        _ => dis.to_string(),
    }
}

/// Entity number 0 is no entity.
fn id_text(id: EntityId) -> Option<String> {
    (id.entity != 0).then(|| id.to_string())
}

fn name(world: &World, id: EntityId) -> Option<String> {
    (id.entity != 0).then(|| world.name_of(id))
}

/// A geocentric point in the arena's plan, unless the sender left it out or it is far away.
fn in_plan(world: &World, point_m: [f64; 3]) -> Option<[f64; 2]> {
    let point_m = Some(point_m).filter(|&m| DVec3::from(m).is_finite() && m != [0.0; 3])?;
    let (flat_m, _) = world.terrain.arena().from_geocentric(point_m)?;
    Some(tenths(DVec3::from(flat_m).truncate()))
}

fn tenths(at: glam::DVec2) -> [f64; 2] {
    [rounded(at.x, 1), rounded(at.y, 1)]
}
