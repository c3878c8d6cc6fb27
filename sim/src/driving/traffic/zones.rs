//! Conflict zones: the stretches of two paths on which the two hulls could touch.
//!
//! A junction, a merge, a shared lane and a one-lane bridge are all zones, and are found the same way:
//! from the hulls' footprints along their paths. Zones follow from the paths alone, so they are
//! worked out when first needed and never stored.

use std::ops::Range;

use glam::DVec2;

use crate::driving::path::{Footprint, Path};
use crate::motion::Hull;

/// A path is looked at in cells of this length.
const CELL_M: f64 = 2.0;
/// So many cells are compared at once.
const BLOCK: u32 = 16;
/// The room that each hull keeps at its sides.
const SIDE_MARGIN_M: f64 = 0.12;
/// A hull follows another through a zone if it can get this many cells further in behind it.
const FOLLOWING_CELLS: u32 = 6;

/// A hull on its path.
#[derive(Clone, Copy)]
pub(super) struct Traveller<'a> {
    pub(super) path: &'a Path,
    pub(super) hull: Hull,
}

/// A zone as one of its two paths has it.
#[derive(Debug)]
pub(super) struct Side {
    pub(super) entry_m: f64,
    pub(super) exit_m: f64,
    /// The entry of the first of the zones that follow each other too closely to wait between them.
    pub(super) chain_entry_m: f64,
    /// For each of its cells: the first cell of the other path that this hull has yet to be clear of.
    limits: Vec<u32>,
}

impl Side {
    /// How far the other hull may go, while this one goes first and is at `at_m`.
    pub(super) fn limit_for_other_m(&self, at_m: f64) -> f64 {
        let cell = ((at_m - self.entry_m).max(0.0) / CELL_M) as usize;
        self.limits
            .get(cell)
            .map_or(f64::MAX, |&limit| f64::from(limit) * CELL_M)
    }

    fn is_followable(&self) -> bool {
        self.limits[self.limits.len() - 1] >= self.limits[0] + FOLLOWING_CELLS
    }
}

#[derive(Debug)]
pub(super) struct Zone {
    pub(super) sides: [Side; 2],
    /// Whether the hulls go the same way, so that one can follow the other through it.
    pub(super) is_shared_lane: bool,
}

/// A cell of the first path, and cells of the second that it conflicts with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    cell: u32,
    first: u32,
    last: u32,
}

/// The footprints of some cells in a row, and a rectangle that holds them all.
#[derive(Clone)]
struct Block {
    cells: Vec<Footprint>,
    outline: Footprint,
}

/// Some blocks in a row, and a circle that holds the hull throughout them.
#[derive(Clone)]
struct Reach {
    blocks: Range<u32>,
    centre: DVec2,
    radius_m: f64,
}

/// One path's cells, with their footprints worked out a block at a time.
struct Cells<'a> {
    traveller: Traveller<'a>,
    range: Range<u32>,
    blocks: Vec<Option<Block>>,
}

impl<'a> Cells<'a> {
    fn new(traveller: Traveller<'a>) -> Self {
        let curve = &traveller.path.curve;
        let range = (curve.start_m() / CELL_M) as u32..(curve.end_m() / CELL_M) as u32 + 1;
        Self {
            traveller,
            blocks: vec![None; range.len().div_ceil(BLOCK as usize)],
            range,
        }
    }

    fn of_blocks(&self, blocks: &Range<u32>) -> Range<u32> {
        self.range.start + blocks.start * BLOCK
            ..self.range.end.min(self.range.start + blocks.end * BLOCK)
    }

    fn reach(&self, blocks: Range<u32>) -> Reach {
        let cells = self.of_blocks(&blocks);
        let middle_m = f64::from(cells.start + cells.end) * CELL_M / 2.0;
        Reach {
            blocks,
            centre: self.traveller.path.curve.state_at(middle_m).position,
            radius_m: cells.len() as f64 * CELL_M / 2.0 + self.traveller.hull.radius_m() + CELL_M,
        }
    }

    fn halves(&self, Reach { blocks, .. }: &Reach) -> [Reach; 2] {
        let middle = blocks.start.midpoint(blocks.end);
        [blocks.start..middle, middle..blocks.end].map(|half| self.reach(half))
    }

    /// A block's footprints. Each holds the hull anywhere in its cell.
    fn block(&mut self, block: u32) -> &Block {
        let (cells, Traveller { path, hull }) =
            (self.of_blocks(&(block..block + 1)), self.traveller);
        self.blocks[block as usize].get_or_insert_with(|| {
            let edge_m =
                |cell: u32| (f64::from(cell) * CELL_M).clamp(path.curve.start_m(), path.end_m());
            let stretch = path.stretch(edge_m(cells.start), edge_m(cells.end));
            let footprint = |cell: u32| {
                let (from_m, to_m) = (edge_m(cell), edge_m(cell + 1));
                let swing = (stretch.turning_rad(from_m, to_m) * 0.6).min(1.0);
                let half_length_m = hull.half_length_m + (to_m - from_m) / 2.0 + SIDE_MARGIN_M;
                let grown = Hull {
                    half_length_m: half_length_m + hull.half_width_m * swing,
                    half_width_m: hull.half_width_m + SIDE_MARGIN_M + half_length_m * swing,
                };
                stretch.footprint_at(from_m.midpoint(to_m), grown)
            };
            let cells: Vec<_> = cells.map(footprint).collect();
            let outline = Footprint::around(&cells);
            Block { cells, outline }
        })
    }
}

