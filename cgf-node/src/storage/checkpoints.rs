//! Reading and writing checkpoint files, on request and periodically.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, ensure};
use cgf_sim::{FileFailure, FilePart, Reply, Saved, Simulation};
use cgf_text::parse_duration;
use serde_json::json;

use super::files::{bad_file, folder_of, write_whole};
use crate::system::fork::in_copy;

/// The most checkpoints that are written at once. Each takes memory.
const WRITERS_MAX: usize = 2;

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

/// The checkpoints that the command line and the console ask for.
pub struct Checkpoints {
    path: Option<PathBuf>,
    period: Duration,
    /// The link time at which the next periodic checkpoint is due.
    due: Duration,
    /// Why the latest periodic checkpoint failed, if it did.
    failure: Option<String>,
    /// The checkpoints that are being written while the simulation goes on, the oldest first.
    writers: Vec<Writer>,
    /// The replies to commands whose checkpoints have been written, or have failed.
    answered: VecDeque<Reply>,
}

/// A copy of the process that is writing a checkpoint.
struct Writer {
    path: PathBuf,
    /// Gives the file's size, as text.
    thread: JoinHandle<anyhow::Result<String>>,
    /// The exercise time that is saved.
    time_s: f64,
    /// The reply that waits for it. A periodic checkpoint has none.
    reply: Option<Reply>,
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
            writers: Vec::new(),
            answered: VecDeque::new(),
            failure: None,
        })
    }

    pub fn due(&self) -> Duration {
        self.due
    }

    /// Begins a periodic checkpoint if one is due, unless the previous checkpoint is still being
    /// written.
    pub fn tend(&mut self, simulation: &Simulation) {
        self.settle_where(|writer| writer.thread.is_finished());
        let now = simulation.link_time();
        let Some(path) = self.path.as_ref().filter(|_| now >= self.due).cloned() else {
            return;
        };
        self.due = now.saturating_add(self.period);
        if self.writers.iter().all(|writer| writer.path != path) {
            self.begin(path, simulation, None);
        }
    }

    /// Begins to write the present state. [`poll_reply`](Self::poll_reply) gives the reply back with
    /// the result.
    pub fn begin(&mut self, path: PathBuf, simulation: &Simulation, reply: Option<Reply>) {
        // An older state must not replace a newer checkpoint.
        let is_full = self.writers.len() >= WRITERS_MAX;
        self.settle_where(|writer| is_full || writer.path == path);
        let work = || Ok(write(&path, &simulation.save())?.to_string());
        let thread = in_copy(work).unwrap_or_else(|error| {
            tracing::warn!("the node stands still for its checkpoint, as it cannot fork: {error}");
            let result = work();
            std::thread::spawn(move || result)
        });
        let time_s = simulation.status().time;
        self.writers.push(Writer {
            path,
            thread,
            time_s,
            reply,
        });
    }

    /// Whether a reply waits for a checkpoint, or to be polled.
    pub fn owes_reply(&self) -> bool {
        !self.answered.is_empty() || self.writers.iter().any(|writer| writer.reply.is_some())
    }

    pub fn poll_reply(&mut self) -> Option<Reply> {
        self.answered.pop_front()
    }

    /// Waits until no checkpoint is being written.
    pub fn settle(&mut self) {
        self.settle_where(|_| true);
    }

    fn settle_where(&mut self, is_awaited: impl Fn(&mut Writer) -> bool) {
        for writer in self.writers.extract_if(.., is_awaited) {
            let written = writer.thread.join().expect("waiting does not panic");
            let file = writer.path.to_string_lossy();
            let result = written.and_then(|bytes| {
                Ok(json!({"file": file, "time": writer.time_s, "bytes": bytes.parse::<u64>()?}))
            });
            let result = result.map_err(|error| bad_file(&error));
            match (writer.reply, result) {
                (Some(mut reply), result) => {
                    reply.result = result;
                    self.answered.push_back(reply);
                }
                (None, Err(refusal)) => {
                    tracing::error!("{refusal}");
                    self.failure = Some(refusal.reason);
                }
                (None, Ok(_)) => self.failure = None,
            }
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
