//! Where patches come from: a file or a seed.

pub(crate) mod file;
pub(crate) mod generator;
mod noise;
pub(crate) mod record;
mod settlement;
