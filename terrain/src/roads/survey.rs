//! Measures each edge: its heights, its grade, and the room beside it.

use std::borrow::Cow;

use super::network::{Edge, Network, Station};
use super::{MAX_ROOM_M, RoadStructure, levels};
use crate::barrier::BarrierKind;
use crate::geometry::{Point, Rect, Segment};
use crate::terrain::Terrain;

/// The longest step between stations near barriers and on structures.
const STEP_M: f64 = 15.0;
/// The longest step between stations in the open.
const OPEN_STEP_M: f64 = 100.0;
/// A grade is the mean over this distance before and after a station.
const GRADE_REACH_M: f64 = 60.0;
/// Barriers count as beside a segment this far beyond a bend, to cover the outside of the bend.
const BEND_M: f64 = 2.0;

impl Network {
    /// Surveys every edge.
    pub fn survey(&mut self, terrain: &Terrain) {
        let levels = levels::junction_levels(self);
        let heights = levels::junction_heights(self, |at| terrain.ground(at.into()).z_m);
        // Row by row, so that a small cache of patches is enough.
        let mut edges: Vec<_> = self.edges.iter_mut().collect();
        edges.sort_by_key(|edge| terrain.patch_number(edge.line[0]));
        for edge in edges {
            let [levels, heights] =
                [&levels, &heights].map(|all| edge.junctions.map(|at| all[at as usize]));
            edge.set_stations(survey(terrain, edge, levels, heights));
        }
    }
}

impl Terrain {
    /// The stations of an edge, without regard to obstacles.
    pub(crate) fn bare_stations<'a>(&self, edge: &'a Edge) -> &'a [Station] {
        edge.stations
            .get_or_init(|| survey(self, edge, [0.0; 2], [0.0; 2]).into())
    }

    /// Whether an obstacle may narrow or close an edge.
    pub(super) fn is_near_obstacle(&self, edge: &Edge) -> bool {
        !self.obstacles.is_empty()
            && edge.profile.structure != RoadStructure::Tunnel
            && self.obstacles.any_in(&edge.bounds().grown(MAX_ROOM_M))
    }

    /// The stations of an edge, with the room that obstacles leave.
    pub(super) fn stations<'a>(&self, edge: &'a Edge) -> Cow<'a, [Station]> {
        let bare = self.bare_stations(edge);
        if !self.is_near_obstacle(edge) {
            return bare.into();
        }
        let mut stations = vec![bare[0]];
        for pair in bare.windows(2) {
            let part = Segment::new(pair[0].at, pair[1].at);
            if self
                .obstacles
                .any_in(&part.bounds().grown(MAX_ROOM_M + STEP_M))
            {
                let count = (part.length() / STEP_M).ceil();
                let along_m = |step| pair[0].along_m + part.length() * f64::from(step) / count;
                stations.extend((1..count as u32).map(|step| between(pair, along_m(step))));
            }
            stations.push(pair[1]);
        }
        for index in 1..stations.len() {
            let part = Segment::new(stations[index - 1].at, stations[index].at);
            let mut room = Room::new(part, [0.0; 2]);
            self.obstacles.sides(&room.reach(), |side| room.add(side));
            if self.obstacles.cover(part.from) {
                room.sides_m = [0.0; 2];
            }
            narrow(&mut stations[index - 1..=index], room.sides_m);
        }
        stations.into()
    }
}

/// The station at a distance along an edge that lies between a pair of its stations.
pub(super) fn between(pair: &[Station], along_m: f64) -> Station {
    let (a, b) = (pair[0], pair[1]);
    let fraction = (along_m - a.along_m) / (b.along_m - a.along_m);
    let mix = |a: f32, b: f32| a + (b - a) * fraction as f32;
    Station {
        at: a.at.lerp(b.at, fraction),
        along_m,
        deck_m: a.deck_m.zip(b.deck_m).map(|(a, b)| mix(a, b)),
        grade: mix(a.grade, b.grade),
        level: mix(a.level, b.level),
        // Each station's room is at most that of the segment between the two.
        room_m: [0, 1].map(|side| a.room_m[side].max(b.room_m[side])),
        is_covered: a.is_covered && b.is_covered,
        is_vertex: false,
    }
}

/// The room beside one segment of a centre line.
struct Room {
    /// The segment.
    part: Segment,
    /// How far before and after the segment barriers count.
    beyond_m: [f64; 2],
    /// The room found so far on the left and on the right.
    sides_m: [f64; 2],
}

impl Room {
    fn new(part: Segment, beyond_m: [f64; 2]) -> Self {
        Self {
            part,
            beyond_m,
            sides_m: [MAX_ROOM_M; 2],
        }
    }

    /// The box in which barriers matter.
    fn reach(&self) -> Rect {
        self.part.bounds().grown(MAX_ROOM_M)
    }

    fn add(&mut self, barrier: Segment) {
        let local = barrier.seen_from(self.part.from, self.part.direction());
        let axis = Segment::new(Point::ZERO, Point::X * self.part.length());
        for (room_m, sign) in self.sides_m.iter_mut().zip([1.0, -1.0]) {
            let far = [axis.to.x + self.beyond_m[1], sign * MAX_ROOM_M];
            if let Some(range) = local.within(&Rect::new([-self.beyond_m[0], 0.0], far)) {
                *room_m = room_m.min(local.part(range).separation(&axis));
            }
        }
    }
}

