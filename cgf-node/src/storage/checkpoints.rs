//! Reading and writing checkpoint files, on request and periodically.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, ensure};
use cgf_sim::{FileFailure, FilePart, Saved, Simulation};
use cgf_text::parse_duration;

use super::files::{folder_of, write_whole};

#[derive(Clone, Debug, clap::Args)]
pub struct CheckpointArgs {
    /// Start from this checkpoint
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    pub restore: Option<PathBuf>,
    /// Write a checkpoint at the end
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Also write it this often
    #[arg(long, value_name = "T", requires = "checkpoint", value_parser = period)]
    checkpoint_period: Option<Duration>,
}

fn period(text: &str) -> Result<Duration, String> {
    let long_enough = |period: &Duration| *period >= Duration::from_millis(100);
    let period = Some(parse_duration(text)?).filter(long_enough);
    period.ok_or("the shortest period is 100ms".into())
}

pub fn read(path: &Path) -> anyhow::Result<Saved> {
    let read = || {
        let (mut file, mut bytes) = (open_regular(path)?, Vec::new());
        file.by_ref().take(16).read_to_end(&mut bytes)?;
        if Saved::is_checkpoint(&bytes) {
            file.take(Saved::BYTES_MAX as u64).read_to_end(&mut bytes)?;
        }
        anyhow::Ok(Saved::decode(&bytes)?)
    };
    read().with_context(|| format!("cannot restore {}", path.display()))
}

/// Writes a checkpoint, whole or not at all, and gives its size.
pub fn write(path: &Path, saved: &Saved) -> anyhow::Result<usize> {
    check_destination(path)?;
    let bytes = saved.encode();
    write_whole(path, &bytes)?;
    Ok(bytes.len())
}

/// Opening a pipe or a device could hold the node up for ever.
fn open_regular(path: &Path) -> anyhow::Result<File> {
    ensure!(path.metadata()?.is_file(), "it is not a regular file");
    Ok(File::open(path)?)
}

/// A checkpoint may replace only another checkpoint, so that a typing error cannot destroy a
/// scenario.
fn check_destination(path: &Path) -> anyhow::Result<()> {
    let check = || {
        let mut start = Vec::new();
        if path.exists() {
            open_regular(path)?.take(16).read_to_end(&mut start)?;
        } else {
            folder_of(path).metadata()?;
        }
        let is_free = start.is_empty() || Saved::is_checkpoint(&start);
        ensure!(is_free, "it exists, and is not a checkpoint");
        Ok(())
    };
    check().with_context(|| format!("cannot write {}", path.display()))
}

/// The checkpoints that the command line asks for.
pub struct Checkpoints {
    path: Option<PathBuf>,
    period: Duration,
    /// The link time at which the next periodic checkpoint is due.
    due: Duration,
    /// The thread that packs and writes the latest checkpoint while the simulation goes on.
    writer: Option<JoinHandle<Option<String>>>,
    /// Why the latest periodic checkpoint failed, if it did.
    failure: Option<String>,
}

impl Checkpoints {
    /// The first periodic checkpoint is due one period after the link time `now`.
    pub fn new(args: &CheckpointArgs, now: Duration) -> anyhow::Result<Self> {
        args.checkpoint
            .as_deref()
            .map(check_destination)
            .transpose()?;
        let period = args.checkpoint_period.unwrap_or(Duration::MAX);
        Ok(Self {
            path: args.checkpoint.clone(),
            period,
            due: now.saturating_add(period),
            writer: None,
            failure: None,
        })
    }

    pub fn due(&self) -> Duration {
        self.due
    }

    /// Begins a periodic checkpoint if one is due, unless the previous checkpoint is still being
    /// written.
    pub fn tend(&mut self, simulation: &Simulation) {
        if self.writer.as_ref().is_some_and(JoinHandle::is_finished) {
            self.settle();
        }
        let now = simulation.link_time();
        let Some(path) = self.path.as_ref().filter(|_| now >= self.due).cloned() else {
            return;
        };
        self.due = now.saturating_add(self.period);
        if self.writer.is_none() {
            let saved = simulation.save();
            self.writer = Some(std::thread::spawn(move || {
                let error = write(&path, &saved).err()?;
                tracing::error!("{error:#}");
                Some(format!("{error:#}"))
            }));
        }
    }

    /// Waits until no periodic checkpoint is being written, so that an older state cannot replace a
    /// newer checkpoint.
    pub fn settle(&mut self) {
        if let Some(Ok(failure)) = self.writer.take().map(JoinHandle::join) {
            self.failure = failure;
        }
    }

    pub fn failure(&self) -> Option<FileFailure> {
        Some(FileFailure::new(
            FilePart::Checkpoint,
            self.failure.clone()?,
        ))
    }

    /// Writes the final checkpoint, if the command line asked for one.
    pub fn finish(&mut self, simulation: &Simulation) -> anyhow::Result<()> {
        self.settle();
        let written = self
            .path
            .as_ref()
            .map(|path| write(path, &simulation.save()));
        written.transpose().map(drop)
    }
}
