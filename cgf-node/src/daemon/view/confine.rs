//! Keeping the page to the scenario's folder. Every path that it names comes through here.

use std::path::{Path, PathBuf};

use cgf_sim::{Refusal, Request};
use cgf_text::printable;

use crate::storage::overwriting::within;

/// Lets a request from the page through, with its path made safe. One that is not named here is
/// refused, so a new command has no reach until it is given some.
pub fn confine(request: &mut Request, folder: &Path) -> Result<(), Refusal> {
    match request {
        Request::Shutdown | Request::Reload | Request::View => {}
        Request::Checkpoint { path, .. }
        | Request::Restore { path, .. }
        | Request::Picture { path, .. }
        | Request::SaveScenario { path, .. } => {
            *path = inside(folder, path)?;
        }
        _ => {
            let reason = "the page cannot give this command; use `cgf-node ctl`";
            return Err(Refusal::new("forbidden", reason));
        }
    }
    Ok(())
}

/// Where a path leads, if that is [`within`] the folder. The refusal is the same for every path
/// outside, so that it tells nothing of what is there.
pub fn inside(folder: &Path, path: &Path) -> Result<PathBuf, Refusal> {
    within(folder, path).ok_or_else(|| {
        let path = printable(&path.to_string_lossy());
        let reason = format!(
            "`{path}` is not a file that the page may use: it keeps to the scenario's folder and \
             the folders in it, and leaves hidden files alone"
        );
        Refusal::new("forbidden", reason)
    })
}
