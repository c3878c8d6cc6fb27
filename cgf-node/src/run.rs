//! `run`: the daemon.

use std::path::PathBuf;
use std::time::Duration;

use cgf_sim::{LinkReport, Request, Status};
use cgf_text::parse_duration;

use crate::checkpoints::Checkpoints;
use crate::config::Config;
use crate::control::{Inquiry, Server, default_socket, render};
use crate::journal::JournalFile;
use crate::network::Network;
use crate::node::{Clock, Node};
use crate::output;
use crate::recordings::Recordings;
use crate::resuming::{self, Venue};
use crate::setup::{ExerciseArgs, ScenarioSource};
use crate::traffic::{Ending, between, block_on};
use crate::view::{Scratch, View};

#[derive(clap::Args)]
pub struct Args {
    /// The scenario; with none, the node starts empty, on flat ground
    scenario: Option<PathBuf>,
    #[command(flatten)]
    daemon: DaemonArgs,
}

/// The options that `run` and `demo` share.
#[derive(clap::Args)]
pub struct DaemonArgs {
    /// Start with exercise time paused
    #[arg(long)]
    paused: bool,
    /// Run this many times faster than real time, as every other node then must
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = between(0.001, 1e3))]
    speed: f64,
    /// End after this long
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Where the control socket goes [default: named for the site and application]
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
    /// Write every input with its time, for `simulate --journal` to repeat the run
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    #[command(flatten)]
    exercise: ExerciseArgs,
    /// Whether the plan view is served when the configuration does not say.
    #[arg(skip)]
    pub shows_view: bool,
}

/// The files that a run can be gone on with or repeated from.
struct Keeping {
    checkpoints: Checkpoints,
    journal: Option<JournalFile>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    serve(
        &ScenarioSource::read(args.scenario.as_deref())?,
        &args.daemon,
    )
}

/// Runs a node until it is told to end.
pub fn serve(source: &ScenarioSource, args: &DaemonArgs) -> anyhow::Result<()> {
    let mut config: Config = args.exercise.config.load()?;
    if args.shows_view {
        config.view.turn_on_unless_set();
    }
    let scratch = Scratch::lodge(source, &config.view)?;
    let source = scratch.as_ref().map_or(source, |scratch| &scratch.source);
    args.exercise.check_outputs(source, &None, &args.journal)?;
    let socket = match &args.socket {
        Some(path) => path.clone(),
        None => default_socket(config.network.site, config.network.application)?,
    };
    block_on(async {
        let mut signals = Ending::new(None)?;
        let mut settings = args.exercise.settings(&config);
        settings.paused = args.paused;
        let simulation = match &args.exercise.checkpoints.restore {
            Some(path) => resuming::resume(source, path, (&config, settings), Venue::Network)?,
            None => source.start(&config, settings)?,
        };
        let checkpoints = Checkpoints::new(&args.exercise.checkpoints, Duration::ZERO)?;
        let network = Network::open(&config.network)?;
        let mut server = Server::open(&socket)?;
        let mut view = View::open(&config.view, source, &simulation, server.history())?;
        if args.exercise.checkpoints.restore.is_some() {
            args.exercise.recordings.keep_earlier()?;
        }
        let recordings = Recordings::create(&args.exercise.recordings)?;
        tracing::info!("{network}");
        let entities = simulation.status().local_entities;
        tracing::info!(
            "{entities} entities; `cgf-node ctl` talks to {}",
            socket.display()
        );
        view.introduce(args.exercise.json);

        let mut node = Node::new(simulation, network, recordings, Clock::start(args.speed));
        let journal = args.journal.as_deref();
        let journal = journal.map(|path| JournalFile::create(path, &mut node.simulation));
        let mut keeping = Keeping {
            checkpoints,
            journal: journal.transpose()?,
        };
        // Telling of a large crowd takes a while, and would make its first PDUs late.
        node.announce(Some(&mut server));
        node.restart_clock();
        node.service.ready(&node.network);
        let why = attend(
            source,
            &mut node,
            &mut server,
            &mut view,
            &mut keeping,
            &mut signals,
            args.duration,
        )
        .await;
        tracing::info!("ending: {why}");
        node.service.stopping();
        let saved = keeping.checkpoints.finish(&node.simulation);
        let status = stand_down(source, &mut node, &mut server, &mut view, &mut keeping);
        view.close().await;
        let journaled = keeping
            .journal
            .map_or(Ok(()), |it| it.finish(&mut node.simulation));
        server.close().await;
        let recorded = node.recordings.finish();
        if args.exercise.json {
            output::print_json(&status)?;
        } else {
            output::print(render(&serde_json::to_value(status)?).trim_end())?;
        }
        recorded.and(saved).and(journaled)
    })
}

