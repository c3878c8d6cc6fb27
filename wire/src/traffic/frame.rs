//! Where SIMNET's flat frame lies on the earth.

use std::path::Path;

use cgf_pdu::simnet::FlatFrame;
use cgf_terrain::{Arena, Axes, CacheBudget, Geodetic, Position, Terrain};

/// The side of a scenario's arena, unless it says otherwise.
const DEFAULT_SIZE_M: f64 = 20_000.0;

/// An arena's x and y, with z above the ellipsoid.
#[derive(Clone, Debug)]
pub struct SimnetFrame {
    arena: Arena,
    /// Whether the user said where the frame lies. If not, only flat coordinates mean anything.
    pub placed: bool,
}

impl SimnetFrame {
    /// The frame of an arena.
    pub fn new(arena: Arena) -> Self {
        Self {
            arena,
            placed: true,
        }
    }

    /// The frame of a terrain database.
    pub fn of_terrain(path: &Path) -> anyhow::Result<Self> {
        Ok(Self::new(
            Terrain::open(path, CacheBudget::Patches(1))?
                .arena()
                .clone(),
        ))
    }

    /// The frame of a square arena, given as a scenario would give it.
    pub fn square(
        origin: Option<Geodetic>,
        center: Option<Geodetic>,
        size_m: Option<f64>,
    ) -> anyhow::Result<Self> {
        let size_m = [size_m.unwrap_or(DEFAULT_SIZE_M); 2];
        Ok(match (origin, center) {
            (Some(origin), _) => Self::new(Arena::from_origin(origin, size_m)?),
            (None, Some(center)) => Self::new(Arena::from_center(center, size_m)?),
            (None, None) => Self::default(),
        })
    }
}

impl Default for SimnetFrame {
    fn default() -> Self {
        let arena = Arena::from_center(Geodetic::new(0.0, 0.0, 0.0), [DEFAULT_SIZE_M; 2]);
        Self {
            arena: arena.expect("the place and the size are within limits"),
            placed: false,
        }
    }
}

impl FlatFrame for SimnetFrame {
    fn to_geocentric(&self, flat_m: [f64; 3]) -> [f64; 3] {
        self.arena.to_geocentric(flat_m).0
    }

    fn to_flat(&self, geocentric_m: [f64; 3]) -> Option<[f64; 3]> {
        self.arena
            .from_geocentric(geocentric_m)
            .map(|(flat_m, _)| flat_m)
    }

    fn axes(&self, flat_m: [f64; 3]) -> [[f64; 3]; 3] {
        rows(self.arena.to_geocentric(flat_m).1)
    }
}

/// East, north and up, as the codecs take them.
pub fn rows(axes: Axes) -> [[f64; 3]; 3] {
    [axes.east, axes.north, axes.up]
}

/// Reads a position that does not depend on an arena.
pub fn place(text: &str) -> Result<Geodetic, String> {
    let position = text.parse::<Position>();
    position.map_err(|error| error.to_string())?.on_earth()
}

/// The straight-line distance between two points.
pub fn distance_m(a: [f64; 3], b: [f64; 3]) -> f64 {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).powi(2))
        .sum::<f64>()
        .sqrt()
}
