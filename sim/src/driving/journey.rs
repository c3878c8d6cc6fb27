//! Following a planned route, leg by leg.

use std::collections::VecDeque;

use cgf_executive::Time;
use cgf_terrain::{Mobility, Route, RouteRequest};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::helm::Helm;
use super::leg::{ARRIVAL_M, Leg, Progress, corner_speed_mps};
use super::passages::APRON_M;
use super::path::Path;
use crate::messages::Itinerary;

/// How far a corner may carry the hull off its leg: where it is tight, and in the open.
pub(super) const ROOM_M: (f64, f64) = (0.05, 1.0);
/// The same in the open for a hull on wheels, which is long and narrow and has that to spare.
const WHEELED_ROOM_M: f64 = 4.0;
/// Two columns that meet in a gap jam it, even if two hulls would pass. So one is reserved if it is
/// narrower than this many times a hull's swing: about 45 m for a tank.
const PASSAGE_SWINGS: f64 = 10.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Stage {
    pub(super) leg: Leg,
    /// How many of the itinerary's via points have been passed at its end.
    vias: usize,
}

/// A stretch of the route that is reserved as one, placed by the distance left to the goal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Narrow {
    pub(super) entry_left_m: f64,
    pub(super) exit_left_m: f64,
    pub(super) path: Path,
}

/// Which other hulls a route is planned round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Avoiding {
    All,
    Parked,
    Nothing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Journey {
    pub(super) itinerary: Itinerary,
    pub(super) speed_mps: f64,
    /// What is left to drive. While a route is being planned, it ends where that route begins.
    pub(super) stages: VecDeque<Stage>,
    /// Whether that was given by the hull's unit, and not planned.
    pub(super) given: bool,
    /// The planner's ticket, while a route is being planned.
    pub(super) planning: Option<u64>,
    /// When the latest route was asked for.
    pub(super) planned: Time,
    /// What it was to avoid.
    pub(super) avoiding: Avoiding,
    /// The places of the parked hulls that it was planned round.
    pub(super) skirted: Vec<DVec2>,
    /// Whether other hulls may be why it ends short of the goal.
    ends_short: bool,
    /// Whether the goal has been tried for a second time.
    retried: bool,
    /// The passages that are still to be left behind.
    pub(super) narrows: VecDeque<Narrow>,
    /// How far from the start of its activity the way is the hull's own.
    pub(super) claim_m: f64,
    /// Whether it waits for a passage, at the front of a line or further back.
    pub(super) queued: bool,
    /// When it was last seen moving.
    pub(super) moved: Time,
    /// The least distance that has been left to the goal.
    pub(super) nearest_m: f64,
    /// When that last fell, or the hull last queued.
    pub(super) progressed: Time,
    /// How often it has been stopped by a collision since that last fell.
    pub(super) setbacks: u32,
    /// How often it has tried another way since then.
    pub(super) attempts: u32,
    /// How often other hulls have sent it a long way round.
    pub(super) diversions: u8,
}

impl Journey {
    /// Whether a saved one can be driven.
    pub(super) fn is_valid(&self) -> bool {
        let vias = self.stages.iter().map(|stage| stage.vias);
        vias.fold(0, usize::saturating_add) <= self.itinerary.via.len()
            && self.stages.iter().all(|stage| stage.leg.to.length() < 1e7)
    }

    pub(super) fn new(itinerary: Itinerary, speed_mps: f64, now: Time) -> Self {
        Self {
            itinerary,
            speed_mps,
            stages: VecDeque::new(),
            given: false,
            planning: None,
            planned: now,
            avoiding: Avoiding::Nothing,
            skirted: Vec::new(),
            ends_short: false,
            retried: false,
            narrows: VecDeque::new(),
            claim_m: 0.0,
            queued: false,
            moved: now,
            nearest_m: f64::MAX,
            progressed: now,
            setbacks: 0,
            attempts: 0,
            diversions: 0,
        }
    }

    /// What is left to drive, from where the hull is.
    pub(super) fn path(&self, position: DVec2) -> Path {
        Path::new(position, self.stages.iter().map(|stage| stage.leg.to))
    }

    /// The first so many metres of that.
    pub(super) fn path_within(&self, position: DVec2, length_m: f64) -> Path {
        Path::within(
            position,
            self.stages.iter().map(|stage| stage.leg.to),
            length_m,
        )
    }

    pub(super) fn note_progress(&mut self, helm: &Helm, left_m: f64, queued: bool) {
        if self.planning.is_none() && left_m < self.nearest_m - 10.0 {
            (self.nearest_m, self.progressed) = (left_m, helm.now);
            (self.setbacks, self.attempts) = (0, 0);
        }
        if helm.state.speed_mps != 0.0 || queued {
            self.moved = helm.now;
        }
        if queued || self.planning.is_some() && self.attempts == 0 {
            self.progressed = helm.now;
        }
        self.queued = queued;
    }

