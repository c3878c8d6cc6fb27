//! How high a sight line must pass over each cell of a patch to be sure of meeting nothing.

use super::cover::Cover;
use super::posts::{CELLS, Posts};

/// The height of the canopy of a wood.
pub(crate) const CANOPY_M: f64 = 20.0;

/// Heights are rounded up to a byte each, so that a whole patch takes four cache lines.
pub(crate) struct Skyline {
    /// The height that zero stands for.
    base_m: f32,
    /// The height that each count adds.
    step_m: f32,
    /// For each cell, row by row.
    counts: [[u8; CELLS]; CELLS],
}

impl Skyline {
    /// `tallest_m` is the height of the patch's tallest wall or foliage.
    pub fn new(posts: &Posts, cover: &Cover, tallest_m: f32) -> Self {
        let top_m = |cell: [usize; 2]| {
            let summary = cover.summary(cell);
            let screen_m = f64::from(tallest_m) * f64::from(summary.has_screen());
            posts.corners(cell).into_iter().fold(f64::MIN, f64::max)
                + screen_m.max(CANOPY_M * f64::from(summary.has_woods()))
        };
        let tops_m: [[f64; CELLS]; CELLS] =
            std::array::from_fn(|row| std::array::from_fn(|column| top_m([column, row])));
        let base_m = posts.range_m()[0];
        let highest_m = tops_m
            .as_flattened()
            .iter()
            .fold(f64::MIN, |a, &b| a.max(b));
        let step_m = ((highest_m - f64::from(base_m)) / 254.0).max(1e-3) as f32;
        let count = |top_m: f64| ((top_m - f64::from(base_m)) / f64::from(step_m) + 1.0) as u8;
        Self {
            base_m,
            step_m,
            counts: tops_m.map(|row| row.map(count)),
        }
    }

    #[inline]
    pub fn height_m(&self, [column, row]: [usize; 2]) -> f64 {
        self.counted_m(self.counts[row % CELLS][column % CELLS])
    }

    /// A height that is above every cell's.
    #[inline]
    pub fn highest_m(&self) -> f64 {
        self.counted_m(u8::MAX)
    }

    #[inline]
    fn counted_m(&self, count: u8) -> f64 {
        f64::from(self.base_m) + f64::from(self.step_m) * f64::from(count)
    }
}
