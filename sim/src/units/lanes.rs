//! A member's lane beside its leader's line.
//!
//! The lane keeps the member's distance to the side wherever the ground between the two is open. Before
//! a barrier it closes in, as far as the leader's own line if need be, so a formation passes every
//! obstacle on one side.

use cgf_terrain::{Mobility, Terrain};
use glam::DVec2;

use super::guide::Guide;
use crate::driving::Node;
use crate::motion::{Bounds, is_drivable};

/// The distance between a lane's nodes, and the most nodes of one lane.
const STEP_M: f64 = 25.0;
const STEPS_MAX: f64 = 2_000.0;
/// A lane closes in or opens out by this much for each metre along the line, at most.
const FUNNEL: f64 = 0.6;
/// A lane that would be nearer to the leader's line than this takes that line.
const MERGED_M: f64 = 6.0;
/// A lane does not open out for fewer steps than this to each side.
const OPENING_STEPS: usize = 2;

pub(super) struct Lane<'a> {
    pub(super) guide: &'a Guide,
    pub(super) terrain: &'a Terrain,
    pub(super) mobility: &'a Mobility,
    /// To the right of the leader's line, where there is room.
    pub(super) aside_m: f64,
}

/// One step of a lane.
struct Step {
    /// On the leader's line.
    node: Node,
    /// The unit vector towards the lane's side.
    outward: DVec2,
    offset_m: f64,
}

impl Step {
    fn at(&self) -> DVec2 {
        self.node.at + self.outward * self.offset_m
    }
}

impl Lane<'_> {
    /// The member's station at a mark, whatever the ground is like.
    pub(super) fn station(&self, mark_m: f64) -> DVec2 {
        let at = self.step(mark_m, self.aside_m.abs()).at();
        let size = DVec2::from(self.terrain.arena().size_m());
        let margin = DVec2::splat(2.0 * self.mobility.half_length_m + 2.0).min(size / 2.0);
        at.clamp(margin, size - margin)
    }

    /// A far lane takes the line's direction over a long stretch, so that it does not swing at every bend.
    fn step(&self, mark_m: f64, offset_m: f64) -> Step {
        let direction = self
            .guide
            .direction(mark_m, (1.5 * self.aside_m.abs()).max(40.0));
        Step {
            node: self.guide.at(mark_m),
            outward: -direction.perp() * self.aside_m.signum(),
            offset_m,
        }
    }

    /// The lane from one mark to another. It has at least one node.
    pub(super) fn line(&self, from_m: f64, to_m: f64) -> Vec<Node> {
        let (first_m, last_m) = (self.guide.start_m(), self.guide.end_m());
        let (start_m, end_m) = (
            from_m.min(to_m).clamp(first_m, last_m),
            to_m.clamp(first_m, last_m),
        );
        let count = match self.aside_m {
            0.0 => 1.0,
            _ => ((end_m - start_m) / STEP_M).ceil().clamp(1.0, STEPS_MAX),
        };
        let marks =
            (0..=count as u32).map(|step| start_m + (end_m - start_m) * f64::from(step) / count);
        let mut steps: Vec<_> = marks.map(|mark_m| self.step(mark_m, 0.0)).collect();
        let rooms: Vec<_> = steps.iter().map(|step| self.room_m(step)).collect();
        for (index, step) in steps.iter_mut().enumerate() {
            let around = &rooms
                [index.saturating_sub(OPENING_STEPS)..rooms.len().min(index + OPENING_STEPS + 1)];
            step.offset_m = around.iter().copied().fold(f64::INFINITY, f64::min);
        }
        self.close_in(&mut steps, (end_m - start_m) / count);

        let mut line = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            if step.offset_m > 0.0 {
                line.push(Node {
                    mark_m: step.node.mark_m,
                    ..Node::new(step.at(), 4.0)
                });
                continue;
            }
            line.push(step.node);
            if let Some(next) = steps.get(index + 1).filter(|next| next.offset_m == 0.0) {
                let is_between = |node: &&Node| {
                    step.node.mark_m < node.mark_m && node.mark_m <= next.node.mark_m
                };
                let first = self
                    .guide
                    .line()
                    .partition_point(|node| node.mark_m <= step.node.mark_m);
                line.extend(
                    self.guide.line()[first..]
                        .iter()
                        .take_while(is_between)
                        .map(|&node| Node {
                            is_via: false,
                            ..node
                        }),
                );
            }
        }
        line.dedup_by(|later, earlier| later.mark_m <= earlier.mark_m);
        // A station before the line's start or beyond its end is used if it can be driven to.
        let (last, station) = (
            line[line.len() - 1].at,
            Node {
                mark_m: to_m,
                ..Node::new(self.station(to_m), 4.0)
            },
        );
        if to_m != end_m && is_drivable(self.terrain, last, station.at, self.mobility) {
            line.truncate(if to_m < end_m { 0 } else { line.len() });
            line.push(station);
        }
        line
    }

    /// How far out the lane can lie at a step, with no barrier between it and the leader's line.
    fn room_m(&self, step: &Step) -> f64 {
        if step.node.road.is_some() || self.aside_m == 0.0 {
            return 0.0;
        }
        let (from, spare_m) = (step.node.at, 2.0 * self.mobility.swing_m());
        let mut room_m = self.aside_m.abs() + spare_m;
        let bounds = Bounds::around(from, from + step.outward * room_m, 0.0);
        self.terrain
            .barriers([bounds.low.into(), bounds.high.into()], |barrier| {
                let [a, b] = [barrier.from, barrier.to].map(|end| DVec2::from(end) - from);
                let [side_a, side_b] = [a, b].map(|end| step.outward.perp_dot(end));
                if side_a * side_b < 0.0 {
                    let out_m = a.lerp(b, side_a / (side_a - side_b)).dot(step.outward);
                    room_m = if out_m > 0.0 {
                        room_m.min(out_m)
                    } else {
                        room_m
                    };
                }
            });
        room_m - spare_m
    }

    /// Closes the lane in until every step of it can be driven.
    fn close_in(&self, steps: &mut [Step], step_m: f64) {
        let mut checked = vec![[0.0; 2]; steps.len()];
        loop {
            let forth = (1..steps.len()).map(|index| (index, index - 1));
            for (index, other) in forth.clone().chain(forth.rev().map(|(a, b)| (b, a))) {
                let offset_m = steps[index]
                    .offset_m
                    .min(steps[other].offset_m + (FUNNEL * step_m).max(MERGED_M));
                steps[index].offset_m = if offset_m < MERGED_M { 0.0 } else { offset_m };
            }
            let mut is_done = true;
            for index in 1..steps.len() {
                let (before, step) = (&steps[index - 1], &steps[index]);
                let offsets = [before.offset_m, step.offset_m];
                if offsets == [0.0; 2] || offsets == checked[index] {
                    continue;
                }
                // On the inside of a sharp bend a lane folds back on itself.
                let leads_on = (step.at() - before.at()).dot(step.outward.perp())
                    * self.aside_m.signum()
                    >= 0.0;
                if leads_on && is_drivable(self.terrain, before.at(), step.at(), self.mobility) {
                    checked[index] = offsets;
                } else {
                    steps[index - 1].offset_m *= 0.7;
                    steps[index].offset_m *= 0.7;
                    is_done = false;
                }
            }
            if is_done {
                return;
            }
        }
    }
}
