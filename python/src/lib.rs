//! The native part of the Python package: episodes of a scenario, stepped on all cores.

#![cfg(feature = "extension")]
#![warn(clippy::disallowed_methods)]

// Each module uses only those above it.
mod observation;
mod setup;

mod episode;

mod bindings;
