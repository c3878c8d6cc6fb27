//! The appearance bits of a land platform.

use serde::{Deserialize, Serialize};

use crate::field::record;

/// An entity's 32 appearance bits. The constants are masks for [`has`](Self::has) and
/// [`with`](Self::with).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Appearance(pub u32);

impl Appearance {
    /// It cannot move.
    pub const MOBILITY_KILL: Self = Self(1 << 1);
    /// It cannot fire.
    pub const FIREPOWER_KILL: Self = Self(1 << 2);
    /// Both bits of the damage field: level 3.
    pub const DESTROYED: Self = Self(3 << 3);
    /// A plume of smoke rises from it.
    pub const SMOKE: Self = Self(1 << 5);
    /// Its engine smokes.
    pub const ENGINE_SMOKE: Self = Self(1 << 6);
    /// It burns.
    pub const FLAMES: Self = Self(1 << 15);
    /// It is paused, and must not be dead-reckoned.
    pub const FROZEN: Self = Self(1 << 21);
    /// Its engine runs.
    pub const POWER_PLANT: Self = Self(1 << 22);
    /// It has left the exercise.
    pub const DEACTIVATED: Self = Self(1 << 23);

    /// Whether every bit of `mask` is set.
    pub const fn has(self, mask: Self) -> bool {
        self.0 & mask.0 == mask.0
    }

    /// A copy with the bits of `mask` set or cleared.
    #[must_use]
    pub const fn with(self, mask: Self, on: bool) -> Self {
        Self(if on {
            self.0 | mask.0
        } else {
            self.0 & !mask.0
        })
    }

    /// The damage field: 0 none, 1 slight, 2 moderate, 3 destroyed.
    pub const fn damage(self) -> u8 {
        (self.0 >> 3 & 3) as u8
    }

    /// A copy with the damage field set to `level`, which is capped at 3.
    #[must_use]
    pub fn with_damage(self, level: u8) -> Self {
        Self(self.with(Self::DESTROYED, false).0 | u32::from(level.min(3)) << 3)
    }
}

record!(Appearance { 0 });
