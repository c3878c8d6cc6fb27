//! A rough route over open country, for a small part of the work of a search over cells.
//!
//! It is the straight line, if that is clear and cheap. Otherwise only a covered route is sketched.
//! The search runs over a lattice of height posts, whose spacing grows with the route's length. It
//! judges the ground only at those posts, but each leg is checked against every wall. It knows no
//! gaps or bridges, and gives up where it would need one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::exposure::EXPOSED;
use super::site::Site;
use crate::geometry::{Point, Rect, Segment};
use crate::patch::POST_M;

/// The lattice has at most this many spacings from the start to the goal.
const STEPS: f64 = 14.0;
/// How far it reaches beyond them, as a part of their distance.
const MARGIN: f64 = 0.3;
/// No route that is longer than this is sketched.
const LONGEST_M: f64 = 6_000.0;
/// A route that is shorter than this spans too few posts to choose between, and goes straight if it can.
const SHORT_M: f64 = 3.0 * POST_M;
/// A straight line whose ground costs no more than this many times level road is good enough.
const GOOD_COST: f64 = 2.2;
/// What the ground that is left to cross is expected to cost.
const EXPECTED_COST: f64 = 2.4;
/// A leg may cost this many times as much as the steps that it replaces.
const TOLERANCE: f64 = 1.05;

/// The corners of a rough route between two points at which the hull can pivot, with both ends.
pub(super) fn sketch(site: Site, line: Segment) -> Option<Vec<Point>> {
    if line.length() > LONGEST_M {
        return None;
    }
    let mut lattice = Lattice::around(site, line);
    let is_short = line.length() < SHORT_M;
    let is_good = is_short || lattice.cost_m(line) <= GOOD_COST * line.length();
    if is_good && lattice.is_clear(line) {
        return Some(vec![line.from, line.to]);
    } else if is_short || !site.is_watched() {
        return None;
    }
    let path = lattice.search(line)?;
    Some(lattice.straighten(&path))
}

struct Lattice<'a> {
    site: Site<'a>,
    /// The height posts from one of its own to the next.
    stride: usize,
    /// Its first column and row, counted from the arena's corner.
    first: [usize; 2],
    /// Its columns and rows.
    counts: [usize; 2],
    /// The cost of the ground at each post, row by row; zero until it is needed.
    costs: Vec<f32>,
}

impl<'a> Lattice<'a> {
    fn around(site: Site<'a>, line: Segment) -> Self {
        let stride = (line.length() / (STEPS * POST_M)) as usize + 1;
        let spacing_m = stride as f64 * POST_M;
        let Rect { min, max } = line.bounds().grown(MARGIN * line.length() + spacing_m);
        let max = max.min(site.terrain.arena().size_m().into());
        let [first, last] = [min, max].map(|it| it.to_array().map(|m| (m / spacing_m) as usize));
        let counts = [0, 1].map(|axis| last[axis] - first[axis] + 1);
        Self {
            site,
            stride,
            first,
            counts,
            costs: vec![0.0; counts[0] * counts[1]],
        }
    }

    fn spacing_m(&self) -> f64 {
        self.stride as f64 * POST_M
    }

    /// A post's column and row among all the arena's height posts.
    fn place(&self, post: usize) -> [usize; 2] {
        let [column, row] = [post % self.counts[0], post / self.counts[0]];
        [column + self.first[0], row + self.first[1]].map(|it| it * self.stride)
    }

    fn point(&self, post: usize) -> Point {
        Point::from(self.place(post).map(|it| it as f64)) * POST_M
    }

    fn nearest(&self, point: Point) -> usize {
        let at = point / self.spacing_m() + 0.5;
        let [column, row] = [0, 1].map(|axis| {
            let index = (at[axis] as usize).saturating_sub(self.first[axis]);
            index.min(self.counts[axis] - 1)
        });
        row * self.counts[0] + column
    }

    /// A post, and those next to it.
    fn neighbourhood(&self, post: usize) -> impl Iterator<Item = usize> + use<> {
        let [columns, rows] = self.counts;
        let around = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
        around(post / columns, rows).flat_map(move |row| {
            around(post % columns, columns).map(move |column| row * columns + column)
        })
    }

