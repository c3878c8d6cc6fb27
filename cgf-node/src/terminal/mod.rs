//! What the user types and sees: numbers in options, results, logs and progress.

pub mod logging;
mod numbers;
pub mod output;
mod progress;
mod render;

pub use numbers::{between, share};
pub use progress::Progress;
pub use render::render;
