//! Makes the tiles that a search touches.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::exposure::Exposure;
use super::gaps::{self, LINK_REACH_M};
use super::site::{Site, pace};
use super::walls::Wall;
use crate::geometry::{Point, Rect};
use crate::patch::CELLS;
use crate::surface::Surface;
use crate::tile::{self, AREA, CELL_M, Cell, Exit, Link, Place, SIDE, Tile};

/// The cells along a tile's side.
const INNER: usize = SIDE as usize;
/// The cells along the side of the square between four posts.
const HALF: usize = INNER / 2;

/// A bit for each blocked cell of a tile and of the ring of cells around it, row by row.
type Blocked = [u32; INNER + 2];

/// The tiles that a search has touched: how exposed each is, and its own copy of those that its
/// keep-outs change.
///
/// It pays for each once, whether or not it was in the cache, so that the cache has no say in how
/// many slices the search takes.
#[derive(Default)]
pub(super) struct Survey(FxHashMap<Place, (Exposure, Option<Arc<Tile>>)>);

/// A tile as one search finds it.
pub(super) struct Surveyed {
    pub tile: Arc<Tile>,
    exposure: Exposure,
}

impl Surveyed {
    /// The pace of a cell, with what it costs to be seen there.
    #[inline]
    pub fn pace(&self, index: usize) -> u8 {
        self.exposure.slow(index, self.tile.paces[index])
    }

    pub fn paces(&self) -> [u8; AREA] {
        match self.exposure.is_hidden() {
            true => self.tile.paces,
            false => std::array::from_fn(|index| self.pace(index)),
        }
    }
}

impl Survey {
    /// A tile, unless it is outside the arena.
    pub fn tile(&mut self, site: Site, place: Place) -> Option<Surveyed> {
        let corner = tile::square(place).min;
        if corner.min_element() < 0.0 || corner.cmpge(site.terrain.arena().size_m().into()).any() {
            return None;
        }
        let cached = site.terrain.tiles.borrow().get(site.rules.purpose, place);
        let shared = cached.unwrap_or_else(|| {
            let tile = Arc::new(build(
                Site {
                    keep_out: &[],
                    ..site
                },
                place,
            ));
            site.terrain
                .tiles
                .borrow_mut()
                .insert(site.rules.purpose, place, Arc::clone(&tile));
            tile
        });
        let (exposure, own) = self.0.entry(place).or_insert_with(|| {
            let is_changed = site
                .keep_out
                .iter()
                .any(|(bounds, _)| bounds.overlaps(&shared.examined));
            let own = is_changed.then(|| Arc::new(build(site, place)));
            site.charge(
                (shared.work + own.as_ref().map_or(0, |tile| tile.work)) as usize
                    + site.keep_out.len() / 32,
            );
            (site.exposure(place), own)
        });
        Some(Surveyed {
            tile: own.clone().unwrap_or(shared),
            exposure: *exposure,
        })
    }
}

/// Makes a tile, without charging for it.
fn build(site: Site, place: Place) -> Tile {
    let work_before = site.rules.work.replace(20);
    let square = tile::square(place);
    site.rules.examined.set(square);
    let walls = site.walls(square.grown(LINK_REACH_M + site.rules.wide_m));
    let blocked = blocked(site, &walls, square);
    let mut paces = paces(site, place);
    let mut parts = [0; AREA];
    if blocked != Blocked::default() {
        for (index, pace) in paces.iter_mut().enumerate() {
            *pace *= u8::from(blocked[index / INNER + 1] >> (index % INNER + 1) & 1 == 0);
        }
        parts = label_parts(&paces);
        site.charge(30);
    }
    let links: Box<[Link]> = gaps::links(site, &walls, square).into();
    let exits = exits(place, &blocked, &paces, &links).into();
    let (examined, work) = (
        site.rules.examined.get(),
        site.rules.work.replace(work_before),
    );
    Tile {
        paces,
        parts,
        exits,
        links,
        is_open: walls.is_empty(),
        examined,
        work,
    }
}

fn blocked(site: Site, walls: &[Wall], square: Rect) -> Blocked {
    let (frame, free_m) = (square.grown(CELL_M), site.rules.free_m);
    let mut blocked = Blocked::default();
    for wall in walls {
        let reach = wall.line.bounds().grown(free_m);
        if reach.overlaps(&frame) {
            let mut cells = 0;
            for [column, row] in reach.squares(frame.min, CELL_M, [INNER + 2; 2]) {
                let center = frame.min
                    + (Point::new(f64::from(column as u8), f64::from(row as u8)) + 0.5) * CELL_M;
                blocked[row] |=
                    u32::from(wall.line.distance_squared(center) < free_m * free_m) << column;
                cells += 1;
            }
            site.charge(1 + cells / 16);
        }
    }
    blocked
}

