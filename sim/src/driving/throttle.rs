//! Driving along a path: the activity that goes as fast as is allowed, and can always stop in time.

use cgf_executive::Time;
use serde::{Deserialize, Serialize};

use super::helm::Helm;
use super::path::{Gear, PIVOT_ARM_M, Path, REVERSING_MPS};
use crate::motion::{ACTIVITY_MAX_S, Activity, State, seconds_to_close};

/// A place this near is reached.
pub(super) const REACHED_M: f64 = 0.02;
/// A joint between segments this near is passed.
const JOINT_M: f64 = 1e-3;
/// A driver speeds up with this part of the engine's power.
const POWER_SHARE: f64 = 0.75;
/// A change of speed takes this long at least, so that small changes are gentle.
const EASING_S: f64 = 1.5;
/// A difference of speed that is not worth a change.
const STEADY_MPS: f64 = 0.1;

/// A hull's motion along its path, during one activity.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Stride {
    start: Time,
    at_m: f64,
    /// Along the path; negative while the hull retreats.
    speed_mps: f64,
    acceleration_mps2: f64,
}

impl Stride {
    pub(super) fn resting(start: Time, at_m: f64) -> Self {
        Self {
            start,
            at_m,
            speed_mps: 0.0,
            acceleration_mps2: 0.0,
        }
    }

    /// How far along the path the hull is.
    pub(super) fn at_m(&self, now: Time) -> f64 {
        let seconds = now.seconds_since(self.start);
        self.at_m + (self.speed_mps + 0.5 * self.acceleration_mps2 * seconds) * seconds
    }

    pub(super) fn start_m(&self) -> f64 {
        self.at_m
    }

    pub(super) fn is_rest(&self) -> bool {
        self.speed_mps == 0.0 && self.acceleration_mps2 == 0.0
    }

    pub(super) fn is_valid(&self) -> bool {
        self.at_m.abs() < 1e7 && self.speed_mps.abs() < 1e4 && self.acceleration_mps2.abs() < 1e12
    }
}

/// What the driver is allowed.
pub(super) struct Allowance {
    /// Where along the path the hull must be able to stop.
    pub(super) stop_m: f64,
    pub(super) speed_mps: f64,
    /// Whether the hull goes back along its path.
    pub(super) is_retreat: bool,
    /// How far it may go before the driver decides again.
    pub(super) stride_m: f64,
    /// When the driver decides again, at the latest.
    pub(super) until: Time,
}

