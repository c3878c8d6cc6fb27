//! Events, the operator's orders, and the plan view's camera.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::values::{EntityId, Time};

#[derive(Serialize, Deserialize)]
pub struct EventLog {
    pub count: u64,
    pub waiting: Vec<Event>,
    pub roll: Vec<RollCall>,
    pub names: String,
}

#[derive(Serialize, Deserialize)]
pub struct Event {
    pub seq: u64,
    pub time: f64,
    pub event: String,
    pub entity: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<u64>,
    #[serde(flatten)]
    pub details: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize, Deserialize)]
pub struct RollCall {
    pub seq: u64,
    pub time: Time,
    pub name: Range<usize>,
    pub id: Option<EntityId>,
}

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    pub orders: u64,
    pub open: Vec<u64>,
    #[serde(default)]
    pub wordings: BTreeMap<u64, String>,
    #[serde(default)]
    pub scripted: Vec<usize>,
    pub ends: Vec<Event>,
    pub seen: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Display {
    pub camera: Camera,
}

#[derive(Serialize, Deserialize)]
pub struct Camera {
    pub center: Option<[f64; 2]>,
    pub width_m: Option<f64>,
    pub selected: Option<String>,
    pub layers: Vec<Layer>,
    pub moves: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    Terrain,
    Grid,
    Labels,
    Units,
    Areas,
    Routes,
    Shots,
    Fixes,
    Visible,
    Planner,
    Patches,
}
