//! A Lee-Moore wavefront over cells: weighted by pace, aimed at the goal, and traced back from it.
//!
//! Costs are integers, and the front is kept in buckets of nearly equal estimate. A cell that is
//! reached more cheaply later is expanded again, and the search ends only when no bucket could
//! beat the goal's cost, so the path is the cheapest there is.

use rustc_hash::FxHashMap;

use super::coarse::Progress;
use crate::tile::{AREA, BEST_PACE, Cell, Link, Place, SIDE};

/// The lengths of a straight and a diagonal step. Their ratio is √2 to one part in 100,000.
const STRAIGHT: u32 = 169;
const DIAGONAL: u32 = 239;
/// The straight steps, then the diagonal ones; diagonal `4 + n` lies between steps `n` and `n + 1`.
const STEPS: [[i32; 2]; 8] = [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
];
/// In place of a step: the cell was reached by a link.
const BY_LINK: u8 = 8;
/// The range of estimates in a bucket, as a power of two.
const BUCKET_BITS: u32 = 8;
/// The most tiles that a search can hold.
const MAX_SHEETS: usize = 200_000;
const NONE: u32 = u32::MAX;

/// For each cell of a tile and each step, which of the nine tiles around it leads to, and where.
static NEIGHBOURS: [[(u8, u8); 8]; AREA] = {
    let mut table = [[(0, 0); 8]; AREA];
    let mut entry = 0;
    while entry < AREA * 8 {
        let (index, [east, north]) = ((entry / 8) as i32, STEPS[entry % 8]);
        let (column, row) = (index % SIDE + east + SIDE, index / SIDE + north + SIDE);
        table[entry / 8][entry % 8] = (
            (row / SIDE * 3 + column / SIDE) as u8,
            (row % SIDE * SIDE + column % SIDE) as u8,
        );
        entry += 1;
    }
    table
};

/// The ground that a wavefront spreads over.
pub(super) trait Field {
    /// The paces and links of a tile, or `None` if it is not to be entered.
    fn tile(&mut self, place: Place) -> Option<([u8; AREA], Vec<Link>)>;
}

/// What is known of a cell.
#[derive(Clone, Copy)]
struct Mark {
    /// The least cost found to it. Zero in a blocked cell, so that no offer is ever better.
    cost: u32,
    /// Its pace.
    pace: u8,
    /// The step that led to it.
    step: u8,
}

/// A tile in the search. Its cells are `AREA` marks, from its number times `AREA`.
struct Sheet {
    /// Where it is.
    place: Place,
    /// The first mark of each of the nine tiles around it; `NONE` until it is expanded in.
    around: [u32; 9],
    /// The links that start in it.
    links: Vec<Link>,
}

/// A cell on the front.
#[derive(Clone, Copy)]
struct Entry {
    /// Its mark.
    mark: u32,
    /// Its cost when it was put there; the entry is void if it has fallen since.
    cost: u32,
    /// The next entry in its bucket, or on the list of spare entries.
    next: u32,
}

/// A cell of a path, and the link that led to it, if one did.
pub(super) type PathStep = (Cell, Option<Link>);

pub(super) struct Wavefront {
    /// The cells of every sheet. The first sheet stands for all that are not to be entered.
    marks: Vec<Mark>,
    /// The tiles.
    sheets: Vec<Sheet>,
    /// The first mark of each tile.
    firsts: FxHashMap<Place, u32>,
    /// The link by which a mark was reached.
    arrivals: FxHashMap<u32, Link>,
    /// The first entry of each bucket.
    buckets: Vec<u32>,
    /// The entries of all buckets.
    entries: Vec<Entry>,
    /// The first spare entry.
    spare: u32,
    /// The bucket being emptied.
    current: usize,
    /// The estimate at the bottom of the first bucket.
    floor: u32,
    /// Where the path starts.
    start: Cell,
    /// Where it ends, and that cell's mark.
    goal: (Cell, u32),
}

impl Wavefront {
    pub fn new(field: &mut impl Field, start: Cell, goal: Cell) -> Self {
        let mut search = Self {
            marks: vec![
                Mark {
                    cost: 0,
                    pace: 0,
                    step: 0
                };
                AREA
            ],
            sheets: vec![Sheet {
                place: [0; 2],
                around: [0; 9],
                links: Vec::new(),
            }],
            firsts: FxHashMap::default(),
            arrivals: FxHashMap::default(),
            buckets: Vec::new(),
            entries: Vec::new(),
            spare: NONE,
            current: 0,
            floor: estimate(start, goal),
            start,
            goal: (goal, 0),
        };
        search.goal.1 = search.mark_of(field, goal);
        let mark = search.mark_of(field, start);
        if search.marks[mark as usize].pace != 0 && search.marks[search.goal.1 as usize].pace != 0 {
            search.reach(mark, start, 0, 0);
        }
        search
    }

    fn mark_of(&mut self, field: &mut impl Field, cell: Cell) -> u32 {
        self.load(field, cell.tile()) + cell.index() as u32
    }

    /// The first mark of a tile.
    fn load(&mut self, field: &mut impl Field, place: Place) -> u32 {
        *self.firsts.entry(place).or_insert_with(|| {
            let Some((paces, links)) = field.tile(place) else {
                return 0;
            };
            self.sheets.push(Sheet {
                place,
                around: [NONE; 9],
                links,
            });
            let blank = |&pace: &u8| Mark {
                cost: if pace == 0 { 0 } else { u32::MAX },
                pace,
                step: 0,
            };
            self.marks.extend(paces.iter().map(blank));
            (self.marks.len() - AREA) as u32
        })
    }

