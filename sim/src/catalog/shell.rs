//! How a round flies when it is fired indirectly, what it weighs, and the smoke that it makes.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::equipment::check;
use crate::text::KeyError;
use crate::text::values::duration;

const GRAVITY_MPS2: f64 = 9.81;

/// The cloud of one round of smoke.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Screen {
    /// In metres, when the cloud has built up.
    pub(crate) radius: f64,
    #[serde(with = "duration")]
    pub(crate) lasts: Duration,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Shell {
    /// Of one round, as a load for a truck.
    pub(crate) mass_kg: f64,
    /// The angle at which it is fired.
    pub(crate) elevation_deg: f64,
    /// The standard deviation of its range, as a part of that range. Sideways it is half as much.
    pub(crate) dispersion: f64,
    pub(crate) smoke: Option<Screen>,
}

impl Default for Shell {
    fn default() -> Self {
        Self {
            mass_kg: 10.0,
            elevation_deg: 30.0,
            dispersion: 0.004,
            smoke: None,
        }
    }
}

impl Shell {
    pub(super) fn checked(self) -> Result<Self, KeyError> {
        check("mass", self.mass_kg, 0.001..=1e5, "kg")?;
        check("elevation", self.elevation_deg, 1.0..=85.0, "degrees")?;
        check("dispersion", self.dispersion, 0.0..=0.2, "")?;
        if let Some(Screen { radius, lasts }) = self.smoke {
            check("smoke.radius", radius, 1.0..=500.0, "m")?;
            check("smoke.lasts", lasts.as_secs_f64(), 5.0..=3_600.0, "s")?;
        }
        Ok(self)
    }

    /// The time of flight in a vacuum, with the charge that gives this range at its elevation.
    pub(crate) fn flight_s(&self, range_m: f64) -> f64 {
        (2.0 * range_m.max(1.0) * libm::tan(self.elevation_deg.to_radians()) / GRAVITY_MPS2).sqrt()
    }
}
