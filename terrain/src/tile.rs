//! The planner's view of a square of ground, and the cache of those views.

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
/// The pace of the best ground. A pace is the cost of crossing a cell; zero means that it is blocked.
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

    /// The length of those steps, in cells.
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
    /// The run, whose ends are in those cells but need not be their centres.
    pub run: Segment,
    /// Its cost, as cells times pace.
    pub cost: f64,
}

/// A way out of a tile: over a stretch of its border, or along a link.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Exit {
    /// The index of the last cell in this tile.
    pub from: u8,
    /// The first cell after it.
    pub to: Cell,
    /// The cost between them, as cells times pace.
    pub cost: f32,
    /// A name for it, which a stretch of border shares with the tile on the other side.
    pub key: u64,
}

/// A square of cells, as one kind of hull with one preference finds it.
#[derive(Debug)]
pub(crate) struct Tile {
    /// The pace of each cell, row by row.
    pub paces: [u8; AREA],
    /// For each free cell, a number that it shares with those it is joined to within the tile.
    pub parts: [u8; AREA],
    /// The ways out.
    pub exits: Box<[Exit]>,
    /// The links that start in it.
    pub links: Box<[Link]>,
    /// Whether nothing is near enough to it to matter.
    pub is_open: bool,
    /// The ground whose walls had a bearing on it.
    pub examined: Rect,
    /// The work that it took to make.
    pub work: u64,
}

/// Tiles, by a hash of what they were made for and their place. It is emptied when it is full.
pub(crate) struct TileCache {
    /// The tiles.
    tiles: FxHashMap<(u64, Place), Arc<Tile>>,
    /// What they take up.
    bytes: usize,
    /// The most that they may take up.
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
