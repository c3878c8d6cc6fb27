//! What one place is worth as a post.

use cgf_terrain::Terrain;
use glam::{DVec2, DVec3};

use super::request::{SurveyRequest, Wish};
use crate::world::conceals;

/// What a post is worth if its targets are in cover too.
const AT_COVER: f64 = 0.4;
/// What a post loses at twice its best range, or at none.
const OFF_RANGE: f64 = 0.3;
/// A post this near to where a friend was lost keeps only a part of its worth.
const NEAR_A_LOSS: (f64, f64) = (70.0, 0.4);
/// A target's hull is this far below its eye.
const TURRET_M: f64 = 1.1;
/// The part of its steepest climb that a hull may stand on.
const STANDING_GRADE: f64 = 0.65;
/// The room that a post leaves around the circle that the hull turns in.
const CLEARANCE_M: f64 = 0.8;

/// How a wish weighs what a place sees.
struct Weights {
    /// What a post in the open is worth, beside one in cover.
    in_the_open: f64,
    /// Each target that a post sees counts this much of the one before.
    later_on: f64,
    /// The power of the part of the targets that it sees.
    view: f64,
    /// The part of the crews' range within which a target counts.
    range: f64,
}

impl Weights {
    fn of(wish: Wish) -> Self {
        let usual = Self {
            in_the_open: 0.3,
            later_on: 1.0,
            view: 0.4,
            range: 1.0,
        };
        match wish {
            Wish::Enemy | Wish::Hide => usual,
            Wish::Area => Self { view: 0.6, ..usual },
            // The fight begins where the enemy first has a shot. A narrow view is the better, as
            // the enemy then comes into it a few at a time.
            Wish::Avenue => Self {
                in_the_open: 0.15,
                later_on: 0.75,
                view: -0.2,
                range: 1.1,
            },
        }
    }
}

/// A place that has been looked at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub(super) at: DVec2,
    /// From 0, for a place that does not serve, to about 1.
    pub(super) merit: f64,
    /// The middle of the targets that it sees, if it sees any.
    pub(super) sector: Option<DVec2>,
    /// The part of those targets towards which it has cover.
    pub(super) cover: f64,
}

/// Looks at places for one request, and counts the work.
pub(super) struct Rater<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) request: &'a SurveyRequest,
    /// In sight lines.
    pub(super) work: u64,
}

impl Rater<'_> {
    fn shows(&mut self, point: DVec3, eye: DVec3) -> bool {
        self.work += 1;
        self.terrain.is_visible(eye.into(), point.into())
    }

    fn raised(&self, at: DVec2, up_m: f64) -> DVec3 {
        at.extend(self.terrain.z_m(at.into()) + up_m)
    }

    /// A place for the hull at or beside a point. A person takes the wall of a house that is in the way.
    pub(super) fn footing(&mut self, at: DVec2) -> Option<DVec2> {
        let (terrain, request) = (self.terrain, self.request);
        let room_m = request.mobility.swing_m() + CLEARANCE_M;
        self.work += 1;
        let at = match request.silhouette {
            it if it.flies => return terrain.arena().contains(at.into()).then_some(at),
            _ if terrain.is_free(at.into(), room_m) => at,
            it if it.is_person => terrain.nearest_free(at.into(), room_m, 6.0)?.into(),
            _ => return None,
        };
        let grade = terrain.ground(at.into()).steepest_grade();
        (grade < STANDING_GRADE * request.mobility.max_grade).then_some(at)
    }

    /// Whether a vehicle with its eye at a target shows its hull to a point.
    fn is_bare(&mut self, eye: DVec3, to: DVec3) -> bool {
        !conceals(self.terrain, eye.truncate(), false) && self.shows(eye - DVec3::Z * TURRET_M, to)
    }

    /// Whether no target sees a hull there, with a little to spare.
    pub(super) fn is_hidden(&mut self, at: DVec2) -> bool {
        let request = self.request;
        let top = self.raised(at, request.silhouette.top_m + 0.4);
        request.targets.iter().all(|eye| !self.shows(top, *eye))
    }

    pub(super) fn rate(&mut self, at: DVec2) -> Spot {
        let request = self.request;
        let (silhouette, ranges, by) = (
            request.silhouette,
            request.ranges,
            Weights::of(request.wish),
        );
        let [top, hull] = [silhouette.top_m, silhouette.hull_m].map(|up_m| self.raised(at, up_m));
        let is_concealed = silhouette.is_concealed(self.terrain, at);
        let (mut seen, mut covered, mut nearest_m) = (0.0, 0.0, f64::MAX);
        let (mut weight, mut weights, mut odds, mut sum) = (1.0, 0.0, 0.0, DVec2::ZERO);
        for &eye in &request.targets {
            let distance_m = eye.truncate().distance(at);
            nearest_m = nearest_m.min(distance_m);
            if distance_m > ranges.most_m * by.range || !self.shows(top, eye) {
                continue;
            }
            let is_covered = is_concealed || !self.shows(hull, eye);
            let is_bare = request.wish == Wish::Hide || self.is_bare(eye, top);
            let off_range = ranges
                .best_m
                .map_or(0.0, |best_m| distance_m / best_m - 1.0);
            let factors = [
                if is_covered { 1.0 } else { by.in_the_open },
                if is_bare { 1.0 } else { AT_COVER },
                1.0 - OFF_RANGE * off_range.abs().min(2.0),
            ];
            (seen, covered) = (seen + 1.0, covered + f64::from(is_covered));
            (weights, sum) = (weights + weight, sum + eye.truncate() * weight);
            odds += weight * factors.iter().product::<f64>();
            weight *= by.later_on;
        }
        let (sector, cover) = (
            (seen > 0.0).then(|| sum / weights),
            covered / f64::max(seen, 1.0),
        );
        let view = seen / request.targets.len() as f64;
        let mut merit = match (request.wish, sector) {
            (Wish::Hide, None) => 0.8 + 0.2 * f64::from(is_concealed),
            (Wish::Hide, Some(_)) => 0.4 * cover * (1.0 - view / 2.0),
            (_, None) => 0.0,
            (_, Some(_)) => odds / weights * libm::pow(view, by.view),
        };
        let is_near = |loss: &DVec2| loss.distance(at) < NEAR_A_LOSS.0;
        if request.losses.iter().any(is_near) {
            merit *= NEAR_A_LOSS.1;
        }
        if nearest_m < ranges.least_m {
            // Of places that are all too near, the furthest is the least bad.
            merit = nearest_m / ranges.least_m - 1.0;
        }
        Spot {
            at,
            merit,
            sector,
            cover,
        }
    }
}
