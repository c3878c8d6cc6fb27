//! Rounding a line's corners with arcs, as wide as the room and the neighbouring corners allow.

use glam::DVec2;

use super::chassis::Chassis;
use super::curve::{Curve, Gear};
use super::line::{Node, corners};
use crate::motion::State;

/// How far a line may be straightened, so that a map's small errors give no turns.
const STRAIGHTENING_M: f64 = 0.25;
const WIDEST_RADIUS_M: f64 = 400.0;
/// A hull that can pivot does so rather than take a tighter arc than this part of its usual least.
const PIVOT_SHARE: f64 = 0.15;
/// An arc on a road that is wider than this stays in its lane, and is not checked for room.
const GENTLE_RADIUS_M: f64 = 40.0;

/// A stretch of a rounded line that should be driven in another way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flaw {
    pub(super) from_m: f64,
    pub(super) to_m: f64,
    /// Whether the hull could drive it as it is, if nothing better is found.
    pub(super) is_drivable: bool,
}

/// A line with its corners rounded.
pub(super) struct Rounded {
    pub(super) curve: Curve,
    pub(super) flaws: Vec<Flaw>,
}

/// One corner. Its arc begins and ends `tangent_m` from the node.
#[derive(Clone, Copy, Default)]
struct Corner {
    /// Clockwise.
    angle_rad: f64,
    /// The tangent for each metre of radius.
    ratio: f64,
    tangent_m: f64,
    /// The tangent of the tightest arc that is worth having.
    least_m: f64,
}

/// Rounds a line, and sets each node's `path_m`. Nothing if the line has no length.
pub(super) fn round(chassis: &Chassis, line: &mut [Node]) -> Option<Rounded> {
    let kept = corners(line, STRAIGHTENING_M);
    let points: Vec<_> = kept.iter().map(|&index| line[index].at).collect();
    let legs: Vec<_> = points
        .windows(2)
        .map(|pair| (pair[1] - pair[0]).normalize_and_length())
        .collect();
    let start = State {
        position: points[0],
        direction: legs.first()?.0,
        speed_mps: 0.0,
    };

    let mut arcs = vec![Corner::default(); kept.len()];
    for index in 1..legs.len() {
        arcs[index] = Corner::new(
            chassis,
            legs[index - 1].0,
            legs[index].0,
            line[kept[index]].cut_m,
        );
    }
    for (index, &(_, length_m)) in legs.iter().enumerate() {
        share(&mut arcs[index..index + 2], length_m);
    }

    let mut rounded = Rounded {
        curve: Curve::new(&start, 0.0),
        flaws: Vec::new(),
    };
    line[0].path_m = 0.0;
    for (index, &(_, length_m)) in legs.iter().enumerate() {
        let (from, to) = (kept[index], kept[index + 1]);
        let (before, corner) = (arcs[index], &mut arcs[index + 1]);
        let is_clear = corner.make_room(chassis, &line[to], legs[index].0);
        rounded.curve.push(
            Gear::Forward,
            length_m - before.tangent_m - corner.tangent_m,
            0.0,
        );
        let from_m = rounded.curve.end_m();
        corner.add_to(chassis, &mut rounded.curve);
        let to_m = rounded.curve.end_m();

        let is_tight =
            corner.angle_rad != 0.0 && corner.radius_m() < 0.999 * chassis.least_radius_m();
        let is_on_road = line[to].road.is_some();
        let is_flawed = match chassis.can_pivot() {
            true => {
                is_on_road
                    && corner.angle_rad.abs() > 0.2
                    && corner.radius_m() < 0.7 * chassis.least_radius_m()
            }
            false => is_tight || !is_clear,
        };
        if is_flawed {
            let is_drivable = chassis.can_pivot() || is_on_road && !is_tight;
            rounded.note(
                Flaw {
                    from_m,
                    to_m,
                    is_drivable,
                },
                chassis.least_radius_m() / 2.0,
            );
        }
        let (first_m, last_m) = (line[from].path_m, from_m.midpoint(to_m));
        for between in from + 1..=to {
            let part = (line[between].at.distance(points[index]) / length_m).min(1.0);
            line[between].path_m =
                (first_m + (last_m - first_m) * part).max(line[between - 1].path_m);
        }
    }
    for node in &mut line[kept[kept.len() - 1]..] {
        node.path_m = rounded.curve.end_m();
    }
    Some(rounded)
}

