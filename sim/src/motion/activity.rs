//! An activity: constant acceleration and constant turn rate in plan, in closed form.

use std::f64::consts::TAU;

use cgf_executive::Time;
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// Where a hull is and how fast it goes, in plan, at one instant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    /// Its centre, in arena metres.
    pub(crate) position: DVec2,
    /// The unit vector that it faces.
    pub(crate) direction: DVec2,
    /// Negative when it backs up.
    pub(crate) speed_mps: f64,
}

impl State {
    pub(crate) fn at_rest(position: DVec2, heading_rad: f64) -> Self {
        Self {
            position,
            direction: DVec2::new(libm::sin(heading_rad), libm::cos(heading_rad)),
            speed_mps: 0.0,
        }
    }

    /// The unit vector to its right.
    pub(crate) fn right(&self) -> DVec2 {
        -self.direction.perp()
    }

    /// Clockwise from the y axis, from 0 up to 2π.
    pub(crate) fn heading_rad(&self) -> f64 {
        libm::atan2(self.direction.x, self.direction.y).rem_euclid(TAU)
    }

    /// The clockwise turn, within ±π, that would make it face along `vector`.
    pub(crate) fn turn_to_rad(&self, vector: DVec2) -> f64 {
        libm::atan2(vector.dot(self.right()), vector.dot(self.direction))
    }
}

/// A rectangle along the arena's axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub(crate) low: DVec2,
    pub(crate) high: DVec2,
}

impl Bounds {
    /// The rectangle that holds two points and a margin around them.
    pub(crate) fn around(a: DVec2, b: DVec2, margin_m: f64) -> Self {
        Self {
            low: a.min(b) - margin_m,
            high: a.max(b) + margin_m,
        }
    }

    /// The rectangle that holds some points and a margin around them.
    pub(crate) fn holding(points: impl Iterator<Item = DVec2>, margin_m: f64) -> Self {
        let (low, high) = points.fold((DVec2::MAX, DVec2::MIN), |(low, high), point| {
            (low.min(point), high.max(point))
        });
        Self {
            low: low - margin_m,
            high: high + margin_m,
        }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }
}

/// What a hull does from one decision to the next. Its speed never changes sign on the way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Activity {
    pub(crate) start: Time,
    /// When it must be replaced; never, for a hull at rest.
    pub(crate) end: Time,
    /// The state at its start.
    pub(crate) from: State,
    pub(crate) acceleration_mps2: f64,
    /// Clockwise. On an arc, it is the mean over the activity.
    pub(crate) turn_radps: f64,
    /// If the hull keeps to an arc while its speed changes: its clockwise turn for each metre ahead.
    #[serde(default)]
    pub(crate) arc_radpm: f64,
}

impl Activity {
    /// Going on for ever as in `from`, straight and at one speed.
    pub(crate) fn steady(start: Time, from: State) -> Self {
        Self {
            start,
            end: Time::NEVER,
            from,
            acceleration_mps2: 0.0,
            turn_radps: 0.0,
            arc_radpm: 0.0,
        }
    }

    /// Makes the hull keep to an arc, with this clockwise turn for each metre ahead.
    pub(crate) fn follow_arc(&mut self, turn_radpm: f64) {
        let mean_mps = self.from.speed_mps + 0.5 * self.acceleration_mps2 * self.duration_s();
        self.turn_radps = turn_radpm * mean_mps + 0.0;
        self.arc_radpm = if self.acceleration_mps2 == 0.0 {
            0.0
        } else {
            turn_radpm
        };
    }

    pub(crate) fn speed_at(&self, time: Time) -> f64 {
        self.from.speed_mps + self.acceleration_mps2 * time.seconds_since(self.start)
    }

    /// The rate of turn at the moment when the hull has this speed. It is never zero on an arc.
    pub(crate) fn turn_rate_at(&self, speed_mps: f64) -> f64 {
        match self.arc_radpm {
            0.0 => self.turn_radps,
            _ if speed_mps == 0.0 => 1e-3 * self.turn_radps,
            turn_radpm => turn_radpm * speed_mps,
        }
    }

    /// Whether the hull's centre moves.
    pub(crate) fn travels(&self) -> bool {
        self.from.speed_mps != 0.0 || self.acceleration_mps2 != 0.0
    }

    /// Whether the hull neither travels nor pivots.
    pub(crate) fn is_rest(&self) -> bool {
        !self.travels() && self.turn_radps == 0.0
    }

    pub(crate) fn duration_s(&self) -> f64 {
        self.end.seconds_since(self.start)
    }

    pub(crate) fn state_at(&self, time: Time) -> State {
        self.state_after(time.seconds_since(self.start))
    }

