//! `save`: the scenario's own text, with what has changed since its start as it is now.

use std::path::Path;

use anyhow::{Context, bail};
use cgf_sim::internal::Laydown;
use cgf_sim::{Code, Refusal};
use cgf_terrain::Terrain;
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
    if folder_of(path).is_dir() {
        saved.start(&config, settings(&config)).context(UNSOUND)?;
    }
    if path.exists() {
        keep_apart(path, &saved.parts()?)?;
    }
    write_whole(path, text.as_bytes())?;
    Ok(written.dropped)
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
