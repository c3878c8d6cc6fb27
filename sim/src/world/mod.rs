//! The world: the clocks, the ground, and every entity on it, local or remote.
//!
//! Code that only looks takes `&World`. Code that may schedule a message or log an event takes
//! `&mut World`.

mod entity_view;
mod fieldworks;
mod polygon;
mod prefetch;
mod remotes;
mod sample;
mod sky;
mod smoke;
mod state;

pub(crate) use entity_view::{EntityView, HULL_PART, conceals};
pub(crate) use fieldworks::{
    CORNERS_MAX, FIELDWORKS_MAX, Fieldwork, FieldworkKind, Fieldworks, LANE_WIDTH_M,
};
pub(crate) use polygon::Polygon;
pub(crate) use prefetch::BATCH;
pub use sample::Sample;
pub(crate) use sample::compass_deg;
pub(crate) use sky::{MISSILES_MAX, Missile, Projectile, Sky};
pub(crate) use smoke::{Cloud, Clouds};
pub(crate) use state::{Managers, World};
