//! The `terrain` subcommands.

mod correlate;
mod database;
mod export;
mod geojson;
mod grid;
mod make;
mod plan;
mod query;
mod render;
mod route;

#[derive(clap::Args)]
pub struct TerrainArgs {
    #[command(subcommand)]
    command: Command,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a database from elevation and map files
    Import(make::ImportArgs),
    /// Make a database of hills, woods, a river, roads and villages from a seed
    Generate(make::GenerateArgs),
    /// Say what a database covers and where it came from, and check every patch
    Info(query::InfoArgs),
    /// Give the height, slope and surface at a position, or a sight line from it
    Probe(query::ProbeArgs),
    /// Plan a route on a database, or paths on a Moving AI grid
    Route(route::RouteArgs),
    /// Draw relief, features, a route and a visible area to a PNG
    Render(render::RenderArgs),
    /// Write the ground as GeoTIFF and the features as GeoJSON
    Export(export::ExportArgs),
    /// Measure how far a capture's land entities are from this ground
    Correlate(correlate::CorrelateArgs),
}

pub fn terrain(args: &TerrainArgs) -> anyhow::Result<()> {
    match &args.command {
        Command::Import(own) => make::import(own, args.json),
        Command::Generate(own) => make::generate(own, args.json),
        Command::Info(own) => query::info(own, args.json),
        Command::Probe(own) => query::probe(own, args.json),
        Command::Route(own) => route::route(own, args.json),
        Command::Render(own) => render::render(own, args.json),
        Command::Export(own) => export::export(own, args.json),
        Command::Correlate(own) => correlate::correlate(own, args.json),
    }
}
