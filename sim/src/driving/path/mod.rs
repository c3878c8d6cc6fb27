//! A path: the exact curve that a hull will drive, with the speeds that suit it.
//!
//! A path never changes. A driver that goes another way makes a new one, which begins with the part
//! of the old one that it needs to stop in.

mod chassis;
mod curve;
mod dubins;
mod fitting;
mod footprint;
mod line;
mod rounding;

use serde::{Deserialize, Serialize};

use crate::motion::{Hull, State};
use curve::Segment;

pub(super) use chassis::Chassis;
pub(super) use curve::{Curve, Gear, PIVOT_ARM_M};
pub(super) use footprint::Footprint;
pub(crate) use line::{Lane, Node, line_from, mark_back_from, nearest_node, node_where};

/// The sideways acceleration that a driver accepts in a curve.
const SIDEWAYS_MPS2: f64 = 2.0;
/// A driver feels a curve over this distance, so a small correction of course costs no speed.
const FELT_M: f64 = 10.0;
/// The speed of backing up, and of going to and fro.
pub(super) const REVERSING_MPS: f64 = 2.5;
/// How much of the old path a new one keeps behind the hull, to back up along.
const HISTORY_M: f64 = 250.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Path {
    pub(super) curve: Curve,
    /// The line that it follows, in order of `path_m`. There is at least one node.
    nodes: Vec<Node>,
}

impl Path {
    /// Reads the start of the path ahead of its use.
    pub(super) fn prefetch(&self) {
        let segments = self.curve.segments().iter().take(8).map(|it| it.start_m);
        let nodes = self.nodes.iter().take(8).map(|it| it.path_m);
        std::hint::black_box(segments.chain(nodes).sum::<f64>());
    }

    /// The path of a hull that goes straight on for a distance; backwards, if that is negative.
    pub(super) fn straight(chassis: &Chassis, state: &State, node: Node, distance_m: f64) -> Self {
        let mut curve = Curve::new(state, 0.0);
        let gear = if distance_m < 0.0 {
            Gear::Reverse
        } else {
            Gear::Forward
        };
        curve.push(gear, distance_m.abs(), 0.0);
        let mut path = Self {
            curve,
            nodes: vec![Node {
                at: state.position,
                path_m: 0.0,
                ..node
            }],
        };
        path.set_speeds(chassis);
        path
    }

    /// This path up to `end_m`, and from there along a line, if one is given. The hull is at `at_m`.
    pub(super) fn continued(
        &self,
        chassis: &Chassis,
        at_m: f64,
        end_m: f64,
        line: &[Node],
    ) -> Self {
        let (start_m, end_m) = (
            (at_m - HISTORY_M).max(self.curve.start_m()),
            end_m.min(self.end_m()),
        );
        let mut curve = self.curve.part(start_m.min(end_m), end_m);
        let inner = self
            .nodes
            .iter()
            .filter(|node| start_m < node.path_m && node.path_m < end_m);
        let ends = [start_m.min(end_m), end_m].map(|path_m| Node {
            at: self.curve.state_at(path_m).position,
            path_m,
            ..self.node_at(path_m)
        });
        let mut nodes: Vec<_> = std::iter::once(&ends[0])
            .chain(inner)
            .chain([&ends[1]])
            .copied()
            .collect();
        if let Some(first) = line.first() {
            for node in &mut nodes {
                (node.mark_m, node.is_via) = (first.mark_m - (end_m - node.path_m), false);
            }
            nodes.extend(fitting::fit(chassis, &mut curve, line));
        }
        let mut path = Self { curve, nodes };
        path.set_speeds(chassis);
        path
    }

    pub(super) fn end_m(&self) -> f64 {
        self.curve.end_m()
    }

    pub(super) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The nodes beyond a distance along the path.
    pub(super) fn nodes_after(&self, at_m: f64) -> &[Node] {
        &self.nodes[self.nodes.partition_point(|node| node.path_m <= at_m)..]
    }

    /// What holds at a distance along the path.
    pub(super) fn node_at(&self, at_m: f64) -> Node {
        node_where(&self.nodes, |node| node.path_m, at_m)
    }

    pub(super) fn footprint_at(&self, at_m: f64, hull: Hull) -> Footprint {
        Footprint {
            state: self.curve.state_at(at_m),
            hull,
            level: Some(self.node_at(at_m).level()),
        }
    }

