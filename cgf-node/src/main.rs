//! A headless computer-generated-forces node for DIS and SIMNET networks.

// Each module uses only those in the groups above it.
mod picture;
mod system;
mod terminal;

mod storage;

mod config;

mod exercise;

mod daemon;
mod experiments;

mod commands;

fn main() -> std::process::ExitCode {
    commands::main()
}
