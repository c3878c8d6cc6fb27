//! The node's side of the behaviour editor. It keeps nothing: the page holds the text being edited.

mod built_in;
mod changes;
mod comparing;
mod lines;
mod lists;
mod mentions;
mod outline;
mod project;
mod workspace;
mod writing;

pub use changes::spelling;
pub use comparing::Versions;
pub use workspace::{Draft, Saving, Workspace};
