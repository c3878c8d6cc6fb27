//! What all episodes of an environment share, and reading a scenario's files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cgf_pdu::{EntityId, Force};
use cgf_sim::{Behaviors, Scenario, Settings, Simulation};
use cgf_terrain::CacheBudget;
use cgf_text::{Document, printable};

use crate::observation::Layout;

/// Each simulation has a terrain cache of its own.
const CACHE: CacheBudget = CacheBudget::Bytes(64 << 20);
/// Every step looks at every entity.
const ENTITIES_MAX: usize = 1_000;

pub struct Setup {
    /// The id and the name of each entity that the scenario starts with.
    pub entities: Vec<(EntityId, String)>,
    /// Each agent's place among those.
    pub agents: Vec<usize>,
    pub layout: Layout,
    /// The console command that takes one step.
    pub step_command: String,
    pub steps_max: u32,
    /// Whether the agents' gunners also fire by themselves.
    pub auto_fire: bool,
    /// The folder that each episode's journal is written in.
    pub record: Option<PathBuf>,
}

fn read_document(path: &Path) -> anyhow::Result<Document> {
    let (mut bytes, most) = (Vec::new(), Document::BYTES_MAX as u64 + 1);
    let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Document::decode(&path.display().to_string(), &bytes)?)
}

/// So many paused simulations of a scenario file.
pub fn start(path: &Path, count: usize) -> anyhow::Result<Vec<Simulation>> {
    let (document, folder) = (read_document(path)?, path.parent().unwrap_or(Path::new("")));
    let read_all = |files: &[PathBuf]| -> anyhow::Result<Vec<_>> {
        files
            .iter()
            .map(|file| read_document(&folder.join(file)))
            .collect()
    };
    let mut scenario = Scenario::parse(&document)?;
    for definitions in read_all(scenario.definition_files())? {
        scenario.add_definitions(&definitions)?;
    }
    let behaviors = Behaviors::check(&read_all(scenario.behavior_files())?, &scenario)?;
    scenario.set_behaviors(behaviors);
    let terrain = scenario
        .terrain(folder, CACHE)
        .map_err(|error| document.locate(&error))?;
    let mut settings = Settings::default();
    (settings.paused, settings.link.whole_scenario) = (true, true);
    let start = |_| {
        let simulation = Simulation::new(scenario.clone(), terrain.twin(CACHE), settings.clone());
        let simulation = simulation.map_err(|error| document.locate(&error))?;
        ensure!(
            simulation.entity_count() <= ENTITIES_MAX,
            "an environment has at most {ENTITIES_MAX} entities"
        );
        Ok(simulation)
    };
    (0..count).map(start).collect()
}

/// The places, among a simulation's entities, of those that the words name. A word is an entity's
/// name, or else a force.
pub fn choose_agents(simulation: &Simulation, words: &[String]) -> anyhow::Result<Vec<usize>> {
    let entities: Vec<_> = simulation.entity_records().collect();
    let mut agents = Vec::new();
    for word in words {
        let places = || 0..entities.len();
        let mut named =
            Vec::from_iter(places().find(|&it| entities[it].name.eq_ignore_ascii_case(word)));
        if let (true, Ok(force)) = (named.is_empty(), word.parse::<Force>()) {
            named.extend(places().filter(|&it| entities[it].force.side() == force.side()));
        }
        if named.is_empty() {
            bail!(
                "agents: the scenario starts with no entity or force `{}`",
                printable(word)
            );
        }
        named.retain(|place| !agents.contains(place));
        agents.extend(named);
    }
    ensure!(!agents.is_empty(), "agents: name an entity or a force");
    Ok(agents)
}