    /// Records a cheaper way to a cell, and puts the cell on the front.
    #[inline]
    fn reach(&mut self, mark: u32, cell: Cell, cost: u32, step: u8) {
        let known = &mut self.marks[mark as usize];
        (known.cost, known.step) = (cost, step);
        let above = cost
            .saturating_add(estimate(cell, self.goal.0))
            .saturating_sub(self.floor);
        let bucket = ((above >> BUCKET_BITS) as usize).max(self.current);
        if bucket >= self.buckets.len() {
            self.buckets.resize(bucket + 256, NONE);
        }
        let entry = Entry {
            mark,
            cost,
            next: self.buckets[bucket],
        };
        if let Some(slot) = self.entries.get_mut(self.spare as usize) {
            self.buckets[bucket] = self.spare;
            self.spare = std::mem::replace(slot, entry).next;
        } else {
            self.buckets[bucket] = self.entries.len() as u32;
            self.entries.push(entry);
        }
    }

    /// Takes up to `count` cells off the front.
    pub fn advance(&mut self, field: &mut impl Field, count: u32) -> Progress<Vec<PathStep>> {
        for _ in 0..count {
            let goal_cost = self.marks[self.goal.1 as usize].cost;
            let waiting = self.buckets[self.current..]
                .iter()
                .position(|&first| first != NONE);
            self.current += waiting.unwrap_or(0);
            let least = u64::from(self.floor) + ((self.current as u64) << BUCKET_BITS);
            if waiting.is_none() || least >= goal_cost.into() {
                let is_reached = !self.buckets.is_empty() && goal_cost != u32::MAX;
                return if is_reached {
                    Progress::Found(self.backtrack())
                } else {
                    Progress::Exhausted
                };
            }
            let first = self.buckets[self.current];
            let entry = self.entries[first as usize];
            self.buckets[self.current] = entry.next;
            self.entries[first as usize].next = std::mem::replace(&mut self.spare, first);
            if self.marks[entry.mark as usize].cost == entry.cost {
                self.expand(field, entry);
            }
        }
        if self.sheets.len() > MAX_SHEETS {
            Progress::TooLarge
        } else {
            Progress::Searching
        }
    }

    #[inline]
    fn expand(&mut self, field: &mut impl Field, Entry { mark, cost, .. }: Entry) {
        let (number, index) = (mark as usize / AREA, mark as usize % AREA);
        let place = self.sheets[number].place;
        if self.sheets[number].around[0] == NONE {
            self.sheets[number].around = std::array::from_fn(|n| {
                self.load(
                    field,
                    [place[0] + n as i32 % 3 - 1, place[1] + n as i32 / 3 - 1],
                )
            });
        }
        let (around, cell) = (&self.sheets[number].around, Cell::in_tile(place, index));
        // All eight offers are weighed without a branch, since which of them win is unpredictable.
        let (mut marks, mut offers) = ([0; 8], [0; 8]);
        let (mut free, mut better) = (0u32, 0u32);
        for (step, &(tile, index)) in NEIGHBOURS[index].iter().enumerate() {
            marks[step] = around[usize::from(tile)] + u32::from(index);
            let next = self.marks[marks[step] as usize];
            offers[step] = cost
                .saturating_add(u32::from(next.pace) * if step < 4 { STRAIGHT } else { DIAGONAL });
            free |= u32::from(step < 4 && next.pace != 0) << step;
            better |= u32::from(offers[step] < next.cost) << step;
        }
        // A diagonal step needs both of the cells beside it to be free.
        better &= 15 | (free & (free >> 1 | free << 3)) << 4;
        while better != 0 {
            let step = better.trailing_zeros() as usize % 8;
            better &= better - 1;
            self.reach(
                marks[step],
                Cell(cell.0 + STEPS[step][0], cell.1 + STEPS[step][1]),
                offers[step],
                step as u8,
            );
        }
        for link in 0..self.sheets[number].links.len() {
            let link = self.sheets[number].links[link];
            if Cell::under(link.run.from) == cell {
                let end = Cell::under(link.run.to);
                let (mark, offer) = (
                    self.mark_of(field, end),
                    cost.saturating_add((link.cost * f64::from(STRAIGHT)) as u32),
                );
                if offer < self.marks[mark as usize].cost {
                    self.arrivals.insert(mark, link);
                    self.reach(mark, end, offer, BY_LINK);
                }
            }
        }
    }

    fn backtrack(&self) -> Vec<PathStep> {
        let mut path = Vec::new();
        let mut cell = self.goal.0;
        while cell != self.start {
            let mark = self.firsts[&cell.tile()] + cell.index() as u32;
            let step = self.marks[mark as usize].step;
            let link = (step == BY_LINK).then(|| self.arrivals[&mark]);
            path.push((cell, link));
            cell = match link {
                Some(link) => Cell::under(link.run.from),
                None => Cell(
                    cell.0 - STEPS[usize::from(step)][0],
                    cell.1 - STEPS[usize::from(step)][1],
                ),
            };
        }
        path.push((cell, None));
        path.reverse();
        path
    }
}

/// The cost between two cells over the best ground.
#[inline]
fn estimate(from: Cell, to: Cell) -> u32 {
    let [straight, diagonal] = from.steps_to(to);
    (straight * STRAIGHT + diagonal * DIAGONAL) * u32::from(BEST_PACE)
}
