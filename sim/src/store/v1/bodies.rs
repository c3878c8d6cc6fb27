//! Who the entities are, where they are, and how they move.

use serde::{Deserialize, Serialize};

use super::values::{BlockId, Damage, EntityId, Force, Marking, Time, TypeIndex};

#[derive(Serialize, Deserialize)]
pub struct Identity {
    pub block: BlockId,
    pub name: String,
    pub id: EntityId,
    pub force: Force,
    pub marking: Marking,
}

#[derive(Serialize, Deserialize)]
pub struct Body {
    pub id: BlockId,
    pub kind: TypeIndex,
    pub hull: Hull,
    pub activity: Activity,
    pub serial: u32,
    pub range_m: f64,
    pub turret: Ramp,
    pub gun: Ramp,
    pub slews: u8,
    pub sweep: Bounds,
    pub damage: Damage,
    pub flight: Option<Flight>,
}

#[derive(Serialize, Deserialize)]
pub struct Hull {
    pub half_length_m: f64,
    pub half_width_m: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Activity {
    pub start: Time,
    pub end: Time,
    pub from: State,
    pub acceleration_mps2: f64,
    pub turn_radps: f64,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    pub position: [f64; 2],
    pub direction: [f64; 2],
    pub speed_mps: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Bounds {
    pub low: [f64; 2],
    pub high: [f64; 2],
}

#[derive(Serialize, Deserialize)]
pub struct Ramp {
    pub end: Time,
    pub target: f64,
    pub rate: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Flight {
    pub z: Ramp,
    pub altitude_m: f64,
    pub burn_mps: f64,
}
