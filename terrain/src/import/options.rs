//! What a user can choose about an import.

use std::fmt;
use std::str::FromStr;

use super::crs::Crs;
use crate::coordinates::Geodetic;

/// The choices of an import.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The south-west and north-east corners. Without them, all the elevation data is taken.
    pub bounds: Option<[Geodetic; 2]>,
    /// What is added to heights to put them on the ellipsoid.
    pub geoid: Geoid,
    /// The coordinate system of sources that name none, or one that is not known.
    pub crs: Option<Crs>,
    /// Whether heights are in feet in GeoTIFF and ASCII sources that name no unit.
    pub feet: bool,
    /// More credits to store.
    pub credits: Vec<String>,
    /// The bytes of memory that the limits on the sources are made for, if not 2 GB.
    pub memory_bytes: Option<usize>,
}

impl ImportOptions {
    /// A limit that suits 2 GB of memory, in proportion to the memory that is allowed.
    pub(super) fn scaled(&self, limit: usize) -> usize {
        self.memory_bytes
            .map_or(limit, |bytes| (limit as f64 * bytes as f64 / 2e9) as usize)
    }
}

/// The height of sea level above the ellipsoid.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Geoid {
    /// That of the EGM96 model.
    #[default]
    Egm96,
    /// This many metres everywhere. Zero sends sea-level heights as if they were ellipsoid heights.
    Constant(f64),
}

impl FromStr for Geoid {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word.trim().to_ascii_lowercase().as_str() {
            "egm96" => Ok(Self::Egm96),
            "none" => Ok(Self::Constant(0.0)),
            number => match number.parse() {
                Ok(metres @ -10_000.0..=10_000.0) => Ok(Self::Constant(metres)),
                _ => Err("a geoid is egm96, none, or metres from -10000 to 10000"),
            },
        }
    }
}

impl fmt::Display for Geoid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Egm96 => f.write_str("egm96"),
            Self::Constant(0.0) => f.write_str("none"),
            Self::Constant(metres) => metres.fmt(f),
        }
    }
}
