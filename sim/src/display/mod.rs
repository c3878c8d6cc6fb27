//! The display manager: it tells each viewer what has changed in the part of the world that it sees.
//!
//! Nothing in the simulation draws, or knows that it is watched. A viewer asks for a frame when it
//! is ready for one, and asking changes nothing.

mod aggregates;
mod camera;
mod contacts;
mod course;
mod overlays;
mod scene;
mod scope;
mod snapshot;
mod stage;
mod state;
mod survey;
mod symbol;
mod units;
mod viewer;

pub(crate) use camera::{Camera, CameraDescription, Layer};
pub use overlays::DrawnFieldwork;
pub(crate) use overlays::{clouds, fieldworks, missiles};
pub use scene::Cluster;
pub(crate) use scene::{AGGREGATE_PREFIX, Scene};
pub(crate) use scope::Scope;
pub use snapshot::{Area, DrawnSymbol, Snapshot};
pub(crate) use stage::Stage;
pub(crate) use state::Display;
pub(crate) use survey::survey;
pub use viewer::{Viewer, Viewport};
