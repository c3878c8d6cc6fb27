//! What entities know of each other, their radio nets, and their gunners.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::units::Units;
use super::values::{BlockId, EntityId, EntityType, EventId, Force, Roe, Time, Timer};

#[derive(Serialize, Deserialize)]
pub struct Forces {
    pub sensing: Sensing,
    pub combat: Combat,
    pub units: Units,
}

#[derive(Serialize, Deserialize)]
pub struct Sensing {
    pub seed: u64,
    pub visibility_m: f64,
    pub knowledge: Vec<Knowledge>,
    pub nets: Nets,
    pub scanning: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Knowledge {
    pub entity: BlockId,
    pub contacts: Vec<Contact>,
    pub reported: Option<Time>,
    pub fired_on: Option<Time>,
}

#[derive(Serialize, Deserialize)]
pub struct Contact {
    pub id: EntityId,
    pub source: ContactSource,
    pub time: Time,
    pub at: [f64; 3],
    pub velocity_mps: [f64; 2],
    pub airborne: bool,
    pub identity: Option<(Force, EntityType)>,
    pub destroyed: bool,
    pub attacker: bool,
    pub sight_until: Option<Time>,
}

#[derive(Serialize, Deserialize)]
pub struct Sighting {
    pub contacts: Vec<Contact>,
    pub listeners: Vec<BlockId>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactSource {
    Seen,
    Heard,
    Reported,
}

#[derive(Serialize, Deserialize)]
pub struct Nets {
    pub stations: BTreeMap<String, Vec<BlockId>>,
    pub filling: BTreeMap<String, u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Combat {
    pub gunners: Vec<Gunner>,
    pub felt: Vec<(EventId, EntityId, u64)>,
    pub barrages: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct Gunner {
    pub entity: BlockId,
    pub roe: Roe,
    pub ordered: Option<Roe>,
    pub spent: [u32; 8],
    pub loaded: [Time; 8],
    pub target: Option<(EntityId, Time)>,
    pub timer: Option<Timer>,
}
