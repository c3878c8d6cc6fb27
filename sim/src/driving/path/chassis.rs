//! What a path must suit: a hull, its steering, and what stands around it.

use cgf_terrain::Terrain;

use super::curve::Curve;
use super::footprint::Footprint;
use super::line::Node;
use crate::motion::{Bounds, Hull};

/// The room that a path leaves between the hull and anything else.
const MARGIN_M: f64 = 0.15;
/// A curve is checked for room at steps of this length.
const STEP_M: f64 = 0.75;

pub(in crate::driving) struct Chassis<'a> {
    pub(in crate::driving) terrain: &'a Terrain,
    pub(in crate::driving) hull: Hull,
    /// Of its tightest turn; zero if it pivots.
    pub(in crate::driving) turn_radius_m: f64,
    pub(in crate::driving) turn_radps: f64,
    pub(in crate::driving) can_reverse: bool,
    pub(in crate::driving) max_grade: f64,
    /// The deceleration that its driver plans with.
    pub(in crate::driving) braking_mps2: f64,
    /// The hulls that stand nearby.
    pub(in crate::driving) standing: &'a [Footprint],
}

impl Chassis<'_> {
    pub(super) fn can_pivot(&self) -> bool {
        self.turn_radius_m == 0.0
    }

    /// The tightest arc that its driver takes by choice.
    pub(in crate::driving) fn least_radius_m(&self) -> f64 {
        match self.can_pivot() {
            true => (1.6 * self.hull.half_length_m).max(0.7),
            false => self.turn_radius_m,
        }
    }

    /// How badly the hull would run into things along a curve, near a node: zero if it is clear.
    /// What the hull touches at the start does not count, as long as it pushes no further in.
    pub(in crate::driving) fn overlap_m(&self, curve: &Curve, near: &Node) -> f64 {
        let states: Vec<_> = curve
            .states(curve.start_m(), curve.end_m(), STEP_M)
            .collect();
        let bounds = Bounds::holding(
            states.iter().map(|state| state.position),
            self.hull.radius_m() + MARGIN_M,
        );
        let is_near = |other: &&Footprint| {
            Bounds::around(
                other.state.position,
                other.state.position,
                other.hull.radius_m(),
            )
            .overlaps(&bounds)
        };
        let mut things: Vec<_> = self.standing.iter().filter(is_near).copied().collect();
        if near.road.is_none_or(|road| !road.is_apart) {
            self.terrain
                .barriers([bounds.low.into(), bounds.high.into()], |barrier| {
                    things.push(Footprint::wall(barrier.from.into(), barrier.to.into()));
                });
        }
        let level = Some(near.level());
        let mut overlap_m = 0.0;
        for thing in &things {
            let mut gaps = states.iter().map(|&state| {
                Footprint {
                    state,
                    hull: self.hull,
                    level,
                }
                .gap_m(thing)
            });
            let margin_m = gaps
                .next()
                .map_or(MARGIN_M, |gap_m| MARGIN_M.min(gap_m - 1e-3));
            overlap_m += gaps.map(|gap_m| (margin_m - gap_m).max(0.0)).sum::<f64>();
        }
        let corners = [bounds.low.into(), bounds.high.into()];
        let may_be_steep =
            near.road.is_none() && self.terrain.may_be_steep(corners, self.max_grade);
        let is_off_limits = |state: &&crate::motion::State| {
            let at = state.position.into();
            !self.terrain.arena().contains(at)
                || may_be_steep
                    && self.terrain.ground(at).grade_along(state.direction.into()) > self.max_grade
        };
        overlap_m + 0.2 * states[1..].iter().filter(is_off_limits).count() as f64
    }
}
