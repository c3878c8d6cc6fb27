//! A `[[type]]` table, and the checked type that it gives.

use std::f64::consts::{FRAC_PI_6, PI};

use cgf_pdu::EntityType;
use cgf_terrain::{Mobility, Surface, SurfaceFactors};
use serde::{Deserialize, Serialize};

use super::airframe::{Airframe, Transponder};
use super::equipment::{Cargo, FITTINGS_MAX, Radio, Sensor};
use super::munition::MunitionIndex;
use super::weapon::{Weapon, WeaponDefinition};
use crate::kernel::keywords;
use crate::text::KeyError;
use crate::text::values::{Speed, within};

/// So far that someone on foot never gets to the end of it.
const ON_FOOT_M: f64 = 1e9;
/// A route leaves a hull on wheels this much more room at each end, to turn in by going to and fro.
const SHUNTING_M: f64 = 2.5;

keywords! {
    /// How a type gets about.
    Locomotion, "way to move" {
        Tracked = "tracked",
        Wheeled = "wheeled",
        Foot = "foot",
        Rotary = "rotary",
        Fixed = "fixed",
        Ship = "ship",
    }
}

keywords! {
    /// What a munition's table of damage knows a type by, unless it names the type.
    Armor, "class of armor" {
        Soft = "soft",
        Light = "light",
        Heavy = "heavy",
        Person = "person",
        Air = "air",
    }
}

/// A type as a file gives it. What is missing comes from the type that it is `like`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TypeDefinition {
    pub(crate) name: String,
    pub(crate) like: Option<String>,
    dis: Option<EntityType>,
    guise: Option<u32>,
    moves: Option<Locomotion>,
    length: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
    mass: Option<f64>,
    top_speed: Option<Speed>,
    cruise_speed: Option<Speed>,
    reverse_speed: Option<Speed>,
    acceleration: Option<f64>,
    braking: Option<f64>,
    turn_rate: Option<f64>,
    turn_radius: Option<f64>,
    min_speed: Option<Speed>,
    altitude: Option<f64>,
    climb_rate: Option<Speed>,
    max_slope: Option<f64>,
    fuel: Option<f64>,
    range: Option<f64>,
    turret_rate: Option<f64>,
    gun_rate: Option<f64>,
    gun_min: Option<f64>,
    gun_max: Option<f64>,
    armor: Option<Armor>,
    sensors: Option<Vec<Sensor>>,
    weapons: Option<Vec<WeaponDefinition>>,
    radio: Option<Radio>,
    seats: Option<u8>,
    smoke_salvos: Option<u8>,
    cargo: Option<Cargo>,
    flight: Option<Airframe>,
    transponder: Option<Transponder>,
}

/// What all entities of a type have in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PlatformType {
    pub(crate) name: String,
    pub(crate) dis: EntityType,
    /// What SIMNET calls it.
    pub(crate) guise: Option<u32>,
    pub(crate) moves: Locomotion,
    pub(crate) length_m: f64,
    pub(crate) width_m: f64,
    pub(crate) height_m: f64,
    pub(crate) mass_kg: f64,
    /// On a level road.
    pub(crate) top_speed_mps: f64,
    /// For orders that name no speed.
    pub(crate) cruise_speed_mps: f64,
    pub(crate) reverse_speed_mps: f64,
    pub(crate) acceleration_mps2: f64,
    pub(crate) braking_mps2: f64,
    pub(crate) turn_rate_radps: f64,
    /// Of its tightest turn, if it is on wheels.
    pub(crate) turn_radius_m: f64,
    /// What a fixed wing needs to stay up.
    pub(crate) min_speed_mps: f64,
    /// How high above the ground it flies, unless told otherwise.
    pub(crate) altitude_m: f64,
    pub(crate) climb_rate_mps: f64,
    /// The steepest ground that it climbs.
    pub(crate) max_slope_rad: f64,
    /// How the ground slows it, and how much room it needs.
    pub(crate) mobility: Mobility,
    /// A full tank.
    pub(crate) fuel: f64,
    /// How far a full tank lasts. An aircraft burns it all the time, as if at cruising speed.
    pub(crate) range_m: f64,
    /// Zero if it has no turret.
    pub(crate) turret_rate_radps: f64,
    pub(crate) gun_rate_radps: f64,
    pub(crate) gun_min_rad: f64,
    pub(crate) gun_max_rad: f64,
    pub(crate) armor: Armor,
    /// What a table of damage may call it: its name in lower case, and its class of armour.
    pub(crate) target_keys: [String; 2],
    pub(crate) sensors: Vec<Sensor>,
    pub(crate) weapons: Vec<Weapon>,
    pub(crate) radio: Radio,
    /// How many people it carries besides its crew.
    #[serde(default)]
    pub(crate) seats: u8,
    /// How often its launchers can lay a screen of smoke.
    #[serde(default)]
    pub(crate) smoke_salvos: u8,
    #[serde(default)]
    pub(crate) cargo: Cargo,
    /// Only an aircraft has one.
    #[serde(default)]
    pub(crate) flight: Option<Airframe>,
    #[serde(default)]
    pub(crate) transponder: Transponder,
}

