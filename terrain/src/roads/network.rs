//! The graph of junctions and edges.

use std::sync::OnceLock;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::profile::Profile;
use super::{MAX_ROOM_M, Road};
use crate::geometry::{Point, Rect, Segment};
use crate::terrain::Terrain;

/// The direction in which an edge leaves a junction is measured over this distance.
const HEADING_M: f64 = 10.0;

/// A surveyed point of an edge, as seen in the direction of the edge's line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Station {
    /// Where it is.
    pub at: Point,
    /// Its distance from the start of the edge.
    pub along_m: f64,
    /// The road's height, where the road is not on the ground.
    pub deck_m: Option<f32>,
    /// The smoothed rise per metre.
    pub grade: f32,
    /// Its level.
    pub level: f32,
    /// The room on the left and on the right.
    pub room_m: [f32; 2],
    /// Whether it is in a tunnel or under a roof.
    pub is_covered: bool,
    /// Whether it is a point of the edge's line.
    pub is_vertex: bool,
}

/// A stretch of road between two junctions.
#[derive(Debug)]
pub(crate) struct Edge {
    /// What the source says about it.
    pub profile: Profile,
    /// The junctions at its start and its end.
    pub junctions: [u32; 2],
    /// Its centre line: two or more points, none the same as the one before.
    pub line: Box<[[f64; 2]]>,
    /// The length of the line.
    pub length_m: f64,
    /// The unit vector that leads into the edge from its start, and from its end.
    pub inward: [Point; 2],
    /// The least room, left plus right, anywhere on it.
    pub narrowest_m: f32,
    /// The room on the left and on the right at its start, and at its end.
    pub end_room_m: [[f32; 2]; 2],
    /// Whether all of it is on the ground, at level zero.
    pub is_level: bool,
    /// Its stations. On generated ground they are surveyed when they are first needed.
    pub stations: OnceLock<Box<[Station]>>,
}

impl Edge {
    /// An edge that has not been surveyed, and is taken to be in the open.
    pub fn new(profile: Profile, junctions: [u32; 2], line: Box<[[f64; 2]]>) -> Self {
        let mut edge = Self {
            profile,
            junctions,
            length_m: Segment::along(&line).map(|part| part.length()).sum(),
            line,
            inward: [Point::X; 2],
            narrowest_m: 2.0 * MAX_ROOM_M as f32,
            end_room_m: [[MAX_ROOM_M as f32; 2]; 2],
            is_level: true,
            stations: OnceLock::new(),
        };
        let (length_m, reach_m) = (edge.length_m, HEADING_M.min(edge.length_m / 2.0));
        edge.inward = [(0.0, reach_m), (length_m, length_m - reach_m)].map(|(end_m, inner_m)| {
            Segment::new(edge.locate(end_m).0, edge.locate(inner_m).0).direction()
        });
        edge
    }

    /// Stores the result of a survey.
    pub fn set_stations(&mut self, stations: Vec<Station>) {
        let widths = stations.iter().map(|at| at.room_m[0] + at.room_m[1]);
        self.narrowest_m = widths.fold(f32::MAX, f32::min);
        self.end_room_m = [0, stations.len() - 1].map(|index| stations[index].room_m);
        self.is_level = stations.iter().all(Station::is_level);
        self.stations = OnceLock::from(stations.into_boxed_slice());
    }

    /// The point at a distance along the line, and the line's direction there.
    pub fn locate(&self, along_m: f64) -> (Point, Point) {
        let (mut left_m, mut found) = (along_m, (Point::ZERO, Point::X));
        for part in Segment::along(&self.line) {
            let length_m = part.length();
            found = (part.at((left_m / length_m).min(1.0)), part.direction());
            left_m -= length_m;
            if left_m < 0.0 {
                break;
            }
        }
        found
    }

    /// Each segment of the line, with the distance along the line at which it starts.
    pub fn segments(&self) -> impl Iterator<Item = (f64, Segment)> {
        Segment::along(&self.line).scan(0.0, |along_m, part| {
            let start_m = *along_m;
            *along_m += part.length();
            Some((start_m, part))
        })
    }

    pub fn bounds(&self) -> Rect {
        Rect::holding(self.line.iter().copied())
    }
}

impl Station {
    /// Whether it is on the ground and in the open, at level zero.
    pub fn is_level(&self) -> bool {
        self.level == 0.0 && self.deck_m.is_none() && !self.is_covered
    }
}

/// An edge and a direction along it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Leg(u32);

impl Leg {
    pub fn new(edge: usize, is_forward: bool) -> Self {
        Self(2 * edge as u32 + u32::from(!is_forward))
    }

    pub fn edge(self) -> usize {
        self.0 as usize / 2
    }

