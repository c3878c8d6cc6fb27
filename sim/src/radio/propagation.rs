//! How far a radio carries over the ground that lies in its way.
//!
//! The worst crest on the path is taken as one knife edge, with the loss of Recommendation ITU-R
//! P.526. Over level ground the received power falls with the fourth power of the distance, so each
//! 12 dB of further loss halves the range.

use cgf_executive::BlockId;
use cgf_terrain::Terrain;
use glam::DVec3;

use crate::catalog::Damage;
use crate::world::{EntityView, World};

/// At 50 MHz, in the middle of the band.
const WAVELENGTH_M: f64 = 6.0;
/// An antenna stands this far above its entity.
const WHIP_M: f64 = 2.0;
/// Reflections get round any hill, so this part of the range is always left.
const RANGE_PART_MIN: f64 = 0.2;
/// The ground is sampled this far apart, or at so many points if the path is long.
const STEP_M: f64 = 100.0;
const STEPS_MAX: f64 = 32.0;

/// Whether an entity can send and listen.
pub(crate) fn has_radio(world: &World, entity: BlockId) -> bool {
    world.kind(entity).radio.range > 0.0 && world.bodies[entity].damage != Damage::Destroyed
}

/// The tip of an entity's antenna.
pub(crate) fn antenna(entity: &EntityView) -> DVec3 {
    entity.raised(1.0) + DVec3::Z * WHIP_M
}

/// Whether a path is so short that no hill can matter.
pub(super) fn is_short(distance_m: f64, range_m: f64) -> bool {
    distance_m <= range_m * RANGE_PART_MIN
}

/// Whether a radio with this range over level ground carries from one antenna to another.
pub(crate) fn reaches(terrain: &Terrain, from: DVec3, to: DVec3, range_m: f64) -> bool {
    let distance_m = from.truncate().distance(to.truncate());
    if is_short(distance_m, range_m) || distance_m > range_m {
        return distance_m <= range_m;
    }
    let margin_db = 40.0 * libm::log10(range_m / distance_m);
    let steps = (distance_m / STEP_M).ceil().min(STEPS_MAX);
    (1..steps as u32).all(|step| {
        let part = f64::from(step) / steps;
        let ray = from.lerp(to, part);
        let height_m = terrain.z_m([ray.x, ray.y]) - ray.z;
        let zone_m2 = WAVELENGTH_M * distance_m * part * (1.0 - part) / 2.0;
        // The range over level ground already allows for a ray that grazes.
        height_m <= 0.0
            || knife_edge_db(height_m / zone_m2.sqrt()) - knife_edge_db(0.0) <= margin_db
    })
}

/// The loss behind an edge with this Fresnel-Kirchhoff parameter.
fn knife_edge_db(nu: f64) -> f64 {
    6.9 + 20.0 * libm::log10(libm::hypot(nu - 0.1, 1.0) + nu - 0.1)
}
