//! What a type carries: sensors, a radio and cargo.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::airframe::Emitter;
use crate::kernel::keywords;
use crate::text::KeyError;
use crate::text::values::{duration, within};

/// The most sensors of a type, and the most weapons.
pub(super) const FITTINGS_MAX: usize = 8;

keywords! {
    /// What a sensor looks for, or a munition is fired at.
    TargetClass, "domain" {
        Any = "any",
        Ground = "ground",
        Air = "air",
    }
}

impl TargetClass {
    pub(crate) fn holds(self, airborne: bool) -> bool {
        self == Self::Any || (self == Self::Air) == airborne
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sensor {
    /// In metres, against a vehicle in the open.
    pub(crate) range: f64,
    /// The range at which it tells what a contact is. Its whole range, unless given.
    identify: Option<f64>,
    /// Its field of view in degrees, around where the turret or else the hull points.
    #[serde(default = "all_round")]
    pub(crate) field: f64,
    #[serde(default = "scan_period", with = "duration")]
    pub(crate) period: Duration,
    #[serde(default)]
    pub(crate) sees: TargetClass,
    /// Whether it sees as far in any visibility.
    #[serde(default)]
    pub(crate) radar: bool,
    /// Whether it sees as far by night as by day.
    #[serde(default)]
    pub(crate) thermal: bool,
    /// What a radar shows of itself on the network.
    #[serde(default)]
    pub(crate) emitter: Option<Emitter>,
}

fn all_round() -> f64 {
    360.0
}

fn scan_period() -> Duration {
    Duration::from_secs(2)
}

/// Checks one value. The error's key is relative to its table.
pub(super) fn check(
    key: &str,
    value: f64,
    range: std::ops::RangeInclusive<f64>,
    unit: &str,
) -> Result<f64, KeyError> {
    within(value, range, unit).map_err(|cause| KeyError::new(key, cause))
}

impl Sensor {
    pub(crate) fn identify_m(&self) -> f64 {
        self.identify.unwrap_or(self.range)
    }

    pub(super) fn checked(&self) -> Result<Self, KeyError> {
        check("range", self.range, 1.0..=200_000.0, "m")?;
        check("identify", self.identify_m(), 0.0..=self.range, "m")?;
        check("field", self.field, 1.0..=360.0, "degrees")?;
        check("period", self.period.as_secs_f64(), 0.25..=30.0, "s")?;
        if let Some(emitter) = &self.emitter {
            emitter.check()?;
            if !self.radar {
                return Err(KeyError::new(
                    "emitter",
                    "only a radar has one; give `radar = true`",
                ));
            }
        }
        Ok(self.clone())
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Radio {
    /// How many metres what it sends carries. With 0, it has no radio.
    pub(crate) range: f64,
    /// How long a message takes to say.
    #[serde(with = "duration")]
    pub(crate) delay: Duration,
    /// The chance that a listener misses a message.
    pub(crate) loss: f64,
}

impl Default for Radio {
    fn default() -> Self {
        Self {
            range: 15_000.0,
            delay: Duration::from_secs(1),
            loss: 0.05,
        }
    }
}

impl Radio {
    pub(crate) fn checked(self) -> Result<Self, KeyError> {
        check("radio.range", self.range, 0.0..=1e6, "m")?;
        check("radio.delay", self.delay.as_secs_f64(), 0.001..=60.0, "s")?;
        check("radio.loss", self.loss, 0.0..=1.0, "")?;
        Ok(self)
    }
}

/// What a type carries for others, and what it can do for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Cargo {
    /// In litres.
    pub(crate) fuel: f64,
    /// In kilograms, of whatever munitions are asked for.
    pub(crate) ammunition: f64,
    /// Whether its crew can repair a vehicle that is damaged and not destroyed.
    pub(crate) repairs: bool,
}

impl Cargo {
    pub(crate) fn checked(self) -> Result<Self, KeyError> {
        check("cargo.fuel", self.fuel, 0.0..=1e7, "litres")?;
        check("cargo.ammunition", self.ammunition, 0.0..=1e7, "kg")?;
        Ok(self)
    }

    /// The capability bits of an Entity State: it supplies ammunition, supplies fuel, or repairs.
    pub(crate) fn capabilities(&self) -> u32 {
        u32::from(self.ammunition > 0.0)
            | u32::from(self.fuel > 0.0) << 1
            | u32::from(self.repairs) << 3
    }
}
