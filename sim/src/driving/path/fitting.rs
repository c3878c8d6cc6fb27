//! Making a line drivable for one hull.
//!
//! The line's corners are rounded first. What is left is the start, where the hull may face any way,
//! and the corners that are too tight for it. Each of those is replaced by the best of many
//! connections, which may swing wide. Only where none has room does the hull go to and fro.

use super::chassis::Chassis;
use super::curve::{Curve, Gear};
use super::dubins;
use super::line::{Node, distance_to_leg, node_where};
use super::rounding::{Flaw, Rounded, round};
use crate::motion::State;

/// How far before a flaw a connection may leave the line, and how far after it rejoin, in radii.
const WINDOWS: [f64; 5] = [0.0, 0.4, 0.9, 1.6, 2.6];
/// How far along the line a hull that sets off may join it, in radii.
const JOINS: [f64; 7] = [0.4, 0.8, 1.4, 2.2, 3.2, 4.5, 6.5];
/// How far a connection may stray from a road.
const STRAY_MAX_M: f64 = 5.0;
/// How far a bulb may stray from a road, in radii.
const BULB_STRAY_MAX: f64 = 1.5;
/// How much more than the line a connection may turn. Any more would be a loop.
const EXTRA_TURNING_RAD: f64 = 2.2;
/// A hull that can pivot does so for a turn of more than this.
const PIVOT_RAD: f64 = 1.75;
const STROKES_MAX: usize = 14;
/// A hull on wheels does not manoeuvre for a goal that is this near.
const ROUGHLY_M: f64 = 1.5;

/// How far a connection may swing away from a turn before it takes it.
#[derive(Clone, Copy)]
enum Swing {
    Plain,
    /// Far enough to turn right round between two lanes that lie side by side.
    Bulb,
}

/// A way back on to the rounded line.
struct Join {
    curve: Curve,
    /// Where it leaves the line, and where it rejoins.
    from_m: f64,
    to_m: f64,
    /// Whether it has room, and keeps to the road if there is one.
    is_good: bool,
    stray_m: f64,
    cost: f64,
}

/// Extends a curve along a line, and sets the nodes' `path_m`.
pub(super) fn fit(chassis: &Chassis, curve: &mut Curve, line: &[Node]) -> Vec<Node> {
    let mut nodes = Vec::with_capacity(line.len() + 1);
    for run in line.chunk_by(|a, b| !a.is_reverse && !b.is_reverse) {
        let mut run = run.to_vec();
        if run[0].is_reverse {
            back_up(chassis, curve, &run[0]);
            run[0].path_m = curve.end_m();
        } else {
            if run.len() == 1 || !nodes.is_empty() {
                run.insert(
                    0,
                    Node {
                        at: curve.end().position,
                        is_via: false,
                        ..run[0]
                    },
                );
            }
            match round(chassis, &mut run) {
                Some(rounded) => Fitting {
                    chassis,
                    line: &run.clone(),
                    rounded,
                    anchors: Vec::new(),
                }
                .run(curve, &mut run),
                None => run.iter_mut().for_each(|node| node.path_m = curve.end_m()),
            }
        }
        nodes.append(&mut run);
    }
    nodes
}

/// Backs straight up to a node. A hull on wheels that is not lined up for that leaves it out.
fn back_up(chassis: &Chassis, curve: &mut Curve, node: &Node) {
    let state = curve.end();
    let away = state.position - node.at;
    let angle_rad = state.turn_to_rad(away);
    if chassis.can_pivot() && away.length() > 0.01 {
        curve.pivot(angle_rad);
    } else if angle_rad.abs() > 0.02 {
        return;
    }
    curve.push(
        Gear::Reverse,
        away.length() * f64::from(chassis.can_reverse),
        0.0,
    );
}

struct Fitting<'a> {
    chassis: &'a Chassis<'a>,
    /// With each node's distance along the rounded line.
    line: &'a [Node],
    rounded: Rounded,
    /// Distances along the rounded line, each with the distance along the fitted curve there.
    anchors: Vec<[f64; 2]>,
}

