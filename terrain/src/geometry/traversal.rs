//! The squares of a grid that a segment passes through.

use std::hint::select_unpredictable;

use super::{Point, Segment};

/// An iterator over the squares that a segment crosses. It gives each square's column and row, and
/// the fractions of the segment at which the segment enters and leaves the square.
pub(crate) struct Traversal {
    /// The next square.
    square: [i32; 2],
    /// The step to the square after it along each axis.
    step: [i32; 2],
    /// For each axis, the fraction of the segment at which it crosses the next grid line.
    next: [f64; 2],
    /// For each axis, the fraction of the segment between two grid lines.
    stride: [f64; 2],
    /// The last column and row.
    last: [i32; 2],
    /// The range of fractions that is still to be visited; `None` at the end.
    range: Option<[f64; 2]>,
}

impl Traversal {
    /// Follows the part of a segment between two fractions over a grid that starts at `origin`.
    #[inline]
    pub fn new(
        line: &Segment,
        range: [f64; 2],
        origin: Point,
        side_m: f64,
        counts: [usize; 2],
    ) -> Self {
        let (from, span) = ((line.from - origin) / side_m, line.span() / side_m);
        let last = counts.map(|count| count as i32 - 1);
        let square =
            [0, 1].map(|axis| ((from[axis] + span[axis] * range[0]) as i32).clamp(0, last[axis]));
        let next = [0, 1].map(|axis| match span[axis] {
            0.0 => f64::INFINITY,
            along => (f64::from(square[axis] + i32::from(along > 0.0)) - from[axis]) / along,
        });
        let step = span
            .to_array()
            .map(|along| if along > 0.0 { 1 } else { -1 });
        Self {
            square,
            step,
            next,
            stride: span.abs().recip().into(),
            last,
            range: Some(range),
        }
    }
}

impl Iterator for Traversal {
    type Item = ([usize; 2], [f64; 2]);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let ([entry, end], [column, row]) = (self.range?, self.square);
        let [x, y] = self.next;
        let is_x = x < y;
        let crossing = if is_x { x } else { y };
        self.square[0] += self.step[0] * i32::from(is_x);
        self.square[1] += self.step[1] * i32::from(!is_x);
        // Which axis comes next cannot be foreseen, so there is no branch on it.
        let bits =
            |a: f64, b: f64| f64::from_bits(select_unpredictable(is_x, a.to_bits(), b.to_bits()));
        self.next = [bits(x + self.stride[0], x), bits(y, y + self.stride[1])];
        let goes_on =
            crossing < end && (0..2).all(|axis| self.square[axis] as u32 <= self.last[axis] as u32);
        self.range = goes_on.then_some([crossing, end]);
        Some((
            [column as usize, row as usize],
            [entry, if goes_on { crossing } else { end }],
        ))
    }
}
