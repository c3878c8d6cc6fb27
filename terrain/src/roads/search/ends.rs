//! What it costs to join the network at the start of a route, and to leave it at the goal.

use super::Search;
use crate::geometry::{Point, Segment};
use crate::roads::SAME_LEVEL;
use crate::roads::nearest::Foot;
use crate::roads::network::Leg;
use crate::roads::points::station_at;

/// The cost of leaving the carriageway at all. It is more than that of any turn.
const OFF_ROAD_S: f64 = 400.0;
/// The same for civil traffic, which takes any detour to stay on the road.
const CIVIL_OFF_ROAD_S: f64 = 36_000.0;
/// How many metres of road cost as much as one metre off the road: for the first 40 m, and beyond.
const OFF_ROAD_FACTORS: [f64; 2] = [25.0, 8.0];
/// The cost of a barrier between a road and the start or the goal.
const BARRIER_S: f64 = 240.0;
/// The cost of taking a place of unknown level to be on a bridge or in a tunnel.
const OFF_GROUND_S: f64 = 20.0;

impl Search<'_> {
    /// The cost of getting between a place and a foot on the network.
    pub(super) fn joining_s(&mut self, place: [f64; 2], level: Option<f64>, foot: &Foot) -> f64 {
        let edge = &self.network.edges[foot.edge];
        let off_m = self.off_road_m(foot);
        let [near, far] = OFF_ROAD_FACTORS;
        let as_road_m =
            4.0 * foot.distance_m + near * off_m.min(40.0) + far * (off_m - 40.0).max(0.0);
        let mut cost_s = as_road_m / self.request.user.speed_mps;
        if off_m > 0.0 {
            cost_s += if self.request.user.civil {
                CIVIL_OFF_ROAD_S
            } else {
                OFF_ROAD_S
            };
            cost_s += BARRIER_S * f64::from(self.is_barred(place.into(), foot.at));
        }
        cost_s + OFF_GROUND_S * f64::from(level.is_none() && edge.profile.is_off_ground())
    }

    /// How far the place of a foot is from the carriageway and its verge.
    fn off_road_m(&self, foot: &Foot) -> f64 {
        let profile = &self.network.edges[foot.edge].profile;
        if profile.is_off_ground() {
            return 0.0;
        }
        (foot.distance_m - f64::from(profile.width_m) / 2.0 - 2.0).max(0.0)
    }

    /// Whether the user can get to a foot from the level that it is on.
    pub(super) fn is_on_level(&self, foot: &Foot) -> bool {
        let edge = &self.network.edges[foot.edge];
        match self.request.from_level {
            None => true,
            // A user on the ground can join any road on the ground, whatever that road's layer is.
            Some(0.0) if !edge.profile.is_off_ground() => true,
            Some(level) if self.off_road_m(foot) > 0.0 => level.abs() <= SAME_LEVEL,
            Some(level) => {
                let station = station_at(self.terrain.bare_stations(edge), foot.along_m);
                (level - f64::from(station.level)).abs() <= SAME_LEVEL
            }
        }
    }

    /// Whether a barrier lies across the first 200 m of the line from a place to a road.
    fn is_barred(&mut self, place: Point, road: Point) -> bool {
        let line = Segment::new(place, place + (road - place).clamp_length_max(200.0));
        let mut is_barred = false;
        self.work += 5;
        self.terrain
            .barriers([line.from.into(), line.to.into()], |barrier| {
                is_barred |= line.crossing(&barrier.segment()).is_some();
            });
        is_barred
    }

    /// The cost of turning from the user's facing to set off along a leg.
    pub(super) fn setting_off_s(&self, foot: &Foot, leg: Leg) -> f64 {
        let direction = foot.direction * [1.0, -1.0][leg.entry()];
        let alignment = self
            .request
            .facing
            .map_or(1.0, |facing| direction.dot(facing.into()));
        // The cost is whole from a little beyond a right angle.
        self.request.about_turn_s * ((0.9 - alignment) / 1.2).clamp(0.0, 1.0)
    }
}
