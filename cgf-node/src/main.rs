//! A headless computer-generated-forces node for DIS and SIMNET networks.

// Parts of the skeleton wait for their subcommands.
#![allow(dead_code, unused_imports)]

mod capture;
mod cli;
mod config;
mod files;
mod gateway;
mod inspect;
mod logging;
mod network;
mod output;
mod replay;
mod size;
mod terrain;
mod traffic;

fn main() -> std::process::ExitCode {
    cli::main()
}
