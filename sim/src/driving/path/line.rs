//! A line: the corners of a way to go, with what holds at each, before it is made drivable.

use cgf_terrain::{RoadClass, Surface};
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// The speed limit where there is none.
const NO_LIMIT_MPS: f64 = 1_000.0;

/// A point of a line. Its road, limit and narrowness hold from here to the next node.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Node {
    pub(crate) at: DVec2,
    /// How far a curve may cut the corner here.
    pub(crate) cut_m: f64,
    pub(crate) limit_mps: f64,
    /// Whether an oncoming vehicle may have no room to pass.
    pub(crate) is_narrow: bool,
    /// Whether it stands for one of the order's via points.
    pub(crate) is_via: bool,
    /// Whether the hull backs up to it.
    pub(crate) is_reverse: bool,
    /// How far along the route it is. The members of a unit all count along their leader's route.
    pub(crate) mark_m: f64,
    /// How far along the drivable path it is, once there is one.
    pub(crate) path_m: f64,
    pub(crate) road: Option<Lane>,
}

/// The road at a node.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lane {
    /// Zero on the ground, more on bridges and less in tunnels.
    pub(crate) level: f64,
    pub(crate) grade: f64,
    /// The road's height on a bridge or in a tunnel.
    pub(crate) deck_m: Option<f64>,
    pub(crate) surface: Surface,
    pub(crate) class: RoadClass,
    /// The room from the node to the nearest barrier, on the left and on the right.
    pub(crate) room_m: [f64; 2],
    /// Whether the road is clear of the barriers on the ground: over, under or through them.
    pub(crate) is_apart: bool,
}

impl Node {
    /// A corner in open country.
    pub(crate) fn new(at: DVec2, cut_m: f64) -> Self {
        Self {
            at,
            cut_m,
            limit_mps: NO_LIMIT_MPS,
            is_narrow: false,
            is_via: false,
            is_reverse: false,
            mark_m: 0.0,
            path_m: 0.0,
            road: None,
        }
    }

    pub(crate) fn level(&self) -> f64 {
        self.road.map_or(0.0, |road| road.level)
    }

    /// The node that lies a part of the way to the next one.
    pub(crate) fn towards(&self, next: &Self, part: f64) -> Self {
        let mix = |own: f64, theirs: f64| own + (theirs - own) * part;
        let road = self.road.map(|road| {
            let ahead = next.road.unwrap_or(road);
            Lane {
                level: mix(road.level, ahead.level),
                deck_m: road
                    .deck_m
                    .zip(ahead.deck_m)
                    .map(|(own, theirs)| mix(own, theirs)),
                is_apart: road.is_apart || ahead.is_apart,
                ..road
            }
        });
        Self {
            at: self.at.lerp(next.at, part),
            mark_m: mix(self.mark_m, next.mark_m),
            path_m: mix(self.path_m, next.path_m),
            is_via: false,
            is_reverse: false,
            road,
            ..*self
        }
    }
}

/// The node of a line at which a rising measure, such as its mark, has a value; or its nearer end.
pub(crate) fn node_where(line: &[Node], measure: impl Fn(&Node) -> f64, value: f64) -> Node {
    let next = line.partition_point(|node| measure(node) <= value);
    let before = &line[next.max(1) - 1];
    match line.get(next).filter(|_| next > 0) {
        Some(after) => before.towards(
            after,
            (value - measure(before)) / (measure(after) - measure(before)),
        ),
        None => before.towards(before, 0.0),
    }
}

/// The rest of a line from a mark on.
pub(crate) fn line_from(line: &[Node], mark_m: f64) -> Vec<Node> {
    let rest = line
        .iter()
        .filter(|node| node.mark_m > mark_m + 0.01)
        .copied();
    std::iter::once(node_where(line, |node| node.mark_m, mark_m))
        .chain(rest)
        .collect()
}

/// The node of a line that is nearest to a point at some level, and its distance.
pub(crate) fn nearest_node(line: &[Node], point: DVec2, level: f64) -> Option<(Node, f64)> {
    let foot = |pair: &[Node]| {
        let span = pair[1].at - pair[0].at;
        let part = (point - pair[0].at).dot(span) / span.length_squared().max(1e-9);
        let node = pair[0].towards(&pair[1], part.clamp(0.0, 1.0));
        // A road above or below is as good as far away.
        let off_level_m = if (node.level() - level).abs() > 0.7 {
            50.0
        } else {
            0.0
        };
        (node, node.at.distance(point) + off_level_m)
    };
    line.windows(2).map(foot).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// Gives a line's nodes their marks, such that its last node has this one.
pub(crate) fn mark_back_from(line: &mut [Node], mut mark_m: f64) {
    for index in (0..line.len()).rev() {
        line[index].mark_m = mark_m;
        mark_m -= line[index].at.distance(line[index.max(1) - 1].at);
    }
}

/// The indices of the nodes that give a line its shape, to within a tolerance (Douglas and Peucker).
/// A via point or a change of speed limit is always kept.
pub(super) fn corners(line: &[Node], tolerance_m: f64) -> Vec<usize> {
    let is_fixed = |&index: &usize| {
        index + 1 == line.len()
            || line[index].is_via
            || line[index].limit_mps != line[index - 1].limit_mps
    };
    let mut pending: Vec<_> = (1..line.len()).filter(is_fixed).rev().collect();
    let mut kept = vec![0];
    while let (Some(&from), Some(&to)) = (kept.last(), pending.last()) {
        let strays = (from + 1..to).map(|index| {
            (
                distance_to_leg(line[index].at, line[from].at, line[to].at),
                index,
            )
        });
        match strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((stray_m, index)) if stray_m > tolerance_m => pending.push(index),
            _ => kept.extend(pending.pop()),
        }
    }
    kept.dedup_by(|later, earlier| line[*later].at.distance(line[*earlier].at) < 0.01);
    kept
}

pub(super) fn distance_to_leg(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let part = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
    point.distance(from.lerp(to, part.clamp(0.0, 1.0)))
}
