//! The scenario's behaviour files: listing them, checking a draft among them, and saving it.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{bail, ensure};
use cgf_sim::{Behaviors, Code, Refusal, Scenario};
use cgf_text::{Document, printable};
use serde::Deserialize;
use serde_json::{Value, json};
use toml_edit::DocumentMut;

use super::changes::Change;
use super::outline::Outline;
use crate::daemon::view::confine::inside;
use crate::storage::files::{read_document, write_whole};

const TEXT_BYTES_MAX: usize = 4 << 20;
const CHANGES_MAX: usize = 4_096;
const FINDINGS_MAX: usize = 100;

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
    /// The text that the file held when the page read it, or `None` for a new file.
    base: Option<String>,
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

    /// The scenario as it is now, and its behaviour files under the names that it gives them. A
    /// draft stands in for its file, or is added.
    fn read(&self, draft: Option<Document>) -> anyhow::Result<(Scenario, Vec<Document>)> {
        let (scenario, mut draft) = (Scenario::parse(&read_document(&self.scenario)?)?, draft);
        let mut documents = Vec::new();
        for file in scenario.behavior_files() {
            let name = file.to_string_lossy();
            documents.push(match draft.take_if(|it| it.name() == name) {
                Some(draft) => draft,
                None => {
                    let document = read_document(&self.folder.join(file))?;
                    Document::decode(&name, document.text().as_bytes())?
                }
            });
        }
        documents.extend(draft);
        Ok((scenario, documents))
    }

    /// Every file that the page may show, the built-in ones first, and the vocabulary.
    pub fn library(&self) -> Result<Value, Refusal> {
        let list = || {
            let (scenario, documents) = self.read(None)?;
            let row = |name: &str, text: &str, built_in: bool| json!({"name": name, "text": text, "builtIn": built_in, "tree": Outline::of(text).tree});
            let (own, outside): (Vec<_>, Vec<_>) = documents
                .iter()
                .partition(|it| inside(&self.folder, it.name().as_ref()).is_ok());
            let built_in = Behaviors::built_in().map(|(name, text)| row(name, text, true));
            let files = built_in.chain(own.iter().map(|it| row(it.name(), it.text(), false)));
            // The editor must open files that have mistakes, so the built-in vocabulary is used for
            // them.
            let behaviors = Behaviors::check(&documents, &scenario)
                .or_else(|_| Behaviors::check(&[], &scenario))?;
            Ok(json!({
                "folder": self.folder.to_string_lossy(), "files": files.collect::<Vec<_>>(),
                "outside": outside.iter().map(|it| it.name()).collect::<Vec<_>>(),
                "palette": behaviors.palette(),
            }))
        };
        list().map_err(refusal)
    }

    /// A draft after its changes: its text, its outline, and what is wrong with it.
    pub fn review(&self, draft: &Draft) -> Result<Value, Refusal> {
        let review = || {
            let document = self.decode(&draft.file, &draft.text)?;
            let document = self.decode(&draft.file, &changed(document.text(), &draft.changes)?)?;
            let (scenario, documents) = self.read(Some(document.clone()))?;
            let outline = Outline::of(document.text());
            let findings = Behaviors::review(&documents, &scenario).into_iter();
            let findings = findings.take(FINDINGS_MAX).map(|finding| {
                let mut row = json!(finding);
                if finding.file == draft.file {
                    row["path"] = outline.path_at(finding.line, finding.column).into();
                }
                row
            });
            Ok(json!({
                "text": document.text(), "tree": outline.tree, "starts": outline.starts(),
                "findings": findings.collect::<Vec<_>>(),
            }))
        };
        review().map_err(refusal)
    }

    /// Writes a draft that has no mistakes. A new file is also added to the scenario's list.
    pub fn save(&self, saving: &Saving) -> Result<Value, Refusal> {
        let _alone = self.saving.lock();
        let save = || {
            let (name, document) = (
                printable(&saving.file),
                self.decode(&saving.file, &saving.text)?,
            );
            let path = inside(&self.folder, saving.file.as_ref())?;
            let (scenario, documents) = self.read(Some(document.clone()))?;
            let is_listed = scenario.behavior_files().len() == documents.len();
            let now = path.exists().then(|| read_document(&path)).transpose()?;
            if now.is_some() && !is_listed {
                let reason =
                    format!("{name} exists, and is not one of the scenario's behaviour files");
                bail!(Refusal::of(Code::FileExists, reason));
            }
            if now.is_some_and(|now| Some(now.text()) != saving.base.as_deref()) {
                let reason = format!("{name} has been changed on disk since the page read it");
                bail!(Refusal::of(Code::Conflict, reason));
            }
            Behaviors::check(&documents, &scenario)?;
            let listing = (!is_listed)
                .then(|| self.listing(&saving.file))
                .transpose()?;
            rewrite(&path, document.text())?;
            listing
                .map(|(path, text)| rewrite(&path, &text))
                .transpose()?;
            Ok(json!({"file": path.to_string_lossy()}))
        };
        save().map_err(refusal)
    }

    /// The scenario's path, and its text with one more behaviour file.
    fn listing(&self, file: &str) -> anyhow::Result<(PathBuf, String)> {
        let path = inside(&self.folder, &self.scenario)?;
        let change = Change::append("behaviors", file);
        let text = changed(read_document(&path)?.text(), &[change])?;
        Scenario::parse(&Document::decode("the scenario", text.as_bytes())?)?;
        Ok((path, text))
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

fn changed(text: &str, changes: &[Change]) -> anyhow::Result<String> {
    if changes.is_empty() {
        return Ok(text.to_owned());
    }
    ensure!(
        changes.len() <= CHANGES_MAX,
        "that is more than {CHANGES_MAX} changes at once"
    );
    let mut document: DocumentMut = text.parse()?;
    if changes
        .iter()
        .try_for_each(|change| change.apply(&mut document))
        .is_none()
    {
        bail!("the file is laid out in a way that needs this change to be made in its text");
    }
    Ok(document.to_string())
}

/// Writes a file with the line ends and the permissions that it had.
fn rewrite(path: &Path, text: &str) -> anyhow::Result<()> {
    let permissions = path.metadata().map(|it| it.permissions());
    let old = std::fs::read(path).unwrap_or_default();
    let line_end = if old.windows(2).any(|it| it == b"\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    write_whole(path, text.replace('\n', line_end).as_bytes())?;
    // The text is safe by now, and some file systems have no permissions to set.
    let _ = permissions.and_then(|it| std::fs::set_permissions(path, it));
    Ok(())
}
