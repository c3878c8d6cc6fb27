//! `check`: reads configurations, scenarios and behaviours as a node would, without running them.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use cgf_sim::{Behaviors, Scenario};
use cgf_text::{Document, printable};
use serde::de::DeserializeOwned;
use serde_json::json;
use toml::Table;

use super::gateway::GatewayConfig;
use crate::config::{Config, Validate};
use crate::exercise::{ScenarioSource, settings};
use crate::storage::files::{read_behaviors, read_document};
use crate::terminal::output;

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
    /// Checks one file. The third argument lists all the files that are being checked.
    check: fn(&Path, &Document, &[PathBuf]) -> anyhow::Result<()>,
}

/// A file that matches several kinds equally well is taken for the last of them.
const KINDS: &[Kind] = &[
    Kind {
        name: "behaviour",
        keys: &[
            "machine",
            "rules",
            "plans",
            "script",
            "inference",
            "net",
            "defaults",
            "descriptors",
            "variables",
            "blackboard",
            "messages",
        ],
        check: check_behavior,
    },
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
            "cot",
            "tacview",
            "cache",
            "height_offset",
        ],
        check: check_settings::<Config>,
    },
    Kind {
        name: "scenario",
        keys: &[
            "name",
            "seed",
            "type",
            "entity",
            "crowd",
            "unit",
            "template",
            "munition",
            "definitions",
            "obstacle",
            "order",
            "area",
            "behaviors",
            "file",
            "kind",
            "size",
        ],
        check: check_scenario,
    },
];

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut faulty = 0;
    for path in &args.files {
        let (result, file) = (check(path, &args.files), path.display().to_string());
        faulty += usize::from(result.is_err());
        match (&result, args.json) {
            (Ok(kind), true) => {
                output::print_json(&json!({"file": file, "ok": true, "kind": kind}))?
            }
            (Err(error), true) => output::print_json(
                &json!({"file": file, "ok": false, "error": format!("{error:#}")}),
            )?,
            (Ok(kind), false) => output::print(format!("{}: ok ({kind})", printable(&file)))?,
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

/// Checks a file, and returns the name of its kind.
fn check(path: &Path, all: &[PathBuf]) -> anyhow::Result<&'static str> {
    let document = read_document(path)?;
    let kind = kind_of(&document)?;
    (kind.check)(path, &document, all)?;
    Ok(kind.name)
}

fn kind_of(document: &Document) -> anyhow::Result<&'static Kind> {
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
                .map(|known| cgf_text::words::edits(key, known))
                .min()
        };
        keys.iter()
            .filter_map(|key| 3_usize.checked_sub(edits(key)?))
            .sum::<usize>()
    };
    Ok(KINDS.iter().max_by_key(likeness).expect("there are kinds"))
}

fn check_settings<T: DeserializeOwned + Validate>(
    _: &Path,
    document: &Document,
    _: &[PathBuf],
) -> anyhow::Result<()> {
    let valid = document.parse::<T>()?.validate();
    Ok(valid.map_err(|error| document.locate(&error))?)
}

fn check_scenario(path: &Path, _: &Document, _: &[PathBuf]) -> anyhow::Result<()> {
    let config = Config::default();
    let source = ScenarioSource::read(Some(path))?;
    without_warnings(&source.behaviors(&source.parse()?)?)?;
    source.start(&config, settings(&config))?;
    Ok(())
}

/// A behaviour file can use other files, and a scenario's areas. So it is checked with a scenario
/// among the files that names it, or else alone, or else with the other behaviour files.
fn check_behavior(path: &Path, _: &Document, all: &[PathBuf]) -> anyhow::Result<()> {
    let is_this = |other: &PathBuf| other.canonicalize().ok() == path.canonicalize().ok();
    for source in all
        .iter()
        .filter_map(|file| ScenarioSource::read(Some(file)).ok())
    {
        if let Ok(scenario) = source.parse()
            && source.behavior_paths(&scenario).iter().any(is_this)
        {
            return without_warnings(&source.behaviors(&scenario)?);
        }
    }
    let check = |files: &[PathBuf]| without_warnings(&read_behaviors(files, &Scenario::default())?);
    check(&[path.to_owned()]).or_else(|alone| {
        let is_behavior = |file: &&PathBuf| {
            read_document(file)
                .and_then(|it| kind_of(&it))
                .is_ok_and(|kind| kind.name == "behaviour")
        };
        check(&all.iter().filter(is_behavior).cloned().collect::<Vec<_>>()).map_err(|_| alone)
    })
}

fn without_warnings(behaviors: &Behaviors) -> anyhow::Result<()> {
    ensure!(
        behaviors.warnings().is_empty(),
        "{}",
        behaviors.warnings().join("\n")
    );
    Ok(())
}
