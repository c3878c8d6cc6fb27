//! Keeping the page to the scenario's folder. Every path that it names comes through here.

use std::path::{Path, PathBuf};

use cgf_sim::{Code, Refusal, Request};
use cgf_text::printable;

use crate::storage::overwriting::within;

/// Lets a request from the page through, with its path made safe. A request that is not listed here
/// is refused, so the page cannot use a new command until it is added.
pub fn confine(request: &mut Request, folder: &Path) -> Result<(), Refusal> {
    match request {
        Request::Shutdown
        | Request::Reload
        | Request::View
        | Request::Pace { .. }
        | Request::Side { .. } => {}
        Request::Checkpoint { path, .. }
        | Request::Restore { path, .. }
        | Request::Picture { path, .. }
        | Request::SaveScenario { path, .. } => {
            *path = inside(folder, path)?;
        }
        _ => {
            let reason = "the page cannot give this command; use `cgf-node ctl`";
            return Err(Refusal::of(Code::Forbidden, reason));
        }
    }
    Ok(())
}

/// Resolves a path that is [`within`] the folder. Every path outside gets the same refusal, so that
/// the refusal reveals nothing about the files there.
pub fn inside(folder: &Path, path: &Path) -> Result<PathBuf, Refusal> {
    within(folder, path).ok_or_else(|| {
        // A missing folder looks like a new file, and only one that would be inside gets this far.
        let is_missing = |parent: &&Path| within(folder, parent).is_some_and(|it| !it.exists());
        if let Some(missing) = path.ancestors().skip(1).find(is_missing) {
            let missing = printable(&missing.to_string_lossy());
            return Refusal::of(Code::BadFile, format!("there is no folder `{missing}`"));
        }
        let path = printable(&path.to_string_lossy());
        let reason = format!(
            "`{path}` is not a file that the page may use: it keeps to the scenario's folder and \
             the folders in it, and leaves hidden files alone"
        );
        Refusal::of(Code::Forbidden, reason)
    })
}
