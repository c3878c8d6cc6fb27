//! The update manager: it publishes an entity when other nodes' picture of it would be too far off.

mod fix;
mod manager;
mod parts;
mod truth;

pub(crate) use manager::{SavedUpdates, Updates};
