//! The quickest route by road: A* over legs, with a cost for each turn.

mod ends;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::nearest::Foot;
use super::network::{Leg, Network};
use super::points::Stretch;
use super::{RoadRequest, RoadRoute, RoadStructure};
use crate::geometry::{Point, Rect};
use crate::planner::RouteError;
use crate::terrain::Terrain;

const MAX_AVOIDED: usize = 1024;
/// The most legs that one search reaches.
const MAX_LABELS: usize = 4_000_000;
/// For each attempt: how much farther than the nearest road an end may be, and how many roads are
/// tried at each end. The second attempt finds a way when the near roads lead nowhere.
const ATTEMPTS: [(f64, usize); 2] = [(120.0, 24), (f64::INFINITY, 2048)];
impl RoadRequest {
    fn check(&self, terrain: &Terrain) -> Result<(), RouteError> {
        let mut ends = [self.from, self.to].into_iter();
        if let Some(end) = ends.find(|&end| !terrain.arena().contains(end)) {
            return Err(RouteError::OutsideArena(end));
        }
        let discs = self
            .avoid
            .iter()
            .flat_map(|&([x, y], radius_m)| [x, y, radius_m]);
        let mut numbers = discs.chain(self.facing.into_iter().flatten());
        let rules = [
            (
                self.avoid.len() <= MAX_AVOIDED,
                "a route by road avoids at most 1024 discs",
            ),
            (
                numbers.all(|value| value.abs() <= 1e6),
                "the discs that a route avoids lie within 1000 km",
            ),
            (
                self.queues.len() <= MAX_AVOIDED
                    && self.queues.iter().all(|it| (0.0..=1e6).contains(&it.2)),
                "a route by road knows of at most 1024 queueing vehicles, of up to 1000000 s each",
            ),
            (
                (0.01..=1e4).contains(&self.user.speed_mps),
                "a route by road needs a speed from 0.01 to 10000 m/s",
            ),
            (
                (0.0..=1e6).contains(&self.about_turn_s)
                    && (0.0..=1e6).contains(&self.user.turn_radius_m),
                "the cost of turning about and the turning radius are from 0 to 1000000",
            ),
        ];
        let broken = rules.iter().find(|rule| !rule.0);
        broken.map_or(Ok(()), |rule| Err(RouteError::Invalid(rule.1)))
    }
}

impl Terrain {
    /// The quickest route by road, from a road near the start to a road near the goal.
    pub fn road_route(&self, request: &RoadRequest) -> Result<RoadRoute, RouteError> {
        const NO_ROAD: &str = "no road that the hull can use is near";
        request.check(self)?;
        let mut search = Search::new(self, request);
        for (slack_m, count) in ATTEMPTS {
            let [starts, goals] = [request.from, request.to].map(|at| {
                let mut feet = self.feet(at.into(), request.reach_m, slack_m, &request.user);
                search.work += 100 + 20 * feet.len() as u64;
                feet.truncate(count);
                feet
            });
            if starts.is_empty() {
                return Err(RouteError::StartBlocked(request.from, NO_ROAD));
            }
            if goals.is_empty() {
                return Err(RouteError::GoalBlocked(request.to, NO_ROAD));
            }
            if let Some(stretches) = search.run(&starts, &goals)? {
                let points = self.road_points(&stretches);
                let speed_mps = |leg| request.user.speed_on(search.network.edge(leg));
                let times = stretches.iter().map(|at| at.length_m() / speed_mps(at.leg));
                return Ok(RoadRoute {
                    length_m: stretches.iter().map(Stretch::length_m).sum(),
                    time_s: times.sum(),
                    work: search.work + points.len() as u64 / 2,
                    points,
                });
            }
        }
        Err(RouteError::Unreachable(request.to))
    }
}

/// The cheapest known way to the end of a leg.
#[derive(Clone, Copy)]
struct Label {
    /// Its cost.
    cost_s: f64,
    /// The leg before; `None` for the first leg.
    before: Option<Leg>,
    /// For the first leg, the distance along its edge's line at which the route starts.
    start_m: f64,
}

/// The cheapest known way to the goal.
struct Finish {
    /// Its cost.
    cost_s: f64,
    /// The leg before its last stretch.
    before: Option<Leg>,
    /// Its last stretch.
    last: Stretch,
}

