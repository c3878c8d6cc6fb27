//! Reading the files that users write, and writing files whole or not at all.

use std::fs::{File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use cgf_sim::text::Document;
use cgf_sim::{Behaviors, Scenario};

use crate::output::Exit;

/// Reads a TOML file, up to the limit on its size.
pub fn read_document(path: &Path) -> anyhow::Result<Document> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| {
            file.take(Document::BYTES_MAX as u64 + 1)
                .read_to_end(&mut bytes)
        })
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Document::decode(&path.display().to_string(), &bytes)?)
}

/// Writes a file under another name beside `path`, and renames it once it is complete.
pub fn write_whole(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().filter(|folder| *folder != Path::new(""));
        let mut file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder.unwrap_or(Path::new(".")))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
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

/// Refuses, before any work is done, to replace a file that holds more than this generated table.
pub fn check_replaceable(path: &Path, table: &str) -> anyhow::Result<()> {
    let check = || {
        if !path.exists() {
            let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
            return Ok(folder.metadata().map(drop)?);
        }
        ensure!(path.is_file(), "it is not a regular file");
        let old = read_document(path).and_then(|it| Ok(it.parse::<toml::Table>()?));
        let is_generated =
            old.is_ok_and(|it| it.keys().all(|key| key == table || key == "version"));
        ensure!(is_generated, "it exists, and holds more than `[{table}]`");
        Ok(())
    };
    check().with_context(|| format!("cannot write {}", path.display()))
}
