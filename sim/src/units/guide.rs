//! The line that a formation follows: where its leader has been, and where it is going.

use glam::DVec2;
use serde::{Deserialize, Serialize};

/// How much of the line is kept behind the leader, and known ahead of it.
const REACH_M: f64 = 3_000.0;
/// A formation does not open between two gaps that are nearer to each other than this.
const OPENING_MIN_M: f64 = 600.0;
/// A leader this near to the line is on it.
const ON_LINE_M: f64 = 4.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Guide {
    /// Its corners, each with its distance along the line. There is at least one.
    corners: Vec<(f64, DVec2)>,
    /// The way that it runs while it has no length.
    facing: DVec2,
    /// How far along it the leader is.
    pub(super) leader_m: f64,
    /// Where its bridges and gaps begin and end, in order.
    gaps: Vec<[f64; 2]>,
}

impl Guide {
    pub(super) fn new(position: DVec2, facing: DVec2) -> Self {
        Self {
            corners: vec![(0.0, position)],
            facing,
            leader_m: 0.0,
            gaps: Vec::new(),
        }
    }

    /// Moves the leader to where it is now, at most `step_m` further on, and lays its way ahead
    /// anew. The gaps are measured from the leader.
    pub(super) fn advance(
        &mut self,
        position: DVec2,
        step_m: f64,
        ahead: &[DVec2],
        gaps: &[[f64; 2]],
    ) {
        let (along_m, off_m) = self.nearest(position, self.leader_m, self.leader_m + step_m);
        // The corners of its route are kept exactly, as that is where there is room to turn.
        let (kept_m, here) = match off_m < ON_LINE_M {
            true => (along_m, self.at(along_m)),
            false => (self.leader_m, position),
        };
        let last = self.at(kept_m);
        self.corners
            .truncate(self.corners.partition_point(|it| it.0 < kept_m).max(1));
        if off_m >= ON_LINE_M
            || ahead
                .first()
                .is_none_or(|next| !self.runs_through(here, *next))
        {
            self.push(last);
            self.push(here);
        }
        let end = self.corners[self.corners.len() - 1];
        self.leader_m = end.0 + end.1.distance(here);
        for &corner in ahead {
            if self.end_m() < self.leader_m + REACH_M {
                self.push(corner);
            }
        }
        let behind = self
            .corners
            .partition_point(|it| it.0 < self.leader_m - REACH_M);
        self.corners.drain(..behind.saturating_sub(1));
        let passed = self.leader_m - REACH_M..self.leader_m;
        self.gaps
            .retain(|gap| gap[1] > passed.start && gap[0] < passed.end);
        self.gaps
            .iter_mut()
            .for_each(|gap| gap[1] = gap[1].min(passed.end));
        for gap in gaps.iter().map(|gap| gap.map(|m| m + self.leader_m)) {
            match self.gaps.last_mut() {
                Some(last) if gap[0] <= last[1] + OPENING_MIN_M => last[1] = last[1].max(gap[1]),
                _ => self.gaps.push(gap),
            }
        }
    }

    /// Whether the straight way from the last corner to `next` passes through a point.
    fn runs_through(&self, point: DVec2, next: DVec2) -> bool {
        let last = self.corners[self.corners.len() - 1].1;
        last.distance(point) + point.distance(next) < last.distance(next) + 1e-6
    }

    fn push(&mut self, corner: DVec2) {
        let (along_m, last) = self.corners[self.corners.len() - 1];
        if last.distance(corner) > 0.01 {
            self.corners.push((along_m + last.distance(corner), corner));
        }
    }

    /// Whether a saved one can be worked with.
    pub(super) fn is_valid(&self) -> bool {
        let is_near = |it: &(f64, DVec2)| it.0.abs() < 1e12 && it.1.length() < 1e7;
        !self.corners.is_empty()
            && self.corners.iter().all(is_near)
            && self.corners.is_sorted_by_key(|it| it.0)
            && self.leader_m.abs() < 1e12
    }

    pub(super) fn start_m(&self) -> f64 {
        self.corners[0].0
    }

    pub(super) fn end_m(&self) -> f64 {
        self.corners[self.corners.len() - 1].0
    }

    /// The point so far along it. Past either end, the line runs straight on.
    pub(super) fn at(&self, along_m: f64) -> DVec2 {
        const TANGENT_M: f64 = 100.0;
        let (start_m, end_m) = (self.start_m(), self.end_m());
        let inside_m = along_m.clamp(start_m, end_m);
        if inside_m != along_m && along_m.is_finite() {
            let inner_m = (inside_m + TANGENT_M.copysign(inside_m - along_m)).clamp(start_m, end_m);
            let chord = self.at(inside_m.max(inner_m)) - self.at(inside_m.min(inner_m));
            let direction = if chord.length() > 1.0 {
                chord.normalize()
            } else {
                self.facing
            };
            return self.at(inside_m) + direction * (along_m - inside_m);
        }
        let place = self.corners.partition_point(|it| it.0 <= inside_m).max(1);
        let (from_m, from) = self.corners[place - 1];
        match self.corners.get(place) {
            Some(&(_, to)) => from.move_towards(to, inside_m - from_m),
            None => from,
        }
    }

    /// The way that it runs, taken over `span_m` to each side.
    pub(super) fn direction(&self, along_m: f64, span_m: f64) -> DVec2 {
        (self.at(along_m + span_m) - self.at(along_m - span_m)).normalize_or(self.facing)
    }

    /// Its corners between two distances along it.
    pub(super) fn between(&self, from_m: f64, to_m: f64) -> impl Iterator<Item = (f64, DVec2)> {
        let first = self.corners.partition_point(|it| it.0 <= from_m);
        self.corners[first..]
            .iter()
            .copied()
            .take_while(move |it| it.0 < to_m)
    }

    /// How far along it a point is nearest, within a stretch and within its ends, and how near.
    pub(super) fn nearest(&self, point: DVec2, from_m: f64, to_m: f64) -> (f64, f64) {
        let [from_m, to_m] = [from_m, to_m].map(|m| m.clamp(self.start_m(), self.end_m()));
        let mut last = (from_m, self.at(from_m));
        let mut best = (from_m, last.1.distance(point));
        for next in self.between(from_m, to_m).chain([(to_m, self.at(to_m))]) {
            let (direction, length_m) = (next.1 - last.1).normalize_and_length();
            let part_m = (point - last.1).dot(direction).clamp(0.0, length_m);
            let off_m = point.distance(last.1 + direction * part_m);
            if off_m < best.1 {
                best = (last.0 + part_m, off_m);
            }
            last = next;
        }
        best
    }

    /// How far it is along the line to the nearest gap, and to the nearest that is not yet passed.
    pub(super) fn gap_distances_m(&self, along_m: f64) -> (f64, f64) {
        let next = self.gaps.partition_point(|gap| gap[1] < along_m);
        let ahead_m = self
            .gaps
            .get(next)
            .map_or(f64::INFINITY, |gap| (gap[0] - along_m).max(0.0));
        let behind_m = next
            .checked_sub(1)
            .map_or(f64::INFINITY, |last| along_m - self.gaps[last][1]);
        (ahead_m.min(behind_m), ahead_m)
    }
}
