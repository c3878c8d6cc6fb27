//! Sight lines over a curved earth, through buildings and woods.

use glam::DVec3;
use serde::Serialize;

use crate::geometry::{Point, Rect, Segment, Traversal};
use crate::patch::{CANOPY_M, CELLS, Layout, PATCH_M, POST_M, Patch, posts};
use crate::surface::Surface;
use crate::terrain::Terrain;

/// The earth's mean radius. Refraction is left out.
const EARTH_M: f64 = 6_371_000.0;
/// How far one can see under a canopy.
const WOODS_DEPTH_M: f64 = 30.0;
/// The distance between the points at which the edge of a wood is looked for.
const WOODS_STEP_M: f64 = 1.0;
/// A sight line may dip this far below the ground, so that a point on the ground can be seen.
const GRAZE_M: f64 = 1e-3;
/// The fractions of a sight line at which it is first looked for under the ground.
const PROBES: [f64; 7] = [0.5, 0.25, 0.75, 0.1, 0.9, 0.37, 0.63];
/// The most cells along the side of a visible area.
const MAX_AREA_CELLS: f64 = 2001.0;

/// What stops a sight line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Blocker {
    /// A hill, or the curve of the earth.
    Ground,
    /// A building.
    Building,
    /// More than 30 m of woods, under their 20 m canopy.
    Woods,
    /// A treeline or a single tree.
    Tree,
}

/// What stops a sight line, and where.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Obstruction {
    /// What it is.
    pub blocker: Blocker,
    /// Where it is, to within a cell of the ground.
    pub at: [f64; 2],
}

/// The cells of a square grid that can be seen from its middle.
#[derive(Debug, Clone, PartialEq)]
pub struct VisibleArea {
    /// The grid's south-west corner.
    corner: Point,
    /// The side of a cell.
    cell_m: f64,
    /// The cells along the grid's side.
    side: usize,
    /// Whether the centre of each cell is seen, row by row.
    seen: Vec<bool>,
}

impl VisibleArea {
    /// Whether the cell under a point is seen.
    pub fn contains(&self, at: [f64; 2]) -> bool {
        let cell = (Point::from(at) - self.corner) / self.cell_m;
        cell.min_element() >= 0.0
            && cell.max_element() < self.side as f64
            && self.seen[cell.y as usize * self.side + cell.x as usize]
    }

    /// The area that is seen.
    pub fn area_m2(&self) -> f64 {
        self.seen.iter().filter(|&&seen| seen).count() as f64 * self.cell_m * self.cell_m
    }
}

impl Terrain {
    /// Whether two points, each x, y and z in the terrain's datum, can see each other.
    pub fn is_visible(&self, from: [f64; 3], to: [f64; 3]) -> bool {
        // Walking in one fixed direction makes the answer symmetric, even with rounding.
        let (first, second) = if from <= to { (from, to) } else { (to, from) };
        !self.is_buried(first, second) && self.walk(first, second, EARTH_M).is_none()
    }

    /// Whether a sight line is under the ground at one of a few places. Most lines are, and this
    /// finds that far sooner than a walk along the line.
    fn is_buried(&self, from: [f64; 3], to: [f64; 3]) -> bool {
        let ray = Ray::new(from, to, EARTH_M);
        let is_under = |t: f64| {
            let point = ray.path.at(t);
            let (number, local) = self.layout.locate(point);
            let (cell, across) = posts::locate(local);
            let corners = self.with_patch(number, |patch| patch.posts.corners(cell));
            ray.height_m(t) < posts::plane(corners, across).0 - 10.0 * GRAZE_M
        };
        let ends = [ray.path.from, ray.path.to];
        ends.iter().all(|&end| self.arena().contains(end.into()))
            && PROBES.into_iter().any(is_under)
    }

    /// The same for a radar's beam, which the air bends as if the earth were a third larger.
    #[doc(hidden)]
    pub fn is_in_radar_sight(&self, from: [f64; 3], to: [f64; 3]) -> bool {
        let (first, second) = if from <= to { (from, to) } else { (to, from) };
        self.walk(first, second, EARTH_M * 4.0 / 3.0).is_none()
    }

    /// The first thing that hides `to` from `from`; `None` if and only if they can see each other.
    pub fn obstruction(&self, from: [f64; 3], to: [f64; 3]) -> Option<Obstruction> {
        if from <= to {
            return self.walk(from, to, EARTH_M);
        }
        self.walk(to, from, EARTH_M)
            .map(|last| self.walk(from, to, EARTH_M).unwrap_or(last))
    }

    /// The cells within `range_m` of an eye in which something `target_m` tall can be seen.
    /// Cells are made larger than `cell_m` if there would be over 2,001 along a side.
    pub fn visible_area(
        &self,
        eye: [f64; 3],
        target_m: f64,
        range_m: f64,
        cell_m: f64,
    ) -> VisibleArea {
        let center = DVec3::from(eye).truncate();
        let cell_m = cell_m.max(2.0 * range_m / (MAX_AREA_CELLS - 1.0)).max(0.01);
        let side = 2 * (range_m / cell_m).round() as usize + 1;
        let corner = center - side as f64 * cell_m / 2.0;
        let seen = (0..side * side).map(|index| {
            let at =
                corner + (Point::new((index % side) as f64, (index / side) as f64) + 0.5) * cell_m;
            at.distance(center) <= range_m
                && self.arena().contains(at.into())
                && self.is_visible(eye, [at.x, at.y, self.z_m(at.into()) + target_m])
        });
        VisibleArea {
            corner,
            cell_m,
            side,
            seen: seen.collect(),
        }
    }

