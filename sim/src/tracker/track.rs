//! One remote entity: its last fix, and what follows from it.

use cgf_executive::Time;
use cgf_pdu::{Appearance, BodyAxes, EntityId, EntityType, Force, Kinematics, Marking, Timestamp};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::kernel::TrackerSettings;

/// No network holds a PDU back this long, so a timestamp so far back is from a restarted clock.
const REORDERING_MAX_US: i64 = 30_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Track {
    pub(crate) id: EntityId,
    pub(crate) entity_type: EntityType,
    /// What it looks like to other sides; all zeros if it did not say.
    #[serde(default)]
    pub(crate) alternative_type: EntityType,
    pub(crate) force: Force,
    pub(crate) marking: Marking,
    pub(crate) appearance: Appearance,
    /// Geocentric, as it was sent.
    pub(crate) fix: Kinematics,
    /// The azimuth of its turret, if it said.
    #[serde(default)]
    pub(crate) turret_rad: Option<f32>,
    /// The sender's time for the fix, if it gave one.
    pub(super) stamp: Option<Timestamp>,
    /// Whether its protocol is older than DIS 7, which let still entities report once a minute.
    #[serde(default)]
    pub(super) beats_when_still: bool,
    /// The link time at which the fix was true.
    pub(super) fixed: Time,
    /// The link time at which the entity was last heard of.
    pub(crate) heard: Time,
    /// The timestamp of a PDU that has since been refused as late.
    pub(super) refused: Option<Timestamp>,
}

impl Track {
    /// A deactivated entity is kept for a moment, unseen, so that a late PDU cannot bring it back.
    pub(super) fn is_live(&self) -> bool {
        !self.appearance.has(Appearance::DEACTIVATED)
    }

    /// The type that other sides take it for. A disguise cannot change its kind or its domain.
    pub(crate) fn guise(&self) -> EntityType {
        let (real, shown) = (self.entity_type, self.alternative_type);
        let is_alike = (shown.kind, shown.domain) == (real.kind, real.domain);
        if is_alike { shown } else { real }
    }

    pub(super) fn is_still(&self) -> bool {
        self.appearance.has(Appearance::FROZEN) || self.fix.is_stationary()
    }

    /// When the track is dropped, unless the entity is heard of again.
    pub(super) fn expiry(&self, settings: &TrackerSettings) -> Time {
        if self.is_live() && self.is_still() && !self.beats_when_still {
            self.heard + settings.stationary_timeout
        } else {
            self.heard + settings.timeout
        }
    }

    /// Whether a PDU with this timestamp is older than the fix. A clock that was turned back only
    /// a little looks the same at first, and is followed once a second such PDU shows it running.
    pub(super) fn refuses(&mut self, stamp: Timestamp, now: Time) -> bool {
        let since_us = self.stamp.map_or(0, |last| stamp.micros_since(last));
        if !(-REORDERING_MAX_US..0).contains(&since_us) {
            return false;
        }
        let runs = self
            .refused
            .is_some_and(|last| stamp.micros_since(last) > 0);
        self.refused = Some(stamp);
        !(runs && now.seconds_since(self.heard) > 1.0)
    }

    /// How far the fix must be extrapolated to reach link time `now`.
    fn age_s(&self, now: Time) -> f64 {
        if self.appearance.has(Appearance::FROZEN) {
            0.0
        } else {
            now.seconds_since(self.fixed)
        }
    }

    /// Geocentric, at link time `now`.
    pub(crate) fn position_m(&self, now: Time) -> DVec3 {
        self.fix.position_after(self.age_s(now)).into()
    }

    /// Geocentric, at link time `now`.
    pub(crate) fn velocity_mps(&self, now: Time) -> DVec3 {
        if self.is_still() {
            return DVec3::ZERO;
        }
        self.fix.velocity_after(self.age_s(now)).into()
    }

    pub(crate) fn axes(&self, now: Time) -> BodyAxes {
        self.fix.axes_after(self.age_s(now))
    }

    /// How far extrapolation can take the entity from the fix in `span_s`.
    pub(super) fn reach_m(&self, span_s: f64) -> f64 {
        if self.is_still() {
            return 0.0;
        }
        let size = |vector: [f32; 3]| DVec3::from(vector.map(f64::from)).length();
        (size(self.fix.velocity_mps) + size(self.fix.acceleration_mps2) * span_s / 2.0) * span_s
    }
}
