//! What the ground is made of.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What covers the ground. Where features overlap, the later one in this list wins.
// The discriminants are stored in terrain files, and must fit in four bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Surface {
    /// Grass, and ground that no source describes.
    Open,
    /// Hard ground that slows nothing; all of flat terrain.
    Firm,
    /// Ploughed or planted land.
    Field,
    /// Yards and gardens between buildings.
    Urban,
    /// Sand, shingle and beaches.
    Sand,
    /// Bare rock, scree and quarries.
    Rock,
    /// Bushes, heath, orchards and vineyards.
    Scrub,
    /// Trees with a closed canopy.
    Woods,
    /// Wetland and mud.
    Marsh,
    /// A stream or ditch that can be forded.
    Stream,
    /// An unpaved road or a path.
    Track,
    /// A paved road.
    Road,
    /// Water too deep to ford.
    Water,
    /// The deck of a bridge over deep water.
    Bridge,
    /// The footprint of a building.
    Building,
}

impl Surface {
    /// Every surface and its name, in the order of their discriminants.
    pub(crate) const ALL: [(Self, &str); 15] = [
        (Self::Open, "open"),
        (Self::Firm, "firm"),
        (Self::Field, "field"),
        (Self::Urban, "urban"),
        (Self::Sand, "sand"),
        (Self::Rock, "rock"),
        (Self::Scrub, "scrub"),
        (Self::Woods, "woods"),
        (Self::Marsh, "marsh"),
        (Self::Stream, "stream"),
        (Self::Track, "track"),
        (Self::Road, "road"),
        (Self::Water, "water"),
        (Self::Bridge, "bridge"),
        (Self::Building, "building"),
    ];

    /// The surface with this discriminant.
    #[inline]
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        Self::ALL.get(usize::from(code)).map(|entry| entry.0)
    }

    /// The name used in files and outputs.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether this is a road, a track or a bridge.
    pub fn is_way(self) -> bool {
        matches!(self, Self::Road | Self::Track | Self::Bridge)
    }
}

impl fmt::Display for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
