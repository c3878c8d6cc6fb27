//! Coordinates, a patch-cached terrain database, its importers and a route planner.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod barrier;
mod cache;
mod coordinates;
mod feature;
mod geometry;
mod hash;
#[cfg(feature = "import")]
pub mod import;
mod mobility;
mod obstacles;
mod patch;
mod planner;
mod roads;
mod services;
mod source;
mod surface;
mod terrain;
mod tile;

pub use barrier::{Barrier, BarrierKind};
pub use cache::{CacheBudget, CacheStats};
pub use coordinates::{Arena, ArenaError, Axes, Geodetic, Position, PositionError};
pub use feature::Feature;
pub use mobility::{Mobility, SurfaceFactors};
pub use obstacles::ObstacleError;
pub use planner::{
    Grid, GridError, KeepOut, LocalMap, MapCell, Passage, Preference, Route, RouteError,
    RouteRequest, RouteSearch, Waypoint,
};
pub use roads::{
    Road, RoadClass, RoadFlow, RoadPlace, RoadPlaces, RoadPoint, RoadRequest, RoadRoute,
    RoadStructure, RoadUser,
};
pub use services::{Attitude, Blocker, Ground, Obstruction, VisibleArea};
pub use source::file::{Description, FileError};
pub use surface::Surface;
pub use terrain::{DamagedPatch, Terrain};
