//! Making the paths in commands absolute. The user means a path from the current folder, and the
//! node may have started in another.

use anyhow::{Context, ensure};
use cgf_sim::internal::{FileArgument, file_argument};

/// The line with its file made absolute, if its command takes a file.
pub(super) fn anchor(line: &str) -> anyhow::Result<String> {
    let is_relative = |found: &FileArgument| !found.file.is_empty() && !found.file.starts_with('/');
    let Some(FileArgument {
        before,
        file,
        after,
    }) = file_argument(line).filter(is_relative)
    else {
        return Ok(line.to_owned());
    };
    let path = std::path::absolute(file).context("cannot find the current folder")?;
    let path = path.to_str().unwrap_or("\"");
    ensure!(
        !path.contains(['"', '\n', '\r']),
        "a command cannot hold this folder's name; work in another"
    );
    Ok(format!("{before}\"{path}\" {after}"))
}
