//! What a driver does when it is held up for longer than traffic explains.
//!
//! A waiting hull knows whom it waits for. If those waits form a ring, one of the ring must make way.
//! The remedies, in order: one that only waits out of courtesy goes; one steers round another; one
//! backs up along its path, with those behind it; one plans another way.

use cgf_executive::{BlockId, Time};

use super::lookout::bystanders;
use super::passing::Passing;
use super::right_of_way::{PASSING_M, bounds_along};
use crate::driving::drivers::Driving;
use crate::driving::helm::Helm;
use crate::driving::journey::{Cause, Purpose, Retreat, Wait};
use crate::driving::path::Footprint;
use crate::driving::throttle::REACHED_M;
use crate::world::World;

/// How long a hull stands before its driver asks why.
const STANDING_S: f64 = 3.0;
/// The least time between two remedies.
const REMEDY_S: f64 = 4.0;
/// The least time between two swerves.
const SWERVE_S: f64 = 2.0;
/// How long a driver that has been told to go gives way only where it must.
const INSISTING_S: f64 = 8.0;
/// How long a hull stays where it has retreated to, so that the other takes the way first.
const RESTING_S: f64 = 4.0;
/// A retreat that has not moved for this long is given up.
const RETREAT_STUCK_S: f64 = 20.0;
/// How far a hull backs up in open ground.
const SHORT_RETREAT_M: f64 = 12.0;
/// The longest chain of waiting hulls that is followed.
const CHAIN_MAX: usize = 200;
/// After so many remedies that did not help, a driver plans another way.
const ATTEMPTS_BEFORE_DETOUR: u32 = 3;

/// After so many ways that were all blocked, a driver waits where it is.
const DIVERSIONS_MAX: u32 = 6;

/// Where a chain of waiting hulls leads.
enum Jam {
    /// To a hull that moves.
    Moving,
    /// To one that is parked, drives in circles, or stands for a reason of its own.
    Standing(BlockId),
    /// Back on itself. Each of these waits for the next.
    Ring(Vec<BlockId>),
}

impl Driving {
    /// Does something about what holds a hull up, if it is time to.
    pub(in crate::driving) fn seek_way(&mut self, world: &mut World, entity: BlockId, helm: &Helm) {
        let (now, journey) = (helm.now, self.drivers[entity].on_journey());
        let Some(wait) = journey
            .claim
            .wait
            .filter(|wait| wait.at_m < journey.path.end_m())
        else {
            return;
        };
        if journey.planning.is_some()
            || journey.is_halted()
            || matches!(journey.purpose, Purpose::Stop)
        {
            return;
        }
        let (patience, stood_s) = (journey.patience, now.seconds_since(journey.patience.moved));
        let is_due = |seconds: f64| {
            patience.acted == Time::ZERO || now.seconds_since(patience.acted) >= seconds
        };
        if wait.cause == Cause::Parked {
            // A hull that has only just stopped may be about to go on.
            let has_settled = wait.on.is_none_or(|other| {
                let since = world.bodies[other].activity.start;
                since == Time::ZERO
                    || now.seconds_since(since) > 1.5
                    || self.drivers[other].is_circling()
            });
            if has_settled && is_due(f64::from(patience.attempts.min(10)) * 2.0 + 1.0) {
                self.get_round_parked(world, entity, helm);
            }
        } else if self.has_room_to_swerve(world, entity, &wait)
            && is_due(SWERVE_S)
            && self.pass(world, entity, helm, true) == Passing::Found
        {
            self.drivers[entity].on_journey_mut().patience.acted = now;
        } else if stood_s > STANDING_S && is_due(REMEDY_S) {
            match self.jam(world, entity) {
                Jam::Moving => self.drivers[entity].on_journey_mut().patience.progressed = now,
                Jam::Standing(last) => self.urge(world, entity, last, stood_s),
                Jam::Ring(ring) if ring.contains(&entity) => self.break_ring(world, &ring),
                Jam::Ring(_) => {}
            }
        }
    }

