//! Finding a way that keeps to the water.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use cgf_terrain::{BarrierKind, Terrain};
use glam::DVec2;

use crate::catalog::PlatformType;

/// A search has about this many cells along the arena's longer side at most, and opens this many.
const CELLS_ACROSS: f64 = 400.0;
const OPENED_MAX: usize = 40_000;
/// What a metre right beside the shore costs, in metres of open water.
const INSHORE_COST: f64 = 6.0;

/// The water as one ship needs it.
pub(crate) struct Waters<'a> {
    terrain: &'a Terrain,
    /// The least room from the ship's centre to the shore, and the room that it likes to have.
    pub(super) least_m: f64,
    pub(super) room_m: f64,
}

fn point_gap_m(point: DVec2, [a, b]: [DVec2; 2]) -> f64 {
    let part = (point - a).dot(b - a) / a.distance_squared(b).max(1e-12);
    point.distance(a.lerp(b, part.clamp(0.0, 1.0)))
}

fn segment_gap_m(one: [DVec2; 2], other: [DVec2; 2]) -> f64 {
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    if straddles(one, other) && straddles(other, one) {
        return 0.0;
    }
    let gaps = [
        one.map(|it| point_gap_m(it, other)),
        other.map(|it| point_gap_m(it, one)),
    ];
    gaps.into_iter().flatten().fold(f64::MAX, f64::min)
}

impl<'a> Waters<'a> {
    pub(crate) fn new(terrain: &'a Terrain, kind: &PlatformType) -> Self {
        let least_m = libm::hypot(kind.length_m, kind.width_m) / 2.0 + 2.0;
        Self {
            terrain,
            least_m,
            room_m: 2.0 * least_m + kind.turn_radius_m / 2.0,
        }
    }

    /// Whether the ship has room to lie at a point, on any heading.
    pub(crate) fn has_berth(&self, at: DVec2) -> bool {
        self.terrain.arena().contains(at.into())
            && self.terrain.blocked_by(at.into(), 0.0) == Some(BarrierKind::Water)
            && self.gap_m(at, at) >= self.least_m
    }

    /// The least distance from a straight course to the shore, or `room_m` if that is less.
    pub(super) fn gap_m(&self, from: DVec2, to: DVec2) -> f64 {
        let pieces = (from.distance(to) / Terrain::PATCH_M).ceil().max(1.0);
        let mut gap_m = self.room_m;
        for piece in 0..pieces as u32 {
            let [a, b] = [piece, piece + 1].map(|end| from.lerp(to, f64::from(end) / pieces));
            let corners = [a.min(b) - gap_m, a.max(b) + gap_m].map(Into::into);
            self.terrain.barriers(corners, |shore| {
                gap_m = gap_m.min(segment_gap_m([a, b], [shore.from.into(), shore.to.into()]));
            });
            if gap_m == 0.0 {
                break;
            }
        }
        gap_m
    }

    /// The corners of a way between two points, without the first point.
    pub(super) fn way(&self, from: DVec2, to: DVec2) -> Option<Vec<DVec2>> {
        let ends_m = self.gap_m(from, from).min(self.gap_m(to, to));
        if self.gap_m(from, to) >= 0.9 * ends_m {
            return Some(vec![to]);
        }
        let (cells, mut corners, mut anchor) = (self.search(from, to)?, Vec::new(), 0);
        // A short cut may come nearly as close to the shore as the cells that it leaves out.
        let mut kept_m = cells[0].1;
        for next in 1..cells.len() {
            kept_m = kept_m.min(cells[next].1);
            if next > anchor + 1
                && self.gap_m(cells[anchor].0, cells[next].0) < (0.9 * kept_m).max(self.least_m)
            {
                anchor = next - 1;
                kept_m = cells[anchor].1.min(cells[next].1);
                corners.push(cells[anchor].0);
            }
        }
        corners.push(to);
        Some(corners)
    }

    /// A* on a grid that has a point at `from`. Gives each point with its distance from the shore.
    fn search(&self, from: DVec2, to: DVec2) -> Option<Vec<(DVec2, f64)>> {
        let arena = self.terrain.arena();
        let cell_m =
            (DVec2::from(arena.size_m()).max_element() / CELLS_ACROSS).max(self.least_m / 2.0);
        let place = |[x, y]: [i32; 2]| from + DVec2::new(x.into(), y.into()) * cell_m;
        let least_m = self.least_m.min(0.9 * self.gap_m(from, from));
        // Each opened cell's parent, and its distance from the shore.
        let mut opened = BTreeMap::<[i32; 2], ([i32; 2], f64)>::new();
        let mut frontier = BinaryHeap::from([Reverse((0_u64, 0_u64, [0; 2], [0; 2]))]);
        while let Some(Reverse((_, cost, cell, parent))) = frontier.pop() {
            let at = place(cell);
            if opened.contains_key(&cell) || !arena.contains(at.into()) {
                continue;
            }
            let gap_m = self.gap_m(place(parent), at);
            if gap_m <= least_m {
                continue;
            }
            opened.insert(cell, (parent, gap_m));
            if at.distance(to) < 2.0 * cell_m && self.gap_m(at, to) > 0.9 * least_m {
                let chain =
                    std::iter::successors(Some(cell), |it| (*it != [0; 2]).then(|| opened[it].0));
                let mut cells: Vec<_> = chain.map(|it| (place(it), opened[&it].1)).collect();
                cells.reverse();
                cells.push((to, self.gap_m(to, to)));
                return Some(cells);
            } else if opened.len() >= OPENED_MAX {
                break;
            }
            let price = 1.0 + INSHORE_COST * (1.0 - gap_m / self.room_m);
            for [x, y] in [
                [1, 0],
                [1, 1],
                [0, 1],
                [-1, 1],
                [-1, 0],
                [-1, -1],
                [0, -1],
                [1, -1],
            ] {
                let next = [cell[0] + x, cell[1] + y];
                let cost = cost + (100.0 * price * at.distance(place(next))) as u64;
                let hope = cost + (100.0 * place(next).distance(to)) as u64;
                if !opened.contains_key(&next) {
                    frontier.push(Reverse((hope, cost, next, cell)));
                }
            }
        }
        None
    }
}
