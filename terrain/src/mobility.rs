//! What ground a hull can cross, and how fast.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::services::Ground;
use crate::surface::Surface;

/// No surface slows a hull below this fraction of its top speed. Only barriers and slopes stop a
/// hull.
const SLOWEST: f64 = 0.05;
/// The fraction of its speed that a hull keeps on the steepest grade that it can climb.
const STEEPEST_FACTOR: f64 = 0.2;
/// The room that a route leaves between the side of a hull and a barrier.
const SIDE_MARGIN_M: f64 = 1.0;
/// The room that a route leaves around the circle that a pivoting hull sweeps.
const SWING_MARGIN_M: f64 = 0.6;

/// The size of a hull, and how ground slows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mobility {
    /// Half of its length.
    pub half_length_m: f64,
    /// Half of its width.
    pub half_width_m: f64,
    /// The hull's height, which decides whether a threat sees it.
    pub height_m: f64,
    /// The steepest rise per metre that it can climb.
    pub max_grade: f64,
    /// How each surface slows it.
    pub surfaces: SurfaceFactors,
}

/// The fraction of its top speed that a hull reaches on each surface, from 0.05 to 1.
///
/// It is written as a map from surface names to factors. A surface that is left out gets the factor
/// of a tracked hull.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Surface, f64>", into = "BTreeMap<Surface, f64>")]
pub struct SurfaceFactors([f64; Surface::ALL.len()]);

impl SurfaceFactors {
    /// The factors of a hull on tracks.
    pub fn tracked() -> Self {
        Self(Surface::ALL.map(|(surface, _)| match surface {
            Surface::Firm | Surface::Road | Surface::Bridge => 1.0,
            Surface::Track => 0.85,
            Surface::Open => 0.7,
            Surface::Field => 0.6,
            Surface::Urban | Surface::Sand | Surface::Scrub => 0.5,
            // A hull is over water or a building only at its very edge.
            Surface::Woods | Surface::Rock | Surface::Water | Surface::Building => 0.35,
            Surface::Marsh | Surface::Stream => 0.2,
        }))
    }

    /// The factors of a hull on wheels.
    pub fn wheeled() -> Self {
        let tracked = Self::tracked();
        Self(tracked.0.map(|factor| (factor * factor).max(0.1)))
    }

    /// The factor of a surface.
    #[inline]
    pub fn get(&self, surface: Surface) -> f64 {
        self.0[surface as usize]
    }

    /// Sets the factor of a surface, within the range allowed.
    pub fn set(&mut self, surface: Surface, factor: f64) {
        self.0[surface as usize] = if factor >= SLOWEST {
            factor.min(1.0)
        } else {
            SLOWEST
        };
    }
}

impl From<BTreeMap<Surface, f64>> for SurfaceFactors {
    fn from(map: BTreeMap<Surface, f64>) -> Self {
        let mut factors = Self::tracked();
        map.into_iter()
            .for_each(|(surface, factor)| factors.set(surface, factor));
        factors
    }
}

impl From<SurfaceFactors> for BTreeMap<Surface, f64> {
    fn from(factors: SurfaceFactors) -> Self {
        Surface::ALL
            .iter()
            .map(|&(surface, _)| (surface, factors.get(surface)))
            .collect()
    }
}

impl Mobility {
    /// A tracked hull with this overall length and width, 2.5 m tall.
    pub fn new(length_m: f64, width_m: f64, max_grade: f64) -> Self {
        let surfaces = SurfaceFactors::tracked();
        Self {
            half_length_m: length_m / 2.0,
            half_width_m: width_m / 2.0,
            height_m: 2.5,
            max_grade,
            surfaces,
        }
    }

    /// The fraction of its top speed that the hull reaches when it moves along a unit vector. The
    /// fraction is zero only on a damaged patch's closed ground, and up a grade that is too steep.
    #[inline]
    pub fn speed_factor(&self, ground: &Ground, direction: [f64; 2]) -> f64 {
        if ground.closed {
            return 0.0;
        }
        self.surfaces.get(ground.surface) * self.slope_factor(ground.grade_along(direction))
    }

    /// The fraction of its speed that the hull keeps on a grade. A downhill grade is negative.
    #[inline]
    pub(crate) fn slope_factor(&self, grade: f64) -> f64 {
        if grade > self.max_grade {
            return 0.0;
        }
        // A descent slows the hull as much as a climb that is a third as steep.
        let effort = (grade.max(-grade / 3.0) / self.max_grade).min(1.0);
        if grade == 0.0 {
            1.0
        } else {
            1.0 - (1.0 - STEEPEST_FACTOR) * effort
        }
    }

    /// The room that a route leaves between its legs and any barrier.
    pub fn clearance_m(&self) -> f64 {
        self.half_width_m + SIDE_MARGIN_M
    }

    /// The room that a route leaves between its corners and any barrier.
    pub fn swing_m(&self) -> f64 {
        libm::hypot(self.half_length_m, self.half_width_m) + SWING_MARGIN_M
    }
}
