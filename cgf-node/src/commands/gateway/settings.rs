//! A gateway's configuration file.

use std::path::PathBuf;
use std::time::Duration;

use cgf_pdu::{Codec, EntityId, EntityType, Force, PduType, Protocol};
use cgf_terrain::Geodetic;
use cgf_text::{KeyError, parse_duration};
use cgf_wire::network::{NetworkSettings, Transport};
use cgf_wire::traffic::{Area, Filter, SimnetFrame, place};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::config::Validate;

/// Everything that a gateway's file can say.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GatewayConfig {
    pub(super) a: NetworkSettings,
    pub(super) b: NetworkSettings,
    pub(super) a_to_b: DirectionSettings,
    pub(super) b_to_a: DirectionSettings,
    pub(super) simnet: SimnetSettings,
}

/// What crosses in one direction. An empty list lets everything through.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DirectionSettings {
    /// Whether anything crosses.
    pub enabled: bool,
    /// Exercises that cross under their own numbers. With none, the exercise of one side becomes
    /// that of the other.
    pub exercises: Vec<u8>,
    types: Vec<TypeSetting>,
    forces: Vec<Force>,
    entities: Vec<EntityId>,
    /// The south-west and north-east corners.
    area: Option<[Place; 2]>,
    /// Thinning: the error in metres that the far side may have.
    pub position_threshold: Option<f64>,
    /// Thinning: the error in degrees that the far side may have.
    pub orientation_threshold: Option<f64>,
    /// Thinning: the longest that news of an entity is held back.
    #[serde(deserialize_with = "duration")]
    pub heartbeat: Duration,
}

impl Default for DirectionSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            exercises: Vec::new(),
            types: Vec::new(),
            forces: Vec::new(),
            entities: Vec::new(),
            area: None,
            position_threshold: None,
            orientation_threshold: None,
            heartbeat: Duration::from_secs(5),
        }
    }
}

/// Where SIMNET's flat frame lies, in the keys that a scenario uses, and the guises.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SimnetSettings {
    origin: Option<Place>,
    center: Option<Place>,
    /// The length of the arena's side, in metres.
    size: Option<f64>,
    /// A terrain database, in place of `origin`, `center` and `size`.
    pub terrain: Option<PathBuf>,
    guises: Vec<Guise>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Guise {
    dis: EntityType,
    guise: u32,
}

#[derive(Clone, Copy, Debug)]
struct Place(Geodetic);

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        place(&String::deserialize(input)?)
            .map(Self)
            .map_err(D::Error::custom)
    }
}

/// A PDU type by its name or its number.
#[derive(Clone, Copy, Debug)]
struct TypeSetting(PduType);

impl<'de> Deserialize<'de> for TypeSetting {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(input)?;
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        text.parse().map(Self).map_err(D::Error::custom)
    }
}

fn duration<'de, D: Deserializer<'de>>(input: D) -> Result<Duration, D::Error> {
    parse_duration(&String::deserialize(input)?).map_err(D::Error::custom)
}

impl DirectionSettings {
    /// The filter, less the exercises.
    pub fn filter(&self) -> Result<Filter, &'static str> {
        Ok(Filter {
            types: self.types.iter().map(|setting| setting.0).collect(),
            forces: self.forces.clone(),
            entities: self.entities.clone(),
            area: self
                .area
                .map(|[south_west, north_east]| Area::new(south_west.0, north_east.0))
                .transpose()?,
            ..Filter::default()
        })
    }

    fn validate(&self, table: &str) -> Result<(), KeyError> {
        let error = |key: &str, cause: &str| KeyError::new(format!("{table}.{key}"), cause);
        self.filter().map_err(|cause| error("area", cause))?;
        for (key, value, low, high, unit) in [
            (
                "position_threshold",
                self.position_threshold,
                0.001,
                1e4,
                "m",
            ),
            (
                "orientation_threshold",
                self.orientation_threshold,
                0.01,
                180.0,
                "degrees",
            ),
            (
                "heartbeat",
                Some(self.heartbeat.as_secs_f64()),
                0.1,
                60.0,
                "s",
            ),
        ] {
            if value.is_some_and(|value| !(low..=high).contains(&value)) {
                return Err(error(
                    key,
                    &format!("this is not between {low} and {high} {unit}"),
                ));
            }
        }
        Ok(())
    }
}

impl SimnetSettings {
    pub fn frame(&self) -> anyhow::Result<SimnetFrame> {
        self.terrain
            .as_deref()
            .map_or_else(|| self.square(), SimnetFrame::of_terrain)
    }

    fn square(&self) -> anyhow::Result<SimnetFrame> {
        let [origin, center] = [self.origin, self.center].map(|place| place.map(|place| place.0));
        SimnetFrame::square(origin, center, self.size)
    }

    pub fn codec(&self, protocol: Protocol) -> Codec {
        let mut codec = Codec::new(protocol);
        for &Guise { dis, guise } in &self.guises {
            codec.guises.insert(dis, guise);
        }
        codec
    }
}

impl Validate for GatewayConfig {
    fn validate(&self) -> Result<(), KeyError> {
        let Self {
            a,
            b,
            a_to_b,
            b_to_a,
            simnet,
        } = self;
        a.validate("a")?;
        b.validate("b")?;
        a_to_b.validate("a_to_b")?;
        b_to_a.validate("b_to_a")?;
        let listening = |side: &NetworkSettings| {
            (
                side.interface.trim().to_lowercase(),
                (side.transport == Transport::Udp).then_some(side.port),
            )
        };
        if listening(a) == listening(b) {
            let cause =
                "[a] and [b] are the same network; give one of them another port or interface";
            return Err(KeyError::new("b.port", cause));
        }
        if simnet.origin.is_some() && simnet.center.is_some() {
            return Err(KeyError::new(
                "simnet.center",
                "give origin or center, not both",
            ));
        }
        let frame = simnet
            .square()
            .map_err(|error| KeyError::new("simnet.size", error))?;
        if simnet.terrain.is_some() && (frame.placed || simnet.size.is_some()) {
            return Err(KeyError::new(
                "simnet.terrain",
                "the terrain has its own arena; remove origin, center and size",
            ));
        }
        let translates = (a.protocol == Protocol::Simnet) != (b.protocol == Protocol::Simnet);
        let needs_place = translates
            || a.protocol == Protocol::Simnet && (a_to_b.area.is_some() || b_to_a.area.is_some());
        if needs_place && !frame.placed && simnet.terrain.is_none() {
            let cause = "SIMNET positions are flat; give the origin (or center) and size of its arena, or its terrain";
            return Err(KeyError::new("simnet.origin", cause));
        }
        Ok(())
    }
}
