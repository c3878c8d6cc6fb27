//! From a checkpoint to a simulation, and the console's `checkpoint` and `restore`.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use cgf_sim::{Behaviors, Refusal, Reply, Request, Saved, Scenario, Settings, Simulation};
use cgf_terrain::{CacheBudget, Terrain};
use serde_json::Value;

use super::source::ScenarioSource;
use crate::config::Config;
use crate::storage::checkpoints::{self, Checkpoints};
use crate::storage::files::{bad_file, read_behaviors};
use crate::storage::overwriting::within;

/// The ticket of a scenario's own orders.
pub const SCENARIO_TICKET: u64 = u64::MAX;

/// The terrain for a state that was read from the file `path`. If the user named a scenario, its
/// terrain is used.
pub fn terrain(
    source: &ScenarioSource,
    saved: &Saved,
    path: &Path,
    config: &Config,
) -> anyhow::Result<Terrain> {
    let cache = CacheBudget::Bytes(config.terrain.cache);
    if source.is_file() {
        return source.terrain(&source.parse()?, cache);
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let terrain = saved.scenario().terrain(folder, cache);
    terrain.context("its terrain is not beside it; name the scenario too")
}

/// The scenario's behaviour files as they are now, if they differ from the checkpoint's.
fn changed_behaviors(source: &ScenarioSource, saved: &Saved) -> anyhow::Result<Option<Behaviors>> {
    if !source.is_file() {
        return Ok(None);
    }
    // The editor may have added files to the scenario since the start.
    let source = ScenarioSource::read(source.path())?;
    let files = source.behavior_paths(&source.parse()?);
    let behaviors = read_behaviors(&files, saved.scenario())?;
    Ok(Some(behaviors).filter(|it| !files.is_empty() && !saved.runs(it)))
}

/// How a restored checkpoint runs on.
pub enum RestoreMode {
    /// In virtual time, exactly as it was saved.
    Alone,
    /// On a network, with this node's settings.
    Network,
}

/// The simulation in a checkpoint, with the scenario's behaviour files as they are now.
pub fn resume(
    source: &ScenarioSource,
    path: &Path,
    config: &Config,
    settings: Settings,
    mode: RestoreMode,
) -> anyhow::Result<Simulation> {
    let saved = checkpoints::read(path)?;
    let behaviors = changed_behaviors(source, &saved)?;
    let resume = || {
        let terrain = terrain(source, &saved, path, config)?;
        let mut simulation;
        match mode {
            RestoreMode::Alone => {
                simulation = Simulation::restore(saved, terrain)?;
                simulation.set_truth_period(settings.truth_period);
                if simulation.status().paused {
                    simulation.handle_command(0, "resume");
                }
            }
            RestoreMode::Network => {
                simulation = Simulation::new(Scenario::default(), terrain, settings)?;
                simulation.handle_restore(saved)?;
            }
        }
        if let Some(behaviors) = behaviors {
            tracing::info!("the behaviour files differ from the checkpoint's, and replace them");
            simulation.handle_reload(behaviors)?;
        }
        anyhow::Ok(simulation)
    };
    resume().with_context(|| format!("cannot restore {}", path.display()))
}

/// Carries out a reply's `checkpoint` or `restore` request, if it has one, and puts the result in
/// the reply. The reply to a checkpoint that is being written comes from `checkpoints` later.
pub fn serve(
    mut reply: Reply,
    source: &ScenarioSource,
    simulation: &mut Simulation,
    checkpoints: &mut Checkpoints,
) -> Option<Reply> {
    let result = match &reply.request {
        Some(Request::Checkpoint { path, .. }) => match destination(reply.ticket, source, path) {
            Ok(path) => {
                checkpoints.begin(path, simulation, Some(reply));
                return None;
            }
            Err(error) => Err(error),
        },
        Some(Request::Restore { path, .. }) => {
            checkpoints.settle();
            restore(source, path, simulation)
        }
        _ => return Some(reply),
    };
    reply.result = result.map_err(|error| bad_file(&error));
    Some(reply)
}

/// The file that a command writes. A scenario may come from a stranger, so its orders write only in
/// the scenario's own folder.
pub fn destination(ticket: u64, source: &ScenarioSource, path: &Path) -> anyhow::Result<PathBuf> {
    if ticket != SCENARIO_TICKET {
        return Ok(path.to_owned());
    }
    let (whole, folder) = (source.folder().join(path), source.real_folder()?);
    ensure!(
        within(&folder, path).is_some(),
        "cannot write {}: a scenario writes only in its own folder and the folders there, and no hidden file",
        whole.display()
    );
    Ok(whole)
}

fn restore(
    source: &ScenarioSource,
    path: &Path,
    simulation: &mut Simulation,
) -> anyhow::Result<Value> {
    let saved = checkpoints::read(path)?;
    // A checkpoint of some other scenario keeps its own behaviours.
    let names_the_same = |it: Scenario| it.behavior_files() == saved.scenario().behavior_files();
    let behaviors = match source.parse().is_ok_and(names_the_same) {
        true => changed_behaviors(source, &saved)?,
        false => None,
    };
    let restored = simulation.handle_restore(saved);
    let mut result = restored.with_context(|| format!("cannot restore {}", path.display()))?;
    result["reloaded"] = behaviors.is_some().into();
    let reloaded: Option<Result<_, Refusal>> = behaviors.map(|it| simulation.handle_reload(it));
    reloaded.transpose()?;
    Ok(result)
}
