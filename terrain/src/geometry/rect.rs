//! Boxes with sides along the axes.

use super::Point;

/// A closed box.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rect {
    /// The south-west corner.
    pub min: Point,
    /// The north-east corner.
    pub max: Point,
}

impl Rect {
    /// The box with these opposite corners.
    #[inline]
    pub fn new(a: impl Into<Point>, b: impl Into<Point>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self {
            min: a.min(b),
            max: a.max(b),
        }
    }

    /// The box that reaches this far from a point.
    pub fn around(center: Point, reach_m: f64) -> Self {
        Self {
            min: center - reach_m,
            max: center + reach_m,
        }
    }

    /// The smallest box that holds the points. With no points, the box overlaps nothing.
    pub fn holding<P: Into<Point>>(points: impl IntoIterator<Item = P>) -> Self {
        let empty = Self {
            min: Point::INFINITY,
            max: Point::NEG_INFINITY,
        };
        points
            .into_iter()
            .map(Into::into)
            .fold(empty, |rect, point| Self {
                min: rect.min.min(point),
                max: rect.max.max(point),
            })
    }

    pub fn grown(self, margin_m: f64) -> Self {
        Self {
            min: self.min - margin_m,
            max: self.max + margin_m,
        }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn contains(&self, point: Point) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// The corners, anticlockwise from the south-west.
    pub fn corners(&self) -> [[f64; 2]; 4] {
        let Self { min, max } = *self;
        [
            [min.x, min.y],
            [max.x, min.y],
            [max.x, max.y],
            [min.x, max.y],
        ]
    }

    /// The column and row of each square that the box overlaps, row by row, in a grid of
    /// `counts` squares that starts at `origin`. A box outside the grid gets the nearest squares.
    #[inline]
    pub fn squares(
        &self,
        origin: Point,
        side_m: f64,
        counts: [usize; 2],
    ) -> impl Iterator<Item = [usize; 2]> + use<> {
        let square = |point: Point| {
            let at = (point - origin) / side_m;
            [
                (at.x as usize).min(counts[0] - 1),
                (at.y as usize).min(counts[1] - 1),
            ]
        };
        let (first, last) = (square(self.min), square(self.max));
        (first[1]..last[1] + 1)
            .flat_map(move |row| (first[0]..last[0] + 1).map(move |column| [column, row]))
    }
}
