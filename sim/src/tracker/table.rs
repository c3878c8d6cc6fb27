//! The table of tracks: taking in fixes, and dropping entities that fall silent.

use std::collections::{BTreeMap, HashSet};

use cgf_executive::Time;
use cgf_pdu::{Appearance, Articulation, EntityId, EntityState, Implausible, Timestamp};
use foldhash::HashMap;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::accuracy::Accuracy;
use super::change::{Change, TrackChange};
use super::clock::{DELAY_MAX_US, SenderClock};
use super::grounds::{SenderGrounds, sender};
use super::index::{Column, TrackIndex};
use super::track::Track;
use crate::catalog::Damage;
use crate::kernel::{Portion, TrackerSettings};

/// The most tracks. New entities past it are dropped and counted.
const TRACKS_MAX: usize = 2_000_000;
/// With more tracks than this, their comings and goings are no news.
const REPORTED_MAX: usize = 100_000;
/// The most senders whose clocks are estimated. Others' fixes count from their arrival.
const CLOCKS_MAX: usize = 10_000;
/// A sender's clock is forgotten after this long a silence.
const CLOCK_MEMORY_S: f64 = 600.0;

/// Tracks are looked at for expiry in runs of this many.
const RUN: usize = 64;

/// A state that was received.
pub(crate) struct Report<'a> {
    pub(crate) state: &'a EntityState<'a>,
    pub(crate) sent: Sent,
}

/// How and when a state was sent.
#[derive(Clone, Copy)]
pub(crate) struct Sent {
    /// The protocol's version. SIMNET's are below DIS's.
    pub(crate) version: u8,
    /// The sender's time for the state, if it gave one.
    pub(crate) stamp: Option<Timestamp>,
    /// When the state arrived, if our clock keeps UTC.
    pub(crate) arrival: Option<Timestamp>,
}

impl Sent {
    /// How long the state took to come, if both clocks claim to keep UTC and that is believable.
    fn transit_us(&self) -> Option<u64> {
        let stamp = self.stamp.filter(|stamp| stamp.is_absolute())?;
        let transit_us = self.arrival?.micros_since(stamp);
        (0..=DELAY_MAX_US)
            .contains(&transit_us)
            .then_some(transit_us as u64)
    }
}

/// What became of a report.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Fixed,
    Deactivated,
    /// The state was a duplicate, or older than what is known.
    Stale,
    Implausible(Implausible),
    /// There is no room for another track.
    Full,
}

#[derive(Debug, Default)]
pub(crate) struct Tracker {
    settings: TrackerSettings,
    tracks: Vec<Track>,
    /// Where each entity is in `tracks`.
    places: HashMap<EntityId, u32>,
    /// For each run of `tracks`, a time before which none of them expires.
    expiries: Vec<Time>,
    index: TrackIndex,
    /// By site and application, as one number.
    clocks: BTreeMap<u32, SenderClock>,
    pub(crate) grounds: SenderGrounds,
    accuracy: Accuracy,
    /// How many tracks are of entities that have not been deactivated.
    live: usize,
    /// How many tracks have been started.
    started: u64,
    /// What has become of tracks, for the caller to take.
    pub(crate) changes: Vec<TrackChange>,
}

