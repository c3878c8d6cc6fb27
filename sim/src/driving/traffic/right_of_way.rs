//! A driver's look at the traffic: who goes first, and so how much of its path it may claim.

use cgf_executive::{BlockId, Time};

use super::lookout::{Bystander, bystanders};
use super::party::{MOUTH_M, Party};
use super::zones::{Side, Zone};
use crate::driving::drivers::Driving;
use crate::driving::helm::Helm;
use crate::driving::journey::{Cause, Journey, Wait};
use crate::driving::path::Path;
use crate::motion::{Bounds, Hull};
use crate::world::World;

/// How often a driver looks at the traffic: on an open way, and when something is ahead.
const REVIEW_S: f64 = 2.0;
const CLOSE_REVIEW_S: f64 = 1.0;
/// How far beyond its claim a driver looks, in seconds at its speed, and in metres at least.
const LOOKAHEAD_S: f64 = 5.0;
const LOOKAHEAD_M: f64 = 30.0;
/// The time that a driver keeps between itself and the place where the hull ahead could stop.
const HEADWAY_S: f64 = 1.2;
/// The room that a hull leaves when it passes one that is on no journey.
pub(super) const PASSING_M: f64 = 0.25;
/// A waiting hull does not creep up by less than this part of its length.
const CREEP: f64 = 0.3;
/// A driver that has waited this long no longer gives way out of courtesy, and others let it go.
const TURN_S: f64 = 45.0;

/// What a driver finds on its path.
struct Outlook<'a> {
    own: Party<'a>,
    now: Time,
    /// The nearest place at which it can stop in comfort.
    stop_m: f64,
    /// How far it looks.
    horizon_m: f64,
    /// The room that it needs before something, to steer round it.
    standoff_m: f64,
    /// The nearest thing that it must stop for.
    wait: Option<Wait>,
    /// The nearest place at which it expects to stand.
    halt: Option<Wait>,
    /// The stretches in which it would stand in somebody's way.
    boxes: Vec<[f64; 2]>,
}

impl Driving {
    /// Looks at the traffic, and renews the hull's claim.
    pub(in crate::driving) fn review_traffic(
        &mut self,
        world: &World,
        entity: BlockId,
        helm: &Helm,
        pace_mps: f64,
    ) {
        let Self {
            drivers, traffic, ..
        } = self;
        let (now, braking_mps2) = (helm.now, helm.easy_braking_mps2());
        let own = Party::new(world, entity, drivers[entity].on_journey());
        let (path, hull) = (&own.journey.path, own.hull);
        let fastest_mps = pace_mps
            .min(own.speed_mps + REVIEW_S * helm.limits.acceleration_mps2)
            .max(own.speed_mps);
        let wanted_m = own.at_m
            + fastest_mps * (REVIEW_S + 0.2)
            + fastest_mps * fastest_mps / (2.0 * braking_mps2)
            + 1.0;
        let horizon_m = wanted_m
            + LOOKAHEAD_M
                .min(8.0 * hull.half_length_m + 2.0)
                .max(LOOKAHEAD_S * fastest_mps);
        let mut outlook = Outlook {
            own,
            now,
            stop_m: own.at_m + own.speed_mps * own.speed_mps / (2.0 * braking_mps2),
            horizon_m,
            standoff_m: hull.half_length_m + 0.3 + 1.1 * helm.limits.radius_m,
            wait: None,
            halt: None,
            boxes: Vec::new(),
        };
        let reach = (!hull.is_point()).then(|| {
            bounds_along(
                path,
                hull,
                own.tail_m,
                reach_m(own.journey, own.at_m, horizon_m),
            )
        });
        let mut others = Vec::new();
        if let Some(reach) = reach {
            let (reaches, old) = (traffic.reaches(world, drivers), own.journey.claim.reach);
            old.inspect(|old| reaches.remove(entity, old));
            reaches.overlapping(&reach, |other| others.push(other));
            reaches.insert(entity, reach);
            others.sort_unstable();
            for bystander in bystanders(
                world,
                drivers,
                entity,
                &bounds_along(path, hull, own.at_m, horizon_m),
            ) {
                outlook.watch(&bystander);
            }
        }
        for other in others {
            let other = Party::new(world, other, drivers[other].on_journey());
            if !other.journey.is_spent(now) && !outlook.keep_file(&other) {
                let (zones, side) = traffic.zones(
                    world,
                    [(entity, own.journey), (other.entity, other.journey)],
                );
                zones
                    .iter()
                    .for_each(|zone| outlook.share(zone, side, &other));
            }
        }
        outlook.keep_boxes_clear();
        traffic.sweep(drivers, world.roster.len());

        let (wait, halt) = (
            outlook.wait.filter(|wait| wait.at_m < horizon_m),
            outlook.halt,
        );
        let mut end_m = wait.map_or(wanted_m, |wait| wait.at_m.min(wanted_m));
        let is_held = end_m < wanted_m && end_m < path.end_m();
        if own.speed_mps == 0.0
            && (is_held && end_m < own.at_m + CREEP * hull.half_length_m || pace_mps == 0.0)
        {
            end_m = own.at_m;
        }
        let following_mps = wait
            .filter(|wait| {
                wait.cause == Cause::Queue && halt.is_none_or(|halt| halt.at_m > wait.at_m + 1.0)
            })
            .map(|wait| {
                // The speed from which the hull can go on for its headway, and then stop (Gipps, 1981).
                let lag_mps = braking_mps2 * HEADWAY_S;
                (lag_mps * lag_mps + 2.0 * braking_mps2 * (wait.at_m - own.at_m).max(0.0)).sqrt()
                    - lag_mps
            });
        let end_m = end_m.max(own.at_m + own.stopping_m).min(path.end_m());
        let claim = &mut drivers[entity].on_journey_mut().claim;
        (claim.end_m, claim.wait, claim.reach) = (end_m, wait, reach);
        (claim.halt_m, claim.following_mps) = (halt.map(|halt| halt.at_m), following_mps);
        claim.review = now.plus_seconds(if is_held { CLOSE_REVIEW_S } else { REVIEW_S });
    }
}

