//! A formation on the move. Every tick, each member is steered for its station on the leader's
//! line, and the leader is slowed for those who are behind theirs.

use cgf_executive::{BlockId, Time};
use cgf_pdu::EntityId;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Context;
use super::follower::{Follower, Mark};
use super::guide::Guide;
use super::lanes::Lane;
use crate::catalog::Damage;
use crate::driving::Driving;
use crate::kernel::Code;
use crate::messages::OrderOutcome;
use crate::world::{EntityView, World};

/// A member aims this many seconds ahead, at the formation's speed.
const SIGHT_S: f64 = 8.0;
/// The worst lag in lengths of sight, and the part of its speed that the leader keeps at that.
const PACES: [(f64, f64); 3] = [(0.1, 1.0), (1.2, 0.5), (6.0, 0.05)];
/// Once the leader has arrived, a member that gets nowhere for this long cannot come.
const STRANDED_S: f64 = 300.0;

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
    pub(super) commander: BlockId,
    /// Of the commander's behaviour, which waits for the march to end.
    pub(super) token: u64,
    pub(super) lead: Lead,
    /// With everyone on station.
    pub(super) speed_mps: f64,
    pub(super) spacing_m: f64,
    pub(super) guide: Guide,
    pub(super) followers: Vec<Follower>,
    /// The route's via points that were yet to be passed at the last tick.
    pub(super) vias: Vec<DVec2>,
    pub(super) ticked: Time,
}

impl March {
    pub(super) fn tick_s(&self) -> f64 {
        match self.lead {
            Lead::Escorting(_) => 1.0,
            _ => 2.0,
        }
    }

    /// Steers everyone, and says how the march has ended if it has. `hears` says whether the
    /// order has now reached a member.
    pub(super) fn tick(
        &mut self,
        cx: &mut Context,
        mut hears: impl FnMut(&mut World, BlockId) -> bool,
    ) -> Option<OrderOutcome> {
        let leader = match self.lead {
            Lead::Escorting(id) => {
                EntityView::find(cx.world, id).filter(|it| it.damage != Damage::Destroyed)
            }
            _ => Some(EntityView::local(cx.world, self.commander)),
        };
        let Some(leader) = leader else {
            return Some(OrderOutcome::failed(
                Code::LeaderLost,
                "the entity that it followed is gone or destroyed",
            ));
        };
        self.lay_guide(cx.world, cx.driving, &leader)?;
        self.followers.retain(|it| cx.world.can_move(it.entity));
        for follower in self.followers.iter_mut().filter(|it| it.along_m.is_none()) {
            if hears(cx.world, follower.entity) {
                let offset = cx.world.state(follower.entity).position - leader.position();
                let ahead_m = offset.dot(self.guide.direction(self.guide.leader_m, 100.0));
                follower.along_m = Some(self.guide.leader_m + ahead_m);
            }
        }
        let lag = self.steer(cx, &leader);
        if self.lead == Lead::Driving {
            cx.driving
                .set_pace(cx.world, self.commander, self.speed_mps * pace(lag));
        }
        self.outcome(cx.world)
    }

    /// Brings the line up to date. Nothing while the commander is planning its route.
    fn lay_guide(&mut self, world: &World, driving: &Driving, leader: &EntityView) -> Option<()> {
        let (now, at) = (world.now(), leader.position());
        let (ahead, gaps) = match self.lead {
            Lead::Escorting(_) => {
                let is_hemmed_in = |side: f64| {
                    let beside = at + leader.direction.perp() * side;
                    !world.terrain.is_free(beside.into(), 8.0)
                };
                let is_in_gap = !leader.airborne && is_hemmed_in(12.0) && is_hemmed_in(-12.0);
                let onward = at + leader.velocity_mps.normalize_or(leader.direction) * 500.0;
                (
                    vec![onward],
                    Vec::from_iter(is_in_gap.then_some([-20.0, 20.0])),
                )
            }
            _ => (
                driving.corners_ahead(self.commander)?,
                driving.gaps_ahead(self.commander, at),
            ),
        };
        let fastest_mps = leader.velocity_mps.length().max(self.speed_mps);
        let step_m = 1.5 * fastest_mps * now.seconds_since(self.ticked) + 10.0;
        self.guide.advance(at, step_m, &ahead, &gaps);
        self.ticked = now;
        Some(())
    }