    /// Follows a sight line from patch to patch. Nothing blocks the line outside the arena.
    fn walk(&self, from: [f64; 3], to: [f64; 3], earth_m: f64) -> Option<Obstruction> {
        let mut ray = Ray::new(from, to, earth_m);
        let (path, arena) = (ray.path, Rect::new([0.0; 2], self.arena().size_m()));
        let range = path.within(&arena).filter(|_| path.span().is_finite())?;
        Traversal::new(&path, range, Point::ZERO, PATCH_M, self.layout.counts).find_map(
            |(place, range)| {
                self.with_patch(self.layout.number(place), |patch| {
                    ray.cross_patch(patch, Layout::square_at(place).min, range)
                })
            },
        )
    }
}

/// A sight line. A place on the line is given as a fraction of the line's length.
struct Ray {
    /// The line's path on the map.
    path: Segment,
    /// The length of that path.
    length_m: f64,
    /// The height of the line's start.
    z_m: f64,
    /// How much higher the line's end is than its start.
    rise_m: f64,
    /// Four times the drop that the earth's curve causes at the middle of the line.
    sag_m: f64,
    /// How far the line has run under a canopy so far.
    woods_m: f64,
}

impl Ray {
    #[inline]
    fn new(from: [f64; 3], to: [f64; 3], earth_m: f64) -> Self {
        let path = Segment::new([from[0], from[1]], [to[0], to[1]]);
        let length_m = path.length();
        Self {
            path,
            length_m,
            z_m: from[2],
            rise_m: to[2] - from[2],
            sag_m: length_m * length_m / (2.0 * earth_m),
            woods_m: 0.0,
        }
    }

    /// The line's height at the fraction `t`, lowered for the earth's curve.
    #[inline]
    fn height_m(&self, t: f64) -> f64 {
        self.z_m + t * (self.rise_m - self.sag_m * (1.0 - t))
    }

    /// Follows the line across a patch. Only the cells that the line passes low over are tested in
    /// detail.
    fn cross_patch(
        &mut self,
        patch: &Patch,
        corner: Point,
        range: [f64; 2],
    ) -> Option<Obstruction> {
        let mut entry_m = self.height_m(range[0]);
        // Across one patch, the earth's curve lowers the line by a centimetre at most.
        if lower(entry_m, self.height_m(range[1])) > patch.skyline.highest_m() + 0.01 {
            return None;
        }
        for (cell, range) in Traversal::new(&self.path, range, corner, POST_M, [CELLS; 2]) {
            let exit_m = self.height_m(range[1]);
            let least_m = lower(entry_m, exit_m);
            entry_m = exit_m;
            if least_m <= patch.skyline.height_m(cell)
                && let Some((blocker, t)) = self.cross_cell(patch, corner, cell, range)
            {
                return Some(Obstruction {
                    blocker,
                    at: self.path.at(t).into(),
                });
            }
        }
        None
    }

    #[inline]
    fn cross_cell(
        &mut self,
        patch: &Patch,
        corner: Point,
        cell: [usize; 2],
        [entry, exit]: [f64; 2],
    ) -> Option<(Blocker, f64)> {
        let (path, corners) = (self.path, patch.posts.corners(cell));
        let origin = (path.from - corner) * (1.0 / POST_M)
            - Point::from(cell.map(|index| f64::from(index as u8)));
        let span = path.span() * (1.0 / POST_M);
        let above = |t: f64| self.height_m(t) - posts::plane(corners, origin + span * t).0;
        let summary = patch.cover.summary(cell);
        if summary.has_screen() {
            let mut first: Option<(Blocker, f64)> = None;
            patch.screens.visit(
                corner,
                &path.part([entry, exit]).bounds().grown(1e-6),
                |edge, screen| {
                    let is_first = |t: &f64| {
                        (entry - 1e-9..=first.map_or(exit + 1e-9, |hit| hit.1)).contains(t)
                    };
                    if let Some(t) = path.crossing(&edge).filter(is_first)
                        && (0.0..screen.height_m.into()).contains(&above(t))
                    {
                        first = Some((
                            if screen.is_wall {
                                Blocker::Building
                            } else {
                                Blocker::Tree
                            },
                            t,
                        ));
                    }
                },
            );
            if first.is_some() {
                return first;
            }
        }
        // Within a cell, the ground bends only at the diagonal. So test where the ray enters the
        // cell, crosses the diagonal and leaves.
        let diagonal = ((origin.y - origin.x) / (span.x - span.y))
            .max(entry)
            .min(exit);
        let heights_m = [above(entry), above(diagonal), above(exit)];
        if heights_m.iter().any(|&height_m| height_m < -GRAZE_M) {
            return Some((Blocker::Ground, diagonal));
        }
        let low = heights_m
            .iter()
            .filter(|&&height_m| height_m < CANOPY_M)
            .count();
        if !summary.has_woods() || low == 0 {
            return None;
        }
        let length_m = (exit - entry) * self.length_m;
        let steps = if low == 3 && !summary.is_mixed() {
            1
        } else {
            (length_m / WOODS_STEP_M) as u32 + 1
        };
        let stride = (exit - entry) / f64::from(steps);
        let is_wooded = |&t: &f64| {
            patch.cover.surface(summary, origin + span * t) == Surface::Woods
                && (low == 3 || above(t) < CANOPY_M)
        };
        let wooded = (0..steps)
            .map(|step| entry + (f64::from(step) + 0.5) * stride)
            .filter(is_wooded)
            .count();
        self.woods_m += length_m * wooded as f64 / f64::from(steps);
        (self.woods_m > WOODS_DEPTH_M).then_some((Blocker::Woods, entry.midpoint(exit)))
    }
}

/// The lower of two numbers, without the handling of NaN that slows `f64::min`.
#[inline]
fn lower(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
