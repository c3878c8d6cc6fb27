//! Driving a journey: each decision, and each change of path.

use cgf_executive::{BlockId, Time};

use super::drivers::Driving;
use super::helm::Helm;
use super::journey::{Journey, Patience, Purpose};
use super::leg::Progress;
use super::path::{Node, Path};
use super::task::Task;
use super::throttle::{Allowance, REACHED_M, Stride, drive};
use crate::kernel::Code;
use crate::messages::OrderOutcome;
use crate::motion::{Deck, RoadContact};
use crate::world::World;

/// How long a hull may get no nearer to its goal, waiting for moving traffic apart, before its order
/// fails.
const STUCK_S: f64 = 300.0;
/// The speed of a hull that its unit holds back, while it is in another's way.
const URGED_MPS: f64 = 3.0;
/// How far a hull goes between two decisions while its level changes.
const RAMP_STRIDE_M: f64 = 6.0;

impl Driving {
    /// The next activity of a hull on a journey, or how its order fails.
    pub(super) fn navigate(
        &mut self,
        world: &mut World,
        entity: BlockId,
        helm: &Helm,
    ) -> Result<Progress, OrderOutcome> {
        let now = helm.now;
        let journey = self.drivers[entity].on_journey_mut();
        let at_m = journey.at_m(now);
        if !journey.stride.is_rest() {
            journey.patience.moved = now;
        }
        let is_at_end =
            at_m > journey.path.end_m() - REACHED_M && helm.state.speed_mps.abs() < 1e-3;
        if is_at_end && journey.planning.is_none() && journey.claim.retreat.is_none() {
            return Ok(Progress::Arrived);
        }
        let urged_mps = URGED_MPS.min(world.kind(entity).cruise_speed_mps)
            * f64::from(now < journey.patience.insists && !journey.is_halted());
        let pace_mps = journey
            .speed_mps
            .max(urged_mps)
            .min(world.kind(entity).top_speed_mps);

        if now >= journey.claim.review {
            journey.note_progress(now, at_m);
            if now.seconds_since(journey.patience.progressed) > STUCK_S && journey.stride.is_rest()
            {
                return Err(OrderOutcome::failed(
                    Code::Blocked,
                    "other vehicles have blocked its way for five minutes",
                ));
            }
            if let Some(retreat) = journey.claim.retreat {
                self.review_retreat(world, entity, helm, retreat);
            } else {
                self.review_traffic(world, entity, helm, pace_mps);
                let number = self.drivers[entity].on_journey().path_number;
                self.seek_way(world, entity, helm);
                self.heed_queues(world, entity, helm);
                if self.drivers[entity].on_journey().path_number != number {
                    self.review_traffic(world, entity, helm, pace_mps);
                }
            }
        }

        let journey = self.drivers[entity].on_journey_mut();
        let (claim, path) = (journey.claim, &journey.path);
        let (contact, stride_m) = road_contact(world, path, at_m, claim.retreat.is_some());
        let allowance = Allowance {
            stop_m: claim.retreat.map_or(claim.end_m, |retreat| retreat.tail_m),
            speed_mps: match claim.retreat {
                Some(_) => f64::INFINITY,
                None => claim.following_mps.map_or(pace_mps, |following_mps| {
                    following_mps.max(0.5).min(pace_mps)
                }),
            },
            is_retreat: claim.retreat.is_some(),
            stride_m,
            until: claim.review,
        };
        let (activity, stride) = drive(path, helm, at_m, &allowance);
        let stands_on = journey.stride.is_rest() && stride.is_rest();
        journey.stride = stride;
        if !stands_on {
            world.bodies.set_road(entity, contact);
        }
        Ok(Progress::Driving(activity))
    }

    /// The nearest place along its path at which a hull can take another way.
    pub(super) fn committed_m(&self, entity: BlockId, helm: &Helm) -> f64 {
        let journey = self.drivers[entity].on_journey();
        let (at_m, speed_mps) = (journey.at_m(helm.now), helm.state.speed_mps);
        if journey.claim.retreat.is_some() {
            return at_m;
        }
        let easy_m = at_m + speed_mps * speed_mps / (2.0 * helm.easy_braking_mps2());
        let least_m = at_m + speed_mps * speed_mps / (2.0 * helm.limits.braking_mps2);
        easy_m
            .min(journey.claim.end_m)
            .max(least_m)
            .min(journey.path.end_m())
    }

