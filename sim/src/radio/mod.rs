//! Radio: which entities share a net, and whether a message gets through.

mod nets;
mod propagation;

pub(crate) use nets::Nets;
pub(crate) use propagation::{antenna, has_radio, reaches};