impl Fitting<'_> {
    fn run(mut self, curve: &mut Curve, nodes: &mut [Node]) {
        let (start, first) = (curve.end(), self.rounded.curve.state_at(0.0));
        self.anchors.push([0.0, curve.end_m()]);
        let is_lined_up = start.position.distance(first.position) < 1e-3
            && start.direction.distance(first.direction) < 1e-5;
        let mut done_m = if is_lined_up {
            0.0
        } else {
            self.set_off(curve, 0.0, 0.0)
        };
        self.anchors.push([done_m, curve.end_m()]);

        for flaw in self.rounded.flaws.clone() {
            if flaw.to_m <= done_m {
                continue;
            }
            match self.way_round(&flaw, done_m) {
                Some(join) => {
                    self.copy(curve, done_m, join.from_m);
                    curve.extend(&join.curve, 0.0, join.curve.end_m());
                    done_m = join.to_m;
                }
                None if flaw.is_drivable => continue,
                None => {
                    let from_m = flaw.from_m.max(done_m);
                    self.copy(curve, done_m, from_m);
                    done_m = self.set_off(curve, from_m, flaw.to_m);
                }
            }
            self.anchors.push([done_m, curve.end_m()]);
        }
        self.copy(curve, done_m, self.rounded.curve.end_m());
        for node in nodes {
            node.path_m = self.fitted_m(node.path_m);
        }
    }

    fn copy(&mut self, curve: &mut Curve, from_m: f64, to_m: f64) {
        curve.extend(&self.rounded.curve, from_m, to_m);
        self.anchors.push([to_m, curve.end_m()]);
    }

    /// The distance along the fitted curve, for one along the rounded line.
    fn fitted_m(&self, rounded_m: f64) -> f64 {
        let next = self
            .anchors
            .partition_point(|[at_m, _]| *at_m < rounded_m)
            .min(self.anchors.len() - 1);
        let ([from_m, fitted_from_m], [to_m, fitted_to_m]) =
            (self.anchors[next.max(1) - 1], self.anchors[next]);
        let part = ((rounded_m - from_m) / (to_m - from_m).max(1e-9)).clamp(0.0, 1.0);
        fitted_from_m + (fitted_to_m - fitted_from_m) * part
    }

    fn node_at(&self, rounded_m: f64) -> Node {
        node_where(self.line, |node| node.path_m, rounded_m)
    }

    /// The best connection past a flaw. On a road, one that brushes something or swings out in a bulb is
    /// still better than a three-point turn, as a map draws a hairpin sharper than it is.
    fn way_round(&self, flaw: &Flaw, done_m: f64) -> Option<Join> {
        let radius_m =
            self.chassis.least_radius_m() * if self.chassis.can_pivot() { 0.75 } else { 1.0 };
        let mut leaves = WINDOWS
            .map(|radii| (flaw.from_m - radii * radius_m).max(done_m))
            .to_vec();
        leaves.dedup();
        let is_forced = self.node_at(flaw.from_m).road.is_some() && !flaw.is_drivable;
        let best_within = |swing: Swing| {
            let mut best = None;
            for &from_m in &leaves {
                let from = self.rounded.curve.state_at(from_m);
                for radii in WINDOWS {
                    self.try_joins(
                        &from,
                        [from_m, flaw.to_m + radii * radius_m],
                        radius_m,
                        swing,
                        &mut best,
                    );
                }
            }
            best
        };
        let plain = best_within(Swing::Plain)
            .filter(|join| join.is_good || is_forced && join.stray_m < 1.5 * STRAY_MAX_M);
        if plain.is_some() || !is_forced {
            return plain;
        }
        let bulb = best_within(Swing::Bulb);
        bulb.filter(|join| join.stray_m < BULB_STRAY_MAX * radius_m)
    }

    /// The best connection from any place near the line at `from_m` on to the line beyond `after_m`.
    fn way_on(&self, from: &State, from_m: f64, after_m: f64) -> Option<Join> {
        let (radius_m, mut best) = (self.chassis.least_radius_m(), None);
        for width in [12.0, 4.0, 1.8, 1.0] {
            for radii in JOINS {
                self.try_joins(
                    from,
                    [from_m, after_m + radii * radius_m],
                    width * radius_m,
                    Swing::Plain,
                    &mut best,
                );
            }
        }
        best
    }

    /// Takes the hull from the end of the curve on to the line, and says how far along the line that is.
    fn set_off(&self, curve: &mut Curve, from_m: f64, after_m: f64) -> f64 {
        let (line, radius_m) = (&self.rounded.curve, self.chassis.least_radius_m());
        let aim = line.state_at(after_m + radius_m).position;
        let turn_rad = |curve: &Curve| curve.end().turn_to_rad(aim - curve.end().position);
        let take = |curve: &mut Curve, join: Join| {
            curve.extend(&join.curve, 0.0, join.curve.end_m());
            join.to_m
        };
        if self.chassis.can_pivot() {
            if turn_rad(curve).abs() < PIVOT_RAD
                && let Some(join) = self
                    .way_on(&curve.end(), from_m, after_m)
                    .filter(|join| join.is_good)
            {
                return take(curve, join);
            }
            let first = line.state_at(from_m);
            if curve.end().position.distance(first.position) < 1e-3 {
                curve.pivot(curve.end().turn_to_rad(first.direction));
                return from_m;
            }
            curve.pivot(turn_rad(curve));
            return match self.way_on(&curve.end(), from_m, after_m) {
                Some(join) => take(curve, join),
                None => self.pivot_on_to(curve, after_m + radius_m),
            };
        }

        let (mut strokes, centre) = (
            curve.part(curve.end_m(), curve.end_m()),
            curve.end().position,
        );
        let (side, mut gear) = (turn_rad(curve).signum(), Gear::Forward);
        if turn_rad(curve).abs() < PIVOT_RAD {
            gear = Gear::Reverse;
        }
        let mut least_bad: Option<(Curve, Join)> = None;
        for _ in 0..STROKES_MAX {
            let state = strokes.end();
            if state.position.distance(line.end().position) < ROUGHLY_M
                && line.end_m() - after_m < 2.0 * radius_m
            {
                curve.extend(&strokes, strokes.start_m(), strokes.end_m());
                return line.end_m();
            }
            if let Some(join) = self.way_on(&state, from_m, after_m) {
                let is_good = join.is_good;
                if is_good
                    || least_bad
                        .as_ref()
                        .is_none_or(|(_, best)| join.cost < best.cost - 1.0)
                {
                    least_bad = Some((strokes.clone(), join));
                }
                if is_good {
                    break;
                }
            }
            let length_m = self
                .stroke_m(&state, gear, side, centre, from_m)
                .min((turn_rad(&strokes).abs() * radius_m).max(2.0));
            strokes.push(gear, length_m, side / radius_m);
            gear = if gear == Gear::Forward {
                Gear::Reverse
            } else {
                Gear::Forward
            };
        }
        match least_bad {
            Some((strokes, join)) => {
                curve.extend(&strokes, strokes.start_m(), strokes.end_m());
                take(curve, join)
            }
            None => self.loop_on_to(curve, after_m + 2.0 * radius_m),
        }
    }

    /// The length of the longest stroke on full lock that has room and stays near a centre.
    fn stroke_m(
        &self,
        from: &State,
        gear: Gear,
        side: f64,
        centre: glam::DVec2,
        near_m: f64,
    ) -> f64 {
        let (radius_m, node) = (self.chassis.least_radius_m(), self.node_at(near_m));
        let has_room = |length_m: &f64| {
            let mut stroke = Curve::new(from, 0.0);
            stroke.push(gear, *length_m, side / radius_m);
            stroke.end().position.distance(centre) < 0.8 * radius_m
                && self.chassis.overlap_m(&stroke, &node) == 0.0
        };
        let lengths = [0.9, 0.7, 0.5, 0.35, 0.2, 0.1].map(|radii| radii * radius_m);
        // Between the walls of a street, the map's room is taken to be a little too small.
        let least_m = if node.road.is_some() {
            0.25 * radius_m
        } else {
            0.0
        };
        let longest_m = lengths
            .into_iter()
            .find(has_room)
            .unwrap_or(0.0)
            .max(least_m);
        longest_m * f64::from(gear == Gear::Forward || self.chassis.can_reverse)
    }

    /// The last resort of a hull that can pivot: straight to a point of the line.
    fn pivot_on_to(&self, curve: &mut Curve, to_m: f64) -> f64 {
        let to_m = to_m.min(self.rounded.curve.end_m());
        let (from, to) = (curve.end(), self.rounded.curve.state_at(to_m));
        curve.pivot(from.turn_to_rad(to.position - from.position));
        curve.push(Gear::Forward, from.position.distance(to.position), 0.0);
        curve.pivot(curve.end().turn_to_rad(to.direction));
        to_m
    }

    /// The last resort of a hull on wheels: the shortest way to a point of the line, room or not.
    fn loop_on_to(&self, curve: &mut Curve, to_m: f64) -> f64 {
        let (from, to_m) = (curve.end(), self.past_flaws(to_m));
        let connections = dubins::between(
            &from,
            &self.rounded.curve.state_at(to_m),
            self.chassis.least_radius_m(),
        );
        if let Some(shortest) = connections
            .iter()
            .min_by(|a, b| a.length_m().total_cmp(&b.length_m()))
        {
            curve.extend(&shortest.curve(&from), 0.0, shortest.length_m());
        }
        to_m
    }

    /// The first place on the line from `at_m` on that is not in a flaw.
    fn past_flaws(&self, at_m: f64) -> f64 {
        let holds = |flaw: &&Flaw| (flaw.from_m..flaw.to_m).contains(&at_m);
        let flaw = self.rounded.flaws.iter().find(holds);
        flaw.map_or(at_m, |flaw| flaw.to_m)
            .min(self.rounded.curve.end_m())
    }

    /// Tries every connection of one radius to one place on the line, and keeps the best so far.
    fn try_joins(
        &self,
        from: &State,
        [from_m, to_m]: [f64; 2],
        radius_m: f64,
        swing: Swing,
        best: &mut Option<Join>,
    ) {
        let (line, to_m) = (&self.rounded.curve, self.past_flaws(to_m));
        let (to, node) = (line.state_at(to_m), self.node_at(from_m.midpoint(to_m)));
        let mut connections = dubins::between(from, &to, radius_m);
        if to_m == line.end_m() {
            connections.extend(dubins::towards(from, to.position, radius_m));
        }
        let turning_rad = line.turning_rad(from_m, to_m)
            + from.turn_to_rad(line.state_at(from_m).direction).abs();
        let turning_max_rad = match swing {
            Swing::Plain => (turning_rad + EXTRA_TURNING_RAD).min(turning_rad.max(5.2) + 0.3),
            Swing::Bulb => turning_rad + 2.0 * EXTRA_TURNING_RAD,
        };
        connections.retain(|connection| connection.turning_rad() < turning_max_rad);
        let mut points = Vec::new();
        for connection in connections {
            let is_better = |cost: f64| best.as_ref().is_none_or(|best| cost < best.cost);
            let mut cost = 0.3 * (connection.length_m() - (to_m - from_m))
                + 3.0 * connection.turning_rad() / radius_m;
            if !is_better(cost) {
                continue;
            }
            if points.is_empty() {
                points.extend(line.states(from_m, to_m, 2.0).map(|state| state.position));
            }
            let curve = connection.curve(from);
            let off_line_m = |state: State| {
                let legs = points
                    .windows(2)
                    .map(|leg| distance_to_leg(state.position, leg[0], leg[1]));
                legs.fold(f64::INFINITY, f64::min)
            };
            let start_m = off_line_m(*from);
            let weight = if node.road.is_some() { 1.0 } else { 0.15 };
            let mut stray_m = 0.0_f64;
            for state in curve.states(0.0, curve.end_m(), 2.0) {
                stray_m = stray_m.max(off_line_m(state));
                if !is_better(cost + stray_m * weight) {
                    break;
                }
            }
            let strays = node.road.is_some() && stray_m > STRAY_MAX_M.max(start_m + 1.0);
            cost += stray_m * weight + 20.0 * f64::from(strays);
            if !is_better(cost) {
                continue;
            }
            let overlap_m = self.chassis.overlap_m(&curve, &node);
            cost += if overlap_m > 0.0 {
                30.0 + overlap_m
            } else {
                0.0
            };
            if is_better(cost) {
                *best = Some(Join {
                    curve,
                    from_m,
                    to_m,
                    is_good: overlap_m == 0.0 && !strays,
                    stray_m,
                    cost,
                });
            }
        }
    }
}
