//! The options that `replay` and `soak` share.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::impairment::ImpairmentArgs;
use crate::commands::traffic_args::{CaptureArgs, FilterArgs, FrameArgs};
use crate::storage::overwriting::keep_apart;
use crate::terminal::between;
use crate::terminal::output::Exit;

#[derive(Clone, Debug, clap::Args)]
pub struct PlayArgs {
    /// A pcap, pcapng, Open-DIS log or raw PDU file, perhaps gzipped
    pub capture: PathBuf,
    /// How many times faster than it was captured
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = between(0.001, 1e6))]
    pub speed: f64,
    /// How many times to play it; 0 is until stopped
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) loops: u64,
    /// Send each entity this many times, under other site numbers and apart in space
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    pub(super) multiply: u16,
    /// Metres between the copies
    #[arg(long, value_name = "M", default_value_t = 1000.0, value_parser = between(0.0, 1e5))]
    pub(super) spacing: f64,
    /// Leave timestamps and velocities as they were captured
    #[arg(long)]
    pub(super) keep_timestamps: bool,
    #[command(flatten)]
    pub(super) part: CaptureArgs,
    #[command(flatten)]
    pub(super) filter: FilterArgs,
    #[command(flatten)]
    pub impairment: ImpairmentArgs,
    #[command(flatten)]
    pub frame: FrameArgs,
}

impl PlayArgs {
    /// Refuses an output that is the capture itself, or the terrain.
    pub fn refuse_to_overwrite(&self, output: Option<&Path>) -> anyhow::Result<()> {
        let Some(output) = output else { return Ok(()) };
        keep_apart(output, &self.frame.terrain)?;
        let capture = match self.capture == Path::new("-") {
            true => rustix::fs::fstat(std::io::stdin()),
            false => rustix::fs::stat(&self.capture),
        };
        let identity = |file: rustix::fs::Stat| (file.st_dev, file.st_ino);
        let same =
            rustix::fs::stat(output).is_ok_and(|it| capture.map(identity) == Ok(identity(it)));
        ensure!(
            !same,
            Exit::Usage("a recording would overwrite the capture that is being played".into())
        );
        Ok(())
    }
}
