//! Many runs of one scenario, for the commands `batch`, `evolve` and `train`.

// Each module uses only those above it.
pub mod statistics;
pub mod variation;

pub mod run_capture;

pub mod laboratory;
pub mod results;
pub mod seeds;

pub mod comparison;
pub mod report;
