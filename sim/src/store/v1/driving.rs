//! Drivers, their orders, and the routes that they follow or wait for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::values::{BlockId, EntityId, Time, Timer};

#[derive(Serialize, Deserialize)]
pub struct Driving {
    pub drivers: Vec<Driver>,
    pub routes: Jobs,
    pub passages: BTreeMap<usize, PassageRequest>,
}

#[derive(Serialize, Deserialize)]
pub struct Driver {
    pub entity: BlockId,
    pub task: Task,
    pub acceleration_mps2: Option<f64>,
    pub timer: Option<Timer>,
    pub region: Option<u32>,
    pub last_collision: Option<(EntityId, Time)>,
    pub target: Option<EntityId>,
    /// For the throttle, the steering, the turret and the gun.
    pub holders: [Option<Issuer>; 4],
    pub queue: Vec<(Issuer, Order)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Speed {
        mps: f64,
    },
    Acceleration {
        mps2: f64,
    },
    Turn {
        radps: f64,
    },
    Heading {
        rad: f64,
    },
    Goto {
        to: [f64; 2],
        speed_mps: Option<f64>,
        through: bool,
    },
    Back {
        distance_m: f64,
    },
    Route(Itinerary),
    Halt,
    Mark,
    Turret {
        rad: f64,
    },
    Gun {
        rad: f64,
    },
    Altitude {
        m: f64,
    },
    Fire {
        target: EntityId,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Itinerary {
    pub to: [f64; 2],
    pub via: Vec<[f64; 2]>,
    pub speed_mps: Option<f64>,
    pub preference: Preference,
    pub threats: Vec<[f64; 2]>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Issuer {
    Operator(u64),
    Behavior(u64),
    Unit,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Arrived,
    Completed,
    Cancelled,
    Failed(Failure),
}

#[derive(Serialize, Deserialize)]
pub struct Failure {
    pub code: String,
    pub reason: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Manual(Manual),
    Goto(Leg),
    Route(Journey),
    Flight(Course),
}

#[derive(Serialize, Deserialize)]
pub struct Manual {
    pub speed_mps: f64,
    pub turn_radps: f64,
    pub heading_rad: Option<f64>,
    pub pivot: Option<[f64; 2]>,
}

#[derive(Serialize, Deserialize)]
pub struct Leg {
    pub to: [f64; 2],
    pub speed_mps: f64,
    pub end_speed_mps: f64,
    pub room_m: f64,
    pub reverse: bool,
    pub pivot: Option<[f64; 2]>,
}

#[derive(Serialize, Deserialize)]
pub struct Course {
    pub points: Vec<[f64; 2]>,
    pub speed_mps: f64,
    pub through: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Journey {
    pub itinerary: Itinerary,
    pub speed_mps: f64,
    pub stages: Vec<Stage>,
    pub given: bool,
    pub planning: Option<u64>,
    pub planned: Time,
    pub avoiding: Avoiding,
    pub skirted: Vec<[f64; 2]>,
    pub ends_short: bool,
    pub retried: bool,
    pub narrows: Vec<Narrow>,
    pub claim_m: f64,
    pub queued: bool,
    pub moved: Time,
    pub nearest_m: f64,
    pub progressed: Time,
    pub setbacks: u32,
    pub attempts: u32,
    pub diversions: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Stage {
    pub leg: Leg,
    pub vias: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Narrow {
    pub entry_left_m: f64,
    pub exit_left_m: f64,
    pub path: Vec<[f64; 2]>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Avoiding {
    All,
    Parked,
    Nothing,
}

#[derive(Serialize, Deserialize)]
pub struct PassageRequest {
    pub entity: BlockId,
    pub path: Vec<[f64; 2]>,
    pub entry_m: f64,
    pub since: Time,
    pub granted: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Jobs {
    pub waiting: BTreeMap<u64, Job>,
    pub tickets: u64,
    pub turns: u64,
    pub running: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub entity: BlockId,
    pub request: RouteRequest,
    pub slices: u64,
}

#[derive(Serialize, Deserialize)]
pub struct RouteRequest {
    pub from: [f64; 2],
    #[serde(default)]
    pub facing: Option<[f64; 2]>,
    #[serde(default)]
    pub via: Vec<[f64; 2]>,
    pub to: [f64; 2],
    pub mobility: Mobility,
    #[serde(default)]
    pub preference: Preference,
    #[serde(default)]
    pub threats: Vec<[f64; 2]>,
    #[serde(default)]
    pub keep_out: Vec<KeepOut>,
    #[serde(default)]
    pub exhaustive: bool,
    #[serde(default)]
    pub passage_m: f64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preference {
    #[default]
    Fast,
    Short,
    Road,
    Covered,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeepOut {
    Disc { center: [f64; 2], radius_m: f64 },
    Polygon(Vec<[f64; 2]>),
}

#[derive(Serialize, Deserialize)]
pub struct Mobility {
    pub half_length_m: f64,
    pub half_width_m: f64,
    pub height_m: f64,
    pub max_grade: f64,
    pub surfaces: BTreeMap<String, f64>,
}
