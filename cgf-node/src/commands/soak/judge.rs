//! Playing a capture into a node of our own, and judging how the node coped.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use cgf_pdu::Protocol;
use cgf_text::{format_duration, parse_duration};
use cgf_wire::network::{Address, NetworkSettings, Target};
use cgf_wire::traffic::Decoder;

use super::ledger::{Ledger, ON_THE_WAY_MAX};
use super::memory::Memory;
use super::report::{NodeFigures, Report};
use super::subject::{News, Reading, Setup, Subject};
use crate::commands::replay::{PlayArgs, Player, open_sender};
use crate::config::Config;
use crate::exercise::ScenarioSource;
use crate::storage::recordings::RecordingArgs;
use crate::system::Ending;
use crate::system::process::status_mib;
use crate::terminal::{Progress, between};

/// How long past `--max-stall` a silent node is waited for, in case it has not hung for good.
const HANG: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(next_help_heading = "Judging a node")]
pub struct NodeArgs {
    /// The node runs this scenario meanwhile
    #[arg(long, value_name = "FILE", conflicts_with = "to")]
    scenario: Option<PathBuf>,
    /// Give the node a control socket, for `ctl --socket`
    #[arg(long, value_name = "PATH", conflicts_with = "to")]
    socket: Option<PathBuf>,
    /// How far the node's loop may fall behind, in real time
    #[arg(long, value_name = "T", default_value = "2s", value_parser = parse_duration, conflicts_with = "to")]
    max_stall: Duration,
    /// How long a silent entity may stay tracked [default: the tracker's timeouts]
    #[arg(long, value_name = "T", value_parser = parse_duration, conflicts_with = "to")]
    max_silence: Option<Duration>,
    /// How many MiB memory may steadily grow by
    #[arg(long, value_name = "MIB", default_value_t = 16.0, value_parser = between(0.0, 1e6), conflicts_with = "to")]
    max_growth: f64,
    #[command(flatten)]
    pub recordings: RecordingArgs,
}

struct Judge {
    ledger: Ledger,
    /// How long after its timeout a track may take to be dropped.
    grace: Duration,
    memory: Memory,
    /// How many tracks outlived their timeout, and the first such track.
    overdue: (usize, Option<String>),
    /// The latest reading up to the end of the capture.
    last: Option<Reading>,
    /// When the node last gave any news.
    heard: Instant,
}

pub async fn soak_node(
    args: &NodeArgs,
    play: &PlayArgs,
    mut config: Config,
    player: &mut Player,
    mut ending: Ending,
) -> anyhow::Result<Report> {
    if let Some((protocol, exercise)) = player.first_pdu()? {
        config.network.exercise = exercise;
        if (protocol == Protocol::Simnet) != (config.network.protocol == Protocol::Simnet) {
            config.network.protocol = protocol;
        }
    }
    let tracker = &config.tracker;
    let mut lives =
        [tracker.timeout, tracker.stationary_timeout].map(|life| args.max_silence.unwrap_or(life));
    let mut judge = Judge {
        ledger: Ledger::new(config.network.exercise, lives, play.impairment.confuses()),
        grace: tracker.period * 2,
        memory: Memory::default(),
        overdue: (0, None),
        last: None,
        heard: Instant::now(),
    };
    lives.sort();
    let scenario = ScenarioSource::read(args.scenario.as_deref())?;
    scenario.keep_apart(args.recordings.paths())?;
    let mut subject = Subject::start(Setup {
        aftermath: lives.map(|life| life + tracker.period * 3),
        config,
        scenario,
        recordings: args.recordings.clone(),
        speed: play.speed,
        socket: args.socket.clone(),
        max_stall: args.max_stall,
    });
    let target = tokio::select! {
        () = ending.signalled() => bail!("stopped before the node had started"),
        news = subject.news.recv() => match news {
            Some(News::Ready(Address::Ip(address))) => Target::from(address),
            Some(News::Ended(Err(error))) => return Err(error),
            _ => bail!("the node ended before it had started"),
        },
    };
    let mut sender = open_sender(&NetworkSettings::default(), Some(&target))?;
    let (decoder, mut progress) = (Decoder::new(play.frame.frame()?), Progress::new());
    let mut watch = tokio::time::interval(Duration::from_millis(250));
    let mut failures = Vec::new();
    judge.heard = Instant::now();
    ending.restart();
    loop {
        let sent = sender.counters().sent;
        let stalled = judge
            .last
            .as_ref()
            .is_some_and(|it| it.stall > args.max_stall);
        if judge.ledger.is_full() && subject.sent.set(sent).is_ok() {
            failures.push(format!(
                "over {ON_THE_WAY_MAX} states were sent and not read"
            ));
        } else if stalled {
            let _ = subject.sent.set(sent);
        }
        let playing = subject.sent.get().is_none();
        tokio::select! {
            biased;
            news = subject.news.recv() => match news {
                Some(News::Ended(result)) => break result?,
                Some(news) => judge.take(news),
                None => break failures.push("the node crashed".into()),
            },
            () = async { if playing { ending.reached().await } else { ending.signalled().await } } => {
                ensure!(subject.sent.set(sent).is_ok(), "stopped before the node had finished");
            }
            _ = watch.tick() => {
                progress.show(|| player.progress());
                if judge.heard.elapsed() > args.max_stall + HANG {
                    break failures.push("the node's loop stalled, and did not recover".into());
                }
            }
            datagram = player.next_due(), if playing => match datagram? {
                Some(datagram) => {
                    sender.send(&datagram);
                    decoder.decode(&datagram, |received| {
                        received.iter().for_each(|received| judge.ledger.send(sent + 1, received));
                    });
                }
                None => drop(subject.sent.set(sent)),
            },
        }
    }
    failures.extend(sender.counters().last_send_error.clone());
    Ok(judge.verdict(args, player.totals().datagrams, failures))
}

