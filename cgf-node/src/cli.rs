//! The command line: which subcommand runs, and the status that the program ends with.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{gateway, inspect, logging, output, replay, terrain};

/// Puts simulated vehicles on a DIS or SIMNET network.
#[derive(Parser)]
#[command(name = "cgf-node", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check configs and scenarios without running them
    Check,
    /// Print each PDU of a capture or of the network, or totals
    Inspect(Box<inspect::InspectArgs>),
    /// Send a capture to the network
    Replay(Box<replay::ReplayArgs>),
    /// Filter and translate between two networks
    Gateway(gateway::GatewayArgs),
    /// Make, examine, draw and export terrain, and plan routes on it
    Terrain(Box<terrain::TerrainArgs>),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    logging::start();
    let result: anyhow::Result<()> = match cli.command {
        Command::Check => Ok(()),
        Command::Inspect(args) => inspect::inspect(&args),
        Command::Replay(args) => replay::replay(&args),
        Command::Gateway(args) => gateway::gateway(&args),
        Command::Terrain(args) => terrain::terrain(&args),
    };
    output::exit_status(result)
}
