//! Finds where ways cross deep water, and lays a deck from bank to bank there.
//!
//! A bridge over anything else gets no deck, so traffic under it stays on the ground.

use rstar::primitives::{GeomWithData, Line, Rectangle};
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;

use super::rings::key;
use crate::feature::Feature;
use crate::geometry::{Point, Rect, Segment};
use crate::roads::RoadStructure;
use crate::roads::profile::Profile;
use crate::surface::Surface;

/// The narrowest deck of a road or track, which takes one tank.
const NARROWEST_M: f64 = 6.5;
/// The width of a footbridge, which takes no vehicle.
const FOOTBRIDGE_M: f64 = 3.0;
/// The least width of a deck that bends, so that a tank can turn on it.
const BENDING_M: f64 = 16.0;
/// How far a straight deck may stray from its way.
const STRAY_M: f64 = 3.0;
/// How far a deck is lengthened at most, to reach its bank.
const LONGEST_EXTENSION_M: u32 = 60;
/// The distance between the points at which a way is tested for water.
const STEP_M: f64 = 1.0;
/// How far beyond the arena a bridge is followed to its bank.
const SURROUND_M: f64 = 2000.0;
/// Water beyond this much dry ground is another crossing.
const ISLAND_M: f64 = 12.0;

/// A road, track or path.
pub(super) struct Way {
    /// Its centre line.
    pub line: Vec<[f64; 2]>,
    /// Its own width.
    pub width_m: f64,
    /// The width that a deck on it has.
    pub deck_m: f64,
    /// Whether its source calls it a bridge.
    pub is_bridge: bool,
    /// Whether it carries no vehicle.
    pub is_path: bool,
}

impl Way {
    pub fn of_road(line: Vec<[f64; 2]>, profile: &Profile, width_m: f64) -> Self {
        let is_path = !profile.carries_vehicles();
        let road_deck_m = (width_m + 2.0).max(2.0 * profile.built_room_m());
        Self {
            line,
            width_m,
            deck_m: if is_path {
                FOOTBRIDGE_M
            } else {
                road_deck_m.max(NARROWEST_M)
            },
            is_bridge: profile.structure == RoadStructure::Bridge,
            is_path,
        }
    }
}

/// The bridges of some ways in and around a box, given the height of the ground at any point.
pub(super) fn decks(
    features: &[Feature],
    extent: Rect,
    ways: Vec<Way>,
    ground_m: impl Fn(Point) -> f64,
) -> Vec<Feature> {
    let water = Water::new(features, extent.grown(SURROUND_M));
    let (bridges, plain): (Vec<_>, Vec<_>) = ways.into_iter().partition(|way| way.is_bridge);
    let (mut decks, mut laid) = (Vec::new(), RTree::<Line<[f64; 2]>>::new());
    let (footbridges, bridges) = bridges.into_iter().partition(|way| way.is_path);
    let mut ways = join(bridges);
    ways.extend(join(footbridges).into_iter().chain(plain));
    // Roads go first, so that a path along one does not leave it with a footbridge.
    ways.sort_by_key(|way| way.is_path);
    for way in &ways {
        for run in water.wet_runs(&way.line) {
            // The road up to a bridge may be wet too, and may even be the one that crosses.
            let is_decked = |point: &Point| {
                laid.locate_within_distance((*point).into(), 1.0)
                    .next()
                    .is_some()
            };
            if run.iter().all(is_decked) || !water.is_crossed_by(&run, way) {
                continue;
            }
            let mut corners = simplify(&run);
            let last = corners.len() - 1;
            let width_m = if last > 1 && !way.is_path {
                way.deck_m.max(BENDING_M)
            } else {
                way.deck_m
            };
            for (end, inner) in [(0, 1), (last, last - 1)] {
                let out = Segment::new(corners[inner], corners[end]).direction();
                let beyond_m = water.to_bank_m(corners[end], out, width_m);
                corners[end] += out * beyond_m;
            }
            corners
                .windows(2)
                .for_each(|pair| laid.insert(Line::new(pair[0].into(), pair[1].into())));
            decks.extend(spans(
                &corners,
                width_m,
                [corners[0], corners[last]].map(&ground_m),
            ));
        }
    }
    decks
}

