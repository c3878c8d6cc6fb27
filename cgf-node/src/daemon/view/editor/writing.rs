//! Changing several files together.

use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::storage::files::write_whole;

/// Writes each file, or with no text removes it. If one fails, those before it are put back.
pub(super) fn write_together(files: &[(PathBuf, Option<&str>)]) -> anyhow::Result<()> {
    let mut done: Vec<(&Path, Option<Vec<u8>>)> = Vec::new();
    for (path, text) in files {
        let old = std::fs::read(path).ok();
        let has_returns = old.iter().any(|old| old.windows(2).any(|it| it == b"\r\n"));
        let text = text.map(|text| text.replace('\n', if has_returns { "\r\n" } else { "\n" }));
        if let Err(error) = put(path, text.as_ref().map(String::as_bytes)) {
            for (path, old) in done.iter().rev() {
                let undone = put(path, old.as_deref());
                undone.with_context(|| format!("{error:#}; {} stays changed", path.display()))?;
            }
            return Err(error);
        }
        done.push((path, old));
    }
    Ok(())
}

/// The file keeps the permissions that it had.
fn put(path: &Path, bytes: Option<&[u8]>) -> anyhow::Result<()> {
    let permissions = path.metadata().map(|it| it.permissions());
    match bytes {
        Some(bytes) => write_whole(path, bytes)?,
        None if permissions.is_ok() => std::fs::remove_file(path)
            .with_context(|| format!("cannot remove {}", path.display()))?,
        None => {}
    }
    // The text is safe by now, and some file systems have no permissions to set.
    let _ = permissions.and_then(|it| std::fs::set_permissions(path, it));
    Ok(())
}
