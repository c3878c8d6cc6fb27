//! The ground that a hull covers.

use glam::DVec2;

use crate::motion::{Body, Hull, State};

/// Hulls whose levels differ by this much are on different roads.
const OTHER_LEVEL: f64 = 0.9;

/// A rectangle in plan, on a level.
#[derive(Clone, Copy, Debug)]
pub(in crate::driving) struct Footprint {
    pub(in crate::driving) state: State,
    pub(in crate::driving) hull: Hull,
    /// Nothing where that is not known, as for another node's vehicle.
    pub(in crate::driving) level: Option<f64>,
}

impl Footprint {
    pub(in crate::driving) fn of(body: &Body, state: State) -> Self {
        Self {
            state,
            hull: body.hull,
            level: Some(body.model.level()),
        }
    }

    /// A barrier on the ground.
    pub(super) fn wall(from: DVec2, to: DVec2) -> Self {
        let direction = (to - from).normalize_or(DVec2::Y);
        Self {
            state: State {
                position: from.midpoint(to),
                direction,
                speed_mps: 0.0,
            },
            hull: Hull {
                half_length_m: from.distance(to) / 2.0,
                half_width_m: 0.0,
            },
            level: None,
        }
    }

    /// The gap to another footprint, which is never more than the true distance. It is negative if
    /// the two overlap.
    pub(in crate::driving) fn gap_m(&self, other: &Self) -> f64 {
        let gap_m = self.hull.gap_m(&self.state, &other.hull, &other.state).0;
        match self.level.zip(other.level) {
            Some((own, theirs)) if (own - theirs).abs() > OTHER_LEVEL => gap_m.max(2.0),
            _ => gap_m,
        }
    }

    /// Its corners, with a margin all round.
    pub(in crate::driving) fn corners(&self, margin_m: f64) -> [DVec2; 4] {
        let along = self.state.direction * (self.hull.half_length_m + margin_m);
        let across = self.state.right() * (self.hull.half_width_m + margin_m);
        [
            along + across,
            along - across,
            -along - across,
            across - along,
        ]
        .map(|corner| self.state.position + corner)
    }
}
