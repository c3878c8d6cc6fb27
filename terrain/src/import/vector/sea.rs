//! Makes the sea from its coastline, which has the land on its left.

use rustc_hash::FxHashMap;

use super::rings::key;
use crate::feature::cut_line;
use crate::geometry::{Point, Rect, Segment, ring};
use crate::patch::POST_M;

/// Ground no higher than this is taken for sea, where the map has no coastline.
const SEA_LEVEL_M: f64 = 0.5;
/// How far from the loose end of a coastline the shore of the elevation data is looked for, in steps.
const SEARCH_STEPS: i32 = 16;
/// The most steps along that shore.
const MAX_STEPS: usize = 200_000;
/// The most separate pieces of coastline that are not closed rings.
const MAX_PIECES: usize = 2000;

/// A line with the water on its left.
type Shore = Vec<Point>;

/// The sea in a box.
pub(super) struct Sea {
    /// Its outlines and islands, with the water on their left.
    pub rings: Vec<Vec<[f64; 2]>>,
    /// How many loose ends of the coastline had to be continued.
    pub loose_ends: usize,
}

impl Sea {
    /// The sea that some pieces of coastline bound, given the height of the ground at any point.
    pub fn new(
        coast: &[Vec<[f64; 2]>],
        extent: Rect,
        ground_m: impl Fn(Point) -> f64,
    ) -> Result<Self, String> {
        let pieces = coast.iter().flat_map(|line| clip(line, &extent));
        let (mut rings, mut open): (Vec<_>, Vec<_>) = join(pieces.collect())
            .into_iter()
            .partition(|shore| shore.first() == shore.last());
        if open.len() > MAX_PIECES {
            return Err(format!(
                "the coastline is in more than {MAX_PIECES} separate pieces; choose a part with --bounds"
            ));
        }
        let border = Border(extent);
        let ends = open
            .iter()
            .flat_map(|shore| [shore[0], shore[shore.len() - 1]]);
        let loose_ends = ends.filter(|&end| border.distance_m(end) > 0.01).count();
        let tracer = Tracer {
            border,
            step_m: POST_M.max((extent.max - extent.min).max_element() / 2000.0),
            ground_m,
        };
        mend(&mut open, &mut rings, &tracer);
        let is_crossed = !open.is_empty();
        rings.extend(border.close(open));
        let mut rings: Vec<Vec<[f64; 2]>> = rings
            .into_iter()
            .map(|mut shore| {
                shore.dedup();
                shore.pop();
                shore.into_iter().map(Into::into).collect()
            })
            .collect();
        rings.retain(|points| points.len() > 2);
        // With no shore across the border, the border is at sea if the largest ring is an island.
        let areas = rings.iter().map(|points| ring::area(points));
        if !is_crossed
            && areas.max_by(|a, b| a.abs().total_cmp(&b.abs())) < Some(0.0)
            && !rings.is_empty()
        {
            rings.push(extent.corners().into());
        }
        Ok(Self { rings, loose_ends })
    }
}

/// The parts of a coastline that are in a box, turned to have the water on their left.
fn clip(line: &[[f64; 2]], extent: &Rect) -> Vec<Shore> {
    let parts = cut_line(line, extent).into_iter();
    parts
        .map(|part| part.into_iter().rev().map(Point::from).collect())
        .collect()
}

/// Joins each piece to the one that starts where it ends.
fn join(mut pieces: Vec<Shore>) -> Vec<Shore> {
    // Overlapping extracts can hold the same piece twice.
    pieces.sort_by_key(|piece| (key(piece[0]), key(piece[1]), std::cmp::Reverse(piece.len())));
    pieces.dedup_by_key(|piece| [piece[0], piece[1]]);
    let starts = pieces.iter().map(|piece| key(piece[0]));
    let starts: FxHashMap<_, _> = starts.zip(0..).collect();
    let next = |shore: &Shore| starts.get(&key(*shore.last()?)).copied();
    let mut is_continuation = vec![false; pieces.len()];
    for index in pieces.iter().filter_map(next) {
        is_continuation[index] = true;
    }
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_by_key(|&index| is_continuation[index]);
    let mut joined = Vec::new();
    for first in order {
        let mut shore = std::mem::take(&mut pieces[first]);
        while let Some(index) = next(&shore).filter(|&index| !pieces[index].is_empty()) {
            shore.extend(&std::mem::take(&mut pieces[index])[1..]);
        }
        joined.extend((!shore.is_empty()).then_some(shore));
    }
    joined
}

