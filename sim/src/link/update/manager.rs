//! When each entity is next looked at, and what is sent then.
//!
//! Each entity has one instant in every period at which it may be published. Most are skipped: it
//! is looked at only when it may have drifted, reaches the edge of a triangle, changes its
//! activity, or owes a heartbeat.

use std::collections::BTreeMap;

use cgf_executive::{BlockId, Time, Timer};
use cgf_pdu::{Algorithm, Appearance, Protocol};
use serde::{Deserialize, Serialize};

use super::fix::Fix;
use super::parts::Parts;
use super::truth::{Report, Truth};
use crate::kernel::{AlgorithmChoice, Portion, Slots, UpdateSettings, cohort};
use crate::link::Outbox;
use crate::messages::LinkMessage;
use crate::motion::seconds_to_close;
use crate::world::{BATCH, World};

/// The entities' instants are spread over this many phases of the period.
const PHASES: u64 = 10;
/// When all entities have news at once, each is told of this much later than the one before.
const SPACING_US: u64 = 10;
/// The longest that an entity is taken to stay within its thresholds. No heartbeat is slower.
const SAFE_MAX_S: f64 = 3_600.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    entity: BlockId,
    /// The link time of the next look. The agenda may still list it at others.
    look: Time,
    heartbeat: Time,
    /// `None` until the entity has been announced.
    fix: Option<Fix>,
    #[serde(default)]
    parts: Parts,
    /// The last heartbeat, while nothing has moved or changed since. It only saves work.
    #[serde(skip)]
    parked: Option<Box<Report>>,
}

#[derive(Default)]
pub(crate) struct Updates {
    settings: UpdateSettings,
    entries: Slots<Entry>,
    /// Who is to be looked at, by link time.
    agenda: BTreeMap<Time, Vec<BlockId>>,
    /// The `Publish` message for the first time on the agenda.
    timer: Option<Timer>,
    /// The stage of overload. It is the program's to set, and is not saved.
    pub(crate) shedding: u8,
    /// The link time that has been skipped.
    pub(crate) skipped_s: f64,
}

impl Updates {
    pub(crate) fn new(settings: UpdateSettings) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    pub(crate) fn settings(&self) -> &UpdateSettings {
        &self.settings
    }

    pub(crate) fn configure(&mut self, world: &mut World, settings: UpdateSettings) {
        self.settings = settings;
        self.announce_all(world);
    }

    /// Announces a new entity, the `nth` of a group that is made together.
    pub(crate) fn add(&mut self, world: &mut World, entity: BlockId, nth: usize) {
        let earlier = self.entries.get(entity).filter(|it| it.entity == entity);
        let entry = Entry {
            parts: earlier.map(|it| it.parts).unwrap_or_default(),
            entity,
            look: Time::NEVER,
            heartbeat: Time::NEVER,
            fix: None,
            parked: None,
        };
        self.entries.insert(entity, entry);
        let earliest = Time::from_micros(world.link_now().micros() + nth as u64 * SPACING_US);
        self.look_by(entity, self.instant_from(entity, earliest));
        self.arm(world);
    }

    /// Publishes every entity again, as after a pause.
    pub(crate) fn announce_all(&mut self, world: &mut World) {
        let entities: Vec<_> = self.entries.iter().map(|entry| entry.entity).collect();
        self.agenda.clear();
        for (nth, entity) in entities.into_iter().enumerate() {
            self.add(world, entity, nth);
        }
    }

    /// The longest that [`announce_all`](Self::announce_all) takes for so many entities.
    pub(crate) fn announcing_s(&self, entities: usize) -> f64 {
        self.settings.period.as_secs_f64() + (entities as u64 * SPACING_US) as f64 / 1e6
    }

    /// Jumps to a link time. Others have extrapolated on meanwhile, so every entity is looked at
    /// once: first those whose heartbeats are the most overdue.
    pub(crate) fn skip_to(&mut self, world: &mut World, time: Time) {
        self.skipped_s += time.seconds_since(world.link_now());
        self.timer.take().map(|timer| world.executive.cancel(timer));
        world.executive.skip(time);
        self.agenda.clear();
        let urgency = |entry: &Entry| (entry.fix.as_ref().map(|_| entry.heartbeat), entry.entity);
        let mut turns: Vec<_> = self.entries.iter().map(urgency).collect();
        turns.sort_unstable();
        for (nth, (_, entity)) in (0..).zip(turns) {
            let entry = &mut self.entries[entity];
            // An entity with no fix is announced afresh, which staggers the heartbeats again.
            entry.fix.take_if(|_| entry.heartbeat <= time);
            (entry.look, entry.parked) = (Time::NEVER, None);
            let earliest = Time::from_micros(time.micros() + nth * SPACING_US);
            self.look_by(entity, self.instant_from(entity, earliest));
        }
        self.arm(world);
    }

