//! A headless computer-generated-forces node for DIS and SIMNET networks.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

// Each module uses only those in the groups above it.
mod orbat;
#[allow(
    clippy::disallowed_methods,
    reason = "a picture may differ in its last bits"
)]
mod picture;
mod report;
mod system;
mod terminal;

mod interchange;

mod storage;

mod config;

mod exercise;

mod recording;

mod daemon;
mod experiments;

mod commands;

fn main() -> std::process::ExitCode {
    commands::main()
}
