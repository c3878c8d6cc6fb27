//! `--record`, `--events` and `--truth`.
//!
//! Recordings grow in place, so that users can follow them and a crash loses only their ends. A
//! recording that cannot be written is reported and given up, and the other recordings go on.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use cgf_sim::{Event, FileFailure, FilePart, Simulation};
use cgf_text::parse_duration;
use cgf_wire::capture::Recorder;
use cgf_wire::network::Address;

use super::files::{folder_of, keep_as_old, spare_stored};
use super::overwriting::keep_distinct;
use super::rotation::Rotation;
use crate::interchange::csv;
use crate::terminal::output::json_line;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct RecordingArgs {
    /// Write what is sent and received to a capture (pcapng if the name ends so)
    #[arg(long, value_name = "FILE.pcap")]
    record: Option<PathBuf>,
    /// Write the events, one JSON object a line
    #[arg(long, value_name = "FILE.jsonl")]
    events: Option<PathBuf>,
    /// Write the true state of every local entity, once a period
    #[arg(long, value_name = "FILE.csv")]
    truth: Option<PathBuf>,
    /// The exercise time between rows of --truth
    #[arg(long, value_name = "T", default_value = "1s", value_parser = sample_period)]
    truth_period: Duration,
    /// Give --truth rows for remote entities too
    #[arg(long, requires = "truth")]
    truth_remote: bool,
    /// Give --truth the further columns force, type, unit, damage, id and local
    #[arg(long, requires = "truth")]
    truth_details: bool,
    #[command(flatten)]
    rotation: Rotation,
}

/// Reads the time between samples.
pub fn sample_period(text: &str) -> Result<Duration, String> {
    let period = parse_duration(text)?;
    let long_enough = period >= Duration::from_millis(1);
    long_enough
        .then_some(period)
        .ok_or("the shortest period is 1ms".into())
}

impl RecordingArgs {
    /// How often the true states are wanted, if they are.
    pub fn truth_period(&self) -> Option<Duration> {
        self.truth.as_ref().map(|_| self.truth_period)
    }

    /// Renames the recordings of an earlier run to `FILE.old`, unless rotation will keep them.
    pub fn keep_earlier(&self) -> anyhow::Result<()> {
        for path in self.paths().filter(|_| !self.rotation.is_on()) {
            let kept = spare_stored(path).and_then(|()| Ok(keep_as_old(path)?));
            kept.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    /// The files that are to be written.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.record, &self.events, &self.truth]
            .into_iter()
            .flatten()
    }
}

/// Starts a capture file, unless it would replace a terrain database, a checkpoint or a journal.
pub fn create_capture(path: &Path) -> anyhow::Result<Recorder> {
    spare_stored(path).with_context(|| format!("cannot write {}", path.display()))?;
    Recorder::create(path)
}

struct TextFile {
    path: PathBuf,
    /// The first line of the file, and of each file that follows it in a rotation.
    heading: &'static str,
    writer: BufWriter<File>,
    written_bytes: usize,
}

impl TextFile {
    fn create(path: &Path, heading: &'static str) -> anyhow::Result<Self> {
        let file =
            File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        let mut file = Self {
            path: path.to_owned(),
            heading,
            writer: BufWriter::new(file),
            written_bytes: heading.len(),
        };
        file.write(|out| out.write_all(heading.as_bytes()))?;
        Ok(file)
    }

    fn line(&mut self, rotation: &Rotation, line: &str) -> anyhow::Result<()> {
        if rotation.set_aside(&self.path, self.written_bytes)? {
            self.write(Write::flush)?;
            *self = Self::create(&self.path, self.heading)?;
        }
        self.written_bytes += line.len() + 1;
        self.write(|out| writeln!(out, "{line}"))
    }

