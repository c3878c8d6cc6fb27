//! An entity's true state, in the units that people read.

use cgf_executive::BlockId;
use serde::Serialize;

use crate::text::values::rounded;
use crate::world::World;

/// One of our entities at one instant. Lengths are rounded to 0.1 mm.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// Exercise seconds.
    pub time: f64,
    /// The entity.
    pub name: String,
    /// Metres east of the arena's south-west corner.
    pub x: f64,
    /// Metres north of it.
    pub y: f64,
    /// The height in the terrain's datum.
    pub z: f64,
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
    /// The height above the ellipsoid, as it is sent.
    pub alt: f64,
    /// Degrees clockwise from the arena's y axis.
    pub heading: f64,
    /// Metres a second in plan; negative backwards.
    pub speed: f64,
    /// Litres.
    pub fuel: f64,
}

impl Sample {
    pub(crate) fn of(world: &World, entity: BlockId) -> Self {
        let pose = world.pose(entity);
        let (state, [x, y, alt_m]) = (pose.state, pose.position_m().into());
        let alt_m: f64 = alt_m + world.height_offset_m;
        let place = world.terrain.arena().to_geodetic([x, y, alt_m]);
        Self {
            time: world.now().seconds(),
            name: world.roster[entity].name.to_string(),
            x: rounded(x, 4),
            y: rounded(y, 4),
            z: rounded(pose.ground.z_m + pose.lift_m, 4),
            lat: rounded(place.lat_deg, 9),
            lon: rounded(place.lon_deg, 9),
            alt: rounded(alt_m, 4),
            heading: compass_deg(state.heading_rad()),
            speed: rounded(state.speed_mps, 4),
            fuel: rounded(world.fuel(entity), 4),
        }
    }
}

/// An angle in degrees, from 0 up to but never reaching 360.
pub(crate) fn compass_deg(angle_rad: f64) -> f64 {
    rounded(angle_rad.to_degrees().rem_euclid(360.0), 3) % 360.0
}
