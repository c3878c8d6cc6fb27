//! Narrow places between walls, and straight runs through them.

use super::site::{Site, pace};
use super::walls::{self, Wall, WallKind};
use crate::geometry::{Point, Rect, Segment};
use crate::tile::{BEST_PACE, CELL_M, Cell, Link};

/// How far from a tile the narrowest point of a link that starts in it can be.
pub(super) const LINK_REACH_M: f64 = 24.0;
/// The furthest that a link runs from its narrowest point.
const LONGEST_LINK_M: f64 = 2048.0;
/// A link costs as much as this much more road, so that routes squeeze through only for a gain.
const LINK_TOLL_M: f64 = 30.0;
/// The length of a run for which walls are fetched at a time.
const STRETCH_M: f64 = 16.0;
/// The distance between the points of a run at which a hull may leave it.
const STOP_M: f64 = 2.0;

/// The shortest lines across the gaps between walls, where a corner of one faces another and
/// nothing else is nearer. Their middles are in `rect`, and their lengths within `widths_m`.
pub(super) fn pinches(
    site: Site,
    walls: &[Wall],
    rect: Rect,
    [least_m, most_m]: [f64; 2],
) -> Vec<Segment> {
    let mut pinches: Vec<Segment> = Vec::new();
    let mut around: Vec<&Wall> = Vec::new();
    let near = rect.grown(most_m / 2.0);
    for wall in walls.iter().filter(|wall| wall.is_hard()) {
        for corner in [wall.line.from, wall.line.to]
            .into_iter()
            .filter(|&corner| near.contains(corner))
        {
            site.charge(1 + walls.len() / 24);
            // Only these can be across a pinch from the corner, or stand in one.
            around.clear();
            around.extend(
                walls
                    .iter()
                    .filter(|it| it.line.distance_squared(corner) < most_m * most_m),
            );
            site.charge(around.len() / 4);
            let mut blocker = wall;
            for other in &around {
                let pinch = Segment::new(corner, other.line.nearest(corner));
                let (squared, middle) = (pinch.span().length_squared(), pinch.at(0.5));
                // The wall that was in the way of the last pinch is most likely in the way of this one.
                let mut is_clear = || {
                    let mut walls = std::iter::once(blocker).chain(around.iter().copied());
                    let found =
                        walls.find(|it| it.line.distance_squared(middle) <= squared * 0.249);
                    blocker = found.unwrap_or(blocker);
                    found.is_none()
                };
                if (least_m * least_m..most_m * most_m).contains(&squared)
                    && other.kind != WallKind::Slope
                    && rect.contains(middle)
                    && wall.faces(middle)
                    && other.faces(middle)
                    && is_clear()
                    && pinches
                        .iter()
                        .all(|known| known.at(0.5).distance_squared(middle) > 1e-4)
                {
                    pinches.push(pinch);
                }
            }
        }
    }
    pinches
}

/// The links that start in a square, given the walls that can bear on them.
pub(super) fn links(site: Site, walls: &[Wall], square: Rect) -> Vec<Link> {
    let clearance_m = site.hull().clearance_m();
    let lane = Lane {
        half: Point::new(0.0, clearance_m),
        longest_m: LONGEST_LINK_M,
        minds_all: true,
    };
    let mut links: Vec<Link> = Vec::new();
    for pinch in pinches(
        site,
        walls,
        square.grown(LINK_REACH_M),
        [2.0 * clearance_m, 2.0 * site.rules.wide_m],
    ) {
        let (middle, along) = (pinch.at(0.5), pinch.direction().perp());
        if Segment::new(middle - along * 100.0, middle + along * 100.0)
            .within(&square)
            .is_none()
        {
            continue;
        }
        let end = |direction| {
            lane.landings(site, middle, direction)
                .map(|[_, roomiest]| roomiest)
        };
        let Some((a, b)) = end(along).and_then(|a| Some((a, end(-along)?))) else {
            continue;
        };
        let surface = site.terrain.ground(middle.into()).surface;
        let toll = LINK_TOLL_M * f64::from(BEST_PACE);
        let cost =
            (a.distance(b) * f64::from(pace(site.surface_cost(surface) * 1.3)) + toll) / CELL_M;
        for run in [Segment::new(a, b), Segment::new(b, a)] {
            let cells = |run: Segment| [run.from, run.to].map(Cell::under);
            if square.contains(cells(run)[0].center())
                && cells(run)[0] != cells(run)[1]
                && links.iter().all(|known| cells(known.run) != cells(run))
            {
                links.push(Link { run, cost });
            }
        }
    }
    links
}

/// A rectangle that slides in a straight line.
pub(super) struct Lane {
    /// Half of its length and width.
    pub half: Point,
    /// The furthest that it slides.
    pub longest_m: f64,
    /// Whether steep ground and the arena's edge stop it, as barriers do.
    pub minds_all: bool,
}

impl Lane {
    /// The first and the roomiest point along a ray at which a hull can turn onto the grid.
    pub fn landings(&self, site: Site, from: Point, direction: Point) -> Option<[Point; 2]> {
        let (free_m, wide_m) = (site.rules.free_m, site.rules.wide_m);
        let mut found: Option<[Point; 2]> = None;
        let mut best_m = 0.0f64;
        for stretch in 0..(self.longest_m / STRETCH_M) as u32 {
            let start = from + direction * (f64::from(stretch) * STRETCH_M);
            let reach = Rect::new(start, start + direction * STRETCH_M)
                .grown(wide_m.max(self.half.length()));
            let walls = site.walls(reach);
            let stopping = walls.iter().filter(|wall| self.minds_all || wall.is_hard());
            let run_m = walls::run_m(stopping, start, direction, self.half);
            site.charge(1 + walls.len() / 2);
            for along_m in (0..(STRETCH_M / STOP_M) as u32).map(|stop| f64::from(stop) * STOP_M) {
                let point = start + direction * along_m;
                if along_m > run_m || !site.terrain.arena().contains(point.into()) {
                    return found;
                }
                let room_m = walls::room_m(&walls, point, wide_m + 0.01);
                // Of points with much the same room, the furthest is kept: it is past the narrows.
                if room_m >= free_m.max(best_m - 0.3)
                    && walls::room_m(&walls, Cell::under(point).center(), wide_m) > free_m
                    && site.is_standing_ground(point)
                {
                    best_m = best_m.max(room_m);
                    found = Some([found.map_or(point, |[first, _]| first), point]);
                    if room_m > wide_m {
                        return found;
                    }
                }
            }
            if run_m < STRETCH_M {
                break;
            }
        }
        found
    }
}
