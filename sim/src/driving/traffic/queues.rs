//! The traffic news: civil drivers know where vehicles queue, and plan round the queues.

use cgf_executive::BlockId;
use glam::DVec2;

use super::right_of_way::bounds_along;
use crate::driving::drivers::Driving;
use crate::driving::helm::Helm;
use crate::driving::routing::{Avoiding, road_user};
use crate::motion::Bounds;
use crate::world::World;

/// How far to the side of a trip a driver hears of queues, and of how many vehicles.
const HEARD_M: f64 = 1_500.0;
const HEARD_MAX: usize = 256;
/// What one queueing vehicle costs a route, besides the time that it has stood.
const DELAY_S: f64 = 20.0;
/// How often a driver thinks of the queues ahead.
const NEWS_S: u64 = 30;
/// The stretch of its path in which it looks for a queue, as distances ahead.
const AHEAD_M: [f64; 2] = [100.0, 900.0];
/// So many standing vehicles are a queue that is worth going round.
const QUEUE_MIN: usize = 6;

impl Driving {
    /// The other vehicles in some bounds that stand and wait for traffic, in order.
    fn queueing(&mut self, world: &World, entity: BlockId, bounds: &Bounds) -> Vec<BlockId> {
        let mut found = Vec::new();
        let reaches = self.traffic.reaches(world, &self.drivers);
        reaches.overlapping(bounds, |other| found.push(other));
        found.retain(|&other| {
            let journey = self.drivers[other].on_journey();
            other != entity && journey.stride.is_rest() && journey.claim.wait.is_some()
        });
        found.sort_unstable();
        found
    }

    /// The queues that concern a trip, for its request.
    pub(in crate::driving) fn queues_between(
        &mut self,
        world: &World,
        entity: BlockId,
        [from, to]: [DVec2; 2],
    ) -> Vec<([f64; 2], [f64; 2], f64)> {
        let queueing = self.queueing(world, entity, &Bounds::around(from, to, HEARD_M));
        let news = |&other: &BlockId| {
            let (state, journey) = (world.state(other), self.drivers[other].on_journey());
            let stood_s = world.now().seconds_since(journey.patience.moved).min(600.0);
            (
                state.position.into(),
                state.direction.into(),
                DELAY_S + stood_s,
            )
        };
        let step = queueing.len().div_ceil(HEARD_MAX).max(1);
        queueing.iter().step_by(step).map(news).collect()
    }

    /// Has a civil driver who is on its own plan again on the move, if a queue lies ahead. Each driver
    /// has its turn in every period of the news.
    pub(in crate::driving) fn heed_queues(
        &mut self,
        world: &mut World,
        entity: BlockId,
        helm: &Helm,
    ) {
        let journey = self.drivers[entity].on_journey();
        let period = |micros: u64| (micros / 1_000_000 + entity.index() as u64) / NEWS_S;
        let is_due = period(helm.now.micros()) != period(journey.claim.review.micros());
        let has_just_acted = helm.now.seconds_since(journey.patience.acted) < NEWS_S as f64 / 2.0;
        if !is_due || has_just_acted || journey.planning.is_some() || journey.convoy.is_some() {
            return;
        }
        let (path, at_m) = (&journey.path, journey.at_m(helm.now));
        let [from_m, to_m] = AHEAD_M.map(|ahead_m| at_m + ahead_m);
        let is_civil = road_user(world.kind(entity), world.roster[entity].force).civil;
        if !is_civil || journey.itinerary().is_none() || journey.stride.is_rest() {
            return;
        }
        let from_m = from_m.max(journey.claim.end_m + 20.0);
        let Some(fork) = path
            .nodes_after(from_m)
            .first()
            .filter(|it| it.road.is_some())
        else {
            return;
        };
        let (fork_m, hull) = (fork.path_m, world.bodies[entity].hull);
        let bounds = bounds_along(path, hull, fork_m, to_m);
        let queueing = self.queueing(world, entity, &bounds);
        let path = &self.drivers[entity].on_journey().path;
        let way: Vec<_> = path.curve.states(fork_m, to_m, 15.0).collect();
        let is_ahead = |other: &&BlockId| {
            let theirs = world.state(**other);
            way.iter().any(|own| {
                own.position.distance_squared(theirs.position) < 100.0
                    && own.direction.dot(theirs.direction) > 0.5
            })
        };
        if queueing.iter().filter(is_ahead).count() >= QUEUE_MIN {
            self.drivers[entity].on_journey_mut().patience.acted = helm.now;
            self.cut_path(world, entity, helm, fork_m);
            self.plan(world, entity, helm, Avoiding::Nothing, None);
        }
    }
}
