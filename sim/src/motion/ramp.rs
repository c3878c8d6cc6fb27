//! A value that moves at one rate to a target and stays there: a turret's or a gun's angle, or an
//! aircraft's height.

use cgf_executive::Time;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ramp {
    /// When it gets to the target.
    pub(crate) end: Time,
    target: f64,
    /// The signed change in a second until then.
    rate: f64,
}

impl Ramp {
    pub(crate) fn fixed(target: f64) -> Self {
        Self {
            target,
            ..Self::default()
        }
    }

    /// Moves from wherever this one is at `now`, by a signed amount.
    pub(crate) fn slew(&self, now: Time, by: f64, speed: f64) -> Self {
        Self {
            end: now.plus_seconds(by.abs() / speed),
            target: self.value_at(now) + by,
            rate: speed.copysign(by),
        }
    }

    pub(crate) fn value_at(&self, time: Time) -> f64 {
        self.target - self.rate_at(time) * self.end.seconds_since(time)
    }

    pub(crate) fn rate_at(&self, time: Time) -> f64 {
        if time < self.end { self.rate } else { 0.0 }
    }
}
