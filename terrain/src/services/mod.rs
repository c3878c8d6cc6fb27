//! What a [`Terrain`](crate::Terrain) can be asked.

mod features;
mod free;
mod ground;
mod sight;

pub use ground::{Attitude, Ground};
pub use sight::{Blocker, Obstruction, VisibleArea};
