//! The daemon's options, and opening everything that it needs in a safe order.

use std::path::PathBuf;
use std::time::Duration;

use cgf_sim::{Saved, Scenario, Simulation};
use cgf_terrain::Terrain;
use cgf_text::parse_duration;
use cgf_wire::network::Network;

use super::control::{Server, default_socket};
use super::event_loop::{Daemon, Persistence};
use super::feeds::Feeds;
use super::node::{Clock, Node};
use super::share::Share;
use super::view::{Scratch, View};
use crate::config::{Config, Listen, type_names};
use crate::exercise::resuming::{self, RestoreMode};
use crate::exercise::{ExerciseArgs, ScenarioSource};
use crate::storage::checkpoints::Checkpoints;
use crate::storage::journal::JournalFile;
use crate::storage::recordings::Recordings;
use crate::system::{Ending, block_on};
use crate::terminal::{between, output, render};

/// The options that `run` and `demo` share.
#[derive(clap::Args)]
pub struct DaemonArgs {
    /// Start with exercise time paused
    #[arg(long)]
    paused: bool,
    /// Run this many times faster than real time, as every other node then must
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = between(0.001, 1e3))]
    speed: f64,
    /// Run the Ith of N shares of the scenario, which is split by whole units and by place
    #[arg(long, value_name = "I/N", value_parser = Share::parse)]
    share: Option<Share>,
    /// End after this long
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    pub duration: Option<Duration>,
    /// Where the control socket goes [default: named for the site and application]
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
    /// Write every input with its time, for `simulate --journal` to repeat the run
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    #[command(flatten)]
    pub exercise: ExerciseArgs,
    /// Whether the plan view is served when the configuration does not say.
    #[arg(skip)]
    pub shows_view: bool,
}

impl DaemonArgs {
    /// The files that the node is to write.
    pub fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        let checkpoint = &self.exercise.checkpoints.checkpoint;
        (self.exercise.recordings.paths())
            .chain(checkpoint)
            .chain(&self.journal)
    }
}

/// A moment of a recording, for a node to carry on from.
pub struct Branch<'a> {
    pub saved: Saved,
    pub terrain: Terrain,
    /// Takes the address of the node's plan view, once the node has started.
    pub on_ready: &'a mut dyn FnMut(&str),
}

/// Runs a node until it is told to end.
pub fn serve(source: &ScenarioSource, args: &DaemonArgs) -> anyhow::Result<()> {
    serve_from(source, args, None)
}

/// Runs a node from a moment of a review. The node starts paused, and its plan view takes any free
/// port, as the review has the one that was set.
pub fn serve_branch(
    source: &ScenarioSource,
    args: &DaemonArgs,
    branch: Branch,
) -> anyhow::Result<()> {
    serve_from(source, args, Some(branch))
}

fn serve_from(
    source: &ScenarioSource,
    args: &DaemonArgs,
    branch: Option<Branch>,
) -> anyhow::Result<()> {
    let mut config: Config = args.exercise.config.load()?;
    if let Some(share) = args.share {
        share.number(&mut config, &args.exercise.config)?;
    }
    if args.shows_view || branch.is_some() {
        config.view.turn_on_unless_set();
    }
    if let (Some(_), Listen::At(address)) = (&branch, &mut config.view.listen) {
        address.set_port(0);
    }
    let scratch = Scratch::write_temp_copy(source, &config.view)?;
    let source = scratch.as_ref().map_or(source, |scratch| &scratch.source);
    args.exercise.check_outputs(source, &None, &args.journal)?;
    let socket = match &args.socket {
        Some(path) => path.clone(),
        None => default_socket(config.network.site, config.network.application)?,
    };
    block_on(async {
        let mut signals = Ending::new(None)?;
        let mut settings = args.exercise.settings(&config);
        settings.paused = args.paused || branch.is_some();
        settings.link.share = args.share.map(|share| share.0);
        let mut on_ready = None;
        let mut simulation = match (branch, &args.exercise.checkpoints.restore) {
            (Some(branch), _) => {
                on_ready = Some(branch.on_ready);
                let mut simulation =
                    Simulation::new(Scenario::default(), branch.terrain, settings)?;
                simulation.handle_restore(branch.saved)?;
                simulation
            }
            (None, Some(path)) => {
                resuming::resume(source, path, &config, settings, RestoreMode::Network)?
            }
            (None, None) => source.start(&config, settings)?,
        };
        simulation.set_type_names(type_names(&config.network)?);
        let checkpoints = Checkpoints::new(&args.exercise.checkpoints, Duration::ZERO)?;
        let network = Network::open(&config.network)?;
        let server = Server::open(&socket)?;
        let view = View::open(&config.view, source, &simulation, server.history())?;
        let feeds = Feeds::open(&config)?;
        if args.exercise.checkpoints.restore.is_some() || on_ready.is_some() {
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
        let persistence = Persistence {
            checkpoints,
            journal: journal.transpose()?,
        };
        if let Some((on_ready, address)) = on_ready.zip(view.address()) {
            on_ready(address);
        }
        let mut daemon = Daemon {
            source,
            node,
            server,
            view,
            feeds,
            persistence,
        };
        let why = daemon.event_loop(&mut signals, args.duration).await;
        tracing::info!("ending: {why}");
        let (status, written) = daemon.close().await;
        if args.exercise.json {
            output::print_json(&status)?;
        } else {
            output::print(render(&serde_json::to_value(status)?).trim_end())?;
        }
        written
    })
}