struct Search<'a> {
    terrain: &'a Terrain,
    network: &'a Network,
    request: &'a RoadRequest,
    /// The ranges of edges that avoided discs close.
    avoided: FxHashMap<usize, Vec<[f64; 2]>>,
    /// The places along each leg's edge at which vehicles queue, and their costs.
    queues: FxHashMap<Leg, Vec<(f64, f64)>>,
    /// The ranges that obstacles close, for the edges that have been looked at.
    obstructed: FxHashMap<usize, Vec<[f64; 2]>>,
    /// The legs that have been reached.
    labels: FxHashMap<Leg, Label>,
    /// The legs to go on from, by the bits of the least cost of a route through them.
    open: BinaryHeap<Reverse<(u64, Leg)>>,
    /// The work done so far.
    work: u64,
}

impl<'a> Search<'a> {
    fn new(terrain: &'a Terrain, request: &'a RoadRequest) -> Self {
        let mut search = Self {
            terrain,
            network: terrain.network(),
            request,
            avoided: FxHashMap::default(),
            queues: FxHashMap::default(),
            obstructed: FxHashMap::default(),
            labels: FxHashMap::default(),
            open: BinaryHeap::new(),
            work: 0,
        };
        for &(center, radius_m) in &request.avoid {
            // A disc that holds the start shrinks, so that the user can leave.
            let to_start_m = Point::from(center).distance(request.from.into());
            search.avoid(center.into(), radius_m.min(to_start_m - 0.01));
        }
        for &(at, facing, delay_s) in &request.queues {
            search.work += 20;
            if let Some((foot, leg)) = terrain.nearest_leg(at, Some(facing), 10.0, &request.user) {
                let queue = search.queues.entry(leg).or_default();
                queue.push((foot.along_m, delay_s));
            }
        }
        search
    }

    fn avoid(&mut self, center: Point, radius_m: f64) {
        let (mut on_ground, mut on_bridges) = (Vec::new(), Vec::new());
        for number in self.network.edges_in(&Rect::around(center, radius_m)) {
            let edge = &self.network.edges[number];
            self.work += 2 + edge.line.len() as u64 / 4;
            for (start_m, part) in edge.segments() {
                let nearest = part.nearest(center);
                if nearest.distance(center) <= radius_m && self.request.user.may_use(edge) {
                    let closed = (number, [start_m + nearest.distance(part.from); 2]);
                    match edge.profile.structure {
                        RoadStructure::Tunnel => {}
                        RoadStructure::Bridge => on_bridges.push(closed),
                        _ => on_ground.push(closed),
                    }
                }
            }
        }
        for (number, range_m) in if on_ground.is_empty() {
            on_bridges
        } else {
            on_ground
        } {
            self.avoided.entry(number).or_default().push(range_m);
        }
    }

    /// The cost of a stretch; `None` if it is closed.
    fn cost_s(&mut self, stretch: Stretch) -> Option<f64> {
        let Stretch { leg, range_m } = stretch;
        let user = &self.request.user;
        let cost_s = user.cost_s(self.network.edge(leg), leg, stretch.length_m())?;
        let closes = |ranges: &Vec<[f64; 2]>| {
            let mut ranges = ranges.iter();
            ranges.any(|closed| closed[0] <= range_m[1] && range_m[0] <= closed[1])
        };
        let is_closed = self.avoided.get(&leg.edge()).is_some_and(closes)
            || (!self.terrain.obstacles.is_empty()
                && closes(self.obstructed.entry(leg.edge()).or_insert_with(|| {
                    self.work += 3;
                    self.terrain.obstructed_ranges(leg.edge(), user)
                })));
        let queue = self.queues.get(&leg).into_iter().flatten();
        let ahead = queue.filter(|(along_m, _)| (range_m[0]..=range_m[1]).contains(along_m));
        (!is_closed).then(|| cost_s + ahead.map(|(_, delay_s)| delay_s).sum::<f64>())
    }

    /// The least cost from the end of a leg to the goal.
    fn estimate_s(&self, leg: Leg) -> f64 {
        let end = self.network.start(leg.reversed());
        end.distance(self.request.to.into()) / self.request.user.speed_mps
    }

    fn reach(&mut self, leg: Leg, label: Label) {
        if self
            .labels
            .get(&leg)
            .is_none_or(|known| label.cost_s < known.cost_s)
        {
            self.labels.insert(leg, label);
            let bound_s = label.cost_s + self.estimate_s(leg);
            self.open.push(Reverse((bound_s.to_bits(), leg)));
        }
    }

