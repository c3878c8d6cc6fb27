//! Turning a hull on wheels where it has no room for its turning circle: to and fro, on full lock.

use glam::DVec2;

use super::helm::Helm;
use crate::motion::Activity;

pub(super) const SHUNTING_MPS: f64 = 2.5;

/// The next activity of a hull that turns through a signed angle, and stays within `stroke_m` of
/// `pivot` along its own axis. It begins by reversing.
pub(super) fn shunt(helm: &Helm, pivot: DVec2, stroke_m: f64, angle_rad: f64) -> Activity {
    let (state, lock_radps) = (helm.state, helm.limits.turn_radps.copysign(angle_rad));
    let ahead_m = (state.position - pivot).dot(state.direction);
    let backs = ahead_m > -stroke_m / 2.0 && helm.limits.can_reverse();
    let sign = match state.speed_mps {
        0.0 if backs => -1.0,
        0.0 => 1.0,
        speed_mps => speed_mps.signum(),
    };
    let spare_m = stroke_m - sign * ahead_m - helm.stopping_m();
    let activity = if spare_m < 0.2 && state.speed_mps != 0.0 {
        helm.ask_at(0.0, f64::INFINITY, lock_radps)
    } else {
        let activity = helm.ask(sign * SHUNTING_MPS, lock_radps);
        helm.review_in(activity.seconds_to_cover(spare_m.max(0.2) / 2.0), activity)
    };
    // The last stroke ends on the heading.
    if activity.turn_radps.abs() * activity.duration_s() <= angle_rad.abs() {
        return activity;
    }
    let mut last = helm.review_in(angle_rad / activity.turn_radps, activity);
    last.turn_radps = angle_rad / last.duration_s();
    last
}
