//! Reading the files that users write, and writing files whole or not at all.

use std::fs::{File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cgf_sim::{Behaviors, Scenario};
use cgf_text::Document;

/// One of the program's own binary formats.
struct StoredFormat {
    /// The bytes that a file starts with.
    magic: &'static [u8],
    /// What a message calls such a file.
    kind: &'static str,
    /// The option or command that reads it.
    reader: &'static str,
}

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
        magic: b"CGFJRNL\n",
        kind: "a journal",
        reader: "`simulate --journal`",
    },
];

fn stored_format(start: &[u8]) -> Option<&'static StoredFormat> {
    STORED_FORMATS
        .iter()
        .find(|format| start.starts_with(format.magic))
}

/// Refuses to let some other output replace a terrain database, a checkpoint or a journal.
pub fn spare_stored(path: &Path) -> anyhow::Result<()> {
    let mut start = Vec::new();
    if path.is_file()
        && let Ok(file) = File::open(path)
    {
        file.take(8).read_to_end(&mut start)?;
    }
    stored_format(&start).map_or(Ok(()), |StoredFormat { kind, .. }| {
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

/// Reads a TOML file, up to the limit on its size.
pub fn read_document(path: &Path) -> anyhow::Result<Document> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| {
            file.take(Document::BYTES_MAX as u64 + 1)
                .read_to_end(&mut bytes)
        })
        .with_context(|| format!("cannot read {}", path.display()))?;
    if let Some(StoredFormat { kind, reader, .. }) = stored_format(&bytes) {
        bail!("{} is {kind}, not text: it is for {reader}", path.display());
    }
    Ok(Document::decode(&path.display().to_string(), &bytes)?)
}

/// The folder that a file is in, or is to be in.
pub fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    folder.unwrap_or(Path::new("."))
}

/// Writes a file under another name beside `path`, and renames it once it is complete.
pub fn write_whole(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = || -> anyhow::Result<()> {
        ensure!(path.is_file() || !path.exists(), "it is not a regular file");
        if stored_format(bytes).is_none() {
            spare_stored(path)?;
        }
        let mut file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder_of(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Reads and checks behaviour files that belong together.
pub fn read_behaviors(files: &[PathBuf], scenario: &Scenario) -> anyhow::Result<Behaviors> {
    let documents = files.iter().map(|path| read_document(path));
    Ok(Behaviors::check(
        &documents.collect::<anyhow::Result<Vec<_>>>()?,
        scenario,
    )?)
}