impl Rounded {
    /// Notes a flaw, as part of the last one if the two are near.
    fn note(&mut self, flaw: Flaw, near_m: f64) {
        match self.flaws.last_mut() {
            Some(last) if flaw.from_m - last.to_m < near_m => {
                last.to_m = flaw.to_m;
                last.is_drivable &= flaw.is_drivable;
            }
            _ => self.flaws.push(flaw),
        }
    }
}

impl Corner {
    fn new(chassis: &Chassis, inward: DVec2, onward: DVec2, cut_m: f64) -> Self {
        let angle_rad = libm::atan2(-inward.perp_dot(onward), inward.dot(onward));
        if angle_rad.abs() < 1e-9 {
            return Self::default();
        }
        let half = DVec2::from_angle(angle_rad.abs().min(3.1) / 2.0);
        // How far an arc passes from the corner, for each metre of its radius.
        let cut = (1.0 / half.x - 1.0).max(1e-12);
        let usual_m = chassis.least_radius_m();
        // A very sharp corner would be cut by many times the radius.
        let least_m = usual_m.min(cut_m.max(0.45 * usual_m) / cut);
        let radius_m = (cut_m / cut).min(WIDEST_RADIUS_M).max(least_m);
        let ratio = half.y / half.x;
        Self {
            angle_rad,
            ratio,
            tangent_m: radius_m * ratio,
            least_m: least_m * ratio,
        }
    }

    fn radius_m(&self) -> f64 {
        self.tangent_m / self.ratio
    }

    fn is_pivot(&self, chassis: &Chassis) -> bool {
        self.tangent_m == 0.0
            || chassis.can_pivot() && self.radius_m() < PIVOT_SHARE * chassis.least_radius_m()
    }

    fn add_to(&self, chassis: &Chassis, curve: &mut Curve) {
        if self.angle_rad == 0.0 {
            return;
        }
        if self.is_pivot(chassis) || self.angle_rad.abs() > 3.1 {
            curve.push(Gear::Forward, self.tangent_m, 0.0);
            curve.pivot(self.angle_rad);
            curve.push(Gear::Forward, self.tangent_m, 0.0);
        } else {
            let radius_m = self.radius_m();
            curve.push(
                Gear::Forward,
                radius_m * self.angle_rad.abs(),
                self.angle_rad.signum() / radius_m,
            );
        }
    }

    /// Tightens the arc until the hull has room on it, and says whether it has.
    fn make_room(&mut self, chassis: &Chassis, node: &Node, inward: DVec2) -> bool {
        let is_in_lane = node
            .road
            .is_some_and(|road| road.is_apart || self.radius_m() > GENTLE_RADIUS_M);
        if self.angle_rad == 0.0 || is_in_lane || node.road.is_some() && chassis.can_pivot() {
            return true;
        }
        loop {
            let position = node.at - inward * self.tangent_m;
            let mut arc = Curve::new(
                &State {
                    position,
                    direction: inward,
                    speed_mps: 0.0,
                },
                0.0,
            );
            self.add_to(chassis, &mut arc);
            if chassis.overlap_m(&arc, node) == 0.0 {
                return true;
            }
            let least_m = if chassis.can_pivot() {
                0.0
            } else {
                self.least_m
            };
            if self.tangent_m <= least_m || self.is_pivot(chassis) {
                return false;
            }
            self.tangent_m = (self.tangent_m / 2.0).max(least_m);
        }
    }
}

/// Makes two corners' arcs fit on the leg between them. Each gets its least tangent first.
fn share(ends: &mut [Corner], length_m: f64) {
    let wanted_m = ends[0].tangent_m + ends[1].tangent_m;
    if wanted_m <= length_m {
        return;
    }
    let least_m = |end: &Corner| end.least_m.min(end.tangent_m);
    let needed_m = least_m(&ends[0]) + least_m(&ends[1]);
    for end in ends {
        end.tangent_m = match needed_m >= length_m {
            true => least_m(end) * length_m / needed_m,
            false => {
                least_m(end)
                    + (end.tangent_m - least_m(end)) * (length_m - needed_m) / (wanted_m - needed_m)
            }
        };
    }
}
