//! Finding the line of a whole trip: on the road network, across country, or some of each.
//!
//! A trip is worked out by one plain function, [`TripSearch::line`]. Whenever that needs a route that
//! is not known yet, it stops, the route is searched for in slices, and the function is run again.

use cgf_terrain::{
    RoadClass, RoadRequest, RoadRoute, RoadUser, Route, RouteError, RouteRequest, RouteSearch,
    Terrain,
};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::lanes::{TrafficSide, across_country, along_road};
use super::path::Node;
use super::roadside::VERGE_M;
use crate::motion::is_drivable;

/// How far from the network a trip by road may begin or end.
const REACH_M: f64 = 3_000.0;

/// A place this near to the road is joined to it in a straight line, if the ground allows.
const ROADSIDE_M: f64 = 25.0;
/// How far along a road a place is looked for at which to get on to it.
const ENTRY_M: f64 = 60.0;
/// The roads are taken if they cost no more than this many times the way across country.
const ROAD_BONUS: f64 = 1.25;
/// What a track costs beyond its length. It has one lane, so open ground beside it is better.
const TRACK_EXTRA: f64 = 0.5;
/// How far a curve may cut the corner at a via point.
const VIA_CUT_M: f64 = 1.0;

/// When a trip uses the road network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RoadUse {
    /// Wherever roads lead the right way.
    Preferred,
    /// If that is about as quick as going across country.
    IfQuick,
    /// Only if there is no way across country.
    LastResort,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct TripRequest {
    /// The start, the via points, the goal, and the rules for going across country.
    pub(super) route: RouteRequest,
    pub(super) user: RoadUser,
    pub(super) road_use: RoadUse,
    pub(super) side: TrafficSide,
    /// The level that the hull starts on, if it is known to be on a road.
    pub(super) level: Option<f64>,
    /// The cost of setting off against the way that the hull faces.
    pub(super) about_turn_s: f64,
    /// The centres and radii of places where the road is blocked.
    pub(super) blocked: Vec<([f64; 2], f64)>,
    /// The queues that the driver has heard of, as a request for a route by road has them.
    #[serde(default)]
    pub(super) queues: Vec<([f64; 2], [f64; 2], f64)>,
}

/// Why a trip's line cannot be given yet, or at all.
enum Stop {
    /// This route must be searched for first.
    Needs(Box<RouteRequest>),
    Fails(RouteError),
}

/// The start of one stage of a trip.
#[derive(Clone, Copy)]
struct Start {
    at: DVec2,
    facing: Option<DVec2>,
    level: Option<f64>,
}

/// A line, and its cost as the length of level road that would take as long.
struct Stage {
    line: Vec<Node>,
    cost_m: f64,
}

pub(super) struct TripSearch {
    request: TripRequest,
    routes: Vec<(RouteRequest, Result<Route, RouteError>)>,
    road_routes: Vec<(RoadRequest, Result<RoadRoute, RouteError>)>,
    searching: Option<(RouteRequest, RouteSearch)>,
    /// The work that routes by road have taken, and that later slices must pay for.
    debt: u64,
}

impl TripSearch {
    pub(super) fn new(request: TripRequest) -> Self {
        Self {
            request,
            routes: Vec::new(),
            road_routes: Vec::new(),
            searching: None,
            debt: 0,
        }
    }

    /// Does about `budget` more work, and gives the line once it is known.
    pub(super) fn advance(
        &mut self,
        terrain: &Terrain,
        budget: u64,
    ) -> Option<Result<Vec<Node>, RouteError>> {
        if self.debt >= budget {
            self.debt -= budget;
            return None;
        }
        if let Some((_, search)) = &mut self.searching {
            let result = search.advance(terrain, budget)?;
            self.routes
                .extend(self.searching.take().map(|(request, _)| (request, result)));
        }
        match self.line(terrain) {
            Ok(line) => Some(Ok(line)),
            Err(Stop::Fails(error)) => Some(Err(error)),
            Err(Stop::Needs(request)) => {
                self.searching = Some((*request.clone(), RouteSearch::new(*request)));
                None
            }
        }
    }

