//! An angle that slews at one rate to a target and stays there: a turret or a gun.

use cgf_executive::Time;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ramp {
    /// When it gets to the target.
    pub(crate) end: Time,
    target_rad: f64,
    /// The signed rate until then.
    rate_radps: f64,
}

impl Ramp {
    /// Slews from wherever this one is at `now`, through a signed angle.
    pub(crate) fn slew(&self, now: Time, by_rad: f64, speed_radps: f64) -> Self {
        Self {
            end: now.plus_seconds(by_rad.abs() / speed_radps),
            target_rad: self.angle_at(now) + by_rad,
            rate_radps: speed_radps.copysign(by_rad),
        }
    }

    pub(crate) fn angle_at(&self, time: Time) -> f64 {
        self.target_rad - self.rate_at(time) * self.end.seconds_since(time)
    }

    pub(crate) fn rate_at(&self, time: Time) -> f64 {
        if time < self.end {
            self.rate_radps
        } else {
            0.0
        }
    }
}
