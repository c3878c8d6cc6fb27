//! A munition's `guidance` table, which makes it fly as an entity of its own.

use serde::{Deserialize, Serialize};

use super::equipment::check;
use crate::kernel::keywords;
use crate::text::KeyError;

keywords! {
    /// What a munition homes with.
    Seeker, "seeker" {
        /// It has no motor either, and falls.
        None = "none",
        /// The shooter's radar must hold the target until the end.
        SemiActive = "semi-active",
        Active = "active",
        Infrared = "infrared",
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Guidance {
    pub(crate) seeker: Seeker,
    /// The constant of proportional navigation.
    pub(crate) gain: f64,
    /// Its hardest turn at full speed, in g.
    pub(crate) load: f64,
    /// The seconds that its motor takes to bring it to full speed.
    pub(crate) boost: f64,
    /// The deviation of its aim, in metres along each axis.
    pub(crate) error: f64,
    /// The chance that one decoy draws it off.
    pub(crate) decoyed: f64,
}

impl Default for Guidance {
    fn default() -> Self {
        Self {
            seeker: Seeker::None,
            gain: 4.0,
            load: 25.0,
            boost: 3.0,
            error: 2.5,
            decoyed: 0.12,
        }
    }
}

impl Guidance {
    pub(super) fn checked(self) -> Result<Self, KeyError> {
        check("guidance.gain", self.gain, 2.0..=6.0, "")?;
        check("guidance.load", self.load, 2.0..=100.0, "g")?;
        check("guidance.boost", self.boost, 0.5..=30.0, "s")?;
        check("guidance.error", self.error, 0.0..=1_000.0, "m")?;
        check("guidance.decoyed", self.decoyed, 0.0..=1.0, "")?;
        Ok(self)
    }
}
