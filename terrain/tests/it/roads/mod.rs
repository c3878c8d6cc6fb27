//! The road network, and the sea and the walls that bound it.

#[cfg(feature = "import")]
mod barriers;
mod generated;
#[cfg(feature = "import")]
mod map;
#[cfg(feature = "import")]
mod rules;
mod stored;
#[cfg(feature = "import")]
mod trips;

use cgf_terrain::{Mobility, RoadPoint, RoadUser, SurfaceFactors, Terrain};
use glam::DVec2;

fn tank() -> RoadUser {
    let mut user = RoadUser::new(crate::harness::tank());
    user.mass_kg = 57_000.0;
    user
}

fn truck() -> RoadUser {
    let mut user = RoadUser::new(Mobility::new(7.3, 2.4, 0.5));
    (user.mobility.height_m, user.mobility.surfaces) = (2.8, SurfaceFactors::wheeled());
    (user.mass_kg, user.turn_radius_m, user.speed_mps) = (10_000.0, 10.0, 12.0);
    user
}

fn car() -> RoadUser {
    let mut user = RoadUser::new(Mobility::new(4.4, 1.8, 0.4));
    (user.mobility.height_m, user.turn_radius_m, user.civil) = (1.5, 5.0, true);
    user
}

fn whole(terrain: &Terrain) -> [[f64; 2]; 2] {
    [[0.0; 2], terrain.arena().size_m()]
}

fn distance_m(a: [f64; 2], b: [f64; 2]) -> f64 {
    DVec2::from(a).distance(b.into())
}

fn length_m(points: &[RoadPoint]) -> f64 {
    points
        .windows(2)
        .map(|pair| distance_m(pair[0].at, pair[1].at))
        .sum()
}

/// Checks what a driver relies on: the spacing, the ramps, the decks and the room.
fn assert_sound(terrain: &Terrain, points: &[RoadPoint], user: &RoadUser) {
    for pair in points.windows(2) {
        let (a, b) = (pair[0], pair[1]);
        let step_m = distance_m(a.at, b.at);
        let is_built = |point: RoadPoint| point.deck_m.is_some() || point.is_covered;
        let is_close = is_built(a) || is_built(b) || a.room_m != [8.0; 2];
        let longest_m = if is_close && b.room_m != [8.0; 2] {
            15.001
        } else {
            100.001
        };
        assert!(step_m > 0.0 && step_m <= longest_m, "{pair:?}");
        assert!(
            (a.level - b.level).abs() <= step_m / 20.0 + 1e-3,
            "{pair:?}"
        );
        assert!(a.grade.abs() <= 0.2001, "{a:?}");
        assert!(
            a.room_m[0] + a.room_m[1] >= 2.0 * user.mobility.half_width_m - 1.0,
            "{a:?}"
        );
        if let (Some(deck_m), None) = (a.deck_m, b.deck_m) {
            assert!((deck_m - terrain.ground(a.at).z_m).abs() < 0.05, "{pair:?}");
        }
        if is_built(a) && is_built(b) {
            continue;
        }
        // No barrier reaches into the room that is promised.
        let (from, to) = (DVec2::from(a.at), DVec2::from(b.at));
        let (middle, left) = (from.midpoint(to), (to - from).normalize().perp());
        let [left_m, right_m] = [0, 1].map(|side| a.room_m[side].max(b.room_m[side]) - 0.01);
        let across = [middle + left * left_m, middle - left * right_m];
        terrain.barriers(across.map(Into::into), |barrier| {
            let ends = [barrier.from, barrier.to].map(DVec2::from);
            let splits = |[p, q]: [DVec2; 2], [r, s]: [DVec2; 2]| {
                (q - p).perp_dot(r - p) * (q - p).perp_dot(s - p) < 0.0
            };
            assert!(
                !(splits(across, ends) && splits(ends, across)),
                "{barrier:?} {pair:?}"
            );
        });
    }
}
