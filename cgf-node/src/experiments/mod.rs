//! Many runs of one scenario: `batch`, `evolve`, and `train` on what they record.

// Each module uses only those above it.
mod statistics;
mod variation;

mod laboratory;
mod results;
mod seeds;

pub mod batch;
pub mod evolve;
pub mod train;
