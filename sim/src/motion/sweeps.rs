//! Which activities might meet: a grid of their swept bounds.
//!
//! Each cell holds copies of the bounds, so a search touches no entity that it does not return.
//! A grid, not a tree, because every moving entity changes its bounds every few seconds.

use std::hint::black_box;

use cgf_executive::BlockId;
use glam::{DVec2, Vec2};

use super::activity::Bounds;

/// Several times a tank's sweep, so that most sweeps lie in one cell.
const CELL_MIN_M: f64 = 500.0;
/// The most cells along a side; a larger arena gets larger cells.
const CELLS_MAX: f64 = 1_024.0;

#[derive(Debug)]
pub(crate) struct Sweeps {
    cells_per_m: f64,
    columns: usize,
    rows: usize,
    /// Row by row, from the south-west.
    cells: Vec<Vec<(BlockId, Packed)>>,
}

/// Bounds in single precision, rounded outwards: by 3 cm in the largest arena.
#[derive(Clone, Copy, Debug)]
struct Packed([Vec2; 2]);

impl Packed {
    fn of(bounds: &Bounds) -> Self {
        let (low, high) = (bounds.low.as_vec2(), bounds.high.as_vec2());
        Self([low.map(f32::next_down), high.map(f32::next_up)])
    }

    fn bounds(self) -> Bounds {
        let [low, high] = self.0.map(DVec2::from);
        Bounds { low, high }
    }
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
        let packed = Packed::of(&bounds);
        for cell in self.cells_under(&packed.bounds()) {
            let cell = &mut self.cells[cell];
            // A cell keeps the room of its busiest moment, so it grows slowly.
            if cell.len() == cell.capacity() {
                cell.reserve_exact(cell.len() / 8 + 2);
            }
            cell.push((id, packed));
        }
    }

    /// `bounds` must be what the entity was inserted with.
    pub(crate) fn remove(&mut self, id: BlockId, bounds: &Bounds) {
        for cell in self.cells_under(&Packed::of(bounds).bounds()) {
            let cell = &mut self.cells[cell];
            if let Some(place) = cell.iter().position(|entry| entry.0 == id) {
                cell.swap_remove(place);
            }
        }
    }

    /// Reads the cells at two corners of each of these bounds, ahead of their use.
    pub(crate) fn prefetch<'a>(&self, all: impl Iterator<Item = &'a Bounds>) {
        let corners = all.flat_map(|bounds| [bounds.low, bounds.high]);
        let places = corners.map(|corner| self.cell_of(corner));
        let cells: Vec<_> = places
            .map(|(column, row)| row * self.columns + column)
            .collect();
        let cells: Vec<_> = cells
            .into_iter()
            .map(|cell| &self.cells[cell][..])
            .collect();
        for cell in cells {
            let places = [
                0,
                cell.len() / 3,
                cell.len() * 2 / 3,
                cell.len().wrapping_sub(1),
            ];
            black_box(places.map(|place| cell.get(place).map(|entry| entry.0)));
        }
    }

    /// Calls `each` once for every entity whose bounds overlap these, in no particular order.
    pub(crate) fn overlapping(&self, bounds: &Bounds, mut each: impl FnMut(BlockId)) {
        for cell in self.cells_under(bounds) {
            for (id, theirs) in &self.cells[cell] {
                let theirs = theirs.bounds();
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
