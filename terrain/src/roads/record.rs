//! The bytes of the road network in a terrain file, before compression.
//!
//! All numbers are little-endian. The record is a count of edges, then each edge: its two junctions,
//! five bytes (class, surface, structure, layer, flags), five 32-bit floats (width, speed limit, and
//! the limits on width, height and mass), a count of stations, and the stations. A station is a byte
//! of flags, two 64-bit floats (x, y), four 32-bit floats (grade, level, room on the left and on the
//! right), and a 32-bit height if it has a deck.

use super::network::{Edge, Network, Station};
use super::profile::Profile;
use super::{MAX_ROOM_M, RoadClass, RoadStructure};
use crate::coordinates::Arena;
use crate::geometry::Point;
use crate::source::record::Reader;
use crate::surface::Surface;
use crate::terrain::Terrain;

const STRUCTURES: [RoadStructure; 4] = [
    RoadStructure::Ground,
    RoadStructure::Roofed,
    RoadStructure::Bridge,
    RoadStructure::Tunnel,
];
/// No two stations in a sound record are farther apart than this.
const LONGEST_STEP_M: f64 = 101.0;

fn pack(flags: [bool; 3]) -> u8 {
    flags
        .iter()
        .rfold(0, |bits, &flag| bits << 1 | u8::from(flag))
}

fn unpack(bits: u8) -> Option<[bool; 3]> {
    (bits < 8).then(|| [0, 1, 2].map(|bit| bits >> bit & 1 == 1))
}

/// The record of a network that lies on a terrain.
pub(crate) fn encode(network: &Network, terrain: &Terrain) -> Vec<u8> {
    let mut out = Vec::from((network.edges.len() as u32).to_le_bytes());
    for edge in &network.edges {
        let (profile, stations) = (&edge.profile, terrain.bare_stations(edge));
        out.extend(edge.junctions.map(u32::to_le_bytes).as_flattened());
        out.extend([
            profile.class as u8,
            profile.surface as u8,
            profile.structure as u8,
            profile.layer as u8,
            pack([
                profile.is_one_way,
                profile.is_public,
                profile.is_width_known,
            ]),
        ]);
        let numbers = [
            profile.width_m,
            profile.speed_limit_mps,
            profile.max_width_m,
            profile.max_height_m,
            profile.max_mass_kg,
        ];
        out.extend(numbers.map(f32::to_le_bytes).as_flattened());
        out.extend((stations.len() as u32).to_le_bytes());
        for station in stations {
            out.push(pack([
                station.is_vertex,
                station.is_covered,
                station.deck_m.is_some(),
            ]));
            out.extend(station.at.to_array().map(f64::to_le_bytes).as_flattened());
            let numbers = [station.grade, station.level]
                .into_iter()
                .chain(station.room_m);
            out.extend(numbers.chain(station.deck_m).flat_map(f32::to_le_bytes));
        }
    }
    out
}

/// `None` if the bytes are not a network in this arena.
pub(crate) fn decode(bytes: &[u8], arena: &Arena) -> Option<Network> {
    let mut input = Reader(bytes);
    let count = input.count()?;
    let mut junction_places: Vec<Point> = Vec::new();
    let mut edges = Vec::new();
    for _ in 0..count {
        let junctions = [input.count()?, input.count()?];
        let (profile, stations) = (profile(&mut input)?, stations(&mut input, arena)?);
        let ends = [stations.first()?, stations.last()?];
        for (junction, end) in junctions.into_iter().zip(ends) {
            // Junctions are numbered in the order in which they first appear.
            if junction as usize == junction_places.len() {
                junction_places.push(end.at);
            }
            if !end.is_vertex || *junction_places.get(junction as usize)? != end.at {
                return None;
            }
        }
        let vertices = stations.iter().filter(|station| station.is_vertex);
        let mut edge = Edge::new(
            profile,
            junctions,
            vertices.map(|at| at.at.into()).collect(),
        );
        let has_directions = edge.line.len() > 1 && edge.line.windows(2).all(|at| at[0] != at[1]);
        if !has_directions || (ends[1].along_m - edge.length_m).abs() > 1e-6 {
            return None;
        }
        edge.set_stations(stations);
        edges.push(edge);
    }
    input.0.is_empty().then(|| Network::new(edges))
}

fn number(input: &mut Reader, range: std::ops::RangeInclusive<f32>) -> Option<f32> {
    Some(f32::from_le_bytes(input.take()?)).filter(|value| range.contains(value))
}

fn profile(input: &mut Reader) -> Option<Profile> {
    let [class, surface, structure, layer, flags] = input.take()?;
    let [is_one_way, is_public, is_width_known] = unpack(flags)?;
    Some(Profile {
        class: RoadClass::ALL.get(usize::from(class))?.0,
        surface: Surface::from_code(surface)?,
        structure: *STRUCTURES.get(usize::from(structure))?,
        layer: Some(layer as i8).filter(|layer| (-5..=5).contains(layer))?,
        is_one_way,
        is_public,
        is_width_known,
        width_m: number(input, 0.0..=2e6)?,
        speed_limit_mps: number(input, 0.1..=1000.0)?,
        max_width_m: number(input, 0.0..=f32::INFINITY)?,
        max_height_m: number(input, 0.0..=f32::INFINITY)?,
        max_mass_kg: number(input, 0.0..=f32::INFINITY)?,
    })
}

fn stations(input: &mut Reader, arena: &Arena) -> Option<Vec<Station>> {
    let mut stations: Vec<Station> = Vec::new();
    // The last vertex, and its distance along the edge.
    let mut vertex: Option<(Point, f64)> = None;
    for _ in 0..input.count()? {
        let [is_vertex, is_covered, has_deck] = unpack(input.take::<1>()?[0])?;
        let at = Point::from([input.take()?, input.take()?].map(f64::from_le_bytes));
        let along_m = vertex.map_or(0.0, |(from, start_m)| start_m + at.distance(from));
        let follows = |last: &Station| {
            along_m > last.along_m && last.at != at && last.at.distance(at) <= LONGEST_STEP_M
        };
        if !arena.contains(at.into()) || !stations.last().is_none_or(follows) {
            return None;
        }
        vertex = if is_vertex {
            Some((at, along_m))
        } else {
            vertex
        };
        let room_m = 0.0..=MAX_ROOM_M as f32;
        stations.push(Station {
            at,
            along_m,
            grade: number(input, -1.0..=1.0)?,
            level: number(input, -5.01..=5.01)?,
            room_m: [number(input, room_m.clone())?, number(input, room_m)?],
            deck_m: match has_deck {
                true => Some(number(input, -2e6..=2e6)?),
                false => None,
            },
            is_covered,
            is_vertex,
        });
    }
    Some(stations)
}
