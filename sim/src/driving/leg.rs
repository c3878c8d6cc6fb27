//! Driving straight to a point, to be there at a given speed.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::helm::Helm;
use super::shunting::{SHUNTING_MPS, shunt};
use crate::motion::{Activity, State};

/// A point this near is reached.
pub(super) const ARRIVAL_M: f64 = 0.05;
/// A course that would miss the point by less than this is not corrected.
const MISS_M: f64 = 0.02;
/// A corner that allows less speed than this is taken as a pivot.
const CRAWL_MPS: f64 = 0.5;
/// A hull on wheels does not manoeuvre for a point that is this near.
const ROUGHLY_M: f64 = 1.5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Leg {
    pub(super) to: DVec2,
    /// On the way.
    pub(super) speed_mps: f64,
    /// At the point, at most.
    pub(super) end_speed_mps: f64,
    /// How far the turn on to the leg may carry the hull aside.
    pub(super) room_m: f64,
    /// Whether the hull backs along it.
    pub(super) reverse: bool,
    /// Where a hull on wheels began to go to and fro to turn on to it, while it does.
    pub(super) pivot: Option<DVec2>,
}

pub(super) enum Progress {
    Driving(Activity),
    Arrived,
    /// The ground ahead is too steep to climb.
    Stalled,
}

/// The highest speed at which a turn through `angle_rad` strays by at most `room_m`, and ends well
/// within `distance_m`.
pub(super) fn corner_speed_mps(helm: &Helm, angle_rad: f64, room_m: f64, distance_m: f64) -> f64 {
    let (sin, cos) = libm::sincos(angle_rad);
    let radius_m = (room_m / (1.0 - cos)).min(distance_m / (4.0 * sin.abs()));
    let tightest_m = helm.limits.radius_m;
    if tightest_m * (1.0 - cos) > room_m || 2.0 * tightest_m * sin.abs() > distance_m {
        return 0.0;
    }
    let speed_mps = helm.limits.turn_radps * radius_m.max(tightest_m);
    if speed_mps >= CRAWL_MPS {
        speed_mps
    } else {
        0.0
    }
}

impl Leg {
    /// A leg that ends at rest, in open ground.
    pub(super) fn new(to: DVec2, speed_mps: f64) -> Self {
        Self {
            to,
            speed_mps,
            end_speed_mps: 0.0,
            room_m: 1.0,
            reverse: false,
            pivot: None,
        }
    }

    /// The next activity. The hull stays able to stop within `free_m`, which may be infinite.
    pub(super) fn steer(&mut self, helm: &Helm, free_m: f64) -> Progress {
        let manoeuvre = self.manoeuvre(helm);
        match manoeuvre.unwrap_or_else(|| self.decide(helm, free_m)) {
            // A hull that stops within a microsecond has no braking activity to end, and would
            // rest for ever with its leg unfinished.
            Progress::Driving(activity) if activity.is_rest() && helm.state.speed_mps != 0.0 => {
                Progress::Driving(helm.review_in(0.0, activity))
            }
            progress => progress,
        }
    }

    /// What a hull on wheels does while its turning circle cannot bring it on to the leg.
    fn manoeuvre(&mut self, helm: &Helm) -> Option<Progress> {
        if helm.limits.radius_m == 0.0 {
            return None;
        }
        let state = facing(&helm.state, if self.reverse { -1.0 } else { 1.0 });
        let (offset, at_rest) = (self.to - state.position, state.speed_mps == 0.0);
        let (distance_m, angle_rad) = (offset.length(), state.turn_to_rad(offset));
        // It goes on to and fro until it has some room to spare.
        let share = if self.pivot.is_some() { 0.8 } else { 1.0 };
        if corner_speed_mps(helm, angle_rad, self.room_m * share, distance_m * share) > 0.0
            && (distance_m > ROUGHLY_M || angle_rad.abs() < 1.0)
        {
            self.pivot = None;
            return None;
        } else if distance_m <= ROUGHLY_M && (at_rest || self.end_speed_mps > 0.0) {
            return Some(Progress::Arrived);
        } else if at_rest {
            self.pivot.get_or_insert(state.position);
        }
        let activity = match self.pivot.filter(|_| distance_m > ROUGHLY_M) {
            Some(pivot) => shunt(helm, pivot, self.room_m.clamp(1.0, 4.0), angle_rad),
            None => helm.ask_at(0.0, f64::INFINITY, 0.0),
        };
        Some(match at_rest && activity.is_rest() {
            true => Progress::Stalled,
            false => Progress::Driving(activity),
        })
    }

