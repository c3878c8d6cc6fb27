//! Random numbers that depend only on a seed and a place.

use crate::geometry::Point;
use crate::hash::mix;

/// A stream of random numbers.
pub(super) struct Dice(u64);

impl Dice {
    /// The stream for one purpose at one point of a lattice.
    #[inline]
    pub fn at(seed: u64, purpose: u64, [column, row]: [i64; 2]) -> Self {
        Self(mix(
            seed ^ purpose << 56,
            (column as u64) << 32 ^ u64::from(row as u32),
        ))
    }

    /// A number from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = mix(self.0, 1);
        low + (high - low) * (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    /// A vector with both parts within `reach`.
    pub fn offset(&mut self, reach: f64) -> Point {
        Point::new(self.between(-reach, reach), self.between(-reach, reach))
    }
}

/// Gradient noise of about ±0.5 that varies over a distance of one.
#[inline]
pub(super) fn noise(seed: u64, purpose: u64, at: Point) -> f64 {
    // The offset makes truncation round down, which is quicker than `floor`.
    let at = at + 65_536.0;
    let [column, row] = [at.x as i64, at.y as i64];
    let across = at - Point::new(column as f64, row as f64);
    let slope = |x: i64, y: i64| {
        let bits = Dice::at(seed, purpose, [column + x, row + y]).0;
        let gradient = Point::new(f64::from(bits as i32), f64::from((bits >> 32) as i32));
        gradient.dot(across - Point::new(x as f64, y as f64)) / f64::from(i32::MAX)
    };
    let ease = across * across * (3.0 - 2.0 * across);
    let along = |y| slope(0, y) * (1.0 - ease.x) + slope(1, y) * ease.x;
    along(0) * (1.0 - ease.y) + along(1) * ease.y
}
