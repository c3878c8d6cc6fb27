//! `simulate`: the same simulation in virtual time, flat out, with no socket.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use cgf_sim::{Journal, Played, Request, Simulation};
use cgf_text::{format_duration, parse_duration};
use cgf_wire::network::Address;
use indicatif::{ProgressBar, ProgressStyle};

use crate::config::Config;
use crate::daemon::view::run_export_job;
use crate::exercise::resuming::{self, RestoreMode};
use crate::exercise::{ExerciseArgs, ScenarioSource};
use crate::storage::checkpoints::Checkpoints;
use crate::storage::recordings::Recordings;
use crate::system::{Ending, block_on};
use crate::terminal::{output, render};

/// How often progress is shown and signals are looked for.
const GLANCE: Duration = Duration::from_millis(100);

type OpenJournal = Journal<BufReader<File>>;

#[derive(clap::Args)]
pub struct Args {
    /// The scenario
    #[arg(required_unless_present_any = ["restore", "journal"])]
    scenario: Option<PathBuf>,
    /// How long to simulate
    #[arg(long, value_name = "T", value_parser = parse_duration, required_unless_present = "journal")]
    duration: Option<Duration>,
    /// Repeat the run that wrote this journal
    #[arg(long, value_name = "FILE", conflicts_with_all = ["restore", "seed"])]
    journal: Option<PathBuf>,
    #[command(flatten)]
    exercise: ExerciseArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let config: Config = args.exercise.config.load()?;
    let mut settings = args.exercise.settings(&config);
    settings.link.whole_scenario = !args.exercise.config.gives("network", "application");
    let source = ScenarioSource::read(args.scenario.as_deref())?;
    args.exercise.check_outputs(&source, &args.journal, &None)?;
    let cannot_replay = || {
        format!(
            "cannot replay {}",
            args.journal.as_deref().unwrap_or(Path::new("")).display()
        )
    };
    let (simulation, journal) = match (&args.journal, &args.exercise.checkpoints.restore) {
        (Some(path), _) => {
            let (mut simulation, journal) =
                open(path, &source, &config).with_context(cannot_replay)?;
            simulation.set_truth_period(settings.truth_period);
            (simulation, Some(journal))
        }
        (None, Some(path)) => (
            resuming::resume(&source, path, &config, settings, RestoreMode::Alone)?,
            None,
        ),
        (None, None) => (source.start(&config, settings)?, None),
    };
    let start = simulation.link_time();
    let mut run = Run {
        checkpoints: Checkpoints::new(&args.exercise.checkpoints, start)?,
        recordings: Recordings::create(&args.exercise.recordings)?,
        addresses: config.network.nominal_addresses(),
        end: args.duration.map_or(Duration::MAX, |span| start + span),
        source,
        simulation,
        journal,
    };
    run.recordings.prepare(&mut run.simulation);
    let interrupted = block_on(run.flat_out());
    run.recordings.finish()?;
    if let Some(time) = run.journal.as_ref().and_then(Journal::diverged) {
        let time = format_duration(time);
        tracing::warn!(
            "by {time} the replay has parted from the run: only the build that wrote a journal repeats it"
        );
    }
    if let Some((time, sections)) = run.journal.as_ref().and_then(Journal::differing_sections) {
        let (time, sections) = (format_duration(time), sections.join(", "));
        tracing::warn!("by {time} the state differs from the run's in: {sections}");
    }
    let interrupted = match run.journal {
        Some(_) => interrupted.with_context(cannot_replay)?,
        None => interrupted?,
    };
    run.checkpoints.finish(&run.simulation)?;
    if interrupted {
        let time = format_duration(run.simulation.link_time());
        bail!("a signal ended the run at {time}; the recordings go up to there");
    }
    let status = run.simulation.status();
    if args.exercise.json {
        return output::print_json(&status);
    }
    output::print(render(&serde_json::to_value(status)?).trim_end())
}

