//! Asking the planner for a journey's route, and taking the route that it gives.

use cgf_executive::BlockId;
use cgf_pdu::Force;
use cgf_terrain::{KeepOut, Preference, RoadUser, RouteError, RouteRequest};
use glam::DVec2;

use super::drivers::Driving;
use super::fieldworks::way_out;
use super::helm::Helm;
use super::journey::{Planning, Purpose};
use super::path::{Footprint, Node, line_from, mark_back_from, nearest_node, node_where};
use super::traffic::standing_hulls;
use super::trip::{RoadUse, TripRequest};
use crate::catalog::PlatformType;
use crate::events::EventData;
use crate::messages::OrderOutcome;
use crate::motion::{Bounds, is_open};
use crate::world::World;

/// How far around its start a route is planned round standing hulls, and how many of those count.
const SURROUNDINGS_M: f64 = 150.0;
const KEEP_OUTS_MAX: usize = 200;
/// A gap in which two columns would jam is narrower than this many times a hull's swing.
const PASSAGE_SWINGS: f64 = 10.0;
/// What turning about costs: one vehicle, a civil driver, and a whole column.
const ABOUT_TURN_S: [f64; 3] = [30.0, 600.0, 150.0];
/// A route is a long detour if it is this many times the straight line, and this much more.
const DETOUR: (f64, f64) = (3.0, 2_000.0);
/// A member of a unit rejoins its line this far beyond what blocks it.
const REJOIN_M: f64 = 50.0;
/// A route that comes this near to the line that it aims at has joined it.
const JOINED_M: f64 = 5.0;

/// How a type of a force uses the roads. Neutrals drive as civilians.
pub(crate) fn road_user(kind: &PlatformType, force: Force) -> RoadUser {
    let mut user = kind.road_user();
    user.civil = force.side() == Force::NEUTRAL;
    user
}

/// What a route is planned round.
pub(super) enum Avoiding {
    Nothing,
    Parked,
    /// Parked hulls, and those that stand on this stretch of the present path, whose road is closed.
    Blockage([f64; 2]),
}

impl Driving {
    /// Asks for the rest of a hull's route, from the end of its path: to its itinerary's goal, or to
    /// a mark on the line that its unit has given.
    pub(super) fn plan(
        &mut self,
        world: &mut World,
        entity: BlockId,
        helm: &Helm,
        avoiding: Avoiding,
        onward: Option<(Vec<Node>, f64)>,
    ) {
        self.cancel_planning(entity);
        let mut blockers = Vec::new();
        if let Avoiding::Blockage([from_m, to_m]) = avoiding {
            let (path, hull) = (
                &self.drivers[entity].on_journey().path,
                world.bodies[entity].hull,
            );
            let bounds = Bounds::holding(
                path.curve
                    .states(from_m, to_m, 10.0)
                    .map(|state| state.position),
                20.0,
            );
            blockers = standing_hulls(world, &self.drivers, entity, &bounds, true);
            let span = [from_m - 1.0, (to_m + 15.0).min(path.end_m())];
            blockers.retain(|thing| path.clear_until_m(hull, span, thing, 0.5).is_some());
            self.cut_path(world, entity, helm, 0.0);
        }
        let mut request = self.trip_request(world, entity, onward.as_ref());
        if !matches!(avoiding, Avoiding::Nothing) && !world.bodies[entity].hull.is_point() {
            let from = DVec2::from(request.route.from);
            let mut standing = standing_hulls(
                world,
                &self.drivers,
                entity,
                &Bounds::around(from, from, SURROUNDINGS_M),
                matches!(avoiding, Avoiding::Blockage(_)),
            );
            standing.sort_by(|a, b| {
                a.state
                    .position
                    .distance(from)
                    .total_cmp(&b.state.position.distance(from))
            });
            let outline =
                |thing: &Footprint| KeepOut::Polygon(thing.corners(0.1).map(Into::into).into());
            request.route.keep_out = blockers
                .iter()
                .chain(&standing)
                .take(KEEP_OUTS_MAX)
                .map(outline)
                .collect();
            request.blocked = blockers
                .iter()
                .take(8)
                .map(|thing| (thing.state.position.into(), thing.hull.half_width_m + 2.0))
                .collect();
        }
        if request.user.civil {
            let ends = [request.route.from, request.route.to].map(DVec2::from);
            request.queues = self.queues_between(world, entity, ends);
        }
        let avoids_hulls = !request.route.keep_out.is_empty();
        let ticket = self.planner.ask(world, entity, request);
        self.drivers[entity].on_journey_mut().planning = Some(Planning {
            ticket,
            avoids_hulls,
            onward,
        });
    }