    /// The least time between two looks at an entity, unless a heartbeat is due.
    fn respite_s(&self) -> f64 {
        match self.shedding {
            0 => 0.0,
            1 => 1.0,
            _ => self.settings.heartbeat.as_secs_f64(),
        }
    }

    /// When an entity was last published, and the position, velocity and acceleration that it had.
    pub(crate) fn last_fix(&self, entity: BlockId) -> Option<(Time, [glam::DVec3; 3])> {
        self.entries[entity].fix.as_ref().map(Fix::motion)
    }

    /// Forgets an entity, and tells nobody.
    pub(crate) fn remove(&mut self, entity: BlockId) {
        self.entries.remove(entity);
    }

    /// Sends the last state of an entity that is about to be removed.
    pub(crate) fn deactivate(&self, world: &World, outbox: &mut Outbox, entity: BlockId) {
        let mut truth = Truth::of(world, entity, true);
        let appearance = truth.appearance.with(Appearance::DEACTIVATED, true);
        truth.appearance = appearance.with(Appearance::FROZEN, world.executive.is_paused());
        let parts = self.entries.get(entity).map(|entry| entry.parts);
        truth
            .report(
                world,
                entity,
                Algorithm::STATIC,
                parts.unwrap_or_default().after(&truth),
            )
            .send(world, outbox);
    }

    /// Takes note of the entities whose motion has changed.
    pub(crate) fn notice_changes(&mut self, world: &mut World) {
        while let Some(entity) = world.bodies.changed.pop() {
            for seat in 0..world.bodies.riders(entity).len() {
                let rider = world.bodies.riders(entity)[seat];
                world.bodies.changed.push(rider);
            }
            if self
                .entries
                .get(entity)
                .is_some_and(|e| e.entity == entity && e.fix.is_some())
            {
                self.entries[entity].parked = None;
                let earliest = world.link_now().plus_seconds(self.respite_s());
                self.look_by(entity, self.instant_from(entity, earliest));
                self.arm(world);
            }
        }
    }

    /// Has every entity looked at, as after a step.
    pub(crate) fn notice_all(&mut self, world: &mut World) {
        let entities = self.entries.iter().map(|entry| entry.entity);
        world.bodies.changed.extend(entities);
        self.notice_changes(world);
    }

    /// Looks at the entities that are due, and says how many there were.
    pub(crate) fn publish(&mut self, world: &mut World, outbox: &mut Outbox) -> usize {
        let now = world.link_now();
        self.timer = None;
        let mut due = self.agenda.remove(&now).unwrap_or_default();
        // In this order they lie in memory, and are sent the same after a restore.
        due.sort_unstable();
        for batch in due.chunks(BATCH) {
            if world.is_crowded() {
                self.prefetch(batch);
                let is_parked = |entity: &BlockId| {
                    self.entries
                        .get(*entity)
                        .is_some_and(|e| e.parked.is_some())
                };
                if !batch.iter().all(is_parked) {
                    world.prefetch(batch);
                }
            }
            for &entity in batch {
                let entry = self.entries.get(entity);
                if entry.is_some_and(|e| (e.entity, e.look) == (entity, now))
                    && !self.beat_again(world, outbox, entity)
                {
                    self.look(world, outbox, entity);
                }
            }
        }
        self.arm(world);
        due.len()
    }

    /// Reads these entities' entries ahead of their use.
    pub(crate) fn prefetch(&self, entities: &[BlockId]) {
        for entry in entities
            .iter()
            .filter_map(|&entity| self.entries.get(entity))
        {
            std::hint::black_box((entry.look, entry.fix.clone()));
            if let Some(report) = &entry.parked {
                std::hint::black_box(**report);
            }
        }
    }

    fn algorithm(&self, truth: &Truth, outbox: &Outbox) -> Algorithm {
        truth.algorithm(match outbox.protocol() {
            Protocol::Simnet => AlgorithmChoice::Fpw,
            _ => self.settings.algorithm,
        })
    }

    /// Sends a parked entity's last heartbeat again, and says whether the entity is parked.
    fn beat_again(&mut self, world: &World, outbox: &mut Outbox, entity: BlockId) -> bool {
        let Some(report) = &self.entries[entity].parked else {
            return false;
        };
        debug_assert_eq!(**report, {
            let truth = Truth::of(world, entity, false);
            let parts = self.entries[entity].parts.after(&truth);
            truth.report(world, entity, self.algorithm(&truth, outbox), parts)
        });
        report.send(world, outbox);
        let next = self.next_heartbeat(entity, world.link_now());
        let entry = &mut self.entries[entity];
        entry
            .fix
            .iter_mut()
            .for_each(|fix| fix.sent = world.link_now());
        (entry.heartbeat, entry.look) = (next, Time::NEVER);
        self.look_by(entity, next);
        true
    }

