//! `check`: reads configurations and scenarios as a node would, without running them.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use cgf_sim::text::Document;
use serde::de::DeserializeOwned;
use serde_json::json;
use toml::Table;

use crate::config::{Config, Validate};
use crate::files::read_document;
use crate::gateway::GatewayConfig;
use crate::output;
use crate::setup::{ScenarioSource, settings};

#[derive(clap::Args)]
pub struct Args {
    /// The files; their kinds are told by their content
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
}

struct Kind {
    name: &'static str,
    /// The keys that only this kind of file has, at the top or under `[terrain]`.
    keys: &'static [&'static str],
    check: fn(&Path, &Document) -> anyhow::Result<()>,
}

/// A file that could be any of these is taken for the last.
const KINDS: &[Kind] = &[
    Kind {
        name: "gateway",
        keys: &["a", "b", "a_to_b", "b_to_a", "simnet"],
        check: check_settings::<GatewayConfig>,
    },
    Kind {
        name: "configuration",
        keys: &[
            "network",
            "update",
            "tracker",
            "view",
            "cache",
            "height_offset",
        ],
        check: check_settings::<Config>,
    },
    Kind {
        name: "scenario",
        keys: &[
            "name", "seed", "type", "entity", "crowd", "obstacle", "order", "file", "kind", "size",
        ],
        check: check_scenario,
    },
];

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut faulty = 0;
    for path in &args.files {
        let (result, file) = (check(path), path.display().to_string());
        faulty += usize::from(result.is_err());
        match (&result, args.json) {
            (Ok(kind), true) => {
                output::print_json(&json!({"file": file, "ok": true, "kind": kind}))?
            }
            (Err(error), true) => output::print_json(
                &json!({"file": file, "ok": false, "error": format!("{error:#}")}),
            )?,
            (Ok(kind), false) => output::print(format!("{file}: ok ({kind})"))?,
            (Err(error), false) => output::report(error),
        }
    }
    ensure!(
        faulty == 0,
        "{faulty} of {} files cannot be used",
        args.files.len()
    );
    Ok(())
}

/// The file's kind, if it is sound.
fn check(path: &Path) -> anyhow::Result<&'static str> {
    let document = read_document(path)?;
    let table: Table = document.parse()?;
    let terrain = table.get("terrain").and_then(toml::Value::as_table);
    let keys: Vec<_> = table
        .keys()
        .chain(terrain.into_iter().flat_map(Table::keys))
        .collect();
    // A misspelt key still counts, so that the error names the key that was meant.
    let likeness = |kind: &&Kind| {
        let edits = |key: &str| {
            kind.keys
                .iter()
                .map(|known| strsim::osa_distance(key, known))
                .min()
        };
        keys.iter()
            .filter_map(|key| 3_usize.checked_sub(edits(key)?))
            .sum::<usize>()
    };
    let kind = KINDS.iter().max_by_key(likeness).expect("there are kinds");
    (kind.check)(path, &document)?;
    Ok(kind.name)
}

fn check_settings<T: DeserializeOwned + Validate>(
    _: &Path,
    document: &Document,
) -> anyhow::Result<()> {
    let valid = document.parse::<T>()?.validate();
    Ok(valid.map_err(|error| document.locate(&error))?)
}

fn check_scenario(path: &Path, _: &Document) -> anyhow::Result<()> {
    let config = Config::default();
    ScenarioSource::read(Some(path))?.start(&config, settings(&config))?;
    Ok(())
}