    /// Plans another way, past what stands on a stretch of the hull's path.
    pub(super) fn plan_round(
        &mut self,
        world: &mut World,
        entity: BlockId,
        helm: &Helm,
        blocked_m: [f64; 2],
    ) {
        let onward = self.line_beyond(entity, blocked_m[1]);
        self.plan(world, entity, helm, Avoiding::Blockage(blocked_m), onward);
    }

    /// For a member of a unit: the rest of its line from well beyond a distance along its path.
    pub(super) fn line_beyond(&self, entity: BlockId, at_m: f64) -> Option<(Vec<Node>, f64)> {
        let journey = self.drivers[entity].on_journey();
        let planned = journey
            .planning
            .as_ref()
            .and_then(|planning| planning.onward.clone());
        matches!(journey.purpose, Purpose::Line).then(|| {
            let mark_m = journey.path.node_at(at_m + REJOIN_M).mark_m;
            planned.unwrap_or_else(|| (line_from(journey.path.nodes(), mark_m), mark_m))
        })
    }

    pub(super) fn cancel_planning(&mut self, entity: BlockId) {
        if let Some(planning) = self.drivers[entity]
            .journey_mut()
            .and_then(|journey| journey.planning.take())
        {
            self.planner.cancel(planning.ticket);
        }
    }

    fn trip_request(
        &self,
        world: &World,
        entity: BlockId,
        onward: Option<&(Vec<Node>, f64)>,
    ) -> TripRequest {
        let (journey, kind) = (self.drivers[entity].on_journey(), world.kind(entity));
        let (start, arena) = (journey.path.curve.end(), world.terrain.arena());
        let mut user = road_user(kind, world.roster[entity].force);
        let mut route = RouteRequest::new(
            arena.clamp(
                way_out(world, entity, &start)
                    .unwrap_or(start.position)
                    .into(),
            ),
            start.position.into(),
            kind.mobility.clone(),
        );
        let (mut road_use, mut about_turn_s) =
            (RoadUse::LastResort, ABOUT_TURN_S[usize::from(user.civil)]);
        if let Some((line, mark_m)) = onward {
            let target = node_where(line, |node| node.mark_m, *mark_m);
            route.to = arena.clamp(target.at.into());
            if target.road.is_some() {
                (road_use, route.preference) = (RoadUse::Preferred, Preference::Road);
            }
        } else if let Purpose::Itinerary { itinerary, unit } = &journey.purpose {
            let points = |points: &[DVec2]| points.iter().map(DVec2::to_array).collect();
            (route.to, route.via, route.threats) = (
                itinerary.to.into(),
                points(&itinerary.via),
                points(&itinerary.threats),
            );
            route.preference = itinerary.preference;
            road_use = match itinerary.preference {
                Preference::Road => RoadUse::Preferred,
                Preference::Fast if unit.as_ref().is_none_or(|unit| unit.is_column) => {
                    RoadUse::IfQuick
                }
                _ => RoadUse::LastResort,
            };
            if let Some(unit) = unit {
                (user, about_turn_s) = (unit.user.clone(), ABOUT_TURN_S[2]);
                route.mobility = unit.user.mobility.clone();
                route.mobility.half_length_m = route
                    .mobility
                    .half_length_m
                    .max(kind.mobility.half_length_m);
            }
        }
        (route.facing, route.passage_m) = (
            Some(start.direction.into()),
            PASSAGE_SWINGS * route.mobility.swing_m(),
        );
        let level = journey
            .path
            .node_at(journey.path.end_m())
            .road
            .map(|road| road.level);
        TripRequest {
            route,
            user,
            road_use,
            side: self.side,
            level,
            about_turn_s,
            blocked: Vec::new(),
            queues: Vec::new(),
        }
    }

    /// Gives the planner its slice of time, and a driver the route that it finishes.
    pub(super) fn work_on_routes(&mut self, world: &mut World) {
        let leads = |entity: BlockId| {
            let purpose = self.drivers[entity].journey().map(|it| &it.purpose);
            matches!(purpose, Some(Purpose::Itinerary { unit: Some(_), .. }))
        };
        if let Some((entity, result)) = self.planner.work(world, leads) {
            self.take_route(world, entity, result);
            self.steer(world, entity);
        }
    }

