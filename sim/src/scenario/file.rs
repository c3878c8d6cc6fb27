//! A scenario as its file gives it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use cgf_behavior::{Source, Value};
use cgf_pdu::Force;
use cgf_terrain::{CacheBudget, Position, Terrain};
use serde::{Deserialize, Serialize};

use super::fieldworks::{MinefieldEntry, Wind};
use super::ground::TerrainChoice;
use crate::catalog::{
    Damage, Definitions, Formation, MunitionDefinition, Roe, TemplateDefinition, TypeDefinition,
};
use crate::kernel::DateTime;
use crate::text::values::{Angle, duration};
use crate::text::words::{check_name, quoted};
use crate::text::{Document, FileError, KeyError};

/// The version of the scenario format. A file that names none is of version 1.
const VERSION: u32 = 1;
/// The most named areas, and the most corners of one.
const AREAS_MAX: usize = 1_000;
/// The most files of behaviours, and the most of definitions.
const FILES_MAX: usize = 256;

/// What an exercise starts with. The default is empty, on flat ground.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    version: Option<u32>,
    pub(crate) name: Option<String>,
    pub(crate) seed: u64,
    /// The node that owns whatever names no other.
    pub(crate) application: Option<u16>,
    /// The scenario's behaviour files.
    behaviors: Vec<PathBuf>,
    /// What they hold, until a simulation takes it.
    #[serde(skip)]
    pub(crate) sources: Vec<Source>,
    /// The scenario's files of types, munitions and templates.
    pub(super) definitions: Vec<PathBuf>,
    /// What they hold, once they have been read.
    #[serde(skip)]
    pub(crate) defined: Vec<Definitions>,
    /// The date and time of day at exercise time 0.
    pub(crate) start_time: Option<DateTime>,
    /// How many metres anything but a radar sees.
    pub(crate) visibility: Option<f64>,
    pub(crate) night: bool,
    pub(crate) wind: Wind,
    pub(crate) terrain: TerrainChoice,
    #[serde(rename = "area")]
    pub(crate) areas: Vec<AreaEntry>,
    #[serde(rename = "type")]
    pub(crate) types: Vec<TypeDefinition>,
    #[serde(rename = "munition")]
    pub(super) munitions: Vec<MunitionDefinition>,
    #[serde(rename = "template")]
    pub(super) templates: Vec<TemplateDefinition>,
    #[serde(rename = "unit")]
    pub(crate) units: Vec<UnitEntry>,
    #[serde(rename = "entity")]
    pub(crate) entities: Vec<EntityEntry>,
    #[serde(rename = "crowd")]
    pub(crate) crowds: Vec<CrowdEntry>,
    #[serde(rename = "obstacle")]
    pub(crate) obstacles: Vec<ObstacleEntry>,
    #[serde(rename = "minefield")]
    pub(crate) minefields: Vec<MinefieldEntry>,
    #[serde(rename = "order")]
    pub(crate) orders: Vec<OrderEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EntityEntry {
    pub(crate) name: String,
    pub(crate) r#type: String,
    pub(crate) force: Option<Force>,
    pub(crate) at: Position,
    #[serde(default)]
    pub(crate) heading: Angle,
    pub(crate) marking: Option<String>,
    /// The entity's DIS entity number.
    pub(crate) number: Option<u16>,
    /// The fuel that the entity starts with, if not a full tank.
    pub(crate) fuel: Option<f64>,
    /// Whether an aircraft starts on the ground.
    #[serde(default)]
    pub(crate) landed: bool,
    pub(crate) roe: Option<Roe>,
    /// The name of its radio net.
    pub(crate) net: Option<String>,
    /// The node that owns it.
    pub(crate) application: Option<u16>,
    pub(crate) behavior: Option<String>,
    /// A unit with no template, which it is a member of.
    #[serde(default)]
    pub(crate) unit: Option<String>,
    #[serde(default)]
    pub(crate) detached: bool,
    /// The entity that it starts aboard.
    #[serde(default)]
    pub(crate) carrier: Option<String>,
    /// Whether it stands on the road at its place, which may be on a bridge or in a tunnel.
    #[serde(default)]
    pub(crate) on_road: bool,
    #[serde(default)]
    pub(crate) damage: Option<Damage>,
    #[serde(default)]
    pub(crate) mission_roe: Option<Roe>,
    /// The height that an aircraft keeps above the ground, or with `msl` above sea level.
    #[serde(default)]
    pub(crate) altitude: Option<f64>,
    #[serde(default)]
    pub(crate) msl: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CrowdEntry {
    pub(crate) prefix: String,
    pub(crate) r#type: String,
    pub(crate) force: Option<Force>,
    pub(crate) count: usize,
    /// The node that owns it.
    pub(crate) application: Option<u16>,
    /// Two opposite corners; the whole arena if there are none.
    pub(crate) area: Option<Vec<Position>>,
    pub(crate) roe: Option<Roe>,
    pub(crate) behavior: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct UnitEntry {
    pub(crate) name: String,
    /// A unit with no template has only the units and the entities that name it.
    pub(crate) template: Option<String>,
    /// For such a unit: the template that it is shown to be of.
    #[serde(default)]
    pub(crate) made_from: Option<String>,
    /// The unit's force. The default is the parent's force.
    pub(crate) force: Option<Force>,
    /// Where the unit's leader stands.
    pub(crate) at: Option<Position>,
    #[serde(default)]
    pub(crate) heading: Angle,
    pub(crate) parent: Option<String>,
    pub(crate) formation: Option<Formation>,
    pub(crate) spacing: Option<f64>,
    pub(crate) roe: Option<Roe>,
    /// The name of its radio net, if not the unit's own name.
    pub(crate) net: Option<String>,
    pub(crate) expertise: Option<String>,
    pub(crate) mission: Option<String>,
    pub(crate) standing: Option<String>,
    /// So many such units, numbered from 1, each `step` metres east and north of the last.
    pub(crate) count: Option<usize>,
    pub(crate) step: Option<[f64; 2]>,
    /// The node that owns it.
    pub(crate) application: Option<u16>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AreaEntry {
    pub(crate) name: String,
    /// The area's corners, or two opposite corners of a box.
    pub(crate) polygon: Vec<Position>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ObstacleEntry {
    /// An obstacle with a name or a force is published, and can be breached and removed. Any other is part
    /// of the ground.
    pub(crate) name: Option<String>,
    /// Who built it, and so knows of it. With nobody, all know of it.
    pub(crate) force: Option<Force>,
    pub(crate) polygon: Vec<Position>,
    /// The other forces that know of it.
    #[serde(default)]
    pub(crate) known_to: Vec<Force>,
    /// The ends of each lane that has been cleared through it.
    #[serde(default)]
    pub(crate) lanes: Vec<[Position; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OrderEntry {
    #[serde(default, with = "duration")]
    pub(crate) time: Duration,
    /// From `time` on, the order waits for this to be true.
    pub(crate) when: Option<String>,
    pub(crate) command: String,
    /// The only node that carries it out.
    pub(crate) application: Option<u16>,
}

impl Scenario {
    /// Reads a scenario file. What its values refer to is checked when a simulation starts from it.
    pub fn parse(document: &Document) -> Result<Self, FileError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        // A later version may have keys that this one does not, so its number is the better news.
        let parsed = document.parse::<Self>();
        let version = match &parsed {
            Ok(scenario) => scenario.version,
            Err(_) => document.parse::<Versioned>()?.version,
        };
        match version {
            None | Some(VERSION)
                if parsed
                    .as_ref()
                    .is_ok_and(|scenario| scenario.behaviors.len() > FILES_MAX) =>
            {
                Err(document.locate(&KeyError::new(
                    "behaviors",
                    "a scenario has at most 256 behaviour files",
                )))
            }
            None | Some(VERSION) => parsed.and_then(|scenario| {
                let cause = "a scenario has at most 256 files of definitions";
                match scenario.definitions.len() <= FILES_MAX {
                    true => Ok(scenario),
                    false => Err(document.locate(&KeyError::new("definitions", cause))),
                }
            }),
            Some(other) => {
                let cause = format!("this build reads scenarios of version {VERSION}, not {other}");
                Err(document.locate(&KeyError::new("version", cause)))
            }
        }
    }

    /// The behaviour files that it names, as paths from its own folder.
    pub fn behavior_files(&self) -> &[PathBuf] {
        &self.behaviors
    }

    /// Its keys, without the empty lists.
    #[doc(hidden)]
    pub fn to_table(&self) -> toml::Table {
        let is_set = |value: &toml::Value| value.as_array().is_none_or(|list| !list.is_empty());
        let mut table = toml::Table::try_from(self).unwrap_or_default();
        table.retain(|_, value| is_set(value));
        for key in ["minefield", "obstacle"] {
            let rows = table.get_mut(key).and_then(|rows| rows.as_array_mut());
            let rows = rows.into_iter().flatten().flat_map(|it| it.as_table_mut());
            rows.for_each(|row| row.retain(|_, value| is_set(value)));
        }
        table
    }

    /// Each named area as a list of positions.
    pub(crate) fn resolve_areas(
        &self,
        terrain: &Terrain,
    ) -> Result<Vec<(String, Value)>, KeyError> {
        let mut areas: Vec<(String, Value)> = Vec::new();
        for (index, area) in self.areas.iter().enumerate() {
            let fault =
                |key: &str, cause: String| KeyError::new(format!("area[{index}].{key}"), cause);
            let name = check_name(&area.name).map_err(|cause| fault("name", cause))?;
            if name.parse::<Force>().is_ok()
                || areas
                    .iter()
                    .any(|(taken, _)| taken.eq_ignore_ascii_case(name))
            {
                return Err(fault(
                    "name",
                    format!("{} is a force's name or another area's", quoted(name)),
                ));
            }
            if index >= AREAS_MAX || !(2..=AREAS_MAX).contains(&area.polygon.len()) {
                return Err(fault(
                    "polygon",
                    "there can be 1000 areas, each of 2 to 1000 corners".to_owned(),
                ));
            }
            let corners = area
                .polygon
                .iter()
                .map(|corner| terrain.arena().resolve(corner));
            let corners: Result<Value, _> = corners.collect();
            areas.push((
                name.to_owned(),
                corners.map_err(|error| fault("polygon", error.to_string()))?,
            ));
        }
        Ok(areas)
    }

    /// Opens or generates the ground, and puts the obstacles on it. A terrain file is looked for
    /// from `folder`. Generated ground follows the scenario's own seed, whatever seed a run is given.
    pub fn terrain(&self, folder: &Path, cache: CacheBudget) -> Result<Terrain, KeyError> {
        let mut terrain = self.terrain.open(folder, self.seed, cache)?;
        for (index, obstacle) in self
            .obstacles
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_ground())
        {
            let key = format!("obstacle[{index}].polygon");
            let corners = obstacle
                .polygon
                .iter()
                .map(|corner| terrain.arena().resolve(corner));
            let corners: Vec<_> = corners
                .collect::<Result<_, _>>()
                .map_err(|e| KeyError::new(&key, e))?;
            terrain
                .add_obstacle(&corners)
                .map_err(|error| KeyError::new(key, error))?;
        }
        Ok(terrain)
    }
}
