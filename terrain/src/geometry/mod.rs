//! Plane geometry: boxes, segments and rings.

mod rect;
pub(crate) mod ring;
mod segment;

pub(crate) use rect::Rect;
pub(crate) use segment::Segment;

/// A point or a vector in arena metres.
pub(crate) type Point = glam::DVec2;
