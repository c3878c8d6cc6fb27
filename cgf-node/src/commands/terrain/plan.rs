//! The route that `terrain route` prints and `terrain render` draws: across country, or by road.

use cgf_terrain::{
    Preference, RoadRequest, RoadRoute, RoadUser, Route, RouteError, RouteRequest, Terrain,
};
use serde::Serialize;

/// How far from a road the ends of a route by road may be.
const REACH_M: f64 = 2000.0;
/// An end that is this near to a road's centre line is on the road.
const ON_ROAD_M: f64 = 8.0;
/// The room that two hulls need to pass on a road, beyond their own widths.
const PASSING_M: f64 = 1.0;

/// A stretch that is too narrow for two hulls to pass, in metres.
#[derive(Serialize)]
pub struct Narrows {
    x: f64,
    y: f64,
    width: f64,
    start: f64,
    end: f64,
}

pub struct Plan {
    /// Its points, from the start.
    pub line: Vec<[f64; 2]>,
    /// The height of each point that is on a bridge or in a tunnel.
    pub decks_m: Vec<Option<f64>>,
    pub length_m: f64,
    /// Its cost, as the length of level road that would cost the same.
    pub cost_m: f64,
    /// How far its end is from the goal.
    pub goal_moved_m: f64,
    pub passages: Vec<Narrows>,
}

fn distance_m(a: [f64; 2], b: [f64; 2]) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}

impl Plan {
    /// Plans by road if the request prefers roads and the network serves it, or else across country.
    pub fn new(
        terrain: &Terrain,
        request: RouteRequest,
        turn_radius_m: f64,
    ) -> Result<Self, RouteError> {
        if request.preference == Preference::Road
            && let Some(plan) = Self::by_road(terrain, &request, turn_radius_m)
        {
            return Ok(plan);
        }
        let mut plan = Self::at(request.from);
        plan.add_country(&terrain.route(request)?);
        Ok(plan)
    }

    fn at(start: [f64; 2]) -> Self {
        Self {
            line: vec![start],
            decks_m: vec![None],
            length_m: 0.0,
            cost_m: 0.0,
            goal_moved_m: 0.0,
            passages: Vec::new(),
        }
    }

    fn end(&self) -> [f64; 2] {
        self.line[self.line.len() - 1]
    }

    fn by_road(terrain: &Terrain, request: &RouteRequest, turn_radius_m: f64) -> Option<Self> {
        let mut user = RoadUser::new(request.mobility.clone());
        user.turn_radius_m = turn_radius_m;
        let mut plan = Self::at(request.from);
        for &stop in request.via.iter().chain([&request.to]) {
            let mut by_road = RoadRequest::new(plan.end(), stop, user.clone());
            by_road.reach_m = REACH_M;
            let road = terrain.road_route(&by_road).ok()?;
            let [first, last] = [road.points.first()?.at, road.points.last()?.at];
            // The roads are of no use if it is farther to them and back than to the stop.
            if distance_m(plan.end(), first) + distance_m(last, stop) < distance_m(plan.end(), stop)
            {
                plan.join(terrain, request, first)?;
                plan.add_road(&road, &user);
            }
            plan.join(terrain, request, stop)?;
        }
        Some(plan)
    }

    /// Goes on to a point: straight if it is near, or else across country.
    fn join(&mut self, terrain: &Terrain, request: &RouteRequest, to: [f64; 2]) -> Option<()> {
        let gap_m = distance_m(self.end(), to);
        if gap_m > ON_ROAD_M {
            let mut leg = RouteRequest::new(self.end(), to, request.mobility.clone());
            leg.preference = request.preference;
            self.add_country(&terrain.route(leg).ok()?);
        } else {
            self.cost_m += gap_m;
            self.add_point(to, self.decks_m[self.line.len() - 1]);
            self.goal_moved_m = 0.0;
        }
        Some(())
    }

    fn add_point(&mut self, at: [f64; 2], deck_m: Option<f64>) {
        if at != self.end() || self.line.len() == 1 {
            self.length_m += distance_m(self.end(), at);
            self.line.push(at);
            self.decks_m.push(deck_m);
        }
    }

    fn add_country(&mut self, route: &Route) {
        self.passages
            .extend(route.passages.iter().map(|passage| Narrows {
                x: passage.at[0],
                y: passage.at[1],
                width: passage.width_m,
                start: self.length_m + passage.start_m,
                end: self.length_m + passage.end_m,
            }));
        self.line
            .extend(route.waypoints.iter().map(|waypoint| waypoint.at));
        self.decks_m.resize(self.line.len(), None);
        self.length_m += route.length_m;
        self.cost_m += route.cost_m;
        self.goal_moved_m = route.goal_moved_m;
    }

    fn add_road(&mut self, road: &RoadRoute, user: &RoadUser) {
        let mut was_narrow = false;
        for point in &road.points {
            self.add_point(point.at, point.deck_m);
            let width = point.room_m[0] + point.room_m[1];
            let is_narrow = width < 4.0 * user.mobility.half_width_m + PASSING_M;
            match self.passages.last_mut() {
                Some(open) if is_narrow && was_narrow => {
                    (open.width, open.end) = (open.width.min(width), self.length_m);
                }
                _ if is_narrow => self.passages.push(Narrows {
                    x: point.at[0],
                    y: point.at[1],
                    width,
                    start: self.length_m,
                    end: self.length_m,
                }),
                _ => {}
            }
            was_narrow = is_narrow;
        }
        self.cost_m += road.time_s * user.speed_mps;
    }
}
