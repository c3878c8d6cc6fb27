//! A search from tile to tile, which picks the corridor for the wavefront.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::request::Preference;
use super::site::Site;
use super::survey::{Survey, Surveyed};
use crate::tile::{BEST_PACE, CELL_M, Cell, SIDE};

/// The most nodes that a search can hold.
const MAX_NODES: usize = 4 << 20;
/// How much worse than the best ground a covered route expects. Exposed ground costs so much that the
/// search would otherwise try all the hidden ground for kilometres around.
const HIDING_EXCESS: f64 = 0.8;

/// A cell at which a search can start or end, and the cost of using it, as cells times pace.
pub(super) type Terminal = (Cell, f32);

/// How a step of a search turned out.
pub(super) enum Progress<T> {
    Searching,
    Found(T),
    /// Everything that can be reached has been tried.
    Exhausted,
    TooLarge,
}

/// The cells at which a path enters each tile, and which of the terminals it joins.
pub(super) struct Corridor {
    /// The index of its source.
    pub source: usize,
    /// The index of its target.
    pub target: usize,
    /// The cells, from the target back to the source.
    pub cells: Vec<Cell>,
}

/// A way into a tile.
#[derive(Clone, Copy)]
struct Node {
    /// The cell that it leads to.
    cell: Cell,
    /// The cost of getting there.
    cost: f32,
    /// The node before it; a source's is itself.
    parent: u32,
    /// Whether it has been expanded.
    is_closed: bool,
}

/// A* over the exits of tiles. Its connections are exact and its costs are estimates.
pub(super) struct Coarse {
    /// The sources, then the targets, then the exits met so far.
    nodes: Vec<Node>,
    /// The node of each exit, by its key.
    known: FxHashMap<u64, u32>,
    /// The bits of each open node's estimate, and the node; the latest goes first in a tie.
    open: BinaryHeap<(Reverse<u32>, u32)>,
    /// How many sources there are.
    source_count: usize,
    /// Where it can end.
    targets: Vec<Terminal>,
    /// What each cell of distance that is left is expected to cost.
    expected_pace: f32,
}

impl Coarse {
    /// Neither list may be empty, and the first target is the cheapest, which is aimed at.
    pub fn new(sources: &[Terminal], targets: &[Terminal], site: Site) -> Self {
        // Expecting worse than the best ground narrows the search, which matters more the longer it is.
        let distance_m = sources[0].0.distance(targets[0].0) * CELL_M;
        let excess = (distance_m / 27_000.0)
            .min(0.3 + distance_m / 200_000.0)
            .clamp(0.1, 0.75);
        let share = if site.rules.request.preference == Preference::Short {
            0.25
        } else {
            1.0
        };
        let excess = if site.is_hiding() {
            HIDING_EXCESS
        } else {
            excess * share
        };
        let expected_pace = (f64::from(BEST_PACE) * (1.0 + excess)) as f32;
        let ends = sources
            .iter()
            .copied()
            .chain(targets.iter().map(|&(cell, _)| (cell, f32::INFINITY)));
        let nodes = ends.zip(0..).map(|((cell, cost), parent)| Node {
            cell,
            cost,
            parent,
            is_closed: false,
        });
        let (known, open) = Default::default();
        let (source_count, targets) = (
            sources.len(),
            targets
                .iter()
                .map(|&(cell, cost)| (cell, cost - targets[0].1))
                .collect(),
        );
        let mut search = Self {
            nodes: nodes.collect(),
            known,
            open,
            source_count,
            targets,
            expected_pace,
        };
        (0..source_count as u32).for_each(|index| search.push(index));
        search
    }

    fn push(&mut self, index: u32) {
        let Node { cell, cost, .. } = self.nodes[index as usize];
        let estimate = cost + cell.distance(self.targets[0].0) as f32 * self.expected_pace;
        self.open.push((Reverse(estimate.to_bits()), index));
    }

    fn relax(&mut self, index: u32, offer: Node) {
        let node = &mut self.nodes[index as usize];
        if !node.is_closed && offer.cost < node.cost {
            *node = offer;
            self.push(index);
        }
    }

    /// Expands one node.
    pub fn step(&mut self, site: Site, survey: &mut Survey) -> Progress<Corridor> {
        site.charge(1);
        let Some((_, parent)) = self.open.pop() else {
            return Progress::Exhausted;
        };
        let Node {
            cell,
            cost,
            is_closed,
            ..
        } = self.nodes[parent as usize];
        if is_closed {
            return Progress::Searching;
        }
        self.nodes[parent as usize].is_closed = true;
        let target = (parent as usize).wrapping_sub(self.source_count);
        if target < self.targets.len() {
            return Progress::Found(self.backtrack(parent as usize, target));
        }
        let Some(surveyed) = survey.tile(site, cell.tile()) else {
            return Progress::Searching;
        };
        let tile = &surveyed.tile;
        site.charge(2 + tile.exits.len() / 2);
        let entry = cell.index();
        let offer = |cell, index, extra| Node {
            cell,
            cost: cost + across(&surveyed, entry, index) + extra,
            parent,
            is_closed,
        };
        for exit in tile
            .exits
            .iter()
            .filter(|exit| tile.parts[usize::from(exit.from)] == tile.parts[entry])
        {
            let index = match self.known.entry(exit.key) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(vacant) => {
                    self.nodes.push(Node {
                        cell,
                        cost: f32::INFINITY,
                        parent,
                        is_closed,
                    });
                    *vacant.insert(self.nodes.len() as u32 - 1)
                }
            };
            if !self.nodes[index as usize].is_closed {
                self.relax(index, offer(exit.to, exit.from.into(), exit.cost));
            }
        }
        for target in 0..self.targets.len() {
            let (end, extra) = self.targets[target];
            if end.tile() == cell.tile() && tile.parts[end.index()] == tile.parts[entry] {
                self.relax(
                    (self.source_count + target) as u32,
                    offer(end, end.index(), extra),
                );
            }
        }
        if self.nodes.len() > MAX_NODES {
            Progress::TooLarge
        } else {
            Progress::Searching
        }
    }

    fn backtrack(&self, mut index: usize, target: usize) -> Corridor {
        let mut cells = vec![self.nodes[index].cell];
        while self.nodes[index].parent as usize != index {
            index = self.nodes[index].parent as usize;
            cells.push(self.nodes[index].cell);
        }
        Corridor {
            source: index,
            target,
            cells,
        }
    }
}

/// An estimate of the cost between two cells of one part of a tile.
fn across(tile: &Surveyed, from: usize, to: usize) -> f32 {
    let [a, b] = [from, to].map(|index| Cell::in_tile([0; 2], index));
    let worse_end = u32::from(tile.pace(from).max(tile.pace(to)));
    let sample = |eighths: i32| {
        let mix = |a: i32, b: i32| (a * (8 - eighths) + b * eighths + 4) / 8;
        match tile.pace((mix(a.1, b.1) * SIDE + mix(a.0, b.0)) as usize) {
            0 => 2 * worse_end,
            pace => pace.into(),
        }
    };
    let mean = (sample(1) + sample(3) + sample(5) + sample(7)) as f32 / 4.0;
    // Two ends on a road are most likely joined by it, even if it bends away from the straight line.
    let is_road = worse_end < u32::from(BEST_PACE) * 11 / 8;
    a.distance(b) as f32
        * if is_road {
            mean.min(worse_end as f32 * 1.05)
        } else {
            mean
        }
}
