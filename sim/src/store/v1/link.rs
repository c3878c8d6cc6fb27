//! All that faces the network: what has been sent, and what has been heard.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::values::{
    Appearance, BlockId, DurationText, EntityId, EntityType, Force, Marking, Time, Timer, Timestamp,
};

#[derive(Serialize, Deserialize)]
pub struct Updates {
    pub settings: UpdateSettings,
    pub entries: Vec<UpdateEntry>,
    pub timer: Option<Timer>,
}

#[derive(Serialize, Deserialize)]
pub struct UpdateEntry {
    pub entity: BlockId,
    pub look: Time,
    pub heartbeat: Time,
    pub fix: Option<Fix>,
}

#[derive(Serialize, Deserialize)]
pub struct Fix {
    pub sent: Time,
    pub appearance: Appearance,
    pub position_m: [f64; 3],
    pub velocity_mps: [f32; 3],
    pub acceleration_mps2: [f32; 3],
    pub forward: [f32; 3],
    pub up: [f32; 3],
    pub yaw_radps: f32,
    pub turret_rad: f64,
    pub turret_radps: f32,
    pub gun_rad: f32,
}

#[derive(Serialize, Deserialize)]
pub struct UpdateSettings {
    pub period: DurationText,
    pub heartbeat: DurationText,
    pub position_threshold: f64,
    pub orientation_threshold: f64,
    pub algorithm: String,
}

#[derive(Serialize, Deserialize)]
pub struct TrackerSettings {
    pub period: DurationText,
    pub timeout: DurationText,
    pub stationary_timeout: DurationText,
}

#[derive(Serialize, Deserialize)]
pub struct LinkSettings {
    pub protocol: String,
    pub exercise: u8,
    pub site: u16,
    pub application: u16,
    pub absolute_timestamps: bool,
    pub bundle: bool,
    pub obey: bool,
    #[serde(default)]
    pub whole_scenario: bool,
    pub epoch: Duration,
}

#[derive(Serialize, Deserialize)]
pub struct Tracker {
    pub settings: TrackerSettings,
    pub tracks: Vec<Track>,
    pub clocks: BTreeMap<u32, SenderClock>,
    pub accuracy: BTreeMap<u16, u64>,
    pub started: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Track {
    pub id: EntityId,
    pub entity_type: EntityType,
    pub force: Force,
    pub marking: Marking,
    pub appearance: Appearance,
    pub fix: Kinematics,
    #[serde(default)]
    pub turret_rad: Option<f32>,
    pub stamp: Option<Timestamp>,
    pub fixed: Time,
    pub heard: Time,
    pub refused: Option<Timestamp>,
}

#[derive(Serialize, Deserialize)]
pub struct Kinematics {
    pub position_m: [f64; 3],
    pub velocity_mps: [f32; 3],
    pub acceleration_mps2: [f32; 3],
    pub angles_rad: [f32; 3],
    pub rates_radps: [f32; 3],
    pub algorithm: u8,
}

#[derive(Serialize, Deserialize)]
pub struct SenderClock {
    pub origin_us: i64,
    pub heard: Time,
}

#[derive(Serialize, Deserialize)]
pub struct Inbox {
    pub counts: Counts,
    pub requests: Vec<Time>,
}

#[derive(Serialize, Deserialize)]
pub struct Counts {
    pub pdus: u64,
    pub malformed: u64,
    pub other_exercise: u64,
    pub implausible: u64,
    pub stale: u64,
    pub dropped: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Outbox {
    pub link: LinkSettings,
    pub codec: Codec,
    pub pdus: u64,
    pub event: u16,
    pub request: u32,
    pub bytes: Vec<u8>,
    pub datagrams: Vec<(Time, Range<usize>)>,
    pub polled: usize,
    pub open: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Codec {
    pub protocol: String,
    pub guises: Vec<(EntityType, u32)>,
}
