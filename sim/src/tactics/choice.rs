//! Choosing the crews' posts from the places that have been rated.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cgf_terrain::Surface;
use glam::DVec2;

use super::rating::{Rater, Spot};
use super::request::{Crew, Post, SurveyRequest, Wish};
use crate::motion::is_drivable;

/// What a post loses by being at the edge of a crew's reach.
const AT_FULL_REACH: f64 = 0.2;
/// What the post that a crew is already bound for gains.
const FOR_STAYING: f64 = 0.12;
/// How many of a crew's best places in the open are searched for the crest behind them.
const CRESTS_TRIED: usize = 3;
/// How many of a crew's best places are tried for a dry way to them.
const PLACES_TRIED: usize = 8;
/// The distances behind a post at which a hide is looked for, in spacings between posts.
const HIDE_DEPTHS: [f64; 5] = [0.35, 0.7, 1.2, 2.0, 3.0];

/// The centre of the group of places within `radius_m` that is best for `count` crews.
pub(super) fn best_group(
    spots: &[Spot],
    near: DVec2,
    [reach_m, radius_m]: [f64; 2],
    count: usize,
) -> DVec2 {
    let worth = |centre: DVec2| {
        let group = spots.iter().filter(|it| it.at.distance(centre) < radius_m);
        let mut merits: Vec<_> = group.map(|spot| spot.merit).collect();
        merits.sort_unstable_by(|a, b| b.total_cmp(a));
        merits.iter().take(count).sum::<f64>() / count as f64
            - AT_FULL_REACH * centre.distance(near) / reach_m
    };
    let centres = spots.iter().step_by(3).map(|spot| spot.at);
    let centres = centres.filter(|at| at.distance(near) <= reach_m - radius_m / 2.0);
    let best = centres.map(|at| (worth(at), at));
    best.max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(near, |(_, at)| at)
}

/// Swaps the posts of crews whose ways would cross, until no swap shortens them.
pub(super) fn untangle(crews: &[Crew], posts: &mut [Post]) {
    for _ in 0..crews.len() {
        for a in 0..crews.len() {
            for b in 0..a {
                let way =
                    |crew: usize, post: usize| crews[crew].at.distance_squared(posts[post].at);
                let can_swap = !crews[a].stays && !crews[b].stays;
                if can_swap && way(a, b) + way(b, a) < way(a, a) + way(b, b) {
                    posts.swap(a, b);
                }
            }
        }
    }
}

/// The places that a crew may take, best first. Only those that are asked for are sorted and checked.
fn ranked<'a>(
    request: &'a SurveyRequest,
    crew: &Crew,
    reach_m: f64,
    spots: impl Iterator<Item = &'a Spot>,
    others: &'a [Post],
) -> impl Iterator<Item = Spot> {
    let is_clear = |spot: &Spot| {
        let mut taken = others.iter().map(|post| &post.at).chain(&request.taken);
        // Nobody stands in another's line of fire.
        let masks = |post: &Post| {
            let ahead = (post.sector - post.at).normalize_or_zero();
            (spot.at - post.at).perp_dot(ahead).abs() < request.spacing_m / 4.0
        };
        taken.all(|at| at.distance(spot.at) >= request.spacing_m)
            && (request.wish == Wish::Hide || !others.iter().any(masks))
    };
    let worth = |spot: &Spot| {
        spot.merit - AT_FULL_REACH * spot.at.distance(crew.near) / reach_m.max(1.0)
            + FOR_STAYING * f64::from(spot.merit > 0.0 && crew.bound_for == Some(spot.at))
            + f64::from(spot.merit > 0.0)
    };
    let near: Vec<_> = (spots.filter(|spot| spot.at.distance(crew.near) <= reach_m)).collect();
    let mut order: BinaryHeap<_> = (near.iter().enumerate())
        .map(|(index, spot)| ((worth(spot) * 1e12) as i64, Reverse(index)))
        .collect();
    std::iter::from_fn(move || order.pop().map(|(_, Reverse(index))| *near[index])).filter(is_clear)
}

