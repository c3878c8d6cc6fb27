//! Lines along roads and across country, from what the terrain's planners give.

use cgf_terrain::{RoadClass, RoadFlow, RoadPoint, RoadUser, Route};
use glam::DVec2;

use super::path::{Lane, Node};
use crate::kernel::keywords;

/// The room that a hull leaves between itself and the centre line.
const CENTRE_MARGIN_M: f64 = 0.5;
/// The room that it leaves to a wall beside the road.
const WALL_MARGIN_M: f64 = 0.35;
/// How far a lane moves sideways for each metre along the road, at most.
const DRIFT: f64 = 0.08;

keywords! {
    /// The side of the road that traffic keeps to.
    TrafficSide, "side of the road" {
        Right = "right",
        Left = "left",
    }
}

impl TrafficSide {
    /// 1 for the right, and -1 for the left.
    pub(super) fn sign(self) -> f64 {
        match self {
            Self::Right => 1.0,
            Self::Left => -1.0,
        }
    }
}

/// How far from the centre line, towards its own side, a user would like to be.
fn usual_offset_m(point: &RoadPoint, user: &RoadUser) -> f64 {
    let half_m = user.mobility.half_width_m;
    let own_side_m = (half_m + CENTRE_MARGIN_M).max(point.width_m / 4.0);
    match point.flow {
        _ if user.on_foot && point.class < RoadClass::Track => point.width_m / 2.0 + 1.0,
        _ if user.on_foot => own_side_m,
        // A track has one pair of ruts.
        _ if point.class >= RoadClass::Track => 0.0,
        RoadFlow::OneWay => (point.width_m / 2.0 - half_m).clamp(0.0, own_side_m),
        _ => own_side_m,
    }
}

/// The line that keeps a user to its side of some roads. Between walls it moves towards the middle.
pub(crate) fn along_road(points: &[RoadPoint], user: &RoadUser, side: TrafficSide) -> Vec<Node> {
    let mut points = points.to_vec();
    points.dedup_by(|later, earlier| DVec2::from(later.at).distance(earlier.at.into()) < 0.05);
    let centre: Vec<_> = points.iter().map(|point| DVec2::from(point.at)).collect();
    let (half_m, own) = (
        user.mobility.half_width_m,
        usize::from(side == TrafficSide::Right),
    );
    let wanted_m = |point: &RoadPoint| {
        let [most_m, least_m] = [
            point.room_m[own] - half_m - WALL_MARGIN_M,
            half_m + WALL_MARGIN_M - point.room_m[1 - own],
        ];
        match least_m <= most_m {
            true => usual_offset_m(point, user).clamp(least_m, most_m),
            false => least_m.midpoint(most_m),
        }
    };
    let mut offsets: Vec<_> = points.iter().map(wanted_m).collect();
    let forth = (1..points.len()).map(|index| (index, index - 1));
    for (index, other) in forth.clone().chain(forth.rev().map(|(a, b)| (b, a))) {
        offsets[index] =
            offsets[index].min(offsets[other] + DRIFT * centre[index].distance(centre[other]));
    }

    let mut line: Vec<Node> = Vec::with_capacity(points.len());
    let mut last_bend = 1.0;
    for (index, point) in points.iter().enumerate() {
        let inward = (centre[index] - centre[index.max(1) - 1]).try_normalize();
        let onward = centre
            .get(index + 1)
            .and_then(|next| (*next - centre[index]).try_normalize());
        let (inward, onward) = (
            inward.or(onward).unwrap_or_default(),
            onward.or(inward).unwrap_or_default(),
        );
        let (along, bend) = ((inward + onward) / 2.0).normalize_and_length();
        let aside_m = offsets[index] * side.sign();
        let is_narrow = match point.flow {
            RoadFlow::TwoWay => offsets[index] < half_m + CENTRE_MARGIN_M / 2.0,
            RoadFlow::OneWay => false,
            _ => !user.on_foot,
        };
        let node = Node {
            limit_mps: point.speed_limit_mps,
            is_narrow,
            road: Some(Lane {
                level: point.level,
                grade: point.grade,
                deck_m: point.deck_m,
                surface: point.surface,
                class: point.class,
                room_m: [point.room_m[0] + aside_m, point.room_m[1] - aside_m],
                is_apart: point.is_covered || point.deck_m.is_some(),
            }),
            ..Node::new(
                centre[index] - along.perp() * aside_m / bend.max(0.65),
                if point.is_junction { 1.2 } else { 0.6 },
            )
        };
        // On the inside of a sharp corner the lane folds back. The sharper of the two nodes stays.
        let folds = line.len() > 1 && (node.at - line[line.len() - 1].at).dot(inward) < 0.05;
        if folds && bend >= last_bend && index + 1 < points.len() {
            continue;
        } else if folds {
            line.pop();
        }
        line.push(node);
        last_bend = bend;
    }
    line
}

/// The line of a route across country. `swing_m` is the room that the hull needs to turn.
pub(super) fn across_country(from: DVec2, route: &Route, swing_m: f64) -> Vec<Node> {
    let mut line = vec![Node::new(from, 0.0)];
    let mut along_m = 0.0;
    for (index, waypoint) in route.waypoints.iter().enumerate() {
        let (start, at) = (line[line.len() - 1].at, DVec2::from(waypoint.at));
        let length_m = start.distance(at);
        // Passages get nodes of their own, so that a long leg is narrow only where it is.
        let mut bounds: Vec<_> = route
            .passages
            .iter()
            .flat_map(|passage| [passage.start_m, passage.end_m])
            .collect();
        bounds.retain(|bound_m| {
            (along_m + 1.0..along_m + length_m - 1.0).contains(bound_m) && !waypoint.reverse
        });
        let is_narrow = |at_m: f64| {
            route
                .passages
                .iter()
                .any(|passage| (passage.start_m - 1.5..passage.end_m - 0.01).contains(&at_m))
        };
        for bound_m in bounds {
            line.push(Node {
                is_narrow: is_narrow(bound_m),
                ..Node::new(start.move_towards(at, bound_m - along_m), 0.0)
            });
        }
        along_m += length_m;
        let next_room_m = route
            .waypoints
            .get(index + 1)
            .map_or(0.0, |next| next.leg_room_m);
        let cut_m = (waypoint.leg_room_m.min(next_room_m) - swing_m).max(1.0);
        line.push(Node {
            is_reverse: waypoint.reverse,
            is_narrow: is_narrow(along_m),
            ..Node::new(at, cut_m)
        });
    }
    line[0].is_narrow = route
        .passages
        .first()
        .is_some_and(|passage| passage.start_m < 1.5);
    line
}
