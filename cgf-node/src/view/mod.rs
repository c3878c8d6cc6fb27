//! The plan view: a page that the node serves, and the pictures and scenarios that it saves.
//!
//! The server and the drawing have threads of their own. The node's loop only answers their calls.

mod confine;
mod desk;
mod drawing;
mod editor;
mod errands;
mod frames;
mod guard;
mod laydown;
mod link;
mod listener;
mod routes;
mod scratch;
mod server;

pub use desk::View;
pub use errands::run_errand;
pub use scratch::Scratch;
