//! Polygons that are laid over the terrain and that nothing may drive over.

use rstar::primitives::{GeomWithData, Line, Rectangle};
use rstar::{AABB, RTree};

use crate::geometry::{Point, Rect, Segment, ring};

/// The most corners that an obstacle can have.
const MAX_CORNERS: usize = 10_000;
/// The largest coordinate that a corner can have.
const MAX_COORDINATE_M: f64 = 1e6;

/// Why a polygon cannot be an obstacle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ObstacleError {
    /// It has too few or too many corners.
    #[error("a polygon has from 3 to {MAX_CORNERS} corners, not {0}")]
    Corners(usize),
    /// A corner is not a number or is too far away.
    #[error("a corner of the polygon is more than 1000 km from the arena's corner")]
    Distant,
}

/// A polygon's corners, indexed by their bounding box.
type Polygon = GeomWithData<Rectangle<[f64; 2]>, Vec<[f64; 2]>>;

/// A set of polygons.
#[derive(Clone, Default)]
pub(crate) struct Obstacles {
    /// The sides of every polygon, running anticlockwise.
    sides: RTree<Line<[f64; 2]>>,
    /// Every polygon, indexed by its bounding box.
    polygons: RTree<Polygon>,
}

impl Obstacles {
    pub fn add(&mut self, corners: &[[f64; 2]]) -> Result<(), ObstacleError> {
        if !(3..=MAX_CORNERS).contains(&corners.len()) {
            return Err(ObstacleError::Corners(corners.len()));
        }
        if !corners
            .as_flattened()
            .iter()
            .all(|value| value.abs() <= MAX_COORDINATE_M)
        {
            return Err(ObstacleError::Distant);
        }
        let mut corners = corners.to_vec();
        ring::orient(&mut corners, false);
        for side in ring::edges(&corners).filter(|side| side.from != side.to) {
            self.sides
                .insert(Line::new(side.from.into(), side.to.into()));
        }
        let bounds = Rect::holding(corners.iter().copied());
        self.polygons
            .insert(GeomWithData::new(envelope(&bounds).into(), corners));
        Ok(())
    }

    /// Visits each side whose bounds overlap a box.
    #[inline]
    pub fn sides(&self, rect: &Rect, mut visit: impl FnMut(Segment)) {
        if self.sides.size() > 0 {
            for side in self.sides.locate_in_envelope_intersecting(envelope(rect)) {
                visit(Segment::new(side.from, side.to));
            }
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.polygons.size() == 0
    }

    /// Whether the bounds of any polygon overlap a box.
    pub fn any_in(&self, rect: &Rect) -> bool {
        let mut near = self
            .polygons
            .locate_in_envelope_intersecting(envelope(rect));
        near.next().is_some()
    }

    pub fn cover(&self, point: Point) -> bool {
        let mut near = self
            .polygons
            .locate_in_envelope_intersecting(AABB::from_point(point.into()));
        near.any(|polygon| ring::encloses(&[&polygon.data], point))
    }
}

fn envelope(rect: &Rect) -> AABB<[f64; 2]> {
    AABB::from_corners(rect.min.into(), rect.max.into())
}
