//! Which activities might meet: a grid of their swept bounds.
//!
//! Each cell holds copies of the bounds, so a search touches no entity that it does not return.
//! A grid, not a tree, because every moving entity changes its bounds every few seconds.

use cgf_executive::BlockId;
use glam::DVec2;

use super::activity::Bounds;

/// Several times a tank's sweep, so that most sweeps lie in one cell.
const CELL_MIN_M: f64 = 250.0;
/// The most cells along a side; a larger arena gets larger cells.
const CELLS_MAX: f64 = 1_024.0;

#[derive(Debug)]
pub(crate) struct Sweeps {
    cells_per_m: f64,
    columns: usize,
    rows: usize,
    /// Row by row, from the south-west.
    cells: Vec<Vec<(BlockId, Bounds)>>,
}

impl Sweeps {
    pub(crate) fn new(size_m: DVec2) -> Self {
        let cell_m = CELL_MIN_M.max(size_m.max_element() / CELLS_MAX);
        let [columns, rows] = size_m.to_array().map(|side| (side / cell_m) as usize + 1);
        Self {
            cells_per_m: 1.0 / cell_m,
            columns,
            rows,
            cells: vec![Vec::new(); columns * rows],
        }
    }

    /// The column and row of a point. One outside the arena counts to the nearest cell.
    fn cell_of(&self, point: DVec2) -> (usize, usize) {
        let scaled = point * self.cells_per_m;
        let column = (scaled.x as usize).min(self.columns - 1);
        (column, (scaled.y as usize).min(self.rows - 1))
    }

    fn cells_under(&self, bounds: &Bounds) -> impl Iterator<Item = usize> + use<> {
        let (low, high) = (self.cell_of(bounds.low), self.cell_of(bounds.high));
        let columns = self.columns;
        (low.1..high.1 + 1).flat_map(move |row| row * columns + low.0..row * columns + high.0 + 1)
    }

    pub(crate) fn insert(&mut self, id: BlockId, bounds: Bounds) {
        for cell in self.cells_under(&bounds) {
            self.cells[cell].push((id, bounds));
        }
    }

    /// `bounds` must be what the entity was inserted with.
    pub(crate) fn remove(&mut self, id: BlockId, bounds: &Bounds) {
        for cell in self.cells_under(bounds) {
            let cell = &mut self.cells[cell];
            if let Some(place) = cell.iter().position(|entry| entry.0 == id) {
                cell.swap_remove(place);
            }
        }
    }

    /// Calls `each` once for every entity whose bounds overlap these, in no particular order.
    pub(crate) fn overlapping(&self, bounds: &Bounds, mut each: impl FnMut(BlockId)) {
        for cell in self.cells_under(bounds) {
            for (id, theirs) in &self.cells[cell] {
                if !theirs.overlaps(bounds) {
                    continue;
                }
                // Of the cells that hold both, only the one with the overlap's corner reports it.
                let (column, row) = self.cell_of(theirs.low.max(bounds.low));
                if row * self.columns + column == cell {
                    each(*id);
                }
            }
        }
    }
}
