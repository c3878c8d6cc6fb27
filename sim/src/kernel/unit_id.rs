//! How a unit is referred to.

use serde::{Deserialize, Serialize};

/// A unit's number. Units are numbered from 1 in the order of their making, so a parent's number is
/// lower than those of its subunits.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub(crate) struct UnitId(pub(crate) u32);

impl From<usize> for UnitId {
    fn from(number: usize) -> Self {
        Self(number as u32)
    }
}

impl From<UnitId> for usize {
    fn from(unit: UnitId) -> Self {
        unit.0 as usize
    }
}
