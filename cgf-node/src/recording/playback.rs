//! Playing a recording from its start, with a stop at every period.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use cgf_pdu::{Detonation, Pdu};
use cgf_sim::{Event, Simulation};
use cgf_terrain::{CacheBudget, Terrain};
use cgf_text::{format_duration, printable};
use cgf_wire::traffic::{Decoder, SimnetFrame};

use super::capture::CaptureInput;
use super::journal::JournalInput;
use super::{Fed, Input};
use crate::config::{Config, ConfigArgs, type_names};
use crate::exercise::{ScenarioSource, resuming, settings};
use crate::storage::files::is_journal;
use crate::storage::overwriting::keep_apart;
use crate::terminal::Progress;

/// The options that name a recording and its ground.
#[derive(Clone, clap::Args)]
#[group(id = "recording")]
pub struct RecordingArgs {
    /// A capture or a journal
    pub file: PathBuf,
    /// The scenario whose ground the exercise was on
    #[arg(long, value_name = "FILE.toml")]
    pub scenario: Option<PathBuf>,
    /// The terrain database that a capture's exercise was on, in place of --scenario
    #[arg(long, value_name = "FILE.cgft", conflicts_with = "scenario")]
    terrain: Option<PathBuf>,
}

impl RecordingArgs {
    /// Refuses an output that is one of these inputs.
    pub fn keep_apart(&self, output: &Path) -> anyhow::Result<()> {
        keep_apart(output, [&self.file].into_iter().chain(&self.scenario))
    }
}

/// What a playback has come to.
pub enum Cue<'a> {
    Event(&'a Event),
    /// A Detonation that the journal's own node sent. Those of others are events.
    Detonation(&'a Detonation<'a>),
    /// A time at which to look at the entities.
    Sample,
}

/// Recording time: exercise time, which goes on where a reset or a restore makes it jump.
#[derive(Clone, Copy)]
struct Timeline {
    /// Recording time less exercise time.
    offset_us: i64,
    /// The latest recording time.
    now_us: i64,
}

impl Timeline {
    /// Moves to an exercise time, which has jumped if it is earlier, or later than a recording time.
    fn reach(&mut self, exercise_us: i64, limit_us: i64) -> f64 {
        match exercise_us + self.offset_us {
            time_us if (self.now_us..=limit_us).contains(&time_us) => self.now_us = time_us,
            _ => self.offset_us = self.now_us - exercise_us,
        }
        self.now_us as f64 / 1e6
    }
}

pub struct Playback {
    pub simulation: Simulation,
    /// The file's name, without its folder.
    pub title: String,
    pub is_journal: bool,
    /// Whether the simulation's ground is the exercise's, and no stand-in.
    pub has_ground: bool,
    /// The recording time at the start.
    pub start_s: f64,
    /// The time since 1970 at recording time 0.
    pub epoch: Duration,
    input: Box<dyn Input>,
    timeline: Timeline,
    /// Why the recording could not be read to its end.
    fault: Option<String>,
}

impl Playback {
    pub fn open(args: &RecordingArgs, config_args: &ConfigArgs) -> anyhow::Result<Self> {
        let (config, path): (Config, _) = (config_args.load()?, &args.file);
        let source = ScenarioSource::read(args.scenario.as_deref())?;
        let cache = CacheBudget::Bytes(config.terrain.cache);
        let terrain = match &args.terrain {
            Some(file) => Some(Terrain::open(file, cache)?),
            None if source.is_file() => Some(source.terrain(&source.parse()?, cache)?),
            None => None,
        };
        let (is_journal, has_ground) = (is_journal(path), terrain.is_some());
        let (input, mut simulation): (Box<dyn Input>, _) = if is_journal {
            let open = || {
                let (input, saved) = JournalInput::open(path)?;
                let beside = || resuming::terrain(&source, &saved, path, &config);
                let terrain = terrain.map_or_else(beside, Ok)?;
                anyhow::Ok((input, Simulation::restore(saved, terrain)?))
            };
            let (input, simulation) =
                open().with_context(|| format!("cannot replay {}", path.display()))?;
            (Box::new(input), simulation)
        } else {
            let finds_exercise = !config_args.gives("network", "exercise");
            let (input, simulation) =
                CaptureInput::open(path, terrain, settings(&config), finds_exercise)?;
            (Box::new(input), simulation)
        };
        simulation.set_truth_period(None);
        simulation.set_type_names(type_names(&config.network)?);
        let start = simulation.exercise_time();
        Ok(Self {
            title: printable(&path.file_name().unwrap_or_default().to_string_lossy()),
            is_journal,
            has_ground: has_ground || is_journal,
            start_s: start.as_secs_f64(),
            epoch: simulation.unix_time().saturating_sub(start),
            timeline: Timeline {
                offset_us: 0,
                now_us: micros(start),
            },
            simulation,
            input,
            fault: None,
        })
    }