    /// Whether a hull may steer round what it waits for at once: a hull that will not give way, or one
    /// that stands waiting in open ground.
    fn has_room_to_swerve(&self, world: &World, entity: BlockId, wait: &Wait) -> bool {
        let is_in_the_open = self.drivers[entity]
            .on_journey()
            .path
            .node_at(wait.at_m)
            .road
            .is_none();
        let stands = wait
            .on
            .is_some_and(|other| world.bodies[other].activity.is_rest());
        wait.cause == Cause::Moving && !stands
            || wait.cause == Cause::Deadlock && is_in_the_open && stands
    }

    fn get_round_parked(&mut self, world: &mut World, entity: BlockId, helm: &Helm) {
        let patience = &mut self.drivers[entity].on_journey_mut().patience;
        (patience.acted, patience.attempts) = (helm.now, patience.attempts + 1);
        let attempts = patience.attempts;
        match self.pass(world, entity, helm, false) {
            Passing::Found | Passing::Clear => {}
            Passing::NoRoom(row_m) => {
                let patience = &mut self.drivers[entity].on_journey_mut().patience;
                patience.diversions += u32::from(attempts == 1);
                if patience.diversions <= DIVERSIONS_MAX {
                    self.plan_round(world, entity, helm, row_m);
                }
            }
            Passing::GoalTaken(clear_m) => {
                let journey = self.drivers[entity].on_journey();
                let stays_in_lane = journey.path.node_at(clear_m).road.is_some()
                    && (journey.convoy.is_some() || journey.path.end_m() - clear_m < 40.0);
                if stays_in_lane
                    || attempts > 6
                    || !self.park_near_goal(world, entity, helm, clear_m)
                {
                    let gap_m = world.bodies[entity].hull.half_length_m / 2.0;
                    self.cut_path(world, entity, helm, clear_m - gap_m);
                }
            }
        }
    }

    fn jam(&self, world: &World, entity: BlockId) -> Jam {
        let mut chain = vec![entity];
        while chain.len() < CHAIN_MAX {
            let last = chain[chain.len() - 1];
            if !world.bodies[last].activity.is_rest() && !self.drivers[last].is_circling() {
                return Jam::Moving;
            }
            let journey = self.drivers[last]
                .journey()
                .filter(|journey| journey.speed_mps > 0.0 || last == entity);
            let wait = journey.and_then(|journey| journey.claim.wait);
            let Some(next) = wait
                .and_then(|wait| wait.on)
                .filter(|&next| world.bodies.get(next).is_some())
            else {
                let is_remote =
                    wait.is_some_and(|wait| wait.on.is_none() && wait.cause != Cause::Parked);
                return if is_remote {
                    Jam::Moving
                } else {
                    Jam::Standing(last)
                };
            };
            if let Some(place) = chain.iter().position(|&known| known == next) {
                return Jam::Ring(chain.split_off(place));
            }
            chain.push(next);
        }
        Jam::Moving
    }

    /// Has the hull at the head of a chain go on, if only its unit holds it. One that waits behind
    /// a standing hull out of courtesy goes on as well, in the end.
    fn urge(&mut self, world: &World, entity: BlockId, last: BlockId, stood_s: f64) {
        let until = world.now().plus_seconds(INSISTING_S);
        if let Some(journey) = self.drivers[last]
            .journey_mut()
            .filter(|journey| journey.speed_mps == 0.0)
        {
            journey.patience.insists = until;
        }
        if stood_s > 5.0 * STANDING_S {
            self.drivers[entity].on_journey_mut().patience.insists = until;
        }
    }