    /// Whether it runs in the direction of the edge's line.
    pub fn is_forward(self) -> bool {
        self.entry() == 0
    }

    /// The end of the edge at which it starts: 0 or 1.
    pub fn entry(self) -> usize {
        self.0 as usize & 1
    }

    pub fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The roads of a terrain.
#[derive(Default)]
pub(crate) struct Network {
    /// The edges.
    pub edges: Vec<Edge>,
    /// Where each junction's run starts in `exits`, and where the last run ends.
    starts: Vec<u32>,
    /// The legs that leave each junction.
    exits: Vec<Leg>,
    /// The edges' numbers by their bounds, built when first needed.
    index: OnceLock<RTree<GeomWithData<Rectangle<[f64; 2]>, u32>>>,
}

impl Network {
    pub fn new(edges: Vec<Edge>) -> Self {
        let mut exits: Vec<_> = (0..2 * edges.len() as u32).map(Leg).collect();
        let origin = |leg: &Leg| edges[leg.edge()].junctions[leg.entry()] as usize;
        exits.sort_by_key(origin);
        let mut starts = vec![0; exits.last().map_or(0, |last| origin(last) + 2)];
        exits.iter().for_each(|leg| starts[origin(leg) + 1] += 1);
        for junction in 1..starts.len() {
            starts[junction] += starts[junction - 1];
        }
        Self {
            edges,
            starts,
            exits,
            index: OnceLock::new(),
        }
    }

    pub fn junction_count(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline]
    pub fn edge(&self, leg: Leg) -> &Edge {
        &self.edges[leg.edge()]
    }

    /// The legs that leave a junction.
    #[inline]
    pub fn exits(&self, junction: usize) -> &[Leg] {
        &self.exits[self.starts[junction] as usize..self.starts[junction + 1] as usize]
    }

    /// The junction at which a leg starts.
    #[inline]
    pub fn origin(&self, leg: Leg) -> usize {
        self.edge(leg).junctions[leg.entry()] as usize
    }

    /// The junction at which a leg ends.
    #[inline]
    pub fn target(&self, leg: Leg) -> usize {
        self.origin(leg.reversed())
    }

    /// The point at which a leg starts.
    #[inline]
    pub fn start(&self, leg: Leg) -> Point {
        let line = &self.edge(leg).line;
        line[leg.entry() * (line.len() - 1)].into()
    }

    /// The direction in which a leg sets off.
    #[inline]
    pub fn departure(&self, leg: Leg) -> Point {
        self.edge(leg).inward[leg.entry()]
    }

    /// The direction in which a leg arrives.
    #[inline]
    pub fn arrival(&self, leg: Leg) -> Point {
        -self.departure(leg.reversed())
    }

    /// Whether three or more ways meet where a leg starts. Paths count only for a path.
    pub fn starts_at_fork(&self, leg: Leg) -> bool {
        let is_path = !self.edge(leg).profile.carries_vehicles();
        let exits = self.exits(self.origin(leg)).iter();
        let counted = exits.filter(|&&exit| is_path || self.edge(exit).profile.carries_vehicles());
        counted.count() > 2
    }

    /// The numbers of the edges whose bounds overlap a box, in order.
    pub fn edges_in(&self, rect: &Rect) -> Vec<usize> {
        let index = self.index.get_or_init(|| {
            let entries = self.edges.iter().zip(0..).map(|(edge, number)| {
                let Rect { min, max } = edge.bounds();
                GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), number)
            });
            RTree::bulk_load(entries.collect())
        });
        let envelope = AABB::from_corners(rect.min.into(), rect.max.into());
        let found = index.locate_in_envelope_intersecting(envelope);
        let mut numbers: Vec<_> = found.map(|entry| entry.data as usize).collect();
        numbers.sort_unstable();
        numbers
    }
}

impl Terrain {
    /// Whether the terrain has a road network.
    pub fn has_roads(&self) -> bool {
        !self.network().edges.is_empty()
    }

    /// Visits once, whole, each stretch of road whose bounds overlap the box with these opposite
    /// corners.
    pub fn roads(&self, [a, b]: [[f64; 2]; 2], mut visit: impl FnMut(Road<'_>)) {
        let network = self.network();
        for number in network.edges_in(&Rect::new(a, b)) {
            let Edge { profile, line, .. } = &network.edges[number];
            visit(Road {
                line,
                class: profile.class,
                surface: profile.surface,
                width_m: profile.width_m.into(),
                speed_limit_mps: profile.speed_limit_mps.into(),
                is_one_way: profile.is_one_way,
                is_public: profile.is_public,
                structure: profile.structure,
                layer: profile.layer,
            });
        }
    }
}
