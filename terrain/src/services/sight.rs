//! Sight lines over a curved earth, through buildings and woods.

use std::ops::ControlFlow::{self, Break, Continue};

use glam::DVec3;
use serde::Serialize;

use crate::geometry::{Point, Rect, Segment};
use crate::patch::{CELLS, Layout, POST_M, Patch, posts};
use crate::surface::Surface;
use crate::terrain::Terrain;

/// The earth's mean radius. Refraction is left out.
const EARTH_M: f64 = 6_371_000.0;
/// The height of the canopy of a wood.
const CANOPY_M: f64 = 20.0;
/// How far one can see under a canopy.
const WOODS_DEPTH_M: f64 = 30.0;
/// A line this little below the ground still clears it, so that a point on the ground can be seen.
const GRAZE_M: f64 = 1e-3;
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
    /// Where it is, to within a ground triangle.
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
        // Always walking the same way makes the answer symmetric, rounding included.
        let (first, second) = if from <= to { (from, to) } else { (to, from) };
        self.walk(first, second).is_none()
    }

    /// The first thing that hides `to` from `from`; `None` exactly if they can see each other.
    pub fn obstruction(&self, from: [f64; 3], to: [f64; 3]) -> Option<Obstruction> {
        if from <= to {
            return self.walk(from, to);
        }
        self.walk(to, from)
            .map(|last| self.walk(from, to).unwrap_or(last))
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
                && self.is_visible(eye, [at.x, at.y, self.ground(at.into()).z_m + target_m])
        });
        VisibleArea {
            corner,
            cell_m,
            side,
            seen: seen.collect(),
        }
    }

    /// Follows a line from cell to cell. Outside the arena nothing is in its way.
    fn walk(&self, from: [f64; 3], to: [f64; 3]) -> Option<Obstruction> {
        let path = Segment::new([from[0], from[1]], [to[0], to[1]]);
        let arena = Rect::new([0.0; 2], self.arena().size_m());
        let [start, end] = path.within(&arena).filter(|_| path.span().is_finite())?;
        let length_m = path.length();
        let sag_m = length_m * length_m / (2.0 * EARTH_M);
        let mut ray = Ray {
            path,
            length_m,
            z_m: from[2],
            rise_m: to[2] - from[2],
            sag_m,
            woods_m: 0.0,
        };

        let (origin, span) = (path.from / POST_M, path.span() / POST_M);
        let last = self.layout.counts.map(|count| count * CELLS - 1);
        let mut cell =
            [0, 1].map(|axis| ((origin[axis] + span[axis] * start) as usize).min(last[axis]));
        let stride = span.abs().recip();
        let mut next = [0, 1].map(|axis| match span[axis] {
            0.0 => f64::INFINITY,
            along => (cell[axis] as f64 + f64::from(along > 0.0) - origin[axis]) / along,
        });
        let mut entry = start;
        loop {
            let place = cell.map(|index| index / CELLS);
            let flow = self.with_patch(self.layout.number(place), |patch| {
                while cell.map(|index| index / CELLS) == place {
                    let axis = usize::from(next[1] < next[0]);
                    let exit = next[axis].min(end);
                    let corner = Point::new(f64::from(cell[0] as u32), f64::from(cell[1] as u32));
                    ray.cross(patch, cell, origin - corner, span, [entry, exit])
                        .map_break(Some)?;
                    cell[axis] =
                        cell[axis].wrapping_add_signed(if span[axis] > 0.0 { 1 } else { -1 });
                    if exit >= end || cell[axis] > last[axis] {
                        return Break(None);
                    }
                    next[axis] += stride[axis];
                    entry = exit;
                }
                Continue(())
            });
            if let Break(found) = flow {
                return found;
            }
        }
    }
}

/// A sight line. Places on it are fractions of its length.
struct Ray {
    /// Its course on the map.
    path: Segment,
    /// That course's length.
    length_m: f64,
    /// The height of its start.
    z_m: f64,
    /// How much higher its end is.
    rise_m: f64,
    /// Four times the height that the earth's curve takes from its middle.
    sag_m: f64,
    /// How far it has run under a canopy so far.
    woods_m: f64,
}

impl Ray {
    /// Crosses one cell, in whose frame the whole ray starts at `origin` and runs for `span`.
    #[inline]
    fn cross(
        &mut self,
        patch: &Patch,
        cell: [usize; 2],
        origin: Point,
        span: Point,
        [entry, exit]: [f64; 2],
    ) -> ControlFlow<Obstruction> {
        let inner = cell.map(|index| index % CELLS);
        let corners = patch.posts.corners(inner);
        let Self {
            path,
            z_m,
            rise_m,
            sag_m,
            ..
        } = *self;
        let above = |t: f64| {
            z_m + t * (rise_m - sag_m * (1.0 - t)) - posts::plane(corners, origin + span * t).0
        };
        let stop = |blocker, t| {
            Break(Obstruction {
                blocker,
                at: path.at(t).into(),
            })
        };

        // The ground bends only where the ray enters, leaves or crosses the diagonal.
        let diagonal = ((origin.y - origin.x) / (span.x - span.y))
            .max(entry)
            .min(exit);
        let heights_m = [entry, diagonal, exit].map(above);
        let lowest_m = heights_m[0].min(heights_m[1]).min(heights_m[2]);
        let summary = patch.cover.summary(inner);
        if summary.has_screen() {
            let corner = Layout::square_at(cell.map(|index| index / CELLS)).min;
            let mut first: Option<(f64, Blocker)> = None;
            patch.screens.visit(
                corner,
                &path.part([entry, exit]).bounds().grown(1e-6),
                |edge, screen| {
                    let here = |t: &f64| {
                        (entry - 1e-9..=first.map_or(exit + 1e-9, |hit| hit.0)).contains(t)
                    };
                    if let Some(t) = path.crossing(&edge).filter(here)
                        && (0.0..screen.height_m.into()).contains(&above(t))
                    {
                        first = Some((
                            t,
                            if screen.is_wall {
                                Blocker::Building
                            } else {
                                Blocker::Tree
                            },
                        ));
                    }
                },
            );
            if let Some((t, blocker)) = first {
                return stop(blocker, t);
            }
        }
        if lowest_m < -GRAZE_M {
            return stop(Blocker::Ground, diagonal);
        }
        if summary.has_woods() && lowest_m < CANOPY_M {
            let steps = ((exit - entry) * self.length_m * 2.0) as u32 + 1;
            let stride = (exit - entry) / f64::from(steps);
            for t in (0..steps).map(|step| entry + (f64::from(step) + 0.5) * stride) {
                if patch.cover.surface(summary, origin + span * t) == Surface::Woods
                    && above(t) < CANOPY_M
                {
                    self.woods_m += stride * self.length_m;
                    if self.woods_m > WOODS_DEPTH_M {
                        return stop(Blocker::Woods, t);
                    }
                }
            }
        }
        Continue(())
    }
}
