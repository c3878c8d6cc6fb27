//! Coordinates, a patch-cached terrain database, its importers and a route planner.

mod coordinates;

pub use coordinates::{Arena, ArenaError, Axes, Geodetic, Position, PositionError};