    /// Steers each member, and gives the worst lag in lengths of sight.
    fn steer(&mut self, cx: &mut Context, leader: &EntityView) -> f64 {
        let (now, tick_s, speed_mps) =
            (cx.world.now(), self.tick_s(), leader.velocity_mps.length());
        let sight_m = (SIGHT_S * self.speed_mps.max(speed_mps)).max(12.0);
        let is_escort = matches!(self.lead, Lead::Escorting(_));
        let swing_m = cx.world.kind(self.commander).mobility.swing_m();
        let guide = &self.guide;
        let lane = |follower: &Follower| {
            let kind = cx.world.kind(follower.entity);
            Lane {
                guide,
                terrain: &cx.world.terrain,
                kind,
                aside_m: follower.aside_m(),
                sight_m,
                fits: !is_escort && !leader.airborne && kind.mobility.swing_m() < swing_m + 0.3,
            }
        };
        // What counts is how far a member has come, less what it has to go sideways.
        let mut places = Vec::new();
        for (index, follower) in self.followers.iter_mut().enumerate() {
            let Some(last_m) = follower.along_m else {
                continue;
            };
            let (lane, position) = (lane(follower), cx.world.state(follower.entity).position);
            let along_m = lane.locate(position, last_m);
            follower.along_m = Some(along_m);
            let astray_m = (position.distance(lane.at(along_m)) - sight_m / 3.0).max(0.0);
            places.push((along_m - 0.8 * astray_m, index));
        }
        places.sort_by(|a, b| b.0.total_cmp(&a.0));
        close_file(&mut self.followers, &places);

        let last_m = if is_escort {
            f64::INFINITY
        } else {
            guide.end_m()
        };
        let (mut ahead, mut lag_m, mut intents) =
            ((guide.leader_m, speed_mps, last_m), 0.0_f64, Vec::new());
        for (place_m, index) in places {
            let follower = &mut self.followers[index];
            let (lane, entity) = (lane(follower), follower.entity);
            let headway_m =
                (6.0 * cx.world.bodies[entity].hull.radius_m() + 6.0).min(self.spacing_m);
            let mut mark = Mark {
                along_m: guide.leader_m + follower.station.y,
                speed_mps,
                last_m: last_m + follower.station.y,
                is_final: self.lead == Lead::Arrived,
                headway_m,
                tick_s,
            };
            // Those who are in file, or about to be, fall in behind whoever has come further.
            let is_waited_for = follower.is_waited_for(now);
            if lane.is_closing(follower.along_m.unwrap_or_default()) && is_waited_for {
                if ahead.0 - headway_m < mark.along_m {
                    (mark.along_m, mark.speed_mps) = (ahead.0 - headway_m, ahead.1);
                }
                mark.last_m = mark.last_m.min(ahead.2 - headway_m);
                if mark.is_final {
                    (mark.along_m, mark.speed_mps) = (mark.last_m, 0.0);
                }
                let own_mps = cx.world.state(entity).speed_mps.max(0.0);
                ahead = match place_m < mark.along_m {
                    true => (place_m, own_mps, mark.last_m),
                    false => (mark.along_m, mark.speed_mps, mark.last_m),
                };
            }
            let behind_m = mark.along_m - place_m;
            lag_m = lag_m.max(behind_m * f64::from(is_waited_for));
            intents.push((
                entity,
                follower.decide(cx.world, cx.driving, &lane, mark, behind_m),
            ));
        }
        for (entity, intent) in intents {
            intent.carry_out(cx, entity);
        }
        lag_m / sight_m
    }

    /// A march ends when the commander has arrived, and every member has too or cannot.
    fn outcome(&self, world: &World) -> Option<OrderOutcome> {
        let is_stranded = |it: &&Follower| {
            it.is_given_up() || world.now().seconds_since(it.progressed) > STRANDED_S
        };
        let mut missing = self.followers.iter().filter(|it| !it.there);
        if self.lead != Lead::Arrived || !missing.clone().all(|it| is_stranded(&it)) {
            return None;
        }
        let Some(first) = missing.next() else {
            return Some(OrderOutcome::Arrived);
        };
        let why = match (&first.failure, first.along_m) {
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

/// Those whose stations are in the leader's tracks take them in the order in which they stand, as
/// they cannot pass each other. `places` is in that order.
fn close_file(followers: &mut [Follower], places: &[(f64, usize)]) {
    let file: Vec<_> = places
        .iter()
        .map(|it| it.1)
        .filter(|&it| followers[it].station.x == 0.0)
        .collect();
    let mut stations: Vec<_> = file.iter().map(|&it| followers[it].station.y).collect();
    stations.sort_by(|a, b| b.total_cmp(a));
    for (index, ahead_m) in file.into_iter().zip(stations) {
        followers[index].station.y = ahead_m;
    }
}

/// In steps, so that the leader's activity is not changed for every small lag.
fn pace(lag: f64) -> f64 {
    let [low, high] = if lag < PACES[1].0 {
        [PACES[0], PACES[1]]
    } else {
        [PACES[1], PACES[2]]
    };
    let part = ((lag - low.0) / (high.0 - low.0)).clamp(0.0, 1.0);
    ((low.1 + (high.1 - low.1) * part) * 20.0).round() / 20.0
}
