//! The ways from one place and heading to another on arcs of one radius (Dubins, 1957).

use std::f64::consts::TAU;

use glam::DVec2;

use super::curve::{Curve, Gear};
use crate::motion::State;

/// Three stretches, each as its length and its clockwise turn for each metre.
#[derive(Clone, Copy, Debug)]
pub(super) struct Connection([(f64, f64); 3]);

impl Connection {
    pub(super) fn length_m(&self) -> f64 {
        self.0.iter().map(|(length_m, _)| length_m).sum()
    }

    /// How far the hull turns, counting left and right alike.
    pub(super) fn turning_rad(&self) -> f64 {
        self.0
            .iter()
            .map(|(length_m, turn_radpm)| length_m * turn_radpm.abs())
            .sum()
    }

    pub(super) fn curve(&self, from: &State) -> Curve {
        let mut curve = Curve::new(from, 0.0);
        for (length_m, turn_radpm) in self.0 {
            curve.push(Gear::Forward, length_m, turn_radpm);
        }
        curve
    }
}

/// The arc that turns a hull from one direction to another. A `side` of 1 turns to the right.
fn arc(from: DVec2, to: DVec2, side: f64, radius_m: f64) -> (f64, f64) {
    let angle_rad = (side * libm::atan2(-from.perp_dot(to), from.dot(to))).rem_euclid(TAU);
    let angle_rad = if angle_rad > TAU - 1e-7 {
        0.0
    } else {
        angle_rad
    };
    (angle_rad * radius_m, side / radius_m)
}

/// The direction and length of the straight between two circles. `shift_m` is how much further to
/// the right of the straight the second centre lies than the first.
fn tangent(first: DVec2, second: DVec2, shift_m: f64) -> Option<(DVec2, f64)> {
    let span = second - first;
    let length_m = (span.length_squared() - shift_m * shift_m).sqrt();
    Some((
        span.rotate(DVec2::new(length_m, shift_m)).try_normalize()?,
        length_m,
    ))
}

/// Every connection of arc, straight and arc, or of three arcs.
pub(super) fn between(from: &State, to: &State, radius_m: f64) -> Vec<Connection> {
    let centre = |state: &State, side: f64| state.position + state.right() * (side * radius_m);
    let mut connections = Vec::new();
    for side in [1.0, -1.0] {
        let first = centre(from, side);
        for last_side in [side, -side] {
            let shift_m = (last_side - side) * radius_m;
            if let Some((along, length_m)) = tangent(first, centre(to, last_side), shift_m) {
                connections.push(Connection([
                    arc(from.direction, along, side, radius_m),
                    (length_m, 0.0),
                    arc(along, to.direction, last_side, radius_m),
                ]));
            }
        }
        let last = centre(to, side);
        let (along, apart_m) = (last - first).normalize_and_length();
        if apart_m > 1e-6 && apart_m < 4.0 * radius_m {
            let height_m = (4.0 * radius_m * radius_m - apart_m * apart_m / 4.0).sqrt();
            for height_m in [height_m, -height_m] {
                let middle = first.midpoint(last) + along.perp() * height_m;
                let [into, out] =
                    [first, last].map(|centre| ((centre - middle) * side).normalize().perp());
                connections.push(Connection([
                    arc(from.direction, into, side, radius_m),
                    arc(into, out, -side, radius_m),
                    arc(out, to.direction, side, radius_m),
                ]));
            }
        }
    }
    connections
}

/// Every connection of an arc and a straight to a point, at which the heading does not matter.
pub(super) fn towards(from: &State, to: DVec2, radius_m: f64) -> Vec<Connection> {
    let connection = |side: f64| {
        let centre = from.position + from.right() * (side * radius_m);
        let (along, length_m) = tangent(centre, to, -side * radius_m)?;
        Some(Connection([
            arc(from.direction, along, side, radius_m),
            (length_m, 0.0),
            (0.0, 0.0),
        ]))
    };
    [1.0, -1.0].into_iter().filter_map(connection).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_connection_ends_at_its_target() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut state = || {
            State::at_rest(
                DVec2::new(random.f64(), random.f64()) * 60.0,
                random.f64() * TAU,
            )
        };
        for _ in 0..500 {
            let (from, to) = (state(), state());
            let connections = between(&from, &to, 10.0);
            assert!(connections.len() >= 2);
            for end in connections
                .iter()
                .map(|connection| connection.curve(&from).end())
            {
                assert!(end.position.distance(to.position) < 1e-3);
                assert!(end.direction.distance(to.direction) < 1e-3);
            }
            for connection in towards(&from, to.position, 10.0) {
                assert!(connection.curve(&from).end().position.distance(to.position) < 1e-3);
            }
        }
    }
}
