//! The models that learn: a neural net and a genetic algorithm. Both are seeded.

mod evolution;
mod net;
mod training;

pub use evolution::{Gene, Population};
pub use net::Net;
pub(crate) use net::Scale;
pub use training::Sample;
