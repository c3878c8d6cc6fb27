//! Running trials of a scenario on all cores, and measuring how each ends.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail};
use cgf_sim::{Code, EventKind, Request, Scenario, Settings, Simulation};
use cgf_terrain::{CacheBudget, Terrain};
use cgf_text::{parse_duration, printable};
use cgf_wire::network::Address;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::run_capture::{Captures, RunCapture};
use super::variation::{Change, Original};
use crate::config::{Config, ConfigArgs};
use crate::exercise::{ScenarioSource, settings};

/// The kinds of event that are counted. An expression can use each as a number.
pub const COUNTED: [EventKind; 7] = [
    EventKind::Arrived,
    EventKind::Completed,
    EventKind::Failed,
    EventKind::Collided,
    EventKind::Fired,
    EventKind::Hit,
    EventKind::Destroyed,
];
/// How often `--until` is tried.
const UNTIL_PERIOD: Duration = Duration::from_secs(1);

/// The options that `batch` and `evolve` share.
#[derive(clap::Args)]
pub struct TrialArgs {
    /// The scenario
    #[arg(required = true)]
    pub scenario: Option<PathBuf>,
    /// How long each run lasts at most
    #[arg(long, value_name = "T", value_parser = parse_duration, required = true)]
    duration: Option<Duration>,
    /// End a run once this is true
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    until: Option<String>,
    /// How many runs at a time [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1_024))]
    jobs: Option<u16>,
    #[command(flatten)]
    config: ConfigArgs,
}

/// A scenario that is ready to run, and how it differs from its files.
pub struct Variant {
    pub changes: Vec<Change>,
    scenario: Scenario,
}

/// One run to make.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub variant: &'a Variant,
    pub seed: u64,
}

/// How a trial ended.
pub struct Outcome {
    /// The exercise time at the end, in seconds.
    pub time: f64,
    /// For each kind in [`COUNTED`].
    pub counts: [f64; COUNTED.len()],
    /// The value of each of the laboratory's measures, or `None` if it could not be worked out.
    pub measures: Vec<Option<f64>>,
}

pub struct Laboratory {
    pub original: Original,
    source: ScenarioSource,
    settings: Settings,
    cache: CacheBudget,
    duration: Duration,
    until: Option<String>,
    /// The expressions that are evaluated at the end of each trial.
    measures: Vec<String>,
    jobs: usize,
    /// The source and destination that datagrams are recorded with.
    addresses: (Address, Address),
    captures: Option<Captures>,
    /// The terrain of finished trials. Later trials reuse it, since its cache is already filled.
    grounds: Mutex<Vec<Terrain>>,
}

impl Laboratory {
    /// Reads the files, and refuses any mistake in them or in the expressions.
    pub fn open(args: &TrialArgs, measures: Vec<String>) -> anyhow::Result<Self> {
        let config: Config = args.config.load()?;
        let source = ScenarioSource::read(args.scenario.as_deref())?;
        let mut settings = settings(&config);
        settings.link.whole_scenario = !args.config.gives("network", "application");
        let mut simulation = source.start(&config, settings.clone())?;
        for code in measures.iter().chain(&args.until) {
            match simulation.measure(code, &COUNTED.map(|kind| (kind.name(), 0.0))) {
                Err(fault) if fault.is(Code::BadExpression) => {
                    bail!("in `{}`: {fault}", printable(code))
                }
                _ => {}
            }
        }
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        Ok(Self {
            original: Original::read(&source)?,
            source,
            settings,
            cache: CacheBudget::Bytes(config.terrain.cache),
            duration: args.duration.unwrap_or_default(),
            until: args.until.clone(),
            measures,
            jobs: args.jobs.map_or(cores, usize::from),
            addresses: config.network.nominal_addresses(),
            captures: None,
            grounds: Mutex::new(vec![simulation.into_terrain()]),
        })
    }

    /// Has each trial write its capture in a folder.
    pub fn record_in(&mut self, folder: &Path) -> anyhow::Result<()> {
        self.captures = Some(Captures::create(folder, self.addresses)?);
        Ok(())
    }

    /// A checksum of all that a trial's outcome depends on, apart from its changes and its seed.
    pub fn fingerprint(&self) -> anyhow::Result<u32> {
        let ground = self
            .original
            .with(&[])?
            .0
            .terrain(self.source.folder(), self.cache)?;
        let Settings {
            link,
            update,
            height_offset_m,
            ..
        } = &self.settings;
        let texts: Vec<_> = self.original.texts().collect();
        let all = serde_json::to_vec(&(
            (env!("CARGO_PKG_VERSION"), texts, ground.fingerprint()),
            (link, update, height_offset_m),
            (self.duration, &self.until, &self.measures),
        ))?;
        Ok(crc32fast::hash(&all))
    }

