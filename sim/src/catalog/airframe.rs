//! What an aircraft needs to fly as one, and what a radar or a transponder shows to others.

use serde::{Deserialize, Serialize};

use super::equipment::check;
use crate::kernel::keywords;
use crate::text::KeyError;

/// A type's `flight` table. An aircraft with none keeps above the ground, whatever that takes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Airframe {
    /// In metres above sea level.
    pub(crate) ceiling: f64,
    /// Its steepest bank, in degrees.
    pub(crate) bank: f64,
    /// In degrees a second.
    pub(crate) roll_rate: f64,
    /// How fast its rate of climb changes, in m/s².
    pub(crate) pull: f64,
    /// Whether it hears radars, and breaks away from missiles.
    pub(crate) warner: bool,
    /// How many salvos it carries, each of a flare and a bundle of chaff.
    pub(crate) decoys: u8,
}

impl Default for Airframe {
    fn default() -> Self {
        Self {
            ceiling: 12_000.0,
            bank: 30.0,
            roll_rate: 10.0,
            pull: 2.0,
            warner: false,
            decoys: 0,
        }
    }
}

impl Airframe {
    pub(super) fn checked(self) -> Result<Self, KeyError> {
        check("flight.ceiling", self.ceiling, 100.0..=20_000.0, "m")?;
        check("flight.bank", self.bank, 5.0..=85.0, "degrees")?;
        check(
            "flight.roll_rate",
            self.roll_rate,
            1.0..=360.0,
            "degrees a second",
        )?;
        check("flight.pull", self.pull, 0.1..=100.0, "m/s²")?;
        Ok(self)
    }
}

keywords! {
    /// The kind of IFF transponder that a type has.
    Transponder, "transponder" {
        None = "none",
        Civil = "civil",
        MarkXii = "mark-xii",
        Soviet = "soviet",
    }
}

/// What a radar says of itself in an Emission PDU.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Emitter {
    /// Its name and its function, as SISO-REF-010 numbers them.
    pub(crate) name: u16,
    pub(crate) function: u8,
    /// In hertz.
    pub(crate) frequency: f64,
    /// Its effective radiated power, in dBm.
    pub(crate) power: f64,
    /// Pulses a second.
    pub(crate) prf: f64,
}

impl Emitter {
    pub(super) fn check(&self) -> Result<(), KeyError> {
        check("emitter.frequency", self.frequency, 1e6..=1e12, "Hz")?;
        check("emitter.power", self.power, 0.0..=200.0, "dBm")?;
        check("emitter.prf", self.prf, 0.0..=1e7, "Hz").map(drop)
    }
}
