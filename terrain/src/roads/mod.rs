//! The road network: junctions, the edges between them, and routes along them.
//!
//! A source gives centre lines with a `Profile`. `junctions` cuts them into edges where they meet,
//! `levels` and `survey` add heights and the room beside them, and `search` finds routes.

mod access;
mod behind;
mod derived;
pub(crate) mod junctions;
mod levels;
mod nearest;
pub(crate) mod network;
mod places;
mod points;
pub(crate) mod profile;
pub(crate) mod record;
mod search;
mod survey;
mod types;

pub use places::RoadPlaces;
pub(crate) use places::SamplerCache;
pub use types::{
    Road, RoadClass, RoadFlow, RoadPlace, RoadPoint, RoadRequest, RoadRoute, RoadStructure,
    RoadUser,
};

/// The most room that is measured on each side of a centre line.
const MAX_ROOM_M: f64 = 8.0;
/// Two vehicles can touch only if their levels differ by less than this.
const SAME_LEVEL: f64 = 0.7;