    pub fn variant(&self, changes: Vec<Change>) -> anyhow::Result<Variant> {
        let varied = self.original.with(&changes);
        let (scenario, _) = varied.with_context(|| format!("with{}", describe(&changes)))?;
        Ok(Variant { changes, scenario })
    }

    /// Runs each variant with its seed, and hands over each one's index and outcome as it ends.
    /// After an error, the trials that are under way are finished and no more are begun.
    pub fn run(
        &self,
        trials: &[Trial],
        title: String,
        mut ended: impl FnMut(usize, Outcome) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let style = ProgressStyle::with_template("{msg}{wide_bar} {pos}/{len} runs, {eta} to go")?;
        let progress = ProgressBar::new(trials.len() as u64).with_style(style);
        let progress = progress
            .with_message(title)
            .with_finish(ProgressFinish::AndClear);
        progress.tick();
        let next = &AtomicUsize::new(0);
        thread::scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            for sender in vec![sender; self.jobs.min(trials.len())] {
                scope.spawn(move || {
                    loop {
                        let index = next.fetch_add(1, Ordering::Relaxed);
                        let Some(&Trial { variant, seed }) = trials.get(index) else {
                            return;
                        };
                        let place = || format!("with seed {seed}{}", describe(&variant.changes));
                        let _ = sender.send((index, self.trial(variant, seed).with_context(place)));
                    }
                });
            }
            let mut result = Ok(());
            for (index, outcome) in outcomes {
                progress.inc(1);
                result = result.and(outcome.and_then(|outcome| ended(index, outcome)));
                if result.is_err() {
                    next.store(trials.len(), Ordering::Relaxed);
                }
            }
            result
        })
    }

    fn trial(&self, variant: &Variant, seed: u64) -> anyhow::Result<Outcome> {
        let grounds = || {
            self.grounds
                .lock()
                .expect("nothing panics with the lock held")
        };
        let fresh = variant.scenario.terrain(self.source.folder(), self.cache)?;
        let used = grounds()
            .pop()
            .filter(|it| it.fingerprint() == fresh.fingerprint());
        let mut settings = self.settings.clone();
        settings.seed = Some(seed);
        let mut simulation =
            Simulation::new(variant.scenario.clone(), used.unwrap_or(fresh), settings)?;

        let capture = (self.captures.as_ref()).map(|it| it.start(&variant.changes, seed));
        let mut capture = capture.transpose()?;
        let mut counts = COUNTED.map(|kind| (kind.name(), 0.0));
        let stride = self.until.as_ref().map_or(self.duration, |_| UNTIL_PERIOD);
        loop {
            let stop = self.duration.min(simulation.link_time() + stride);
            let goes_on =
                advance(&mut simulation, stop, &mut counts, &mut capture)? && stop < self.duration;
            let is_true =
                |code: &String| simulation.measure(code, &counts).is_ok_and(|it| it != 0.0);
            if !goes_on || self.until.as_ref().is_some_and(is_true) {
                break;
            }
        }
        capture.map(RunCapture::finish).transpose()?;
        let measures = self
            .measures
            .iter()
            .map(|code| simulation.measure(code, &counts).ok());
        let outcome = Outcome {
            measures: measures.collect(),
            time: simulation.status().time,
            counts: counts.map(|(_, count)| count),
        };
        grounds().push(simulation.into_terrain());
        Ok(outcome)
    }
}

/// Runs to a link time, counting events, and says whether the scenario lets the run go on.
fn advance(
    simulation: &mut Simulation,
    stop: Duration,
    counts: &mut [(&str, f64)],
    capture: &mut Option<RunCapture>,
) -> anyhow::Result<bool> {
    loop {
        let arrived = simulation.advance(stop);
        while let Some((time, datagram)) = simulation.poll_datagram() {
            if let Some(capture) = capture {
                capture.record(time, datagram)?;
            }
        }
        while let Some(event) = simulation.poll_event() {
            if let Some(index) = COUNTED.iter().position(|kind| event.kind() == Some(*kind)) {
                let (_, count) = &mut counts[index];
                *count += 1.0;
            }
        }
        let mut replies = std::iter::from_fn(|| simulation.poll_reply());
        let shutdown = replies.any(|reply| reply.request == Some(Request::Shutdown));
        if arrived || shutdown {
            return Ok(!shutdown);
        }
    }
}

fn describe(changes: &[Change]) -> String {
    let each = changes.iter().map(|(key, value)| format!(" {key}={value}"));
    printable(&each.collect::<String>())
}