/// The straight parts of a bridge that rises evenly from bank to bank. They overlap where it bends.
fn spans(corners: &[Point], width_m: f64, [start_z_m, end_z_m]: [f64; 2]) -> Vec<Feature> {
    let length_m: f64 = corners
        .windows(2)
        .map(|pair| pair[0].distance(pair[1]))
        .sum();
    let mut start_m = 0.0;
    let span = |pair: &[Point]| {
        let axis = Segment::new(pair[0], pair[1]);
        let ends = [
            start_m - width_m / 2.0,
            start_m + axis.length() + width_m / 2.0,
        ]
        .map(|along_m| {
            let along_m = along_m.clamp(0.0, length_m);
            let at = axis.from + axis.direction() * (along_m - start_m);
            [
                at.x,
                at.y,
                start_z_m + (end_z_m - start_z_m) * along_m / length_m,
            ]
        });
        start_m += axis.length();
        Feature::Bridge { ends, width_m }
    };
    corners.windows(2).map(span).collect()
}

/// Joins bridges that continue each other, since a long one is often mapped in several ways.
fn join(mut ways: Vec<Way>) -> Vec<Way> {
    let ends = |way: &Way| [way.line[0], way.line[way.line.len() - 1]].map(key);
    let mut meeting: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, way) in ways.iter().enumerate() {
        ends(way)
            .into_iter()
            .for_each(|end| meeting.entry(end).or_default().push(index));
    }
    let mut joined = Vec::new();
    for index in 0..ways.len() {
        let mut way = Way {
            line: std::mem::take(&mut ways[index].line),
            ..ways[index]
        };
        for _ in 0..2 {
            while let Some(last) = way.line.last().map(|&last| key(last))
                && let &[a, b] = &meeting[&last][..]
                && let Some(next) = [a, b].into_iter().find(|&next| !ways[next].line.is_empty())
            {
                let mut line = std::mem::take(&mut ways[next].line);
                if key(line[0]) != last {
                    line.reverse();
                }
                way.line.extend(&line[1..]);
                way.deck_m = way.deck_m.max(ways[next].deck_m);
            }
            way.line.reverse();
        }
        joined.push(way);
    }
    joined
}

/// The corners of a line that stays near the points (Douglas and Peucker).
fn simplify(points: &[Point]) -> Vec<Point> {
    let (mut corners, mut pending) = (vec![points[0]], vec![points]);
    while let Some(points) = pending.pop() {
        let chord = Segment::new(points[0], points[points.len() - 1]);
        let strays = points
            .iter()
            .map(|&point| chord.distance_squared(point))
            .enumerate();
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, squared)) if squared > STRAY_M * STRAY_M => {
                pending.extend([&points[index..], &points[..=index]])
            }
            _ => corners.push(chord.to),
        }
    }
    corners
}

/// Deep water in pieces: lakes in squares, and rivers a segment at a time.
struct Water(RTree<GeomWithData<Rectangle<[f64; 2]>, Feature>>);

impl Water {
    fn new(features: &[Feature], extent: Rect) -> Self {
        let (mut near, mut pieces) = (Vec::new(), Vec::new());
        for feature in features
            .iter()
            .filter(|feature| matches!(feature.kind(), "water" | "river"))
        {
            feature.cut(&extent, true, &mut near);
        }
        for feature in &near {
            match *feature {
                Feature::Area {
                    surface: Surface::Water,
                    ..
                } => quarter(feature.clone(), feature.bounds(), &mut pieces),
                Feature::Strip {
                    surface: surface @ Surface::Water,
                    ref line,
                    width_m,
                } => {
                    pieces.extend(line.windows(2).map(|pair| Feature::Strip {
                        surface,
                        line: pair.to_vec(),
                        width_m,
                    }));
                }
                _ => {}
            }
        }
        let entry = |piece: Feature| {
            GeomWithData::new(
                Rectangle::from_corners(piece.bounds().min.into(), piece.bounds().max.into()),
                piece,
            )
        };
        Self(RTree::bulk_load(pieces.into_iter().map(entry).collect()))
    }