/// How far along its path a hull makes itself known: to its horizon, and on through any one-lane
/// stretches that begin there or follow too closely for its file to wait between them.
fn reach_m(journey: &Journey, at_m: f64, horizon_m: f64) -> f64 {
    let file_m = journey.convoy.map_or(0.0, |convoy| convoy.length_m) + LOOKAHEAD_M;
    let (mut reach_m, mut is_narrow) = (horizon_m, journey.path.node_at(at_m).is_narrow);
    for node in journey.path.nodes_after(at_m) {
        if is_narrow {
            reach_m = reach_m.max(node.path_m + file_m);
        } else if node.path_m > reach_m {
            break;
        }
        is_narrow = node.is_narrow;
    }
    reach_m
}

/// Bounds that hold a hull all along a stretch of its path.
pub(super) fn bounds_along(path: &Path, hull: Hull, from_m: f64, to_m: f64) -> Bounds {
    let to_m = to_m.min(path.end_m());
    let step_m = ((to_m - from_m) / 6.0).max(10.0);
    let positions = path
        .curve
        .states(from_m, to_m, step_m)
        .map(|state| state.position);
    Bounds::holding(positions, hull.radius_m() + step_m / 2.0)
}

impl Outlook<'_> {
    /// Notes a place that the hull must not pass yet. If it `stands`, it expects to stop there.
    fn stop_at(&mut self, on: Option<BlockId>, cause: Cause, at_m: f64, stands: bool) {
        let wait = Wait { on, cause, at_m };
        nearer(&mut self.wait, wait);
        if stands {
            nearer(&mut self.halt, wait);
        }
    }

    fn watch(&mut self, bystander: &Bystander) {
        let Party {
            journey,
            hull,
            at_m,
            ..
        } = self.own;
        let span = [at_m, self.horizon_m.min(journey.path.end_m())];
        let clear_m = |thing, margin_m| journey.path.clear_until_m(hull, span, thing, margin_m);
        if !bystander.is_moving {
            if let Some(clear_m) = clear_m(&bystander.footprint, PASSING_M) {
                let cause = if bystander.is_parked {
                    Cause::Parked
                } else {
                    Cause::Moving
                };
                self.stop_at(bystander.entity, cause, clear_m - self.standoff_m, true);
            }
            return;
        }
        let (here, course) = (journey.path.footprint_at(at_m, hull), bystander.course());
        let along =
            here.state.direction.dot(course.state.direction) * course.state.speed_mps.signum();
        // A hull that is already on the other's course can only drive out of it.
        let thing = if here.gap_m(&course) < PASSING_M && along > -0.7 {
            &bystander.footprint
        } else {
            &course
        };
        if let Some(clear_m) = clear_m(thing, 2.0 * PASSING_M) {
            let cause = if along > 0.7 {
                Cause::Queue
            } else {
                Cause::Moving
            };
            self.stop_at(
                bystander.entity,
                cause,
                clear_m - hull.half_length_m,
                cause == Cause::Moving,
            );
        }
    }

    /// Follows a member of its own unit that is well ahead on the same line, and ignores one that is
    /// well behind. Says whether the other hull is such a member. Hulls in file need no zones.
    fn keep_file(&mut self, other: &Party) -> bool {
        let own = self.own;
        if !own.is_mate(other) {
            return false;
        }
        let ahead_m = other.mark_m() - own.mark_m();
        let [rear, front] = if ahead_m > 0.0 {
            [&own, other]
        } else {
            [other, &own]
        };
        let room_m = own.hull.radius_m() + other.hull.radius_m();
        if ahead_m.abs() < 3.0 * room_m || !rear.is_in_file_behind(front, ahead_m.abs()) {
            return false;
        } else if ahead_m > 0.0 {
            let (on, behind_m) = (Some(other.entity), own.at_m + ahead_m - 2.0 * room_m);
            let stands = other.journey.stride.is_rest();
            self.stop_at(on, Cause::Queue, behind_m + other.stopping_m, stands);
            self.expect_queue(other, |halt_m| behind_m + halt_m - other.at_m);
        }
        true
    }

    /// Expects to halt behind a hull ahead. `behind_m` gives the place from that hull's own halt.
    fn expect_queue(&mut self, other: &Party, behind_m: impl Fn(f64) -> f64) {
        let journey = other.journey;
        let at_m = behind_m(
            journey
                .claim
                .halt_m
                .unwrap_or(journey.path.end_m())
                .max(other.at_m),
        );
        if at_m < self.horizon_m {
            let (on, cause) = (Some(other.entity), Cause::Queue);
            nearer(&mut self.halt, Wait { on, cause, at_m });
        }
    }

    /// Works out who goes first in a zone. `side` is this hull's.
    fn share(&mut self, zone: &Zone, side: usize, other: &Party) {
        let (own, ours, theirs) = (self.own, &zone.sides[side], &zone.sides[1 - side]);
        if own.tail_m >= ours.exit_m
            || other.tail_m >= theirs.exit_m
            || ours.chain_entry_m > self.horizon_m + 200.0
        {
            return;
        }
        let limit_m = other.limit_for_other_m(zone, theirs);
        let can_follow = own.claim_m() < limit_m;
        let can_lead = other.claim_m() < own.limit_for_other_m(zone, ours);
        let is_mate = own.is_mate(other);
        if !zone.is_shared_lane && !is_mate && ours.entry_m >= self.stop_m - 0.5 {
            self.boxes.push([ours.entry_m, ours.exit_m]);
        }
        let (on, gap_m) = (Some(other.entity), (own.hull.half_length_m / 2.0).min(2.0));
        match (can_follow, can_lead) {
            (false, true) => {}
            (false, false) => {
                self.keep_off(other);
                self.keep_out_of_narrow(ours, zone, other);
            }
            (true, false) if zone.is_shared_lane && other.at_m > theirs.entry_m => {
                self.stop_at(
                    on,
                    Cause::Queue,
                    limit_m - gap_m,
                    other.journey.stride.is_rest(),
                );
                self.expect_queue(other, |halt_m| theirs.limit_for_other_m(halt_m) - gap_m);
            }
            // One that waits in open ground is steered round, as it may well be waiting for this hull.
            (true, false) if other.waits_in_the_open(self.now) => self.keep_off(other),
            (true, false) => {
                // The whole of a chain of zones is waited for, if the hull can still stop before it.
                if ours.chain_entry_m < ours.entry_m
                    && self.can_wait_at(ours.chain_entry_m)
                    && own.head_m() <= ours.chain_entry_m
                {
                    self.stop_at(on, Cause::Courtesy, ours.chain_entry_m - gap_m, true);
                }
                self.stop_at(on, Cause::Crossing, limit_m - gap_m, true);
            }
            (true, true) => {
                if let Some(at_m) = self
                    .courtesy(ours, theirs, other, is_mate)
                    .filter(|at_m| self.can_wait_at(*at_m))
                {
                    self.stop_at(on, Cause::Courtesy, at_m - gap_m, true);
                }
            }
        }
    }

    fn can_wait_at(&self, at_m: f64) -> bool {
        at_m >= self.stop_m - 0.5 && self.now >= self.own.journey.patience.insists
    }

    /// Where to wait for another hull, when either of the two could still go first.
    fn courtesy(&self, ours: &Side, theirs: &Side, other: &Party, is_mate: bool) -> Option<f64> {
        let own = self.own;
        let (to_go_m, their_way_m) = (ours.entry_m - own.at_m, theirs.entry_m - other.at_m);
        if is_mate {
            let rank = |party: &Party| party.journey.convoy.map(|convoy| convoy.rank);
            let is_coming = their_way_m < to_go_m + 60.0 && other.journey.speed_mps > 0.0;
            return (rank(other) < rank(&own) && is_coming).then_some(ours.entry_m);
        }
        if own.head_m() > ours.chain_entry_m {
            return None;
        }
        if other.head_m() > theirs.chain_entry_m {
            return Some(ours.chain_entry_m);
        }
        let (own_s, their_s) = (own.stood_s(self.now), other.stood_s(self.now));
        let is_at_the_line = theirs.chain_entry_m - other.at_m < 3.0 * other.hull.radius_m();
        let is_crossing = other
            .journey
            .claim
            .wait
            .is_some_and(|wait| matches!(wait.cause, Cause::Crossing | Cause::Courtesy));
        if is_at_the_line && is_crossing && their_s > TURN_S && their_s > own_s {
            return Some(ours.chain_entry_m);
        }
        // Traffic on a bigger road goes first, if it would otherwise have to slow down.
        let class = |party: &Party, at_m: f64| {
            party
                .journey
                .path
                .node_at(at_m - 4.0)
                .road
                .map(|road| road.class)
        };
        let is_coming = other.speed_mps > 1.0
            && other
                .journey
                .claim
                .halt_m
                .is_none_or(|halt_m| halt_m > theirs.entry_m);
        let clear_s = (to_go_m + 15.0) / own.speed_mps.max(4.0) + 2.0;
        let is_major = match (class(other, theirs.entry_m), class(&own, ours.entry_m)) {
            (Some(theirs), Some(ours)) => theirs < ours,
            (theirs, _) => theirs.is_some(),
        };
        (is_major && is_coming && own_s < TURN_S && their_way_m < clear_s * other.speed_mps)
            .then_some(ours.entry_m)
    }

    /// Keeps off all that another hull has claimed, when each is already in the other's way.
    fn keep_off(&mut self, other: &Party) {
        let Party {
            journey,
            hull,
            at_m,
            ..
        } = self.own;
        let (span, here) = (
            [at_m, self.horizon_m.min(journey.path.end_m())],
            journey.path.footprint_at(at_m, hull),
        );
        let steps = ((other.claim_m() - other.tail_m) / 0.5).ceil() as u32;
        let places =
            (0..=steps).map(|step| (other.tail_m + 0.5 * f64::from(step)).min(other.claim_m()));
        let claimed = places.map(|place_m| other.journey.path.footprint_at(place_m, other.hull));
        let present = other.journey.path.footprint_at(other.at_m, other.hull);
        let things = claimed
            .filter(|thing| here.gap_m(thing) > 0.0)
            .chain([present]);
        let clear_m = things
            .filter_map(|thing| journey.path.clear_until_m(hull, span, &thing, PASSING_M))
            .reduce(f64::min);
        if let Some(clear_m) = clear_m {
            let is_oncoming = journey
                .path
                .curve
                .state_at(clear_m)
                .direction
                .dot(present.state.direction)
                < -0.5;
            let standoff_m = if is_oncoming { self.standoff_m } else { 0.3 };
            self.stop_at(
                Some(other.entity),
                Cause::Deadlock,
                clear_m - standoff_m,
                true,
            );
        }
    }

    /// Waits before a one-lane stretch that an oncoming hull holds, though the two are already in
    /// one zone.
    fn keep_out_of_narrow(&mut self, ours: &Side, zone: &Zone, other: &Party) {
        let Party { journey, at_m, .. } = self.own;
        let mut ahead = journey
            .path
            .nodes_after(at_m)
            .iter()
            .take_while(|node| node.path_m < ours.exit_m.min(self.horizon_m + MOUTH_M));
        if let Some(entry) = ahead.find(|node| node.is_narrow)
            && !zone.is_shared_lane
            && other.holds_narrow()
            && !self.own.holds_narrow()
        {
            self.stop_at(
                Some(other.entity),
                Cause::Crossing,
                entry.path_m - MOUTH_M,
                true,
            );
        }
    }

    /// Waits before a junction or a one-lane stretch that the hull could not get out of.
    fn keep_boxes_clear(&mut self) {
        let Some(halt) = self
            .halt
            .filter(|_| self.now >= self.own.journey.patience.insists)
        else {
            return;
        };
        self.boxes.sort_by(|a, b| b[0].total_cmp(&a[0]));
        let mut at_m = halt.at_m;
        for &[entry_m, exit_m] in &self.boxes {
            if (entry_m..exit_m + 0.5).contains(&at_m) {
                at_m = entry_m - 0.3;
            }
        }
        if at_m < halt.at_m && halt.cause != Cause::Parked {
            self.stop_at(halt.on, Cause::Courtesy, at_m, true);
        }
    }
}

fn nearer(nearest: &mut Option<Wait>, wait: Wait) {
    if nearest.is_none_or(|known| wait.at_m < known.at_m) {
        *nearest = Some(wait);
    }
}
