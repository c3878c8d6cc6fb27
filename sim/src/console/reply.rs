//! What a command gets back.

use std::path::PathBuf;

use serde_json::Value;

use crate::display::Viewport;
use crate::kernel::Refusal;

/// The one reply to a command.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reply {
    /// The ticket that the command came with.
    pub ticket: u64,
    /// Its result, which is null if it has none, or why it was refused.
    pub result: Result<Value, Refusal>,
    /// What the command asks of the program, which the simulation cannot do itself.
    pub request: Option<Request>,
    /// If the result is only a page of a long list, the command that gives the next.
    pub more: Option<String>,
}

/// Something that only the program around the simulation can do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    /// End the node.
    Shutdown,
    /// Read the behaviour files again, for [`handle_reload`](crate::Simulation::handle_reload).
    Reload,
    /// Write the [saved](crate::Simulation::save) state to a file.
    #[non_exhaustive]
    Checkpoint {
        /// The file, as it was typed.
        path: PathBuf,
    },
    /// Read a checkpoint, for [`handle_restore`](crate::Simulation::handle_restore).
    #[non_exhaustive]
    Restore {
        /// The file, as it was typed.
        path: PathBuf,
    },
    /// Write this and later replies to the client as JSON, or as text.
    #[non_exhaustive]
    Format {
        /// Which of the two.
        json: bool,
    },
    /// Add the plan view's address to the result.
    View,
    /// Add the address of a side's plan view to the result.
    #[non_exhaustive]
    Side {
        /// A force, or a force and its unit, as [`Viewport::side`] takes it.
        side: String,
    },
    /// Run link time at another speed from now on.
    #[non_exhaustive]
    Pace {
        /// Link seconds to a real second.
        speed: f64,
    },
    /// Draw a frame to a PNG file.
    #[non_exhaustive]
    Picture {
        /// The file, as it was typed.
        path: PathBuf,
        /// What to draw: [`Simulation::viewport`](crate::Simulation::viewport), unless the command had options.
        view: Box<Viewport>,
        /// Whether a file that is there may be lost.
        replace: bool,
    },
    /// Write [`Simulation::laydown`](crate::Simulation::laydown) to a scenario file.
    #[non_exhaustive]
    SaveScenario {
        /// The file, as it was typed.
        path: PathBuf,
        /// Whether a file that is there may be lost.
        replace: bool,
    },
    /// Stream events to the client.
    #[non_exhaustive]
    Watch {
        /// Begin with the event after this one, and not with the next to happen.
        since: Option<u64>,
    },
}
