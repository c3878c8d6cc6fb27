//! The exercise: the world, and the managers that work on it.

mod lifecycle;
mod outset;

pub(crate) use lifecycle::{Exercise, WHEN_PERIOD};
