//! `run`: starts the daemon on a scenario file.

use std::path::PathBuf;

use crate::daemon::{DaemonArgs, serve};
use crate::exercise::ScenarioSource;

#[derive(clap::Args)]
pub struct Args {
    /// The scenario; with none, the node starts empty, on flat ground
    scenario: Option<PathBuf>,
    #[command(flatten)]
    daemon: DaemonArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    serve(
        &ScenarioSource::read(args.scenario.as_deref())?,
        &args.daemon,
    )
}