    fn break_ring(&mut self, world: &mut World, ring: &[BlockId]) {
        let now = world.now();
        if ring
            .iter()
            .any(|&member| self.drivers[member].on_journey().claim.retreat.is_some())
        {
            return;
        }
        let mut attempts = 0;
        for &member in ring {
            let patience = &mut self.drivers[member].on_journey_mut().patience;
            patience.acted = now;
            attempts = attempts.max(patience.attempts);
        }
        let cause = |drivers: &Self, member: BlockId| {
            drivers.drivers[member]
                .on_journey()
                .claim
                .wait
                .map(|wait| wait.cause)
        };
        let polite = ring
            .iter()
            .copied()
            .filter(|&member| cause(self, member) == Some(Cause::Courtesy));
        if let Some(member) =
            polite.min_by_key(|&member| (self.drivers[member].on_journey().patience.moved, member))
        {
            self.drivers[member].on_journey_mut().patience.insists = now.plus_seconds(INSISTING_S);
            return;
        }
        for &member in ring {
            self.drivers[member].on_journey_mut().patience.attempts += 1;
        }

        // Those that are in the way of the one before them, and not merely ahead of it in a queue.
        let pairs = (0..ring.len()).map(|place| (ring[(place + 1) % ring.len()], ring[place]));
        let mut blockers: Vec<_> = pairs
            .filter(|&(_, waiter)| cause(self, waiter) != Some(Cause::Queue))
            .collect();
        blockers.sort_unstable();
        for &(member, _) in &blockers {
            if self.drivers[member].on_journey().planning.is_none()
                && self.pass(world, member, &self.helm(world, member), true) == Passing::Found
            {
                return;
            }
        }
        let mut retreats: Vec<_> = blockers
            .iter()
            .filter_map(|&(member, waiter)| Some((self.way_back_m(world, member, waiter)?, member)))
            .collect();
        retreats.sort_by(|a, b| a.0.total_cmp(&b.0));
        let turn = attempts as usize;
        let is_in_the_open =
            |member: BlockId| self.drivers[member].on_journey().is_in_the_open(now);
        // In open ground there is most often another way, and a short retreat makes the room to take it.
        let (is_retreats_turn, most_m) =
            match blockers.iter().all(|&(member, _)| is_in_the_open(member)) {
                true => (attempts % 3 == 2, SHORT_RETREAT_M),
                false => (
                    attempts % (ATTEMPTS_BEFORE_DETOUR + 1) < ATTEMPTS_BEFORE_DETOUR,
                    f64::INFINITY,
                ),
            };
        if !retreats.is_empty() && is_retreats_turn {
            let (back_m, member) = retreats[turn % retreats.len()];
            let back_m = back_m.min(most_m);

            return self.begin_retreat(member, back_m, now);
        }
        let member = blockers
            .get(turn % blockers.len().max(1))
            .map_or(ring[turn % ring.len()], |blocker| blocker.0);
        let (journey, helm) = (self.drivers[member].on_journey(), self.helm(world, member));
        let stop_m = journey
            .claim
            .wait
            .map_or(0.0, |wait| wait.at_m)
            .max(journey.at_m(now));
        if journey.planning.is_none() {
            self.plan_round(world, member, &helm, [stop_m, stop_m + 30.0]);
        }
    }

    /// How far a hull must back up along its path to be out of another's way, if it can.
    fn way_back_m(&mut self, world: &World, entity: BlockId, waiter: BlockId) -> Option<f64> {
        let (now, [own, theirs]) = (
            world.now(),
            [entity, waiter].map(|hull| self.drivers[hull].on_journey()),
        );
        let (zones, side) = self.traffic.zones(world, [(entity, own), (waiter, theirs)]);
        let (at_m, mut to_m) = (own.at_m(now), own.at_m(now));
        for zone in zones
            .iter()
            .filter(|zone| zone.sides[1 - side].exit_m > theirs.at_m(now))
        {
            if (zone.sides[side].entry_m..zone.sides[side].exit_m).contains(&at_m) {
                to_m = to_m.min(zone.sides[side].entry_m - 0.5);
            }
        }
        (to_m < at_m
            && to_m >= own.path.curve.start_m()
            && world.kind(entity).reverse_speed_mps > 0.0)
            .then_some(at_m - to_m)
    }

