//! What the tools that handle other simulators' traffic have in common.

mod decoder;
mod ending;
mod filter;
mod frame;
mod numbers;
mod progress;

pub use decoder::{Decoder, subject};
pub use ending::{Ending, block_on};
pub use filter::{Area, Filter, FilterArgs};
pub use frame::{FrameArgs, SimnetFrame, distance_m, place, rows};
pub use numbers::{between, share};
pub use progress::Progress;