    /// Puts a hull on a path that begins with the part of its old one that it is committed to.
    pub(super) fn take_path(&mut self, entity: BlockId, path: Path, now: Time) {
        self.paths += 1;
        let journey = self.drivers[entity].on_journey_mut();
        let (at_m, old) = (journey.at_m(now), &journey.path);
        // The claim holds only as far as the two paths are one.
        let is_same = |at_m: &f64| {
            old.curve
                .state_at(*at_m)
                .position
                .distance(path.curve.state_at(*at_m).position)
                < 0.01
                && old
                    .curve
                    .state_at(*at_m)
                    .direction
                    .distance(path.curve.state_at(*at_m).direction)
                    < 0.003
        };
        let steps = (0..=(2.0 * (journey.claim.end_m - at_m)) as u32)
            .map(|step| at_m + 0.5 * f64::from(step));
        journey.claim.end_m = steps
            .take_while(is_same)
            .last()
            .unwrap_or(at_m)
            .min(path.end_m());
        journey.patience.nearest_m += path.end_m() - old.end_m();
        if let Some(retreat) = &mut journey.claim.retreat {
            retreat.to_m = retreat.tail_m.max(path.curve.start_m());
        }
        (journey.path, journey.path_number) = (path, self.paths);
        (journey.claim.review, journey.claim.wait) = (journey.patience.rests.max(now), None);
    }

    /// Ends a hull's path at a distance along it, or as soon after that as the hull can stop.
    pub(super) fn cut_path(&mut self, world: &World, entity: BlockId, helm: &Helm, end_m: f64) {
        let (journey, end_m) = (
            self.drivers[entity].on_journey(),
            end_m.max(self.committed_m(entity, helm)),
        );
        if end_m < journey.path.end_m() - 1e-3 {
            let path = journey.path.continued(
                &helm.chassis(world, entity, &[]),
                journey.at_m(helm.now),
                end_m,
                &[],
            );
            self.take_path(entity, path, helm.now);
        }
    }

    /// Gives a hull's journey a new purpose. Its path ends where it can stop: along the journey that
    /// it is on, or else straight ahead.
    pub(super) fn begin_journey(
        &mut self,
        world: &World,
        entity: BlockId,
        helm: &Helm,
        purpose: Purpose,
        speed_mps: f64,
    ) {
        if self.drivers[entity].journey().is_some() {
            self.cancel_planning(entity);
            self.cut_path(world, entity, helm, 0.0);
        } else {
            let speed_mps = helm.state.speed_mps;
            self.restart_path(
                world,
                entity,
                helm,
                speed_mps * speed_mps.abs() / (2.0 * helm.braking_mps2()),
            );
        }
        let journey = self.drivers[entity].on_journey_mut();
        (journey.purpose, journey.speed_mps) = (purpose, speed_mps);
        journey.patience = Patience {
            moved: journey.patience.moved,
            ..Patience::new(helm.now)
        };
        (journey.convoy, journey.claim.review) = (None, helm.now);
    }

    /// Drops a hull's path, if it has one, for one that goes straight on; backwards, if the distance is
    /// negative.
    pub(super) fn restart_path(
        &mut self,
        world: &World,
        entity: BlockId,
        helm: &Helm,
        distance_m: f64,
    ) {
        let road = world.bodies[entity].model.road().map(RoadContact::lane);
        let node = Node {
            road,
            ..Node::new(helm.state.position, 1.0)
        };
        let path = Path::straight(
            &helm.chassis(world, entity, &[]),
            &helm.state,
            node,
            distance_m,
        );
        self.paths += 1;
        let mut fresh = Journey::new(path, self.paths, helm.now);
        if helm.state.speed_mps == 0.0 {
            fresh.claim.end_m = 0.0;
        }
        match self.drivers[entity].journey_mut() {
            Some(journey) => {
                // A new path is no progress towards the goal.
                let left_m = journey.path.end_m() - journey.at_m(helm.now);
                journey.patience.nearest_m += fresh.path.end_m() - left_m;
                (journey.path, journey.path_number) = (fresh.path, fresh.path_number);
                journey.claim = super::journey::Claim {
                    reach: journey.claim.reach,
                    ..fresh.claim
                };
                journey.stride = Stride::resting(helm.now, 0.0);
            }
            None => self.set_task(entity, Task::Journey(Box::new(fresh))),
        }
    }
}

