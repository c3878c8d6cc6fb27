//! The terrain as one request finds it: its walls, and what its ground costs.

use std::cell::Cell as Counter;

use super::request::{KeepOut, Preference, RouteRequest};
use super::walls::{Wall, WallKind};
use crate::barrier::BarrierKind;
use crate::geometry::{Point, Rect, Segment, ring};
use crate::hash::mix_all;
use crate::mobility::Mobility;
use crate::patch::{CELLS, POST_M, posts};
use crate::surface::Surface;
use crate::terrain::Terrain;
use crate::tile::{BEST_PACE, CELL_M};

/// Half the diagonal of a cell.
const HALF_DIAGONAL_M: f64 = CELL_M * std::f64::consts::FRAC_1_SQRT_2;
/// How many times as much ground costs when it is off the road, for a route that prefers roads.
const OFF_ROAD: f64 = 3.0;

/// A request, with what follows from it.
pub(super) struct Rules {
    /// The request.
    pub request: RouteRequest,
    /// The room that a cell's centre needs to be free: enough to pivot, and to step to the next.
    pub free_m: f64,
    /// The room that those steps are sure to have.
    pub step_m: f64,
    /// The room around a point that makes its cell free wherever in the cell it is.
    pub wide_m: f64,
    /// The outlines to keep out of, with their bounds.
    pub keep_out: Vec<(Rect, Vec<[f64; 2]>)>,
    /// A hash of all that a tile depends on, apart from the terrain and those outlines.
    pub purpose: u64,
    /// The work done so far.
    pub work: Counter<u64>,
    /// A box that holds every box in which walls were asked for, since it was last set.
    pub examined: Counter<Rect>,
}

impl Rules {
    pub fn new(request: RouteRequest) -> Self {
        let hull = &request.mobility;
        let free_m = hull
            .swing_m()
            .max(libm::hypot(hull.clearance_m(), HALF_DIAGONAL_M));
        let start = Point::from(request.from);
        let outline = |shape: &KeepOut| {
            let mut points = match *shape {
                KeepOut::Polygon(ref points) => points.clone(),
                KeepOut::Disc { center, radius_m } => {
                    // A disc is a generous outline, so it gives way to the hull that starts beside it.
                    let spare_m = (start.distance(center.into()) - hull.swing_m()) * 0.92;
                    Segment::new(center, center).widened(radius_m.min(spare_m.max(radius_m * 0.3)))
                }
            };
            ring::orient(&mut points, false);
            (!ring::encloses(&[&points], start))
                .then(|| (Rect::holding(points.iter().copied()), points))
        };
        let shape = [
            hull.half_length_m,
            hull.half_width_m,
            hull.height_m,
            hull.max_grade,
        ];
        let factors = Surface::ALL.map(|(surface, _)| hull.surfaces.get(surface));
        // A covered route has the tiles of a fast one.
        let preference = match request.preference {
            Preference::Covered => Preference::Fast,
            other => other,
        };
        Self {
            free_m,
            step_m: (free_m * free_m - HALF_DIAGONAL_M * HALF_DIAGONAL_M).sqrt(),
            wide_m: free_m + HALF_DIAGONAL_M,
            keep_out: request.keep_out.iter().filter_map(outline).collect(),
            purpose: [&shape[..], &factors]
                .into_iter()
                .fold(preference as u64, mix_all),
            work: Counter::new(0),
            examined: Counter::new(Rect::around(start, 0.0)),
            request,
        }
    }
}

/// A terrain and the rules for crossing it.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    /// The terrain.
    pub terrain: &'a Terrain,
    /// The rules.
    pub rules: &'a Rules,
    /// The outlines to keep out of: those of the rules, or none.
    pub keep_out: &'a [(Rect, Vec<[f64; 2]>)],
}

impl<'a> Site<'a> {
    pub fn new(terrain: &'a Terrain, rules: &'a Rules) -> Self {
        Self {
            terrain,
            rules,
            keep_out: &rules.keep_out,
        }
    }

    pub fn hull(&self) -> &Mobility {
        &self.rules.request.mobility
    }

    /// Counts work, in units of about 0.1 µs.
    #[inline]
    pub fn charge(&self, work: usize) {
        self.rules.work.set(self.rules.work.get() + work as u64);
    }

