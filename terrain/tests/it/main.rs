//! The terrain crate, through its public interface.

mod cache;
mod coordinates;
mod ground;
mod harness;
#[cfg(feature = "import")]
mod real_ground;
mod roads;
mod rough_routes;
mod routes;
