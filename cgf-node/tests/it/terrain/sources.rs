//! Small source files, written from the formats' specifications, and ways to import and ask.

use std::io::{Cursor, Write};

use cgf_terrain::{CacheBudget, Geodetic, Terrain};
use serde_json::Value;
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

use crate::harness::{Finished, Folder, data};
use crate::wire::words;

/// Runs `terrain` with these words.
pub fn terrain(folder: &Folder, line: &str) -> Finished {
    folder.run(&[&["terrain"], &words(line)[..]].concat())
}

/// Imports to `t.cgft`, and gives what it says about itself.
#[track_caller]
pub fn import(folder: &Folder, line: &str) -> Value {
    terrain(folder, &format!("import {line} -o t.cgft --json")).json()
}

#[track_caller]
pub fn probe(folder: &Folder, position: &str) -> Value {
    terrain(folder, &format!("probe t.cgft {position} --json")).json()
}

pub fn open(folder: &Folder) -> Terrain {
    Terrain::open(&folder.path("t.cgft"), CacheBudget::default()).unwrap()
}

pub fn locate(ground: &Terrain, lat_deg: f64, lon_deg: f64) -> [f64; 2] {
    ground
        .arena()
        .from_geodetic(Geodetic::new(lat_deg, lon_deg, 0.0))
        .unwrap()
}

pub fn position(lat_deg: f64, lon_deg: f64) -> String {
    let letter = |angle_deg: f64, letters: [char; 2]| letters[usize::from(angle_deg < 0.0)];
    format!(
        "{:.8}{},{:.8}{}",
        lat_deg.abs(),
        letter(lat_deg, ['N', 'S']),
        lon_deg.abs(),
        letter(lon_deg, ['E', 'W'])
    )
}

/// Bounds that reach 0.01 degrees from a place.
pub fn around(lat_deg: f64, lon_deg: f64) -> String {
    let corner = |by: f64| {
        position(
            lat_deg + by,
            (lon_deg + by + 180.0).rem_euclid(360.0) - 180.0,
        )
    };
    format!("--bounds {} {}", corner(-0.01), corner(0.01))
}

/// Imports the Bayreuth data, with the map from this file, to `t.cgft`.
pub fn bayreuth(folder: &Folder, map: &str) -> Value {
    let files = ["N49E011.hgt.zip", "N50E011.hgt.zip", map]
        .map(|name| data(&format!("terrain/bayreuth/{name}")));
    import(
        folder,
        &format!("{} --bounds 49.97N,11.47E 50.05N,11.61E", files.join(" ")),
    )
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut out = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    out.write_all(bytes).unwrap();
    out.finish().unwrap()
}

/// An SRTM tile, from the height at each column and row counted from the south-west.
pub fn hgt(height: impl Fn(i32, i32) -> i16) -> Vec<u8> {
    (0..1201 * 1201)
        .flat_map(|index| height(index % 1201, 1200 - index / 1201).to_be_bytes())
        .collect()
}

/// A DTED tile whose corner is written like `0030000W0550000N`, from the two bytes of each post.
pub fn dted(corner: &str, [columns, rows]: [u16; 2], post: impl Fn(u16, u16) -> u16) -> Vec<u8> {
    let header = format!(
        "UHL1{corner}{:04}{:04}NA  U  {:12}{columns:04}{rows:04}0",
        36_000 / (columns - 1),
        36_000 / (rows - 1),
        ""
    );
    let mut bytes = format!("{header:80}{:648}{:2700}", "DSI", "ACC").into_bytes();
    for column in 0..columns {
        let words = [0xaa00, column, column, 0]
            .into_iter()
            .chain((0..rows).map(|row| post(column, row)));
        let record: Vec<u8> = words.flat_map(u16::to_be_bytes).collect();
        bytes.extend(&record);
        bytes.extend(
            record
                .iter()
                .map(|&byte| u32::from(byte))
                .sum::<u32>()
                .to_be_bytes(),
        );
    }
    bytes
}

