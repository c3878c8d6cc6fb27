//! `terrain render`.

use std::path::PathBuf;

use anyhow::ensure;
use cgf_terrain::Position;
use serde_json::json;

use super::database::{Database, parse_metres, print};
use super::route::PlanArgs;
use crate::picture::Picture;
use crate::storage::files::write_whole;

/// The most cells from the observer to the edge of a visible area, which bounds its time.
const VISIBLE_CELLS_MAX: f64 = 400.0;

#[derive(clap::Args)]
pub struct RenderArgs {
    /// A .cgft file
    #[arg(value_name = "DB")]
    database: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// The pixels along its longer side
    #[arg(long, value_name = "N", default_value_t = 1600, value_parser = clap::value_parser!(u32).range(16..=8192))]
    pixels: u32,
    /// Draw only the box with these corners
    #[arg(long, num_args = 2, value_names = ["SW", "NE"], action = clap::ArgAction::Set)]
    bounds: Vec<Position>,
    /// Plan and draw a route
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], action = clap::ArgAction::Set)]
    route: Vec<Position>,
    #[command(flatten)]
    plan: PlanArgs,
    /// Tint the ground on which a vehicle can be seen from here
    #[arg(long, value_name = "POS")]
    visible: Option<Position>,
    /// The height of that observer's eye, and of what it looks for
    #[arg(long, value_name = "M", default_value = "2.5", value_parser = parse_metres)]
    eye: f64,
    /// How far it sees
    #[arg(long, value_name = "M", default_value = "5000", value_parser = parse_metres)]
    range: f64,
}

pub fn render(args: &RenderArgs, as_json: bool) -> anyhow::Result<()> {
    let database = Database::open(&args.database)?;
    let [min, max] = match &args.bounds[..] {
        [a, b] => [database.locate(a)?, database.locate(b)?],
        _ => [[0.0; 2], database.arena().size_m()],
    };
    ensure!(
        max[0] - min[0] >= 1.0 && max[1] - min[1] >= 1.0,
        "bounds are the south-west corner, then the north-east one"
    );
    let route = if let [from, to] = &args.route[..] {
        Some(args.plan.plan(&database, from, to)?.line)
    } else {
        None
    };
    let observers = args
        .visible
        .iter()
        .chain(&args.plan.threat)
        .map(|position| database.locate(position));
    let observers = observers.collect::<Result<Vec<_>, _>>()?;

    let mut picture = Picture::new([min, max], args.pixels);
    picture.draw_terrain(&database);
    if args.visible.is_some() {
        let cell_m = picture.pixel_m().max(args.range / VISIBLE_CELLS_MAX);
        picture.tint(&database.visible_area(
            database.raised(observers[0], args.eye),
            args.eye,
            args.range,
            cell_m,
        ));
    }
    observers.iter().for_each(|&at| picture.draw_observer(at));
    route.iter().for_each(|line| picture.draw_route(line));
    write_whole(&args.output, &picture.to_png()?)?;

    let ([width, height], pixel_m, credits) = (
        picture.size(),
        picture.pixel_m(),
        &database.description().credits,
    );
    let value = json!({"width": width, "height": height, "pixel_m": pixel_m, "credits": credits});
    print(
        as_json,
        &value,
        format!(
            "wrote {}: {width} by {height} pixels of {pixel_m:.2} m",
            args.output.display()
        ),
    )
}
