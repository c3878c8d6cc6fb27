//! An aircraft's warning receiver, and its reflexes against missiles.

use cgf_executive::{BlockId, Time};
use cgf_pdu::{EmitterSystem, EntityId};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::Avionics;
use crate::combat::{Context, dispense};
use crate::events::EventData;
use crate::kernel::keywords;
use crate::messages::are_enemies;
use crate::world::{EntityView, World};

/// The most radars that one receiver holds, and how long it holds one with no news.
const RADARS_MAX: usize = 16;
const TIMEOUT_S: f64 = 24.0;
/// How far away a search radar is heard, and a missile is noticed.
const HEARING_M: f64 = 150_000.0;
const NOTICING_M: f64 = 15_000.0;
/// A missile whose course relative to the aircraft is within this cosine of it is coming for it.
const INBOUND: f64 = 0.94;
/// Decoys go out from this long before the missile would arrive, at this interval.
const DECOYING_S: f64 = 6.0;
const SALVO_S: f64 = 1.5;
/// It flees for this long after the last sign of the missile.
const FLEEING_S: f64 = 3.0;

keywords! {
    /// What a radar is doing to an aircraft.
    Mode, "mode" {
        Search = "search",
        Track = "track",
        Guidance = "guidance",
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct HeardRadar {
    id: EntityId,
    mode: Mode,
    /// When it was last heard.
    time: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Warner {
    pub(super) entity: BlockId,
    radars: Vec<HeardRadar>,
    /// The missile that it flees from.
    missile: Option<EntityId>,
    /// The salvos of decoys that it has put out, and when the next may go.
    salvos: u8,
    next_salvo: Time,
}

/// What the beams do to an entity, by their functions in SISO-REF-010.
fn mode(systems: &[EmitterSystem], id: EntityId) -> Option<Mode> {
    let beams = systems
        .iter()
        .flat_map(|it| &it.beams)
        .filter(|it| !it.is_off);
    let modes = beams.filter_map(|beam| match (beam.function, beam.targets.contains(&id)) {
        (6 | 7 | 11, true) => Some(Mode::Guidance),
        (3..=5, true) => Some(Mode::Track),
        (1 | 2 | 3 | 5, _) => Some(Mode::Search),
        _ => None,
    });
    modes.max()
}

impl Avionics {
    /// Lets our aircraft hear an enemy's radar, whether it is ours or another simulator's.
    pub(crate) fn hear_radar(
        &mut self,
        world: &mut World,
        emitter: EntityId,
        systems: &[EmitterSystem],
    ) {
        let Some(radar) = EntityView::find(world, emitter).filter(|_| !self.warners.is_empty())
        else {
            return;
        };
        for warner in self.warners.values_mut() {
            let identity = &world.roster[warner.entity];
            if !are_enemies(identity.force.side(), radar.side)
                || !world.bodies[warner.entity].damage.can_move()
            {
                continue;
            }
            // A beam that names the aircraft has reached it, whatever our ground says.
            let mode = mode(systems, identity.id).filter(|mode| {
                let me = EntityView::local(world, warner.entity);
                *mode > Mode::Search
                    || me.foot.distance(radar.foot) < HEARING_M
                        && me.is_in_radar_sight(world, &radar)
            });
            warner.hear(world, emitter, mode);
        }
    }

    /// Where the most dangerous radar is that an aircraft hears, and what it is doing.
    pub(crate) fn worst_radar(
        &self,
        world: &World,
        entity: BlockId,
    ) -> Option<(DVec2, &'static str)> {
        let radars = &self.warners.get(&entity.index())?.radars;
        let HeardRadar { id, mode, .. } = radars.iter().max_by_key(|it| it.mode)?;
        Some((EntityView::find(world, *id)?.position(), mode.name()))
    }

    /// The salvos of decoys that are left, if the type has a warning receiver.
    pub(crate) fn decoys(&self, world: &World, entity: BlockId) -> Option<u8> {
        Some(
            world
                .kind(entity)
                .flight?
                .decoys
                .saturating_sub(self.warners.get(&entity.index())?.salvos),
        )
    }

    pub(crate) fn reload(&mut self, entity: BlockId) {
        self.warners
            .entry(entity.index())
            .and_modify(|it| it.salvos = 0);
    }
}

impl Warner {
    pub(super) fn new(entity: BlockId) -> Self {
        Self {
            entity,
            radars: Vec::new(),
            missile: None,
            salvos: 0,
            next_salvo: Time::ZERO,
        }
    }

    fn hear(&mut self, world: &mut World, emitter: EntityId, mode: Option<Mode>) {
        let known = self.radars.iter().position(|it| it.id == emitter);
        let before = known.map(|place| self.radars.remove(place).mode);
        let Some(mode) = mode else {
            return;
        };
        if self.radars.len() >= RADARS_MAX {
            let Some(milder) = self.radars.iter().position(|it| it.mode < mode) else {
                return;
            };
            self.radars.remove(milder);
        }
        self.radars.push(HeardRadar {
            id: emitter,
            mode,
            time: world.now(),
        });
        if before < Some(mode) {
            let warning = EventData::RadarWarning {
                emitter: world.name_of(emitter),
                mode: mode.name(),
                emitter_id: emitter.to_string(),
            };
            world.emit(self.entity, warning);
        }
    }

    /// Flees from the missile that would arrive first, and puts out decoys when it is near.
    pub(super) fn tick(&mut self, cx: &mut Context) {
        let (now, entity) = (cx.world.now(), self.entity);
        self.radars
            .retain(|it| now.seconds_since(it.time) < TIMEOUT_S);
        let can_react = cx.world.bodies[entity].has_power(now);
        let is_quiet = cx.world.sky.missiles.is_empty() && cx.world.tracker.len() == 0;
        let threat = (can_react && !is_quiet)
            .then(|| inbound(cx.world, entity))
            .flatten();
        let before = std::mem::replace(&mut self.missile, threat.map(|it| it.1));
        let Some((seconds, id, away)) = threat else {
            return;
        };
        if before != Some(id) {
            cx.world.emit(
                entity,
                EventData::MissileWarning {
                    missile_id: id.to_string(),
                },
            );
        }
        cx.driving
            .evade(cx.world, entity, away, now.plus_seconds(FLEEING_S));
        let salvos = cx.world.kind(entity).flight.map_or(0, |it| it.decoys);
        if seconds < DECOYING_S && self.salvos < salvos && now >= self.next_salvo {
            (self.salvos, self.next_salvo) = (self.salvos + 1, now.plus_seconds(SALVO_S));
            dispense(cx.world, cx.outbox, entity);
        }
    }
}

/// The first missile that is coming for an aircraft: the seconds that it needs, its id, and the way away.
fn inbound(world: &World, entity: BlockId) -> Option<(f64, EntityId, DVec2)> {
    let me = Some(EntityView::local(world, entity)).filter(|me| me.airborne)?;
    let own_mps = me.velocity_in_space_mps(world);
    let ours = world.sky.missiles.iter().filter(|it| it.homes_on(me.id));
    let mut missiles: Vec<(EntityId, DVec3, DVec3)> = ours
        .map(|it| (it.body.id, it.body.at, it.body.velocity_mps))
        .collect();
    if world.tracker.len() > 0 {
        // Another simulator's missile does not say what it is after.
        let theirs = world
            .tracks_around(&me, NOTICING_M)
            .filter(|(_, it)| (it.dis.kind, it.dis.category) == (2, 1) && it.side != me.side);
        let theirs = theirs.map(|(_, it)| (it.id, it.foot, it.velocity_in_space_mps(world)));
        missiles.extend(theirs.filter(|(_, at, mps)| {
            (me.foot - *at)
                .normalize_or_zero()
                .dot((*mps - own_mps).normalize_or_zero())
                > INBOUND
        }));
    }
    let near = missiles
        .into_iter()
        .filter(|(_, at, _)| at.distance(me.foot) < NOTICING_M);
    let timed = near.map(|(id, at, velocity_mps)| {
        let (away, range_m) = (me.foot - at).normalize_and_length();
        (
            range_m / away.dot(velocity_mps - own_mps).max(1.0),
            id,
            away.truncate().normalize_or(me.direction),
        )
    });
    timed.min_by(|a, b| a.0.total_cmp(&b.0))
}
