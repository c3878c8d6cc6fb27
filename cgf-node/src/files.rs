//! Reading the files that users write, and writing files whole or not at all.

use std::collections::HashSet;
use std::fs::{File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cgf_sim::text::{Document, printable};
use cgf_sim::{Behaviors, Scenario};

use crate::output::Exit;

/// How the program's own binary files begin, what they are, and what takes them.
const STORED: [(&[u8], &str, &str); 3] = [
    (
        b"CGFT",
        "a terrain database",
        "`terrain info`, or a scenario's `terrain.file`",
    ),
    (b"CGFCHKP\n", "a checkpoint", "--restore"),
    (b"CGFJRNL\n", "a journal", "`simulate --journal`"),
];

fn stored_kind(start: &[u8]) -> Option<(&'static str, &'static str)> {
    let found = STORED.iter().find(|it| start.starts_with(it.0));
    found.map(|it| (it.1, it.2))
}

/// Refuses to let some other output replace a terrain database, a checkpoint or a journal.
pub fn spare_stored(path: &Path) -> anyhow::Result<()> {
    let mut start = Vec::new();
    if path.is_file()
        && let Ok(file) = File::open(path)
    {
        file.take(8).read_to_end(&mut start)?;
    }
    stored_kind(&start).map_or(Ok(()), |(kind, _)| bail!("it is {kind}, and would be lost"))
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
    if let Some((kind, taker)) = stored_kind(&bytes) {
        bail!("{} is {kind}, not text: it is for {taker}", path.display());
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
        if stored_kind(bytes).is_none() {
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

/// Refuses an output that is one of the inputs, under whatever name.
pub fn keep_apart<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
    let real = output.canonicalize().ok();
    for input in inputs {
        let reason = format!("that would overwrite {}, which is read", input.display());
        ensure!(
            real.is_none() || input.canonicalize().ok() != real,
            Exit::Usage(reason)
        );
    }
    Ok(())
}

/// Refuses two outputs of one name.
pub fn keep_distinct<'a>(outputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    let mut seen = HashSet::new();
    for path in outputs.into_iter().filter(|it| !it.starts_with("/dev")) {
        let reason = format!("{} is named for two recordings", path.display());
        ensure!(seen.insert(std::path::absolute(path)?), Exit::Usage(reason));
    }
    Ok(())
}

/// Refuses, before any work is done, to replace a file that has a key which this TOML lacks, down
/// to `depth` tables.
pub fn check_replaceable(path: &Path, text: &str, depth: usize) -> anyhow::Result<()> {
    let check = || {
        if !path.exists() {
            return Ok(folder_of(path).metadata().map(drop)?);
        }
        ensure!(path.is_file(), "it is not a regular file");
        let old = read_document(path).and_then(|it| Ok(it.parse::<toml::Table>()?));
        let old = old.ok().context("it exists, and is not TOML")?;
        match first_lost(&old, &text.parse()?, depth) {
            Some(key) => bail!(
                "it holds more than this writes: `{}` would be lost",
                printable(&key)
            ),
            None => Ok(()),
        }
    };
    check().with_context(|| format!("cannot write {}", path.display()))
}

fn first_lost(old: &toml::Table, new: &toml::Table, depth: usize) -> Option<String> {
    let deeper = depth.checked_sub(1)?;
    old.iter().find_map(|(key, old)| match new.get(key) {
        Some(new) => Some(format!(
            "{key}.{}",
            first_lost(old.as_table()?, new.as_table()?, deeper)?
        )),
        None => Some(key.clone()),
    })
}

/// Where a path from the folder really leads, if that is to a file in the folder or below it, and
/// not a hidden one. The file need not exist. `folder` is canonical.
pub fn within(folder: &Path, path: &Path) -> Option<PathBuf> {
    let is_plain = |path: &Path| {
        let is_visible = |part: Component| match part {
            Component::Normal(name) => !name.as_encoded_bytes().starts_with(b"."),
            _ => false,
        };
        path.strip_prefix(folder)
            .is_ok_and(|rest| rest.file_name().is_some() && rest.components().all(is_visible))
    };
    let resolve = |path: PathBuf| match path.symlink_metadata() {
        Ok(_) => path.canonicalize().ok().filter(|real| real.is_file()),
        Err(_) => Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)),
    };
    let written = Some(folder.join(path)).filter(|path| is_plain(path));
    written.and_then(resolve).filter(|real| is_plain(real))
}
