//! One member keeping its station.

use cgf_executive::{BlockId, Time};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Context;
use super::lanes::Lane;
use crate::driving::Driving;
use crate::messages::{Failure, Itinerary};
use crate::motion::Bounds;
use crate::world::World;

/// The speed that a member adds for each metre that it is behind its station.
const GAIN_PER_S: f64 = 0.2;
/// A member this near to its last station is there.
const THERE_M: f64 = 2.5;
/// One that has stood this long, not far from it, is as near as it can get.
const SETTLED_S: f64 = 12.0;
/// One that has been held up this long is no longer waited for on the way.
const LEFT_BEHIND_S: f64 = 90.0;
/// A turn of less than this needs no more room than driving straight on.
const STRAIGHT_RAD: f64 = 0.08;
/// One that drives this long and gets no nearer to its last station is not getting on.
const ROAMING_S: f64 = 900.0;
/// A member that cannot use its lane tries it again after this many lengths of sight.
const CONFINED_SIGHTS: f64 = 6.0;
/// How long a member waits after a failed route.
const RETRY_S: f64 = 20.0;
/// After so many failed routes in a row, it is given up.
const FAILURES_MAX: u8 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Follower {
    pub(super) entity: BlockId,
    /// To the right of the leader, and ahead of it.
    pub(super) station: DVec2,
    /// How far along the leader's line it is; nothing until the order has reached it.
    pub(super) along_m: Option<f64>,
    /// It keeps to the leader's tracks until it is this far along, as its lane could not be used.
    confined_m: Option<f64>,
    /// Its distance from its station.
    pub(super) error_m: f64,
    /// The least that that has been since the leader arrived, and when.
    nearest: (f64, Time),
    /// When it was last getting on, or had no need to.
    pub(super) progressed: Time,
    pub(super) failures: u8,
    /// Its latest failed route, and when that was.
    pub(super) failure: Option<(Failure, Time)>,
    /// Whether its latest planned route is to its last station.
    pub(super) parking: bool,
    /// Whether that has brought it as near as it can get.
    pub(super) parked: bool,
    /// Whether it is at its last station.
    pub(super) there: bool,
}

/// Where a member should be, and how that place is moving.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) along_m: f64,
    pub(super) speed_mps: f64,
    /// The furthest that it will get.
    pub(super) last_m: f64,
    /// Whether it has stopped for good.
    pub(super) is_final: bool,
    /// The least distance between two members in file.
    pub(super) headway_m: f64,
    /// Until the member is steered again.
    pub(super) tick_s: f64,
}

/// What a member's driver is to do.
pub(super) enum Intent {
    Continue,
    Halt,
    /// Through these points, at this speed.
    Follow(Vec<DVec2>, f64),
    Plan(DVec2),
}

impl Follower {
    pub(super) fn new(entity: BlockId, station: DVec2, now: Time) -> Self {
        Self {
            entity,
            station,
            along_m: None,
            confined_m: None,
            error_m: 0.0,
            nearest: (0.0, now),
            progressed: now,
            failures: 0,
            failure: None,
            parking: false,
            parked: false,
            there: false,
        }
    }

    /// How far to the right of the leader's line its lane is.
    pub(super) fn aside_m(&self) -> f64 {
        match self.confined_m > self.along_m {
            true => 0.0,
            false => self.station.x,
        }
    }

    pub(super) fn is_given_up(&self) -> bool {
        self.failures >= FAILURES_MAX
    }

    pub(super) fn is_waited_for(&self, now: Time) -> bool {
        !self.is_given_up() && now.seconds_since(self.progressed) < LEFT_BEHIND_S
    }

