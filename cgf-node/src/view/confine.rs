//! Keeping the page to the scenario's folder. Every path that it names comes through here.

use std::path::{Component, Path, PathBuf};

use cgf_sim::text::printable;
use cgf_sim::{Refusal, Request};

/// Lets a request from the page through, with its path made safe. One that is not named here is
/// refused, so a new command has no reach until it is given some.
pub fn confine(request: &mut Request, folder: &Path) -> Result<(), Refusal> {
    match request {
        Request::Shutdown | Request::Reload | Request::View => {}
        Request::Checkpoint { path }
        | Request::Restore { path }
        | Request::Picture { path }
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

/// Where a path from the folder really leads, if that is to a file in the folder or below it, and
/// not a hidden one. The file need not exist. `folder` is canonical.
pub fn inside(folder: &Path, path: &Path) -> Result<PathBuf, Refusal> {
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
    // The answer is the same for every path outside, so that it tells nothing of what is there.
    let written = Some(folder.join(path)).filter(|path| is_plain(path));
    written.and_then(resolve).filter(|real| is_plain(real)).ok_or_else(|| {
        let path = printable(&path.to_string_lossy());
        let reason = format!(
            "`{path}` is not a file that the page may use: it keeps to the scenario's folder and \
             the folders in it, and leaves hidden files alone"
        );
        Refusal::new("forbidden", reason)
    })
}
