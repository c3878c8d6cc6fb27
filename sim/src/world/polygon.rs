//! Simple polygons in plan.

use glam::DVec2;

use crate::motion::Bounds;

/// Its corners, in order. It has at least one.
#[derive(Clone, Debug)]
pub(crate) struct Polygon {
    pub(crate) corners: Vec<DVec2>,
    pub(crate) bounds: Bounds,
}

impl Polygon {
    /// Two corners stand for a box.
    pub(crate) fn new(corners: &[DVec2]) -> Self {
        let corners = match *corners {
            [a, b] => vec![a, DVec2::new(b.x, a.y), b, DVec2::new(a.x, b.y)],
            _ => corners.to_vec(),
        };
        let bounds = Bounds::holding(corners.iter().copied(), 0.0);
        Self { corners, bounds }
    }

    /// The rectangle along a line.
    pub(crate) fn strip(from: DVec2, to: DVec2, width_m: f64) -> Self {
        let aside = (to - from).normalize_or(DVec2::X).perp() * width_m / 2.0;
        Self::new(&[from - aside, to - aside, to + aside, from + aside])
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|(a, b)| [*a, *b])
    }

    pub(crate) fn area_m2(&self) -> f64 {
        let first = self.corners[0];
        let doubled = self.sides().map(|[a, b]| (a - first).perp_dot(b - first));
        doubled.sum::<f64>().abs() / 2.0
    }

    pub(crate) fn holds(&self, at: DVec2) -> bool {
        let is_crossed = |[a, b]: &[DVec2; 2]| {
            (a.y > at.y) != (b.y > at.y) && at.x < a.x + (b.x - a.x) * (at.y - a.y) / (b.y - a.y)
        };
        self.bounds.overlaps(&Bounds::around(at, at, 0.0))
            && self.sides().filter(is_crossed).count() % 2 == 1
    }

    /// Zero inside it.
    pub(crate) fn distance_m(&self, at: DVec2) -> f64 {
        let to_side_m = |[a, b]: [DVec2; 2]| {
            let part = (at - a).dot(b - a) / a.distance_squared(b).max(1e-12);
            at.distance(a.lerp(b, part.clamp(0.0, 1.0)))
        };
        self.sides().map(to_side_m).fold(f64::MAX, f64::min) * f64::from(!self.holds(at))
    }

    /// The distances along a straight line at which it first and last crosses a side.
    pub(crate) fn crossings_m(&self, from: DVec2, to: DVec2) -> Option<[f64; 2]> {
        let (direction, length_m) = (to - from).normalize_and_length();
        let crossings = self.sides().filter_map(|[a, b]| {
            let [left_a, left_b] = [a, b].map(|corner| direction.perp_dot(corner - from));
            let along_m = (a.lerp(b, left_a / (left_a - left_b)) - from).dot(direction);
            ((left_a > 0.0) != (left_b > 0.0) && (0.0..=length_m).contains(&along_m))
                .then_some(along_m)
        });
        crossings.fold(None, |span, at_m| {
            let [first_m, last_m] = span.unwrap_or([at_m; 2]);
            Some([first_m.min(at_m), last_m.max(at_m)])
        })
    }

    /// The part that lies on the side of a line to which `normal` points (Sutherland and Hodgman).
    pub(crate) fn beyond(&self, on_line: DVec2, normal: DVec2) -> Option<Self> {
        let mut corners = Vec::new();
        for [a, b] in self.sides() {
            let [off_a, off_b] = [a, b].map(|corner| (corner - on_line).dot(normal));
            corners.extend((off_a > 0.0).then_some(a));
            if (off_a > 0.0) != (off_b > 0.0) {
                corners.push(a.lerp(b, off_a / (off_a - off_b)));
            }
        }
        (corners.len() >= 3).then(|| Self::new(&corners))
    }
}
