//! A scenario's types, munitions and templates: its own, and those in the files that it names.

use std::path::PathBuf;

use super::file::Scenario;
use crate::catalog::{Catalog, Definitions};
use crate::text::{Document, FileError, KeyError};

/// The version of the format of a file of definitions. One that names none is of version 1.
const VERSION: u32 = 1;

impl Scenario {
    /// The files of types, munitions and templates that it names, as paths from its own folder.
    pub fn definition_files(&self) -> &[PathBuf] {
        &self.definitions
    }

    /// Checks and takes in the next of the files that
    /// [`definition_files`](Self::definition_files) names.
    pub fn add_definitions(&mut self, document: &Document) -> Result<(), FileError> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        if let Some(other) = document
            .parse::<Versioned>()?
            .version
            .filter(|version| *version != VERSION)
        {
            let cause = format!("this build reads definitions of version {VERSION}, not {other}");
            return Err(document.locate(&KeyError::new("version", cause)));
        }
        let definitions: Definitions = document.parse()?;
        let checked = Catalog::new(self.defined.iter().chain([&definitions]));
        checked.map_err(|error| document.locate(&error))?;
        self.defined.push(definitions);
        Ok(())
    }

    pub(crate) fn catalog(&self) -> Result<Catalog, KeyError> {
        if self.defined.len() < self.definitions.len() {
            return Err(KeyError::new(
                "definitions",
                "these files have not been read",
            ));
        }
        let own = Definitions {
            version: None,
            munitions: self.munitions.clone(),
            types: self.types.clone(),
            templates: self.templates.clone(),
        };
        Catalog::new(self.defined.iter().chain([&own]))
    }
}