    fn look(&mut self, world: &World, outbox: &mut Outbox, entity: BlockId) {
        let (now, paused) = (world.link_now(), world.executive.is_paused());
        let truth = Truth::of(world, entity, paused);
        let entry = &self.entries[entity];
        let known = entry.fix.as_ref().filter(|_| now < entry.heartbeat);
        let safe_s = known.and_then(|fix| fix.safe_for_s(&truth, now, &self.settings));
        let mut safe_s = safe_s.unwrap_or_else(|| {
            let algorithm = self.algorithm(&truth, outbox);
            let parts = self.entries[entity].parts.after(&truth);
            self.entries[entity].parts = parts;
            let report = truth.report(world, entity, algorithm, parts);
            report.send(world, outbox);
            let fix = Fix::new(&truth, algorithm, now);
            let safe_s = fix.safe_for_s(&truth, now, &self.settings).unwrap_or(0.0);
            let is_heartbeat = self.entries[entity].heartbeat <= now;
            if is_heartbeat && !paused && safe_s >= SAFE_MAX_S && truth.is_still() {
                self.entries[entity].parked = Some(Box::new(report));
            }
            self.entries[entity].heartbeat = self.next_heartbeat(entity, now);
            self.entries[entity].fix = Some(fix);
            safe_s
        });
        let (state, activity) = (truth.pose.state, &world.bodies[entity].activity);
        // The shape of the ground does not move an aircraft that is flying its own path.
        let is_aloft = truth.pose.is_flying() && world.bodies[entity].model.flight().is_some();
        if !paused && safe_s > 0.0 && activity.travels() && !is_aloft {
            let forwards = state.speed_mps + 1e-6 * activity.acceleration_mps2 > 0.0;
            let sign = if forwards { 1.0 } else { -1.0 };
            let direction = state.direction * sign;
            let exit_m = world
                .terrain
                .facet_exit_m(state.position.into(), direction.into());
            let speeding_mps2 = (sign * activity.acceleration_mps2).max(0.0);
            if exit_m.is_finite() {
                safe_s = safe_s.min(seconds_to_close(
                    exit_m,
                    state.speed_mps.abs(),
                    speeding_mps2,
                ));
            }
        }
        let earliest = now.plus_seconds(safe_s.clamp(1e-6, SAFE_MAX_S).max(self.respite_s()));
        let next = self.instant_from(entity, earliest);
        let entry = &mut self.entries[entity];
        entry.look = Time::NEVER;
        let next = next.min(entry.heartbeat);
        self.look_by(entity, next);
    }

    /// The first heartbeat comes early by a part that differs from entity to entity, so that those
    /// announced together do not go on beating together.
    fn next_heartbeat(&self, entity: BlockId, now: Time) -> Time {
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let period_us = self.settings.period.as_micros() as u64;
        let mut interval_us = self.settings.heartbeat.as_micros() as u64;
        if self.entries[entity].fix.is_none() {
            let part = (cohort(entity) as f64 * GOLDEN).fract();
            interval_us -= (interval_us as f64 * part) as u64;
        }
        if interval_us >= period_us {
            interval_us -= interval_us % period_us;
        }
        Time::from_micros(now.micros() + interval_us.max(1))
    }

    /// The entity's first instant that is not before `earliest`.
    fn instant_from(&self, entity: BlockId, earliest: Time) -> Time {
        let period_us = self.settings.period.as_micros() as u64;
        let phase_us = cohort(entity) % PHASES * period_us / PHASES;
        let periods = earliest
            .micros()
            .saturating_sub(phase_us)
            .div_ceil(period_us);
        Time::from_micros(periods * period_us + phase_us)
    }

    fn look_by(&mut self, entity: BlockId, time: Time) {
        let entry = &mut self.entries[entity];
        if time < entry.look {
            entry.look = time;
            self.agenda.entry(time).or_default().push(entity);
        }
    }

    fn arm(&mut self, world: &mut World) {
        let Some((&first, _)) = self.agenda.first_key_value() else {
            return;
        };
        if self.timer.is_none_or(|timer| first < timer.due()) {
            self.timer.map(|timer| world.executive.cancel(timer));
            self.timer =
                Some(world.send_at_link(world.managers.update, first, LinkMessage::Publish));
        }
    }

    pub(crate) fn save(&self, portion: Portion) -> SavedUpdates {
        SavedUpdates {
            settings: self.settings.clone(),
            entries: portion.of(self.entries.iter()).cloned().collect(),
            timer: self.timer,
        }
    }

    pub(crate) fn restore(saved: SavedUpdates) -> Self {
        let mut updates = Self::new(saved.settings);
        updates.timer = saved.timer;
        for entry in saved.entries {
            updates
                .agenda
                .entry(entry.look)
                .or_default()
                .push(entry.entity);
            updates.entries.insert(entry.entity, entry);
        }
        updates
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedUpdates {
    settings: UpdateSettings,
    entries: Vec<Entry>,
    timer: Option<Timer>,
}

impl SavedUpdates {
    pub(crate) fn entities(&self) -> impl Iterator<Item = BlockId> {
        self.entries.iter().map(|entry| entry.entity)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.settings.validate().is_ok()
    }
}
