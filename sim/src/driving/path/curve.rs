//! Straights, arcs and pivots, end to end.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::motion::State;

/// A pivot counts as this many metres of path for each radian, so that it has a length like any
/// other segment.
pub(in crate::driving) const PIVOT_ARM_M: f64 = 3.0;
/// A segment shorter than this is left out.
const SHORTEST_M: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::driving) enum Gear {
    Forward,
    Reverse,
    /// Turning on the spot.
    Pivot,
}

impl Gear {
    /// How far the hull goes along its own axis for each metre of path.
    pub(in crate::driving) fn sign(self) -> f64 {
        match self {
            Self::Forward => 1.0,
            Self::Reverse => -1.0,
            Self::Pivot => 0.0,
        }
    }
}

/// A stretch of one curvature, driven in one gear.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::driving) struct Segment {
    /// Where it begins, as a distance along the path.
    pub(in crate::driving) start_m: f64,
    pub(in crate::driving) length_m: f64,
    /// The hull's centre at its start.
    position: DVec2,
    /// The way that the hull faces at its start.
    direction: DVec2,
    /// How far the hull turns clockwise for each metre of path.
    pub(in crate::driving) turn_radpm: f64,
    pub(in crate::driving) gear: Gear,
    /// The most speed that its curve and its road allow.
    pub(in crate::driving) limit_mps: f64,
    /// The most speed at its end that leaves the room to slow for all that follows.
    pub(in crate::driving) exit_mps: f64,
}

impl Segment {
    pub(in crate::driving) fn end_m(&self) -> f64 {
        self.start_m + self.length_m
    }

    /// How far the hull turns in the part of it that lies between two distances.
    pub(super) fn turning_rad(&self, from_m: f64, to_m: f64) -> f64 {
        (self.end_m().min(to_m) - self.start_m.max(from_m)).max(0.0) * self.turn_radpm.abs()
    }

    /// The hull, at rest, at a distance along the path.
    pub(in crate::driving) fn state_at(&self, at_m: f64) -> State {
        let (along_m, sign) = (at_m - self.start_m, self.gear.sign());
        let (mut position, mut direction) = (self.position, self.direction);
        if self.turn_radpm == 0.0 {
            position += direction * (sign * along_m);
        } else {
            let (turn, right) = (
                DVec2::from_angle(self.turn_radpm * along_m),
                -direction.perp(),
            );
            position += (direction * turn.y + right * (1.0 - turn.x)) * (sign / self.turn_radpm);
            direction = direction * turn.x + right * turn.y;
        }
        State {
            position,
            direction,
            speed_mps: 0.0,
        }
    }
}

/// Segments that follow each other with no gap and no kink. There is always one, which has no
/// length in a curve that goes nowhere.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(in crate::driving) struct Curve(Vec<Segment>);

impl Curve {
    pub(in crate::driving) fn new(start: &State, start_m: f64) -> Self {
        Self(vec![Segment {
            start_m,
            length_m: 0.0,
            position: start.position,
            direction: start.direction,
            turn_radpm: 0.0,
            gear: Gear::Forward,
            limit_mps: 0.0,
            exit_mps: 0.0,
        }])
    }

    pub(in crate::driving) fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub(super) fn segments_mut(&mut self) -> &mut [Segment] {
        &mut self.0
    }

    pub(in crate::driving) fn start_m(&self) -> f64 {
        self.0[0].start_m
    }

    pub(in crate::driving) fn end_m(&self) -> f64 {
        self.0[self.0.len() - 1].end_m()
    }

    pub(in crate::driving) fn end(&self) -> State {
        self.0[self.0.len() - 1].state_at(self.end_m())
    }

    /// The index of the segment at a distance along the curve, or of the nearest one.
    pub(in crate::driving) fn index_at(&self, at_m: f64) -> usize {
        self.0
            .partition_point(|segment| segment.start_m <= at_m)
            .max(1)
            - 1
    }

    /// The hull at a distance along the curve, or at its nearer end.
    pub(in crate::driving) fn state_at(&self, at_m: f64) -> State {
        let at_m = at_m.min(self.end_m()).max(self.start_m());
        self.0[self.index_at(at_m)].state_at(at_m)
    }