    /// The walls that may be in a box.
    pub fn walls(&self, rect: Rect) -> Vec<Wall> {
        self.rules.examined.update(|all| Rect {
            min: all.min.min(rect.min),
            max: all.max.max(rect.max),
        });
        let mut walls = Vec::new();
        self.terrain
            .barriers([rect.min.into(), rect.max.into()], |barrier| {
                let kind = if barrier.kind == BarrierKind::Railing {
                    WallKind::Railing
                } else {
                    WallKind::Solid
                };
                walls.push(Wall {
                    line: barrier.segment(),
                    kind,
                });
            });
        let mut add = |points: &[[f64; 2]], kind| {
            let near = ring::edges(points).filter(|line| line.bounds().overlaps(&rect));
            walls.extend(near.map(|line| Wall { line, kind }));
        };
        for (_, points) in self
            .keep_out
            .iter()
            .filter(|(bounds, _)| bounds.overlaps(&rect))
        {
            add(points, WallKind::KeepOut);
        }
        add(
            &Rect::new([0.0; 2], self.terrain.arena().size_m()).corners(),
            WallKind::Edge,
        );
        let mut cells = 0;
        if self.terrain.level_m().is_none() {
            let counts = self.terrain.layout.counts.map(|count| count * CELLS);
            let squares = || rect.squares(Point::ZERO, POST_M, counts);
            let may_be_steep = (self.terrain)
                .may_be_steep([rect.min.into(), rect.max.into()], self.hull().max_grade);
            // A rough route is charged only for the cells that are looked at.
            if may_be_steep || !self.rules.request.rough {
                cells = squares().count();
            }
            for cell in squares().take_while(|_| may_be_steep) {
                for (half, gradient) in self.gradients(cell).into_iter().enumerate() {
                    if gradient.length_squared() > self.hull().max_grade.powi(2) {
                        let min = Point::new(cell[0] as f64, cell[1] as f64) * POST_M;
                        let [sw, se, ne, nw] = Rect {
                            min,
                            max: min + POST_M,
                        }
                        .corners();
                        add(&[sw, [se, nw][half], ne], WallKind::Slope);
                    }
                }
            }
        }
        self.charge(2 + (walls.len() + cells) / 3 + self.keep_out.len() / 32);
        walls
    }

    /// Whether no wall is within `room_m` of a line. Walls are fetched for `piece_m` of it at a time.
    pub fn is_clear_by(&self, line: Segment, room_m: f64, piece_m: f64) -> bool {
        line.pieces(piece_m).all(|piece| {
            let walls = self.walls(piece.bounds().grown(room_m));
            (walls.iter()).all(|wall| wall.line.separation(&piece) >= room_m)
        })
    }

    /// The gradients of the south-east and north-west triangles between four posts.
    pub fn gradients(&self, cell: [usize; 2]) -> [Point; 2] {
        let number = self.terrain.layout.number(cell.map(|index| index / CELLS));
        let corners = self.terrain.with_patch(number, |patch| {
            patch.posts.corners(cell.map(|index| index % CELLS))
        });
        [Point::X, Point::Y].map(|across| posts::plane(corners, across).1)
    }

    /// Whether a hull could stand at a point, if there were no wall near it.
    pub fn is_standing_ground(&self, point: Point) -> bool {
        self.terrain.arena().contains(point.into())
            && self.terrain.ground(point.into()).steepest_grade() <= self.hull().max_grade
    }

    /// Whether a point is inside ground that this route keeps out of.
    pub fn is_kept_out(&self, point: Point) -> bool {
        let mut outlines = self.keep_out.iter();
        outlines.any(|(bounds, points)| bounds.contains(point) && ring::encloses(&[points], point))
    }

    /// Whether the hull can climb every triangle along a line.
    pub fn can_climb(&self, line: Segment) -> bool {
        let direction = line.direction();
        let mut along_m = 0.0;
        while along_m < line.length() {
            let at = (line.from + direction * along_m).into();
            if self.terrain.ground(at).grade_along(direction.into()) > self.hull().max_grade * 0.97
            {
                return false;
            }
            along_m += self.terrain.facet_exit_m(at, direction.into()) + 0.01;
            self.charge(1);
        }
        true
    }

    /// How many times as much as level ground a slope costs, averaged over four ways across it.
    pub fn slope_cost(&self, gradient: Point) -> f64 {
        if self.rules.request.preference == Preference::Short {
            return 1.0;
        }
        let grade = gradient.length().min(self.hull().max_grade);
        [-0.92, -0.38, 0.38, 0.92]
            .iter()
            .map(|part| 0.25 / self.hull().slope_factor(grade * part))
            .sum()
    }

    /// How many times as much as level road the ground at a point costs.
    pub fn ground_cost(&self, point: Point) -> f64 {
        let ground = self.terrain.ground(point.into());
        self.surface_cost(ground.surface) * self.slope_cost(ground.gradient.into())
    }

    /// How many times as much as road a surface costs.
    pub fn surface_cost(&self, surface: Surface) -> f64 {
        match self.rules.request.preference {
            Preference::Short => 1.0,
            Preference::Road if !surface.is_way() => OFF_ROAD / self.hull().surfaces.get(surface),
            _ => 1.0 / self.hull().surfaces.get(surface),
        }
    }

    /// Whether the threats' sight changes what cells cost. A rough route that cannot be sketched is
    /// planned as a fast one.
    pub fn is_hiding(&self) -> bool {
        self.is_watched() && !self.rules.request.rough
    }

    /// Whether the route has threats to hide from.
    pub fn is_watched(&self) -> bool {
        self.rules.request.preference == Preference::Covered
            && !self.rules.request.threats.is_empty()
    }
}

/// The pace of ground that costs this many times as much as the best.
#[inline]
pub(super) fn pace(cost: f64) -> u8 {
    (cost * f64::from(BEST_PACE) + 0.5) as u8
}
