//! A prioritized message executive with a timeout chain and two clocks.
//!
//! The executive reads no clock and calls no handler. Its owner moves time on with
//! [`Executive::advance`] and takes the messages of each instant with [`Executive::poll`], so the
//! same code runs on wall time and on virtual time.
//!
//! ```
//! use cgf_executive::{Clock, Executive, Priority, Time};
//!
//! let mut executive = Executive::new();
//! let driver = executive.register();
//! executive.send_at(driver, Priority::Normal, Clock::Exercise, Time::from_micros(250), "steer");
//!
//! assert!(executive.advance(Time::from_micros(1_000)));
//! assert_eq!(executive.poll(), Some((driver, "steer")));
//! assert_eq!(executive.now(Clock::Exercise), Time::from_micros(250));
//! ```

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod blocks;
mod chain;
mod executive;
mod message;
mod queues;
mod time;

pub use blocks::BlockId;
pub use executive::{Executive, SavedExecutive};
pub use message::{Priority, Timer};
pub use time::{Clock, Time};
