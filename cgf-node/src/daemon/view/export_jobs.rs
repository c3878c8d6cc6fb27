//! The commands that write a picture or a scenario.

use std::path::{Path, PathBuf};

use anyhow::bail;
use cgf_sim::{Code, Refusal, Reply, Request, Simulation};
use cgf_terrain::Terrain;
use serde_json::{Value, json};

use super::drawing::Snapshot;
use super::laydown;
use crate::exercise::resuming::destination;
use crate::exercise::{ScenarioSource, bad_file};
use crate::storage::files::write_whole;

/// The part of a command that takes a while, and no longer needs the simulation.
pub type ExportJob = Box<dyn FnOnce(&Terrain) -> Result<Value, Refusal> + Send>;

/// If a reply asks for a picture or a scenario, copies the state that is needed and returns the job
/// that writes the file.
pub fn export_job(
    reply: &Reply,
    source: &ScenarioSource,
    simulation: &Simulation,
) -> Option<ExportJob> {
    match *reply.request.as_ref()? {
        Request::Picture {
            ref path,
            ref view,
            replace,
            ..
        } => {
            let (path, snapshot) = (
                destination(reply.ticket, source, path),
                Snapshot::take(simulation, view),
            );
            Some(writing(path, move |path, terrain| {
                if !replace && path.exists() {
                    bail!(Refusal::of(
                        Code::FileExists,
                        format!("{} exists", path.display())
                    ));
                }
                write_whole(path, &snapshot?.draw(terrain)?).map(|()| json!({}))
            }))
        }
        Request::SaveScenario {
            ref path, replace, ..
        } => {
            let path = destination(reply.ticket, source, path);
            let (source, copy) = (source.clone(), simulation.take_laydown());
            Some(writing(path, move |path, terrain| {
                let dropped = laydown::save(&source, copy, terrain, (path, replace))?;
                Ok(json!({"dropped": dropped}))
            }))
        }
        _ => None,
    }
}

/// `write` gives the fields of the result, apart from `file`.
fn writing(
    path: anyhow::Result<PathBuf>,
    write: impl FnOnce(&Path, &Terrain) -> anyhow::Result<Value> + Send + 'static,
) -> ExportJob {
    Box::new(|terrain| {
        let written = path.and_then(|path| {
            let mut result = write(&path, terrain)?;
            result["file"] = path.to_string_lossy().into();
            Ok(result)
        });
        written.map_err(|error| error.downcast().unwrap_or_else(|it| bad_file(&it)))
    })
}

/// Does a reply's export job at once, if it has one. This is for runs that need not keep up with
/// real time.
pub fn run_export_job(reply: &mut Reply, source: &ScenarioSource, simulation: &Simulation) {
    if let Some(job) = export_job(reply, source, simulation) {
        reply.result = job(simulation.terrain());
    }
}
