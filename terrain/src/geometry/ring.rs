//! Closed rings of points, whose last point does not repeat the first.

use super::{Point, Rect, Segment};

pub(crate) fn edges(ring: &[[f64; 2]]) -> impl Iterator<Item = Segment> {
    Segment::along(ring).chain(ring.last().map(|&last| Segment::new(last, ring[0])))
}

/// The area, positive if the ring runs anticlockwise.
pub(crate) fn area(ring: &[[f64; 2]]) -> f64 {
    edges(ring)
        .map(|edge| edge.side(ring[0].into()))
        .sum::<f64>()
        / 2.0
}

/// The x at which an edge crosses the horizontal line at `y`. The edge includes its lower end, but
/// not its upper end.
#[inline]
pub(crate) fn crossing_x(edge: &Segment, y: f64) -> Option<f64> {
    ((edge.from.y <= y) != (edge.to.y <= y))
        .then(|| edge.from.x + (y - edge.from.y) / edge.span().y * edge.span().x)
}

/// Whether a point is inside an odd number of the rings.
pub(crate) fn encloses(rings: &[impl AsRef<[[f64; 2]]>], point: Point) -> bool {
    let all = rings.iter().flat_map(|ring| edges(ring.as_ref()));
    all.filter(|edge| crossing_x(edge, point.y).is_some_and(|x| x > point.x))
        .count()
        % 2
        == 1
}

/// Makes a ring run anticlockwise, or clockwise if it is a hole, so that the inside is on its left.
pub(crate) fn orient(ring: &mut [[f64; 2]], is_hole: bool) {
    if (area(ring) < 0.0) != is_hole {
        ring.reverse();
    }
}

/// The part of a ring inside a box. Separate parts stay joined along the box's sides.
pub(crate) fn clip(ring: &[[f64; 2]], rect: &Rect) -> Vec<[f64; 2]> {
    let mut kept = ring.to_vec();
    let (min, max) = (rect.min, rect.max);
    for (axis, limit, sign) in [
        (0, min.x, 1.0),
        (0, max.x, -1.0),
        (1, min.y, 1.0),
        (1, max.y, -1.0),
    ] {
        let depth = |point: Point| (point[axis] - limit) * sign;
        if kept.iter().all(|&point| depth(point.into()) >= 0.0) {
            continue;
        }
        for edge in edges(&std::mem::take(&mut kept)) {
            let (start, end) = (depth(edge.from), depth(edge.to));
            if start >= 0.0 {
                kept.push(edge.from.into());
            }
            if start * end < 0.0 {
                kept.push(edge.at(start / (start - end)).into());
            }
        }
    }
    kept
}
