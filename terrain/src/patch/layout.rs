//! How an arena is divided into patches.

use crate::coordinates::Arena;
use crate::geometry::{Point, Rect};

/// The side of a patch.
pub(crate) const PATCH_M: f64 = 500.0;

/// The patches of an arena, numbered row by row from the south-west.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Layout {
    /// How many columns and rows there are.
    pub counts: [usize; 2],
}

impl Layout {
    pub fn of(arena: &Arena) -> Self {
        Self {
            counts: arena
                .size_m()
                .map(|side_m| (side_m / PATCH_M).ceil() as usize),
        }
    }

    pub fn count(&self) -> usize {
        self.counts[0] * self.counts[1]
    }

    #[inline]
    pub fn number(&self, [column, row]: [usize; 2]) -> usize {
        row * self.counts[0] + column
    }

    /// The column and row of a patch.
    pub fn place(&self, number: usize) -> [usize; 2] {
        [number % self.counts[0], number / self.counts[0]]
    }

    /// The patch nearest to a point, and the point measured from that patch's corner.
    #[inline]
    pub fn locate(&self, point: Point) -> (usize, Point) {
        let column = ((point.x / PATCH_M) as u32).min(self.counts[0] as u32 - 1);
        let row = ((point.y / PATCH_M) as u32).min(self.counts[1] as u32 - 1);
        let corner = Point::new(column.into(), row.into()) * PATCH_M;
        (self.number([column as usize, row as usize]), point - corner)
    }

    /// The ground that a patch covers.
    pub fn square(&self, number: usize) -> Rect {
        Self::square_at(self.place(number))
    }

    #[inline]
    pub fn square_at([column, row]: [usize; 2]) -> Rect {
        let min = Point::new(f64::from(column as u32), f64::from(row as u32)) * PATCH_M;
        Rect {
            min,
            max: min + PATCH_M,
        }
    }

    /// The column and row of each patch that a box overlaps.
    #[inline]
    pub fn under(&self, rect: &Rect) -> impl Iterator<Item = [usize; 2]> + use<> {
        rect.squares(Point::ZERO, PATCH_M, self.counts)
    }
}
