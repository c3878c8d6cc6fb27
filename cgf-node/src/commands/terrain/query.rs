//! `terrain info` and `terrain probe`.

use std::path::PathBuf;

use anyhow::ensure;
use cgf_terrain::{Position, RoadClass, RoadStructure, Terrain};
use cgf_text::printable;
use serde_json::{Value, json};

use super::database::{Database, parse_metres, print};

#[derive(clap::Args)]
pub struct InfoArgs {
    /// A .cgft file
    #[arg(value_name = "DB")]
    database: PathBuf,
}

#[derive(clap::Args)]
pub struct ProbeArgs {
    /// A .cgft file
    #[arg(value_name = "DB")]
    database: PathBuf,
    /// Metres (1200,800), degrees (50.01N,11.55E) or MGRS
    #[arg(value_name = "POS")]
    position: Position,
    /// Also say whether this position can be seen from there, and what is in the way
    #[arg(long, value_name = "POS")]
    to: Option<Position>,
    /// The height of both ends of that sight line above the ground
    #[arg(long, value_name = "M", default_value = "2.5", value_parser = parse_metres)]
    eye: f64,
}

/// What a database of format 1 lacks.
const REIMPORT_ADDS: &str = "tunnels, levels, one-way streets, road classes, speed and size limits, the sea, walls, cliffs and railways";

/// The lengths of a database's roads in metres, as JSON and as text.
fn road_lengths(database: &Database) -> (Value, String) {
    let mut sums_m = [0.0; 5];
    database.roads([[0.0; 2], database.arena().size_m()], |road| {
        let steps = road.line.windows(2);
        let length_m: f64 = steps
            .map(|at| libm::hypot(at[1][0] - at[0][0], at[1][1] - at[0][1]))
            .sum();
        let is_road = road.class != RoadClass::Path;
        let counts = [
            is_road,
            is_road && road.is_one_way,
            is_road && road.structure == RoadStructure::Bridge,
            is_road && road.structure == RoadStructure::Tunnel,
            !is_road,
        ];
        for (sum_m, counts) in sums_m.iter_mut().zip(counts) {
            *sum_m += length_m * f64::from(counts);
        }
    });
    let [length, one_way, bridges, tunnels, paths] = sums_m.map(f64::round);
    let value = json!({"length": length, "one_way": one_way, "bridges": bridges, "tunnels": tunnels, "paths": paths});
    let [length, one_way, bridges, tunnels, paths] = sums_m.map(|sum_m| sum_m / 1000.0);
    let text = format!(
        "{length:.1} km for vehicles ({one_way:.1} one-way, {bridges:.1} on bridges, {tunnels:.1} in tunnels), and {paths:.1} km of paths"
    );
    (
        value,
        if database.has_roads() {
            text
        } else {
            String::new()
        },
    )
}

