//! A scenario and its behaviour files, as they are on disk or as a draft would leave them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use cgf_sim::{Behaviors, Scenario, Simulation};
use cgf_terrain::CacheBudget;
use cgf_text::{Document, Position};
use serde::Serialize;
use serde_json::Value;

use super::built_in::is_built_in;
use super::changes::{Change, changed, with_new_names};
use super::mentions;
use super::outline::{KINDS, Outline};
use crate::config::Config;
use crate::exercise::{ScenarioSource, settings};
use crate::storage::files::read_document;

#[derive(Clone)]
pub(super) struct Project {
    /// The scenario's file.
    pub document: Document,
    pub scenario: Scenario,
    /// Under the names that the scenario gives them. One that does not exist is empty.
    pub files: Vec<Document>,
}

/// A mistake, or a warning.
#[derive(Serialize)]
pub(super) struct Remark {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
    /// Whether it stops a save.
    pub fatal: bool,
}

impl Remark {
    fn new(file: &Document, offset: usize, message: String, fatal: bool) -> Self {
        let Position { line, column } = Position::of(file.text(), offset);
        Self {
            file: file.name().to_owned(),
            line,
            column,
            message,
            fatal,
        }
    }
}

fn rewritten(file: &Document, text: &str) -> anyhow::Result<Document> {
    Ok(Document::decode(file.name(), text.as_bytes())?)
}

/// The behaviours that a file defines, and does not only add variants to.
fn defined(tree: &Value) -> impl Iterator<Item = (&str, &String, &Value)> {
    KINDS.into_iter().flat_map(move |kind| {
        let tables = tree[kind].as_object().into_iter().flatten();
        tables
            .filter(|(_, body)| !body.as_object().is_some_and(|it| it.keys().eq(["variant"])))
            .map(move |(name, body)| (kind, name, body))
    })
}

/// One name or a list of them, in lower case.
fn names(value: &Value) -> impl Iterator<Item = String> {
    let items = value.as_array().into_iter().flatten().chain([value]);
    items.filter_map(|name| Some(name.as_str()?.trim().to_lowercase()))
}

impl Project {
    pub fn read(folder: &Path, scenario: &Path) -> anyhow::Result<Self> {
        let named = |name: &Path, path: &Path| {
            let file = path.exists().then(|| read_document(path)).transpose()?;
            let text = file.as_ref().map_or("", Document::text);
            anyhow::Ok(Document::decode(&name.to_string_lossy(), text.as_bytes())?)
        };
        let name = scenario.file_name().unwrap_or_default().to_string_lossy();
        let document = Document::decode(&name, read_document(scenario)?.text().as_bytes())?;
        let scenario = Scenario::parse(&document)?;
        let files = scenario.behavior_files().iter();
        Ok(Self {
            files: files
                .map(|name| named(name, &folder.join(name)))
                .collect::<Result<_, _>>()?,
            document,
            scenario,
        })
    }

    pub fn file(&self, name: &str) -> Option<&Document> {
        self.files.iter().find(|file| file.name() == name)
    }

    fn behaviors(&self) -> BTreeSet<String> {
        let mut all = BTreeSet::new();
        for file in &self.files {
            let tree = Outline::of(file.text()).tree;
            all.extend(defined(&tree).map(|(_, name, _)| name.clone()));
        }
        all
    }

    /// With a draft in its file's place, or added. If the draft renames a behaviour, the scenario
    /// and the other files use the new name.
    pub fn with(&self, draft: &Document) -> anyhow::Result<Self> {
        let mut after = self.clone();
        match after.files.iter_mut().find(|it| it.name() == draft.name()) {
            Some(file) => *file = draft.clone(),
            None => after.files.push(draft.clone()),
        }
        let gone = &self.behaviors() - &after.behaviors();
        let tree = Outline::of(draft.text()).tree;
        let new_names: BTreeMap<_, _> = defined(&tree)
            .flat_map(|(_, new, body)| names(&body["formerly"]).map(move |old| (old, new.clone())))
            .filter(|(old, _)| gone.contains(old))
            .collect();
        if new_names.is_empty() {
            return Ok(after);
        }
        for file in after.files.iter_mut() {
            if file.name() != draft.name() {
                *file = rewritten(file, &with_new_names(file.text(), &new_names)?)?;
            }
        }
        let text = self.document.text();
        after.set_scenario(&mentions::renamed(
            text,
            mentions::in_scenario(text),
            &new_names,
        ))?;
        Ok(after)
    }

