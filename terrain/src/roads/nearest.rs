//! The roads near a place.

use super::network::Leg;
use super::points::station_at;
use super::{RoadPlace, RoadUser};
use crate::geometry::{Point, Rect, Segment};
use crate::terrain::Terrain;

/// The point of an edge that is nearest to some place.
#[derive(Debug, Clone, Copy)]
pub(super) struct Foot {
    /// The edge's number.
    pub edge: usize,
    /// The distance along the edge's line.
    pub along_m: f64,
    /// The point.
    pub at: Point,
    /// The direction of the edge's line there.
    pub direction: Point,
    /// The distance to the place.
    pub distance_m: f64,
}

impl Terrain {
    /// The feet of the user's edges within `reach_m` that are at most `slack_m` farther away than
    /// the nearest, nearest first. A bridge or a tunnel counts only if the place is on it.
    pub(super) fn feet(&self, at: Point, reach_m: f64, slack_m: f64, user: &RoadUser) -> Vec<Foot> {
        let network = self.network();
        if !(at.is_finite() && reach_m >= 0.0) {
            return Vec::new();
        }
        let reach_m = reach_m.min(1e6);
        let mut radius_m = (slack_m + 10.0).min(reach_m);
        loop {
            let foot = |number: usize| {
                let edge = Some(&network.edges[number]).filter(|edge| user.may_use(edge))?;
                let squared = |part: &(f64, Segment)| part.1.distance_squared(at);
                let (start_m, part) = edge
                    .segments()
                    .min_by(|a, b| squared(a).total_cmp(&squared(b)))?;
                let point = part.nearest(at);
                let limit_m = match edge.profile.is_off_ground() {
                    true => edge.profile.built_room_m().min(radius_m),
                    false => radius_m,
                };
                (point.distance(at) <= limit_m).then(|| Foot {
                    edge: number,
                    along_m: (start_m + point.distance(part.from)).min(edge.length_m),
                    at: point,
                    direction: part.direction(),
                    distance_m: point.distance(at),
                })
            };
            let near = network.edges_in(&Rect::around(at, radius_m));
            let mut feet: Vec<_> = near.into_iter().filter_map(foot).collect();
            feet.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
            let wanted_m = feet.first().map(|first| first.distance_m + slack_m);
            if radius_m >= wanted_m.unwrap_or(reach_m).min(reach_m) {
                feet.retain(|foot| Some(foot.distance_m) <= wanted_m);
                return feet;
            }
            radius_m = wanted_m.unwrap_or(radius_m * 3.0).min(reach_m);
        }
    }

    /// The foot and the leg that best suit a user who stands at a place.
    pub(super) fn nearest_leg(
        &self,
        at: [f64; 2],
        facing: Option<[f64; 2]>,
        reach_m: f64,
        user: &RoadUser,
    ) -> Option<(Foot, Leg)> {
        let scored = |foot: Foot| {
            let edge = &self.network().edges[foot.edge];
            let alignment = facing.map_or(1.0, |facing| foot.direction.dot(facing.into()));
            let leg = Leg::new(foot.edge, alignment >= 0.0);
            // Each doubt counts as some metres of distance.
            let score_m = foot.distance_m
                + 8.0 * (1.0 - alignment.abs())
                + 3.0 * f64::from(user.is_wrong_way(edge, leg))
                + 2.0 * f64::from(user.is_restricted(edge))
                + 2.0 * f64::from(edge.profile.is_off_ground());
            (score_m, foot, leg)
        };
        let feet = self.feet(at.into(), reach_m, 15.0, user).into_iter();
        let best = feet.map(scored).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((best.1, best.2))
    }

    /// The nearest place within `reach_m` on a road that the user may take. Among roads that are
    /// about as near, it prefers one that runs along `facing`. The place's direction is the one
    /// nearer to `facing`, or else a lawful one.
    pub fn nearest_road(
        &self,
        at: [f64; 2],
        facing: Option<[f64; 2]>,
        reach_m: f64,
        user: &RoadUser,
    ) -> Option<RoadPlace> {
        let (foot, leg) = self.nearest_leg(at, facing, reach_m, user)?;
        Some(self.road_place(leg, foot.along_m, foot.distance_m))
    }

    /// The ranges along an edge's line that obstacles leave too narrow for the user.
    pub(super) fn obstructed_ranges(&self, edge: usize, user: &RoadUser) -> Vec<[f64; 2]> {
        let edge = &self.network().edges[edge];
        if !self.is_near_obstacle(edge) {
            return Vec::new();
        }
        let (stations, bare) = (self.stations(edge), self.bare_stations(edge));
        let fits = |room_m: [f32; 2]| user.fits(room_m[0] + room_m[1]);
        let narrow = stations.iter().filter(|station| {
            !fits(station.room_m) && fits(station_at(bare, station.along_m).room_m)
        });
        narrow.map(|station| [station.along_m; 2]).collect()
    }
}
