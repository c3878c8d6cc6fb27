//! `run`: the daemon.

use std::path::PathBuf;
use std::time::Duration;

use cgf_sim::text::parse_duration;
use cgf_sim::{Request, Status};

use crate::config::Config;
use crate::control::{Inquiry, Server, default_socket, render};
use crate::network::Network;
use crate::node::{Clock, Node};
use crate::output;
use crate::recordings::Recordings;
use crate::setup::{ExerciseArgs, ScenarioSource};
use crate::traffic::{Ending, block_on};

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
    /// End after this long
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Where the control socket goes [default: named for the site and application]
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
    #[command(flatten)]
    exercise: ExerciseArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    serve(
        &ScenarioSource::read(args.scenario.as_deref())?,
        &args.daemon,
    )
}

/// Runs a node until it is told to end.
pub fn serve(source: &ScenarioSource, args: &DaemonArgs) -> anyhow::Result<()> {
    let config: Config = args.exercise.config.load()?;
    let socket = match &args.socket {
        Some(path) => path.clone(),
        None => default_socket(config.network.site, config.network.application)?,
    };
    block_on(async {
        let mut signals = Ending::new(None)?;
        let mut settings = args.exercise.settings(&config);
        settings.paused = args.paused;
        let simulation = source.start(&config, settings)?;
        let network = Network::open(&config.network)?;
        let mut server = Server::open(&socket)?;
        let recordings = Recordings::create(&args.exercise.recordings)?;
        tracing::info!("{network}");
        let entities = simulation.status().local_entities;
        tracing::info!(
            "{entities} entities; `cgf-node ctl` talks to {}",
            socket.display()
        );

        let mut node = Node::new(simulation, network, recordings, Clock::start(1.0));
        node.service.ready(&node.network);
        let why = attend(source, &mut node, &mut server, &mut signals, args.duration).await;
        tracing::info!("ending: {why}");
        node.service.stopping();
        let status = stand_down(source, &mut node, &mut server);
        server.close().await;
        let recorded = node.recordings.finish();
        if args.exercise.json {
            output::print_json(&status)?;
        } else {
            output::print(render(&serde_json::to_value(status)?).trim_end())?;
        }
        recorded
    })
}

/// The node's loop. Gives the reason why it ended.
async fn attend(
    source: &ScenarioSource,
    node: &mut Node,
    server: &mut Server,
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
            _ = tokio::time::timeout(left, node.wait()) => None,
        };
        node.govern(node.clock.now().min(end));
        node.turn(node.clock.now().min(end));
        node.service.alive();
        match inquiry {
            Some(Inquiry::Command { ticket, line }) => {
                node.report_link();
                node.simulation.handle_command(ticket, &line);
                node.send();
            }
            Some(Inquiry::Hangup { ticket }) => node.simulation.handle_hangup(ticket),
            None => {}
        }
        if deliver(source, node, server) {
            return "the shutdown command";
        }
        if node.simulation.link_time() >= end {
            return "the duration is over";
        }
    }
}

/// Passes events and replies on, and says whether a reply asked for the node to end.
fn deliver(source: &ScenarioSource, node: &mut Node, server: &mut Server) -> bool {
    let mut shutdown = false;
    loop {
        while let Some(event) = node.simulation.poll_event() {
            node.recordings.event(&event);
            server.announce(event);
        }
        let Some(mut reply) = node.simulation.poll_reply() else {
            return shutdown;
        };
        shutdown |= reply.request == Some(Request::Shutdown);
        if reply.request == Some(Request::Reload) {
            reply.result = source.reload(&mut node.simulation);
            node.send();
        }
        server.reply(reply);
    }
}

/// Deactivates our entities. The status counts those PDUs, and the entities that there were.
fn stand_down(source: &ScenarioSource, node: &mut Node, server: &mut Server) -> Status {
    let entities = node.simulation.status().local_entities;
    node.simulation.handle_shutdown();
    node.send();
    deliver(source, node, server);
    node.report_link();
    let mut status = node.simulation.status();
    status.local_entities = entities;
    status
}
