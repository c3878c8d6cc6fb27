//! Reading the files that users write, and writing files whole or not at all.

use std::fs::{File, Permissions};
use std::io::{BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cgf_sim::{Behaviors, Code, Refusal, Scenario};
use cgf_text::encoding::xml_as_unicode;
use cgf_text::{Document, printable};

/// One of the program's own binary formats.
struct StoredFormat {
    /// The bytes that a file starts with.
    magic: &'static [u8],
    /// What a message calls such a file.
    kind: &'static str,
    /// The option or command that reads it.
    reader: &'static str,
}

const JOURNAL_MAGIC: &[u8] = b"CGFJRNL\n";

const STORED_FORMATS: &[StoredFormat] = &[
    StoredFormat {
        magic: b"CGFT",
        kind: "a terrain database",
        reader: "`terrain info`, or a scenario's `terrain.file`",
    },
    StoredFormat {
        magic: b"CGFCHKP\n",
        kind: "a checkpoint",
        reader: "--restore",
    },
    StoredFormat {
        magic: JOURNAL_MAGIC,
        kind: "a journal",
        reader: "`simulate --journal`",
    },
];

fn stored_format(start: &[u8]) -> Option<&'static StoredFormat> {
    STORED_FORMATS
        .iter()
        .find(|format| start.starts_with(format.magic))
}

/// The first bytes of a regular file. Anything else has none.
fn first_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut start = Vec::new();
    if path.is_file()
        && let Ok(file) = File::open(path)
    {
        file.take(8).read_to_end(&mut start)?;
    }
    Ok(start)
}

pub fn is_journal(path: &Path) -> bool {
    first_bytes(path).is_ok_and(|start| start == JOURNAL_MAGIC)
}

/// Refuses to let some other output replace a terrain database, a checkpoint or a journal.
pub fn spare_stored(path: &Path) -> anyhow::Result<()> {
    stored_format(&first_bytes(path)?).map_or(Ok(()), |StoredFormat { kind, .. }| {
        bail!("it is {kind}, and would be lost")
    })
}

/// Renames a file that is about to be written again to `FILE.old`, unless it is empty.
pub fn keep_as_old(path: &Path) -> std::io::Result<()> {
    match std::fs::symlink_metadata(path) {
        Ok(old) if old.is_file() && old.len() > 0 => {
            std::fs::rename(path, path.with_added_extension("old"))
        }
        _ => Ok(()),
    }
}

/// Reads a TOML or CSV file, up to the limit on its size.
pub fn read_document(path: &Path) -> anyhow::Result<Document> {
    Ok(Document::decode(
        &path.display().to_string(),
        &read_bytes(path)?,
    )?)
}

/// Reads an XML file, in the encoding that it declares.
pub fn read_xml(path: &Path) -> anyhow::Result<Document> {
    let name = path.display().to_string();
    Ok(Document::decode(
        &name,
        &xml_as_unicode(&read_bytes(path)?),
    )?)
}

/// The bytes of a file that should be text, to one byte past the limit.
fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let (name, mut bytes) = (printable(&path.display().to_string()), Vec::new());
    File::open(path)
        .and_then(|file| {
            file.take(Document::BYTES_MAX as u64 + 1)
                .read_to_end(&mut bytes)
        })
        .with_context(|| format!("cannot read {name}"))?;
    if let Some(StoredFormat { kind, reader, .. }) = stored_format(&bytes) {
        bail!("{name} is {kind}, not text: it is for {reader}");
    }
    Ok(bytes)
}

/// The folder that a file is in, or is to be in.
pub fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    folder.unwrap_or(Path::new("."))
}

/// Writes a file under another name beside `path`, and renames it once it is complete.
pub fn write_whole(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let is_stored = stored_format(bytes).is_some();
    replace(path, is_stored, |out| Ok(out.write_all(bytes)?))
}

/// Like [`write_whole`], for content that is made a piece at a time.
pub fn write_whole_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    replace(path, false, fill)
}

/// Only a file in one of the stored formats may replace another.
fn replace(
    path: &Path,
    is_stored: bool,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let write = || -> anyhow::Result<()> {
        ensure!(path.is_file() || !path.exists(), "it is not a regular file");
        if !is_stored {
            spare_stored(path)?;
        }
        let file = temporary_beside(path)?;
        let mut out = BufWriter::new(file.as_file());
        fill(&mut out)?;
        out.into_inner().map_err(|it| it.into_error())?.sync_all()?;
        file.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A file that is removed when it is dropped, unless it has been renamed to `path`.
pub fn temporary_beside(path: &Path) -> std::io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder_of(path))
}

/// Reads and checks behaviour files that belong together.
pub fn read_behaviors(files: &[PathBuf], scenario: &Scenario) -> anyhow::Result<Behaviors> {
    let documents = files.iter().map(|path| read_document(path));
    Ok(Behaviors::check(
        &documents.collect::<anyhow::Result<Vec<_>>>()?,
        scenario,
    )?)
}

/// A file's fault as the refusal of a command.
pub fn bad_file(error: &anyhow::Error) -> Refusal {
    // A reply is one line, so the excerpts under the mistakes are left out.
    let message = format!("{error:#}");
    let mistakes: Vec<_> = message
        .lines()
        .filter(|line| !line.starts_with(' '))
        .collect();
    Refusal::of(Code::BadFile, mistakes.join("; "))
}
