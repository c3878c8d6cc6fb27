//! A ship's passage from point to point.

use std::collections::VecDeque;

use cgf_executive::{BlockId, Time};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::fairway::Waters;
use super::helm::Helm;
use super::leg::Progress;
use super::seamanship::{Mark, WATCH_S, Watch};
use crate::events::EventData;
use crate::kernel::Code;
use crate::messages::OrderOutcome;
use crate::world::World;

/// How often at most the way is planned again.
const REPLAN_S: f64 = 20.0;
/// A ship keeps extra room for this long after it has given way.
const WARY_S: f64 = 60.0;
/// A ship that has made no headway for this long gives up.
const PATIENCE_S: f64 = 900.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Voyage {
    /// The ordered points that are left.
    pub(super) points: VecDeque<DVec2>,
    /// The way to the first of them, which ends in it.
    corners: VecDeque<DVec2>,
    pub(super) speed_mps: f64,
    /// Whether it sails on from the last point.
    pub(super) through: bool,
    /// The direction and the speed that it steers until `review`.
    con: (DVec2, f64),
    review: Time,
    planned: Time,
    moved: Time,
    /// When it last steered other than straight for its mark.
    gave_way: Option<Time>,
}

impl Voyage {
    pub(super) fn new(now: Time, points: VecDeque<DVec2>, speed_mps: f64, through: bool) -> Self {
        Self {
            points,
            corners: VecDeque::new(),
            speed_mps,
            through,
            con: (DVec2::Y, 0.0),
            review: now,
            planned: now,
            moved: now,
            gave_way: None,
        }
    }

    /// Gives it one new point in place of all, which it takes up at its next decision.
    pub(super) fn divert(&mut self, to: DVec2) {
        (self.points, self.through) = ([to].into(), false);
        self.corners.clear();
    }

    pub(super) fn is_valid(&self) -> bool {
        self.points
            .iter()
            .chain(&self.corners)
            .all(|it| it.length() < 1e7)
    }

    pub(super) fn way_ahead(&self) -> Vec<DVec2> {
        self.corners
            .iter()
            .chain(self.points.iter().skip(1))
            .copied()
            .collect()
    }

    pub(super) fn steer(
        &mut self,
        world: &mut World,
        entity: BlockId,
        helm: &Helm,
    ) -> Result<Progress, OrderOutcome> {
        let (now, state) = (helm.now, helm.state);
        if now.seconds_since(self.moved) > PATIENCE_S {
            return Err(OrderOutcome::failed(
                Code::Blocked,
                "it has no room to get under way",
            ));
        }
        if now >= self.review {
            let was_giving_way = self.is_giving_way(now);
            self.con_ship(world, entity, helm)?;
            self.review = now.plus_seconds(WATCH_S);
            if self.is_giving_way(now) && !was_giving_way {
                world.emit(entity, EventData::KeptClear);
            }
        }
        if self.points.is_empty() && (self.through || state.speed_mps == 0.0) {
            return Ok(Progress::Arrived);
        }
        let turn_rad = state.turn_to_rad(self.con.0);
        let turn_radps = if turn_rad.abs() < 0.002 {
            0.0
        } else {
            turn_rad / WATCH_S
        };
        let activity = helm.ask(self.con.1, turn_radps);
        Ok(Progress::Driving(
            helm.review_in(self.review.seconds_since(now), activity),
        ))
    }

    fn is_giving_way(&self, now: Time) -> bool {
        self.gave_way
            .is_some_and(|time| now.seconds_since(time) < WARY_S)
    }

    /// Decides on a course and a speed.
    fn con_ship(
        &mut self,
        world: &World,
        entity: BlockId,
        helm: &Helm,
    ) -> Result<(), OrderOutcome> {
        let (state, radius_m) = (helm.state, helm.limits.radius_m);
        let waters = Waters::new(&world.terrain, world.kind(entity));
        let Some(mut mark) = self.next_mark(&waters, helm)? else {
            (self.con, self.moved) = ((state.direction, 0.0), helm.now);
            return Ok(());
        };
        let (offset, mut speed_mps) = (
            mark.at - state.position,
            helm.limits.speed_mps(self.speed_mps),
        );
        if mark.stops {
            let left_m = (offset.length() - state.speed_mps * WATCH_S).max(waters.least_m / 4.0);
            speed_mps = speed_mps.min((2.0 * helm.braking_mps2() * left_m).sqrt());
        }
        // It sails on past a point that is inside its turning circle, until it has the room.
        let is_too_near =
            offset.length() < 1.9 * radius_m * libm::sin(state.turn_to_rad(offset)).abs();
        if is_too_near {
            let at = state.position + state.direction * 2.0 * radius_m;
            mark = Mark {
                at,
                stops: false,
                next: None,
            };
        }
        let watch = Watch::new(world, entity, helm, &waters);
        let (con, is_giving_way) = watch.choose(mark, speed_mps, self.is_giving_way(helm.now));
        self.con = (con.direction, con.speed_mps);
        if state.speed_mps > 0.0 && con.speed_mps > 0.0 && !con.is_short {
            self.moved = helm.now;
        }
        self.gave_way = is_giving_way.then_some(helm.now).or(self.gave_way);
        Ok(())
    }

    /// The point to make for, or nothing at the end of the voyage.
    fn next_mark(&mut self, waters: &Waters, helm: &Helm) -> Result<Option<Mark>, OrderOutcome> {
        let here = helm.state.position;
        while let Some(&point) = self.points.front() {
            let is_last = self.points.len() == 1 && !self.through;
            let near_m = match is_last {
                true => (waters.least_m / 2.0).max(15.0),
                false => helm.limits.radius_m + waters.least_m,
            };
            // A ship that is keeping clear of another does not turn back for a point on its way.
            let wide = if self.is_giving_way(helm.now) && !is_last {
                2.0
            } else {
                1.0
            };
            if here.distance(point) < wide * near_m {
                self.points.pop_front();
                self.corners.clear();
                continue;
            }
            let is_cut_off = |corner: &DVec2| {
                helm.now.seconds_since(self.planned) > REPLAN_S
                    && waters.gap_m(here, *corner) < waters.least_m / 2.0
            };
            if self.corners.front().is_none_or(is_cut_off) {
                let reason = |what| format!("{:.0},{:.0} {what}", point.x, point.y);
                if !waters.has_berth(point) {
                    return Err(OrderOutcome::failed(
                        Code::GoalBlocked,
                        reason("is not in open water"),
                    ));
                }
                let none = || {
                    OrderOutcome::failed(Code::Unreachable, reason("cannot be reached by water"))
                };
                (self.corners, self.planned) =
                    (waters.way(here, point).ok_or_else(none)?.into(), helm.now);
            }
            while self.corners.len() > 1 {
                let (corner, next) = (self.corners[0], self.corners[1]);
                if here.distance(corner) > waters.least_m
                    && waters.gap_m(here, next) < 0.9 * waters.gap_m(corner, next)
                {
                    break;
                }
                self.corners.pop_front();
            }
            return Ok(Some(Mark {
                at: self.corners[0],
                stops: is_last && self.corners.len() == 1,
                next: self.corners.get(1).copied(),
            }));
        }
        Ok(None)
    }
}
