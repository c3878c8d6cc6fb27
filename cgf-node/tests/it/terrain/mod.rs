//! The `terrain` subcommands.

mod bad_sources;
mod driving;
mod elevation;
mod exchange;
mod features;
mod formations;
mod grids;
mod published;
mod roads;
mod sight;
pub mod sources;
