//! The options and settings that a simulation starts with.

use std::path::PathBuf;

use cgf_sim::Settings;
use cgf_wire::network::Timestamps;

use super::source::ScenarioSource;
use crate::config::{Config, ConfigArgs};
use crate::storage::checkpoints::CheckpointArgs;
use crate::storage::overwriting::{keep_apart, keep_distinct};
use crate::storage::recordings::RecordingArgs;

/// The options that `demo`, `run` and `simulate` share.
#[derive(Clone, Debug, clap::Args)]
pub struct ExerciseArgs {
    #[command(flatten)]
    pub config: ConfigArgs,
    /// Use this seed in place of the scenario's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub recordings: RecordingArgs,
    #[command(flatten)]
    pub checkpoints: CheckpointArgs,
    /// Print the final status as JSON
    #[arg(long)]
    pub json: bool,
}

impl ExerciseArgs {
    /// Refuses outputs that would replace an input or each other. `input` and `output` are the
    /// caller's own further files.
    pub fn check_outputs(
        &self,
        source: &ScenarioSource,
        input: &Option<PathBuf>,
        output: &Option<PathBuf>,
    ) -> anyhow::Result<()> {
        let outputs = || self.recordings.paths().chain(output);
        for output in outputs() {
            let inputs = [input, &self.checkpoints.restore, &self.config.config];
            keep_apart(output, inputs.into_iter().flatten())?;
        }
        source.keep_apart(outputs())?;
        keep_distinct(outputs().chain(&self.checkpoints.checkpoint))
    }

    pub fn settings(&self, config: &Config) -> Settings {
        let mut settings = settings(config);
        settings.seed = self.seed;
        settings.truth_period = self.recordings.truth_period();
        settings
    }
}

/// The simulation's part of a configuration.
pub fn settings(config: &Config) -> Settings {
    let mut settings = Settings::default();
    let (link, network) = (&mut settings.link, &config.network);
    link.protocol = network.protocol;
    link.exercise = network.exercise;
    link.site = network.site;
    link.application = network.application;
    link.absolute_timestamps = network.timestamps == Timestamps::Absolute;
    link.bundle = network.bundle;
    link.obey = network.obey;
    link.radio = network.radio;
    link.aggregates = network.aggregates;
    settings.update = config.update.clone();
    settings.tracker = config.tracker.clone();
    settings.height_offset_m = config.terrain.height_offset;
    settings
}