impl Journey {
    /// Notes whether the hull has got nearer to its goal, and which via points it has passed.
    fn note_progress(&mut self, now: Time, at_m: f64) {
        let is_halted = self.is_halted();
        let (left_m, patience) = (self.path.end_m() - at_m, &mut self.patience);
        if self.planning.is_none() && left_m < patience.nearest_m - 15.0 {
            (patience.nearest_m, patience.progressed) = (left_m, now);
            (patience.attempts, patience.setbacks) = (0, 0);
        }
        let is_unhindered =
            self.planning.is_some() || self.speed_mps == 0.0 || self.claim.wait.is_none();
        if is_unhindered && patience.attempts == 0 || is_halted {
            patience.progressed = now;
        }
        if let Purpose::Itinerary { itinerary, .. } = &mut self.purpose
            && !itinerary.via.is_empty()
            && self.planning.is_none()
        {
            let ahead = self
                .path
                .nodes_after(at_m)
                .iter()
                .filter(|node| node.is_via)
                .count();
            itinerary
                .via
                .drain(..itinerary.via.len().saturating_sub(ahead));
        }
    }
}

impl RoadContact {
    /// The road under a hull, as a path would have it.
    fn lane(&self) -> super::path::Lane {
        super::path::Lane {
            level: self.level,
            grade: self.grade,
            deck_m: self.deck.map(|deck| deck.height_m),
            surface: self.surface,
            class: cgf_terrain::RoadClass::Unclassified,
            room_m: [0.0; 2],
            is_apart: self.deck.is_some(),
        }
    }
}

/// The road under a hull on its path, and how far that holds.
pub(super) fn road_contact(
    world: &World,
    path: &Path,
    at_m: f64,
    is_retreat: bool,
) -> (Option<RoadContact>, f64) {
    let nodes = path.nodes();
    let next = nodes.len()
        - path
            .nodes_after(at_m + if is_retreat { -0.01 } else { 0.01 })
            .len();
    let (before, after) = (&nodes[next.max(1) - 1], &nodes[next.min(nodes.len() - 1)]);
    let to_node_m = if is_retreat {
        at_m - before.path_m
    } else {
        after.path_m - at_m
    };
    let to_node_m = if to_node_m > 0.005 {
        to_node_m
    } else {
        f64::INFINITY
    };
    let is_plain = |node: &Node| {
        node.road
            .is_some_and(|road| !road.is_apart && road.level == 0.0)
    };
    let Some(road) = before.road else {
        return (
            None,
            if after.road.is_some() {
                to_node_m
            } else {
                f64::INFINITY
            },
        );
    };
    let mut contact = RoadContact {
        level: 0.0,
        grade: road.grade,
        surface: road.surface,
        deck: None,
    };
    if is_plain(before) && is_plain(after) {
        // It holds up to the first node at which anything else begins.
        let mut ahead = nodes[next.min(nodes.len() - 1)..]
            .windows(2)
            .take_while(|pair| pair[0].path_m < at_m + 100.0);
        let change = ahead
            .find(|pair| !is_plain(&pair[1]))
            .filter(|_| !is_retreat);
        return (
            Some(contact),
            change.map_or(f64::INFINITY, |pair| (pair[0].path_m - at_m).max(0.01)),
        );
    }
    let stride_m = if before.level() == after.level() {
        to_node_m
    } else {
        to_node_m.min(RAMP_STRIDE_M)
    };
    contact.level = path
        .node_at(at_m + stride_m.min(RAMP_STRIDE_M) / 2.0)
        .level();
    let decks = [before, after].map(|node| node.road.and_then(|road| road.deck_m));
    if decks != [None; 2] {
        let [from_m, to_m] = [(decks[0], before), (decks[1], after)]
            .map(|(deck_m, node)| deck_m.unwrap_or_else(|| world.terrain.z_m(node.at.into())));
        let (grade, here) = (
            (to_m - from_m) / (after.path_m - before.path_m).max(0.5),
            path.curve.state_at(at_m),
        );
        let height_m = from_m
            + grade * (at_m - before.path_m).clamp(0.0, (after.path_m - before.path_m).max(0.0));
        let gradient = (after.at - before.at).normalize_or_zero() * grade;
        contact.deck = Some(Deck {
            at: here.position,
            height_m,
            gradient,
        });
    }
    (Some(contact), stride_m)
}