/// The zones of two paths, in order along the first. It takes `room_m` to wait between two zones.
pub(super) fn zones(travellers: [Traveller; 2], room_m: f64) -> Vec<Zone> {
    let [mut first, mut second] = travellers.map(Cells::new);
    let mut pending = vec![[&first, &second].map(|it| it.reach(0..it.blocks.len() as u32))];
    let mut runs = Vec::new();
    while let Some([ours, theirs]) = pending.pop() {
        if ours.centre.distance(theirs.centre) > ours.radius_m + theirs.radius_m {
            continue;
        } else if ours.blocks.len() > 1 && ours.blocks.len() >= theirs.blocks.len() {
            pending.extend(first.halves(&ours).map(|half| [half, theirs.clone()]));
        } else if theirs.blocks.len() > 1 {
            pending.extend(second.halves(&theirs).map(|half| [ours.clone(), half]));
        } else {
            let (ours, theirs) = (ours.blocks, theirs.blocks);
            let (cells, start) = (first.of_blocks(&ours), second.of_blocks(&theirs).start);
            let (own, other) = (first.block(ours.start), second.block(theirs.start));
            let near = cells
                .zip(&own.cells)
                .filter(|(_, footprint)| footprint.overlaps(&other.outline));
            runs.extend(
                near.filter_map(|(cell, footprint)| conflict(cell, footprint, start, &other.cells)),
            );
        }
    }
    runs.sort_unstable();
    let mut zones: Vec<_> = connected(&runs).iter().map(|runs| zone(runs)).collect();
    chain(&mut zones, room_m);
    zones
}

/// The span of a block's cells, numbered from `start`, that one footprint overlaps.
fn conflict(cell: u32, footprint: &Footprint, start: u32, others: &[Footprint]) -> Option<Run> {
    let touches = |other: &Footprint| footprint.overlaps(other);
    let first = others.iter().position(touches)?;
    let last = first + others[first..].iter().rposition(touches)?;
    Some(Run {
        cell,
        first: start + first as u32,
        last: start + last as u32,
    })
}

/// Sorted runs, in groups that touch each other.
fn connected(runs: &[Run]) -> Vec<Vec<Run>> {
    let (mut open, mut closed): (Vec<Vec<Run>>, Vec<Vec<Run>>) = Default::default();
    for run in runs {
        closed.extend(open.extract_if(.., |group| group[group.len() - 1].cell + 2 < run.cell));
        let adjoins = |group: &mut Vec<Run>| {
            let mut recent = group
                .iter()
                .rev()
                .take_while(|known| known.cell + 2 >= run.cell);
            recent.any(|known| known.first <= run.last + 2 && run.first <= known.last + 2)
        };
        let mut touched = open.extract_if(.., adjoins).collect::<Vec<_>>().into_iter();
        let mut group = touched.next().unwrap_or_default();
        for other in touched {
            group.extend(other);
            group.sort_unstable();
        }
        group.push(*run);
        open.push(group);
    }
    closed.append(&mut open);
    closed.sort_by_key(|group| group[0]);
    closed
}

fn zone(runs: &[Run]) -> Zone {
    let side = |first: u32, last: u32, conflicts: &mut dyn Iterator<Item = (u32, u32)>| {
        let mut limits = vec![u32::MAX; (last - first + 1) as usize];
        for (own, other) in conflicts {
            let limit = &mut limits[(own - first) as usize];
            *limit = other.min(*limit);
        }
        for index in (1..limits.len()).rev() {
            limits[index - 1] = limits[index - 1].min(limits[index]);
        }
        let entry_m = f64::from(first) * CELL_M;
        Side {
            entry_m,
            exit_m: f64::from(last + 1) * CELL_M,
            chain_entry_m: entry_m,
            limits,
        }
    };
    let (low, high) = runs.iter().fold((u32::MAX, 0), |(low, high), run| {
        (run.first.min(low), run.last.max(high))
    });
    let sides = [
        side(
            runs[0].cell,
            runs[runs.len() - 1].cell,
            &mut runs.iter().map(|run| (run.cell, run.first)),
        ),
        // Each limit is the least from its cell on, so the last cell of a run stands for all of it.
        side(low, high, &mut runs.iter().map(|run| (run.last, run.cell))),
    ];
    Zone {
        is_shared_lane: sides.iter().all(Side::is_followable),
        sides,
    }
}

/// Links the zones that the two hulls meet in opposite orders, with less than `room_m` between.
fn chain(zones: &mut [Zone], room_m: f64) {
    let is_linked = |before: &Zone, after: &Zone| {
        let gaps = [
            after.sides[0].entry_m - before.sides[0].exit_m,
            before.sides[1].entry_m - after.sides[1].exit_m,
        ];
        !before.is_shared_lane
            && !after.is_shared_lane
            && after.sides[1].entry_m < before.sides[1].entry_m
            && gaps.iter().all(|gap_m| *gap_m < room_m)
    };
    for index in 1..zones.len() {
        if is_linked(&zones[index - 1], &zones[index]) {
            zones[index].sides[0].chain_entry_m = zones[index - 1].sides[0].chain_entry_m;
        }
    }
    for index in (1..zones.len()).rev() {
        if is_linked(&zones[index - 1], &zones[index]) {
            zones[index - 1].sides[1].chain_entry_m = zones[index].sides[1].chain_entry_m;
        }
    }
}