    fn write(
        &mut self,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        write(&mut self.writer).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

#[derive(Default)]
pub struct Recordings {
    capture: Option<Recorder>,
    events: Option<TextFile>,
    truth: Option<TextFile>,
    /// Whether the true states have remote entities, and whether they have the further columns.
    has_remotes: bool,
    has_details: bool,
    rotation: Rotation,
    /// Why each recording that was given up failed.
    failures: Vec<anyhow::Error>,
}

/// Writes to a recording if there is one, and gives it up if that fails.
fn attempt<T>(
    recording: &mut Option<T>,
    failures: &mut Vec<anyhow::Error>,
    write: impl FnOnce(&mut T) -> anyhow::Result<()>,
) {
    if let Some(Err(error)) = recording.as_mut().map(write) {
        tracing::error!("{error:#}; that recording ends here");
        *recording = None;
        failures.push(error);
    }
}

impl Recordings {
    pub fn create(args: &RecordingArgs) -> anyhow::Result<Self> {
        keep_distinct(args.paths())?;
        // Checking every path before any file is opened leaves earlier recordings intact after an
        // error.
        for path in args.paths() {
            let found = spare_stored(path).and_then(|()| Ok(folder_of(path).metadata()?));
            found.with_context(|| format!("cannot write {}", path.display()))?;
        }
        // What a run recorded just before it crashed is wanted after the restart.
        for path in args.paths() {
            if path.metadata().is_ok_and(|old| old.len() > 0) {
                args.rotation.set_aside(path, usize::MAX)?;
            }
        }
        let text = |path: &Option<PathBuf>, heading| {
            let file = path.as_deref().map(|path| TextFile::create(path, heading));
            file.transpose()
        };
        Ok(Self {
            truth: match args.truth_details {
                true => text(&args.truth, csv::DETAILED_HEADING)?,
                false => text(&args.truth, csv::HEADING)?,
            },
            has_remotes: args.truth_remote,
            has_details: args.truth_details,
            capture: args.record.as_deref().map(create_capture).transpose()?,
            events: text(&args.events, "")?,
            rotation: args.rotation.clone(),
            failures: Vec::new(),
        })
    }

    /// `time` counts from 1970.
    pub fn datagram(
        &mut self,
        time: Duration,
        source: Address,
        destination: Address,
        payload: &[u8],
    ) {
        attempt(&mut self.capture, &mut self.failures, |capture| {
            if self
                .rotation
                .set_aside(capture.path(), capture.written_bytes())?
            {
                capture.flush()?;
                *capture = create_capture(capture.path())?;
            }
            capture.record(time, source, destination, payload)
        });
    }

    pub fn event(&mut self, event: &Event) {
        attempt(&mut self.events, &mut self.failures, |file| {
            file.line(&self.rotation, &json_line(event)?)
        });
    }

    /// Has a simulation keep what the true states need beyond its samples.
    pub fn prepare(&self, simulation: &mut Simulation) {
        if self.has_remotes || self.has_details {
            simulation.keep_records();
        }
    }

    /// Takes the true states that a simulation has sampled.
    pub fn take_samples(&mut self, simulation: &mut Simulation) {
        while let Some(sample) = simulation.poll_sample() {
            if !self.has_remotes && !self.has_details {
                self.truth_row(&csv::sample_row(&sample));
            }
        }
        while let Some(record) = simulation.poll_record() {
            if self.has_remotes || record.is_local() {
                self.truth_row(&csv::record_row(record.time_s, &record, self.has_details));
            }
        }
    }

    fn truth_row(&mut self, row: &str) {
        attempt(&mut self.truth, &mut self.failures, |file| {
            file.line(&self.rotation, row)
        });
    }

    pub fn has_failed(&self) -> bool {
        !self.failures.is_empty()
    }

    pub fn failures(&self) -> impl Iterator<Item = FileFailure> {
        let errors = self.failures.iter();
        errors.map(|error| FileFailure::new(FilePart::Recording, format!("{error:#}")))
    }

    pub fn flush(&mut self) {
        attempt(&mut self.capture, &mut self.failures, Recorder::flush);
        for file in [&mut self.events, &mut self.truth] {
            attempt(file, &mut self.failures, |file| file.write(Write::flush));
        }
    }

    /// Ends the recordings. Returns an error if any recording is incomplete.
    pub fn finish(mut self) -> anyhow::Result<()> {
        self.flush();
        let finished = self.capture.map_or(Ok(()), Recorder::finish);
        self.failures.into_iter().next().map_or(finished, Err)
    }
}