impl PlatformType {
    /// Whether it can kneel, lie down, and shelter beside a wall.
    pub(crate) fn is_person(&self) -> bool {
        self.armor == Armor::Person
    }

    /// Whether it can take a seat in a carrier.
    pub(crate) fn can_ride(&self) -> bool {
        self.moves == Locomotion::Foot
    }

    /// Whether it is a fixed wing that flies within an airframe's limits.
    pub(crate) fn is_airplane(&self) -> bool {
        self.flight.is_some() && self.moves == Locomotion::Fixed
    }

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
    pub(super) fn resolve(
        &self,
        like: Option<&PlatformType>,
        munition: impl Fn(&str) -> Result<MunitionIndex, String>,
    ) -> Result<PlatformType, KeyError> {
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
        // A type that stands still has no cruising speed to pass on.
        let cruise = if cruise > 0.0 { cruise } else { top_speed_mps };
        let moves = self.moves.or(like.map(|it| it.moves)).unwrap_or_default();
        // The greatest size, mass and turning radius.
        let (size_m, mass_kg, radius_m) = match moves {
            Locomotion::Ship => (500.0, 1e9, 5_000.0),
            _ => (50.0, 1e7, 100.0),
        };
        let length_m = value!(length => length_m, 0.0..=size_m, METRES);
        let width_m = value!(width => width_m, 0.0..=size_m, METRES);
        let max_slope_rad = value!(max_slope => max_slope_rad, 1.0..=80.0, DEGREES, FRAC_PI_6);
        let height_m = value!(height => height_m, 0.1..=size_m, METRES, 2.5);
        let armor = self.armor.or(like.map(|it| it.armor)).unwrap_or_default();
        let (fuel, range_m) = match moves {
            Locomotion::Foot => (0.0, ON_FOOT_M),
            _ => (
                value!(fuel => fuel, 0.001..=1e7, ("litres", 1.0)),
                value!(range => range_m, 0.001..=1e9, METRES),
            ),
        };
        let min_speed_mps = value!(min_speed => min_speed_mps, 0.0..=400.0, SPEED, 0.0);
        if moves == Locomotion::Fixed && !(1.0..=top_speed_mps).contains(&min_speed_mps) {
            let cause = "a fixed wing needs one, from 1 m/s up to its top speed";
            return Err(KeyError::new("min_speed", cause));
        }
        let sensors = fittings("sensors", &self.sensors, Sensor::checked)?;
        let weapons = fittings("weapons", &self.weapons, |it| {
            it.resolve(munition(&it.munition).map_err(|cause| KeyError::new("munition", cause))?)
        })?;
        let flies = matches!(moves, Locomotion::Rotary | Locomotion::Fixed);
        if self.flight.is_some() && !flies {
            return Err(KeyError::new(
                "flight",
                "only a `rotary` or a `fixed` type flies",
            ));
        }
        let flight = self
            .flight
            .or(like.and_then(|it| it.flight))
            .filter(|_| flies);
        let flight = flight.map(Airframe::checked).transpose()?;
        let altitude_m = value!(altitude => altitude_m, 5.0..=20_000.0, METRES, 100.0);
        if let Some(flight) = flight.filter(|it| altitude_m > it.ceiling) {
            return Err(KeyError::new(
                "altitude",
                format!("it is above the ceiling of {} m", flight.ceiling),
            ));
        }
        let name = self.name.trim();
        Ok(PlatformType {
            name: name.to_owned(),
            dis: dis.ok_or_else(|| missing("dis"))?,
            guise: self.guise.or(like.and_then(|like| like.guise)),
            moves,
            length_m,
            width_m,
            height_m,
            mass_kg: value!(mass => mass_kg, 1.0..=mass_kg, ("kg", 1.0), 1_000.0),
            top_speed_mps,
            cruise_speed_mps: cruise.min(top_speed_mps),
            reverse_speed_mps: value!(reverse_speed => reverse_speed_mps, 0.0..=400.0, SPEED, 2.0),
            acceleration_mps2: value!(acceleration => acceleration_mps2, 0.01..=1e9, ACCELERATION),
            braking_mps2: value!(braking => braking_mps2, 0.01..=1e9, ACCELERATION),
            turn_rate_radps: value!(turn_rate => turn_rate_radps, 0.1..=720.0, RATE),
            max_slope_rad,
            turn_radius_m: value!(turn_radius => turn_radius_m, 1.0..=radius_m, METRES, 8.0),
            min_speed_mps,
            altitude_m,
            climb_rate_mps: value!(climb_rate => climb_rate_mps, 0.1..=400.0, SPEED, 5.0),
            mobility: mobility(moves, [length_m, width_m, height_m], max_slope_rad),
            fuel,
            range_m,
            turret_rate_radps: value!(turret_rate => turret_rate_radps, 0.0..=720.0, RATE, 0.0),
            gun_rate_radps: value!(gun_rate => gun_rate_radps, 0.1..=720.0, RATE, 10.0 * RATE.1),
            gun_min_rad: value!(gun_min => gun_min_rad, -90.0..=0.0, DEGREES, 0.0),
            gun_max_rad: value!(gun_max => gun_max_rad, 0.0..=90.0, DEGREES, 0.0),
            armor,
            target_keys: [name.to_lowercase(), armor.name().to_owned()],
            sensors: (sensors.or_else(|| like.map(|it| it.sensors.clone()))).unwrap_or_default(),
            weapons: (weapons.or_else(|| like.map(|it| it.weapons.clone()))).unwrap_or_default(),
            radio: (self.radio.or(like.map(|it| it.radio)).unwrap_or_default()).checked()?,
            flight,
            transponder: (self.transponder.or(like.map(|it| it.transponder))).unwrap_or_default(),
            seats: self.seats.or(like.map(|it| it.seats)).unwrap_or(0),
            smoke_salvos: (self.smoke_salvos.or(like.map(|it| it.smoke_salvos))).unwrap_or(0),
            cargo: (self.cargo.or(like.map(|it| it.cargo)).unwrap_or_default()).checked()?,
        })
    }
}