impl Rater<'_> {
    /// The best post for a crew that keeps clear of the posts of `others`.
    pub(super) fn choose(
        &mut self,
        crew: &Crew,
        reach_m: f64,
        spots: &mut Vec<Spot>,
        others: &[Post],
    ) -> Post {
        if crew.stays {
            let spot = self.rate(crew.at);
            return self.post_at(&spot, false);
        }
        if self.request.wish != Wish::Hide && !self.request.silhouette.flies {
            let open = (spots.iter()).filter(|spot| spot.merit > 0.0 && spot.cover < 0.8);
            let open = ranked(self.request, crew, reach_m, open, others);
            let open: Vec<_> = open.take(CRESTS_TRIED * self.request.wish.care()).collect();
            for spot in open {
                self.find_crest(&spot, spots);
            }
        }
        let mut best = ranked(self.request, crew, reach_m, spots.iter(), others).take(PLACES_TRIED);
        let best = best.find(|spot| self.is_dry(crew.near, spot.at));
        let spot = best.unwrap_or_else(|| self.rate(crew.at));
        self.post_at(&spot, true)
    }

    /// Between a place in full view and one that sees nothing lies the crest. Rates places closer
    /// and closer to it.
    fn find_crest(&mut self, open: &Spot, spots: &mut Vec<Spot>) {
        let blind = spots.iter().filter(|spot| spot.sector.is_none());
        let blind = blind.map(|spot| (spot.at.distance_squared(open.at), spot.at));
        let near = blind.filter(|(m2, _)| *m2 < (5.0 * self.request.spacing_m).powi(2));
        let Some((_, mut blind)) = near.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return;
        };
        let mut open = open.at;
        for _ in 0..4 {
            let Some(at) = self.footing(open.midpoint(blind)) else {
                return;
            };
            let spot = self.rate(at);
            spots.push(spot);
            match spot.sector {
                None => blind = at,
                Some(_) if spot.cover < 0.8 => open = at,
                Some(_) => return,
            }
        }
    }

    /// Whether no deep water lies between two places.
    fn is_dry(&mut self, from: DVec2, to: DVec2) -> bool {
        const STEP_M: f64 = 8.0;
        let steps = (from.distance(to) / STEP_M).ceil().max(1.0);
        self.work += steps as u64 / 8;
        let mut way = (1..steps as u32).map(|step| from.lerp(to, f64::from(step) / steps));
        self.request.silhouette.flies
            || way.all(|at| self.terrain.ground(at.into()).surface != Surface::Water)
    }

    fn post_at(&mut self, spot: &Spot, wants_hide: bool) -> Post {
        let request = self.request;
        let all: DVec2 = request.targets.iter().map(|eye| eye.truncate()).sum();
        let sector = spot.sector.unwrap_or(all / request.targets.len() as f64);
        let needs_hide = wants_hide
            && spot.sector.is_some()
            && request.wish != Wish::Hide
            && !request.silhouette.flies;
        let hide = needs_hide.then(|| self.hide_behind(spot.at, sector));
        Post {
            at: spot.at,
            hide: hide.flatten().unwrap_or(spot.at),
            sector,
            serves: spot.sector.is_some() != (request.wish == Wish::Hide),
            is_covered: spot.cover >= 0.5,
        }
    }

    /// The nearest place out of the targets' sight from which a hull can drive straight up to a post.
    fn hide_behind(&mut self, post: DVec2, sector: DVec2) -> Option<DVec2> {
        let request = self.request;
        let back = (post - sector).normalize_or(DVec2::NEG_Y) * request.spacing_m;
        let ways = [0.0, -0.7, 0.7, -1.4, 1.4].map(|rad| DVec2::from_angle(rad).rotate(back));
        let mut places = HIDE_DEPTHS
            .into_iter()
            .flat_map(|depth| ways.map(|way| post + way * depth));
        places.find(|&at| {
            self.is_hidden(at)
                && self.footing(at) == Some(at)
                && is_drivable(self.terrain, at, post, &request.mobility)
        })
    }
}
