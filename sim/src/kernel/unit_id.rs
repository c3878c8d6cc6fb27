//! How a unit is referred to.

use serde::{Deserialize, Serialize};

/// A unit's number. Units are numbered from 1 in the order of their making, so a parent's number is
/// lower than those of its subunits.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub(crate) struct UnitId(pub(crate) u32);