/// What a database says about itself, as JSON and as text.
pub fn summary(database: &Database) -> (Value, String) {
    let (about, arena) = (database.description(), database.arena());
    let ([width_m, height_m], [columns, rows]) = (arena.size_m(), database.patch_counts());
    let [lowest_m, highest_m] = database.height_range_m();
    let [origin, center] =
        [arena.origin(), arena.center()].map(|place| format!("{:.7}", Position::Geographic(place)));
    let geoid_m = database.ground([width_m / 2.0, height_m / 2.0]).geoid_m;
    let fingerprint = format!("{:016x}", database.fingerprint());
    let (roads, roads_text) = road_lengths(database);
    let format = database.file_format().unwrap_or_default();
    // Generated ground has no features to count, and nothing to gain.
    let reimport_adds = (format == 1 && !about.features.is_empty()).then_some(REIMPORT_ADDS);
    let value = json!({
        "origin": origin, "center": center, "size": [width_m, height_m], "patches": columns * rows,
        "z_min": lowest_m, "z_max": highest_m, "geoid": about.geoid, "geoid_offset": geoid_m,
        "voids_filled": about.voids_filled, "features": about.features,
        "sources": about.sources, "credits": about.credits, "fingerprint": fingerprint,
        "format": format, "roads": roads, "reimport_adds": reimport_adds,
    });
    let counts: Vec<_> = about
        .features
        .iter()
        .map(|(kind, count)| format!("{count} {kind}"))
        .collect();
    let lines = [
        (
            "size",
            format!("{width_m} by {height_m} m, in {columns} by {rows} patches"),
        ),
        ("origin", origin),
        ("center", center),
        (
            "heights",
            format!(
                "{lowest_m:.1} to {highest_m:.1} m; {} voids filled",
                about.voids_filled
            ),
        ),
        (
            "geoid",
            format!("{}, {geoid_m:+.2} m at the center", about.geoid),
        ),
        ("features", counts.join(", ")),
        ("roads", roads_text),
        ("sources", about.sources.join(", ")),
        ("credits", about.credits.join("; ")),
        ("fingerprint", fingerprint),
        (
            "format",
            match reimport_adds {
                Some(more) => format!(
                    "{format}; its road network is guessed from the roads' shapes. Importing again would add {more}"
                ),
                None => format.to_string(),
            },
        ),
    ];
    let lines = lines
        .iter()
        .filter(|line| !line.1.is_empty())
        .map(|(name, text)| format!("{name:12}{}", printable(text)));
    (value, lines.collect::<Vec<_>>().join("\n"))
}

pub fn info(args: &InfoArgs, as_json: bool) -> anyhow::Result<()> {
    let database = Database::open(&args.database)?;
    let [columns, rows] = database.patch_counts();
    let corner = |number: usize| {
        [number % columns, number / columns].map(|index| index as f64 * Terrain::PATCH_M)
    };
    let damaged: Vec<_> = (0..columns * rows)
        .filter(|&number| database.ground(corner(number)).closed)
        .collect();
    let (mut value, text) = summary(&database);
    value["damaged_patches"] = json!(damaged);
    print(as_json, &value, text)?;
    ensure!(
        damaged.is_empty(),
        "{}: {} of its patches are damaged; import it again",
        args.database.display(),
        damaged.len()
    );
    Ok(())
}

pub fn probe(args: &ProbeArgs, as_json: bool) -> anyhow::Result<()> {
    let database = Database::open(&args.database)?;
    let at @ [x, y] = database.locate(&args.position)?;
    let ground = database.ground(at);
    ensure!(
        !ground.closed,
        "{} is on the closed ground of a damaged patch",
        args.position
    );
    // The barriers are exact, and the surface is only as fine as its raster.
    let blocked_by = database.blocked_by(at, 0.0);
    let (surface, slope_deg) = (
        blocked_by.map_or(ground.surface.name(), |kind| kind.name()),
        libm::atan(ground.steepest_grade()).to_degrees(),
    );
    let mut value = database.describe(at);
    (value["slope"], value["grade"]) = (json!(slope_deg), json!(ground.steepest_grade()));
    (value["surface"], value["free"]) = (json!(surface), json!(blocked_by.is_none()));
    let mut text = format!(
        "{x:.1},{y:.1}  {:.6}  z {:.2} m  alt {:.2} m  slope {slope_deg:.1}°  {surface}",
        Position::Geographic(database.place(at)),
        ground.z_m,
        ground.alt_m(),
    );
    if let Some(to) = &args.to {
        let found = database.obstruction(
            database.raised(at, args.eye),
            database.raised(database.locate(to)?, args.eye),
        );
        (value["visible"], value["obstruction"]) = (json!(found.is_none()), json!(found));
        text += &match found {
            Some(found) => format!(
                "\n{to} is hidden: {} at {:.0}",
                json!(found.blocker).as_str().unwrap_or_default(),
                Position::Local(found.at)
            ),
            None => format!("\n{to} is in sight"),
        };
    }
    print(as_json, &value, text)
}