    /// The hull at even steps of at most `step_m`, from one distance to another, both included.
    pub(in crate::driving) fn states(
        &self,
        from_m: f64,
        to_m: f64,
        step_m: f64,
    ) -> impl Iterator<Item = State> {
        let steps = ((to_m - from_m).abs() / step_m).ceil().max(1.0);
        (0..=steps as u32)
            .map(move |step| self.state_at(from_m + (to_m - from_m) * f64::from(step) / steps))
    }

    pub(in crate::driving) fn push(&mut self, gear: Gear, length_m: f64, turn_radpm: f64) {
        let State {
            position,
            direction,
            ..
        } = self.end();
        let direction = direction.normalize();
        self.add(Segment {
            length_m,
            position,
            direction,
            turn_radpm,
            gear,
            ..self.0[0]
        });
    }

    /// Turns on the spot, clockwise.
    pub(super) fn pivot(&mut self, angle_rad: f64) {
        self.push(
            Gear::Pivot,
            angle_rad.abs() * PIVOT_ARM_M,
            angle_rad.signum() / PIVOT_ARM_M,
        );
    }

    /// Goes on along a part of another curve, which must begin where this one ends.
    pub(super) fn extend(&mut self, other: &Self, from_m: f64, to_m: f64) {
        for segment in other.between(from_m, to_m) {
            let start_m = segment.start_m.max(from_m);
            let State {
                position,
                direction,
                ..
            } = segment.state_at(start_m);
            let length_m = segment.end_m().min(to_m) - start_m;
            self.add(Segment {
                length_m,
                position,
                direction,
                ..*segment
            });
        }
    }

    /// A part of the curve, which keeps its distances.
    pub(in crate::driving) fn part(&self, from_m: f64, to_m: f64) -> Self {
        let mut part = Self::new(&self.state_at(from_m), from_m);
        part.extend(self, from_m, to_m);
        part
    }

    fn add(&mut self, segment: Segment) {
        if segment.length_m >= SHORTEST_M {
            let start_m = self.end_m();
            self.0.pop_if(|last| last.length_m == 0.0);
            self.0.push(Segment { start_m, ..segment });
        }
    }

    /// How far the hull turns between two distances, counting left and right alike.
    pub(in crate::driving) fn turning_rad(&self, from_m: f64, to_m: f64) -> f64 {
        let segments = self.between(from_m, to_m).iter();
        segments.map(|it| it.turning_rad(from_m, to_m)).sum()
    }

    /// Whether the hull drives forwards between two distances, and turns through less than a right angle.
    pub(in crate::driving) fn is_gentle(&self, from_m: f64, to_m: f64) -> bool {
        let segments = self.between(from_m, to_m);
        let turning_rad: f64 = segments.iter().map(|it| it.turning_rad(from_m, to_m)).sum();
        turning_rad < FRAC_PI_2 && segments.iter().all(|it| it.gear == Gear::Forward)
    }

    /// The segments that hold the curve between two distances. There is at least one.
    pub(super) fn between(&self, from_m: f64, to_m: f64) -> &[Segment] {
        let rest = &self.0[self.index_at(from_m)..];
        let later = rest[1..].iter().take_while(|it| it.start_m <= to_m);
        &rest[..=later.count()]
    }

    /// Whether a stored curve can be driven.
    pub(super) fn is_valid(&self) -> bool {
        let is_sane = |segment: &Segment| {
            (0.0..1e7).contains(&segment.start_m)
                && (0.0..1e7).contains(&segment.length_m)
                && segment.position.length() < 1e7
                && (segment.direction.length() - 1.0).abs() < 1e-3
                && segment.turn_radpm.abs() < 1e6
                && (0.0..1e4).contains(&segment.limit_mps)
                && (0.0..1e4).contains(&segment.exit_mps)
        };
        !self.0.is_empty()
            && self.0.iter().all(is_sane)
            && self
                .0
                .windows(2)
                .all(|pair| (pair[0].end_m() - pair[1].start_m).abs() < 1e-3)
    }
}
