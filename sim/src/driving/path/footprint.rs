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

    /// A rectangle on no level that holds some footprints, which lie in a row. There is at least one.
    pub(in crate::driving) fn around(row: &[Self]) -> Self {
        let (first, last) = (row[0].state, row[row.len() - 1].state);
        let direction = (last.position - first.position).normalize_or(first.direction);
        let (mut low, mut high) = (DVec2::MAX, DVec2::MIN);
        for Self { state, hull, .. } in row {
            let axes = [direction, direction.perp()];
            let centre = DVec2::from(axes.map(|axis| axis.dot(state.position - first.position)));
            let reach = DVec2::from(axes.map(|axis| hull.reach_m(state, axis)));
            (low, high) = (low.min(centre - reach), high.max(centre + reach));
        }
        let [half_length_m, half_width_m] = ((high - low) / 2.0).into();
        Self {
            state: State {
                position: first.position + direction.rotate(low.midpoint(high)),
                direction,
                speed_mps: 0.0,
            },
            hull: Hull {
                half_length_m,
                half_width_m,
            },
            level: None,
        }
    }

    fn is_on_another_level(&self, other: &Self) -> bool {
        let levels = self.level.zip(other.level);
        levels.is_some_and(|(own, theirs)| (own - theirs).abs() > OTHER_LEVEL)
    }

    /// Whether the gap is negative, which is quicker to tell than the gap.
    #[inline]
    pub(in crate::driving) fn overlaps(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.state.direction, other.state.direction);
        let (cos, sin) = (ours.dot(theirs).abs(), ours.perp_dot(theirs).abs());
        let between = other.state.position - self.state.position;
        let reaches = |own: &Hull, direction: DVec2, other: &Hull| {
            between.dot(direction).abs()
                < own.half_length_m + other.half_length_m * cos + other.half_width_m * sin
                && between.perp_dot(direction).abs()
                    < own.half_width_m + other.half_length_m * sin + other.half_width_m * cos
        };
        reaches(&self.hull, ours, &other.hull)
            && reaches(&other.hull, theirs, &self.hull)
            && !self.is_on_another_level(other)
    }

    /// The gap to another footprint, which is never more than the true distance. It is negative if
    /// the two overlap.
    pub(in crate::driving) fn gap_m(&self, other: &Self) -> f64 {
        let gap_m = self.hull.gap_m(&self.state, &other.hull, &other.state).0;
        match self.is_on_another_level(other) {
            true => gap_m.max(2.0),
            false => gap_m,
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
