//! `simulate`: the same simulation in virtual time, flat out, with no socket.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::bail;
use cgf_sim::text::{format_duration, parse_duration};
use cgf_sim::{Request, Simulation};
use indicatif::{ProgressBar, ProgressStyle};

use crate::config::Config;
use crate::control::render;
use crate::network::Address;
use crate::output;
use crate::recordings::Recordings;
use crate::setup::{ExerciseArgs, ScenarioSource};
use crate::traffic::{Ending, block_on};

/// How often progress is shown and signals are looked for.
const GLANCE: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    /// The scenario
    scenario: PathBuf,
    /// How long to simulate
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    duration: Duration,
    #[command(flatten)]
    exercise: ExerciseArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let config: Config = args.exercise.config.load()?;
    let mut settings = args.exercise.settings(&config);
    settings.link.whole_scenario = !args.exercise.config.gives("network", "application");
    let mut run = Run {
        simulation: ScenarioSource::read(Some(&args.scenario))?.start(&config, settings)?,
        recordings: Recordings::create(&args.exercise.recordings)?,
        addresses: config.network.nominal_addresses(),
    };
    let interrupted = block_on(run.until(args.duration))?;
    run.recordings.finish()?;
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

struct Run {
    simulation: Simulation,
    recordings: Recordings,
    /// The source and destination that datagrams are recorded with.
    addresses: (Address, Address),
}

impl Run {
    /// Runs to the end, and says whether a signal came first.
    async fn until(&mut self, end: Duration) -> anyhow::Result<bool> {
        let mut signals = Ending::new(None)?;
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} s, {eta} to go")?;
        let progress = ProgressBar::new(end.as_secs()).with_style(style);
        let mut interrupted = false;
        while !interrupted && self.for_a_while(end) {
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
    fn for_a_while(&mut self, end: Duration) -> bool {
        let (start, (source, destination)) = (Instant::now(), self.addresses);
        loop {
            let simulation = &mut self.simulation;
            let mut over = simulation.advance(end);
            while let Some((time, datagram)) = simulation.poll_datagram() {
                self.recordings
                    .datagram(time, source, destination, datagram);
            }
            while let Some(event) = simulation.poll_event() {
                self.recordings.event(&event);
            }
            while let Some(sample) = simulation.poll_sample() {
                self.recordings.sample(&sample);
            }
            while let Some(reply) = simulation.poll_reply() {
                over |= reply.request == Some(Request::Shutdown);
            }
            over |= self.recordings.has_failed();
            if over || start.elapsed() >= GLANCE {
                return !over;
            }
        }
    }
}