/// Continues every loose end, to another piece or to the border. Pieces that close become rings.
fn mend(open: &mut Vec<Shore>, rings: &mut Vec<Shore>, tracer: &Tracer<impl Fn(Point) -> f64>) {
    let border = tracer.border;
    let is_loose = |point: Point| border.distance_m(point) > 0.01;
    while let Some(own) = open
        .iter()
        .position(|shore| is_loose(shore[shore.len() - 1]))
    {
        let end = open[own][open[own].len() - 1];
        let nearest_start = |at: Point, with_own: bool| {
            let starts = open.iter().map(|shore| shore[0]).enumerate();
            starts
                .filter(|&(index, start)| is_loose(start) && (with_own || index != own))
                .map(|(index, start)| (index, start.distance(at)))
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        // A piece closes on itself only if it has gone most of the way round.
        let length_m: f64 = open[own].windows(2).map(|at| at[0].distance(at[1])).sum();
        let is_round = end.distance(open[own][0]) < length_m / 4.0;
        let near_m = tracer.step_m * f64::from(SEARCH_STEPS) / 2.0;
        let near_start = |at: Point| nearest_start(at, is_round).filter(|found| found.1 < near_m);
        let traced = tracer.trace(end, 1.0, |at| near_start(at).is_some());
        let last = traced
            .as_ref()
            .and_then(|line| line.last().copied())
            .unwrap_or(end);
        let next = match traced {
            Some(_) => near_start(last),
            None => nearest_start(end, is_round).filter(|&(index, gap_m)| {
                gap_m < border.distance_m(end) + border.distance_m(open[index][0])
            }),
        };
        open[own].extend(traced.into_iter().flatten());
        match next {
            None => open[own].push(border.nearest(last)),
            Some((index, _)) if index == own => {
                let mut shore = open.remove(own);
                shore.push(shore[0]);
                rings.push(shore);
            }
            Some((index, _)) => {
                let rest = std::mem::take(&mut open[index]);
                open[own].extend(rest);
                open.remove(index);
            }
        }
    }
    for shore in open.iter_mut().filter(|shore| is_loose(shore[0])) {
        let mut before = tracer.trace(shore[0], -1.0, |_| false).unwrap_or_default();
        before.push(border.nearest(before.last().copied().unwrap_or(shore[0])));
        shore.splice(..0, before.into_iter().rev());
    }
}

/// Follows the shore that the elevation data shows.
struct Tracer<F> {
    /// Where to stop.
    border: Border,
    /// The side of the squares that are each wet or dry.
    step_m: f64,
    /// The height of the ground at a point.
    ground_m: F,
}

impl<F: Fn(Point) -> f64> Tracer<F> {
    /// The shore from near a point to the border, or to a point that `is_goal` accepts. The water is
    /// on its left if `side` is 1, and on its right if -1. `None` if no such shore is near.
    fn trace(&self, from: Point, side: f64, is_goal: impl Fn(Point) -> bool) -> Option<Shore> {
        if is_goal(from) {
            return Some(Vec::new());
        }
        // Whether the square ahead of a corner is wet, on the water's side and on the land's.
        let wet = |corner: Point, ahead: Point| {
            [side, -side].map(|side| {
                let middle = corner + (ahead + ahead.perp() * side) / 2.0;
                (self.ground_m)(from + middle * self.step_m) <= SEA_LEVEL_M
            })
        };
        let steps = || (-SEARCH_STEPS..=SEARCH_STEPS).map(f64::from);
        let mut corners: Vec<_> = steps()
            .flat_map(|x| steps().map(move |y| Point::new(x, y)))
            .collect();
        corners.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let starts = corners.into_iter().flat_map(|corner| {
            [Point::X, Point::Y, Point::NEG_X, Point::NEG_Y].map(|ahead| (corner, ahead))
        });
        // The nearest shores may be those of ponds and rocks, which lead back to their start.
        let starts = starts.filter(|&(corner, ahead)| wet(corner, ahead) == [true, false]);
        starts.take(16).find_map(|start @ (mut corner, mut ahead)| {
            let mut shore = Vec::new();
            while shore.len() < MAX_STEPS {
                let at = from + (corner + ahead / 2.0) * self.step_m;
                if !self.border.0.contains(at) {
                    return Some(shore);
                }
                shore.push(at);
                if is_goal(at) {
                    return Some(shore);
                }
                corner += ahead;
                ahead = match wet(corner, ahead) {
                    [_, true] => ahead.perp() * -side,
                    [true, false] => ahead,
                    [false, false] => ahead.perp() * side,
                };
                if (corner, ahead) == start {
                    break;
                }
            }
            None
        })
    }
}

/// The sides of a box, followed anticlockwise.
#[derive(Clone, Copy)]
struct Border(Rect);

impl Border {
    /// The side that is nearest to a point, and its number.
    fn side(&self, point: Point) -> (usize, Segment) {
        let corners = self.0.corners();
        let sides = ring::edges(&corners).enumerate();
        let squared = |side: &(usize, Segment)| side.1.distance_squared(point);
        sides
            .min_by(|a, b| squared(a).total_cmp(&squared(b)))
            .expect("a box has sides")
    }

    fn nearest(&self, point: Point) -> Point {
        self.side(point).1.nearest(point)
    }

    fn distance_m(&self, point: Point) -> f64 {
        self.nearest(point).distance(point)
    }

    /// How far round the border a point is, in sides from the south-west corner.
    fn turn(&self, point: Point) -> f64 {
        let (number, side) = self.side(point);
        number as f64 + side.nearest(point).distance(side.from) / side.length()
    }

    /// Joins shores that start and end on the border into closed rings, along the border.
    fn close(&self, mut open: Vec<Shore>) -> Vec<Shore> {
        let mut rings = Vec::new();
        while let Some(mut shore) = open.pop() {
            loop {
                let exit = self.turn(shore[shore.len() - 1]);
                let ahead = |next: &Shore| (self.turn(next[0]) - exit).rem_euclid(4.0);
                let next = (0..open.len())
                    .min_by(|&a, &b| ahead(&open[a]).total_cmp(&ahead(&open[b])))
                    .filter(|&index| ahead(&open[index]) < ahead(&shore));
                let entry = exit + ahead(next.map_or(&shore, |index| &open[index]));
                let corners = exit as usize + 1..=entry as usize;
                shore.extend(corners.map(|corner| Point::from(self.0.corners()[corner % 4])));
                match next {
                    Some(index) => shore.extend(open.remove(index)),
                    None => break,
                }
            }
            shore.push(shore[0]);
            rings.push(shore);
        }
        rings
    }
}
