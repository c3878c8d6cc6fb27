//! `terrain export`: our ground and features, for another simulator to build its own from.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::PathBuf;

use anyhow::ensure;
use cgf_terrain::{Feature, Geodetic, Road, RoadStructure, Surface};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use serde_json::json;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

use super::database::{Database, parse_metres, print};
use super::geojson;
use crate::storage::files::write_whole;
use crate::terminal::output::Exit;

const PIXELS_MAX: f64 = 250e6;
const NO_DATA: f32 = -32768.0;
/// The length of a degree of latitude, roughly.
const DEGREE_M: f64 = 111_200.0;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("files").required(true).multiple(true))]
pub struct ExportArgs {
    /// A .cgft file
    #[arg(value_name = "DB")]
    database: PathBuf,
    /// A file to write: the ground if it ends in .tif, the features if in .geojson; may be repeated
    #[arg(short, long, value_name = "FILE", group = "files")]
    output: Vec<PathBuf>,
    /// Write the ground to this file, whatever its name
    #[arg(long, value_name = "FILE", group = "files")]
    geotiff: Option<PathBuf>,
    /// Write the features to this file, whatever its name
    #[arg(long, value_name = "FILE", group = "files")]
    geojson: Option<PathBuf>,
    /// The size of a pixel of the ground
    #[arg(long, value_name = "M", default_value = "15", value_parser = parse_metres)]
    cell: f64,
    /// Write heights above the ellipsoid, as DIS carries them, and not the terrain's own
    #[arg(long)]
    ellipsoid: bool,
}

pub fn export(args: &ExportArgs, as_json: bool) -> anyhow::Result<()> {
    let (mut grounds, mut maps) = (Vec::from_iter(&args.geotiff), Vec::from_iter(&args.geojson));
    for path in &args.output {
        match path
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .to_str()
        {
            Some("tif" | "tiff") => grounds.push(path),
            Some("geojson" | "json") => maps.push(path),
            _ => Err(Exit::Usage(format!(
                "{} must end in .tif or .geojson",
                path.display()
            )))?,
        }
    }
    let database = Database::open(&args.database)?;
    for path in &grounds {
        write_whole(path, &ground(&database, args)?)?;
    }
    for path in &maps {
        write_whole(
            path,
            geojson::collection(&database, &features(&database)).as_bytes(),
        )?;
    }
    let written: Vec<_> = grounds
        .iter()
        .chain(&maps)
        .map(|path| path.display().to_string())
        .collect();
    print(
        as_json,
        &json!({"files": written}),
        format!("wrote {}", written.join(" and ")),
    )
}

/// A GeoTIFF in degrees on WGS 84, void outside the arena and on damaged patches.
fn ground(database: &Database, args: &ExportArgs) -> anyhow::Result<Vec<u8>> {
    let (arena, center) = (database.arena(), database.arena().center());
    let (mut least, mut most) = ([f64::MAX; 2], [f64::MIN; 2]);
    for index in 0..81 {
        let place = database.place([
            arena.size_m()[0] * f64::from(index % 9) / 8.0,
            arena.size_m()[1] * f64::from(index / 9) / 8.0,
        ]);
        let degrees = [
            center.lon_deg + (place.lon_deg - center.lon_deg + 180.0).rem_euclid(360.0) - 180.0,
            place.lat_deg,
        ];
        least = [0, 1].map(|axis| least[axis].min(degrees[axis]));
        most = [0, 1].map(|axis| most[axis].max(degrees[axis]));
    }
    let step_deg = [
        args.cell / DEGREE_M / libm::cos(center.lat_deg.to_radians()).max(0.01),
        args.cell / DEGREE_M,
    ];
    let [columns, rows] = [0, 1].map(|axis| ((most[axis] - least[axis]) / step_deg[axis]).ceil());
    ensure!(
        columns * rows <= PIXELS_MAX,
        "{columns} by {rows} pixels are more than 250 million; give a larger --cell"
    );
    let (columns, rows) = (columns as u32, rows as u32);
    let height = |index: u32| {
        let [column, row] = [index % columns, index / columns].map(|step| f64::from(step) + 0.5);
        let at = arena.from_geodetic(Geodetic::new(
            most[1] - row * step_deg[1],
            least[0] + column * step_deg[0],
            0.0,
        ));
        let ground = at
            .filter(|&at| arena.contains(at))
            .map(|at| database.ground(at))
            .filter(|ground| !ground.closed);
        ground.map_or(NO_DATA, |ground| if args.ellipsoid { ground.alt_m() } else { ground.z_m } as f32)
    };

    let mut bytes = Cursor::new(Vec::new());
    let mut tiff =
        TiffEncoder::new(&mut bytes)?.with_compression(Compression::Deflate(DeflateLevel::Fast));
    let mut image = tiff.new_image::<Gray32Float>(columns, rows)?;
    let tags = image.encoder();
    tags.write_tag(
        Tag::ModelPixelScaleTag,
        &[step_deg[0], step_deg[1], 0.0][..],
    )?;
    tags.write_tag(
        Tag::ModelTiepointTag,
        &[0.0, 0.0, 0.0, least[0], most[1], 0.0][..],
    )?;
    // Three keys: a geographic system, pixels that are areas, and EPSG:4326.
    tags.write_tag(
        Tag::GeoKeyDirectoryTag,
        [
            [1u16, 1, 0, 3],
            [1024, 0, 1, 2],
            [1025, 0, 1, 1],
            [2048, 0, 1, 4326],
        ]
        .as_flattened(),
    )?;
    tags.write_tag(Tag::GdalNodata, NO_DATA.to_string().as_str())?;
    let credits = database
        .description()
        .credits
        .join("; ")
        .replace('©', "(c)");
    tags.write_tag(
        Tag::Copyright,
        credits.replace(|c| !(' '..='~').contains(&c), "?").as_str(),
    )?;
    image.write_data(&(0..columns * rows).map(height).collect::<Vec<_>>())?;
    Ok(bytes.into_inner())
}