    /// Where other hulls leave no way, the route is planned through them, and the hull waits.
    fn take_route(
        &mut self,
        world: &mut World,
        entity: BlockId,
        result: Result<Vec<Node>, RouteError>,
    ) {
        let helm = self.helm(world, entity);
        let Some(planning) = self.drivers[entity]
            .journey_mut()
            .and_then(|journey| journey.planning.take())
        else {
            return;
        };
        let mut line = match result {
            Ok(line) => line,
            Err(_) if planning.avoids_hulls => {
                return self.plan(world, entity, &helm, Avoiding::Nothing, planning.onward);
            }
            Err(error) => {
                return self.give_up(
                    world,
                    entity,
                    &OrderOutcome::failed(error.code(), error.to_string()),
                );
            }
        };
        let start = self.drivers[entity].on_journey().path.curve.end();
        if way_out(world, entity, &start).is_some() {
            line[0].is_reverse = true;
            line.insert(0, Node::new(start.position, 0.0));
        }
        mark_back_from(&mut line, 0.0);
        let (length_m, straight_m) = (
            -line[0].mark_m,
            line[0].at.distance(line[line.len() - 1].at),
        );
        match &planning.onward {
            Some((onward, mark_m)) => {
                let (ground, hull) = (world.known_ground(entity), world.bodies[entity].hull);
                line = joined(line, onward, *mark_m, |from, to| {
                    to.road.is_some() || is_open(ground, from.at, to.at, hull)
                });
            }
            None => {
                mark_back_from(&mut line, length_m);
                let is_direct = line.iter().all(|node| !node.is_via)
                    && !road_user(world.kind(entity), world.roster[entity].force).civil;
                if is_direct && length_m > DETOUR.0 * straight_m + DETOUR.1 {
                    world.emit(
                        entity,
                        EventData::Detour {
                            length: length_m.round(),
                            straight: straight_m.round(),
                        },
                    );
                }
            }
        }
        self.take_line(world, entity, &helm, &line);
        let journey = self.drivers[entity].on_journey_mut();
        journey.planned_path = journey.path_number;
    }

    /// Goes on from the end of a hull's path along a line.
    pub(super) fn take_line(&mut self, world: &World, entity: BlockId, helm: &Helm, line: &[Node]) {
        let journey = self.drivers[entity].on_journey();
        let from = journey.path.curve.end().position;
        let standing = standing_hulls(
            world,
            &self.drivers,
            entity,
            &Bounds::around(from, from, SURROUNDINGS_M / 2.0),
            true,
        );
        let chassis = helm.chassis(world, entity, &standing);
        let path =
            journey
                .path
                .continued(&chassis, journey.at_m(helm.now), journey.path.end_m(), line);
        self.take_path(entity, path, helm.now);
    }
}

/// A route to a mark on a line, as far as where it first meets the line, and then the rest of the line.
/// The route's own marks count up to zero. Meeting the line early shifts a leg, which must still be open.
fn joined(
    mut route: Vec<Node>,
    onward: &[Node],
    mark_m: f64,
    is_open: impl Fn(&Node, &Node) -> bool,
) -> Vec<Node> {
    let meets = |before: &Node, node: &Node| {
        // Only a stretch that the route would go on to retrace is cut short.
        let near = onward.partition_point(|ahead| ahead.mark_m < mark_m - node.mark_m + 30.0);
        let (foot, distance_m) = nearest_node(
            &onward[..(near + 1).min(onward.len())],
            node.at,
            node.level(),
        )?;
        (distance_m < JOINED_M
            && foot.mark_m > onward[0].mark_m
            && foot.mark_m < mark_m - node.mark_m + 30.0
            && is_open(before, &foot))
        .then_some(foot.mark_m)
    };
    let found = route
        .windows(2)
        .zip(1..)
        .find_map(|(leg, index)| Some((index, meets(&leg[0], &leg[1])?)));
    let (index, mark_m) = found.unwrap_or((route.len() - 1, mark_m));
    route.truncate(index.max(1));
    let mut rest = line_from(onward, mark_m);
    route.push(rest.remove(0));
    mark_back_from(&mut route, mark_m);
    route.append(&mut rest);
    route
}
