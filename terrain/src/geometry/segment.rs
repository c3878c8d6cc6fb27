//! Line segments.

use super::{Point, Rect};

/// A directed line segment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Segment {
    /// Where it starts.
    pub from: Point,
    /// Where it ends.
    pub to: Point,
}

impl Segment {
    #[inline]
    pub fn new(from: impl Into<Point>, to: impl Into<Point>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
        }
    }

    /// The segments of an open line.
    pub fn along(points: &[[f64; 2]]) -> impl Iterator<Item = Self> {
        points.windows(2).map(|pair| Self::new(pair[0], pair[1]))
    }

    #[inline]
    pub fn span(&self) -> Point {
        self.to - self.from
    }

    pub fn length(&self) -> f64 {
        self.span().length()
    }

    pub fn direction(&self) -> Point {
        self.span().normalize_or(Point::X)
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::new(self.from, self.to)
    }

    /// The point this fraction of the way along.
    #[inline]
    pub fn at(&self, fraction: f64) -> Point {
        self.from + self.span() * fraction
    }

    /// The part between two fractions.
    pub fn part(&self, [start, end]: [f64; 2]) -> Self {
        Self::new(
            self.at(start),
            if end == 1.0 { self.to } else { self.at(end) },
        )
    }

    /// Equal parts, none longer than `longest_m`.
    pub fn pieces(self, longest_m: f64) -> impl Iterator<Item = Self> {
        let count = (self.length() / longest_m).ceil().max(1.0);
        (0..count as u32).map(move |i| self.part([f64::from(i) / count, f64::from(i + 1) / count]))
    }

    #[inline]
    pub fn nearest(&self, point: Point) -> Point {
        let span = self.span();
        self.at(((point - self.from).dot(span) / span.length_squared().max(1e-30)).clamp(0.0, 1.0))
    }

    #[inline]
    pub fn distance_squared(&self, point: Point) -> f64 {
        self.nearest(point).distance_squared(point)
    }

    /// Positive to the left of the segment's line, negative to its right.
    #[inline]
    pub fn side(&self, point: Point) -> f64 {
        self.span().perp_dot(point - self.from)
    }

    /// The fraction along this segment at which another segment crosses it.
    #[inline]
    pub fn crossing(&self, other: &Self) -> Option<f64> {
        let (start, end) = (other.side(self.from), other.side(self.to));
        ((start > 0.0) != (end > 0.0) && self.side(other.from) * self.side(other.to) <= 0.0)
            .then(|| start / (start - end))
    }

    /// The shortest distance to another segment.
    pub fn separation(&self, other: &Self) -> f64 {
        if self.crossing(other).is_some() {
            return 0.0;
        }
        let ends = self
            .distance_squared(other.from)
            .min(self.distance_squared(other.to));
        ends.min(other.distance_squared(self.from))
            .min(other.distance_squared(self.to))
            .sqrt()
    }

    /// The fractions between which the segment is inside a box.
    pub fn within(&self, rect: &Rect) -> Option<[f64; 2]> {
        let (mut start, mut end) = (0.0f64, 1.0f64);
        for axis in 0..2 {
            let (from, span) = (self.from[axis], self.span()[axis]);
            if span != 0.0 {
                let (a, b) = (
                    (rect.min[axis] - from) / span,
                    (rect.max[axis] - from) / span,
                );
                (start, end) = (start.max(a.min(b)), end.min(a.max(b)));
            } else if from < rect.min[axis] || from > rect.max[axis] {
                return None;
            }
        }
        (start <= end).then_some([start, end])
    }

    /// The segment in a frame at `origin` whose x axis is the unit vector `forward`.
    pub fn seen_from(&self, origin: Point, forward: Point) -> Self {
        let local = |point: Point| {
            [
                forward.dot(point - origin),
                forward.perp_dot(point - origin),
            ]
        };
        Self::new(local(self.from), local(self.to))
    }

    /// An anticlockwise octagon that holds every point within `radius_m` of the segment.
    pub fn widened(&self, radius_m: f64) -> Vec<[f64; 2]> {
        const BEVEL: f64 = std::f64::consts::SQRT_2 - 1.0;
        let forward = self.direction() * radius_m;
        let cap = [[BEVEL, -1.0], [1.0, -BEVEL], [1.0, BEVEL], [BEVEL, 1.0]];
        [(self.to, forward), (self.from, -forward)]
            .iter()
            .flat_map(|&(end, out)| cap.map(|corner| (end + out.rotate(corner.into())).into()))
            .collect()
    }
}