    /// The part between two distances, in which places are quick to find.
    pub(super) fn stretch(&self, from_m: f64, to_m: f64) -> Stretch<'_> {
        let first = (self.nodes.len() - self.nodes_after(from_m).len()).max(1) - 1;
        let within = self.nodes[first..]
            .iter()
            .take_while(|it| it.path_m <= to_m);
        let nodes = &self.nodes[first..(first + within.count() + 1).min(self.nodes.len())];
        Stretch {
            segments: self.curve.between(from_m, to_m),
            nodes,
            is_on_the_ground: nodes.iter().all(|node| node.level() == 0.0),
        }
    }

    /// How far a hull can go from one distance towards another before it comes within a margin of
    /// something. A hull that is that near already can go on as long as it comes no nearer.
    pub(super) fn clear_until_m(
        &self,
        hull: Hull,
        [from_m, to_m]: [f64; 2],
        thing: &Footprint,
        margin_m: f64,
    ) -> Option<f64> {
        const STEP_MIN_M: f64 = 0.2;
        let (sign, mut at_m) = ((to_m - from_m).signum(), from_m);
        let mut gap_m = self.footprint_at(at_m, hull).gap_m(thing);
        let margin_m = margin_m.min(gap_m - 0.02).max(gap_m.min(0.05) - 0.02);
        let mut step_max_m = f64::INFINITY;
        while (to_m - at_m) * sign > 0.0 {
            // In a turn a corner of the hull moves faster than its centre.
            let mut step_m = (gap_m - margin_m).max(STEP_MIN_M);
            let ahead_m = at_m + sign * step_m;
            let swing_m =
                hull.radius_m() * self.curve.turning_rad(at_m.min(ahead_m), at_m.max(ahead_m));
            step_m = (step_m - swing_m.min(2.0 * hull.radius_m()))
                .max(step_m / 6.0)
                .max(STEP_MIN_M / 2.0);
            step_m = step_m.min(step_max_m).min((to_m - at_m).abs());
            let next_m = at_m + sign * step_m;
            match self.footprint_at(next_m, hull).gap_m(thing) {
                next_gap_m if next_gap_m >= margin_m => (at_m, gap_m) = (next_m, next_gap_m),
                _ if step_m <= STEP_MIN_M => return Some(at_m),
                // A long step may end just inside the margin, and says nothing of where that begins.
                _ => step_max_m = step_m / 2.0,
            }
        }
        None
    }

    /// Gives each segment its limit, and works back from the end to the speed at each joint.
    fn set_speeds(&mut self, chassis: &Chassis) {
        let (nodes, mut next) = (&self.nodes, None::<(Gear, f64)>);
        let felt_m = |segment: &Segment| {
            let spare_m = (FELT_M - segment.length_m).max(0.0) / 2.0;
            let turning_rad = self
                .curve
                .turning_rad(segment.start_m - spare_m, segment.end_m() + spare_m);
            (segment.length_m.max(FELT_M) / turning_rad).max(1.0 / segment.turn_radpm.abs())
        };
        let radii: Vec<_> = self.curve.segments().iter().rev().map(felt_m).collect();
        for (segment, felt_m) in self.curve.segments_mut().iter_mut().rev().zip(radii) {
            let first = nodes
                .partition_point(|node| node.path_m <= segment.start_m + 0.01)
                .max(1)
                - 1;
            let later = nodes[first + 1..]
                .iter()
                .take_while(|node| node.path_m < segment.end_m() - 0.01);
            let road_mps = later.fold(nodes[first].limit_mps, |least, node| {
                least.min(node.limit_mps)
            });
            let radius_m = 1.0 / segment.turn_radpm.abs();
            let curve_mps = (SIDEWAYS_MPS2 * felt_m)
                .sqrt()
                .min(chassis.turn_radps * radius_m);
            segment.limit_mps = road_mps.min(curve_mps);
            segment.exit_mps = match next {
                Some((gear, entry_mps)) if gear == segment.gear => entry_mps.min(segment.limit_mps),
                _ => 0.0,
            };
            let slowing =
                segment.exit_mps * segment.exit_mps + 2.0 * chassis.braking_mps2 * segment.length_m;
            next = Some((segment.gear, slowing.sqrt().min(segment.limit_mps)));
        }
    }

    /// Whether a stored path can be driven.
    pub(super) fn is_valid(&self) -> bool {
        self.curve.is_valid()
            && !self.nodes.is_empty()
            && self.nodes.iter().all(|node| {
                node.at.length() < 1e7 && node.path_m.abs() < 1e7 && node.mark_m.abs() < 1e9
            })
    }
}

/// A short part of a path.
pub(super) struct Stretch<'a> {
    segments: &'a [Segment],
    nodes: &'a [Node],
    is_on_the_ground: bool,
}

impl Stretch<'_> {
    pub(super) fn turning_rad(&self, from_m: f64, to_m: f64) -> f64 {
        let segments = self.segments.iter();
        segments.map(|it| it.turning_rad(from_m, to_m)).sum()
    }

    pub(super) fn footprint_at(&self, at_m: f64, hull: Hull) -> Footprint {
        let segment = self.segments.iter().rfind(|it| it.start_m <= at_m);
        Footprint {
            state: segment.unwrap_or(&self.segments[0]).state_at(at_m),
            hull,
            level: Some(match self.is_on_the_ground {
                true => 0.0,
                false => node_where(self.nodes, |node| node.path_m, at_m).level(),
            }),
        }
    }
}
