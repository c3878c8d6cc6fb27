//! Turns a path of cells into a few straight legs that cost no more.

use super::site::Site;
use super::survey::Survey;
use crate::geometry::{Point, Segment};
use crate::tile::{self, BEST_PACE, CELL_M, Cell};

/// A leg may cost this much more than the steps that it replaces, since corners cost time too.
const TOLERANCE: f64 = 1.015;
/// And this many metres of road more.
const SLACK_M: f64 = 3.0;
/// The most points that one leg can replace.
const LONGEST_JUMP: usize = 2048;

/// Pulls a line of points straight, one trial at a time. A hull can pivot at each of the points.
pub(super) struct Straightener {
    /// The points, each with the cost of the path up to it.
    points: Vec<(Point, f64)>,
    /// How many of the points have their cost.
    costed: usize,
    /// The points kept so far in this pass.
    kept: Vec<(Point, f64)>,
    /// The index of the last of those.
    anchor: usize,
    /// The furthest point that a leg from there is known to reach.
    reached: usize,
    /// The nearest point that such a leg is known not to reach.
    failed: Option<usize>,
    /// Whether this is the pass that goes over the corners that the first one left.
    is_last_pass: bool,
}

impl Straightener {
    /// The path must have a point.
    pub fn new(mut path: Vec<Point>) -> Self {
        path.dedup();
        let points: Vec<_> = path.into_iter().map(|point| (point, 0.0)).collect();
        Self {
            kept: vec![points[0]],
            points,
            costed: 1,
            anchor: 0,
            reached: 1,
            failed: None,
            is_last_pass: false,
        }
    }

    /// Does a little work, and gives the corners, with both ends, when they are known.
    pub fn step(&mut self, site: Site, survey: &mut Survey) -> Option<Vec<Point>> {
        let last = self.points.len() - 1;
        if self.costed <= last {
            let (from, cost_m) = self.points[self.costed - 1];
            let next = &mut self.points[self.costed];
            next.1 = cost_m + line_cost(site, survey, Segment::new(from, next.0), f64::INFINITY).0;
            self.costed += 1;
        } else if self.anchor < last {
            let furthest = last.min(self.anchor + LONGEST_JUMP);
            // The jump doubles until it fails, and is then halved.
            let trial = self
                .failed
                .map_or((2 * self.reached - self.anchor).min(furthest), |failed| {
                    self.reached.midpoint(failed)
                });
            if trial == self.reached {
                self.kept.push(self.points[trial]);
                (self.anchor, self.reached, self.failed) = (trial, trial + 1, None);
            } else if self.is_shortcut(site, survey, trial) {
                self.reached = trial;
            } else {
                self.failed = Some(trial);
            }
        } else if self.is_last_pass {
            return Some(self.kept.iter().map(|point| point.0).collect());
        } else {
            self.points = std::mem::replace(&mut self.kept, vec![self.points[0]]);
            (self.anchor, self.reached, self.is_last_pass) = (0, 1, true);
        }
        site.charge(1);
        None
    }

    fn is_shortcut(&self, site: Site, survey: &mut Survey, index: usize) -> bool {
        let ((from, start_m), (to, end_m)) = (self.points[self.anchor], self.points[index]);
        let (line, most_m) = (
            Segment::new(from, to),
            (end_m - start_m) * TOLERANCE + SLACK_M,
        );
        let (cost_m, is_open) = line_cost(site, survey, line, most_m);
        let is_clear = || site.is_clear_by(line, site.rules.step_m, 60.0);
        cost_m <= most_m && line.length() < 10_000.0 && (is_open || is_clear())
    }
}

/// The cost of a line as metres of road, which is cut short once it is over `most_m`, and whether
/// the tiles under the line show it to be far from any wall.
pub(super) fn line_cost(
    site: Site,
    survey: &mut Survey,
    line: Segment,
    most_m: f64,
) -> (f64, bool) {
    let count = (line.length() / (CELL_M * 0.75)) as u32 + 1;
    let stride = line.span() / f64::from(count);
    let sample_m = stride.length() / f64::from(BEST_PACE);
    let (mut cost_m, mut is_open) = (0.0, site.rules.step_m < 20.0);
    let mut current: Option<(tile::Place, Option<_>)> = None;
    for sample in 0..count {
        let cell = Cell::under(line.from + stride * (f64::from(sample) + 0.5));
        if current
            .as_ref()
            .is_none_or(|(place, _)| *place != cell.tile())
        {
            site.charge(2);
            current = Some((cell.tile(), survey.tile(site, cell.tile())));
        }
        let tile = current.as_ref().and_then(|(_, tile)| tile.as_ref());
        is_open &= tile.is_some_and(|it| it.tile.is_open);
        // Cells near a wall have no pace, but a leg may pass through them, slowly.
        let pace = tile
            .map(|tile| tile.pace(cell.index()))
            .filter(|&pace| pace != 0);
        cost_m += sample_m * f64::from(pace.unwrap_or(BEST_PACE * 3 / 2));
        if cost_m > most_m {
            break;
        }
    }
    (cost_m, is_open)
}