    /// The state `t` seconds after the start.
    pub(crate) fn state_after(&self, t: f64) -> State {
        let (from, a, w) = (&self.from, self.acceleration_mps2, self.turn_radps);
        let v = from.speed_mps;
        let speed_mps = v + a * t;
        if w == 0.0 {
            return State {
                position: from.position + from.direction * ((v + 0.5 * a * t) * t),
                direction: from.direction,
                speed_mps,
            };
        }
        if self.arc_radpm != 0.0 {
            let turn = DVec2::from_angle(self.arc_radpm * (v + 0.5 * a * t) * t);
            return State {
                position: from.position
                    + (from.direction * turn.y + from.right() * (1.0 - turn.x)) / self.arc_radpm,
                direction: (from.direction * turn.x + from.right() * turn.y).normalize(),
                speed_mps,
            };
        }
        // The integrals of (v + at) cos wt and (v + at) sin wt. For a slight turn the closed forms
        // cancel badly, and their series take over.
        let x = w * t;
        let (sin, cos) = libm::sincos(x);
        let (ahead, aside) = if x.abs() < 1e-3 {
            let ahead = v * (1.0 - x * x / 6.0) + a * t * (0.5 - x * x / 8.0);
            let aside = v * (0.5 - x * x / 24.0) + a * t * (1.0 / 3.0 - x * x / 30.0);
            (ahead * t, aside * x * t)
        } else {
            let ahead = speed_mps * sin + a * (cos - 1.0) / w;
            let aside = v - speed_mps * cos + a * sin / w;
            (ahead / w, aside / w)
        };
        State {
            position: from.position + from.direction * ahead + from.right() * aside,
            direction: (from.direction * cos + from.right() * sin).normalize(),
            speed_mps,
        }
    }

    /// The length of the path in the first `t` seconds.
    pub(crate) fn distance_after_m(&self, t: f64) -> f64 {
        ((self.from.speed_mps + 0.5 * self.acceleration_mps2 * t) * t).abs()
    }

    /// When the path is this long, counted from the start and ignoring the end; infinite if never.
    pub(crate) fn seconds_to_cover(&self, distance_m: f64) -> f64 {
        let (v, a) = (self.from.speed_mps, self.acceleration_mps2);
        let backwards = v < 0.0 || (v == 0.0 && a < 0.0);
        seconds_to_close(distance_m, v.abs(), if backwards { -a } else { a })
    }

    /// A rectangle that holds everything within `radius_m` of the path.
    pub(crate) fn sweep(&self, radius_m: f64) -> Bounds {
        let start = self.from.position;
        if !self.travels() {
            return Bounds::around(start, start, radius_m);
        }
        let end = self.state_at(self.end).position;
        if self.turn_radps == 0.0 {
            return Bounds::around(start, end, radius_m);
        }
        // No point of a path is further than half its length from the middle of its chord.
        let middle = start.midpoint(end);
        let length_m = self.distance_after_m(self.duration_s());
        Bounds::around(middle, middle, radius_m + length_m / 2.0)
    }
}

/// When a gap first closes, at a speed and an acceleration towards it; infinite if it never does.
pub(crate) fn seconds_to_close(gap: f64, speed: f64, acceleration: f64) -> f64 {
    if gap <= 0.0 {
        return 0.0;
    }
    // NaN if it turns back before it gets there.
    let mean_speed = (speed + (speed * speed + 2.0 * acceleration * gap).sqrt()) / 2.0;
    if mean_speed > 0.0 {
        gap / mean_speed
    } else {
        f64::INFINITY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_agrees_with_small_steps() {
        for (speed_mps, acceleration_mps2, turn_radps) in [
            (10.0, 0.0, 0.5),
            (0.0, 2.0, -0.3),
            (12.0, -2.5, 2.4e-4),
            (12.0, -2.5, 2.6e-4),
            (-3.0, -1.0, 0.4),
            (5.0, 1.0, 0.0),
        ] {
            let from = State {
                speed_mps,
                ..State::at_rest(DVec2::new(100.0, 200.0), 1.0)
            };
            let activity = Activity {
                acceleration_mps2,
                turn_radps,
                end: Time::from_micros(4_000_000),
                ..Activity::steady(Time::ZERO, from)
            };
            let sweep = activity.sweep(1e-6);
            let mut stepped = from.position;
            for step in 0..40_000 {
                let t = (f64::from(step) + 0.5) * 1e-4;
                let (sin, cos) = (1.0 + turn_radps * t).sin_cos();
                stepped += DVec2::new(sin, cos) * (speed_mps + acceleration_mps2 * t) * 1e-4;
                assert!(sweep.overlaps(&Bounds::around(stepped, stepped, 0.0)));
            }
            let end = activity.state_after(4.0);
            assert!(end.position.distance(stepped) < 1e-6, "{activity:?}");
            let heading_rad = (1.0 + 4.0 * turn_radps).rem_euclid(TAU);
            assert!((end.heading_rad() - heading_rad).abs() < 1e-12);
        }
    }
}
