//! `save`: the scenario's own text, with what has changed since its start as it is now.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail};
use cgf_sim::internal::Laydown;
use cgf_sim::{Code, EventKind, Refusal, Simulation};
use cgf_terrain::Terrain;
use cgf_text::words::quoted;
use toml_edit::{DocumentMut, Item, Value};

use super::editor::spelling;
use crate::config::Config;
use crate::exercise::{ScenarioSource, settings};
use crate::storage::files::{folder_of, read_document, write_whole};
use crate::storage::overwriting::keep_apart;

/// The lists of tables that are written after the scenario's own text, in this order.
const LISTS: [&str; 9] = [
    "munition",
    "type",
    "template",
    "area",
    "obstacle",
    "minefield",
    "unit",
    "entity",
    "order",
];
const EARLY_ENDS_MAX: usize = 100;
const UNSOUND: &str = "nothing was saved, as the scenario would not start";

/// Writes the scenario once it has been seen to start, and says what it lacks.
pub fn save(
    source: &ScenarioSource,
    laydown: Laydown,
    terrain: &Terrain,
    (path, replace): (&Path, bool),
) -> anyhow::Result<Vec<String>> {
    if !replace && path.exists() {
        let reason = format!("{} exists; add `replace` to write over it", path.display());
        bail!(Refusal::of(Code::FileExists, reason));
    }
    let written = laydown.write(terrain);
    written.fault.map_or(Ok(()), Err).context(UNSOUND)?;
    let text = text(source, written.table, path)?;
    let saved = ScenarioSource::built_in(&path.to_string_lossy(), &text).context(UNSOUND)?;
    let (saved, config) = (saved.copied_to(path), Config::default());
    let mut dropped = written.dropped;
    if folder_of(path).is_dir() {
        let simulation = saved.start(&config, settings(&config)).context(UNSOUND)?;
        dropped.extend(early_ends(simulation));
    }
    if path.exists() {
        keep_apart(path, &saved.parts()?)?;
    }
    write_whole(path, text.as_bytes())?;
    Ok(dropped)
}

/// A sentence for each order that fails or is cancelled in the scenario's first instant.
fn early_ends(mut simulation: Simulation) -> Vec<String> {
    while !simulation.advance(Duration::ZERO) {
        while simulation.poll_datagram().is_some() {}
        while simulation.poll_reply().is_some() {}
    }
    let events = std::iter::from_fn(|| simulation.poll_event());
    let ends =
        events.filter(|it| matches!(it.kind(), Some(EventKind::Failed | EventKind::Cancelled)));
    let sentences = ends.filter_map(|end| {
        let reason = end.details.get("reason").and_then(|it| it.as_str());
        let (name, reason) = (quoted(&end.entity?), reason.unwrap_or("it is cancelled"));
        Some(format!("An order of {name} ends at the start: {reason}."))
    });
    sentences.take(EARLY_ENDS_MAX).collect()
}

/// The scenario's text, in which each key that has another value in `now` has that value.
fn text(source: &ScenarioSource, mut now: toml::Table, path: &Path) -> anyhow::Result<String> {
    let started = source.parse()?.to_table();
    let mut scenario: DocumentMut = source.document().text().parse()?;
    // The editor may have changed the list of behaviour files. A checkpoint can bring its own list.
    let files = |table: &toml::Table| table.get("behaviors")?.as_array().cloned();
    let [ours, theirs] = [&started, &now].map(|it| files(it).unwrap_or_default());
    if let Some(file) = source.path().filter(|_| ours.starts_with(&theirs)) {
        let on_disk = read_document(file)?.parse::<toml::Table>()?;
        now.remove("behaviors");
        now.extend(files(&on_disk).map(|files| ("behaviors".to_owned(), files.into())));
    }
    scenario.retain(|key, _| {
        let key = key.trim().to_lowercase();
        let is_list = LISTS.contains(&&*key) || key == "crowd";
        now.get(&key) == started.get(&key) || !is_list && now.contains_key(&key)
    });
    now.retain(|key, value| started.get(key) != Some(value));
    let mut lists = String::new();
    for list in LISTS.iter().filter_map(|key| now.remove_entry(*key)) {
        lists += &format!("\n{}", toml::to_string(&toml::Table::from_iter([list]))?);
    }
    for (key, item) in toml::to_string(&now)?.parse::<DocumentMut>()?.iter() {
        let key = spelling(scenario.as_table(), key);
        scenario[&key] = Item::clone(item);
    }
    let (home, there) = (source.real_folder(), folder_of(path).canonicalize().ok());
    if let Some(home) = home.ok().filter(|home| Some(home) != there.as_ref()) {
        anchor_paths(&mut scenario, &home);
    }
    Ok(format!("{}\n{lists}", scenario.to_string().trim()))
}

/// Makes the paths in a scenario absolute, for a copy that goes to another folder.
fn anchor_paths(scenario: &mut DocumentMut, home: &Path) {
    let anchor = |value: &mut Value| {
        if let Some(path) = value.as_str().map(|path| home.join(path)) {
            *value = path.to_string_lossy().as_ref().into();
        }
    };
    for key in ["behaviors", "definitions"] {
        let key = spelling(scenario.as_table(), key);
        let files = scenario.get_mut(&key).and_then(|it| it.as_array_mut());
        files
            .into_iter()
            .flat_map(|it| it.iter_mut())
            .for_each(anchor);
    }
    let key = spelling(scenario.as_table(), "terrain");
    if let Some(terrain) = scenario.get_mut(&key).and_then(|it| it.as_table_like_mut()) {
        let key = spelling(terrain, "file");
        terrain
            .get_mut(&key)
            .and_then(|it| it.as_value_mut())
            .map(anchor);
    }
}