/// The next activity of a hull that is at `at_m` along its path.
pub(super) fn drive(
    path: &Path,
    helm: &Helm,
    at_m: f64,
    allowed: &Allowance,
) -> (Activity, Stride) {
    let sign = if allowed.is_retreat { -1.0 } else { 1.0 };
    let (segments, index) = (
        path.curve.segments(),
        path.curve.index_at(at_m + sign * JOINT_M),
    );
    let segment = &segments[index];
    let free_m = ((allowed.stop_m - at_m) * sign).max(0.0);
    let (left_m, exit_mps) = match allowed.is_retreat {
        false => (segment.end_m() - at_m, segment.exit_mps),
        true => {
            let rolls_on = index > 0 && segments[index - 1].gear == segment.gear;
            (at_m - segment.start_m, REVERSING_MPS * f64::from(rolls_on))
        }
    };
    let (left_m, gear) = (left_m.max(0.0), segment.gear.sign() * sign);
    let mut speed_mps = helm.state.speed_mps.abs();
    if speed_mps < 1e-3 || gear * helm.state.speed_mps <= 0.0 {
        speed_mps = 0.0;
    }
    let from = State {
        speed_mps: gear * speed_mps + 0.0,
        ..segment.state_at(at_m)
    };
    let span_s = allowed.until.seconds_since(helm.now).min(ACTIVITY_MAX_S);
    let mut activity = Activity::steady(helm.now, from);

    if speed_mps == 0.0 && (free_m < REACHED_M || allowed.speed_mps == 0.0) {
        // A hull that stands keeps its very place, so that its last report stays true.
        activity.from = State {
            speed_mps: 0.0,
            ..helm.state
        };
        return (
            helm.review_in(span_s, activity),
            Stride::resting(helm.now, at_m),
        );
    }
    if segment.gear == Gear::Pivot {
        let (turn_radps, seconds) =
            helm.turn_through(sign * segment.turn_radpm * left_m.min(free_m).max(JOINT_M));
        activity.turn_radps = turn_radps;
        let speed_mps = sign * turn_radps.abs() * PIVOT_ARM_M;
        return (
            helm.review_in(seconds.min(span_s), activity),
            Stride {
                speed_mps,
                ..Stride::resting(helm.now, at_m)
            },
        );
    }

    let engine_mps = match gear > 0.0 {
        true => helm.limits.greatest_mps,
        false => (-helm.limits.least_mps).min(REVERSING_MPS),
    };
    // The planner has vouched for the slopes, so a steep spot in a cut corner is crawled over.
    let mut cruise_mps = allowed
        .speed_mps
        .min(segment.limit_mps)
        .min(engine_mps.max(1.0));
    if allowed.is_retreat {
        cruise_mps = cruise_mps.min(REVERSING_MPS);
    }
    let braking_mps2 = helm.easy_braking_mps2();
    // Of slowing for the segment's end and stopping within the free way, the tighter one governs.
    let is_for_joint =
        exit_mps * exit_mps + 2.0 * braking_mps2 * left_m <= 2.0 * braking_mps2 * free_m + 1e-9;
    let (slow_in_m, slow_to_mps) = if is_for_joint {
        (left_m, exit_mps)
    } else {
        (free_m, 0.0)
    };
    let excess = speed_mps * speed_mps - slow_to_mps * slow_to_mps;
    let spare_m = slow_in_m - excess / (2.0 * braking_mps2);

    let mut reach_m = left_m.min(allowed.stride_m);
    let (target_mps, rate_mps2) = if excess > 1e-6 && spare_m < 0.01 + 0.05 * speed_mps {
        let needed_mps2 = excess / (2.0 * slow_in_m.max(1e-6));
        // The end of the path, or a change of gear, is never overrun.
        let most_mps2 = match is_for_joint && exit_mps == 0.0 {
            true => f64::INFINITY,
            false => helm.limits.braking_mps2,
        };
        (slow_to_mps, -needed_mps2.min(most_mps2))
    } else {
        let is_steady =
            speed_mps > 0.0 && (0.0..STEADY_MPS).contains(&(cruise_mps - speed_mps + 1e-6));
        let change_mps = if is_steady {
            0.0
        } else {
            cruise_mps - speed_mps
        };
        let most_mps2 = (POWER_SHARE * helm.limits.acceleration_mps2).min(helm.acceleration_mps2);
        // In a bend on a slope, what the engine gives falls all the time, and is followed at leisure.
        let is_flagging = cruise_mps == engine_mps && change_mps.abs() < STEADY_MPS;
        let rate_mps2 = (change_mps.abs() / EASING_S)
            .max(if is_flagging { 0.0 } else { 0.3 })
            .copysign(change_mps)
            .clamp(-braking_mps2, most_mps2)
            * f64::from(!is_steady);
        if rate_mps2 + braking_mps2 > 1e-9 {
            reach_m =
                reach_m.min((spare_m * braking_mps2 / (rate_mps2 + braking_mps2)).max(JOINT_M));
        }
        (speed_mps + change_mps, rate_mps2)
    };

    let reached_s = if rate_mps2 == 0.0 {
        f64::INFINITY
    } else {
        (target_mps - speed_mps) / rate_mps2
    };
    let seconds =
        reached_s
            .min(span_s)
            .min(seconds_to_close(reach_m.max(JOINT_M), speed_mps, rate_mps2));
    activity = helm.review_in(seconds, activity);
    // The time is rounded, so the rate is fitted to it and the speed comes out exact.
    let duration_s = activity.duration_s();
    let rate_mps2 = if reached_s < duration_s + 2e-3 {
        (target_mps - speed_mps) / duration_s
    } else {
        rate_mps2
    };
    activity.acceleration_mps2 = gear * rate_mps2 + 0.0;
    activity.follow_arc(segment.turn_radpm * segment.gear.sign());
    (
        activity,
        Stride {
            start: helm.now,
            at_m,
            speed_mps: sign * speed_mps,
            acceleration_mps2: sign * rate_mps2,
        },
    )
}