    fn begin_retreat(&mut self, entity: BlockId, back_m: f64, now: Time) {
        let journey = self.drivers[entity].on_journey_mut();
        let at_m = journey.at_m(now);
        let to_m = (at_m - back_m).max(journey.path.curve.start_m());
        journey.claim.retreat = Some(Retreat { to_m, tail_m: at_m });
        (
            journey.claim.end_m,
            journey.claim.wait,
            journey.patience.moved,
        ) = (at_m, None, now);
    }

    /// Claims the next stretch of a retreat, and has those that stand behind the hull back up too.
    pub(in crate::driving) fn review_retreat(
        &mut self,
        world: &World,
        entity: BlockId,
        helm: &Helm,
        retreat: Retreat,
    ) {
        let (now, hull, journey) = (
            helm.now,
            world.bodies[entity].hull,
            self.drivers[entity].on_journey(),
        );
        let (path, at_m) = (&journey.path, journey.at_m(now));
        let is_stuck = now.seconds_since(journey.patience.moved) > RETREAT_STUCK_S;
        if helm.state.speed_mps == 0.0 && (at_m < retreat.to_m + 2.0 * REACHED_M || is_stuck) {
            let journey = self.drivers[entity].on_journey_mut();
            (journey.claim.retreat, journey.claim.end_m) = (None, at_m);
            (journey.patience.rests, journey.claim.review) =
                (now.plus_seconds(RESTING_S), now.plus_seconds(RESTING_S));
            return;
        }
        let span = [at_m, retreat.to_m.max(at_m - 8.0)];
        let bounds = bounds_along(path, hull, span[1], at_m);
        let clear_m = |thing: Footprint| path.clear_until_m(hull, span, &thing, 2.0 * PASSING_M);
        let watched = bystanders(world, &self.drivers, entity, &bounds).into_iter();
        let mut tail_m = watched
            .filter_map(|bystander| clear_m(bystander.course()))
            .fold(span[1], f64::max);
        let (mut others, mut pushed) = (Vec::new(), Vec::new());
        let reaches = self.traffic.reaches(world, &self.drivers);
        reaches.overlapping(&bounds, |other| {
            others.extend((other != entity).then_some(other))
        });
        journey
            .claim
            .reach
            .inspect(|old| reaches.remove(entity, old));
        let reach = bounds_along(path, hull, span[1] - 10.0, at_m + 10.0);
        reaches.insert(entity, reach);
        others.sort_unstable();
        for other in others {
            let theirs = self.drivers[other].on_journey();
            let their_m = theirs.at_m(now);
            let from_m = theirs
                .claim
                .retreat
                .map_or(their_m, |retreat| retreat.tail_m.min(their_m));
            let places = (0..=(theirs.claim.end_m.max(their_m) - from_m).ceil() as u32)
                .map(|step| (from_m + f64::from(step)).min(theirs.claim.end_m.max(their_m)));
            let claimed =
                places.map(|place_m| theirs.path.footprint_at(place_m, world.bodies[other].hull));
            if let Some(stop_m) = claimed.filter_map(clear_m).reduce(f64::max) {
                tail_m = tail_m.max(stop_m);
                // One that stands tail to tail with the hull would only back towards it.
                let facing = theirs.path.curve.state_at(their_m).direction;
                let can_back = theirs.stride.is_rest()
                    && facing.dot(helm.state.direction) > -0.5
                    && theirs.claim.retreat.is_none()
                    && world.kind(other).reverse_speed_mps > 0.0;
                pushed.extend(can_back.then_some((other, stop_m - retreat.to_m + 1.5)));
            }
        }
        let claim = &mut self.drivers[entity].on_journey_mut().claim;
        claim.retreat = Some(Retreat {
            tail_m: tail_m.min(retreat.tail_m.max(span[1])),
            ..retreat
        });
        (claim.end_m, claim.reach, claim.review) = (at_m, Some(reach), now.plus_seconds(1.0));
        for (other, back_m) in pushed {
            self.begin_retreat(other, back_m, now);
        }
    }
}
