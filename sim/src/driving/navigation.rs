//! Keeping a hull on its route among others: how far it may go, and when to plan again.

use std::f64::consts::TAU;

use cgf_executive::BlockId;
use cgf_terrain::{Route, RouteError};
use glam::DVec2;

use super::drivers::Driving;
use super::helm::Helm;
use super::journey::{Avoiding, Journey};
use super::leg::Progress;
use super::passages::{APRON_M, alike};
use super::path::Path;
use super::task::Task;
use super::traffic::{Block, FORESIGHT_S, Traffic};
use crate::kernel::Code;
use crate::messages::OrderOutcome;
use crate::motion::is_open;
use crate::world::World;

/// A claim covers this much driving, and then a stop.
const CLAIM_S: f64 = 4.1;
/// How often a hull that is held up looks again.
const REVIEW_S: f64 = 1.0;
/// The least time between two plans.
const REPLAN_S: f64 = 3.0;
/// How long a hull waits behind one that may yet move before it tries another way.
const PATIENCE_S: f64 = 5.0;
/// How long a hull may get no nearer to its goal, queueing apart, before its order fails.
const STUCK_S: f64 = 300.0;
/// A way round hulls that will move on is not worth more than this.
const DETOUR_MAX_M: f64 = 300.0;

/// After so many long ways round parked hulls it waits for them, and so cannot go to and fro for ever.
const DIVERSIONS_MAX: u8 = 2;

/// What to do about being held up, besides waiting.
enum Remedy {
    Detour,
    /// Drive to this point, which has more room, and plan from there.
    Sidestep(DVec2),
}

impl Driving {
    fn journey(&self, entity: BlockId) -> &Journey {
        match &self.drivers[entity].task {
            Task::Route(journey) => journey,
            _ => unreachable!("only a hull on a route is navigated"),
        }
    }

    fn journey_mut(&mut self, entity: BlockId) -> &mut Journey {
        match &mut self.drivers[entity].task {
            Task::Route(journey) => journey,
            _ => unreachable!("only a hull on a route is navigated"),
        }
    }

    /// The next activity of a hull on a route, or how its order fails.
    pub(super) fn navigate(
        &mut self,
        world: &mut World,
        entity: BlockId,
        helm: &Helm,
    ) -> Result<Progress, OrderOutcome> {
        let journey = self.journey(entity);
        let path = journey.path(helm.state.position);
        let left_m = path.length_m();
        let cruise_mps = journey
            .speed_mps
            .min(world.kind(entity).top_speed_mps)
            .max(helm.state.speed_mps.abs());
        let wanted_m =
            cruise_mps * CLAIM_S + cruise_mps.powi(2) / (2.0 * helm.braking_mps2()) + 1.0;
        let way = path.part(0.0, wanted_m.max(cruise_mps * FORESIGHT_S).max(APRON_M));
        let traffic = Traffic::around(world, &self.drivers, entity, &way);
        let block = traffic.block(&way, &journey.skirted);
        let mut free_m = block
            .as_ref()
            .map_or(wanted_m, |block| block.free_m.min(wanted_m));
        let mut queued = block
            .as_ref()
            .is_some_and(|block| self.is_in_line(entity, helm.state.position, block));
        let remedy = block
            .filter(|_| !queued)
            .and_then(|block| remedy(world, entity, journey, helm, &traffic, &block));
        let (alone, hold) = (
            traffic.is_empty(),
            helm.state.speed_mps == 0.0 && traffic.is_brushing_past(),
        );

        let line_m = self.reserve(entity, helm, left_m, free_m);
        if let Some(line_m) = line_m.filter(|line_m| *line_m < wanted_m) {
            (free_m, queued) = (free_m.min(line_m), true);
        }
        let journey = self.journey_mut(entity);
        journey.note_progress(helm, left_m, queued);
        if helm.now.seconds_since(journey.progressed) > STUCK_S && (hold || free_m < wanted_m) {
            return Err(OrderOutcome::failed(
                Code::Blocked,
                "other vehicles have blocked its way for five minutes",
            ));
        }
        match remedy {
            Some(Remedy::Detour) => {
                // It drives on for a moment, in which the new route usually comes.
                let on_m = helm.stopping_m() + helm.state.speed_mps.abs() * 0.5;
                journey.cut(helm, on_m.min(free_m).max(helm.stopping_m()));
                journey.attempts += 1;
                self.plan(world, entity, helm, Avoiding::All);
            }
            Some(Remedy::Sidestep(to)) => {
                journey.sidestep(helm, to);
                journey.attempts += 1;
                free_m = helm.state.position.distance(to) + 1.0;
                self.plan(world, entity, helm, Avoiding::All);
            }
            None => {}
        }

        let journey = self.journey_mut(entity);
        journey.claim_m = if hold {
            0.0
        } else {
            free_m.max(helm.stopping_m())
        };
        Ok(match journey.steer(helm, free_m) {
            Progress::Driving(_) if hold => {
                Progress::Driving(helm.review_in(REVIEW_S, helm.ask(0.0, 0.0)))
            }
            Progress::Driving(activity) if free_m < wanted_m || !alone && activity.is_rest() => {
                Progress::Driving(helm.review_in(REVIEW_S, activity))
            }
            // Hulls that made the planner move the goal may have gone by now.
            Progress::Arrived if journey.retry_goal() => {
                self.plan(world, entity, helm, Avoiding::Parked);
                Progress::Driving(helm.ask(0.0, 0.0))
            }
            progress => progress,
        })
    }

