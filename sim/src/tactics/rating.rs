//! What one place is worth as a post.

use cgf_terrain::Terrain;
use glam::{DVec2, DVec3};

use super::request::{SurveyRequest, Wish};

/// What a post in the open is worth, beside one in cover.
const IN_THE_OPEN: f64 = 0.3;
/// What a post loses at twice its best range, or at none.
const OFF_RANGE: f64 = 0.3;
/// A post this near to where a friend was lost keeps only a part of its worth.
const NEAR_A_LOSS: (f64, f64) = (70.0, 0.4);
/// The part of its steepest climb that a hull may stand on.
const STANDING_GRADE: f64 = 0.65;
/// The room that a post leaves around the circle that the hull turns in.
const CLEARANCE_M: f64 = 0.8;

pub(super) fn tune(name: &str, default: f64) -> f64 {
    static ALL: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("T_")?.to_owned(), v.parse().ok()?)))
            .collect()
    });
    ALL.iter()
        .find(|it| it.0 == name)
        .map_or(default, |it| it.1)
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
        at.extend(self.terrain.ground(at.into()).z_m + up_m)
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

    /// Whether no target sees a hull there, with a little to spare.
    pub(super) fn is_hidden(&mut self, at: DVec2) -> bool {
        let request = self.request;
        let top = self.raised(at, request.silhouette.top_m + 0.4);
        request.targets.iter().all(|eye| !self.shows(top, *eye))
    }

    pub(super) fn rate(&mut self, at: DVec2) -> Spot {
        let request = self.request;
        let (silhouette, ranges) = (request.silhouette, request.ranges);
        let [top, hull] = [silhouette.top_m, silhouette.hull_m].map(|up_m| self.raised(at, up_m));
        let is_concealed = silhouette.is_concealed(self.terrain, at);
        let (mut seen, mut covered, mut sum, mut nearest_m) = (0.0, 0.0, DVec2::ZERO, f64::MAX);
        for &eye in &request.targets {
            let distance_m = eye.truncate().distance(at);
            nearest_m = nearest_m.min(distance_m);
            if distance_m <= ranges.most_m && self.shows(top, eye) {
                (seen, sum) = (seen + 1.0, sum + eye.truncate());
                covered += f64::from(is_concealed || !self.shows(hull, eye));
            }
        }
        let (sector, cover) = (
            (seen > 0.0).then(|| sum / seen),
            covered / f64::max(seen, 1.0),
        );
        let view = seen / request.targets.len() as f64;
        let mut merit = match (request.wish, sector) {
            (Wish::Hide, None) => 0.8 + 0.2 * f64::from(is_concealed),
            (Wish::Hide, Some(_)) => 0.4 * cover * (1.0 - view / 2.0),
            (_, None) => 0.0,
            (wish, Some(sector)) => {
                let breadth = if wish == Wish::Enemy {
                    tune("EB", 0.15)
                } else {
                    tune("AB", 0.6)
                };
                let off_range = ranges.best_m.map_or(0.0, |best_m| {
                    (sector.distance(at) / best_m - 1.0).abs().min(2.0)
                });
                libm::pow(view, breadth)
                    * (tune("OPEN", IN_THE_OPEN)
                        + (1.0 - tune("OPEN", IN_THE_OPEN)) * cover * cover)
                    * (1.0 - tune("OFF", OFF_RANGE) * off_range)
            }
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