fn paces(site: Site, place: Place) -> [u8; AREA] {
    let first = place.map(|index| index as usize * 2);
    let patch = site
        .terrain
        .patch(site.terrain.layout.number(first.map(|index| index / CELLS)));
    let surface_costs = Surface::ALL.map(|(surface, _)| site.surface_cost(surface));
    let mut paces = [0; AREA];
    for [east, north] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
        let cell = [first[0] + east, first[1] + north];
        let costs = site
            .gradients(cell)
            .map(|gradient| site.slope_cost(gradient));
        let summary = patch.cover.summary(cell.map(|index| index % CELLS));
        let paces_at = |spot| {
            costs.map(|cost| {
                pace(cost * surface_costs[usize::from(patch.cover.code(summary, spot))])
            })
        };
        let uniform = (!summary.is_mixed()).then(|| paces_at([0, 0]));
        for row in 0..HALF {
            let start = (north * HALF + row) * INNER + east * HALF;
            for (column, pace) in paces[start..start + HALF].iter_mut().enumerate() {
                *pace =
                    uniform.unwrap_or_else(|| paces_at([column, row]))[usize::from(row > column)];
            }
        }
    }
    paces
}

/// Numbers the sets of free cells that are joined side to side, from 1.
fn label_parts(paces: &[u8; AREA]) -> [u8; AREA] {
    let mut parts = [0; AREA];
    let mut count = 0;
    let mut pending = Vec::with_capacity(AREA);
    for seed in 0..AREA {
        if paces[seed] != 0 && parts[seed] == 0 {
            count += 1;
            parts[seed] = count;
            pending.push(seed);
        }
        while let Some(index) = pending.pop() {
            let (column, row) = (index % INNER, index / INNER);
            let sides = [
                (column > 0, -1),
                (column + 1 < INNER, 1),
                (row > 0, -SIDE),
                (row + 1 < INNER, SIDE),
            ];
            for (_, offset) in sides.into_iter().filter(|side| side.0) {
                let next = index.wrapping_add_signed(offset as isize);
                if paces[next] != 0 && parts[next] == 0 {
                    parts[next] = count;
                    pending.push(next);
                }
            }
        }
    }
    parts
}

/// One exit for each open stretch of each side, on its best ground, and one for each link.
fn exits(place: Place, blocked: &Blocked, paces: &[u8; AREA], links: &[Link]) -> Vec<Exit> {
    let key = |cell: Cell, sort: u64| (cell.0 as u64) << 34 | u64::from(cell.1 as u32) << 2 | sort;
    let corner = Cell::in_tile(place, 0);
    let mut exits = Vec::with_capacity(4 + links.len());
    for (first, stride, [east, north]) in [
        (0, INNER, [-1, 0]),
        (INNER - 1, INNER, [1, 0]),
        (0, 1, [0, -1]),
        (AREA - INNER, 1, [0, 1]),
    ] {
        let beyond = |index| {
            let Cell(column, row) = Cell::in_tile(place, index);
            Cell(column + east, row + north)
        };
        let is_open = |&index: &usize| {
            let Cell(column, row) = beyond(index);
            paces[index] != 0
                && blocked[(row - corner.1 + 1) as usize] >> (column - corner.0 + 1) & 1 == 0
        };
        let side: [usize; INNER] = std::array::from_fn(|step| first + step * stride);
        for stretch in side
            .split(|index| !is_open(index))
            .filter(|stretch| !stretch.is_empty())
        {
            let middle = stretch[stretch.len() / 2];
            // Small differences come from slopes, and do not draw it from the middle.
            let rank = |&index: &usize| {
                64 * usize::from(paces[index])
                    + usize::from(paces[middle]) * index.abs_diff(middle) / stride
            };
            let from = stretch.iter().copied().min_by_key(rank).unwrap_or(middle);
            let later = if east + north > 0 {
                beyond(stretch[0])
            } else {
                Cell::in_tile(place, stretch[0])
            };
            let key = key(later, u64::from(east == 0));
            exits.push(Exit {
                from: from as u8,
                to: beyond(from),
                cost: paces[from].into(),
                key,
            });
        }
    }
    exits.extend(links.iter().map(|link| {
        let (from, to) = (
            Cell::under(link.run.from).index() as u8,
            Cell::under(link.run.to),
        );
        Exit {
            from,
            to,
            cost: link.cost as f32,
            key: key(to, 2),
        }
    }));
    exits
}