/// A GeoTIFF of 60 by 60 pixels, from its tie point, pixel size, GeoKeys and heights.
pub fn geotiff(
    [x, y]: [f64; 2],
    step: f64,
    keys: &[[u16; 2]],
    height: impl Fn(u32, u32) -> f32,
) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut tiff = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = tiff.new_image::<Gray32Float>(60, 60).unwrap();
    let directory: Vec<u16> = [1, 1, 0, keys.len() as u16]
        .into_iter()
        .chain(keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]))
        .collect();
    image
        .encoder()
        .write_tag(Tag::GeoKeyDirectoryTag, &directory[..])
        .unwrap();
    image
        .encoder()
        .write_tag(Tag::ModelPixelScaleTag, &[step, step, 0.0][..])
        .unwrap();
    image
        .encoder()
        .write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..])
        .unwrap();
    image
        .write_data(
            &(0..3600)
                .map(|index| height(index % 60, index / 60))
                .collect::<Vec<_>>(),
        )
        .unwrap();
    bytes.into_inner()
}

/// The GeoKeys of degrees on WGS 84 with pixels that are points.
pub const POINT_DEGREES: [[u16; 2]; 3] = [[1024, 2], [1025, 2], [2048, 4326]];

/// An ASCII grid of 60 by 60 cells, from the rest of its header and its heights.
pub fn ascii(header: &str, height: impl Fn(u32, u32) -> f32) -> String {
    let rows = (0..60).map(|row| {
        (0..60)
            .map(|column| format!("{} ", height(column, row)))
            .collect::<String>()
            + "\n"
    });
    format!("ncols 60\nnrows 60\n{header}\n{}", rows.collect::<String>())
}

/// OpenStreetMap XML, drawn in metres east and north of 0 N 10 E.
#[derive(Default)]
pub struct Sketch {
    /// The elements so far.
    xml: String,
    /// How many ways there are.
    ways: usize,
}

impl Sketch {
    pub fn position([x, y]: [i32; 2]) -> String {
        position(f64::from(y) / 110_574.3, 10.0 + f64::from(x) / 111_319.5)
    }

    /// Adds a way with tags like `highway=track bridge=yes`, and gives its id. Nodes at a
    /// negative x are left out, as they are beyond the edge of an extract.
    pub fn way(&mut self, tags: &str, points: &[[i32; 2]]) -> usize {
        let id = |&[x, y]: &[i32; 2]| x * 10_000 + y;
        for point @ &[x, y] in points.iter().filter(|point| point[0] >= 0) {
            let (lat_deg, lon_deg) = (f64::from(y) / 110_574.3, 10.0 + f64::from(x) / 111_319.5);
            self.xml += &format!(
                "<node id='{}' lat='{lat_deg:.7}' lon='{lon_deg:.7}'/>\n",
                id(point)
            );
        }
        self.ways += 1;
        let nodes: String = points
            .iter()
            .map(|point| format!("<nd ref='{}'/>", id(point)))
            .collect();
        self.xml += &format!(
            "<way id='{}'>{nodes}{}</way>\n",
            self.ways,
            Self::tags(tags)
        );
        self.ways
    }

    /// Adds a closed way round a box given as west, south, east and north.
    pub fn block(&mut self, tags: &str, [west, south, east, north]: [i32; 4]) -> usize {
        self.way(
            tags,
            &[
                [west, south],
                [east, south],
                [east, north],
                [west, north],
                [west, south],
            ],
        )
    }

    pub fn multipolygon(&mut self, tags: &str, members: &[(usize, &str)]) {
        let list: String = members
            .iter()
            .map(|(id, role)| format!("<member type='way' ref='{id}' role='{role}'/>"))
            .collect();
        self.xml += &format!(
            "<relation id='{}'>{list}{}</relation>\n",
            members[0].0,
            Self::tags(&format!("type=multipolygon {tags}"))
        );
    }

    fn tags(tags: &str) -> String {
        tags.split_whitespace()
            .filter_map(|tag| tag.split_once('='))
            .map(|(key, value)| format!("<tag k='{key}' v=\"{value}\"/>"))
            .collect()
    }

    pub fn text(&self) -> String {
        format!(
            "<?xml version='1.0'?>\n<osm version='0.6'>\n{}</osm>\n",
            self.xml
        )
    }

    /// Imports the square kilometre, in which arena metres are the sketch's, and any other sources.
    pub fn import(&self, folder: &Folder, others: &str) -> Value {
        folder.write("map.osm", self.text());
        import(
            folder,
            format!(
                "map.osm --bounds {} {} {others}",
                Self::position([0, 0]),
                Self::position([1000, 1000])
            )
            .trim(),
        )
    }
}
