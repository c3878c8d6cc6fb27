//! A user's behaviour files, checked against the node's vocabulary.

use cgf_behavior::{Library, LoadError, Source, Value};

use crate::agents::{load, reference};
use crate::kernel::{Code, Refusal};
use crate::scenario::Scenario;
use crate::text::Document;

/// Behaviour files with no mistakes in them, on top of the built-in behaviours.
#[derive(Clone, Debug)]
pub struct Behaviors {
    pub(crate) sources: Vec<Source>,
    /// Only for looking at: its areas have no corners.
    pub(crate) library: Library,
    warnings: Vec<String>,
}

/// The mistakes in behaviour files. Each is shown as `file:line:column: cause`, over its line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct BehaviorError(LoadError);

impl Behaviors {
    /// Checks files that belong together. They can use the names of the scenario's areas.
    pub fn check(documents: &[Document], scenario: &Scenario) -> Result<Self, BehaviorError> {
        let sources: Vec<_> = documents
            .iter()
            .map(|file| Source::new(file.name(), file.text()))
            .collect();
        Self::of(sources, scenario)
    }

    pub(crate) fn of(sources: Vec<Source>, scenario: &Scenario) -> Result<Self, BehaviorError> {
        let (library, warnings) =
            load(&sources, &scenario.nominal_areas()).map_err(BehaviorError)?;
        let warnings = warnings
            .iter()
            .map(|warning| format!("{warning:#}"))
            .collect();
        Ok(Self {
            sources,
            library,
            warnings,
        })
    }

    /// What would run, but cannot be meant: states that cannot be reached, and calls that some
    /// entities have no variant for.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The behaviours and their parameters, to look at.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// A behaviour in Graphviz's DOT language.
    pub fn graphviz(&self, behavior: &str) -> Result<String, Refusal> {
        let dot = self.library.graphviz(behavior);
        dot.map_err(|fault| Refusal::of(Code::NoSuchBehavior, fault.reason()))
    }

    /// The vocabulary and the behaviours, as a Markdown page.
    pub fn reference(&self) -> String {
        reference(&self.library)
    }
}

impl Scenario {
    /// The scenario's areas by name alone, which is all that a check needs.
    pub(crate) fn nominal_areas(&self) -> Vec<(String, Value)> {
        let names = self.areas.iter().map(|area| area.name.trim().to_owned());
        names
            .map(|name| (name, [[0.0; 2]].into_iter().collect()))
            .collect()
    }

    /// Gives the scenario the files that [`behavior_files`](Self::behavior_files) names.
    pub fn set_behaviors(&mut self, behaviors: Behaviors) {
        self.sources = behaviors.sources;
    }
}
