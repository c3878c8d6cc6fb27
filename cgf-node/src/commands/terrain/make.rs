//! `terrain import` and `terrain generate`.

use std::path::{Path, PathBuf};

use cgf_terrain::import::{self, Crs, Geoid, ImportOptions};
use cgf_terrain::{Arena, CacheBudget, Geodetic, Terrain};
use cgf_text::printable;
use cgf_wire::traffic::place;

use super::database::{Database, parse_metres, print};
use super::query::summary;
use crate::terminal::Progress;

#[derive(clap::Args)]
pub struct ImportArgs {
    /// DTED, SRTM .hgt, GeoTIFF, ESRI ASCII, OpenStreetMap, GeoJSON or shapefiles, plain or packed; with GDAL installed, more
    #[arg(required = true, value_name = "FILE")]
    sources: Vec<PathBuf>,
    /// The database to write
    #[arg(short, long, value_name = "OUT.cgft")]
    output: PathBuf,
    /// The south-west and north-east corners [default: all the elevation data]
    #[arg(long, num_args = 2, value_names = ["SW", "NE"], value_parser = place, action = clap::ArgAction::Set)]
    bounds: Vec<Geodetic>,
    /// What to add to heights to put them on the ellipsoid
    #[arg(
        long,
        value_name = "egm96|none|METRES",
        default_value = "egm96",
        allow_negative_numbers = true
    )]
    geoid: Geoid,
    /// The coordinate system of files that name none or an unknown one: EPSG:N, or a PROJ string
    #[arg(long)]
    crs: Option<Crs>,
    /// Read heights as feet in GeoTIFF and ASCII files that name no unit
    #[arg(long)]
    feet: bool,
    /// A credit to store with the database; may be repeated
    #[arg(long, value_name = "TEXT")]
    credit: Vec<String>,
    /// The memory that the limits on the size of the sources are made for [default: 2GB]
    #[arg(long, value_name = "SIZE", value_parser = cgf_text::values::parse_size)]
    memory: Option<usize>,
}

#[derive(clap::Args)]
pub struct GenerateArgs {
    /// The database to write
    #[arg(short, long, value_name = "OUT.cgft")]
    output: PathBuf,
    /// The same seed and size give the same ground
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Metres a side
    #[arg(long, value_name = "M", default_value = "20000", value_parser = parse_metres)]
    size: f64,
    /// The south-west corner
    #[arg(long, value_name = "POS", default_value = "50.0N,11.5E", value_parser = place)]
    origin: Geodetic,
    /// The centre, in place of --origin
    #[arg(long, value_name = "POS", value_parser = place, conflicts_with = "origin")]
    center: Option<Geodetic>,
}

pub fn import(args: &ImportArgs, as_json: bool) -> anyhow::Result<()> {
    let mut options = ImportOptions::default();
    options.bounds = args.bounds.as_slice().try_into().ok();
    (options.geoid, options.crs) = (args.geoid, args.crs.clone());
    (options.feet, options.credits) = (args.feet, args.credit.clone());
    options.memory_bytes = args.memory;
    let mut progress = Progress::new();
    let imported = import::import(
        &args.sources,
        &args.output,
        &options,
        move |step| match step {
            import::Progress::Reading(name) => tracing::info!("reading {}", printable(name)),
            import::Progress::Writing(done, total) => progress.show(|| patches(done, total)),
            _ => {}
        },
    )
    // The cause can quote the source.
    .map_err(|error| anyhow::anyhow!(printable(&error.to_string())))?;
    imported
        .warnings
        .iter()
        .for_each(|warning| tracing::warn!("{}", printable(warning)));
    report(&args.output, as_json)
}

pub fn generate(args: &GenerateArgs, as_json: bool) -> anyhow::Result<()> {
    let arena = match args.center {
        Some(center) => Arena::from_center(center, [args.size; 2])?,
        None => Arena::from_origin(args.origin, [args.size; 2])?,
    };
    let mut progress = Progress::new();
    let terrain = Terrain::generated(arena, args.seed, CacheBudget::default());
    terrain.save(&args.output, move |done, total| {
        progress.show(|| patches(done, total))
    })?;
    report(&args.output, as_json)
}

fn patches(done: u64, total: u64) -> String {
    format!("{done} of {total} patches")
}

fn report(path: &Path, as_json: bool) -> anyhow::Result<()> {
    let (value, text) = summary(&Database::open(path)?);
    print(as_json, &value, text)
}