    /// The recording time that has been reached.
    pub fn time_s(&self) -> f64 {
        self.timeline.now_us as f64 / 1e6
    }

    /// Plays to the end, or to a recording time, and gives each cue with its recording time. A sample
    /// comes at the start, at each multiple of the period, and at the end. A fault in the recording
    /// only ends it.
    pub fn play(
        &mut self,
        period: Duration,
        until: Option<Duration>,
        mut each: impl FnMut(&Self, f64, Cue) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let (period_us, end_us) = (micros(period).max(1), until.map_or(i64::MAX, micros));
        let frame = SimnetFrame::new(self.simulation.terrain().arena().clone());
        let (decoder, mut progress) = (Decoder::new(frame), Progress::new());
        let (mut due_us, mut sampled_us) = (self.timeline.now_us, None);
        loop {
            let until_us = (due_us - self.timeline.offset_us).max(0) as u64;
            let fed = (self.input).feed(&mut self.simulation, Duration::from_micros(until_us));
            let fed = fed.unwrap_or_else(|fault| {
                self.fault = Some(format!("{fault:#}; nothing after that is known"));
                Fed::End
            });
            self.pass_on(&decoder, due_us, &mut each)?;
            let now_us = self.timeline.now_us;
            if !matches!(fed, Fed::Some) && sampled_us.replace(now_us) != Some(now_us) {
                each(self, self.time_s(), Cue::Sample)?;
                let time = || format_duration(Duration::from_secs(now_us as u64 / 1_000_000));
                progress.show(|| format!("reading {}: {}", self.title, time()));
            }
            match fed {
                Fed::Some => {}
                Fed::Arrived if now_us < end_us => {
                    let quiet_us = match self.simulation.entity_count() {
                        0 => micros(self.input.quiet_until()) - 1,
                        _ => 0,
                    };
                    due_us = ((now_us.max(quiet_us) / period_us + 1) * period_us).min(end_us);
                }
                Fed::Arrived | Fed::End => {
                    self.simulation.hold_at(None);
                    return Ok(());
                }
            }
        }
    }

    /// Empties the simulation's outputs, and brings the timeline up to date.
    fn pass_on(
        &mut self,
        decoder: &Decoder,
        due_us: i64,
        each: &mut impl FnMut(&Self, f64, Cue) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        while let Some(event) = self.simulation.poll_event() {
            let time_s = (self.timeline).reach((event.time * 1e6).round() as i64, due_us);
            each(self, time_s, Cue::Event(&event))?;
        }
        let now = self.simulation.exercise_time();
        let now_s = self.timeline.reach(micros(now), due_us);
        // A journal's run sets its clock just after the journal starts.
        if now_s == self.start_s {
            self.epoch = self.simulation.unix_time().saturating_sub(now);
        }
        let link_time = self.simulation.link_time();
        let mut detonations = Vec::new();
        while let Some((sent, datagram)) = self.simulation.poll_datagram() {
            decoder.decode(datagram, |received| {
                if let Ok(Pdu::Detonation(pdu)) = received.map(|it| it.pdu) {
                    let age_s = link_time.saturating_sub(sent).as_secs_f64();
                    let parameters = &[];
                    detonations.push((now_s - age_s, Detonation { parameters, ..pdu }));
                }
            });
        }
        while self.simulation.poll_reply().is_some() {}
        (detonations.iter()).try_for_each(|(time_s, pdu)| each(self, *time_s, Cue::Detonation(pdu)))
    }

    /// What the recording lacks, as far as it has been played.
    pub fn gaps(&self) -> Vec<String> {
        let status = self.simulation.status();
        let counts = [
            (status.malformed, "PDUs that could not be read"),
            (
                status.other_exercise,
                "PDUs of other exercises, which `--set network.exercise=N` chooses",
            ),
            (status.implausible, "PDUs that cannot be true"),
            (status.dropped, "states that the tracker had no room for"),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let counts = counts.map(|(count, what)| format!("left out {what}: {count}"));
        let gaps = self.input.gaps().into_iter().chain(self.fault.clone());
        gaps.chain(counts).map(|gap| printable(&gap)).collect()
    }
}

fn micros(time: Duration) -> i64 {
    time.as_micros().min(i64::MAX as u128 / 4) as i64
}
