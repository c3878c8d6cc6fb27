//! Radio: which entities share a net, and whether a message gets through.

mod nets;

pub(crate) use nets::Nets;
