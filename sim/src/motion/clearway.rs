//! Whether the ground lets a hull drive straight somewhere.

use cgf_executive::Time;
use cgf_terrain::Terrain;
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
