//! A line through points in plan: where a hull is going.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::motion::Bounds;

/// Near another line, a path is looked along in steps of this length.
const STEP_MIN_M: f64 = 0.25;

/// At least one point. A single one is a hull that stays where it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Path(Vec<DVec2>);

impl Path {
    pub(super) fn new(start: DVec2, onward: impl IntoIterator<Item = DVec2>) -> Self {
        Self(std::iter::once(start).chain(onward).collect())
    }

    /// The same, but no longer than this.
    pub(super) fn within(
        start: DVec2,
        onward: impl IntoIterator<Item = DVec2>,
        mut length_m: f64,
    ) -> Self {
        let (mut points, mut last) = (Vec::with_capacity(4), start);
        points.push(start);
        for next in onward {
            let step_m = last.distance(next);
            if step_m > length_m {
                points.push(last.lerp(next, length_m.max(0.0) / step_m.max(f64::MIN_POSITIVE)));
                break;
            }
            points.push(next);
            (last, length_m) = (next, length_m - step_m);
        }
        Self(points)
    }

    pub(super) fn start(&self) -> DVec2 {
        self.0[0]
    }

    /// Its points after the first.
    pub(super) fn onward(mut self) -> Vec<DVec2> {
        self.0.split_off(1)
    }

    fn segments(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.0.windows(2).map(|pair| (pair[0], pair[1]))
    }

    pub(super) fn length_m(&self) -> f64 {
        self.segments().map(|(a, b)| a.distance(b)).sum()
    }

    /// The point at a distance along it, or its end, and the direction there.
    pub(super) fn at(&self, mut distance_m: f64) -> (DVec2, DVec2) {
        let mut last = (self.start(), DVec2::ZERO);
        for (a, b) in self.segments() {
            let (direction, length_m) = (b - a).normalize_and_length();
            if distance_m < length_m {
                return (a + direction * distance_m.max(0.0), direction);
            }
            distance_m -= length_m;
            last = (b, if length_m > 0.0 { direction } else { last.1 });
        }
        last
    }

    /// The part between two distances along it.
    pub(super) fn part(&self, from_m: f64, to_m: f64) -> Self {
        let mut along_m = 0.0;
        let corners = self.segments().filter_map(|(a, b)| {
            along_m += a.distance(b);
            (from_m < along_m && along_m < to_m).then_some(b)
        });
        Self::new(self.at(from_m).0, corners.chain([self.at(to_m).0]))
    }

    /// Points along it, at most `spacing_m` apart, from its start to its end.
    pub(super) fn beads(&self, spacing_m: f64) -> impl Iterator<Item = (DVec2, DVec2)> {
        let count = (self.length_m() / spacing_m).ceil() as u32;
        (0..=count).map(move |bead| self.at(f64::from(bead) * spacing_m))
    }

    pub(super) fn bounds(&self, margin_m: f64) -> Bounds {
        let low = self
            .0
            .iter()
            .fold(self.start(), |low, point| low.min(*point));
        let high = self
            .0
            .iter()
            .fold(self.start(), |high, point| high.max(*point));
        Bounds::around(low, high, margin_m)
    }

    /// The distance to a point, and the path's direction where it is nearest.
    pub(super) fn nearest(&self, point: DVec2) -> (f64, DVec2) {
        let mut best = (self.start().distance(point), self.at(0.0).1);
        for (a, b) in self.segments() {
            let (direction, length_m) = (b - a).normalize_and_length();
            let foot = a + direction * (point - a).dot(direction).clamp(0.0, length_m);
            if foot.distance(point) < best.0 {
                best = (foot.distance(point), direction);
            }
        }
        best
    }

    /// How far along it a hull can go before it comes within `gap_m` of another path. One that is
    /// that near already can go as long as it comes no nearer.
    pub(super) fn clear_of_m(&self, other: &Self, gap_m: f64) -> Option<f64> {
        let mut distance_m = other.nearest(self.start()).0;
        let (gap_m, length_m) = (gap_m.min(distance_m - 1e-3), self.length_m());
        let mut along_m = 0.0;
        while along_m < length_m {
            let next_m = along_m + (distance_m - gap_m).max(STEP_MIN_M);
            distance_m = other.nearest(self.at(next_m).0).0;
            if distance_m < gap_m {
                return Some(along_m);
            }
            along_m = next_m;
        }
        None
    }
}
