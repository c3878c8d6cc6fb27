//! `demo`: a built-in scenario on built-in terrain.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use cgf_terrain::Position;

use crate::config::Config;
use crate::daemon::{DaemonArgs, serve};
use crate::exercise::{ScenarioSource, settings};
use crate::storage::files::write_whole;
use crate::terminal::output;

const SCENARIO: &str = include_str!("scenario.toml");
const CONFIG: &str = include_str!("node.toml");
const CENTER: &str = "center = \"50.0N,11.5E\"";
const GENERATED: &str = "kind = \"generated\"";

#[derive(clap::Args)]
pub struct Args {
    /// Move the arena's centre, as to 36.01N,122.98W
    #[arg(long, value_name = "POS", value_parser = on_earth)]
    center: Option<String>,
    /// Use flat ground, this many metres above the ellipsoid
    #[arg(long, value_name = "HEIGHT", allow_negative_numbers = true)]
    flat: Option<f64>,
    /// Be a plain traffic source of this many wandering entities
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: Option<u32>,
    /// Be a plain traffic source of this type
    #[arg(long = "type", value_name = "T")]
    kind: Option<String>,
    /// Write the scenario and a configuration to this folder, and do not run
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    daemon: DaemonArgs,
}

fn on_earth(text: &str) -> Result<String, String> {
    Ok(Position::Geographic(cgf_wire::traffic::place(text)?).to_string())
}

pub fn run(mut args: Args) -> anyhow::Result<()> {
    args.daemon.shows_view = true;
    let text = scenario(&args);
    let source = ScenarioSource::built_in("demo", &text)?;
    let Some(folder) = &args.save else {
        return serve(&source, &args.daemon);
    };
    let config = Config::default();
    source.start(&config, settings(&config))?;
    save(folder, &text)
}

fn scenario(args: &Args) -> String {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let mut text = SCENARIO.to_owned();
    if args.count.is_some() || args.kind.is_some() {
        let count = args.count.unwrap_or(16);
        // There are 25 entities to the km², and the arena is never too small to wander in.
        let size_m = ((f64::from(count) / 25.0).sqrt().ceil() * 1e3).max(2e3);
        let kind = quoted(args.kind.as_deref().unwrap_or("m1a1"));
        text = format!(
            "version = 1\nname = \"Traffic\"\nseed = 1990\n\n\
             [terrain]\n{GENERATED}\n{CENTER}\nsize = {size_m}\n\n\
             [[crowd]]\nprefix = \"T\"\ntype = {kind}\ncount = {count}\nbehavior = \"wander\"\n"
        );
    }
    if let Some(center) = &args.center {
        text = text.replacen(CENTER, &format!("center = {}", quoted(center)), 1);
    }
    if let Some(height_m) = args.flat {
        let flat = format!("kind = \"flat\"\nheight = {}", toml::Value::from(height_m));
        text = text.replacen(GENERATED, &flat, 1);
    }
    text
}

fn save(folder: &Path, scenario: &str) -> anyhow::Result<()> {
    let files = [("scenario.toml", scenario), ("node.toml", CONFIG)];
    let files = files.map(|(name, text)| (folder.join(name), text));
    for (path, text) in &files {
        let differs = std::fs::read(path).is_ok_and(|old| old != text.as_bytes());
        ensure!(
            !differs,
            "{} exists and would be lost; choose another folder",
            path.display()
        );
    }
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (path, text) in &files {
        write_whole(path, text.as_bytes())?;
    }
    let [scenario, config] = files.map(|(path, _)| path.display().to_string());
    output::print(format!("cgf-node run {scenario} --config {config}"))
}
