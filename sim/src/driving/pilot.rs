//! Flying from point to point, over whatever is on the ground.

use std::collections::VecDeque;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::helm::Helm;
use super::leg::{Leg, Progress};

/// How far a helicopter's turn may carry it aside.
const ROOM_M: f64 = 200.0;
/// An aircraft this near to a point that it does not stop at has passed it.
const PASSED_M: f64 = 20.0;
/// The longest that a fixed wing flies at its level without a decision.
const LEVEL_MAX_S: f64 = 30.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Course {
    /// Those still to fly to.
    pub(super) points: VecDeque<DVec2>,
    pub(super) speed_mps: f64,
    /// Whether it flies on from the last of them.
    pub(super) through: bool,
}

impl Course {
    /// The next activity.
    pub(super) fn steer(&mut self, helm: &Helm) -> Progress {
        while let Some(&to) = self.points.front() {
            let passes = self.through || self.points.len() > 1;
            let progress = if !helm.limits.can_stop() {
                self.wing(helm, to)
            } else if passes && helm.state.position.distance(to) < PASSED_M {
                Progress::Arrived
            } else {
                let mut leg = Leg {
                    room_m: ROOM_M,
                    end_speed_mps: if passes { self.speed_mps } else { 0.0 },
                    ..Leg::new(to, self.speed_mps)
                };
                leg.steer(helm, f64::INFINITY)
            };
            match progress {
                Progress::Arrived => self.points.pop_front(),
                progress => return progress,
            };
        }
        Progress::Arrived
    }

    /// A fixed wing cannot slow down to turn, so it flies on until it has the room.
    fn wing(&self, helm: &Helm, to: DVec2) -> Progress {
        let (state, offset) = (helm.state, to - helm.state.position);
        if offset.length() < PASSED_M {
            return Progress::Arrived;
        }
        let fastest_mps = helm.limits.speed_mps(self.speed_mps).max(state.speed_mps);
        let radius_m = fastest_mps / helm.limits.turn_radps;
        let angle_rad = state.turn_to_rad(offset);
        let (mut turn_radps, mut seconds) = (0.0, (offset.length() - 1.0) / fastest_mps);
        if offset.length() < 2.0 * radius_m * libm::sin(angle_rad).abs() {
            // It may pass near enough all the same.
            seconds = seconds.min(1.0);
        } else if offset.dot(state.right()).abs() > 1.0 || offset.dot(state.direction) < 0.0 {
            // It rolls out over a second, so that its bank does not flick from side to side.
            // Close in, it keeps to the arc through the point, or it would miss and circle for ever.
            let gain_per_s = (2.0 * state.speed_mps / offset.length()).max(1.0);
            let banked_s =
                (angle_rad.abs() / helm.limits.turn_radps - 1.0) * f64::from(helm.keeps_level);
            (turn_radps, seconds) = (gain_per_s * angle_rad, seconds.min(banked_s.max(1.0)));
        }
        let mut activity = helm.ask(self.speed_mps, turn_radps);
        if helm.keeps_level && activity.acceleration_mps2 == 0.0 {
            activity.end = helm.now.plus_seconds(LEVEL_MAX_S);
        }
        Progress::Driving(helm.review_in(seconds, activity))
    }
}
