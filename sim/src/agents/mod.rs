//! The behaviours' run time: the words that behaviours can use, and the agents that run them.

// Each module uses only those above it.
mod context;
mod words;

mod arguments;
mod library;
mod reference;

mod host;
mod state;

mod assigned;
mod debugger;
mod operator;
mod record;
mod roles;

pub(crate) use context::Context;
pub(crate) use debugger::{Stack, StackFrame, ValueView};
pub(crate) use library::{Areas, BUILT_IN, corners_of, load};
pub(crate) use record::SavedAgents;
pub(crate) use reference::{HelpRow, explain, reference, topics, words};
pub(crate) use roles::missions;
pub(crate) use state::{Agents, Queued};
