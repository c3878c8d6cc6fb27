//! The command line, with one module for each subcommand.

mod batch;
mod behavior;
mod check;
mod ctl;
mod debrief;
mod demo;
mod evolve;
mod export;
mod gateway;
mod generate;
mod import_c2sim;
mod import_msdl;
mod inspect;
mod replay;
mod review;
mod run;
mod simulate;
mod soak;
mod terrain;
mod train;

// Options that several subcommands share.
mod import_args;
mod traffic_args;

use std::ffi::OsString;
use std::process::ExitCode;

use cgf_terrain::Position;
use clap::{CommandFactory, Parser, Subcommand};

use crate::terminal::{logging, output};

/// Puts simulated vehicles on a DIS or SIMNET network.
#[derive(Parser)]
#[command(name = "cgf-node", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How logs and errors are written on standard error
    #[arg(
        long,
        global = true,
        value_name = "FORMAT",
        default_value = "text",
        ignore_case = true,
        display_order = 900
    )]
    log: logging::Format,
}

#[derive(Subcommand)]
enum Command {
    /// Run a built-in scenario on built-in terrain, in real time
    Demo(Box<demo::Args>),
    /// Run the node
    Run(Box<run::Args>),
    /// Run a scenario in virtual time, flat out, with no socket
    Simulate(Box<simulate::Args>),
    /// Tell who fired at and killed whom in a capture or a journal
    Debrief(Box<debrief::Args>),
    /// Watch a capture or a journal in the plan view, with a timeline
    Review(Box<review::Args>),
    /// Write a capture or a journal for Tacview, or as tracks
    Export(Box<export::Args>),
    /// Run a scenario over many seeds and values, on all cores
    Batch(Box<batch::Args>),
    /// Tune a behaviour's parameters with the genetic algorithm
    Evolve(Box<evolve::Args>),
    /// Fit a net to a CSV file or to recorded runs
    Train(Box<train::Args>),
    /// Turn an MSDL order of battle into a scenario
    ImportMsdl(import_msdl::Args),
    /// Turn a C2SIM initialization and its orders into a scenario
    ImportC2sim(import_c2sim::Args),
    /// Command a running node
    Ctl(ctl::Args),
    /// Check configs, scenarios and behaviours without running them
    Check(check::Args),
    /// List what behaviours can do and ask, or draw one
    Behavior(behavior::Args),
    /// Print each PDU of a capture or of the network, or totals
    Inspect(Box<inspect::InspectArgs>),
    /// Send a capture to the network
    Replay(Box<replay::ReplayArgs>),
    /// Play a capture into a node, or through your own relay, and judge the result
    Soak(Box<soak::SoakArgs>),
    /// Filter and translate between two networks
    Gateway(gateway::GatewayArgs),
    /// Make, examine, draw and export terrain, and plan routes on it
    Terrain(Box<terrain::TerrainArgs>),
    /// Make man pages, shell completions and JSON Schemas
    Generate(generate::Args),
}

/// The program's arguments. A position like `-33.9,151.2` gets a leading space, so that the parser
/// takes it for a value and not for a flag. So does any word like `-5km/h` after `ctl`.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let is_ctl = arguments.get(1).is_some_and(|first| first == "ctl");
    for argument in &mut arguments {
        if let [b'-', b'0'..=b'9' | b'.', ..] = argument.as_encoded_bytes()
            && (is_ctl || argument.to_string_lossy().parse::<Position>().is_ok())
        {
            *argument = format!(" {}", argument.display()).into();
        }
    }
    arguments
}

pub fn main() -> ExitCode {
    let cli = Cli::parse_from(arguments());
    logging::start(cli.log);
    let result = match cli.command {
        Command::Demo(args) => demo::run(*args),
        Command::Run(args) => run::run(*args),
        Command::Simulate(args) => simulate::run(*args),
        Command::Debrief(args) => debrief::run(*args),
        Command::Review(args) => review::run(*args),
        Command::Export(args) => export::run(*args),
        Command::Batch(args) => batch::run(*args),
        Command::Evolve(args) => evolve::run(*args),
        Command::Train(args) => train::run(*args),
        Command::ImportMsdl(args) => import_msdl::run(args),
        Command::ImportC2sim(args) => import_c2sim::run(args),
        Command::Ctl(args) => ctl::run(args),
        Command::Check(args) => check::run(args),
        Command::Behavior(args) => behavior::run(args),
        Command::Inspect(args) => inspect::inspect(&args),
        Command::Replay(args) => replay::replay(&args),
        Command::Soak(args) => soak::soak(&args),
        Command::Gateway(args) => gateway::gateway(&args),
        Command::Terrain(args) => terrain::terrain(&args),
        Command::Generate(args) => generate::run(args, Cli::command()),
    };
    output::exit_status(result)
}