    fn line(&mut self, terrain: &Terrain) -> Result<Vec<Node>, Stop> {
        let route = &self.request.route;
        let stops: Vec<_> = route
            .via
            .iter()
            .chain([&route.to])
            .map(|&stop| DVec2::from(stop))
            .collect();
        let mut start = Start {
            at: route.from.into(),
            facing: route.facing.map(DVec2::from),
            level: self.request.level,
        };
        let mut line: Vec<Node> = Vec::new();
        for (index, &stop) in stops.iter().enumerate() {
            let stage = self.stage(terrain, start, stop)?;
            let is_joined = line
                .last()
                .is_some_and(|last| last.at.distance(stage[0].at) < 6.0);
            line.extend(&stage[usize::from(is_joined && stage.len() > 1)..]);
            let (before, last) = (line[line.len().max(2) - 2].at, line.len() - 1);
            let end = &mut line[last];
            (end.is_via, end.cut_m) = (index + 1 < stops.len(), VIA_CUT_M);
            let facing = (end.at - before).try_normalize().or(start.facing);
            start = Start {
                at: end.at,
                facing,
                level: end.road.map(|road| road.level),
            };
        }
        Ok(line)
    }

    /// The line to the next via point, or to the goal.
    fn stage(&mut self, terrain: &Terrain, start: Start, to: DVec2) -> Result<Vec<Node>, Stop> {
        // A hull on a bridge or in a tunnel can leave only by the road.
        let is_aloft = start.level.is_some_and(|level| level != 0.0);
        if self.request.road_use == RoadUse::Preferred || is_aloft {
            return match self.by_road(terrain, start, to) {
                Ok(Some(stage)) => Ok(stage.line),
                Err(Stop::Fails(error)) if self.request.user.civil => Err(Stop::Fails(error)),
                Ok(None) | Err(Stop::Fails(_)) => Ok(self.by_country(start, to)?.line),
                Err(needs) => Err(needs),
            };
        }
        let country = match self.by_country(start, to) {
            Ok(stage) if self.request.road_use == RoadUse::LastResort => return Ok(stage.line),
            Err(Stop::Fails(
                error @ (RouteError::Unreachable(_)
                | RouteError::StartBlocked(..)
                | RouteError::TooFar),
            )) => Err(error),
            Err(stop) => return Err(stop),
            Ok(stage) => Ok(stage),
        };
        let most_m = country
            .as_ref()
            .map_or(f64::INFINITY, |stage| ROAD_BONUS * stage.cost_m);
        match self.by_road(terrain, start, to) {
            Ok(Some(road)) if road.cost_m <= most_m => Ok(road.line),
            Err(needs @ Stop::Needs(_)) => Err(needs),
            _ => country.map(|stage| stage.line).map_err(Stop::Fails),
        }
    }

    fn by_country(&self, start: Start, to: DVec2) -> Result<Stage, Stop> {
        let mut request = self.request.route.clone();
        (request.from, request.facing, request.to) =
            (start.at.into(), start.facing.map(Into::into), to.into());
        request.via.clear();
        match self.routes.iter().find(|(known, _)| *known == request) {
            None => Err(Stop::Needs(Box::new(request))),
            Some((_, Err(error))) => Err(Stop::Fails(*error)),
            Some((_, Ok(route))) => Ok(Stage {
                line: across_country(start.at, route, request.mobility.swing_m()),
                cost_m: route.cost_m,
            }),
        }
    }

