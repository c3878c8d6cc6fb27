//! The scenario's behaviour files: listing them, checking a draft among them, and saving it.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::ensure;
use cgf_sim::{Behaviors, Code, Refusal};
use cgf_text::{Document, printable};
use serde::Deserialize;
use serde_json::{Value, json};

use super::built_in::BUILT_INS;
use super::changes::{Change, changed};
use super::outline::Outline;
use super::project::Project;
use super::writing::write_together;
use crate::daemon::view::confine::inside;

const TEXT_BYTES_MAX: usize = 4 << 20;
const FINDINGS_MAX: usize = 100;
/// The most mistakes that a refusal names.
const MISTAKES_MAX: usize = 10;

/// A file as the page has it, and what to change in it.
#[derive(Deserialize)]
pub struct Draft {
    file: String,
    text: String,
    #[serde(default)]
    changes: Vec<Change>,
}

#[derive(Deserialize)]
pub struct Saving {
    file: String,
    text: String,
    /// The text that the file held when the page read it.
    #[serde(default)]
    base: String,
}

pub struct Workspace {
    folder: PathBuf,
    scenario: PathBuf,
    /// This lock is held from checking a file until it is written.
    saving: Mutex<()>,
}

fn refusal(error: anyhow::Error) -> Refusal {
    error
        .downcast()
        .unwrap_or_else(|error| Refusal::of(Code::BadFile, format!("{error:#}")))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

impl Workspace {
    pub fn new(folder: &Path, scenario: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            scenario: folder.join(scenario.file_name().unwrap_or_default()),
            saving: Mutex::default(),
        }
    }

    fn read(&self) -> anyhow::Result<Project> {
        Project::read(&self.folder, &self.scenario)
    }

    /// The scenario's files that the page may show, the built-in behaviours, and the vocabulary.
    pub fn library(&self) -> Result<Value, Refusal> {
        let list = || {
            let Project {
                scenario, files, ..
            } = self.read()?;
            let (own, outside): (Vec<_>, Vec<_>) = files
                .iter()
                .partition(|it| inside(&self.folder, it.name().as_ref()).is_ok());
            let own = own.iter().map(|file| {
                json!({
                    "name": file.name(), "text": file.text(), "tree": Outline::of(file.text()).tree,
                    "isMissing": !self.folder.join(file.name()).exists(),
                })
            });
            let built_ins = BUILT_INS.iter().map(|it| {
                json!({
                    "name": it.name, "text": it.text, "tree": Outline::of(&it.text).tree,
                    "origin": it.origin, "shift": it.shift,
                })
            });
            // The editor must open files that have mistakes, so the built-in vocabulary is used for
            // them.
            let behaviors = Behaviors::check(&files, &scenario)
                .or_else(|_| Behaviors::check(&[], &scenario))?;
            Ok(json!({
                "files": own.collect::<Vec<_>>(), "builtIns": built_ins.collect::<Vec<_>>(),
                "outside": outside.iter().map(|it| it.name()).collect::<Vec<_>>(),
                "palette": behaviors.palette(),
            }))
        };
        list().map_err(refusal)
    }

    /// A draft after its changes: its text, its outline, what is wrong with it, and the other files
    /// that saving it would change.
    pub fn review(&self, draft: &Draft) -> Result<Value, Refusal> {
        let review = || {
            let document = self.decode(&draft.file, &draft.text)?;
            let document = self.decode(&draft.file, &changed(document.text(), &draft.changes)?)?;
            let before = self.read()?;
            let after = before.with(&document)?;
            let outline = Outline::of(document.text());
            let remarks = after.remarks(&before).into_iter();
            let remarks = remarks.filter(|it| it.fatal || it.file == draft.file);
            let findings = remarks.take(FINDINGS_MAX).map(|remark| {
                let mut row = json!(remark);
                if remark.file == draft.file {
                    row["path"] = outline.path_at(remark.line, remark.column).into();
                }
                row
            });
            let followers = followers(&before, &after, &draft.file).map(Document::name);
            Ok(json!({
                "text": document.text(), "tree": outline.tree, "starts": outline.starts(),
                "findings": findings.collect::<Vec<_>>(), "followers": followers.collect::<Vec<_>>(),
            }))
        };
        review().map_err(refusal)
    }

    /// Writes a draft that has no mistakes and lets the scenario start, and the files that follow its
    /// renames. A new file is added to the scenario's list, and one that is left empty is removed.
    pub fn save(&self, saving: &Saving) -> Result<Value, Refusal> {
        let _alone = self.saving.lock();
        let save = || {
            let document = self.decode(&saving.file, &saving.text)?;
            let path = inside(&self.folder, saving.file.as_ref())?;
            let before = self.read()?;
            if path.exists() {
                saving.may_replace(before.file(&saving.file))?;
            }
            let mut after = before.with(&document)?;
            self.vet(&before, &after)?;
            let is_kept = !Outline::of(document.text()).is_empty();
            after.list(&saving.file, is_kept)?;
            let mut writes = vec![(path.clone(), is_kept.then(|| document.text()))];
            for file in followers(&before, &after, &saving.file) {
                writes.push((
                    inside(&self.folder, file.name().as_ref())?,
                    Some(file.text()),
                ));
            }
            write_together(&writes)?;
            Ok(json!({"file": path.to_string_lossy(), "isRemoved": !is_kept}))
        };
        save().map_err(refusal)
    }

    fn vet(&self, before: &Project, after: &Project) -> anyhow::Result<()> {
        let mistakes = after.remarks(before).into_iter().filter(|it| it.fatal);
        let mistakes: Vec<_> = mistakes
            .take(MISTAKES_MAX)
            .map(|it| format!("{}:{}:{}: {}", it.file, it.line, it.column, it.message))
            .collect();
        ensure!(mistakes.is_empty(), "{}", mistakes.join("\n"));
        match after.try_start(&self.scenario) {
            // A scenario that has faults of its own must not stop the work on its behaviours.
            Err(error) if before.try_start(&self.scenario).is_ok() => {
                Err(error.context("the scenario would no longer start"))
            }
            _ => Ok(()),
        }
    }

    fn decode(&self, file: &str, text: &str) -> anyhow::Result<Document> {
        inside(&self.folder, file.as_ref())?;
        ensure!(
            has_extension(file.as_ref(), "toml"),
            "a behaviour file's name ends in .toml"
        );
        ensure!(
            text.len() <= TEXT_BYTES_MAX,
            "a behaviour file is at most 4 MiB"
        );
        Ok(Document::decode(file, text.as_bytes())?)
    }

    /// A scenario, a behaviour file or a picture.
    pub fn download(&self, name: &Path) -> Result<Vec<u8>, Refusal> {
        let read = || {
            let path = inside(&self.folder, name)?;
            let is_ours = has_extension(&path, "toml") || has_extension(&path, "png");
            let is_small = path.metadata()?.len() <= Document::BYTES_MAX as u64;
            ensure!(
                is_ours && is_small,
                "only .toml and .png files up to 64 MiB are served"
            );
            Ok(std::fs::read(path)?)
        };
        read().map_err(refusal)
    }
}

impl Saving {
    /// Checks a file that exists. The same save may come twice, if its first answer was lost.
    fn may_replace(&self, listed: Option<&Document>) -> Result<(), Refusal> {
        let name = printable(&self.file);
        match listed.map(Document::text) {
            Some(now) if now == self.base || now == self.text => Ok(()),
            Some(_) => Err(Refusal::of(
                Code::Conflict,
                format!("{name} has been changed on disk since the page read it"),
            )),
            None => Err(Refusal::of(
                Code::FileExists,
                format!("{name} exists, and is not one of the scenario's behaviour files"),
            )),
        }
    }
}

/// The files that differ, apart from the draft's own. The scenario comes last.
fn followers<'a>(
    before: &'a Project,
    after: &'a Project,
    draft: &'a str,
) -> impl Iterator<Item = &'a Document> {
    let pairs = before.files.iter().zip(&after.files);
    pairs
        .chain([(&before.document, &after.document)])
        .filter(move |(old, new)| old.text() != new.text() && new.name() != draft)
        .map(|(_, new)| new)
}
