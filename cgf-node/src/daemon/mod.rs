//! The node that `run` and `demo` start: its loop, overload control, control socket, plan view and feeds.

pub mod control;
mod event_loop;
mod feeds;
pub mod node;
mod overload;
mod share;
mod start;
pub mod view;

pub use start::{Branch, DaemonArgs, serve, serve_branch};