/// A journal, and the simulation that it starts from.
fn open(
    path: &Path,
    source: &ScenarioSource,
    config: &Config,
) -> anyhow::Result<(Simulation, OpenJournal)> {
    let (journal, saved) = Journal::open(BufReader::new(File::open(path)?))?;
    let terrain = resuming::terrain(source, &saved, path, config)?;
    Ok((Simulation::restore(saved, terrain)?, journal))
}

struct Run {
    source: ScenarioSource,
    simulation: Simulation,
    /// Where the inputs come from, if there are any.
    journal: Option<OpenJournal>,
    recordings: Recordings,
    checkpoints: Checkpoints,
    /// The source and destination that datagrams are recorded with.
    addresses: (Address, Address),
    /// A link time; with a journal there may be none.
    end: Duration,
}

impl Run {
    /// Runs to the end, and says whether a signal came first.
    async fn flat_out(&mut self) -> anyhow::Result<bool> {
        let mut signals = Ending::new(None)?;
        let style = ProgressStyle::with_template(match self.end {
            Duration::MAX => "{spinner} {pos} s",
            _ => "{wide_bar} {pos}/{len} s, {eta} to go",
        })?;
        let progress = ProgressBar::new(self.end.as_secs()).with_style(style);
        let mut interrupted = false;
        while !interrupted && self.for_a_while()? {
            progress.set_position(self.simulation.link_time().as_secs());
            tokio::task::yield_now().await;
            interrupted = tokio::select! {
                biased;
                () = signals.reached() => true,
                () = async {} => false,
            };
        }
        progress.finish_and_clear();
        Ok(interrupted)
    }

    /// Runs for a moment of real time, and says whether there is more to do.
    fn for_a_while(&mut self) -> anyhow::Result<bool> {
        let start = Instant::now();
        loop {
            let mut over = self.work()?;
            self.record();
            while let Some(reply) = self.simulation.poll_reply() {
                // A journal already holds the effects of its run's requests, so they are not
                // carried out again.
                if self.journal.is_none() && reply.request.is_some() {
                    over |= reply.request == Some(Request::Shutdown);
                    let (simulation, checkpoints) = (&mut self.simulation, &mut self.checkpoints);
                    let served = resuming::serve(reply, &self.source, simulation, checkpoints);
                    checkpoints.settle();
                    let Some(mut reply) = served.or_else(|| checkpoints.poll_reply()) else {
                        continue;
                    };
                    run_export_job(&mut reply, &self.source, simulation);
                    reply.result.context("a scenario's order failed")?;
                }
            }
            self.checkpoints.tend(&self.simulation);
            over |= self.recordings.has_failed();
            if over || start.elapsed() >= GLANCE {
                return Ok(!over);
            }
        }
    }

    /// Does one batch of work, and says whether the run is over.
    fn work(&mut self) -> anyhow::Result<bool> {
        let (simulation, stop) = (&mut self.simulation, self.end.min(self.checkpoints.due()));
        let Some(journal) = &mut self.journal else {
            return Ok(simulation.advance(stop) && stop == self.end);
        };
        match journal.play(simulation, stop)? {
            Played::All => return Ok(stop == self.end || simulation.link_time() < stop),
            Played::Cut => {
                let time = format_duration(simulation.link_time());
                tracing::warn!("the journal is cut short at {time}");
                return Ok(true);
            }
            Played::Datagram(source, datagram) => {
                let (time, (ours, to)) = (simulation.link_time(), self.addresses);
                let source = source.parse().map_or(ours, Address::Ip);
                self.record();
                self.recordings.datagram(time, source, to, &datagram);
            }
            _ => {}
        }
        Ok(false)
    }

    fn record(&mut self) {
        let (simulation, (source, destination)) = (&mut self.simulation, self.addresses);
        while let Some((time, datagram)) = simulation.poll_datagram() {
            self.recordings
                .datagram(time, source, destination, datagram);
        }
        while let Some(event) = simulation.poll_event() {
            self.recordings.event(&event);
        }
        self.recordings.take_samples(simulation);
    }
}
