//! What the tests share.

use cgf_terrain::{Arena, CacheBudget, Geodetic, Mobility, Route, RouteRequest, Terrain};
use glam::DVec2;

pub fn arena(side_m: f64) -> Arena {
    Arena::from_origin(Geodetic::new(50.0, 11.5, 0.0), [side_m; 2]).unwrap()
}

pub fn generated(side_m: f64, seed: u64) -> Terrain {
    Terrain::generated(arena(side_m), seed, CacheBudget::default())
}

/// Flat ground 2 km a side, with obstacles given as west, south, east and north.
pub fn yard(blocks: &[[f64; 4]]) -> Terrain {
    let mut terrain = Terrain::flat(arena(2000.0), 0.0, CacheBudget::default());
    for &[west, south, east, north] in blocks {
        terrain
            .add_obstacle(&[[west, south], [west, north], [east, north], [east, south]])
            .unwrap();
    }
    terrain
}

pub fn tank() -> Mobility {
    Mobility::new(7.9, 3.7, 0.6)
}

pub fn request(from: [f64; 2], to: [f64; 2]) -> RouteRequest {
    RouteRequest::new(from, to, tank())
}

pub fn random_point(terrain: &Terrain, random: &mut fastrand::Rng) -> [f64; 2] {
    terrain.arena().size_m().map(|side_m| side_m * random.f64())
}

/// Moves the hull's rectangle along a route, pivots included, and checks that it touches no barrier
/// and climbs nothing too steep.
pub fn assert_drivable(terrain: &Terrain, request: &RouteRequest, route: &Route) {
    let hull = &request.mobility;
    let half = DVec2::new(hull.half_length_m, hull.half_width_m);
    let check = |center: DVec2, facing: DVec2| {
        terrain.barriers(
            [center - half.length(), center + half.length()].map(Into::into),
            |barrier| {
                // They are apart if one of the rectangle's axes, or the barrier's normal, separates them.
                let [a, b] = [barrier.from, barrier.to]
                    .map(|end| DVec2::new(facing.x, -facing.y).rotate(DVec2::from(end) - center));
                let normal = (b - a).perp();
                let is_apart = a.min(b).cmpgt(half).any()
                    || a.max(b).cmplt(-half).any()
                    || normal.dot(a).abs() > normal.abs().dot(half);
                assert!(
                    is_apart,
                    "the hull at {center} is on {barrier:?}\n{request:?}\n{route:?}"
                );
            },
        );
    };
    let (mut at, mut facing) = (DVec2::from(request.from), request.facing.map(DVec2::from));
    for waypoint in &route.waypoints {
        let leg = DVec2::from(waypoint.at) - at;
        let Some(direction) = leg.try_normalize() else {
            continue;
        };
        let heading = if waypoint.reverse {
            -direction
        } else {
            direction
        };
        if let Some(before) = facing {
            (0..40).for_each(|step| {
                check(
                    at,
                    DVec2::from_angle(before.angle_to(heading) * f64::from(step) / 40.0)
                        .rotate(before),
                )
            });
        }
        for step in 0..=leg.length() as u32 {
            let center = at + direction * f64::from(step);
            check(center, heading);
            assert!(
                hull.speed_factor(&terrain.ground(center.into()), direction.into()) > 0.0,
                "too steep at {center}"
            );
        }
        (at, facing) = (waypoint.at.into(), Some(heading));
        check(at, heading);
    }
    assert!((at.distance(request.to.into()) - route.goal_moved_m).abs() < 1e-9);
}
