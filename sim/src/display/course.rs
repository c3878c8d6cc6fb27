//! Motion in the form that a viewer extrapolates.

use std::f64::consts::{PI, TAU};

use cgf_executive::Time;
use glam::DVec2;
use serde::{Serialize, Serializer};

use crate::motion::{Activity, State};
use crate::text::values::rounded;

/// A viewer's heading and speed may be this far off.
const HEADING_SLACK_RAD: f64 = 0.02;
const SPEED_SLACK_MPS: f64 = 0.2;

/// An activity with no end. It is in exercise time for our entities, and link time for others.
#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    path: Activity,
    /// From the way that the path faces to the way that the hull does.
    crab_rad: f64,
}

impl Course {
    /// An activity, from `now` on.
    pub(super) fn following(activity: &Activity, now: Time) -> Self {
        Self {
            path: Activity {
                start: now,
                from: activity.state_at(now),
                arc_radpm: 0.0,
                ..*activity
            },
            crab_rad: 0.0,
        }
    }

    /// Going straight on, which need not be the way that the hull faces.
    pub(super) fn straight(now: Time, at: DVec2, velocity_mps: DVec2, heading_rad: f64) -> Self {
        let facing = State::at_rest(at, heading_rad);
        let from = State {
            direction: velocity_mps.normalize_or(facing.direction),
            speed_mps: velocity_mps.length(),
            ..facing
        };
        Self {
            path: Activity::steady(now, from),
            crab_rad: from.turn_to_rad(facing.direction),
        }
    }

    /// Whether a viewer that goes on with `known` has this course, to within a distance.
    pub(super) fn follows_from(&self, known: &Self, slack_m: f64) -> bool {
        let rates = |path: &Activity| (path.travels(), path.acceleration_mps2, path.turn_radps);
        let (now, guess) = (self.path.from, known.path.state_at(self.path.start));
        let turn_rad = now.turn_to_rad(guess.direction) + known.crab_rad - self.crab_rad;
        // Exercise time starts again at a reset.
        known.path.start <= self.path.start
            && rates(&known.path) == rates(&self.path)
            && guess.position.distance(now.position) <= slack_m
            && (guess.speed_mps - now.speed_mps).abs() <= SPEED_SLACK_MPS
            && ((turn_rad + PI).rem_euclid(TAU) - PI).abs() <= HEADING_SLACK_RAD
    }

    /// `[time, x, y, direction, speed, acceleration, turn rate, crab]`, in seconds, metres and radians.
    pub(super) fn numbers(&self) -> [f64; 8] {
        let (path, from) = (&self.path, &self.path.from);
        [
            rounded(path.start.seconds(), 3),
            rounded(from.position.x, 2),
            rounded(from.position.y, 2),
            rounded(from.heading_rad(), 6),
            rounded(from.speed_mps, 4),
            rounded(path.acceleration_mps2, 4),
            rounded(path.turn_radps, 5),
            rounded(self.crab_rad, 3),
        ]
    }
}

impl Serialize for Course {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.numbers().serialize(serializer)
    }
}
