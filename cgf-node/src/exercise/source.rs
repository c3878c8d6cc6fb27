//! From a scenario file and a configuration to a simulation.

use std::path::{Path, PathBuf};

use cgf_sim::{Behaviors, Refusal, Scenario, Settings, Simulation};
use cgf_terrain::{CacheBudget, Terrain};
use cgf_text::Document;

use crate::config::Config;
use crate::storage::files::{bad_file, read_behaviors, read_document};
use crate::storage::overwriting::keep_apart;

/// A scenario's text, and the folder that its paths start from.
#[derive(Clone)]
pub struct ScenarioSource {
    document: Document,
    /// The file that the scenario was read from, unless the scenario is built in.
    path: Option<PathBuf>,
    folder: PathBuf,
    named: bool,
}

impl ScenarioSource {
    /// Reads a scenario file. With none, the scenario is empty, on flat ground.
    pub fn read(path: Option<&Path>) -> anyhow::Result<Self> {
        let Some(path) = path else {
            return Self::built_in("the empty scenario", "");
        };
        Ok(Self {
            document: read_document(path)?,
            path: Some(path.to_owned()),
            folder: path.parent().map(Path::to_owned).unwrap_or_default(),
            named: true,
        })
    }

    pub fn built_in(name: &str, text: &str) -> anyhow::Result<Self> {
        Ok(Self {
            document: Document::decode(name, text.as_bytes())?,
            path: None,
            folder: PathBuf::new(),
            named: false,
        })
    }

    /// Whether the user named the scenario's file.
    pub fn is_file(&self) -> bool {
        self.named
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// A built-in scenario whose text has been written to a file.
    pub fn copied_to(&self, path: &Path) -> Self {
        Self {
            path: Some(path.to_owned()),
            folder: path.parent().map(Path::to_owned).unwrap_or_default(),
            ..self.clone()
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The scenario's folder as an absolute path, with no link in it.
    pub fn real_folder(&self) -> std::io::Result<PathBuf> {
        Path::new(".").join(&self.folder).canonicalize()
    }

    /// The scenario, with the definitions in the files that it names.
    pub fn parse(&self) -> anyhow::Result<Scenario> {
        let mut scenario = Scenario::parse(&self.document)?;
        for file in scenario.definition_files().to_vec() {
            scenario.add_definitions(&read_document(&self.folder.join(file))?)?;
        }
        Ok(scenario)
    }

    /// Refuses outputs that would replace the scenario, or a behaviour or definitions file that it
    /// names.
    pub fn keep_apart<'a>(&self, outputs: impl Iterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
        let mut existing = outputs.filter(|it| it.is_file()).peekable();
        if existing.peek().is_none() {
            return Ok(());
        }
        let named = self.parts()?;
        existing.try_for_each(|output| keep_apart(output, named.iter().chain(&self.path)))
    }

    /// The behaviour and definitions files that the scenario names.
    pub fn parts(&self) -> anyhow::Result<Vec<PathBuf>> {
        let scenario = Scenario::parse(&self.document)?;
        let named = scenario
            .behavior_files()
            .iter()
            .chain(scenario.definition_files());
        Ok(named.map(|file| self.folder.join(file)).collect())
    }

    /// The paths of the behaviour files that the scenario names.
    pub fn behavior_paths(&self, scenario: &Scenario) -> Vec<PathBuf> {
        scenario
            .behavior_files()
            .iter()
            .map(|file| self.folder.join(file))
            .collect()
    }

    pub fn behaviors(&self, scenario: &Scenario) -> anyhow::Result<Behaviors> {
        read_behaviors(&self.behavior_paths(scenario), scenario)
    }

    /// Reads the scenario's file and its behaviour files again, and gives those behaviours to a
    /// simulation.
    pub fn reload(&self, simulation: &mut Simulation) -> Result<serde_json::Value, Refusal> {
        let read = || {
            let source = Self::read(self.path.as_deref())?;
            source.behaviors(&source.parse()?)
        };
        simulation.handle_reload(read().map_err(|error| bad_file(&error))?)
    }

    pub fn terrain(&self, scenario: &Scenario, cache: CacheBudget) -> anyhow::Result<Terrain> {
        let terrain = scenario.terrain(&self.folder, cache);
        Ok(terrain.map_err(|error| self.document.locate(&error))?)
    }

    /// The simulation at time zero.
    pub fn start(&self, config: &Config, settings: Settings) -> anyhow::Result<Simulation> {
        let mut scenario = self.parse()?;
        let behaviors = self.behaviors(&scenario)?;
        for warning in behaviors.warnings() {
            tracing::warn!("{}", warning.lines().next().unwrap_or_default());
        }
        scenario.set_behaviors(behaviors);
        let terrain = self.terrain(&scenario, CacheBudget::Bytes(config.terrain.cache))?;
        for doubt in cgf_sim::internal::doubts(&scenario, terrain.arena()) {
            tracing::warn!("{}", self.document.locate(&doubt));
        }
        let simulation = Simulation::new(scenario, terrain, settings);
        Ok(simulation.map_err(|error| self.document.locate(&error))?)
    }
}
