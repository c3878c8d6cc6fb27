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

mod assignment;
mod authoring;
mod behaviors;
mod charter;
mod combat;
mod console;
mod contact;
mod display;
mod driving;
mod events;
mod exercise;
mod figure;
mod forces;
mod journal;
mod message;
mod motion;
mod network;
mod order;
mod random;
mod refusal;
mod relief;
mod roster;
mod sample;
mod saved;
mod scenario;
mod sensing;
mod settings;
mod simulation;
mod slots;
pub mod text;
mod tracker;
mod types;
mod units;
mod update;
mod vocabulary;
mod warming;
mod world;

pub use authoring::Finding;
pub use behaviors::{BehaviorError, Behaviors};
pub use console::{LinkReport, Reply, Request, Status, keywords};
pub use display::{Viewer, Viewport};
pub use events::Event;
pub use journal::JournalError;
pub use refusal::Refusal;
pub use relief::Relief;
pub use sample::Sample;
pub use saved::{RestoreError, Saved};
pub use scenario::Scenario;
pub use settings::{LinkSettings, Settings, TrackerSettings, UpdateSettings};
pub use simulation::{Journal, Played, Simulation};
