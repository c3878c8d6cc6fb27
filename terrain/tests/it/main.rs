//! The terrain crate, through its public interface.

mod cache;
mod coordinates;
mod ground;
mod harness;
mod routes;
#[cfg(feature = "import")]
mod villages;
