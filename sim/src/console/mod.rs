//! The console manager: one language for the control socket, the prompt and scenario orders.
//!
//! Each command is one row in a file under `commands/`. Help, completion, the check of a
//! scenario's orders, their sharing among nodes and `ctl` all read those rows.

// Reading a line.
mod line;
mod parser;

// What the console remembers, and what it replies.
mod describe;
mod doctor;
mod health;
mod lookup;
mod metrics;
mod open_orders;
mod remote_units;
mod reply;
mod state;
mod status;
mod stepping;

// The table of commands.
mod batches;
mod call;
mod command;
mod commands;
mod table;

// The table's readers.
mod execute;
mod management;
mod script;
mod sharing;
mod syntax;

// The exercise as a viewer's frame, and as a scenario.
mod frames;
mod laydown;
mod roll;
mod side;

pub(crate) use commands::reload;
pub use doctor::LinkReport;
pub(crate) use frames::snapshot;
pub use health::{FileFailure, FilePart};
pub use laydown::Laydown;
pub use reply::{Reply, Request};
pub(crate) use script::check_orders;
pub(crate) use side::side_events;
pub(crate) use state::{Console, Ledger};
pub use status::Status;
pub use syntax::{FileArgument, file_argument, keywords, split_words, takes_entity};