    fn decide(&self, helm: &Helm, free_m: f64) -> Progress {
        let sign = if self.reverse { -1.0 } else { 1.0 };
        let state = facing(&helm.state, sign);
        let offset = self.to - state.position;
        let (distance_m, speed_mps) = (offset.length(), state.speed_mps);
        let may_pass = self.end_speed_mps > 0.0;
        // A decision stands for a millisecond, in which a fast hull goes further than ARRIVAL_M.
        if distance_m <= ARRIVAL_M.max(speed_mps * 0.002) && (may_pass || speed_mps == 0.0) {
            return Progress::Arrived;
        }
        if speed_mps < 0.0 || distance_m <= ARRIVAL_M {
            return Progress::Driving(helm.ask_at(0.0, f64::INFINITY, 0.0));
        }

        let aligned = offset.dot(state.direction) > 0.0 && offset.dot(state.right()).abs() < MISS_M;
        let (mut cruise_mps, mut turn_radps) = (self.speed_mps, 0.0);
        if !aligned {
            let angle_rad = state.turn_to_rad(offset);
            let corner_mps = corner_speed_mps(helm, angle_rad, self.room_m, distance_m);
            if corner_mps < cruise_mps {
                cruise_mps = corner_mps.min(speed_mps);
                if helm.limits.radius_m > 0.0 {
                    cruise_mps = corner_mps.max(SHUNTING_MPS).min(self.speed_mps);
                }
            }
            turn_radps = helm.turn_through(angle_rad).0;
        }
        let must_roll = aligned || helm.limits.radius_m > 0.0;
        if must_roll && speed_mps == 0.0 && helm.limits.speed_mps(sign * cruise_mps) == 0.0 {
            return Progress::Stalled;
        }

        // Of slowing for the point and stopping within the free way, the tighter one governs.
        let braking = helm.braking_mps2();
        let for_point = self.end_speed_mps.powi(2) + 2.0 * braking * distance_m;
        let (slow_in_m, slow_to_mps) = if for_point <= 2.0 * braking * free_m {
            (distance_m, self.end_speed_mps)
        } else {
            (free_m.max(0.0), 0.0)
        };
        let excess = speed_mps.powi(2) - slow_to_mps.powi(2);
        let mut activity;
        if slow_in_m <= ARRIVAL_M && speed_mps == 0.0 {
            activity = helm.ask(0.0, turn_radps);
        } else if excess > 0.0 && excess >= 0.999 * 2.0 * braking * slow_in_m {
            // Where the turn needs even less speed than the point, it gets all the brakes.
            activity = if cruise_mps < speed_mps.min(self.speed_mps) {
                helm.ask_at(
                    sign * cruise_mps.min(slow_to_mps),
                    f64::INFINITY,
                    turn_radps,
                )
            } else {
                helm.ask_at(sign * slow_to_mps, excess / (2.0 * slow_in_m), turn_radps)
            };
        } else {
            activity = helm.ask(sign * cruise_mps, turn_radps);
            let net_mps2 = sign * activity.acceleration_mps2 + braking;
            if net_mps2 > 0.0 {
                let brake_after_m = (2.0 * braking * slow_in_m - excess) / (2.0 * net_mps2);
                activity = helm.review_in(activity.seconds_to_cover(brake_after_m), activity);
            }
        }
        if may_pass {
            activity = helm.review_in(activity.seconds_to_cover(distance_m), activity);
        }
        if !aligned {
            activity = helm.review_in(self.seconds_to_align(&activity, sign), activity);
        }
        Progress::Driving(activity)
    }

    /// When a turning hull will point at the goal, by Newton's method. If that cannot be told,
    /// a time at which to look again.
    fn seconds_to_align(&self, activity: &Activity, sign: f64) -> f64 {
        const AGAIN_S: f64 = 0.25;
        let limit_s = activity.duration_s();
        let mut t = 0.0;
        for _ in 0..4 {
            let state = facing(&activity.state_after(t), sign);
            let offset = self.to - state.position;
            let bearing_radps =
                state.speed_mps * offset.dot(state.right()) / offset.length_squared();
            let closing_radps = activity.turn_radps - bearing_radps;
            let closes = closing_radps / activity.turn_radps > 0.2;
            if !closes {
                return AGAIN_S;
            }
            t += state.turn_to_rad(offset) / closing_radps;
            if !(0.0..limit_s).contains(&t) {
                return if t > 0.0 { limit_s } else { AGAIN_S };
            }
        }
        t
    }
}

/// The state as seen facing the way of travel: with a sign of -1, backwards.
fn facing(state: &State, sign: f64) -> State {
    State {
        position: state.position,
        direction: state.direction * sign,
        speed_mps: state.speed_mps * sign,
    }
}
