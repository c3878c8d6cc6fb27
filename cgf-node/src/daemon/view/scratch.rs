//! A temporary folder for a scenario that has none, so that the page has somewhere to save.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use anyhow::Context;
use tempfile::TempDir;

use crate::config::ViewSettings;
use crate::exercise::ScenarioSource;
use crate::storage::files::write_whole;

/// A temporary folder. It is removed when the node ends, unless something has been saved in it.
pub struct Scratch {
    folder: TempDir,
    text: String,
    pub source: ScenarioSource,
}

impl Scratch {
    const FILE: &str = "scenario.toml";

    /// Writes a built-in scenario to a temporary folder. Does nothing if the scenario is a file, or
    /// there is no page.
    pub fn write_temp_copy(
        source: &ScenarioSource,
        settings: &ViewSettings,
    ) -> anyhow::Result<Option<Self>> {
        if source.path().is_some() || !settings.is_on() {
            return Ok(None);
        }
        let folder = tempfile::Builder::new()
            .prefix("cgf-node-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()
            .context("cannot make a temporary folder for the plan view")?;
        let (path, text) = (
            folder.path().join(Self::FILE),
            source.document().text().to_owned(),
        );
        write_whole(&path, text.as_bytes())?;
        let source = source.copied_to(&path);
        Ok(Some(Self {
            folder,
            text,
            source,
        }))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let path = self.folder.path();
        let is_as_made = fs::read_dir(path).is_ok_and(|entries| entries.count() == 1)
            && fs::read_to_string(path.join(Self::FILE)).is_ok_and(|text| text == self.text);
        if !is_as_made {
            tracing::info!("what the plan view saved is kept in {}", path.display());
            self.folder.disable_cleanup(true);
        }
    }
}
