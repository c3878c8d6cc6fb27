//! The speeds that keep a march together: a column at its interval, and a formation on its stations.

use cgf_executive::BlockId;

use super::Context;
use super::march::{Lead, March};
use crate::driving::Convoy;
use crate::messages::Issuer;

/// The speed that a member adds for each metre that it is behind its place: in a file, and in a lane.
const FILE_GAIN_PER_S: f64 = 0.1;
const LANE_GAIN_PER_S: f64 = 0.16;
/// A member of a column catches up at this many times the column's speed, at most.
const CATCHING_UP: f64 = 1.35;
/// The leader keeps this part of its speed, however far the others lag.
const SLOWEST: f64 = 0.25;
/// A member that is ahead of its station keeps this part of the leader's speed.
const EASING: f64 = 0.4;
/// A formation's lag is measured in the distance that it covers in this time.
const LAG_S: f64 = 8.0;

/// The length that a vehicle takes up in a file at a halt.
const PLACE_M: f64 = 14.0;

/// One vehicle of a column.
struct InFile {
    entity: BlockId,
    mark_m: f64,
    /// Its place among the followers; nothing for the commander.
    follower: Option<usize>,
    has_joined: bool,
    is_waited_for: bool,
}

impl March {
    /// A member's place in the order of march, before its first pace is set.
    pub(super) fn convoy(&self, rank: usize) -> Convoy {
        Convoy {
            unit: self.unit,
            rank: rank as u32,
            is_halted: self.is_halted,
            head_m: 0.0,
            length_m: PLACE_M * (self.followers.len() + 1) as f64,
        }
    }

    /// Keeps each member of a column at its interval behind the one ahead, and stops it at its place.
    pub(super) fn pace_column(&mut self, cx: &mut Context, end_m: f64) {
        let now = cx.world.now();
        let commander = InFile {
            entity: self.commander,
            mark_m: self.leader_m,
            follower: None,
            has_joined: true,
            is_waited_for: true,
        };
        let members = self.followers.iter().enumerate().filter(|(_, follower)| {
            !follower.is_given_up() && cx.world.kind(follower.entity).abilities().plans_routes
        });
        let members = members.filter_map(|(index, follower)| {
            let (has_joined, is_waited_for) = (follower.has_joined(), follower.is_waited_for(now));
            Some(InFile {
                entity: follower.entity,
                mark_m: follower.mark_m?,
                follower: Some(index),
                has_joined,
                is_waited_for,
            })
        });
        let mut file: Vec<_> = std::iter::once(commander).chain(members).collect();
        // Vehicles on the line cannot pass each other. One that is off it falls in behind the commander.
        let place_m = |member: &InFile| {
            if member.has_joined {
                member.mark_m
            } else {
                member.mark_m.min(self.leader_m - 0.01)
            }
        };
        file.sort_by(|a, b| {
            place_m(b)
                .total_cmp(&place_m(a))
                .then(a.mark_m.total_cmp(&b.mark_m))
        });

        let gaps = file
            .windows(2)
            .filter(|pair| pair[1].is_waited_for)
            .map(|pair| pair[0].mark_m - pair[1].mark_m);
        let lag = gaps.fold(0.0, f64::max) / self.spacing_m.max(2.0 * self.speed_mps) - 1.0;
        let head_mps = self.speed_mps * in_steps((1.2 - 0.2 * lag).clamp(SLOWEST, 1.0));
        for (rank, member) in file.iter().enumerate() {
            let (entity, kind) = (member.entity, cx.world.kind(member.entity));
            let own_mps = cx.world.state(entity).speed_mps;
            let gap_m = rank
                .checked_sub(1)
                .map_or(self.spacing_m, |ahead| file[ahead].mark_m - member.mark_m);
            let wanted_mps = head_mps + FILE_GAIN_PER_S * (gap_m - self.spacing_m);
            let is_ahead_moving =
                rank > 0 && cx.driving.drives_for(file[rank - 1].entity, Issuer::Unit);
            let waits_its_turn = !member.has_joined
                && is_ahead_moving
                && gap_m < self.spacing_m * if own_mps == 0.0 { 0.5 } else { 0.1 };
            let speed_mps = wanted_mps
                .clamp(SLOWEST * self.speed_mps, CATCHING_UP * self.speed_mps)
                * f64::from(!waits_its_turn);
            let speed_mps = if self.is_hurrying {
                kind.top_speed_mps
            } else {
                speed_mps
            };
            let stop_m = end_m - rank as f64 * self.spacing_m;
            let is_nearly_there =
                stop_m - member.mark_m < 30.0 + own_mps * (4.0 + own_mps / kind.braking_mps2);
            if let Some(index) = member.follower {
                self.followers[index].error_m = (gap_m - self.spacing_m).abs();
            }
            if !cx.driving.drives_for(entity, Issuer::Unit) {
                continue;
            }
            // A straggler is not waited for at a junction.
            let head_m =
                (file[0].mark_m - member.mark_m).clamp(0.0, 3.0 * rank as f64 * self.spacing_m);
            let convoy = Convoy {
                head_m,
                ..self.convoy(rank)
            };
            cx.driving
                .set_pace(cx.world, entity, speed_mps, Some(convoy));
            if rank > 0 && is_nearly_there {
                cx.driving.stop_at_mark(cx.world, entity, stop_m);
            }
        }
    }

