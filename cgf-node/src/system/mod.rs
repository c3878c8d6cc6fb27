//! The process and its surroundings: signals, resource use and the service manager.
//!
//! `fork`, `process` and `service` hold the program's Linux-only calls. Those for sockets are in cgf-wire.

mod ending;
pub mod fork;
pub mod process;
pub mod service;

pub use ending::{Ending, block_on};
