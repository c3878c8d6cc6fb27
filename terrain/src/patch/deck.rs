//! The decks of bridges.

use crate::feature::Feature;
use crate::geometry::{Point, Rect, Segment};

/// A rectangle that carries vehicles, level from side to side.
#[derive(Debug, Clone)]
pub(crate) struct Deck {
    /// The middle of its first end.
    start: Point,
    /// The unit vector towards its other end.
    forward: Point,
    /// Its outline, in the frame of `start` and `forward`.
    outline: Rect,
    /// The height of its first end.
    start_z_m: f64,
    /// Its rise per metre along it.
    grade: f64,
}

impl Deck {
    /// The deck of a feature that is a bridge.
    pub fn of(feature: &Feature) -> Option<Self> {
        let &Feature::Bridge {
            ends: [a, b],
            width_m,
        } = feature
        else {
            return None;
        };
        let axis = Segment::new([a[0], a[1]], [b[0], b[1]]);
        Some(Self {
            start: axis.from,
            forward: axis.direction(),
            outline: Rect::new([0.0, -width_m / 2.0], [axis.length(), width_m / 2.0]),
            start_z_m: a[2],
            grade: (b[2] - a[2]) / axis.length().max(1.0),
        })
    }

    pub fn holds(&self, point: Point) -> bool {
        let offset = point - self.start;
        self.outline.contains(Point::new(
            self.forward.dot(offset),
            self.forward.perp_dot(offset),
        ))
    }

    /// The height and gradient at a point on it.
    pub fn plane(&self, point: Point) -> (f64, Point) {
        let gradient = self.forward * self.grade;
        (self.start_z_m + gradient.dot(point - self.start), gradient)
    }

    /// Its corners, anticlockwise, starting with the right-hand side.
    pub fn corners(&self) -> [[f64; 2]; 4] {
        self.outline
            .corners()
            .map(|corner| (self.start + self.forward.rotate(corner.into())).into())
    }

    /// The fractions between which a segment is over the deck, after shrinking the deck by
    /// `inset_m` on every side.
    pub fn over(&self, segment: &Segment, inset_m: f64) -> Option<[f64; 2]> {
        segment
            .seen_from(self.start, self.forward)
            .within(&self.outline.grown(-inset_m))
    }
}
