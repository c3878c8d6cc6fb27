//! Finds where centre lines meet, and cuts them into edges there.

use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};
use rustc_hash::FxHashMap;

use super::network::{Edge, Network};
use super::profile::Profile;
use crate::coordinates::Arena;
use crate::geometry::{Point, Rect, Segment};

/// Roads end this far inside the arena, so that a hull on one stays in the arena.
const INSET_M: f64 = 4.0;
/// A line without node ids joins another line that passes within this distance of its end.
const SNAP_M: f64 = 1.0;
/// The most points in an edge, so that finding a place on one stays quick.
const MAX_EDGE_POINTS: usize = 256;
/// The most crossings that are found between lines without node ids.
const MAX_CROSSINGS: usize = 4_000_000;

/// A road as a source gives it.
pub(crate) struct CentreLine {
    /// Its properties.
    pub profile: Profile,
    /// Its points.
    pub points: Vec<[f64; 2]>,
    /// The source's id of each point. If this is empty, the line joins others by its geometry.
    pub nodes: Vec<i64>,
}

/// What makes two points of centre lines the same node.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Id(i64),
    Centimetres([i64; 2]),
}

/// Centre lines as lists of shared nodes.
#[derive(Default)]
pub(crate) struct Linework {
    /// Where each node is.
    places: Vec<Point>,
    /// The node that each node was merged into, or the node itself.
    merged: Vec<usize>,
    /// Each line's profile and nodes, and whether it joins others by its geometry.
    lines: Vec<(Profile, Vec<usize>, bool)>,
}

impl Linework {
    /// The parts of the lines that are in the arena, joined where they share a point.
    pub fn new(lines: Vec<CentreLine>, arena: &Arena) -> Self {
        let inside = Rect::new([0.0; 2], arena.size_m()).grown(-INSET_M);
        let (mut linework, mut known) = (Self::default(), FxHashMap::default());
        for line in lines {
            let mut is_open = false;
            for (index, part) in Segment::along(&line.points).enumerate() {
                let Some(range) = part.within(&inside).filter(|[start, end]| start < end) else {
                    is_open = false;
                    continue;
                };
                let mut node = |linework: &mut Self, end: usize| {
                    let at = [part.part(range).from, part.part(range).to][end];
                    let key = match line.nodes.get(index + end) {
                        Some(&id) if range[end] == end as f64 => Key::Id(id),
                        _ => Key::Centimetres(at.to_array().map(|m| (m * 100.0).round() as i64)),
                    };
                    *known.entry(key).or_insert_with(|| linework.add_node(at))
                };
                if !is_open {
                    let first = vec![node(&mut linework, 0)];
                    linework
                        .lines
                        .push((line.profile, first, line.nodes.is_empty()));
                }
                let (next, open) = (node(&mut linework, 1), linework.lines.len() - 1);
                linework.lines[open].1.push(next);
                is_open = range[1] == 1.0;
            }
        }
        linework
    }

    fn add_node(&mut self, at: Point) -> usize {
        self.merged.push(self.places.len());
        self.places.push(at);
        self.places.len() - 1
    }

    fn root(&mut self, mut node: usize) -> usize {
        while self.merged[node] != node {
            self.merged[node] = self.merged[self.merged[node]];
            node = self.merged[node];
        }
        node
    }

    fn segment(&self, (line, index): (usize, usize)) -> Segment {
        let nodes = &self.lines[line].1;
        Segment::new(self.places[nodes[index]], self.places[nodes[index + 1]])
    }

