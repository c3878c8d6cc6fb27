//! Who may use which road, and what its length and its turns cost.

use super::network::{Edge, Leg, Network};
use super::{RoadClass, RoadUser};
use crate::geometry::Point;

/// How many times its time a stretch against a one-way street costs.
const WRONG_WAY_FACTOR: f64 = 12.0;
/// The cost of entering an edge against its one-way traffic.
const WRONG_WAY_S: f64 = 30.0;
/// How many times its time a road costs that is closed to the public, or too weak for the hull.
const RESTRICTED_FACTOR: f64 = 3.0;
/// The time lost in a right-angled turn.
const TURN_S: f64 = 4.0;
/// The cost of each metre by which a turn leaves the road and its verge.
const VERGE_S: f64 = 15.0;
/// The cost of a turn that does not fit between the barriers without reversing.
const SHUNT_S: f64 = 300.0;

impl RoadUser {
    /// Whether the user fits on an edge and may use it in some direction.
    pub(super) fn may_use(&self, edge: &Edge) -> bool {
        let profile = &edge.profile;
        self.on_foot
            || (profile.carries_vehicles()
                && self.fits(edge.narrowest_m.min(profile.max_width_m))
                && self.mobility.height_m as f32 <= profile.max_height_m
                && !(self.civil && self.is_restricted(edge)))
    }

    /// Whether the hull fits in a gap.
    pub(super) fn fits(&self, width_m: f32) -> bool {
        2.0 * self.mobility.half_width_m as f32 <= width_m
    }

    /// Whether an edge is closed to the public, or too weak for the user.
    pub(super) fn is_restricted(&self, edge: &Edge) -> bool {
        let profile = &edge.profile;
        !self.on_foot && (!profile.is_public || self.mass_kg as f32 > profile.max_mass_kg)
    }

    pub(super) fn is_wrong_way(&self, edge: &Edge, leg: Leg) -> bool {
        edge.profile.is_one_way && !leg.is_forward() && !self.on_foot
    }

    /// The user's speed on an edge.
    pub(super) fn speed_on(&self, edge: &Edge) -> f64 {
        let speed_mps = self.speed_mps * self.mobility.surfaces.get(edge.profile.surface);
        speed_mps.min(edge.profile.speed_limit_mps.into())
    }

    /// The cost of a distance along a leg; `None` if the user may not take the leg.
    pub(super) fn cost_s(&self, edge: &Edge, leg: Leg, length_m: f64) -> Option<f64> {
        let is_wrong_way = self.is_wrong_way(edge, leg);
        if !self.may_use(edge) || (is_wrong_way && self.civil) {
            return None;
        }
        let class_factor = match (edge.profile.class, self.on_foot) {
            (RoadClass::Motorway | RoadClass::Trunk, true) => 3.0,
            (_, true) | (RoadClass::Motorway | RoadClass::Trunk | RoadClass::Primary, _) => 1.0,
            (RoadClass::Secondary, _) => 1.03,
            (RoadClass::Tertiary, _) => 1.07,
            (RoadClass::Unclassified, _) => 1.15,
            _ => 1.25,
        };
        let mut cost_s = length_m / self.speed_on(edge) * class_factor;
        if self.is_restricted(edge) {
            cost_s *= RESTRICTED_FACTOR;
        }
        if is_wrong_way {
            cost_s = cost_s * WRONG_WAY_FACTOR + WRONG_WAY_S;
        }
        Some(cost_s)
    }

    /// The cost of turning from one leg into the next. `before` is the leg before the two.
    pub(super) fn turn_s(&self, network: &Network, before: Option<Leg>, from: Leg, to: Leg) -> f64 {
        if self.on_foot {
            return 0.0;
        }
        let (arrival, departure) = (network.arrival(from), network.departure(to));
        let is_left = arrival.perp_dot(departure) > 0.0;
        // The room on the inside and on the outside of the turn.
        let room_m = [is_left, !is_left].map(|is_left| {
            let at_start = |leg: Leg, is_left: bool| {
                network.edge(leg).end_room_m[leg.entry()][usize::from(is_left != leg.is_forward())]
            };
            f64::from(at_start(to, is_left).min(at_start(from.reversed(), !is_left)))
        });
        let mut cost_s = TURN_S * (1.0 - arrival.dot(departure));
        cost_s += self.overrun_s(self.sweep_m(arrival, departure), room_m);
        // Two turns to one side with a short link between them, as from one carriageway to the
        // other, are one turn.
        if let Some(before) = before
            && let first = network.arrival(before)
            && first.dot(departure) < -0.5
            && (first.perp_dot(network.departure(from)) > 0.0) == is_left
        {
            let link_m = network.edge(from).length_m;
            let sweep_m = self.sweep_m(first, departure) - link_m / 2.0;
            cost_s += self.overrun_s(sweep_m + 2.0, room_m);
        }
        cost_s
    }

    /// How far the user's tightest arc between two directions lies from the two centre lines.
    fn sweep_m(&self, from: Point, to: Point) -> f64 {
        let half_angle_cosine = ((1.0 + from.dot(to)) / 2.0).max(0.0).sqrt();
        self.turn_radius_m * (1.0 - half_angle_cosine)
    }

    /// The cost of an arc that lies this far from the centre lines, given the room on its inside
    /// and on its outside.
    fn overrun_s(&self, sweep_m: f64, [inside_m, outside_m]: [f64; 2]) -> f64 {
        if self.turn_radius_m == 0.0 || sweep_m < 0.3 {
            return 0.0;
        }
        let half_m = self.mobility.half_width_m;
        let easy_m = (inside_m.min(5.0) - half_m) + (outside_m.min(4.0) - half_m) / 2.0;
        let fits = sweep_m <= inside_m + outside_m - 2.0 * half_m - 0.5;
        VERGE_S * (sweep_m - easy_m).max(0.0) + if fits { 0.0 } else { SHUNT_S }
    }
}
