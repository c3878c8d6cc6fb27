//! What an output may not replace, and where it may not go.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cgf_text::printable;

use super::files::{folder_of, read_document};
use crate::terminal::output::Exit;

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

/// Refuses two outputs that have the same path.
pub fn keep_distinct<'a>(outputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    let mut seen = HashSet::new();
    for path in outputs.into_iter().filter(|it| !it.starts_with("/dev")) {
        let reason = format!("{} is named for two recordings", path.display());
        ensure!(seen.insert(std::path::absolute(path)?), Exit::Usage(reason));
    }
    Ok(())
}

/// Refuses to replace a TOML file with `text` if the file has a key that `text` lacks, down to
/// `depth` tables. Call this before any slow work.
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

/// Resolves a path from `folder`, which must be canonical. Returns `None` unless the path leads to
/// a file that is in or below the folder, and is not hidden. The file need not exist.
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
