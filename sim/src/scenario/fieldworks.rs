//! A scenario's minefields, its named obstacles, and its wind.

use cgf_pdu::Force;
use cgf_terrain::{Position, Terrain};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::file::{ObstacleEntry, Scenario};
use crate::engineering::{FieldworkSpec, MINES_PER_HECTARE};
use crate::text::KeyError;
use crate::text::values::{Angle, Speed, within};
use crate::text::words::{check_name, quoted};
use crate::world::{FIELDWORKS_MAX, FieldworkKind};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MinefieldEntry {
    pub(crate) name: Option<String>,
    /// Who laid it, and so knows of it.
    pub(crate) force: Option<Force>,
    /// Its corners, or two opposite corners of a box.
    pub(crate) polygon: Vec<Position>,
    /// In mines a hectare.
    pub(crate) density: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wind {
    /// The direction that it blows from. The default is the west.
    from: Option<Angle>,
    speed: Option<Speed>,
}

impl Wind {
    pub(crate) fn velocity_mps(self) -> Result<DVec2, KeyError> {
        const BREEZE_MPS: f64 = 1.0;
        let speed_mps = within(self.speed.map_or(BREEZE_MPS, f64::from), 0.0..=100.0, "m/s");
        let speed_mps = speed_mps.map_err(|cause| KeyError::new("wind.speed", cause))?;
        let from = self.from.map_or(DVec2::NEG_X, |Angle(rad)| {
            DVec2::new(libm::sin(rad), libm::cos(rad))
        });
        Ok(-from * speed_mps)
    }
}

impl ObstacleEntry {
    /// Whether it is part of the ground, which nothing changes.
    pub(crate) fn is_ground(&self) -> bool {
        self.name.is_none() && self.force.is_none()
    }
}

impl Scenario {
    /// The minefields, and the obstacles that are no part of the ground.
    pub(crate) fn fieldworks(&self, terrain: &Terrain) -> Result<Vec<FieldworkSpec>, KeyError> {
        let minefields = self.minefields.iter().enumerate().map(|(index, it)| {
            (
                FieldworkKind::Minefield,
                index,
                &it.name,
                it.force,
                &it.polygon,
                it.density,
            )
        });
        let obstacles = self
            .obstacles
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_ground());
        let obstacles = obstacles.map(|(index, it)| {
            (
                FieldworkKind::Obstacle,
                index,
                &it.name,
                it.force,
                &it.polygon,
                None,
            )
        });
        let mut specs: Vec<FieldworkSpec> = Vec::new();
        for (kind, index, name, force, polygon, density) in minefields.chain(obstacles) {
            let fault = |key: &str, cause: String| {
                KeyError::new(format!("{}[{index}].{key}", kind.name()), cause)
            };
            let name = name
                .clone()
                .unwrap_or_else(|| format!("{}-{}", kind.name(), index + 1));
            let name = check_name(&name).map_err(|cause| fault("name", cause))?;
            if specs
                .iter()
                .any(|other| other.name.eq_ignore_ascii_case(name))
            {
                return Err(fault(
                    "name",
                    format!("{} is another minefield's or obstacle's name", quoted(name)),
                ));
            } else if specs.len() == FIELDWORKS_MAX {
                return Err(fault(
                    "polygon",
                    "there can be 1000 minefields and named obstacles".to_owned(),
                ));
            }
            let corners = polygon
                .iter()
                .map(|corner| terrain.arena().resolve(corner).map(DVec2::from));
            let spec = FieldworkSpec {
                name: name.to_owned(),
                kind,
                outline: corners
                    .collect::<Result<_, _>>()
                    .map_err(|error| fault("polygon", error.to_string()))?,
                force,
                mines_per_hectare: density.unwrap_or(MINES_PER_HECTARE),
            };
            spec.check().map_err(|(key, cause)| fault(key, cause))?;
            specs.push(spec);
        }
        Ok(specs)
    }
}