    /// Whether the hull is behind another that waits for the same passage.
    fn is_in_line(&self, entity: BlockId, position: DVec2, block: &Block) -> bool {
        let (Some(other), Some(theirs)) = (block.by.entity, block.by.journey) else {
            return false;
        };
        let (Some(ours), Some(narrow)) =
            (self.journey(entity).narrows.front(), theirs.narrows.front())
        else {
            return false;
        };
        let entry = ours.path.start();
        let goes_first = match (
            self.passages.is_granted(entity),
            self.passages.is_granted(other),
        ) {
            (true, false) => false,
            (true, true) => block.by.state.position.distance(entry) < position.distance(entry),
            (false, _) => true,
        };
        theirs.queued && goes_first && alike(&ours.path, &narrow.path)
    }

    /// Gives up the passage behind and asks for the one ahead. If the hull must wait for that, says
    /// how far it is to the line where it waits.
    fn reserve(&mut self, entity: BlockId, helm: &Helm, left_m: f64, free_m: f64) -> Option<f64> {
        let Task::Route(journey) = &mut self.drivers[entity].task else {
            return None;
        };
        if journey.planning.is_some() {
            return None;
        }
        while journey
            .narrows
            .pop_front_if(|narrow| left_m < narrow.exit_left_m - APRON_M)
            .is_some()
        {
            self.passages.release(entity);
        }
        let entry_m = journey
            .narrows
            .front()
            .map(|narrow| left_m - narrow.entry_left_m);
        // Only the front of a line asks, so a passage is never held by one that cannot get to it.
        let near_m = free_m
            + APRON_M
            + if self.passages.is_granted(entity) {
                3.0 * APRON_M
            } else {
                1.0
            };
        let Some(entry_m) = entry_m.filter(|entry_m| *entry_m <= near_m) else {
            self.passages.release(entity);
            return None;
        };
        self.passages
            .ask(entity, &journey.narrows[0].path, entry_m, helm.now)
    }

    /// Asks the planner for the rest of the entity's route.
    pub(super) fn plan(
        &mut self,
        world: &mut World,
        entity: BlockId,
        helm: &Helm,
        avoiding: Avoiding,
    ) {
        let mobility = world.kind(entity).mobility.clone();
        let clearance_m = mobility.clearance_m();
        let mut request = self.journey(entity).request(helm, mobility);
        let mut skirted = Vec::new();
        if avoiding != Avoiding::Nothing {
            let (from, heading) = (
                request.from.into(),
                request.facing.unwrap_or_default().into(),
            );
            let traffic = Traffic::around(world, &self.drivers, entity, &Path::new(from, []));
            (request.keep_out, skirted) =
                traffic.keep_out(from, heading, clearance_m, avoiding == Avoiding::All);
        }
        let avoiding = if request.keep_out.is_empty() {
            Avoiding::Nothing
        } else {
            avoiding
        };
        self.journey(entity)
            .planning
            .inspect(|&ticket| self.planner.cancel(ticket));
        let ticket = self.planner.ask(world, entity, request);
        let journey = self.journey_mut(entity);
        (journey.planning, journey.avoiding) = (Some(ticket), avoiding);
        (journey.skirted, journey.planned, journey.given) = (skirted, helm.now, false);
    }