    /// Keeps each member abreast of its station, and slows the leader for those who lag.
    pub(super) fn pace_lanes(&mut self, cx: &mut Context, leader_mps: f64) {
        let (now, mut lag_m) = (cx.world.now(), 0.0_f64);
        for index in 0..self.followers.len() {
            let convoy = self.convoy(index + 1);
            let follower = &mut self.followers[index];
            let Some(mark_m) = follower.mark_m else {
                continue;
            };
            let (kind, behind_m) = (
                cx.world.kind(follower.entity),
                self.leader_m + follower.station.y - mark_m,
            );
            follower.error_m = behind_m.abs();
            lag_m = lag_m.max(behind_m * f64::from(follower.is_waited_for(now)));
            let mut speed_mps = (leader_mps + LANE_GAIN_PER_S * behind_m)
                .max(EASING * leader_mps)
                .min(kind.top_speed_mps);
            // A straggler is not waited for at a gap.
            let head_m = (self.leader_m - mark_m)
                .clamp(0.0, follower.station.y.abs() + 2.0 * convoy.length_m);
            let convoy = Convoy { head_m, ..convoy };
            if self.lead == Lead::Arrived || leader_mps == 0.0 && self.lead != Lead::Driving {
                speed_mps = speed_mps.max(0.6 * kind.cruise_speed_mps);
            } else if speed_mps < kind.cruise_speed_mps / 12.0 {
                speed_mps =
                    kind.cruise_speed_mps / 12.0 * f64::from(!kind.abilities().plans_routes);
                follower.progressed = now;
            }
            if cx.driving.drives_for(follower.entity, Issuer::Unit) {
                cx.driving
                    .set_pace(cx.world, follower.entity, speed_mps, Some(convoy));
            }
        }
        if self.lead == Lead::Driving {
            let lag = lag_m / (LAG_S * self.speed_mps).max(12.0);
            let share =
                (1.02 - 0.35 * lag.min(1.2) - 0.08 * (lag - 1.2).max(0.0)).clamp(SLOWEST, 1.0);
            cx.driving.set_pace(
                cx.world,
                self.commander,
                self.speed_mps * in_steps(share),
                Some(self.convoy(0)),
            );
        }
    }
}

/// A share in twentieths, so that the leader's speed is not changed for every small lag.
fn in_steps(share: f64) -> f64 {
    (share * 20.0).round() / 20.0
}
