//! A scenario with some of its values, or of its behaviours' defaults, changed.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use cgf_sim::{Behaviors, Scenario};
use cgf_text::{Document, printable};
use toml::{Table, Value};

use crate::exercise::ScenarioSource;
use crate::storage::files::read_document;

/// A key such as `crowd.T.count` or `wander.reach`, and its value as it was typed.
pub type Change = (String, String);

/// A scenario's files, read once, so that editing them does not disturb the runs.
pub struct Original {
    document: Document,
    definitions: Vec<Document>,
    behaviors: Vec<Document>,
}

impl Original {
    pub fn read(source: &ScenarioSource) -> anyhow::Result<Self> {
        let scenario = source.parse()?;
        let read = |files: &[PathBuf]| {
            let documents = files
                .iter()
                .map(|it| read_document(&source.folder().join(it)));
            documents.collect::<anyhow::Result<_>>()
        };
        Ok(Self {
            document: source.document().clone(),
            definitions: read(scenario.definition_files())?,
            behaviors: read(scenario.behavior_files())?,
        })
    }

    /// The text of each file.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.document)
            .chain(&self.definitions)
            .chain(&self.behaviors)
            .map(Document::text)
    }

    /// The scenario with these changes, and the behaviours that have been set in it.
    pub fn with(&self, changes: &[Change]) -> anyhow::Result<(Scenario, Behaviors)> {
        let (mut tables, mut defaults) = (self.document.parse::<Table>()?, Vec::new());
        for (key, text) in changes {
            let value = text.parse().unwrap_or_else(|_| Value::from(text.as_str()));
            let steps: Vec<_> = key
                .split(['.', '[', ']'])
                .filter(|it| !it.is_empty())
                .collect();
            match steps[..] {
                [behavior, parameter] if behavior != "terrain" => {
                    defaults.push((behavior, parameter, value))
                }
                _ => set(&mut tables, &steps, value)
                    .with_context(|| format!("cannot vary `{}`", printable(key)))?,
            }
        }
        let mut scenario = match defaults.len() == changes.len() {
            true => Scenario::parse(&self.document)?,
            false => Scenario::parse(&Document::decode(
                "the changed scenario",
                tables.to_string().as_bytes(),
            )?)?,
        };
        for document in &self.definitions {
            scenario.add_definitions(document)?;
        }
        let mut documents = self.behaviors.clone();
        if !defaults.is_empty() {
            documents.push(Document::decode(
                "the changed defaults",
                defaults_file(defaults).as_bytes(),
            )?);
        }
        let behaviors = Behaviors::check(&documents, &scenario)?;
        scenario.set_behaviors(behaviors.clone());
        Ok((scenario, behaviors))
    }
}

/// A behaviour file that gives parameters of behaviours these defaults.
pub fn defaults_file<'a>(defaults: impl IntoIterator<Item = (&'a str, &'a str, Value)>) -> String {
    let mut behaviors = std::collections::BTreeMap::<_, Table>::new();
    for (behavior, parameter, value) in defaults {
        behaviors
            .entry(behavior)
            .or_default()
            .insert(parameter.to_owned(), value);
    }
    let behaviors = behaviors
        .into_iter()
        .map(|(name, it)| (name.to_owned(), it.into()));
    let file = Table::from_iter([("defaults".to_owned(), Value::Table(behaviors.collect()))]);
    format!("version = 1\n\n{file}")
}

/// Sets `KEY`, `terrain.KEY`, or `TABLE.WHICH.KEY` in the entry that has that name, prefix or index.
fn set(scenario: &mut Table, steps: &[&str], value: Value) -> anyhow::Result<()> {
    let (entry, key) = match *steps {
        ["behaviors" | "definitions"] => bail!("run one batch for each set of files"),
        [key] => {
            scenario.insert(key.to_owned(), value);
            return Ok(());
        }
        ["terrain", key] => (
            scenario.entry("terrain").or_insert(Table::new().into()),
            key,
        ),
        [table, which, key] => {
            let entries = scenario.entry(table).or_insert(Value::Array(Vec::new()));
            let entries = entries
                .as_array_mut()
                .context("the scenario has no such list")?;
            let is_named = |entry: &Value| {
                let name = entry
                    .get("name")
                    .or(entry.get("prefix"))
                    .and_then(Value::as_str);
                name.is_some_and(|name| name.trim().to_lowercase() == which)
            };
            let found = entries.iter().position(is_named).or(which.parse().ok());
            if found.is_none() && ["type", "munition"].contains(&table) {
                // An entry with a built-in name changes the built-in definition of that name.
                entries.push(Table::from_iter([("name".to_owned(), which.into())]).into());
            } else {
                let (table, which) = (printable(table), printable(which));
                ensure!(
                    found.is_some_and(|it| it < entries.len()),
                    "the scenario has no {table} `{which}`"
                );
            }
            let last = entries.len() - 1;
            (&mut entries[found.unwrap_or(last)], key)
        }
        _ => bail!(
            "write BEHAVIOR.PARAMETER, KEY, terrain.KEY, or TABLE.NAME.KEY as in crowd.T.count"
        ),
    };
    let entry = entry.as_table_mut().context("that is not a table")?;
    entry.insert(key.to_owned(), value);
    Ok(())
}
