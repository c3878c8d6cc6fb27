//! Height posts, and the two triangles in each cell between them.

use super::layout::PATCH_M;
use crate::geometry::Point;

/// The cells along a patch's side.
pub(crate) const CELLS: usize = 16;
/// The distance between posts.
pub(crate) const POST_M: f64 = PATCH_M / CELLS as f64;

/// The heights of a patch, row by row from the south. Neighbours share their edge posts.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Posts(pub [[f32; CELLS + 1]; CELLS + 1]);

impl Posts {
    /// Posts with the height that a function gives for each column and row.
    pub fn from_fn(mut height_m: impl FnMut([usize; 2]) -> f32) -> Self {
        Self(std::array::from_fn(|row| {
            std::array::from_fn(|column| height_m([column, row]))
        }))
    }

    /// The heights of a cell's corners: SW, SE, NW, NE.
    #[inline]
    pub fn corners(&self, [column, row]: [usize; 2]) -> [f64; 4] {
        let (south, north) = (&self.0[row], &self.0[row + 1]);
        [
            south[column],
            south[column + 1],
            north[column],
            north[column + 1],
        ]
        .map(f64::from)
    }

    /// The rise per metre of the steepest triangle.
    pub fn steepest(&self) -> f64 {
        let cells = (0..CELLS * CELLS).map(|index| self.corners([index % CELLS, index / CELLS]));
        let gradients = cells.flat_map(|it| [Point::X, Point::Y].map(|half| plane(it, half).1));
        (gradients.map(Point::length_squared).fold(0.0, f64::max)).sqrt()
    }

    /// The lowest and highest posts.
    pub fn range_m(&self) -> [f32; 2] {
        let heights = self.0.as_flattened().iter();
        heights.fold([f32::MAX, f32::MIN], |[low, high], &z| {
            [low.min(z), high.max(z)]
        })
    }
}

/// The cell that holds a point, and the point as fractions of the cell's side. `local` is measured
/// from the patch's corner.
#[inline]
pub(crate) fn locate(local: Point) -> ([usize; 2], Point) {
    let at = local / POST_M;
    let [column, row] = [at.x, at.y].map(|value| (value as u32).min(CELLS as u32 - 1));
    (
        [column as usize, row as usize],
        at - Point::new(column.into(), row.into()),
    )
}

/// The height and gradient in a cell, which is split from its south-west to its north-east corner.
#[inline]
pub(crate) fn plane([sw, se, nw, ne]: [f64; 4], across: Point) -> (f64, Point) {
    let rise = if across.x >= across.y {
        Point::new(se - sw, ne - se)
    } else {
        Point::new(ne - nw, nw - sw)
    };
    (sw + rise.dot(across), rise * (1.0 / POST_M))
}

/// The height at a point of the arena, given the height of any post by its column and row.
pub(crate) fn height_at(point: Point, post_m: impl Fn([usize; 2]) -> f32) -> f64 {
    let at = point.max(Point::ZERO) / POST_M;
    let [column, row] = [at.x as usize, at.y as usize];
    let corners =
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| f64::from(post_m([column + x, row + y])));
    plane(corners, at.fract()).0
}

/// The distance that a ray goes before it leaves its triangle. `across` is the ray's start, as
/// fractions of the cell's side.
#[inline]
pub(crate) fn exit_m(across: Point, direction: Point) -> f64 {
    // Mirroring in the diagonal turns the upper triangle into the lower one.
    let mirror = |point: Point| {
        if across.x >= across.y {
            point
        } else {
            Point::new(point.y, point.x)
        }
    };
    let (at, heading) = (mirror(across), mirror(direction));
    let reach = |gap: f64, closing: f64| {
        if closing > 0.0 {
            gap / closing
        } else {
            f64::INFINITY
        }
    };
    let sides = reach(1.0 - at.x, heading.x).min(reach(at.y, -heading.y));
    sides.min(reach(at.x - at.y, heading.y - heading.x)) * POST_M
}
