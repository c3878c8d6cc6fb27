//! A headless computer-generated-forces node for DIS and SIMNET networks.

mod behavior;
mod capture;
mod check;
mod checkpoints;
mod cli;
mod config;
mod control;
mod ctl;
mod demo;
mod experiments;
mod files;
mod gateway;
mod generate;
mod governor;
mod inspect;
mod journal;
mod logging;
mod msdl;
mod network;
mod node;
mod output;
mod overwriting;
mod process;
mod recordings;
mod replay;
mod resuming;
mod rotation;
mod run;
mod service;
mod setup;
mod simulate;
mod soak;
mod terrain;
mod traffic;
mod view;

fn main() -> std::process::ExitCode {
    cli::main()
}
