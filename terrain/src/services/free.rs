//! Barriers, and the ground that is free of them.

use std::f64::consts::TAU;
use std::sync::Arc;

use crate::barrier::{Barrier, BarrierKind};
use crate::geometry::{Point, Rect};
use crate::patch::Layout;
use crate::terrain::Terrain;

/// The farthest that a search for free ground reaches.
const MAX_REACH_M: f64 = 2000.0;

impl Terrain {
    /// Visits each barrier whose bounds overlap the box with these opposite corners, in an order
    /// that depends only on the terrain and the box. The arena's edge is not a barrier.
    #[inline]
    pub fn barriers(&self, [a, b]: [[f64; 2]; 2], mut visit: impl FnMut(Barrier)) {
        let rect = Rect::new(a, b);
        self.fixed_barriers(&rect, &mut visit);
        self.obstacles.sides(&rect, |side| {
            visit(Barrier::new(side, BarrierKind::Obstacle))
        });
    }

    /// Visits each barrier whose bounds overlap a box, except the sides of obstacles.
    #[inline]
    pub(crate) fn fixed_barriers(&self, rect: &Rect, mut visit: impl FnMut(Barrier)) {
        // A barrier on the line between two patches may be stored in either.
        for place in self.layout.under(&rect.grown(1e-6)) {
            let corner = Layout::square_at(place).min;
            let busy = self.with_patch(self.layout.number(place), |patch| {
                patch
                    .barriers
                    .any_near(corner, rect)
                    .then(|| Arc::clone(patch))
            });
            if let Some(patch) = busy {
                patch.barriers.visit(corner, rect, |segment, kind| {
                    visit(Barrier::new(segment, kind))
                });
            }
        }
    }

    /// The kind of solid thing that a point is inside, or else the kind of the nearest barrier that
    /// is closer than `clearance_m`.
    pub fn blocked_by(&self, at: [f64; 2], clearance_m: f64) -> Option<BarrierKind> {
        let (point, number, _) = self.locate(at);
        if self.obstacles.cover(point) {
            return Some(BarrierKind::Obstacle);
        } else if self.is_sea() {
            return Some(BarrierKind::Water);
        }
        self.with_patch(number, |patch| patch.solid_at(point))
            .or_else(|| {
                let mut nearest = (clearance_m * clearance_m, None);
                self.barriers(
                    [point - clearance_m, point + clearance_m].map(Into::into),
                    |barrier| {
                        let squared = barrier.segment().distance_squared(point);
                        if squared < nearest.0 {
                            nearest = (squared, Some(barrier.kind));
                        }
                    },
                );
                nearest.1
            })
    }

    /// Whether a point is in the arena, and neither in nor within `clearance_m` of a building, deep
    /// water, an obstacle or closed ground.
    pub fn is_free(&self, at: [f64; 2], clearance_m: f64) -> bool {
        self.arena().contains(at) && self.blocked_by(at, clearance_m).is_none()
    }

    /// The nearest free point within `reach_m` (2 km at most). The result is accurate to a metre,
    /// or to 5% of its distance.
    pub fn nearest_free(&self, at: [f64; 2], clearance_m: f64, reach_m: f64) -> Option<[f64; 2]> {
        let center = Point::from(self.arena().clamp(at));
        let mut radius_m = 0.0f64;
        while radius_m <= reach_m.min(MAX_REACH_M) {
            let step_m = (radius_m * 0.05).max(1.0);
            let count = (TAU * radius_m / step_m) as u32 + 1;
            let spoke = |index| Point::from_angle(TAU * f64::from(index) / f64::from(count));
            let mut circle = (0..count).map(|index| (center + spoke(index) * radius_m).into());
            if let Some(free) = circle.find(|&point| self.is_free(point, clearance_m)) {
                return Some(free);
            }
            radius_m += step_m;
        }
        None
    }
}
