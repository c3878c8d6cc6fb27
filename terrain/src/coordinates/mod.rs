//! Places on the WGS 84 ellipsoid, and the flat frame that an exercise is played in.

mod arena;
mod degrees;
mod geodetic;
mod grid_reference;
mod position;

pub use arena::{Arena, ArenaError};
pub use geodetic::{Axes, Geodetic};
pub use position::{Position, PositionError};
