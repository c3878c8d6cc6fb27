//! Minefields, obstacles, lanes, smoke and missiles, as a map draws them.

use serde::Serialize;

use super::scene::{SIDES, side};
use crate::text::values::rounded;
use crate::world::{FieldworkKind, LANE_WIDTH_M, Polygon, World};

/// A minefield, an obstacle that can be breached, or a lane.
#[derive(Debug, Serialize)]
pub struct DrawnFieldwork {
    /// Its name, or another simulator's id for it.
    pub name: String,
    /// `minefield`, `obstacle` or `lane`.
    pub kind: &'static str,
    /// The side that made it.
    pub side: &'static str,
    /// Whether this node made it.
    pub local: bool,
    /// The sides that know of it.
    pub known_to: Vec<&'static str>,
    /// Its outline.
    pub corners: Vec<[f64; 2]>,
}

/// All fieldworks, with the lanes last.
pub(crate) fn fieldworks(world: &World) -> Vec<DrawnFieldwork> {
    let works = world.fieldworks.list.iter().map(|work| {
        let outline = match work.kind {
            FieldworkKind::Lane => Polygon::strip(work.outline[0], work.outline[1], LANE_WIDTH_M),
            FieldworkKind::Minefield | FieldworkKind::Obstacle => Polygon::new(&work.outline),
        };
        let sides = SIDES.into_iter().zip(work.known);
        DrawnFieldwork {
            name: work.name.clone(),
            kind: work.kind.name(),
            side: SIDES[side(work.force)],
            local: work.is_ours,
            known_to: sides
                .filter_map(|(side, knows)| knows.then_some(side))
                .collect(),
            corners: outline
                .corners
                .iter()
                .map(|at| [rounded(at.x, 1), rounded(at.y, 1)])
                .collect(),
        }
    });
    let mut works: Vec<_> = works.collect();
    works.sort_by_key(|work| work.kind == FieldworkKind::Lane.name());
    works
}

/// Each cloud as `[x, y, radius, density]`, coarsely, so that it seldom changes.
pub(crate) fn clouds(world: &World) -> Vec<[f64; 4]> {
    let (clouds, now) = (&world.clouds, world.now());
    let drawn = clouds.list.iter().map(|cloud| {
        let at = clouds.centre(cloud, now).round();
        [
            at.x,
            at.y,
            cloud.radius_m(now).round(),
            rounded(cloud.density(now), 1),
        ]
    });
    drawn.collect()
}

/// Each of our missiles and bombs as `[x, y, east, north]`: its place, and its velocity in plan.
pub(crate) fn missiles(world: &World) -> Vec<[f64; 4]> {
    let bodies = world.sky.missiles.iter().map(|it| &it.body);
    bodies
        .map(|it| [it.at.x, it.at.y, it.velocity_mps.x, it.velocity_mps.y].map(f64::round))
        .collect()
}