    /// Whether the hull can drive along a line, and pivot anywhere on it.
    fn is_clear(&self, line: Segment) -> bool {
        self.site.is_clear_by(line, self.site.rules.free_m, 250.0)
    }

    fn cost(&mut self, post: usize) -> f64 {
        if self.costs[post] == 0.0 {
            let site = self.site;
            let is_seen = site.is_watched() && site.is_post_seen(self.place(post));
            let exposure = f64::from(if is_seen { EXPOSED } else { 1 });
            self.costs[post] = (site.ground_cost(self.point(post)) * exposure) as f32;
            site.charge(2 + 2 * site.rules.request.threats.len());
        }
        self.costs[post].into()
    }

    /// The cost of a line as metres of road, by the posts nearest to it.
    fn cost_m(&mut self, line: Segment) -> f64 {
        let count = (1.5 * line.length() / self.spacing_m()) as u32 + 1;
        let costs = (0..count)
            .map(|nth| self.cost(self.nearest(line.at((f64::from(nth) + 0.5) / f64::from(count)))));
        costs.sum::<f64>() * line.length() / f64::from(count)
    }

    /// A* from one end of a line to the other. A step is checked for walls only once it is taken.
    fn search(&mut self, ends: Segment) -> Option<Vec<Point>> {
        // The ends are numbered after the posts.
        let (start, goal) = (self.costs.len(), self.costs.len() + 1);
        let point = |lattice: &Self, node: usize| match node.checked_sub(start) {
            Some(end) => [ends.from, ends.to][end],
            None => lattice.point(node),
        };
        let mut parents = vec![None; goal + 1];
        // The bits of a step's estimate and of its cost, where it leads, and where from.
        let mut open = BinaryHeap::from([Reverse((0_u32, 0_u32, start as u16, start as u16))]);
        while parents[goal].is_none() {
            let Reverse((_, cost_m, node, parent)) = open.pop()?;
            let [node, parent] = [node, parent].map(usize::from);
            let at = point(self, node);
            if parents[node].is_some() || !self.is_clear(Segment::new(point(self, parent), at)) {
                continue;
            }
            parents[node] = Some(parent);
            self.site.charge(4);
            let is_near = at.distance(ends.to) < 1.6 * self.spacing_m();
            let post = self.nearest(at);
            for next in self.neighbourhood(post).chain(is_near.then_some(goal)) {
                if parents[next].is_none() {
                    let to = point(self, next);
                    let beyond = self.cost(if next == goal { self.nearest(to) } else { next });
                    let step_m = at.distance(to) * self.cost(post).midpoint(beyond);
                    let cost_m = f64::from(f32::from_bits(cost_m)) + step_m;
                    let [estimate, cost_m] = [EXPECTED_COST * to.distance(ends.to), 0.0]
                        .map(|left_m| ((cost_m + left_m) as f32).to_bits());
                    open.push(Reverse((estimate, cost_m, next as u16, node as u16)));
                }
            }
        }
        let nodes = std::iter::successors(Some(goal), |&it| parents[it].filter(|_| it != start));
        let mut path: Vec<_> = nodes.map(|node| point(self, node)).collect();
        path.reverse();
        path.dedup();
        Some(path)
    }

    /// Keeps, from each corner, the furthest point that a leg reaches for no more cost.
    fn straighten(&mut self, path: &[Point]) -> Vec<Point> {
        let mut along_m = vec![0.0];
        for (index, step) in path.windows(2).enumerate() {
            along_m.push(along_m[index] + self.cost_m(Segment::new(step[0], step[1])));
        }
        let (mut corners, mut anchor) = (vec![path[0]], 0);
        while anchor + 1 < path.len() {
            let is_shortcut = |&index: &usize| {
                let leg = Segment::new(path[anchor], path[index]);
                self.cost_m(leg) <= TOLERANCE * (along_m[index] - along_m[anchor])
                    && self.is_clear(leg)
            };
            let furthest = (anchor + 2..path.len()).rev().find(is_shortcut);
            anchor = furthest.unwrap_or(anchor + 1);
            corners.push(path[anchor]);
        }
        corners
    }
}