impl Judge {
    fn take(&mut self, news: News) {
        self.heard = Instant::now();
        match news {
            News::Playing(reading) => {
                self.check_tracks(&reading);
                self.memory
                    .add(status_mib("VmRSS"), reading.status.remote_entities as u64);
                self.last = Some(Reading {
                    tracks: None,
                    ..reading
                });
            }
            News::Aftermath(reading) => self.check_tracks(&reading),
            News::Ready(_) | News::Ended(_) => {}
        }
    }

    fn check_tracks(&mut self, reading: &Reading) {
        self.ledger.arrive(reading.datagrams, reading.link_time);
        let Some(tracks) = &reading.tracks else {
            return;
        };
        for (id, silence) in self.ledger.overdue(tracks, reading.link_time, self.grace) {
            self.overdue.0 += 1;
            self.overdue.1.get_or_insert_with(|| {
                format!(
                    "{id} was still tracked after {:.0} s of silence",
                    silence.as_secs_f64()
                )
            });
        }
    }

    fn verdict(self, args: &NodeArgs, sent: u64, mut failures: Vec<String>) -> Report {
        let Some(Reading {
            datagrams,
            link_time,
            stall,
            status,
            ..
        }) = self.last
        else {
            return Report {
                failures,
                ..Report::default()
            };
        };
        let lost = sent.saturating_sub(datagrams);
        if lost > 0 {
            failures.push(format!(
                "{lost} of {sent} datagrams were lost before the node read them; lower --speed, or raise network.receive_buffer"
            ));
        }
        if stall > args.max_stall {
            let (stall_s, limit) = (stall.as_secs_f64(), format_duration(args.max_stall));
            failures.push(format!(
                "the node's loop stalled: it fell {stall_s:.2} s behind, over --max-stall {limit}"
            ));
        }
        if let (count, Some(first)) = self.overdue {
            failures.push(format!("{count} tracks outlived their timeout: {first}"));
        }
        let growth_mib = self.memory.steady_growth_mib();
        if growth_mib > args.max_growth {
            failures.push(format!(
                "memory kept growing, by {growth_mib:.1} MiB, over --max-growth {}",
                args.max_growth
            ));
        }
        Report {
            failures,
            pdus_received: status.pdus_in,
            lost,
            malformed: status.malformed,
            // The node counts an entity again each time that it comes back.
            entities_seen: self.ledger.entities().min(status.tracks_started),
            dr_error_median_m: status.dr_error_median_m,
            node: Some(NodeFigures {
                remote_entities: status.remote_entities as u64,
                other_exercise: status.other_exercise,
                simulated: link_time.as_secs_f64(),
                rss_quarters_mib: self.memory.quarters_mib(),
                stall_max_ms: stall.as_secs_f64() * 1e3,
            }),
            ..Report::default()
        }
    }
}
