//! Units, their missions, and their marches.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::bodies::Bounds;
use super::driving::{Ending, Failure};
use super::values::{BlockId, EntityId, Force, Formation, Time};

#[derive(Serialize, Deserialize)]
pub struct Units {
    pub units: BTreeMap<u32, Unit>,
    pub names: BTreeMap<String, u32>,
    pub members: BTreeMap<usize, Member>,
    pub made: u32,
    pub seed: u64,
    pub serials: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    pub unit: u32,
    pub detached: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Unit {
    pub name: String,
    pub template: Option<String>,
    pub force: Force,
    pub parent: Option<u32>,
    pub subunits: Vec<u32>,
    pub members: Vec<BlockId>,
    pub formation: Formation,
    pub spacing_m: f64,
    pub leader: Option<BlockId>,
    pub descriptors: Vec<(String, String)>,
    pub standing: Option<Assignment>,
    pub apart: bool,
    pub mission: Option<Mission>,
    pub queue: Vec<(u64, Assignment)>,
    /// Whether a tick, a succession and a report are on their way.
    pub signalled: [bool; 3],
    pub reported: Option<Time>,
}

#[derive(Serialize, Deserialize)]
pub struct Mission {
    pub assignment: Assignment,
    pub order: Option<u64>,
    pub handed_down: bool,
    pub together: bool,
    pub under_way: bool,
    pub runner: Option<(BlockId, u64)>,
    pub waiting: Vec<u32>,
    pub outcome: Option<Ending>,
    pub origin: ([f64; 2], [f64; 2]),
    pub roll: Vec<BlockId>,
    pub passed: Vec<[f64; 2]>,
    pub formation: Option<Formation>,
    pub march: Option<March>,
    pub drills: Vec<Drill>,
}

#[derive(Serialize, Deserialize)]
pub struct Drill {
    pub entity: BlockId,
    pub serial: u64,
    pub unheard: Option<Assignment>,
}

#[derive(Serialize, Deserialize)]
pub struct Assignment {
    pub behavior: String,
    pub pairs: Vec<(String, String)>,
    pub area: Option<Bounds>,
    pub descriptors: Vec<(String, String)>,
    pub shift: [f64; 2],
}

#[derive(Serialize, Deserialize)]
pub struct March {
    pub commander: BlockId,
    pub token: u64,
    pub lead: Lead,
    pub speed_mps: f64,
    pub spacing_m: f64,
    pub guide: Guide,
    pub followers: Vec<Follower>,
    pub vias: Vec<[f64; 2]>,
    pub ticked: Time,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lead {
    Driving,
    Arrived,
    Escorting(EntityId),
}

#[derive(Serialize, Deserialize)]
pub struct Guide {
    pub corners: Vec<(f64, [f64; 2])>,
    pub facing: [f64; 2],
    pub leader_m: f64,
    pub gaps: Vec<[f64; 2]>,
}

#[derive(Serialize, Deserialize)]
pub struct Follower {
    pub entity: BlockId,
    pub station: [f64; 2],
    pub along_m: Option<f64>,
    pub confined_m: Option<f64>,
    pub error_m: f64,
    pub nearest: (f64, Time),
    pub progressed: Time,
    pub failures: u8,
    pub failure: Option<(Failure, Time)>,
    pub parking: bool,
    pub parked: bool,
    pub there: bool,
}
