//! The executive, and the messages that wait in it.

use serde::{Deserialize, Serialize};

use super::agents::AgentMessage;
use super::driving::Ending;
use super::forces::Sighting;
use super::units::Assignment;
use super::values::{BlockId, EntityId, EntityType, EventId, Force, MunitionIndex, Time, Timer};

#[derive(Serialize, Deserialize)]
pub struct Executive<M> {
    pub exercise_time: Time,
    pub link_time: Time,
    pub paused: bool,
    pub blocks: Blocks,
    pub sent: u64,
    pub undeliverable: u64,
    pub messages: Vec<Envelope<M>>,
}

#[derive(Serialize, Deserialize)]
pub struct Blocks {
    pub generations: Vec<u32>,
    pub free: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Envelope<M> {
    pub timer: Timer,
    pub to: BlockId,
    pub message: Option<M>,
}

#[derive(Serialize, Deserialize)]
pub struct Managers {
    pub initialization: BlockId,
    pub update: BlockId,
    pub network: BlockId,
    pub tracker: BlockId,
    pub planner: BlockId,
    pub console: BlockId,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    Steer,
    Meet(Meeting),
    Slewed,
    Struck(EntityId),
    OrderEnded { token: u64, ending: Ending },
    Wake,
    Letter(AgentMessage),
    Posted(Force),
    Scan,
    Radio(Sighting),
    Alert,
    Aim,
    Damaged,
    Land(Shot),
    Barrage(Barrage),
    Fired { shooter: EntityId, target: EntityId },
    Burst(Burst),
    Driven(Ending),
    Brief((Role, Assignment)),
    Dismiss(Option<u64>),
    Unit(u32, Signal),
    Plan,
    Publish,
    Expire,
    Collided(Impact),
    Freeze(bool),
    Truth,
    Command { ticket: u64, line: String },
    ScenarioOrder(usize),
    Deadline { ticket: u64 },
}

#[derive(Serialize, Deserialize)]
pub struct Impact {
    pub entity: BlockId,
    pub other: EntityId,
    pub velocity_mps: [f64; 3],
    pub offset_m: [f64; 3],
}

#[derive(Serialize, Deserialize)]
pub struct Shot {
    pub shooter: EntityId,
    pub target: EntityId,
    pub event: EventId,
    pub munition: MunitionIndex,
    pub rounds: u16,
    pub from: [f64; 3],
    pub to: [f64; 3],
    pub hits: bool,
    pub airborne: bool,
    pub order: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct Barrage {
    pub order: u64,
    pub at: [f64; 2],
    pub radius_m: f64,
    pub munition: MunitionIndex,
    pub rounds: u16,
}

#[derive(Serialize, Deserialize)]
pub struct Burst {
    pub shooter: EntityId,
    pub target: EntityId,
    pub munition: EntityType,
    pub result: u8,
    pub at: [f64; 3],
    pub course: [f64; 3],
    pub event: EventId,
    pub serial: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Role {
    pub unit: u32,
    pub serial: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    Tick,
    Succession,
    Report,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meeting {
    EmptyTank,
    Edge,
    Barrier,
    Hull { other: BlockId, serial: u32 },
    Remote(EntityId),
}
