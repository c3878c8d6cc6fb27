//! `save`: the scenario's own text, with its forces and orders as they are now.

use std::path::Path;

use anyhow::{bail, ensure};
use cgf_sim::{Code, Refusal};
use cgf_text::Document;
use toml_edit::{DocumentMut, Value};

use super::editor::spelling;
use crate::exercise::ScenarioSource;
use crate::storage::files::{folder_of, read_document, write_whole};

/// The keys that a laydown stands in for.
const REPLACED: [&str; 6] = ["application", "defined", "entity", "crowd", "unit", "order"];

pub fn save(
    source: &ScenarioSource,
    mut now: toml::Table,
    path: &Path,
    replace: bool,
) -> anyhow::Result<()> {
    if !replace && path.exists() {
        let reason = format!("{} exists; add `replace` to write over it", path.display());
        bail!(Refusal::of(Code::FileExists, reason));
    }
    let tables: toml::Table = REPLACED
        .iter()
        .filter_map(|key| now.remove_entry(*key))
        .collect();
    let mut scenario = setting(source, now)?;
    let (home, there) = (
        source.real_folder().ok(),
        folder_of(path).canonicalize().ok(),
    );
    if let Some(home) = home.filter(|home| Some(home) != there.as_ref()) {
        anchor_paths(&mut scenario, &home);
    }
    let text = format!(
        "{}\n\n{}",
        scenario.to_string().trim_end(),
        toml::to_string(&tables)?
    );
    ensure!(
        text.len() <= Document::BYTES_MAX,
        "the scenario would be larger than the limit of 64 MiB"
    );
    write_whole(path, text.trim_start().as_bytes())
}

/// The scenario's text without the replaced keys. `running` holds the running scenario's other
/// keys.
fn setting(source: &ScenarioSource, running: toml::Table) -> anyhow::Result<DocumentMut> {
    let mut started = toml::Table::try_from(source.parse()?)?;
    started.retain(|key, _| !REPLACED.contains(&key));
    // A checkpoint can bring a scenario of its own, or be from before the editor added files.
    let files = |table: &toml::Table| table.get("behaviors").and_then(|it| it.as_array()).cloned();
    let [ours, theirs] = [&started, &running].map(|it| files(it).unwrap_or_default());
    let mut rest = running.clone();
    started.remove("behaviors");
    rest.remove("behaviors");
    if started != rest || !ours.starts_with(&theirs) {
        return Ok(toml::to_string(&running)?.parse()?);
    }
    let mut scenario: DocumentMut = source.document().text().parse()?;
    scenario.retain(|key, _| !REPLACED.contains(&key.trim().to_lowercase().as_str()));
    // The editor may have added behaviour files since the start.
    if let Some(file) = source.path() {
        let now: DocumentMut = read_document(file)?.text().parse()?;
        if let Some(files) = now.get(&spelling(now.as_table(), "behaviors")) {
            let key = spelling(scenario.as_table(), "behaviors");
            scenario[&key] = files.clone();
        }
    }
    Ok(scenario)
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