/// The node's loop. Gives the reason why it ended.
async fn attend(
    source: &ScenarioSource,
    node: &mut Node,
    server: &mut Server,
    view: &mut View,
    keeping: &mut Keeping,
    signals: &mut Ending,
    duration: Option<Duration>,
) -> &'static str {
    let end = duration.unwrap_or(Duration::MAX);
    loop {
        let left = end
            .saturating_sub(node.clock.now())
            .min(Duration::from_secs(3_600));
        let inquiry = tokio::select! {
            () = signals.reached() => return "a signal",
            inquiry = server.next() => Some(inquiry),
            inquiry = view.next() => inquiry,
            _ = tokio::time::timeout(left, node.wait()) => None,
        };
        node.govern(node.clock.now().min(end));
        node.turn(node.clock.now().min(end));
        node.service.alive();
        match inquiry {
            Some(Inquiry::Command { ticket, line }) => {
                if LinkReport::is_read_by(&line) {
                    node.report_link();
                }
                node.simulation.handle_command(ticket, &line);
                node.send();
            }
            Some(Inquiry::Hangup { ticket }) => node.simulation.handle_hangup(ticket),
            None => {}
        }
        if deliver(source, node, server, view, keeping) {
            return "the shutdown command";
        }
        if view.wants_report() {
            node.report_link();
        }
        view.answer(&node.simulation);
        keeping.checkpoints.tend(&node.simulation);
        if node.simulation.link_time() >= end {
            return "the duration is over";
        }
    }
}

/// Passes events and replies on, and says whether a reply asked for the node to end.
fn deliver(
    source: &ScenarioSource,
    node: &mut Node,
    server: &mut Server,
    view: &mut View,
    keeping: &mut Keeping,
) -> bool {
    let mut shutdown = false;
    loop {
        if let Some(journal) = &mut keeping.journal {
            journal.tend(&mut node.simulation);
        }
        node.announce(Some(server));
        let Some(reply) = node.simulation.poll_reply().or_else(|| view.poll_reply()) else {
            return shutdown;
        };
        let Some(mut reply) = view.vet(reply, source, &node.simulation) else {
            continue;
        };
        shutdown |= reply.request == Some(Request::Shutdown);
        if reply.request == Some(Request::Reload) {
            reply.result = source.reload(&mut node.simulation);
        }
        resuming::serve(
            &mut reply,
            source,
            &mut node.simulation,
            &mut keeping.checkpoints,
        );
        node.send();
        if let Some(reply) = view.reply(reply) {
            server.reply(reply);
        }
    }
}

/// Deactivates our entities. The status counts those PDUs, and the entities that there were.
fn stand_down(
    source: &ScenarioSource,
    node: &mut Node,
    server: &mut Server,
    view: &mut View,
    keeping: &mut Keeping,
) -> Status {
    let entities = node.simulation.status().local_entities;
    node.simulation.handle_shutdown();
    node.send();
    deliver(source, node, server, view, keeping);
    node.report_link();
    let mut status = node.simulation.status();
    status.local_entities = entities;
    status
}