    fn set_scenario(&mut self, text: &str) -> anyhow::Result<()> {
        self.document = rewritten(&self.document, text)?;
        self.scenario = Scenario::parse(&self.document)?;
        Ok(())
    }

    /// Puts a file on the scenario's list, or takes it off.
    pub fn list(&mut self, name: &str, is_wanted: bool) -> anyhow::Result<()> {
        let mut listed = self.scenario.behavior_files().iter();
        let change = match listed.position(|file| file.as_os_str() == name) {
            None if is_wanted => Change::append("behaviors", name),
            Some(index) if !is_wanted => Change::remove("behaviors", index),
            _ => return Ok(()),
        };
        self.set_scenario(&changed(self.document.text(), &[change])?)
    }

    /// The mistakes and warnings in the files, and the users of behaviours that were there before.
    pub fn remarks(&self, before: &Self) -> Vec<Remark> {
        let findings = Behaviors::review(&self.files, &self.scenario).into_iter();
        let mut remarks: Vec<_> = findings
            .map(|finding| Remark {
                file: finding.file,
                line: finding.line,
                column: finding.column,
                message: finding.message,
                fatal: finding.fatal,
            })
            .collect();
        let places: BTreeSet<_> = remarks
            .iter()
            .filter(|it| it.fatal)
            .map(|it| (it.file.clone(), it.line))
            .collect();
        let users = self.abandoned_users(before).into_iter();
        remarks.extend(users.filter(|it| !places.contains(&(it.file.clone(), it.line))));
        remarks.extend(self.files.iter().flat_map(taken_names));
        remarks
    }

    fn abandoned_users(&self, before: &Self) -> Vec<Remark> {
        const USERS_MAX: usize = 100;
        let mut gone = &before.behaviors() - &self.behaviors();
        gone.retain(|name| !is_built_in(name));
        // A file that is not TOML still has its behaviours, once it is mended.
        let is_broken = |file: &Document| Outline::of(file.text()).tree.is_null();
        if gone.is_empty() || self.files.iter().any(is_broken) {
            return Vec::new();
        }
        let files = self.files.iter();
        let files = files.map(|file| (file, mentions::in_behaviors(file.text())));
        let scenario = (&self.document, mentions::in_scenario(self.document.text()));
        let users = files.chain([scenario]).flat_map(|(file, mut mentions)| {
            mentions.retain(|(_, name)| gone.contains(name));
            mentions.sort();
            mentions.into_iter().map(move |(at, name)| {
                Remark::new(file, at, format!("`{name}` is still used here"), true)
            })
        });
        users.take(USERS_MAX).collect()
    }

    /// Whether a node could start from these files, if the scenario's file were at this path.
    pub fn try_start(&self, path: &Path) -> anyhow::Result<()> {
        let source = ScenarioSource::built_in(self.document.name(), self.document.text())?;
        let (source, config) = (source.copied_to(path), Config::default());
        let mut scenario = source.parse()?;
        scenario.set_behaviors(Behaviors::check(&self.files, &scenario)?);
        let terrain = source.terrain(&scenario, CacheBudget::Bytes(config.terrain.cache))?;
        let started = Simulation::new(scenario, terrain, settings(&config));
        Ok(started.map(drop).map_err(|it| self.document.locate(&it))?)
    }
}

/// Warnings about behaviours that have a built-in one's name, unless the file says that they do.
fn taken_names(file: &Document) -> Vec<Remark> {
    let outline = Outline::of(file.text());
    let meant: Vec<_> = names(&outline.tree["overrides"]).collect();
    defined(&outline.tree)
        .filter(|(_, name, _)| is_built_in(name) && !meant.contains(name))
        .map(|(kind, name, _)| {
            let message = format!(
                "`{name}` takes the place of the built-in behaviour; rename it, or put \
                 `overrides = [\"{name}\"]` at the top of the file"
            );
            Remark::new(file, outline.offset_of(kind, name), message, false)
        })
        .collect()
}
