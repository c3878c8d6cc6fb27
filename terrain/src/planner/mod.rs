//! Local maps and routes.
//!
//! A cell of the planner's grid is free only if a hull can pivot on it, so every corner of a route
//! can be driven. Bridges and gaps that are too narrow for that are crossed by straight links.
//! A search over the connected parts of 62.5 m tiles picks a corridor, a wavefront finds the
//! cheapest path of cells in it, and that path is straightened.

mod approach;
mod coarse;
mod exposure;
mod gaps;
mod grid;
mod local_map;
mod passages;
mod request;
mod route;
mod search;
mod site;
mod sketch;
mod straighten;
mod survey;
mod walls;
mod wavefront;

pub(crate) use exposure::Sights;
pub use grid::{Grid, GridError};
pub use local_map::{LocalMap, MapCell};
pub use request::{KeepOut, Preference, RouteRequest};
pub use route::{Passage, Route, RouteError, Waypoint};
pub use search::RouteSearch;
