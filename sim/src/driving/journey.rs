//! Following a planned route, leg by leg.

use std::collections::VecDeque;

use cgf_terrain::{Mobility, Route, RouteRequest};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::helm::Helm;
use super::leg::{ARRIVAL_M, Leg, Progress, corner_speed_mps};
use crate::order::Itinerary;

/// How far a corner may carry the hull off its leg: where it is tight, and in the open.
const ROOM_M: (f64, f64) = (0.05, 1.5);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Stage {
    pub(super) leg: Leg,
    /// How many of the itinerary's via points have been passed at its end.
    vias: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Journey {
    pub(super) itinerary: Itinerary,
    speed_mps: f64,
    /// What is left to drive. While a route is being planned, it ends where that route begins.
    pub(super) stages: VecDeque<Stage>,
    /// The planner's ticket, while a route is being planned.
    pub(super) planning: Option<u64>,
    /// How often the hull has been stopped since it last finished a planned leg.
    pub(super) setbacks: u32,
}

impl Journey {
    pub(super) fn new(itinerary: Itinerary, speed_mps: f64) -> Self {
        Self {
            itinerary,
            speed_mps,
            stages: VecDeque::new(),
            planning: None,
            setbacks: 0,
        }
    }

    /// Drops the route, and drives only this far along the hull's axis; negative is backwards.
    pub(super) fn start_over(&mut self, helm: &Helm, ahead_m: f64) {
        self.stages.clear();
        if ahead_m.abs() > ARRIVAL_M {
            let to = helm.state.position + helm.state.direction * ahead_m;
            let leg = Leg {
                reverse: ahead_m < 0.0,
                ..Leg::new(to, self.speed_mps.max(helm.state.speed_mps.abs()))
            };
            self.stages.push_back(Stage { leg, vias: 0 });
        }
    }

    /// The request for a route onwards from the last stage.
    pub(super) fn request(&self, helm: &Helm, mobility: Mobility) -> RouteRequest {
        let (mut from, mut facing) = (helm.state.position, helm.state.direction);
        for Stage { leg, .. } in &self.stages {
            let along = (leg.to - from).normalize_or(facing);
            (from, facing) = (leg.to, if leg.reverse { -along } else { along });
        }
        let points = |points: &[DVec2]| points.iter().map(DVec2::to_array).collect();
        let passed: usize = self.stages.iter().map(|stage| stage.vias).sum();
        let mut request = RouteRequest::new(from.into(), self.itinerary.to.into(), mobility);
        request.facing = Some(facing.into());
        request.via = points(&self.itinerary.via[passed..]);
        request.threats = points(&self.itinerary.threats);
        request.preference = self.itinerary.preference;
        request
    }

    /// Adds the route that was asked for.
    pub(super) fn extend(&mut self, helm: &Helm, route: &Route, radius_m: f64) {
        let passed: usize = self.stages.iter().map(|stage| stage.vias).sum();
        let mut first = self.stages.len();
        self.planning = None;
        self.stages
            .extend(route.waypoints.iter().map(|waypoint| Stage {
                leg: Leg {
                    room_m: (waypoint.leg_room_m - radius_m - 0.3).clamp(ROOM_M.0, ROOM_M.1),
                    reverse: waypoint.reverse,
                    ..Leg::new(waypoint.at.into(), self.speed_mps)
                },
                vias: 0,
            }));
        // The planner moves a via point that has no room, so the nearest waypoint stands for it.
        for via in &self.itinerary.via[passed..] {
            let miss_m = |place: &usize| self.stages[*place].leg.to.distance(*via);
            let places = first..self.stages.len();
            let nearest = places.min_by(|a, b| miss_m(a).total_cmp(&miss_m(b)));
            first = nearest.expect("a route has at least one waypoint");
            self.stages[first].vias += 1;
        }
        self.set_corner_speeds(helm);
    }

    /// Works back from the goal, so that each corner leaves the room to slow for the next.
    fn set_corner_speeds(&mut self, helm: &Helm) {
        for place in (1..self.stages.len()).rev() {
            let (before, after) = (self.stages[place - 1].leg, self.stages[place].leg);
            let start = match place {
                1 => helm.state.position,
                _ => self.stages[place - 2].leg.to,
            };
            let (inward, onward) = (before.to - start, after.to - before.to);
            let length_m = onward.length();
            let slowing = after.end_speed_mps.powi(2) + 2.0 * helm.braking_mps2() * length_m;
            let angle_rad = inward.perp_dot(onward).atan2(inward.dot(onward));
            let corner_mps = corner_speed_mps(helm, angle_rad, after.room_m, length_m);
            self.stages[place - 1].leg.end_speed_mps = if before.reverse == after.reverse {
                corner_mps.min(slowing.sqrt()).min(self.speed_mps)
            } else {
                0.0
            };
        }
    }

    /// The next activity. The hull stays able to stop within `free_m`.
    pub(super) fn steer(&mut self, helm: &Helm, free_m: f64) -> Progress {
        while let Some(stage) = self.stages.front() {
            match stage.leg.steer(helm, free_m) {
                Progress::Arrived => {
                    self.itinerary.via.drain(..stage.vias);
                    self.stages.pop_front();
                }
                progress => return progress,
            }
        }
        match self.planning {
            Some(_) => Progress::Driving(helm.ask(0.0, 0.0)),
            None => Progress::Arrived,
        }
    }
}