/// The checked entries of a list of sensors or weapons, if one is given.
fn fittings<T, Checked>(
    key: &str,
    given: &Option<Vec<T>>,
    check: impl Fn(&T) -> Result<Checked, KeyError>,
) -> Result<Option<Vec<Checked>>, KeyError> {
    let Some(given) = given else {
        return Ok(None);
    };
    if given.len() > FITTINGS_MAX {
        return Err(KeyError::new(key, "a type can have 8 of these"));
    }
    let checked = given.iter().enumerate().map(|(index, it)| {
        check(it).map_err(|it| KeyError::new(format!("{key}[{index}].{}", it.key), it.cause))
    });
    checked.collect::<Result<_, _>>().map(Some)
}

fn mobility(
    moves: Locomotion,
    [length_m, width_m, height_m]: [f64; 3],
    slope_rad: f64,
) -> Mobility {
    // The planner needs even a point to have some size.
    let mut mobility = Mobility::new(length_m.max(0.02), width_m.max(0.02), libm::tan(slope_rad));
    mobility.height_m = height_m;
    match moves {
        Locomotion::Wheeled => {
            mobility.surfaces = SurfaceFactors::wheeled();
            mobility.half_length_m += SHUNTING_M;
        }
        Locomotion::Foot => {
            use Surface::{Field, Open, Scrub, Track, Urban, Woods};
            for surface in [Track, Open, Field, Urban, Scrub, Woods] {
                let factor = mobility.surfaces.get(surface).sqrt();
                mobility.surfaces.set(surface, factor);
            }
        }
        _ => {}
    }
    mobility
}