    /// The way by the network, joined to the start and the goal. Nothing if the roads are of no use.
    fn by_road(
        &mut self,
        terrain: &Terrain,
        start: Start,
        to: DVec2,
    ) -> Result<Option<Stage>, Stop> {
        if !terrain.has_roads() || !terrain.arena().contains(to.into()) {
            return Ok(None);
        }
        let route = self.road_route(terrain, start, to).map_err(Stop::Fails)?;
        let (first, last) = (route.points[0], route.points[route.points.len() - 1]);
        let (on_m, off_m) = (
            start.at.distance(first.at.into()),
            to.distance(last.at.into()),
        );
        let (is_on, is_off) = (
            on_m > first.width_m / 2.0 + VERGE_M,
            off_m > last.width_m / 2.0 + VERGE_M,
        );
        if (is_on || is_off) && on_m + off_m > 0.8 * start.at.distance(to) {
            return Ok(None);
        }

        let tracks = route
            .points
            .windows(2)
            .filter(|leg| leg[0].class >= RoadClass::Track);
        let track_m: f64 = tracks
            .map(|leg| DVec2::from(leg[0].at).distance(leg[1].at.into()))
            .sum();
        let lane = along_road(&route.points, &self.request.user, self.request.side);
        let mut stage = Stage {
            line: lane,
            cost_m: route.length_m + TRACK_EXTRA * track_m,
        };
        if is_on {
            // A road may end at a wall, where a hull that comes from the side has no room to turn in.
            let (end, room_m) = (stage.line[0].at, self.request.route.mobility.swing_m());
            let mut entries = stage.line[..stage.line.len() - 1]
                .iter()
                .take_while(|node| node.at.distance(end) < ENTRY_M);
            let entry = entries.position(|node| terrain.is_free(node.at.into(), room_m));
            stage.line.drain(..entry.unwrap_or(0));
            let mut approach = self.link(terrain, start, stage.line[0].at)?;
            approach.line.pop();
            stage.line[0].cut_m = 3.0;
            stage.line.splice(..0, approach.line);
            stage.cost_m += approach.cost_m;
        }
        let count = stage.line.len();
        let (before, end) = (stage.line[count.max(2) - 2].at, &mut stage.line[count - 1]);
        if is_off {
            let start = Start {
                at: end.at,
                facing: (end.at - before).try_normalize(),
                level: None,
            };
            (end.cut_m, end.road) = (3.0, end.road.filter(|road| road.is_apart));
            let departure = self.link(terrain, start, to)?;
            stage.line.extend(&departure.line[1..]);
            stage.cost_m += departure.cost_m;
        } else if self.request.road_use != RoadUse::Preferred {
            // The order was not for a place in a lane, so the hull goes to the very point.
            let end = Node { at: to, ..*end };
            while stage.line.len() > 1
                && stage
                    .line
                    .pop_if(|node| node.at.distance(to) < 15.0)
                    .is_some()
            {}
            stage.line.push(end);
        }
        Ok(Some(stage))
    }

    /// The way between a road and a place off it.
    fn link(&self, terrain: &Terrain, start: Start, to: DVec2) -> Result<Stage, Stop> {
        let (route, length_m) = (&self.request.route, start.at.distance(to));
        let straight = || Stage {
            line: vec![Node::new(start.at, 1.0), Node::new(to, 1.0)],
            cost_m: 2.0 * length_m,
        };
        if length_m < ROADSIDE_M && is_drivable(terrain, start.at, to, &route.mobility) {
            return Ok(straight());
        }
        self.by_country(start, to)
    }

    fn road_route(
        &mut self,
        terrain: &Terrain,
        start: Start,
        to: DVec2,
    ) -> Result<RoadRoute, RouteError> {
        let mut request = RoadRequest::new(start.at.into(), to.into(), self.request.user.clone());
        (request.facing, request.from_level) = (start.facing.map(Into::into), start.level);
        (request.about_turn_s, request.reach_m) = (self.request.about_turn_s, REACH_M);
        request.avoid.clone_from(&self.request.blocked);
        request.queues.clone_from(&self.request.queues);
        if let Some((_, result)) = self.road_routes.iter().find(|(known, _)| *known == request) {
            return result.clone();
        }
        let result = terrain.road_route(&request);
        self.debt += result.as_ref().map_or(0, |route| route.work);
        self.road_routes.push((request, result.clone()));
        result
    }
}