/// A road, with the OpenStreetMap tags that import reads.
fn road(database: &Database, road: &Road) -> String {
    let mut tags = json!({
        "kind": road.surface.name(), "width_m": (road.width_m * 100.0).round() / 100.0,
        "highway": road.class.name(), "maxspeed": (road.speed_limit_mps * 3.6).round(),
        "oneway": if road.is_one_way { "yes" } else { "no" }, "layer": road.layer,
    });
    for (holds, key, value) in [
        (road.structure == RoadStructure::Bridge, "bridge", "yes"),
        (road.structure == RoadStructure::Tunnel, "tunnel", "yes"),
        (road.structure == RoadStructure::Roofed, "covered", "yes"),
        (road.surface == Surface::Track, "surface", "unpaved"),
        (!road.is_public, "motor_vehicle", "private"),
    ] {
        if holds {
            tags[key] = value.into();
        }
    }
    geojson::feature(tags, "LineString", geojson::line(database, road.line))
}

fn features(database: &Database) -> Vec<String> {
    let mut features = Vec::new();
    // A stored network says all that the strips of roads do, and more.
    let has_network = database.file_format() > Some(1);
    if has_network {
        database.roads([[0.0; 2], database.arena().size_m()], |own| {
            features.push(road(database, &own))
        });
    }
    let mut areas: BTreeMap<_, Vec<_>> = BTreeMap::new();
    database.features([[0.0; 2], database.arena().size_m()], |feature| {
        let kind = feature.kind();
        let (properties, geometry, coordinates) = match feature {
            Feature::Area { rings, .. } => {
                return areas.entry(kind).or_default().extend(rings.iter().cloned());
            }
            Feature::Strip { surface, .. } if has_network && surface.is_way() => return,
            Feature::Wall { line, .. } | Feature::Railway { line, .. } => (
                json!({"kind": kind}),
                "LineString",
                geojson::line(database, line),
            ),
            Feature::Building { rings, .. } | Feature::Roof { rings, .. } => {
                let properties = match feature {
                    Feature::Building { height_m, .. } => {
                        json!({"kind": kind, "height_m": height_m})
                    }
                    _ => json!({"kind": kind, "building": "roof"}),
                };
                let parts = rings
                    .simplify_shape(FillRule::NonZero)
                    .into_iter()
                    .map(|part| geojson::polygon(database, &part));
                let parts: Vec<_> = parts.collect();
                let (geometry, coordinates) = if let [part] = &parts[..] {
                    ("Polygon", part.clone())
                } else {
                    ("MultiPolygon", parts.into())
                };
                (properties, geometry, coordinates)
            }
            Feature::Strip { line, width_m, .. } => (
                json!({"kind": kind, "width_m": width_m}),
                "LineString",
                geojson::line(database, line),
            ),
            Feature::Bridge { ends, width_m, .. } => {
                let properties =
                    json!({"kind": kind, "width_m": width_m, "deck_z": ends.map(|end| end[2])});
                (
                    properties,
                    "LineString",
                    geojson::line(database, &ends.map(|[x, y, _]| [x, y])),
                )
            }
            Feature::Treeline { line, height_m, .. } => (
                json!({"kind": kind, "height_m": height_m}),
                "LineString",
                geojson::line(database, line),
            ),
            Feature::Tree { at, height_m, .. } => (
                json!({"kind": kind, "height_m": height_m}),
                "Point",
                geojson::point(database, *at),
            ),
            _ => return,
        };
        features.push(geojson::feature(properties, geometry, coordinates));
    });
    // The parts of an area in neighbouring patches are joined again.
    for (kind, rings) in areas {
        for part in rings.simplify_shape(FillRule::NonZero) {
            features.push(geojson::feature(
                json!({"kind": kind}),
                "Polygon",
                geojson::polygon(database, &part),
            ));
        }
    }
    features
}
