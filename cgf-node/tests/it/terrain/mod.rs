//! The `terrain` subcommands.

mod bad_sources;
mod elevation;
mod exchange;
mod features;
mod grids;
mod published;
mod sight;
pub mod sources;
