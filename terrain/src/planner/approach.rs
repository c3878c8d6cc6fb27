//! How a hull gets from where it stands onto the grid, and from the grid to its goal.

use std::f64::consts::PI;

use super::coarse::Terminal;
use super::gaps::Lane;
use super::route::RouteError;
use super::site::Site;
use super::survey::Survey;
use super::walls::{self, Wall};
use crate::barrier::BarrierKind;
use crate::geometry::{Point, Rect, Segment};
use crate::tile::{BEST_PACE, CELL_M, Cell};

/// The longest straight run out of or into a tight place.
const LONGEST_RUN_M: f64 = 320.0;
/// The directions that are tried in a half turn.
const SPOKES: i32 = 18;
/// The room left around a hull in a tight place, if there is that much, and if there is not.
const MARGINS_M: [f64; 2] = [0.5, -0.002];
/// How far a goal is moved out of a building or a keep-out.
const OUT_OF_BUILDING_M: f64 = 200.0;
/// How far a goal is moved for any other reason.
const NUDGE_M: f64 = 25.0;

/// A way between a start or a goal and a point at which the hull can pivot.
#[derive(Debug, Clone)]
pub(super) struct Approach {
    /// The point at which the hull can pivot, whose cell is free.
    pub landing: Point,
    /// The legs from the start to that point, or from it to the goal: each one's end, and whether
    /// the hull backs along it.
    pub legs: Vec<(Point, bool)>,
    /// Its cost, as metres of road.
    cost_m: f64,
}

impl Approach {
    fn at(landing: Point, cost_m: f64) -> Self {
        Self {
            landing,
            legs: Vec::new(),
            cost_m,
        }
    }

    pub fn terminal(&self) -> Terminal {
        (
            Cell::under(self.landing),
            (self.cost_m / CELL_M) as f32 * f32::from(BEST_PACE),
        )
    }
}

/// The ways from a start onto the grid, cheapest first.
pub(super) fn departures(
    site: Site,
    survey: &mut Survey,
    start: Point,
    facing: Option<Point>,
) -> Result<Vec<Approach>, RouteError> {
    let blocked = |cause| Err(RouteError::StartBlocked(start.into(), cause));
    if let Some(solid) = site.terrain.blocked_by(start.into(), 0.0) {
        return blocked(inside(solid));
    }
    let near = site.walls(Rect::around(start, NUDGE_M + site.rules.wide_m));
    if is_wide_open(site, &near, start) {
        return Ok(vec![Approach::at(start, 0.0)]);
    }
    // If it cannot drive off from where it is, it first shunts forwards or backwards.
    let shunts_m: &[f64] = if facing.is_some() {
        &[0.0, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, 8.0, -8.0]
    } else {
        &[0.0]
    };
    let forward = facing.unwrap_or(Point::Y);
    let hard = || near.iter().filter(|wall| wall.is_hard());
    for (&shunt_m, margin_m) in shunts_m
        .iter()
        .flat_map(|shunt_m| MARGINS_M.map(|margin_m| (shunt_m, margin_m)))
    {
        let pivot = start + forward * shunt_m;
        let shunt = (shunt_m != 0.0).then_some((pivot, shunt_m < 0.0));
        let run_m = walls::run_m(
            hard(),
            start,
            forward * shunt_m.signum(),
            half(site, MARGINS_M[1]),
        );
        if shunt.is_some()
            && (run_m < shunt_m.abs() + 0.3 || !site.can_climb(Segment::new(start, pivot)))
        {
            continue;
        }
        let mut found = Vec::new();
        for heading in headings(site, &near, pivot, facing) {
            for reverse in [false, true]
                .into_iter()
                .filter(|&reverse| !reverse || facing.is_some())
            {
                for landing in landings(
                    site,
                    pivot,
                    if reverse { -heading } else { heading },
                    margin_m,
                ) {
                    if site.can_climb(Segment::new(pivot, landing)) {
                        let legs = shunt
                            .into_iter()
                            .chain((landing != pivot).then_some((landing, reverse)))
                            .collect();
                        let cost_m = pivot.distance(landing) * if reverse { 6.0 } else { 3.0 };
                        found.push(Approach {
                            landing,
                            legs,
                            cost_m,
                        });
                    }
                }
            }
        }
        if !found.is_empty() {
            return Ok(shortlist(site, survey, found));
        }
    }
    if facing.is_none() || walls::run_m(hard(), start, forward, half(site, MARGINS_M[1])) < 0.0 {
        // The hull already lies on a barrier, so any way that its centre can take will do.
        let mut found = nearby(site, survey, start, NUDGE_M, &near);
        found
            .iter_mut()
            .for_each(|approach| approach.legs.push((approach.landing, false)));
        if !found.is_empty() {
            return Ok(found);
        }
    }
    blocked(cramped(site, start))
}