impl Tracker {
    pub(crate) fn new(settings: TrackerSettings) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    /// Takes in a report that arrived at link time `now`.
    pub(crate) fn observe(&mut self, report: &Report, now: Time) -> Outcome {
        let state = report.state;
        let deactivates = state.appearance.has(Appearance::DEACTIVATED);
        // A deactivation often comes with no location.
        if !deactivates && let Err(fault) = state.kinematics.check() {
            return Outcome::Implausible(fault);
        }
        let place = self.places.get(&state.id).map(|&place| place as usize);
        let stamp = report.sent.stamp.filter(|stamp| stamp.micros() != 0);
        let mut runs = true;
        if let Some(old) = place.map(|place| &mut self.tracks[place]) {
            if stamp.is_some_and(|stamp| old.refuses(stamp, now)) {
                return Outcome::Stale;
            }
            if deactivates {
                let (was_live, damage) = (old.is_live(), old.damage());
                (old.appearance, old.stamp, old.heard) = (state.appearance, stamp, now);
                if was_live {
                    self.live -= 1;
                    // Some simulators tell of a loss only in the entity's last PDU.
                    if old.damage() == Damage::Destroyed && damage != Damage::Destroyed {
                        self.changes.push(TrackChange::of(old, Change::Damaged));
                    }
                    let departure = TrackChange::of(old, Change::Deactivated);
                    self.report_presence(departure);
                }
                self.index.remove(state.id);
                place.inspect(|&place| self.note_expiry(place));
                return Outcome::Deactivated;
            }
            runs = stamp != old.stamp;
            let repeats = old.fix == state.kinematics && old.appearance == state.appearance;
            if stamp.is_some() && !runs && (repeats || !old.is_live()) {
                // A still entity with a stopped clock says the same at every heartbeat.
                old.heard = if old.is_live() { now } else { old.heard };
                return Outcome::Stale;
            }
        } else if deactivates {
            return Outcome::Deactivated;
        } else if self.tracks.len() >= TRACKS_MAX {
            return Outcome::Full;
        }

        let delay_us = match stamp.filter(|_| runs) {
            Some(stamp) => {
                let estimate_us = self.delay_us(state.id, stamp, now);
                report.sent.transit_us().unwrap_or(estimate_us)
            }
            None => 0,
        };
        let track = Track {
            id: state.id,
            entity_type: state.entity_type,
            alternative_type: state.alternative_type,
            force: state.force,
            marking: state.marking,
            appearance: state.appearance,
            fix: state.kinematics,
            turret_rad: Articulation::find(state.parameters, Articulation::TURRET_AZIMUTH)
                .filter(|angle| angle.is_finite()),
            stamp,
            beats_when_still: report.sent.version < 7,
            fixed: Time::from_micros(now.micros().saturating_sub(delay_us)),
            heard: now,
            refused: None,
        };
        self.store(place, track);
        Outcome::Fixed
    }

    fn delay_us(&mut self, id: EntityId, stamp: Timestamp, now: Time) -> u64 {
        let sender = sender(id);
        if let Some(clock) = self.clocks.get_mut(&sender) {
            return clock.delay_us(stamp, now);
        }
        if self.clocks.len() < CLOCKS_MAX {
            self.clocks.insert(sender, SenderClock::new(stamp, now));
        }
        0
    }

    fn store(&mut self, place: Option<usize>, track: Track) {
        Self::index(&mut self.index, &self.settings, &track);
        let old = place.map(|place| &self.tracks[place]);
        match old.filter(|old| old.is_live()) {
            Some(old) => {
                self.accuracy.compare(old, &track);
                if old.appearance != track.appearance && old.damage() != track.damage() {
                    self.changes.push(TrackChange::of(&track, Change::Damaged));
                }
            }
            None => {
                (self.live, self.started) = (self.live + 1, self.started + 1);
                self.report_presence(TrackChange::of(&track, Change::Appeared));
            }
        }
        match place {
            Some(place) => self.tracks[place] = track,
            None => {
                self.places.insert(track.id, self.tracks.len() as u32);
                self.tracks.push(track);
            }
        }
        self.note_expiry(place.unwrap_or(self.tracks.len() - 1));
    }

    fn report_presence(&mut self, change: TrackChange) {
        if self.live <= REPORTED_MAX {
            self.changes.push(change);
        }
    }

    /// Must be called when a track may have come to expire sooner.
    fn note_expiry(&mut self, place: usize) {
        self.expiries
            .resize(self.tracks.len().div_ceil(RUN), Time::NEVER);
        let earliest = &mut self.expiries[place / RUN];
        *earliest = self.tracks[place].expiry(&self.settings).min(*earliest);
    }

    fn index(index: &mut TrackIndex, settings: &TrackerSettings, track: &Track) {
        let life_s = (settings.timeout + settings.period).as_secs_f64() + DELAY_MAX_US as f64 / 1e6;
        index.cover(track.id, track.fix.position_m.into(), track.reach_m(life_s));
    }

    /// Drops the tracks that have been silent for too long.
    pub(crate) fn expire(&mut self, now: Time) {
        for run in (0..self.expiries.len()).rev() {
            if self.expiries[run] > now {
                continue;
            }
            let mut earliest = Time::NEVER;
            for place in (run * RUN..self.tracks.len().min((run + 1) * RUN)).rev() {
                if self.tracks[place].expiry(&self.settings) <= now {
                    self.drop_track(place);
                }
                // The last track may have taken the place. It has been looked at already.
                if let Some(track) = self.tracks.get(place) {
                    earliest = earliest.min(track.expiry(&self.settings));
                }
            }
            self.expiries[run] = earliest;
        }
        self.expiries.truncate(self.tracks.len().div_ceil(RUN));
        let remembered = |clock: &SenderClock| now.seconds_since(clock.heard) < CLOCK_MEMORY_S;
        self.clocks.retain(|_, clock| remembered(clock));
        self.grounds.expire(now);
    }

