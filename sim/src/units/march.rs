//! A unit on the move. Its commander plans the route. Each member is given a line that follows from that
//! route, and then only a pace at each tick.

use cgf_executive::BlockId;
use cgf_pdu::EntityId;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Context;
use super::follower::Follower;
use super::guide::Guide;
use crate::catalog::Damage;
use crate::kernel::{Code, UnitId};
use crate::messages::{Issuer, OrderOutcome};
use crate::world::{EntityView, World};

/// Once the leader has arrived, a member that has not moved for this long cannot come.
const STRANDED_S: f64 = 400.0;
/// A member this near to a station that stands still does not move up to it.
const THERE_M: f64 = 4.0;
/// A fixed wing that is within this many seconds of its last station circles there.
const CIRCLING_S: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Lead {
    /// The commander is driving its route.
    Driving,
    Arrived,
    /// The formation follows an entity that is not of the unit, and may be another node's.
    Escorting(EntityId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct March {
    pub(super) unit: UnitId,
    pub(super) commander: BlockId,
    /// Of the commander's behaviour, which waits for the march to end.
    pub(super) token: u64,
    pub(super) lead: Lead,
    /// With everyone on station.
    pub(super) speed_mps: f64,
    pub(super) spacing_m: f64,
    pub(super) is_column: bool,
    /// Whether it stands, to let another unit through.
    pub(super) is_halted: bool,
    /// Whether a column drives flat out, as through an ambush.
    #[serde(default)]
    pub(super) is_hurrying: bool,
    pub(super) guide: Guide,
    /// How far along the guide the leader is.
    pub(super) leader_m: f64,
    pub(super) followers: Vec<Follower>,
    /// The route's via points that were yet to be passed at the last tick.
    pub(super) vias: Vec<DVec2>,
}

impl March {
    pub(super) fn tick_s(&self) -> f64 {
        match self.lead {
            Lead::Escorting(_) => 1.0,
            _ => 2.0,
        }
    }

    /// Steers everyone, and says how the march has ended if it has. `hears` says whether the order has
    /// now reached a member.
    pub(super) fn tick(
        &mut self,
        cx: &mut Context,
        mut hears: impl FnMut(&mut World, BlockId) -> bool,
    ) -> Option<OrderOutcome> {
        let leader = match self.lead {
            Lead::Escorting(id) => {
                EntityView::find(cx.world, id).filter(|leader| leader.damage != Damage::Destroyed)
            }
            _ => Some(EntityView::local(cx.world, self.commander)),
        };
        let Some(leader) = leader else {
            return Some(OrderOutcome::failed(
                Code::LeaderLost,
                "the entity that it followed is gone or destroyed",
            ));
        };
        self.update_guide(cx, &leader)?;
        self.followers
            .retain(|follower| cx.world.can_move(follower.entity));
        let (now, leader_mps) = (cx.world.now(), leader.velocity_mps.length());
        for index in 0..self.followers.len() {
            let follower = &mut self.followers[index];
            let (entity, state) = (follower.entity, cx.world.state(follower.entity));
            if follower.mark_m.is_none() && hears(cx.world, entity) {
                follower.mark_m = Some(
                    self.guide
                        .locate(state.position, cx.world.level(entity), self.leader_m)
                        .0,
                );
            }
            if state.speed_mps != 0.0 || follower.there || self.is_halted {
                follower.progressed = now;
            }
            if follower.can_set_off(now) {
                self.steer(cx, index, leader_mps);
            }
        }
        match self.is_column && self.guide.route.is_some() {
            true => self.pace_column(cx, self.guide.end_m()),
            false => self.pace_lanes(cx, leader_mps),
        }
        self.outcome(cx.world)
    }

    /// Brings the guide and the leader's mark up to date. Nothing while the route is being planned.
    fn update_guide(&mut self, cx: &Context, leader: &EntityView) -> Option<()> {
        let is_commander = !matches!(self.lead, Lead::Escorting(_));
        if is_commander && cx.driving.is_planning(self.commander) {
            return self.guide.route.map(drop);
        }
        if let Some((route, line)) = cx
            .driving
            .planned_line(self.commander)
            .filter(|_| self.lead == Lead::Driving)
        {
            if self.guide.route != Some(route) {
                self.guide = Guide::planned(route, line, leader.direction);
                for follower in &mut self.followers {
                    (follower.join_m, follower.mark_m) =
                        (None, follower.mark_m.map(|mark_m| mark_m - self.leader_m));
                }
            }
            self.leader_m = cx.driving.mark_m(cx.world, self.commander)?;
        } else if self.guide.route.is_none() {
            self.leader_m = self.guide.extend_to(leader.position(), leader.direction);
        } else {
            self.leader_m = self
                .guide
                .locate(
                    leader.position(),
                    cx.world.level(self.commander),
                    self.leader_m,
                )
                .0;
        }
        Some(())
    }

    /// Gives a member a new line if it needs one, and notes how far it has come.
    fn steer(&mut self, cx: &mut Context, index: usize, leader_mps: f64) {
        let (convoy, guide) = (self.convoy(index + 1), &self.guide);
        let follower = &mut self.followers[index];
        let (entity, kind) = (follower.entity, cx.world.kind(follower.entity));
        let (state, abilities) = (cx.world.state(entity), kind.abilities());
        if guide.route.is_some() && abilities.plans_routes {
            if follower.join_m.is_none() {
                let to_m = guide.end_m()
                    + if self.is_column {
                        0.0
                    } else {
                        follower.station.y
                    };
                follower.take_lane(cx, guide, to_m, Some(convoy));
            }
            follower.mark_m = cx.driving.mark_m(cx.world, entity).or(follower.mark_m);
            return;
        }

        // There is no route to follow to its end, so the member is sent a little way ahead at each tick.
        let lead_m = leader_mps * (5.0 + leader_mps / kind.braking_mps2);
        let last_m = if guide.route.is_some() {
            guide.end_m()
        } else {
            f64::MAX
        };
        let to_m = (self.leader_m + lead_m).min(last_m) + follower.station.y;
        let station = follower.lane(cx.world, guide).station(to_m);
        let distance_m = state.position.distance(station);
        let (is_final, is_driving) = (
            self.lead == Lead::Arrived,
            cx.driving.drives_for(entity, Issuer::Unit),
        );
        let is_joining = is_driving
            && abilities.plans_routes
            && (cx.driving.is_planning(entity)
                || !follower.has_joined() && follower.failure.is_some());
        follower.mark_m = Some(
            guide
                .locate(
                    state.position,
                    cx.world.level(entity),
                    follower.mark_m.unwrap_or_default(),
                )
                .0,
        );
        if kind.is_airplane() {
            let leader = match self.lead {
                Lead::Escorting(id) => id,
                _ => cx.world.roster[self.commander].id,
            };
            let apart_m = state
                .position
                .distance(cx.world.state(self.commander).position);
            follower.there |= is_final
                && apart_m < follower.station.length() + CIRCLING_S * kind.cruise_speed_mps;
            cx.driving
                .fly_wing(cx.world, entity, leader, follower.station);
        } else if !abilities.plans_routes {
            let near_m = if abilities.floats {
                2.0 * kind.length_m
            } else if abilities.can_stop {
                THERE_M
            } else {
                CIRCLING_S * kind.cruise_speed_mps
            };
            follower.there |=
                is_final && distance_m < near_m && (state.speed_mps == 0.0 || !abilities.can_stop);
            if !follower.there && distance_m > THERE_M {
                let speed_mps = state.speed_mps.max(0.1);
                cx.driving.fly_to(cx.world, entity, station, speed_mps);
            }
        } else if leader_mps > 0.0 && !is_joining && !cx.driving.is_on_planned_way(cx.world, entity)
            || !is_driving && !follower.there && distance_m > THERE_M
        {
            follower.take_lane(cx, guide, to_m, Some(convoy));
        } else if !is_driving {
            follower.there = true;
        }
    }

    /// A march ends when the commander has arrived, and every member has too or cannot.
    fn outcome(&self, world: &World) -> Option<OrderOutcome> {
        let is_stranded = |follower: &Follower| {
            follower.is_given_up() || world.now().seconds_since(follower.progressed) > STRANDED_S
        };
        let mut missing = self.followers.iter().filter(|follower| !follower.there);
        if self.lead != Lead::Arrived || !missing.clone().all(is_stranded) {
            return None;
        }
        let Some(first) = missing.next() else {
            return Some(OrderOutcome::Arrived);
        };
        let why = match (&first.failure, first.mark_m) {
            (_, None) => "it is out of radio contact",
            (Some((failure, _)), _) => &failure.reason,
            (None, _) => "its way is blocked",
        };
        let name = &world.roster[first.entity].name;
        Some(OrderOutcome::failed(
            Code::Stranded,
            format!("{name} cannot get there: {why}"),
        ))
    }
}