/// The ways from the grid to a goal, or to the free ground nearest to it, cheapest first.
pub(super) fn arrivals(
    site: Site,
    survey: &mut Survey,
    goal: Point,
) -> Result<Vec<Approach>, RouteError> {
    let solid = site.terrain.blocked_by(goal.into(), 0.0);
    let found = if solid == Some(BarrierKind::Building) || site.is_kept_out(goal) {
        // A small reach first, since most buildings are small.
        let mut reaches = [2.0 * NUDGE_M, OUT_OF_BUILDING_M]
            .into_iter()
            .map(|reach_m| nearby(site, survey, goal, reach_m, &[]));
        reaches.find(|found| !found.is_empty()).unwrap_or_default()
    } else if solid.is_some() {
        nearby(site, survey, goal, NUDGE_M, &[])
    } else {
        let near = site.walls(Rect::around(goal, NUDGE_M + site.rules.wide_m));
        if is_wide_open(site, &near, goal) {
            return Ok(vec![Approach::at(goal, 0.0)]);
        }
        let mut found = nearby(site, survey, goal, NUDGE_M, &near);
        for direction in spokes(&near, goal) {
            for landing in landings(site, goal, direction, MARGINS_M[0]) {
                if site.can_climb(Segment::new(landing, goal)) {
                    let legs = if landing == goal {
                        Vec::new()
                    } else {
                        vec![(goal, false)]
                    };
                    found.push(Approach {
                        landing,
                        legs,
                        cost_m: goal.distance(landing) * 3.0,
                    });
                }
            }
        }
        shortlist(site, survey, found)
    };
    if found.is_empty() {
        return Err(RouteError::GoalBlocked(
            goal.into(),
            solid.map_or_else(|| cramped(site, goal), inside),
        ));
    }
    Ok(found)
}

fn inside(solid: BarrierKind) -> &'static str {
    match solid {
        BarrierKind::Building => "it is inside a building",
        BarrierKind::Water | BarrierKind::Railing => "it is in deep water",
        BarrierKind::Closed => "it is on the closed ground of a damaged patch",
        BarrierKind::Obstacle => "it is inside an obstacle",
        BarrierKind::Wall => "it is on a wall",
        BarrierKind::Cliff => "it is on a cliff",
    }
}

fn cramped(site: Site, point: Point) -> &'static str {
    if site.is_standing_ground(point) {
        "there is too little room for the hull"
    } else {
        "the ground is too steep"
    }
}

fn is_wide_open(site: Site, near: &[Wall], point: Point) -> bool {
    walls::room_m(near, point, f64::MAX) > site.rules.wide_m && site.is_standing_ground(point)
}

fn half(site: Site, margin_m: f64) -> Point {
    Point::new(site.hull().half_length_m, site.hull().half_width_m) + margin_m
}

fn landings(
    site: Site,
    from: Point,
    direction: Point,
    margin_m: f64,
) -> impl Iterator<Item = Point> {
    let lane = Lane {
        half: half(site, margin_m),
        longest_m: LONGEST_RUN_M,
        minds_all: false,
    };
    lane.landings(site, from, direction).into_iter().flatten()
}

/// Directions all round, starting along the nearest wall, which is the way that a lane would run.
fn spokes(near: &[Wall], center: Point) -> Vec<Point> {
    let nearest = near.iter().min_by(|a, b| {
        a.line
            .distance_squared(center)
            .total_cmp(&b.line.distance_squared(center))
    });
    let first = nearest.map_or(Point::Y, |wall| wall.line.direction());
    (0..2 * SPOKES)
        .map(|spoke| first.rotate(Point::from_angle(PI * f64::from(spoke) / f64::from(SPOKES))))
        .collect()
}

/// The directions that a hull can pivot to face, turning the shorter way.
fn headings(site: Site, near: &[Wall], center: Point, facing: Option<Point>) -> Vec<Point> {
    let Some(facing) = facing else {
        return spokes(near, center);
    };
    let mut headings = vec![facing];
    // Between two of these steps a corner of the hull moves less than the margin.
    let margin_m = site.hull().swing_m() * PI / f64::from(5 * SPOKES);
    for side in [-1.0, 1.0] {
        for step in 1..5 * SPOKES {
            let heading = facing.rotate(Point::from_angle(
                side * PI * f64::from(step) / f64::from(5 * SPOKES),
            ));
            site.charge(1 + near.len() / 8);
            if walls::run_m(
                near.iter().filter(|wall| wall.is_hard()),
                center,
                heading,
                half(site, margin_m),
            ) < 0.0
            {
                break;
            }
            headings.extend((step % 5 == 0).then_some(heading));
        }
    }
    headings
}

/// The nearest free cells within `reach_m`, that are not behind any of the hard walls given.
fn nearby(
    site: Site,
    survey: &mut Survey,
    point: Point,
    reach_m: f64,
    fences: &[Wall],
) -> Vec<Approach> {
    let counts = site
        .terrain
        .arena()
        .size_m()
        .map(|side_m| (side_m / CELL_M).ceil() as usize);
    let mut found = Vec::new();
    for [column, row] in Rect::around(point, reach_m).squares(Point::ZERO, CELL_M, counts) {
        let cell = Cell(column as i32, row as i32);
        let line = Segment::new(point, cell.center());
        site.charge(2);
        if line.length() <= reach_m
            && survey
                .tile(site, cell.tile())
                .is_some_and(|tile| tile.pace(cell.index()) != 0)
            && !fences
                .iter()
                .any(|wall| wall.is_hard() && wall.line.crossing(&line).is_some())
            && site.is_standing_ground(line.to)
            && !site.is_kept_out(line.to)
            && site.terrain.is_free(line.to.into(), 0.0)
        {
            // Stopping short is a last resort, so it costs far more than driving there would.
            found.push(Approach::at(line.to, 100.0 + line.length() * 60.0));
        }
    }
    shortlist(site, survey, found)
}

/// Keeps the cheapest approach to each part of each tile.
fn shortlist(site: Site, survey: &mut Survey, mut found: Vec<Approach>) -> Vec<Approach> {
    found.sort_by(|a, b| a.cost_m.total_cmp(&b.cost_m));
    let mut parts = Vec::new();
    found.retain(|approach| {
        let cell = Cell::under(approach.landing);
        let part = (
            cell.tile(),
            survey
                .tile(site, cell.tile())
                .map(|it| it.tile.parts[cell.index()]),
        );
        let is_new = !parts.contains(&part);
        parts.extend(is_new.then_some(part));
        is_new
    });
    found
}