    fn near(&self, rect: Rect) -> impl Iterator<Item = &Feature> {
        self.0
            .locate_in_envelope_intersecting(AABB::from_corners(rect.min.into(), rect.max.into()))
            .map(|entry| &entry.data)
    }

    fn is_wet(&self, point: Point) -> bool {
        self.near(Rect::around(point, 0.0))
            .any(|piece| piece.blocks(point))
    }

    /// The stretches of a line that are over water, as points a step apart. Each has two or more.
    fn wet_runs(&self, line: &[[f64; 2]]) -> Vec<Vec<Point>> {
        let mut runs: Vec<Vec<Point>> = Vec::new();
        let stretches = Segment::along(line).flat_map(|part| part.pieces(100.0));
        for step in stretches
            .filter(|part| self.near(part.bounds()).next().is_some())
            .flat_map(|part| part.pieces(STEP_M))
        {
            if self.is_wet(step.at(0.5)) || self.crosses_river(step) {
                match runs.last_mut() {
                    Some(run) if run[run.len() - 1].distance(step.from) < ISLAND_M => {
                        run.push(step.to)
                    }
                    _ => runs.push(vec![step.from, step.to]),
                }
            }
        }
        runs
    }

    fn crosses_river(&self, step: Segment) -> bool {
        self.near(step.bounds()).any(|piece| match piece {
            Feature::Strip { line, .. } => step.crossing(&Segment::new(line[0], line[1])).is_some(),
            _ => false,
        })
    }

    /// Whether a wet stretch of a way goes over the water, and does not just brush it or end in it.
    fn is_crossed_by(&self, run: &[Point], way: &Way) -> bool {
        let chord = Segment::new(run[0], run[run.len() - 1]);
        let along = chord.direction();
        let short_m =
            self.to_bank_m(chord.from, -along, 0.0) + self.to_bank_m(chord.to, along, 0.0);
        let crossings = run
            .windows(2)
            .filter(|pair| self.crosses_river(Segment::new(pair[0], pair[1])))
            .count();
        let is_flanked = [-1.0, 1.0].iter().all(|side| {
            self.is_wet(run[run.len() / 2] + along.perp() * side * way.deck_m.max(NARROWEST_M))
        });
        if way.is_bridge {
            crossings > 0 || short_m - 4.0 < chord.length()
        } else {
            // A path beside a river can stray over its centre line and back, or follow it for long.
            short_m < 12.0
                && chord.length() < 300.0
                && (crossings % 2 == 1 || (crossings == 0 && is_flanked && short_m < 6.0))
        }
    }

    /// How far beyond a point the end of a deck is on dry ground, all across if that can be.
    fn to_bank_m(&self, from: Point, out: Point, width_m: f64) -> f64 {
        let is_dry = |along_m: f64, side: f64| {
            !self.is_wet(from + out * along_m + out.perp() * side * width_m)
        };
        let first = |sides: &[f64]| {
            (0..LONGEST_EXTENSION_M)
                .map(f64::from)
                .find(|&along_m| sides.iter().all(|&side| is_dry(along_m, side)))
        };
        first(&[0.0, -0.5, 0.5])
            .or_else(|| first(&[0.0]))
            .unwrap_or(LONGEST_EXTENSION_M.into())
            + 1.5
    }
}

/// Cuts an area into pieces that are quick to test.
fn quarter(area: Feature, rect: Rect, pieces: &mut Vec<Feature>) {
    if area.bytes() < 4096 || (rect.max - rect.min).max_element() < 200.0 {
        return pieces.push(area);
    }
    for corner in rect.corners() {
        let (part, mut cut) = (Rect::new(corner, rect.min.midpoint(rect.max)), Vec::new());
        area.cut(&part, true, &mut cut);
        cut.into_iter()
            .for_each(|piece| quarter(piece, part, pieces));
    }
}
