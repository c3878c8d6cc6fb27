//! Plane geometry: boxes, segments and rings.

mod rect;
pub(crate) mod ring;
mod segment;
mod traversal;

pub(crate) use rect::Rect;
pub(crate) use segment::Segment;
pub(crate) use traversal::Traversal;

/// A point or a vector in arena metres.
pub(crate) type Point = glam::DVec2;