    fn drop_track(&mut self, place: usize) {
        let gone = self.tracks.swap_remove(place);
        if gone.is_live() {
            self.live -= 1;
            self.report_presence(TrackChange::of(&gone, Change::TimedOut));
        }
        self.places.remove(&gone.id);
        self.index.remove(gone.id);
        if let Some(moved) = self.tracks.get(place) {
            self.places.insert(moved.id, place as u32);
        }
    }

    pub(crate) fn settings(&self) -> &TrackerSettings {
        &self.settings
    }

    pub(crate) fn configure(&mut self, settings: TrackerSettings) {
        for track in self.tracks.iter().filter(|track| track.is_live()) {
            Self::index(&mut self.index, &settings, track);
        }
        self.expiries = vec![Time::ZERO; self.tracks.len().div_ceil(RUN)];
        self.settings = settings;
    }

    /// Whether there is nothing that could expire.
    pub(crate) fn is_idle(&self) -> bool {
        self.tracks.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.live
    }

    pub(crate) fn started(&self) -> u64 {
        self.started
    }

    /// The median distance from a moving entity's new fix to where its last one predicted it.
    pub(crate) fn median_error_m(&self) -> Option<f64> {
        self.accuracy.median_m()
    }

    pub(crate) fn get(&self, id: EntityId) -> Option<&Track> {
        let track = &self.tracks[*self.places.get(&id)? as usize];
        track.is_live().then_some(track)
    }

    /// In no particular order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Track> {
        self.tracks.iter().filter(|track| track.is_live())
    }

    /// The entities within `radius_m` of a geocentric point at link time `now`, in order of id.
    pub(crate) fn near(&self, centre: DVec3, radius_m: f64, now: Time) -> Vec<&Track> {
        if self.index.is_empty() {
            return Vec::new();
        }
        let candidates = self.index.candidates(centre, radius_m);
        let tracks = candidates.into_iter().filter_map(|id| self.get(id));
        let is_near = |track: &&Track| track.position_m(now).distance(centre) <= radius_m;
        tracks.filter(is_near).collect()
    }

    /// In order of id, the entities in any of some columns, and others close beside those.
    pub(crate) fn in_columns(
        &self,
        columns: impl Iterator<Item = Column>,
    ) -> impl Iterator<Item = &Track> {
        let ids = self.index.in_columns(columns);
        ids.into_iter().filter_map(|id| self.get(id))
    }

    pub(crate) fn save(&self, portion: Portion) -> SavedTracker {
        SavedTracker {
            settings: self.settings.clone(),
            tracks: portion.of(&self.tracks).cloned().collect(),
            clocks: portion.unsplit(&self.clocks),
            grounds: portion.unsplit(&self.grounds),
            accuracy: self.accuracy.clone(),
            started: self.started,
        }
    }

    pub(crate) fn restore(saved: SavedTracker) -> Self {
        let mut tracker = Self {
            places: saved.tracks.iter().map(|t| t.id).zip(0..).collect(),
            live: saved.tracks.iter().filter(|t| t.is_live()).count(),
            tracks: saved.tracks,
            clocks: saved.clocks,
            grounds: saved.grounds,
            accuracy: saved.accuracy,
            started: saved.started,
            ..Self::default()
        };
        tracker.configure(saved.settings);
        tracker
    }
}

/// A tracker without what can be built again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedTracker {
    settings: TrackerSettings,
    tracks: Vec<Track>,
    clocks: BTreeMap<u32, SenderClock>,
    #[serde(default)]
    grounds: SenderGrounds,
    accuracy: Accuracy,
    started: u64,
}

impl SavedTracker {
    pub(crate) fn is_valid(&self) -> bool {
        let ids: HashSet<_> = self.tracks.iter().map(|track| track.id).collect();
        self.settings.validate().is_ok()
            && ids.len() == self.tracks.len()
            && self.tracks.iter().all(|track| track.fix.check().is_ok())
    }
}
