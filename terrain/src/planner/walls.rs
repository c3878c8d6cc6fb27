//! Everything that a route stays clear of, as line segments.

use crate::geometry::{Point, Rect, Segment};

/// A line that a route stays clear of.
#[derive(Debug, Clone, Copy)]
pub(super) struct Wall {
    /// Where it runs.
    pub line: Segment,
    /// What it is.
    pub kind: WallKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum WallKind {
    /// The outline of something on its left.
    Solid,
    /// A barrier with ground on both sides.
    Railing,
    /// The outline, on its left, of ground that only this route stays off.
    KeepOut,
    /// The edge of a triangle that is too steep.
    Slope,
    /// The edge of the arena.
    Edge,
}

impl Wall {
    /// Whether it stops every part of a hull, and not just its centre.
    pub fn is_hard(&self) -> bool {
        !matches!(self.kind, WallKind::Slope | WallKind::Edge)
    }

    /// Whether a hull could be on the side of it that a point is on.
    pub fn faces(&self, point: Point) -> bool {
        !matches!(self.kind, WallKind::Solid | WallKind::KeepOut) || self.line.side(point) < 0.0
    }
}

/// The distance from a point to the nearest wall, up to `most_m`.
pub(super) fn room_m(walls: &[Wall], point: Point, most_m: f64) -> f64 {
    walls
        .iter()
        .map(|wall| wall.line.distance_squared(point))
        .fold(most_m * most_m, f64::min)
        .sqrt()
}

/// How far a rectangle with these half sides can slide along a unit vector before it meets a wall.
/// It is negative if the rectangle is already on one.
pub(super) fn run_m<'a>(
    walls: impl IntoIterator<Item = &'a Wall>,
    center: Point,
    forward: Point,
    half: Point,
) -> f64 {
    let lane = Rect::new(-half, [f64::INFINITY, half.y]);
    let meets = |wall: &Wall| {
        let line = wall.line.seen_from(center, forward);
        Some(line.part(line.within(&lane)?).bounds().min.x - half.x)
    };
    walls
        .into_iter()
        .filter_map(meets)
        .fold(f64::INFINITY, f64::min)
}