fn narrow(stations: &mut [Station], sides_m: [f64; 2]) {
    for station in stations {
        station.room_m = [0, 1].map(|side| station.room_m[side].min(sides_m[side] as f32));
    }
}

/// The stations of an edge whose ends have these levels and heights.
fn survey(terrain: &Terrain, edge: &Edge, levels: [f64; 2], heights_m: [f64; 2]) -> Vec<Station> {
    let profile = &edge.profile;
    let station = |at, along_m, is_vertex| Station {
        at,
        along_m,
        deck_m: None,
        grade: 0.0,
        level: levels::level_at(edge, levels, along_m) as f32,
        room_m: [MAX_ROOM_M as f32; 2],
        is_covered: matches!(
            profile.structure,
            RoadStructure::Tunnel | RoadStructure::Roofed
        ),
        is_vertex,
    };
    let mut stations = vec![station(edge.line[0].into(), 0.0, true)];
    for (start_m, part) in edge.segments() {
        stations.extend(part.pieces(STEP_M).map(|piece| {
            let along_m = start_m + piece.to.distance(part.from);
            station(piece.to, along_m, piece.to == part.to)
        }));
    }
    let height_m = |station: &Station| {
        let even_m = heights_m[0] + (heights_m[1] - heights_m[0]) * station.along_m / edge.length_m;
        let ground_m = || terrain.ground(station.at.into()).z_m;
        let is_end = station.along_m == 0.0 || station.along_m >= edge.length_m;
        match profile.structure {
            RoadStructure::Bridge if !is_end => even_m.max(ground_m()),
            RoadStructure::Bridge | RoadStructure::Tunnel => even_m,
            RoadStructure::Ground | RoadStructure::Roofed => ground_m(),
        }
    };
    let heights_m: Vec<_> = stations.iter().map(height_m).collect();
    set_grades(&mut stations, &heights_m, profile.max_grade());
    for index in 1..stations.len() {
        let part = Segment::new(stations[index - 1].at, stations[index].at);
        let beyond_m = [index - 1, index].map(|end| {
            let is_bend = stations[end].is_vertex && end > 0 && end + 1 < stations.len();
            if is_bend { BEND_M } else { 0.0 }
        });
        let (sides_m, crossed) = match profile.is_off_ground() {
            true => ([profile.built_room_m(); 2], None),
            false => measure(terrain, edge, Room::new(part, beyond_m)),
        };
        narrow(&mut stations[index - 1..=index], sides_m);
        for end in [index - 1, index] {
            stations[end].is_covered |= crossed == Some(BarrierKind::Building);
            if profile.is_off_ground() || crossed.is_some_and(|by| by != BarrierKind::Building) {
                stations[end].deck_m = Some(heights_m[end] as f32);
            }
        }
    }
    thin(&stations)
}

/// The room beside a segment on the ground, and the kind of barrier that lies across the segment.
///
/// A map that draws a road through a building or a river's bank is taken at its word: the road has
/// a passage or a causeway there.
fn measure(terrain: &Terrain, edge: &Edge, mut room: Room) -> ([f64; 2], Option<BarrierKind>) {
    let part = room.part;
    let (middle, number, _) = terrain.locate(part.at(0.5).into());
    let mut crossed = terrain.with_patch(number, |patch| patch.solid_at(middle));
    terrain.fixed_barriers(&room.reach(), |barrier| {
        room.add(barrier.segment());
        if barrier.segment().separation(&part) < 0.05 {
            crossed = crossed.or(Some(barrier.kind));
        }
    });
    match crossed {
        Some(BarrierKind::Closed) => ([0.0; 2], None),
        None if edge.profile.structure == RoadStructure::Ground => (room.sides_m, None),
        _ => ([edge.profile.built_room_m(); 2], crossed),
    }
}

fn set_grades(stations: &mut [Station], heights_m: &[f64], max_grade: f64) {
    let (mut first, mut last) = (0, 0);
    for index in 0..stations.len() {
        let along_m = stations[index].along_m;
        while stations[first].along_m < along_m - GRADE_REACH_M {
            first += 1;
        }
        while last + 1 < stations.len() && stations[last].along_m < along_m + GRADE_REACH_M {
            last += 1;
        }
        // On a short edge, a rise says more about the raster of heights than about the road.
        let run_m = (stations[last].along_m - stations[first].along_m).max(GRADE_REACH_M);
        let grade = (heights_m[last] - heights_m[first]) / run_m;
        stations[index].grade = grade.clamp(-max_grade, max_grade) as f32;
    }
}

/// Drops the stations that say nothing new, in the open.
fn thin(stations: &[Station]) -> Vec<Station> {
    let is_open = |at: &Station| at.is_level() && at.room_m == [MAX_ROOM_M as f32; 2];
    let mut kept = vec![stations[0]];
    for (index, three) in stations.windows(3).enumerate() {
        // A junction also has the room of the next edge, which must not reach far along this one.
        let is_by_end = index == 0 || index + 3 == stations.len();
        let gap_m = three[2].along_m - kept[kept.len() - 1].along_m;
        if three[1].is_vertex || is_by_end || gap_m > OPEN_STEP_M || !three.iter().all(is_open) {
            kept.push(three[1]);
        }
    }
    kept.extend(stations.last());
    kept
}
