//! Small maps, drawn in the metres of a square kilometre.

use std::path::PathBuf;

use cgf_terrain::import::{ImportOptions, import};
use cgf_terrain::{Arena, CacheBudget, Geodetic, Terrain};
use serde_json::{Map, Value, json};

/// Tags such as `highway=primary oneway=yes`, and points. A single point is a node.
pub type Way<'a> = (&'a str, &'a [[f64; 2]]);

const BOUNDS: [[f64; 2]; 2] = [[0.0, 10.0], [0.009_044, 10.008_983]];

fn corners() -> [Geodetic; 2] {
    BOUNDS.map(|[lat_deg, lon_deg]| Geodetic::new(lat_deg, lon_deg, 0.0))
}

fn degrees([x, y]: [f64; 2]) -> [f64; 2] {
    let arena = Arena::from_bounds(corners()[0], corners()[1]).unwrap();
    let place = arena.to_geodetic([x, y, 0.0]);
    [place.lon_deg, place.lat_deg]
}

fn pairs(tags: &str) -> impl Iterator<Item = (&str, &str)> {
    tags.split_whitespace()
        .map(|tag| tag.split_once('=').unwrap())
}

/// The ways as OpenStreetMap XML. Points at one place are one node.
pub fn xml(ways: &[Way]) -> String {
    let id = |[x, y]: [f64; 2]| (x * 100.0) as i64 * 1_000_000 + (y * 100.0) as i64;
    let mut text = String::from("<osm>\n");
    for (number, &(tags, points)) in ways.iter().enumerate() {
        let tags: String = pairs(tags)
            .map(|(k, v)| format!("<tag k='{k}' v='{v}'/>"))
            .collect();
        let own = if points.len() == 1 { &tags } else { "" };
        for &point in points {
            let [lon, lat] = degrees(point);
            text += &format!(
                "<node id='{}' lon='{lon}' lat='{lat}'>{own}</node>\n",
                id(point)
            );
        }
        let nodes: String = points
            .iter()
            .map(|&at| format!("<nd ref='{}'/>", id(at)))
            .collect();
        text += &format!("<way id='{number}'>{nodes}{tags}</way>\n");
    }
    text + "</osm>\n"
}

pub fn geojson(ways: &[Way]) -> String {
    let feature = |&(tags, points): &Way| {
        let tags: Map<_, _> = pairs(tags).map(|(k, v)| (k.into(), v.into())).collect();
        let line: Vec<_> = points.iter().map(|&point| degrees(point)).collect();
        json!({"type": "Feature", "properties": tags, "geometry": {"type": "LineString", "coordinates": line}})
    };
    json!({"type": "FeatureCollection", "features": Value::from_iter(ways.iter().map(feature))})
        .to_string()
}

/// An ASCII grid of the square and its surroundings, with posts about 20 m apart.
pub fn heights(z_m: impl Fn([f64; 2]) -> f64) -> String {
    let mut text =
        String::from("ncols 71\nnrows 71\nxllcenter 9.9982\nyllcenter -0.0018\ncellsize 0.00018\n");
    for row in (-10..=60).rev() {
        for column in -10..=60 {
            text += &format!(
                "{} ",
                z_m([f64::from(column) * 20.04, f64::from(row) * 19.9])
            );
        }
        text += "\n";
    }
    text
}

/// The terrain that some sources make, and the import's warnings.
pub fn imported(texts: &[String]) -> (Terrain, String) {
    let folder = tempfile::tempdir().unwrap();
    let write = |(number, text): (usize, &String)| {
        let path = folder.path().join(number.to_string());
        std::fs::write(&path, text).unwrap();
        path
    };
    let sources: Vec<PathBuf> = texts.iter().enumerate().map(write).collect();
    let (path, mut options) = (folder.path().join("t.cgft"), ImportOptions::default());
    options.bounds = Some(corners());
    let warnings = import(&sources, &path, &options, |_| ()).unwrap().warnings;
    (
        Terrain::open(&path, CacheBudget::default()).unwrap(),
        warnings.join("\n"),
    )
}

pub fn mapped(ways: &[Way]) -> Terrain {
    imported(&[xml(ways)]).0
}

pub fn block([west, south, east, north]: [f64; 4]) -> [[f64; 2]; 5] {
    [
        [west, south],
        [east, south],
        [east, north],
        [west, north],
        [west, south],
    ]
}
