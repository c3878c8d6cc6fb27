//! One survey, worked on in slices: the enemy's route, the best part of the ground, and then the posts.

use cgf_terrain::{RouteRequest, RouteSearch, Terrain};
use glam::DVec2;

use super::choice::{best_group, untangle};
use super::rating::{Rater, Spot};
use super::request::{Post, SurveyRequest, Wish};
use super::targets::{along, on_ground, spread_over};

/// The sight lines of one slice: about 0.3 ms of a core.
const WORK_PER_SLICE: u64 = 150;
/// As much work, in the route planner's units.
const ROUTING_PER_SLICE: u64 = 3_000;
/// How many places are rated to find the best part of a wide reach.
const COARSE_PLACES: usize = 360;
/// How many places are rated for each crew, and for a group at the least and at the most.
const PLACES_PER_CREW: usize = 40;
const GROUP_PLACES: (usize, usize) = (200, 500);

/// An enemy's route is looked at for this many times the crews' range.
const AVENUE_DEPTH: f64 = 1.2;

/// How many of so many places a survey looks at.
fn thinned(request: &SurveyRequest, places: usize) -> usize {
    if request.is_hasty { places / 2 } else { places }
}

enum Stage {
    /// Finding the enemy's likely route.
    Routing(Box<RouteSearch>),
    /// Rating places all over the reach.
    Coarse,
    /// Rating the places that the posts are chosen from.
    Fine,
}

pub(super) struct Survey {
    request: SurveyRequest,
    stage: Stage,
    /// The places that this stage has yet to rate.
    pending: Vec<DVec2>,
    spots: Vec<Spot>,
    /// For the first crews.
    posts: Vec<Post>,
}

impl Survey {
    pub(super) fn new(mut request: SurveyRequest) -> Self {
        // Those that stay where they are choose first, so that the others keep clear of them.
        request.crews.sort_by_key(|crew| !crew.stays);
        let mut survey = Self {
            request,
            stage: Stage::Fine,
            pending: Vec::new(),
            spots: Vec::new(),
            posts: Vec::new(),
        };
        let request = &survey.request;
        match request.approach_from {
            Some(from) => {
                let (to, mobility) = (request.crews[0].near, request.mobility.clone());
                let route = RouteRequest::new(from.into(), to.into(), mobility);
                survey.stage = Stage::Routing(Box::new(RouteSearch::new(route)));
            }
            None => survey.begin_rating(),
        }
        survey
    }

    /// How far from its middle a group's posts may be.
    fn group_radius_m(&self) -> f64 {
        let count = self.request.crews.len() as f64;
        self.request.spacing_m
            * match self.request.wish {
                // Crews that stand close see the same enemies at the same time.
                Wish::Avenue => 1.15 * libm::pow(count.max(4.0), 0.75),
                _ => 2.5 + 2.0 * count.sqrt(),
            }
    }

    fn begin_rating(&mut self) {
        let request = &self.request;
        if request.is_grouped && request.reach_m > 1.3 * self.group_radius_m() {
            self.stage = Stage::Coarse;
            self.pending = spread_over(
                request.crews[0].near,
                request.reach_m,
                thinned(request, COARSE_PLACES * request.wish.care()),
            )
            .collect();
        } else {
            self.begin_fine();
        }
    }

    fn begin_fine(&mut self) {
        let request = &self.request;
        let movers = || request.crews.iter().filter(|crew| !crew.stays);
        self.stage = Stage::Fine;
        self.pending = match request.is_grouped {
            true => {
                let count = (PLACES_PER_CREW * request.wish.care() * movers().count())
                    .clamp(GROUP_PLACES.0, GROUP_PLACES.1);
                spread_over(
                    request.crews[0].near,
                    request.reach_m,
                    thinned(request, count),
                )
                .collect()
            }
            false => movers()
                .flat_map(|crew| {
                    spread_over(
                        crew.near,
                        request.reach_m,
                        thinned(request, PLACES_PER_CREW),
                    )
                })
                .collect(),
        };
        self.pending
            .extend(movers().filter_map(|crew| crew.bound_for));
    }

    /// Does one slice of work, and gives each crew's post once all are known.
    pub(super) fn advance(&mut self, terrain: &Terrain) -> Option<Vec<(usize, Post)>> {
        if let Stage::Routing(search) = &mut self.stage {
            let route = search.advance(terrain, ROUTING_PER_SLICE)?;
            let request = &mut self.request;
            // With no route, the targets that were given must do.
            let route = route.ok().zip(request.approach_from);
            let depth_m = request.ranges.most_m * AVENUE_DEPTH;
            let points = route.map_or_else(Vec::new, |(route, from)| along(from, &route, depth_m));
            if !points.is_empty() {
                let eyes = points.into_iter().map(|at| on_ground(terrain, at));
                (request.wish, request.targets) = (Wish::Avenue, eyes.collect());
            }
            self.begin_rating();
            return None;
        }
        let request = &self.request;
        let mut rater = Rater {
            terrain,
            request,
            work: 0,
        };
        while let Some(at) = self.pending.pop() {
            let spot = rater.footing(at).map(|at| rater.rate(at));
            self.spots.extend(spot);
            if rater.work >= WORK_PER_SLICE {
                return None;
            }
        }
        if matches!(self.stage, Stage::Coarse) {
            self.narrow_down();
            return None;
        }
        while let Some(crew) = request.crews.get(self.posts.len()) {
            if rater.work >= WORK_PER_SLICE {
                return None;
            }
            let post = rater.choose(crew, request.reach_m, &mut self.spots, &self.posts);
            self.posts.push(post);
        }
        if request.is_grouped {
            untangle(&request.crews, &mut self.posts);
        }
        let crews = request.crews.iter().map(|crew| crew.entity.index());
        Some(crews.zip(self.posts.iter().copied()).collect())
    }

    /// Moves the search to the best part of the reach.
    fn narrow_down(&mut self) {
        let radius_m = self.group_radius_m();
        let request = &mut self.request;
        let (near, count) = (request.crews[0].near, request.crews.len());
        let centre = best_group(
            &self.spots,
            near,
            [request.reach_m, radius_m],
            count.div_ceil(2),
        );
        request.reach_m = radius_m;
        request.crews.iter_mut().for_each(|crew| crew.near = centre);
        self.begin_fine();
    }
}
