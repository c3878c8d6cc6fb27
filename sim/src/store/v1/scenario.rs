//! The scenario, and the definitions that its files held.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::values::{DurationText, EntityType, Force, Formation, Roe};

/// In any of the console's forms.
pub type Position = String;
/// As in `1.5rad`.
pub type Angle = String;
/// A word of the file format.
pub type Keyword = String;

#[derive(Serialize, Deserialize)]
pub struct Scenario {
    pub version: Option<u32>,
    pub name: Option<String>,
    pub seed: u64,
    pub application: Option<u16>,
    pub behaviors: Vec<String>,
    pub definitions: Vec<String>,
    pub visibility: Option<f64>,
    pub terrain: TerrainChoice,
    #[serde(rename = "area")]
    pub areas: Vec<AreaEntry>,
    #[serde(rename = "type")]
    pub types: Vec<TypeDefinition>,
    #[serde(rename = "munition")]
    pub munitions: Vec<MunitionDefinition>,
    #[serde(rename = "template")]
    pub templates: Vec<TemplateDefinition>,
    #[serde(rename = "unit")]
    pub units: Vec<UnitEntry>,
    #[serde(rename = "entity")]
    pub entities: Vec<EntityEntry>,
    #[serde(rename = "crowd")]
    pub crowds: Vec<CrowdEntry>,
    #[serde(rename = "obstacle")]
    pub obstacles: Vec<ObstacleEntry>,
    #[serde(rename = "order")]
    pub orders: Vec<OrderEntry>,
}

#[derive(Serialize, Deserialize)]
pub struct EntityEntry {
    pub name: String,
    pub r#type: String,
    pub force: Option<Force>,
    pub at: Position,
    pub heading: Angle,
    pub marking: Option<String>,
    pub number: Option<u16>,
    pub fuel: Option<f64>,
    pub roe: Option<Roe>,
    pub net: Option<String>,
    pub application: Option<u16>,
    pub behavior: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct CrowdEntry {
    pub prefix: String,
    pub r#type: String,
    pub force: Option<Force>,
    pub count: usize,
    pub application: Option<u16>,
    pub area: Option<Vec<Position>>,
    pub roe: Option<Roe>,
    pub behavior: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct UnitEntry {
    pub name: String,
    pub template: Option<String>,
    pub force: Option<Force>,
    pub at: Option<Position>,
    pub heading: Angle,
    pub parent: Option<String>,
    pub formation: Option<Formation>,
    pub spacing: Option<f64>,
    pub roe: Option<Roe>,
    pub expertise: Option<String>,
    pub mission: Option<String>,
    pub standing: Option<String>,
    pub count: Option<usize>,
    pub step: Option<[f64; 2]>,
    pub application: Option<u16>,
}

#[derive(Serialize, Deserialize)]
pub struct AreaEntry {
    pub name: String,
    pub polygon: Vec<Position>,
}

#[derive(Serialize, Deserialize)]
pub struct ObstacleEntry {
    pub polygon: Vec<Position>,
}

#[derive(Serialize, Deserialize)]
pub struct OrderEntry {
    pub time: DurationText,
    pub when: Option<String>,
    pub command: String,
    pub application: Option<u16>,
}

#[derive(Serialize, Deserialize)]
pub struct TerrainChoice {
    pub file: Option<String>,
    pub kind: Option<String>,
    pub origin: Option<Position>,
    pub center: Option<Position>,
    pub size: Option<f64>,
    pub height: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Definitions {
    pub version: Option<u32>,
    #[serde(rename = "munition")]
    pub munitions: Vec<MunitionDefinition>,
    #[serde(rename = "type")]
    pub types: Vec<TypeDefinition>,
    #[serde(rename = "template")]
    pub templates: Vec<TemplateDefinition>,
}

#[derive(Serialize, Deserialize)]
pub struct TypeDefinition {
    pub name: String,
    pub like: Option<String>,
    pub dis: Option<EntityType>,
    pub guise: Option<u32>,
    pub moves: Option<Keyword>,
    pub length: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub mass: Option<f64>,
    pub top_speed: Option<f64>,
    pub cruise_speed: Option<f64>,
    pub reverse_speed: Option<f64>,
    pub acceleration: Option<f64>,
    pub braking: Option<f64>,
    pub turn_rate: Option<f64>,
    pub turn_radius: Option<f64>,
    pub min_speed: Option<f64>,
    pub altitude: Option<f64>,
    pub climb_rate: Option<f64>,
    pub max_slope: Option<f64>,
    pub fuel: Option<f64>,
    pub range: Option<f64>,
    pub turret_rate: Option<f64>,
    pub gun_rate: Option<f64>,
    pub gun_min: Option<f64>,
    pub gun_max: Option<f64>,
    pub armor: Option<Keyword>,
    pub sensors: Option<Vec<Sensor>>,
    pub weapons: Option<Vec<WeaponDefinition>>,
    pub radio: Option<Radio>,
}

#[derive(Serialize, Deserialize)]
pub struct Sensor {
    pub range: f64,
    pub identify: Option<f64>,
    pub field: f64,
    pub period: DurationText,
    pub sees: Keyword,
    pub radar: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Radio {
    pub range: f64,
    pub delay: DurationText,
    pub loss: f64,
}

#[derive(Serialize, Deserialize)]
pub struct WeaponDefinition {
    pub munition: String,
    pub rounds: u32,
    pub reload: DurationText,
}

#[derive(Serialize, Deserialize)]
pub struct MunitionDefinition {
    pub name: String,
    pub like: Option<String>,
    pub dis: Option<EntityType>,
    pub against: Option<Keyword>,
    pub range: Option<f64>,
    pub min_range: Option<f64>,
    pub speed: Option<f64>,
    pub burst: Option<u16>,
    pub hit: Option<[f64; 2]>,
    pub blast: Option<f64>,
    pub damage: BTreeMap<String, Effect>,
}

#[derive(Serialize, Deserialize)]
pub struct Effect {
    pub front: [f64; 3],
    pub side: Option<[f64; 3]>,
    pub rear: Option<[f64; 3]>,
    pub burst: [f64; 3],
}

#[derive(Serialize, Deserialize)]
pub struct TemplateDefinition {
    pub name: String,
    pub members: Vec<String>,
    pub units: Vec<String>,
    pub formation: Formation,
    pub spacing: Option<f64>,
}
