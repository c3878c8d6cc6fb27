//! Hulls as rectangles in plan, and the gap between two of them.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::activity::State;

/// A rectangle around a state's position. With no width it is a wall; with no size, a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hull {
    pub(crate) half_length_m: f64,
    pub(crate) half_width_m: f64,
}

impl Hull {
    /// From the centre to a corner.
    pub(crate) fn radius_m(&self) -> f64 {
        DVec2::new(self.half_length_m, self.half_width_m).length()
    }

    /// Whether it is a point, which other hulls pass through.
    pub(crate) fn is_point(&self) -> bool {
        *self == Self::default()
    }

    /// The point of the hull that is nearest to `point`, in metres ahead and to the right.
    pub(crate) fn nearest_m(&self, state: &State, point: DVec2) -> [f64; 2] {
        let offset = point - state.position;
        let local = DVec2::new(offset.dot(state.direction), offset.dot(state.right()));
        let corner = DVec2::new(self.half_length_m, self.half_width_m);
        local.clamp(-corner, corner).into()
    }

    /// How far it reaches from its centre along a unit vector.
    pub(crate) fn reach_m(&self, state: &State, axis: DVec2) -> f64 {
        self.half_length_m * state.direction.dot(axis).abs()
            + self.half_width_m * state.right().dot(axis).abs()
    }

    /// The widest gap to another hull along the normal of any side, and that normal, pointing at
    /// the other. The true distance is at least the gap and at most √2 times it. A negative gap is
    /// the depth of an overlap.
    pub(crate) fn gap_m(&self, state: &State, other: &Self, theirs: &State) -> (f64, DVec2) {
        let between = theirs.position - state.position;
        let mut widest = (f64::NEG_INFINITY, DVec2::ZERO);
        for axis in [
            state.direction,
            state.right(),
            theirs.direction,
            theirs.right(),
        ] {
            let along = between.dot(axis);
            let gap = along.abs() - self.reach_m(state, axis) - other.reach_m(theirs, axis);
            if gap > widest.0 {
                widest = (gap, axis * along.signum());
            }
        }
        widest
    }
}
