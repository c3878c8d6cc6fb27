//! The interpreter, and the agents that it runs.

mod agent;
mod frame;
mod memory;
mod wake;

mod evaluation;
mod functions;

mod recovery;
mod statements;
mod step;
mod transitions;

mod restoring;
mod saving;
mod view;

pub use agent::{Agent, Status};
pub(crate) use evaluation::Scope;
pub use saving::SavedAgent;
pub use view::{FrameView, StackView};