    /// Joins each line without node ids to the lines that it crosses or touches at its own level.
    pub fn join_crossings(&mut self) -> Result<(), String> {
        if !self.lines.iter().any(|line| line.2) {
            return Ok(());
        }
        let lines = self.lines.iter().enumerate();
        let parts: Vec<_> = lines
            .flat_map(|(line, (_, nodes, _))| (0..nodes.len() - 1).map(move |index| (line, index)))
            .collect();
        let entries = parts.iter().map(|&part| {
            let Segment { from, to } = self.segment(part);
            GeomWithData::new(Line::new(from.to_array(), to.to_array()), part)
        });
        let tree = RTree::bulk_load(entries.collect());
        let mut meetings = Vec::new();
        for &own in parts.iter().filter(|part| self.lines[part.0].2) {
            let Rect { min, max } = self.segment(own).bounds().grown(SNAP_M);
            let envelope = rstar::AABB::from_corners(min.into(), max.into());
            for other in tree.locate_in_envelope_intersecting(envelope) {
                meetings.extend(
                    self.meeting(own, other.data)
                        .map(|at| (own, other.data, at)),
                );
            }
            if meetings.len() > MAX_CROSSINGS {
                return Err(format!("the roads cross over {MAX_CROSSINGS} times"));
            }
        }
        meetings.sort_by_key(|meeting| (meeting.0, meeting.1));
        let mut added: FxHashMap<(usize, usize), Vec<usize>> = FxHashMap::default();
        for (own, other, at) in meetings {
            let [a, b] = [own, other].map(|part| {
                let inner = added.entry(part).or_default();
                let ends = &self.lines[part.0].1[part.1..part.1 + 2];
                let mut known = ends.iter().chain(&*inner).copied();
                let near = known.find(|&node| self.places[node].distance(at) <= SNAP_M);
                let node = near.unwrap_or_else(|| self.add_node(at));
                inner.extend(near.is_none().then_some(node));
                self.root(node)
            });
            self.merged[a.max(b)] = a.min(b);
        }
        for (line, (_, nodes, _)) in self.lines.iter_mut().enumerate() {
            for (index, node) in std::mem::take(nodes).into_iter().enumerate() {
                let mut inner = added.remove(&(line, index)).unwrap_or_default();
                let distance_m = |other: usize| self.places[other].distance(self.places[node]);
                inner.sort_by(|&a, &b| distance_m(a).total_cmp(&distance_m(b)));
                nodes.push(node);
                nodes.extend(inner);
            }
        }
        Ok(())
    }

    /// Where one segment crosses another at the same level, or ends its line beside it.
    fn meeting(&self, own: (usize, usize), other: (usize, usize)) -> Option<Point> {
        let [(a, nodes, _), (b, other_nodes, _)] = [&self.lines[own.0], &self.lines[other.0]];
        let shares_node = nodes[own.1..own.1 + 2]
            .iter()
            .any(|node| other_nodes[other.1..other.1 + 2].contains(node));
        if shares_node {
            return None;
        }
        let (part, across) = (self.segment(own), self.segment(other));
        let is_same_level = a.layer == b.layer && a.is_off_ground() == b.is_off_ground();
        let ends = [(own.1 == 0, part.from), (own.1 + 2 == nodes.len(), part.to)];
        let other_ends = [0, other_nodes.len() - 1].map(|end| self.places[other_nodes[end]]);
        let touching = ends.into_iter().find(|&(is_end, at)| {
            is_end
                && own.0 != other.0
                && across.distance_squared(at) <= SNAP_M * SNAP_M
                && (is_same_level || other_ends.iter().any(|end| end.distance(at) <= SNAP_M))
        });
        let crossing = part.crossing(&across).filter(|_| is_same_level);
        touching
            .map(|(_, at)| across.nearest(at))
            .or(crossing.map(|fraction| part.at(fraction)))
    }

    /// Cuts the lines into edges, at every node that is used more than once.
    pub fn into_network(mut self) -> Network {
        let mut lines = std::mem::take(&mut self.lines);
        let mut uses = vec![0u8; self.places.len()];
        // Two nodes in a row at one place would make a segment with no direction.
        for pair in lines.iter().flat_map(|line| line.1.windows(2)) {
            let [a, b] = [self.root(pair[0]), self.root(pair[1])];
            if self.places[a].distance(self.places[b]) < 0.05 {
                self.merged[a.max(b)] = a.min(b);
            }
        }
        for (_, nodes, _) in &mut lines {
            nodes.iter_mut().for_each(|node| *node = self.root(*node));
            nodes.dedup_by(|a, b| self.places[*a] == self.places[*b]);
            for &node in &*nodes {
                uses[node] = uses[node].saturating_add(1);
            }
        }
        let (mut numbers, mut edges) = (FxHashMap::default(), Vec::new());
        for (profile, nodes, _) in lines {
            let mut start = 0;
            for end in 1..nodes.len() {
                // A loop is cut in two, so that no edge starts and ends at one junction.
                let closes_loop = nodes.get(end + 1) == Some(&nodes[start]);
                let is_last = end + 1 == nodes.len() || end - start + 1 == MAX_EDGE_POINTS;
                if uses[nodes[end]] > 1 || is_last || closes_loop {
                    let junctions = [nodes[start], nodes[end]].map(|node| {
                        let next = numbers.len() as u32;
                        *numbers.entry(node).or_insert(next)
                    });
                    let line = nodes[start..=end].iter();
                    let line = line.map(|&node| self.places[node].into()).collect();
                    edges.push(Edge::new(profile, junctions, line));
                    start = end;
                }
            }
        }
        Network::new(edges)
    }
}
