//! Many runs of one scenario, for the commands `batch`, `evolve` and `train`.

// Each module uses only those above it.
pub mod statistics;
pub mod variation;

pub mod laboratory;
pub mod results;
pub mod seeds;
