//! Points that cover the ground evenly, as a sunflower's seeds do.

use glam::DVec2;

const GOLDEN_ANGLE_RAD: f64 = 2.399_963;

/// The offset of the `nth` point from the centre. It lies the square root of `nth` away.
pub(crate) fn sunflower(nth: f64) -> DVec2 {
    DVec2::from_angle(nth * GOLDEN_ANGLE_RAD) * nth.sqrt()
}
