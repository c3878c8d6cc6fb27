//! The geoid's height at the corners of patches.

use super::voids::interpolate;
use crate::coordinates::Arena;
use crate::import::options::Geoid;
use crate::patch::{Layout, PATCH_M};

/// The patches between the points at which the model is evaluated. Its finest detail is 55 km.
const STRIDE: usize = 8;

/// A geoid, sampled over an arena.
pub(in crate::import) struct GeoidGrid {
    /// The columns and rows of samples.
    size: [usize; 2],
    /// The samples, row by row.
    heights_m: Vec<f32>,
}

impl GeoidGrid {
    pub fn new(arena: &Arena, geoid: Geoid) -> Self {
        let size = Layout::of(arena)
            .counts
            .map(|patches| patches.div_ceil(STRIDE) + 1);
        let sample = |index: usize| match geoid {
            Geoid::Constant(height_m) => height_m as f32,
            Geoid::Egm96 => {
                let [x, y] =
                    [index % size[0], index / size[0]].map(|step| (step * STRIDE) as f64 * PATCH_M);
                let place = arena.to_geodetic([x, y, 0.0]);
                egm96::egm96_compute_altitude_offset(place.lat_deg, place.lon_deg) as f32
            }
        };
        Self {
            size,
            heights_m: (0..size[0] * size[1]).map(sample).collect(),
        }
    }

    /// The height at a point of the arena.
    pub fn at(&self, point: [f64; 2]) -> f64 {
        let along =
            |axis: usize| (point[axis] / PATCH_M / STRIDE as f64).min((self.size[axis] - 1) as f64);
        interpolate(&self.heights_m, self.size, [along(0), along(1)])
    }
}
