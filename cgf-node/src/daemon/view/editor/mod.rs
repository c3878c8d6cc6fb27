//! The node's side of the behaviour editor. It keeps nothing: the page holds the text being edited.

mod changes;
mod lists;
mod outline;
mod workspace;

pub use changes::spelling;
pub use workspace::{Draft, Saving, Workspace};