    /// The stretches of the cheapest route; `None` if there is no route.
    fn run(&mut self, starts: &[Foot], goals: &[Foot]) -> Result<Option<Vec<Stretch>>, RouteError> {
        let (network, request) = (self.network, self.request);
        let mut goals: FxHashMap<_, _> = goals
            .iter()
            .map(|foot| {
                (
                    foot.edge,
                    (foot.along_m, self.joining_s(request.to, None, foot)),
                )
            })
            .collect();
        // A cost that every route pays would only keep the search going after it has found the best.
        let least_s = goals.values().map(|goal| goal.1).fold(f64::MAX, f64::min);
        goals.values_mut().for_each(|goal| goal.1 -= least_s);
        let mut finish: Option<Finish> = None;
        let offer = |finish: &mut Option<Finish>, cost_s: f64, before, last| {
            if finish.as_ref().is_none_or(|best| cost_s < best.cost_s) {
                *finish = Some(Finish {
                    cost_s,
                    before,
                    last,
                });
            }
        };
        self.labels.clear();
        self.open.clear();
        // A level that fits no road is ignored.
        let mut level_starts = starts.to_vec();
        level_starts.retain(|foot| self.is_on_level(foot));
        for foot in if level_starts.is_empty() {
            starts
        } else {
            &level_starts
        } {
            let joining_s = self.joining_s(request.from, request.from_level, foot);
            for leg in [true, false].map(|is_forward| Leg::new(foot.edge, is_forward)) {
                let start_s = joining_s + self.setting_off_s(foot, leg);
                let mut rest = Stretch::after(leg, foot.along_m, network.edge(leg).length_m);
                if let Some(cost_s) = self.cost_s(rest) {
                    let label = Label {
                        cost_s: start_s + cost_s,
                        before: None,
                        start_m: foot.along_m,
                    };
                    self.reach(leg, label);
                }
                if let Some(&(goal_m, leaving_s)) = goals.get(&foot.edge)
                    && (rest.range_m[0]..=rest.range_m[1]).contains(&goal_m)
                {
                    rest.range_m[1 - leg.entry()] = goal_m;
                    if let Some(cost_s) = self.cost_s(rest) {
                        offer(&mut finish, start_s + cost_s + leaving_s, None, rest);
                    }
                }
            }
        }
        while let Some(Reverse((bits, leg))) = self.open.pop() {
            let (label, bound_s) = (self.labels[&leg], f64::from_bits(bits));
            if finish.as_ref().is_some_and(|best| best.cost_s <= bound_s) {
                break;
            }
            if bound_s > label.cost_s + self.estimate_s(leg) {
                continue;
            }
            if self.labels.len() > MAX_LABELS {
                return Err(RouteError::TooFar);
            }
            for &next in network.exits(network.target(leg)) {
                let edge = network.edge(next);
                self.work += 1;
                if next == leg.reversed() || !request.user.may_use(edge) {
                    continue;
                }
                let entry_s = label.cost_s + request.user.turn_s(network, label.before, leg, next);
                if let Some(&(goal_m, leaving_s)) = goals.get(&next.edge())
                    && let last = Stretch::before(next, goal_m, edge.length_m)
                    && let Some(cost_s) = self.cost_s(last)
                {
                    offer(&mut finish, entry_s + cost_s + leaving_s, Some(leg), last);
                }
                let whole = Stretch {
                    leg: next,
                    range_m: [0.0, edge.length_m],
                };
                if let Some(cost_s) = self.cost_s(whole) {
                    let label = Label {
                        cost_s: entry_s + cost_s,
                        before: Some(leg),
                        start_m: edge.length_m * next.entry() as f64,
                    };
                    self.reach(next, label);
                }
            }
        }
        Ok(finish.map(|finish| self.stretches(finish)))
    }

    fn stretches(&self, finish: Finish) -> Vec<Stretch> {
        let (mut stretches, mut before) = (vec![finish.last], finish.before);
        while let Some(leg) = before {
            let (label, length_m) = (self.labels[&leg], self.network.edge(leg).length_m);
            stretches.push(Stretch::after(leg, label.start_m, length_m));
            before = label.before;
        }
        stretches.reverse();
        stretches
    }
}
