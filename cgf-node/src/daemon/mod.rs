//! The node that `run` and `demo` start: its loop, overload control, control socket and plan view.

pub mod control;
mod event_loop;
pub mod node;
mod overload;
mod start;
pub mod view;

pub use start::{DaemonArgs, serve};
