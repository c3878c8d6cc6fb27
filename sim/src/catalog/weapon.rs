//! A type's weapon: a munition, a load of it, and the time to reload.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::equipment::check;
use super::munition::MunitionIndex;
use crate::text::KeyError;
use crate::text::values::duration;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WeaponDefinition {
    pub(super) munition: String,
    rounds: u32,
    #[serde(with = "duration")]
    reload: Duration,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Weapon {
    pub(crate) munition: MunitionIndex,
    /// A full load.
    pub(crate) rounds: u32,
    /// From one shot or burst to the next.
    pub(crate) reload: Duration,
}

impl WeaponDefinition {
    pub(super) fn resolve(&self, munition: MunitionIndex) -> Result<Weapon, KeyError> {
        let weapon = Weapon {
            munition,
            rounds: self.rounds,
            reload: self.reload,
        };
        weapon.checked()
    }
}

impl Weapon {
    pub(super) fn checked(self) -> Result<Self, KeyError> {
        check("rounds", self.rounds.into(), 0.0..=1e6, "rounds")?;
        check("reload", self.reload.as_secs_f64(), 0.1..=3_600.0, "s")?;
        Ok(self)
    }
}
