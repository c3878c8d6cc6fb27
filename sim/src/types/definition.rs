//! A `[[type]]` table, and the checked type that it gives.

use std::f64::consts::{FRAC_PI_6, PI};

use cgf_pdu::EntityType;
use cgf_terrain::Mobility;
use serde::{Deserialize, Serialize};

use crate::text::KeyError;
use crate::text::values::{Speed, within};

/// A type as a file gives it. What is missing comes from the type that it is `like`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TypeDefinition {
    pub(crate) name: String,
    pub(crate) like: Option<String>,
    dis: Option<EntityType>,
    guise: Option<u32>,
    length: Option<f64>,
    width: Option<f64>,
    mass: Option<f64>,
    top_speed: Option<Speed>,
    cruise_speed: Option<Speed>,
    reverse_speed: Option<Speed>,
    acceleration: Option<f64>,
    braking: Option<f64>,
    turn_rate: Option<f64>,
    max_slope: Option<f64>,
    fuel: Option<f64>,
    range: Option<f64>,
    turret_rate: Option<f64>,
    gun_rate: Option<f64>,
    gun_min: Option<f64>,
    gun_max: Option<f64>,
}

/// What all entities of a type have in common.
#[derive(Clone, Debug)]
pub(crate) struct VehicleType {
    pub(crate) name: String,
    pub(crate) dis: EntityType,
    /// What SIMNET calls it.
    pub(crate) guise: Option<u32>,
    pub(crate) length_m: f64,
    pub(crate) width_m: f64,
    pub(crate) mass_kg: f64,
    /// On a level road.
    pub(crate) top_speed_mps: f64,
    /// For orders that name no speed.
    pub(crate) cruise_speed_mps: f64,
    pub(crate) reverse_speed_mps: f64,
    pub(crate) acceleration_mps2: f64,
    pub(crate) braking_mps2: f64,
    pub(crate) turn_rate_radps: f64,
    /// The steepest ground that it climbs.
    pub(crate) max_slope_rad: f64,
    /// How the ground slows it, and how much room it needs.
    pub(crate) mobility: Mobility,
    /// A full tank.
    pub(crate) fuel: f64,
    /// How far a full tank lasts.
    pub(crate) range_m: f64,
    /// Zero if it has no turret.
    pub(crate) turret_rate_radps: f64,
    pub(crate) gun_rate_radps: f64,
    pub(crate) gun_min_rad: f64,
    pub(crate) gun_max_rad: f64,
}

impl VehicleType {
    pub(crate) fn has_turret(&self) -> bool {
        self.turret_rate_radps > 0.0
    }
}

/// The unit that a key is written in, and the factor to the unit that it is held in.
type Unit = (&'static str, f64);
const METRES: Unit = ("m", 1.0);
const SPEED: Unit = ("m/s", 1.0);
const ACCELERATION: Unit = ("m/s²", 1.0);
const DEGREES: Unit = ("degrees", PI / 180.0);
const RATE: Unit = ("degrees a second", DEGREES.1);

impl TypeDefinition {
    /// Checks the values and fills the gaps. An error's key is relative to the table.
    pub(crate) fn resolve(&self, like: Option<&VehicleType>) -> Result<VehicleType, KeyError> {
        let missing = |key| KeyError::new(key, "give this key, or take it from a type with `like`");
        // Evaluates to the key's checked value, or else the inherited one, or else the default.
        macro_rules! value {
            ($key:ident => $field:ident, $range:expr, $unit:expr $(, $default:expr)?) => {
                match self.$key {
                    Some(given) => within(given.into(), $range, $unit.0)
                        .map_err(|cause| KeyError::new(stringify!($key), cause))? * $unit.1,
                    None => like.map(|like| like.$field)$(.or(Some($default)))?
                        .ok_or_else(|| missing(stringify!($key)))?,
                }
            };
        }
        let dis = self.dis.or(like.map(|like| like.dis));
        let top_speed_mps = value!(top_speed => top_speed_mps, 0.0..=400.0, SPEED);
        let cruise = value!(cruise_speed => cruise_speed_mps, 0.1..=400.0, SPEED, top_speed_mps);
        let length_m = value!(length => length_m, 0.0..=50.0, METRES);
        let width_m = value!(width => width_m, 0.0..=50.0, METRES);
        let max_slope_rad = value!(max_slope => max_slope_rad, 1.0..=80.0, DEGREES, FRAC_PI_6);
        Ok(VehicleType {
            name: self.name.trim().to_owned(),
            dis: dis.ok_or_else(|| missing("dis"))?,
            guise: self.guise.or(like.and_then(|like| like.guise)),
            length_m,
            width_m,
            mass_kg: value!(mass => mass_kg, 1.0..=1e7, ("kg", 1.0), 1_000.0),
            top_speed_mps,
            cruise_speed_mps: cruise.min(top_speed_mps),
            reverse_speed_mps: value!(reverse_speed => reverse_speed_mps, 0.0..=400.0, SPEED, 2.0),
            acceleration_mps2: value!(acceleration => acceleration_mps2, 0.01..=1e9, ACCELERATION),
            braking_mps2: value!(braking => braking_mps2, 0.01..=1e9, ACCELERATION),
            turn_rate_radps: value!(turn_rate => turn_rate_radps, 0.1..=720.0, RATE),
            max_slope_rad,
            mobility: Mobility::new(length_m, width_m, max_slope_rad.tan()),
            fuel: value!(fuel => fuel, 0.001..=1e7, ("litres", 1.0)),
            range_m: value!(range => range_m, 0.001..=1e9, METRES),
            turret_rate_radps: value!(turret_rate => turret_rate_radps, 0.0..=720.0, RATE, 0.0),
            gun_rate_radps: value!(gun_rate => gun_rate_radps, 0.1..=720.0, RATE, 10.0 * RATE.1),
            gun_min_rad: value!(gun_min => gun_min_rad, -90.0..=0.0, DEGREES, 0.0),
            gun_max_rad: value!(gun_max => gun_max_rad, 0.0..=90.0, DEGREES, 0.0),
        })
    }
}
