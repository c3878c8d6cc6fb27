//! The command line: which subcommand runs, and the status that the program ends with.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{logging, output};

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
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    logging::start();
    let result: anyhow::Result<()> = match cli.command {
        Command::Check => Ok(()),
    };
    output::exit_status(result)
}
