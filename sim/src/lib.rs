//! The simulation inside `cgf-node`: its managers, motion and its laws, and the console.
//!
//! It has no socket, clock or thread of its own, so the daemon, `simulate` and tests all run the
//! same code, and the same inputs always give the same bytes.
//!
//! ```
//! use std::{path::Path, time::Duration};
//!
//! use cgf_sim::{Scenario, Settings, Simulation};
//! use cgf_terrain::CacheBudget;
//!
//! let scenario = Scenario::default();
//! let terrain = scenario.terrain(Path::new("."), CacheBudget::Bytes(1 << 20))?;
//! let mut simulation = Simulation::new(scenario, terrain, Settings::default())?;
//! simulation.handle_command(1, "create A11 m1a1 1200,800");
//! while !simulation.advance(Duration::from_millis(100)) {}
//!
//! assert!(simulation.poll_reply().is_some_and(|reply| reply.result.is_ok()));
//! assert_eq!(simulation.poll_datagram().map(|(_, bytes)| bytes.len()), Some(192));
//! # Ok::<(), cgf_sim::text::KeyError>(())
//! ```

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

// Each group of modules uses only the groups above it.
pub mod text;

mod kernel;

mod catalog;

mod events;
mod motion;
mod tracker;

mod messages;

mod world;

mod driving;
mod link;
mod radio;

mod sensing;

mod smoke;

mod combat;
mod tactics;
mod units;

mod artillery;
mod avionics;
mod engineering;
mod logistics;
mod mounting;

mod agents;

mod display;
mod scenario;

mod exercise;

mod console;

mod store;

mod simulation;

pub use console::{FileFailure, FilePart, LinkReport, Reply, Request, Status, keywords};
pub use display::{Viewer, Viewport};
pub use events::Event;
/// `Relief` is the older name of [`OverloadAction`].
pub use exercise::{OverloadAction, OverloadAction as Relief};
pub use kernel::{LinkSettings, Refusal, Settings, TrackerSettings, UpdateSettings};
pub use scenario::{BehaviorError, Behaviors, Finding, Scenario};
pub use simulation::{Journal, Played, Simulation};
pub use store::{JournalError, RestoreError, Saved};
pub use world::Sample;

// For `cgf-node` and the tests. These promise nothing.
#[doc(hidden)]
pub use {
    events::{EventKind, events_manual},
    kernel::Code,
};

/// What the program `cgf-node` needs beyond the released interface. It may change at any time.
#[doc(hidden)]
pub mod internal {
    pub use crate::catalog::{TypeNames, built_in_names, is_built_in_ship};
    pub use crate::console::{FileArgument, Laydown, file_argument, split_words, takes_entity};
    pub use crate::display::{Area, Cluster, DrawnSymbol, Snapshot};
    pub use crate::scenario::doubts;
    pub use crate::simulation::{EntityRecord, KnownContact, Perception};
    pub use crate::tactics::{Exposure, exposure};
}
