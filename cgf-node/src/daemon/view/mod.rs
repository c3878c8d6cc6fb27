//! The plan view: a page that the node serves, and the pictures and scenarios that it saves.
//!
//! The server and the drawing have threads of their own. The node's loop only answers their calls.

mod confine;
#[allow(
    clippy::disallowed_methods,
    reason = "a picture may differ in its last bits"
)]
mod drawing;
mod editor;
mod export_jobs;
mod frames;
mod guard;
mod handle;
mod laydown;
mod link;
mod listener;
pub mod review;
mod routes;
mod scratch;
mod server;
mod sides;

pub use export_jobs::run_export_job;
pub use handle::View;
pub use scratch::Scratch;
