//! The reaction law: what a hull can really do when its driver asks for something.

use cgf_executive::Time;

use super::activity::{Activity, State};

/// Limits from slope and surface are taken at an activity's start, so none that moves lasts longer.
pub(crate) const ACTIVITY_MAX_S: f64 = 4.0;
/// A turn that is limited by a changing speed lasts no longer.
const STEERED_MAX_S: f64 = 0.5;
/// A change of speed that takes less is made at once. On a slope, the greatest speed changes all through
/// a turn, and would otherwise be chased in steps of a microsecond.
const CHANGE_MIN_S: f64 = 0.01;

/// What a driver asks of a hull.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Influence {
    /// The speed to come to; negative backs up.
    pub(crate) speed_mps: f64,
    /// How fast to come to it.
    pub(crate) acceleration_mps2: f64,
    /// Clockwise.
    pub(crate) turn_radps: f64,
}

/// What a hull can do, here and now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// Zero up a slope that is too steep.
    pub(crate) greatest_mps: f64,
    /// Negative if the hull can back up, and positive if it cannot stop.
    pub(crate) least_mps: f64,
    pub(crate) acceleration_mps2: f64,
    pub(crate) braking_mps2: f64,
    pub(crate) turn_radps: f64,
    /// Of its tightest turn; zero if it can pivot.
    pub(crate) radius_m: f64,
}

impl Limits {
    pub(crate) fn can_stop(&self) -> bool {
        self.least_mps <= 0.0
    }

    pub(crate) fn can_reverse(&self) -> bool {
        self.least_mps < 0.0
    }

    /// The nearest speed to this one that is possible.
    pub(crate) fn speed_mps(&self, wanted_mps: f64) -> f64 {
        wanted_mps.clamp(self.least_mps, self.greatest_mps) + 0.0
    }
}

/// The activity ends when the speed is reached, or passes through zero. A hull on wheels turns only
/// as far as it rolls; any other turns as fast at rest as at speed.
pub(crate) fn react(now: Time, mut from: State, influence: Influence, limits: &Limits) -> Activity {
    let target_mps = limits.speed_mps(influence.speed_mps);
    let (mut acceleration_mps2, mut end) = (0.0, Time::NEVER);
    while from.speed_mps != target_mps {
        let reverses = from.speed_mps * target_mps < 0.0;
        let next_mps = if reverses { 0.0 } else { target_mps };
        let limit = if next_mps.abs() < from.speed_mps.abs() {
            limits.braking_mps2
        } else {
            limits.acceleration_mps2
        };
        let change_mps = next_mps - from.speed_mps;
        let reached = now.plus_seconds(change_mps.abs() / limit.min(influence.acceleration_mps2));
        if reached > now && (next_mps == 0.0 || reached.seconds_since(now) >= CHANGE_MIN_S) {
            // The time is rounded, so the rate is fitted to it and the speed comes out exact.
            (acceleration_mps2, end) = (change_mps / reached.seconds_since(now), reached);
            break;
        }
        from.speed_mps = next_mps;
    }
    let turn_radps = influence.turn_radps;
    let mut activity = Activity {
        start: now,
        end,
        from,
        acceleration_mps2,
        turn_radps: turn_radps.clamp(-limits.turn_radps, limits.turn_radps),
        arc_radpm: 0.0,
    };
    if limits.radius_m > 0.0 && activity.turn_radps != 0.0 {
        let mut span_s = 1.0;
        if acceleration_mps2 != 0.0 {
            activity.end = end.min(now.plus_seconds(STEERED_MAX_S));
            span_s = activity.duration_s();
        }
        let most_radps = activity.distance_after_m(span_s) / span_s / limits.radius_m;
        activity.turn_radps = activity.turn_radps.clamp(-most_radps, most_radps) + 0.0;
    }
    if !activity.is_rest() {
        activity.end = activity.end.min(now.plus_seconds(ACTIVITY_MAX_S));
    }
    activity
}