    /// `behind_m` is how far it has to go to its mark, which is negative if it is ahead of it.
    pub(super) fn decide(
        &mut self,
        world: &World,
        driving: &Driving,
        lane: &Lane,
        mark: Mark,
        behind_m: f64,
    ) -> Intent {
        let (now, state, kind) = (world.now(), world.state(self.entity), lane.kind);
        let along_m = self.along_m.unwrap_or_default();
        self.parking &= driving.is_on_plan(self.entity);
        self.take_stock(world, lane, mark, behind_m);
        let is_resting = self
            .failure
            .as_ref()
            .is_some_and(|it| now.seconds_since(it.1) < RETRY_S);
        if self.there || self.is_given_up() || is_resting {
            return Intent::Halt;
        }

        // The way ends where the mark will be when the member could have stopped.
        let lead_m = mark.speed_mps * (mark.tick_s + 1.0 + mark.speed_mps / kind.braking_mps2);
        let reach_m = if !kind.abilities().plans_routes {
            f64::INFINITY
        } else {
            2.0 * lane.sight_m
        };
        let mut to_m = (mark.along_m + lead_m)
            .min(mark.last_m)
            .min(along_m + reach_m);
        let mut speed_mps = (mark.speed_mps + GAIN_PER_S * behind_m).min(kind.top_speed_mps);
        let is_astray = state.position.distance(lane.at(along_m)) > lane.sight_m;
        if mark.speed_mps == 0.0
            && (mark.is_final || self.error_m > mark.headway_m / 3.0 && behind_m > 0.0)
        {
            speed_mps = speed_mps.max(kind.cruise_speed_mps / 2.0);
        } else if is_astray && !lane.is_closing(along_m) {
            (to_m, speed_mps) = (
                to_m.max(along_m),
                speed_mps.max(kind.cruise_speed_mps / 2.0),
            );
        } else if to_m < along_m + 1.0 || speed_mps < kind.cruise_speed_mps / 20.0 {
            return Intent::Halt;
        }

        // A planned route is driven to near its end.
        if driving.is_on_plan(self.entity) {
            let end = driving
                .corners_ahead(self.entity)
                .and_then(|it| it.last().copied());
            let is_far = end.is_none_or(|end| end.distance(state.position) > lane.sight_m);
            if is_far || state.speed_mps == 0.0 || mark.speed_mps == 0.0 {
                return Intent::Continue;
            }
        }
        let mut points = driving.committed_way(world, self.entity);
        let from = points.last().copied().unwrap_or(state.position);
        let from_m = lane.locate(from, along_m);
        if !points.is_empty() && from_m > to_m - 1.0 && !is_astray {
            return Intent::Halt;
        } else if self.failures == 0
            && let Some(onward) = lane.way(from, from_m.min(to_m), to_m)
            && self.can_turn(world, &points, &onward)
        {
            points.extend(onward);
            return Intent::Follow(points, speed_mps);
        }
        if driving.is_on_plan(self.entity) {
            return Intent::Continue;
        } else if !mark.is_final && behind_m < 0.0 {
            return Intent::Halt;
        }
        // In its own lane it may get ahead of its mark, but in the leader's tracks it may not.
        let tracks_m = mark.along_m.min(along_m + 6.0 * lane.sight_m);
        let (goal_m, goal) = lane.rendezvous(along_m + 3.0 * lane.sight_m, mark.last_m, tracks_m);
        if goal != lane.at(goal_m) {
            self.confined_m = Some(along_m + CONFINED_SIGHTS * lane.sight_m);
        }
        self.parking = mark.is_final && goal_m == mark.along_m;
        match mark.is_final || goal.distance(state.position) > mark.headway_m {
            true => Intent::Plan(goal),
            false => Intent::Halt,
        }
    }

    /// Notes how far it is from its station, and whether it is getting on or has got there.
    fn take_stock(&mut self, world: &World, lane: &Lane, mark: Mark, behind_m: f64) {
        let (now, state) = (world.now(), world.state(self.entity));
        self.error_m = state.position.distance(lane.at(mark.along_m));
        if !mark.is_final || self.error_m < self.nearest.0 - THERE_M {
            self.nearest = (self.error_m, now);
        }
        let is_getting_on = state.speed_mps != 0.0 && now.seconds_since(self.nearest.1) < ROAMING_S;
        if is_getting_on || !mark.is_final && behind_m < mark.headway_m {
            self.progressed = now;
        }
        if mark.is_final {
            let is_near = self.error_m < 2.0 * mark.headway_m;
            let is_settled = is_near && now.seconds_since(self.progressed) > SETTLED_S;
            let is_circling = !lane.kind.abilities().can_stop && self.error_m < lane.sight_m;
            let is_on_it = self.error_m < THERE_M && state.speed_mps == 0.0;
            self.there |= self.parked || is_on_it || is_settled || is_circling;
        }
    }

    /// Whether the hull has the room for the first two turns of a new way, which follows the one
    /// that it is committed to. Where it has not, only the planner knows how to get out.
    fn can_turn(&self, world: &World, committed: &[DVec2], onward: &[DVec2]) -> bool {
        let (state, kind) = (world.state(self.entity), world.kind(self.entity));
        let radius_m = world.bodies[self.entity].hull.radius_m();
        let behind = [state.position - state.direction, state.position];
        let points: Vec<_> = behind
            .iter()
            .chain(committed)
            .chain(onward.iter().take(2))
            .collect();
        let mut turns = points[committed.len()..].windows(3).zip([0.5, -0.1]);
        radius_m == 0.0
            || turns.all(|(corner, margin_m)| {
                let (at, inward, outward) =
                    (*corner[1], corner[1] - corner[0], corner[2] - corner[1]);
                if inward.angle_to(outward).abs() < STRAIGHT_RAD {
                    return true;
                }
                let mut has_room = world
                    .terrain
                    .is_free(at.into(), kind.mobility.swing_m() + margin_m);
                // Those at the second turn may be gone by then.
                world
                    .bodies
                    .near(&Bounds::around(at, at, radius_m), |other| {
                        let apart_m = world.state(other).position.distance(at);
                        has_room &= margin_m < 0.0
                            || other == self.entity
                            || apart_m > radius_m + world.bodies[other].hull.radius_m();
                    });
                has_room
            })
    }
}

impl Intent {
    pub(super) fn carry_out(self, cx: &mut Context, entity: BlockId) {
        match self {
            Self::Continue => {}
            Self::Halt => cx.driving.pull_up(cx.world, entity),
            Self::Follow(points, speed_mps) => {
                cx.driving.follow(cx.world, entity, &points, speed_mps)
            }
            Self::Plan(to) => {
                let speed_mps = Some(cx.world.kind(entity).top_speed_mps);
                cx.driving
                    .divert(cx.world, entity, Itinerary::to(to, speed_mps));
            }
        }
    }
}
