//! Whether the ground lets a hull drive straight somewhere.

use cgf_executive::Time;
use cgf_terrain::{Mobility, Terrain};
use glam::DVec2;

use super::activity::{Activity, Bounds, State};
use super::contact::{Mover, first_contact};
use super::hull::Hull;

/// Whether a hull can drive straight from one point to another and turn round there.
pub(crate) fn is_open(terrain: &Terrain, from: DVec2, to: DVec2, hull: Hull) -> bool {
    const PIECE_M: f64 = 250.0;
    let length_m = from.distance(to);
    let state = State {
        position: from,
        direction: (to - from).normalize_or(DVec2::Y),
        speed_mps: length_m,
    };
    let activity = Activity::steady(Time::ZERO, state);
    let (mover, second) = (Mover { hull, activity }, Time::from_micros(1_000_000));
    let pieces = (length_m / PIECE_M).ceil();
    let mut open = terrain.is_free(to.into(), hull.radius_m() + 0.5);
    for piece in 0..pieces as u32 {
        if !open {
            break;
        }
        let [a, b] = [piece, piece + 1].map(|end| from.lerp(to, f64::from(end) / pieces));
        let bounds = Bounds::around(a, b, hull.radius_m());
        terrain.barriers([bounds.low.into(), bounds.high.into()], |barrier| {
            let wall = || Mover::wall(barrier.from.into(), barrier.to.into(), 0.0);
            open = open && first_contact(&mover, &wall(), Time::ZERO, second).is_none();
        });
    }
    open
}

/// Whether a hull can drive straight from one point to another with room to spare, and up no slope
/// that is nearly too steep for it.
pub(crate) fn is_drivable(terrain: &Terrain, from: DVec2, to: DVec2, mobility: &Mobility) -> bool {
    const STEP_M: f64 = 15.0;
    let hull = Hull {
        half_length_m: mobility.half_length_m,
        half_width_m: mobility.clearance_m(),
    };
    let (direction, length_m) = (to - from).normalize_and_length();
    let steps = (length_m / STEP_M).ceil().max(1.0);
    let climbs = |step: u32| {
        let ground = terrain.ground(from.lerp(to, f64::from(step) / steps).into());
        !ground.closed && ground.grade_along(direction.into()) < 0.8 * mobility.max_grade
    };
    let may_be_steep = terrain.may_be_steep([from.into(), to.into()], 0.8 * mobility.max_grade);
    (!may_be_steep || (0..=steps as u32).all(climbs)) && is_open(terrain, from, to, hull)
}
