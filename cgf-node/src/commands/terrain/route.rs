//! `terrain route`.

use std::path::PathBuf;

use anyhow::anyhow;
use cgf_terrain::{Mobility, Position, Preference, RouteRequest, SurfaceFactors};
use serde_json::json;

use super::database::{Database, parse_metres, print};
use super::plan::Plan;
use super::{geojson, grid};
use crate::storage::files::write_whole;

/// The turning radius of a wheeled hull, for each metre of its length.
const RADIUS_PER_LENGTH: f64 = 1.35;

#[derive(clap::Args)]
pub struct RouteArgs {
    /// A .cgft file
    #[arg(value_name = "DB", required_unless_present = "grid", requires_all = ["from", "to"])]
    database: Option<PathBuf>,
    /// The start
    from: Option<Position>,
    /// The goal
    to: Option<Position>,
    #[command(flatten)]
    plan: PlanArgs,
    /// Also write the route as GeoJSON
    #[arg(short, long, value_name = "FILE.geojson", visible_alias = "geojson")]
    output: Option<PathBuf>,
    /// A Moving AI map to search, in place of a database
    #[arg(long, value_name = "FILE.map", requires = "queries", conflicts_with_all = ["database", "output"])]
    grid: Option<PathBuf>,
    /// The queries for that map; one path length a line is printed
    #[arg(long, value_name = "FILE.scen", requires = "grid")]
    queries: Option<PathBuf>,
}

/// What a route depends on, apart from its ends.
#[derive(clap::Args)]
pub struct PlanArgs {
    /// A point to pass through; may be repeated
    #[arg(long, value_name = "POS")]
    via: Vec<Position>,
    /// What makes a route good
    #[arg(long, value_name = "fast|short|road|covered", default_value = "fast")]
    prefer: Preference,
    /// An observer for a covered route to hide from; may be repeated
    #[arg(long, value_name = "POS", required_if_eq("prefer", "covered"))]
    pub threat: Vec<Position>,
    /// The hull's length
    #[arg(long, value_name = "M", default_value = "7.9", value_parser = parse_metres)]
    hull_length: f64,
    /// The hull's width
    #[arg(long, value_name = "M", default_value = "3.7", value_parser = parse_metres)]
    hull_width: f64,
    /// The steepest rise per metre that it climbs
    #[arg(long, value_name = "GRADE", default_value_t = 0.6)]
    max_grade: f64,
    /// It has wheels, and is slower off the road than on tracks
    #[arg(long)]
    wheeled: bool,
}

impl PlanArgs {
    /// The route between two positions.
    pub fn plan(
        &self,
        database: &Database,
        from: &Position,
        to: &Position,
    ) -> anyhow::Result<Plan> {
        let mut hull = Mobility::new(self.hull_length, self.hull_width, self.max_grade);
        if self.wheeled {
            hull.surfaces = SurfaceFactors::wheeled();
        }
        let start = database.locate(from)?;
        let mut request = RouteRequest::new(start, database.locate(to)?, hull);
        let locate = |positions: &[Position]| {
            positions
                .iter()
                .map(|position| database.locate(position))
                .collect::<Result<_, _>>()
        };
        (request.via, request.threats, request.preference) =
            (locate(&self.via)?, locate(&self.threat)?, self.prefer);
        let turn_radius_m = f64::from(self.wheeled) * RADIUS_PER_LENGTH * self.hull_length;
        Plan::new(database, request, turn_radius_m)
            .map_err(|error| anyhow!("{error} ({})", error.code()))
    }
}

pub fn route(args: &RouteArgs, as_json: bool) -> anyhow::Result<()> {
    let (path, from, to) = match args {
        RouteArgs {
            grid: Some(map),
            queries: Some(queries),
            ..
        } => return grid::lengths(map, queries, as_json),
        RouteArgs {
            database: Some(path),
            from: Some(from),
            to: Some(to),
            ..
        } => (path, from, to),
        _ => {
            unreachable!("the parser requires a grid and queries, or a database and two positions")
        }
    };
    let database = Database::open(path)?;
    let route = args.plan.plan(&database, from, to)?;
    let line = &route.line;
    let mut value =
        json!({"length": route.length_m, "cost": route.cost_m, "goal_moved": route.goal_moved_m});
    if let Some(output) = &args.output {
        let feature = geojson::feature(value.clone(), "LineString", geojson::line(&database, line));
        write_whole(
            output,
            geojson::collection(&database, &[feature]).as_bytes(),
        )?;
    }
    let waypoint = |(&at, deck_m): (&[f64; 2], &Option<f64>)| {
        let mut point = database.describe(at);
        if let Some(z_m) = deck_m {
            (point["z"], point["alt"]) = (json!(z_m), json!(z_m + database.ground(at).geoid_m));
        }
        point
    };
    value["waypoints"] = line.iter().zip(&route.decks_m).map(waypoint).collect();
    value["passages"] = json!(route.passages);

    let mut text = format!(
        "{:.0} m in {} legs, costing as much as {:.0} m of level road",
        route.length_m,
        line.len() - 1,
        route.cost_m
    );
    if route.goal_moved_m > 0.0 {
        text += &format!(
            "; it ends {:.1} m from the goal, where there is room",
            route.goal_moved_m
        );
    }
    for &at in line {
        text += &format!(
            "\n{:.1}  {:.6}",
            Position::Local(at),
            Position::Geographic(database.place(at))
        );
    }
    print(as_json, &value, text)
}
