//! The points that stand for the ground that an enemy may be on.

use cgf_terrain::{Route, Terrain};
use glam::{DVec2, DVec3};

use crate::kernel::sunflower;

/// The most points of one kind that a survey looks at.
pub(crate) const TARGETS_MAX: usize = 12;
/// The height at which a vehicle is looked for.
const VEHICLE_M: f64 = 2.1;

/// The eye of a vehicle that stands at a point.
pub(crate) fn on_ground(terrain: &Terrain, at: DVec2) -> DVec3 {
    let at = terrain.arena().clamp(at.into());
    DVec2::from(at).extend(terrain.z_m(at) + VEHICLE_M)
}

/// So many points that cover a disc evenly, as a sunflower's seeds do. The first is the centre.
pub(crate) fn spread_over(
    centre: DVec2,
    radius_m: f64,
    count: usize,
) -> impl Iterator<Item = DVec2> {
    (0..count).map(move |nth| centre + sunflower(nth as f64) * radius_m / (count as f64).sqrt())
}

/// Points on the ground ahead of a position, as far as `depth_m`. Half of them are on its axis.
pub(crate) fn fan(at: DVec2, facing: DVec2, depth_m: f64) -> impl Iterator<Item = DVec2> {
    const AXIS: [f64; 6] = [0.25, 0.33, 0.42, 0.55, 0.75, 1.0];
    const WINGS: [f64; 3] = [0.3, 0.5, 0.8];
    let ahead = (facing - at).normalize_or(DVec2::Y) * depth_m;
    let wings = WINGS.into_iter().flat_map(move |part| {
        [-0.3, 0.3].map(|aside_rad| DVec2::from_angle(aside_rad).rotate(ahead) * part)
    });
    let axis = AXIS.into_iter().map(move |part| ahead * part);
    axis.chain(wings).map(move |offset| at + offset)
}

/// Points on the last `depth_m` of an enemy's route, and to each side of it, in the order in which the
/// enemy passes them.
pub(super) fn along(from: DVec2, route: &Route, depth_m: f64) -> Vec<DVec2> {
    const ROWS: usize = 28;
    let aside_m = 0.04 * depth_m;
    let corners = route.waypoints.iter().map(|corner| DVec2::from(corner.at));
    let corners: Vec<_> = std::iter::once(from).chain(corners).collect();
    let (mut points, mut behind_m, mut row) = (Vec::new(), 0.0, 1);
    for leg in corners.windows(2).rev() {
        let (back, length_m) = (leg[0] - leg[1]).normalize_and_length();
        while row <= ROWS {
            let wanted_m = depth_m * row as f64 / ROWS as f64;
            if wanted_m > behind_m + length_m {
                break;
            }
            let at = leg[1] + back * (wanted_m - behind_m);
            points.extend([-aside_m, aside_m, 0.0].map(|m| at + back.perp() * m));
            row += 1;
        }
        behind_m += length_m;
    }
    points.reverse();
    points
}
