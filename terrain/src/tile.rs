//! Tiles, which are the planner's view of squares of ground, and their cache.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::geometry::{Point, Rect, Segment};
use crate::patch::SPOT_M;

/// The cells along a tile's side.
pub(crate) const SIDE: i32 = 16;
/// The cells in a tile.
pub(crate) const AREA: usize = (SIDE * SIDE) as usize;
/// The side of a cell.
pub(crate) const CELL_M: f64 = SPOT_M;
/// The pace of the best ground. A *pace* is the cost of crossing a cell, and a pace of zero marks a
/// blocked cell.
pub(crate) const BEST_PACE: u8 = 16;

/// The column and row of a tile.
pub(crate) type Place = [i32; 2];

/// The column and row of a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Cell(pub i32, pub i32);

impl Cell {
    /// The cell under a point of the arena.
    #[inline]
    pub fn under(point: Point) -> Self {
        Self((point.x / CELL_M) as i32, (point.y / CELL_M) as i32)
    }

    /// The cell at an index of a tile.
    #[inline]
    pub fn in_tile([column, row]: Place, index: usize) -> Self {
        Self(
            column * SIDE + index as i32 % SIDE,
            row * SIDE + index as i32 / SIDE,
        )
    }

    #[inline]
    pub fn center(self) -> Point {
        (Point::new(self.0.into(), self.1.into()) + 0.5) * CELL_M
    }

    #[inline]
    pub fn tile(self) -> Place {
        [self.0.div_euclid(SIDE), self.1.div_euclid(SIDE)]
    }

    /// Its index in its tile.
    #[inline]
    pub fn index(self) -> usize {
        (self.1.rem_euclid(SIDE) * SIDE + self.0.rem_euclid(SIDE)) as usize
    }

    /// How many straight and how many diagonal steps lead to another cell.
    #[inline]
    pub fn steps_to(self, other: Self) -> [u32; 2] {
        let (across, up) = (self.0.abs_diff(other.0), self.1.abs_diff(other.1));
        [across.abs_diff(up), across.min(up)]
    }

    /// The length in cells of the path that `steps_to` counts.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        let [straight, diagonal] = self.steps_to(other).map(f64::from);
        straight + diagonal * std::f64::consts::SQRT_2
    }
}

/// The ground that a tile covers.
pub(crate) fn square([column, row]: Place) -> Rect {
    let side_m = f64::from(SIDE) * CELL_M;
    let min = Point::new(column.into(), row.into()) * side_m;
    Rect {
        min,
        max: min + side_m,
    }
}

/// A straight run through a gap that is too narrow to pivot in, from one free cell to another.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    /// The run. Its ends are in those two cells, but need not be at their centres.
    pub run: Segment,
    /// Its cost, as cells times pace.
    pub cost: f64,
}

/// A way out of a tile: over a stretch of its border, or along a link.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Exit {
    /// The index of the last cell in this tile.
    pub from: u8,
    /// The first cell beyond the exit.
    pub to: Cell,
    /// The cost between those two cells, as cells times pace.
    pub cost: f32,
    /// An id for the exit. The tiles on both sides of a stretch of border give it the same id.
    pub key: u64,
}

/// A square of cells with their costs, for one kind of hull and one route preference.
#[derive(Debug)]
pub(crate) struct Tile {
    /// The pace of each cell, row by row.
    pub paces: [u8; AREA],
    /// For each free cell, the number of its connected part of the tile.
    pub parts: [u8; AREA],
    /// The ways out.
    pub exits: Box<[Exit]>,
    /// The links that start in it.
    pub links: Box<[Link]>,
    /// Whether no wall is in or near the tile.
    pub is_open: bool,
    /// The ground that was searched for walls while the tile was made.
    pub examined: Rect,
    /// The planner's work that went into making the tile.
    pub work: u64,
}

/// The cached tiles, keyed by their place and a hash of what they were made for: the hull, the
/// preference and the threats. The cache is emptied when it is full.
pub(crate) struct TileCache {
    /// The tiles.
    tiles: FxHashMap<(u64, Place), Arc<Tile>>,
    /// The memory that the tiles take up.
    bytes: usize,
    /// The most memory that the tiles may take up.
    budget_bytes: usize,
}

impl TileCache {
    pub fn new(budget_bytes: usize) -> Self {
        Self {
            tiles: FxHashMap::default(),
            bytes: 0,
            budget_bytes,
        }
    }

    #[inline]
    pub fn get(&self, purpose: u64, place: Place) -> Option<Arc<Tile>> {
        self.tiles.get(&(purpose, place)).cloned()
    }

    pub fn insert(&mut self, purpose: u64, place: Place, tile: Arc<Tile>) {
        let bytes = size_of::<Tile>() + size_of_val(&*tile.exits) + size_of_val(&*tile.links) + 96;
        if self.bytes + bytes > self.budget_bytes {
            self.clear();
        }
        self.bytes += bytes;
        self.tiles.insert((purpose, place), tile);
    }

    pub fn clear(&mut self) {
        self.tiles.clear();
        self.bytes = 0;
    }
}