    /// Whether to plan once more, from the end of a route that fell short of the goal.
    pub(super) fn retry_goal(&mut self) -> bool {
        self.ends_short && !std::mem::replace(&mut self.retried, true)
    }

    /// Drops the route beyond a distance ahead, and stops there.
    pub(super) fn cut(&mut self, helm: &Helm, mut keep_m: f64) {
        let mut from = helm.state.position;
        self.stages.retain_mut(|stage| {
            let (kept, length_m) = (keep_m > ARRIVAL_M, from.distance(stage.leg.to));
            if length_m > keep_m {
                (stage.leg.to, stage.vias) = (from.move_towards(stage.leg.to, keep_m), 0);
            }
            (from, keep_m) = (stage.leg.to, keep_m - length_m);
            kept
        });
        if let Some(last) = self.stages.back_mut() {
            last.leg.end_speed_mps = 0.0;
        }
        self.set_corner_speeds(helm);
    }

    /// Drops the route, and drives only to a point: backwards, if that is straight behind.
    pub(super) fn sidestep(&mut self, helm: &Helm, to: DVec2) {
        let behind = (to - helm.state.position)
            .normalize_or_zero()
            .dot(helm.state.direction)
            < -0.999;
        let leg = Leg {
            reverse: behind,
            ..Leg::new(to, self.speed_mps.max(helm.state.speed_mps.abs()))
        };
        self.stages = [Stage { leg, vias: 0 }].into();
    }

    /// Drops the route, and drives only this far along the hull's axis; negative is backwards.
    pub(super) fn start_over(&mut self, helm: &Helm, ahead_m: f64) {
        self.stages.clear();
        if ahead_m.abs() > ARRIVAL_M {
            self.sidestep(helm, helm.state.position + helm.state.direction * ahead_m);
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
        let passage_m = PASSAGE_SWINGS * mobility.swing_m();
        let mut request = RouteRequest::new(from.into(), self.itinerary.to.into(), mobility);
        request.passage_m = passage_m;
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
                    room_m:
                        (waypoint.leg_room_m - radius_m - 0.3).clamp(ROOM_M.0, most_room_m(helm)),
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
        self.ends_short = route.goal_moved_m > 0.0 && self.avoiding != Avoiding::Nothing;
        self.list_narrows(&self.path(helm.state.position), route);
    }

    /// Drops the route, and drives these legs, of which there is at least one.
    pub(super) fn follow(&mut self, helm: &Helm, legs: &[Leg], speed_mps: f64) {
        let pivot = self.stages.front().and_then(|stage| stage.leg.pivot);
        self.stages = legs.iter().map(|&leg| Stage { leg, vias: 0 }).collect();
        self.stages[0].leg.pivot = pivot;
        self.itinerary = Itinerary::to(legs[legs.len() - 1].to, None);
        if helm.state.speed_mps != 0.0 {
            (self.progressed, self.attempts, self.setbacks) = (helm.now, 0, 0);
        }
        (self.given, self.ends_short) = (true, false);
        self.nearest_m = self.path(helm.state.position).length_m();
        self.narrows.clear();
        self.skirted.clear();
        self.set_speed(helm, speed_mps);
    }

    pub(super) fn set_speed(&mut self, helm: &Helm, speed_mps: f64) {
        self.speed_mps = speed_mps;
        for stage in &mut self.stages {
            stage.leg.speed_mps = speed_mps;
        }
        self.set_corner_speeds(helm);
    }

    /// Passages with no room to wait between them are joined.
    fn list_narrows(&mut self, path: &Path, route: &Route) {
        let whole_m = path.length_m();
        self.narrows.clear();
        for passage in &route.passages {
            let mut entry_left_m = route.length_m - passage.start_m;
            let adjoins = |last: &mut Narrow| last.exit_left_m - entry_left_m < 2.5 * APRON_M;
            if let Some(last) = self.narrows.pop_back_if(adjoins) {
                entry_left_m = last.entry_left_m;
            }
            let exit_left_m = route.length_m - passage.end_m;
            self.narrows.push_back(Narrow {
                entry_left_m,
                exit_left_m,
                path: path.part(whole_m - entry_left_m, whole_m - exit_left_m),
            });
        }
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
            let angle_rad = libm::atan2(inward.perp_dot(onward), inward.dot(onward));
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
        while let Some(stage) = self.stages.front_mut() {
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

pub(super) fn most_room_m(helm: &Helm) -> f64 {
    match helm.limits.radius_m > 0.0 {
        true => WHEELED_ROOM_M,
        false => ROOM_M.1,
    }
}