    /// Gives the planner its slice of time, and a driver the route that it finishes.
    pub(crate) fn work_on_routes(&mut self, world: &mut World) {
        if let Some((entity, result)) = self.planner.work(world) {
            self.take_route(world, entity, result);
            self.steer(world, entity);
        }
    }

    /// Where other hulls leave no way, or only a long one, the route is planned through them, and
    /// the hull waits for them to move.
    fn take_route(
        &mut self,
        world: &mut World,
        entity: BlockId,
        result: Result<Route, RouteError>,
    ) {
        let helm = Helm::new(world, entity, self.drivers[entity].acceleration_mps2);
        let journey = self.journey_mut(entity);
        let is_short = |route: &Route| route.length_m < journey.nearest_m + DETOUR_MAX_M;
        let must_be_short = match journey.avoiding {
            Avoiding::All => true,
            Avoiding::Parked => journey.diversions >= DIVERSIONS_MAX,
            Avoiding::Nothing => false,
        };
        match (result, journey.avoiding) {
            (Ok(route), _) if !must_be_short || is_short(&route) => {
                journey.extend(&helm, &route, world.bodies[entity].hull.radius_m());
                if route.length_m > journey.nearest_m + DETOUR_MAX_M {
                    journey.nearest_m = f64::MAX;
                    journey.diversions = journey.diversions.saturating_add(1);
                }
            }
            (Err(error), Avoiding::Nothing) => {
                self.give_up(
                    world,
                    entity,
                    &OrderOutcome::failed(error.code(), error.to_string()),
                );
            }
            (_, Avoiding::All) => self.plan(world, entity, &helm, Avoiding::Parked),
            _ => self.plan(world, entity, &helm, Avoiding::Nothing),
        }
    }
}

fn remedy(
    world: &World,
    entity: BlockId,
    journey: &Journey,
    helm: &Helm,
    traffic: &Traffic,
    block: &Block,
) -> Option<Remedy> {
    let by = block.by;
    // Hulls that hold each other up should not all act at the same moment.
    let stagger_s = (entity.index() % 5) as f64;
    let since_plan_s = helm.now.seconds_since(journey.planned);
    if journey.planning.is_some() || since_plan_s < REPLAN_S + f64::from(journey.attempts.min(10)) {
        return None;
    }
    let stood_s = helm.now.seconds_since(journey.moved);
    if helm.state.speed_mps == 0.0 && stood_s > PATIENCE_S + stagger_s && by.at_rest {
        let aside = (journey.attempts % 2 == 1 && !by.is_parked())
            .then(|| roomier_place(world, entity, helm, traffic));
        return Some(aside.flatten().map_or(Remedy::Detour, Remedy::Sidestep));
    }
    let stays = by.is_parked() || by.at_rest && by.journey.is_some_and(|theirs| theirs.queued);
    // Of two on routes that meet head on, the one with the higher number gives way.
    let gives_way = block.oncoming && (by.journey.is_none() || by.entity < Some(entity));
    (stays || gives_way).then_some(Remedy::Detour)
}

/// The point nearby with the most room, of those that the hull can drive straight to.
fn roomier_place(world: &World, entity: BlockId, helm: &Helm, traffic: &Traffic) -> Option<DVec2> {
    const DIRECTIONS: u32 = 16;
    let (from, hull) = (helm.state.position, world.bodies[entity].hull);
    let can_pivot = world.terrain.is_free(from.into(), hull.radius_m() + 0.1);
    let turns = (0..DIRECTIONS).filter(|turn| can_pivot || *turn == DIRECTIONS / 2);
    let directions =
        turns.map(|turn| DVec2::from_angle(TAU * f64::from(turn) / f64::from(DIRECTIONS)));
    let places = directions
        .flat_map(|turn| [8.0, 20.0, 45.0].map(|m| from + turn.rotate(helm.state.direction) * m));
    let reachable = |to: &DVec2| {
        traffic.block(&Path::new(from, [*to]), &[]).is_none()
            && is_open(&world.terrain, from, *to, hull)
    };
    // Room beyond what it takes to be passed is worth nothing, and a short way is better.
    let merit =
        |to: &DVec2| traffic.room_m(*to).min(5.0 * hull.radius_m()) - 0.1 * to.distance(from);
    places
        .filter(reachable)
        .max_by(|a, b| merit(a).total_cmp(&merit(b)))
}
