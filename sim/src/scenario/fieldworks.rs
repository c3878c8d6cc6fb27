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
    /// The other forces that know of it.
    #[serde(default)]
    pub(crate) known_to: Vec<Force>,
    /// The ends of each lane that has been cleared through it.
    #[serde(default)]
    pub(crate) lanes: Vec<[Position; 2]>,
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
        self.name.is_none() && self.force.is_none() && self.lanes.is_empty()
    }

    /// An obstacle has a minefield's keys, but for its density.
    fn unmined(self) -> MinefieldEntry {
        MinefieldEntry {
            name: self.name,
            force: self.force,
            polygon: self.polygon,
            density: None,
            known_to: self.known_to,
            lanes: self.lanes,
        }
    }
}

impl Scenario {
    /// The minefields, the obstacles that are no part of the ground, and the lanes through them.
    pub(crate) fn fieldworks(&self, terrain: &Terrain) -> Result<Vec<FieldworkSpec>, KeyError> {
        let minefields = self.minefields.iter().cloned().enumerate();
        let minefields = minefields.map(|(index, it)| (FieldworkKind::Minefield, index, it));
        let obstacles = self.obstacles.iter().cloned().enumerate();
        let obstacles = obstacles.filter(|(_, it)| !it.is_ground());
        let obstacles = obstacles.map(|(index, it)| (FieldworkKind::Obstacle, index, it.unmined()));
        let (mut specs, mut lanes) = (Vec::<FieldworkSpec>::new(), Vec::new());
        for (kind, index, entry) in minefields.chain(obstacles) {
            let fault = |key: &str, cause: String| {
                KeyError::new(format!("{}[{index}].{key}", kind.name()), cause)
            };
            let name = (entry.name).unwrap_or_else(|| format!("{}-{}", kind.name(), index + 1));
            let name = check_name(&name).map_err(|cause| fault("name", cause))?;
            if specs
                .iter()
                .any(|other| other.name.eq_ignore_ascii_case(name))
            {
                return Err(fault(
                    "name",
                    format!("{} is another minefield's or obstacle's name", quoted(name)),
                ));
            } else if specs.len() + lanes.len() + entry.lanes.len() >= FIELDWORKS_MAX {
                return Err(fault(
                    "polygon",
                    "there can be 1000 minefields, named obstacles and lanes".to_owned(),
                ));
            }
            let resolve = |key: &str, at: &Position| {
                let at = terrain.arena().resolve(at).map(DVec2::from);
                at.map_err(|error| fault(key, error.to_string()))
            };
            for [from, to] in &entry.lanes {
                let ends = [resolve("lanes", from)?, resolve("lanes", to)?];
                // Those who have found it have made the lanes.
                let makers = match (&entry.known_to[..], entry.force) {
                    ([], None) => (0..4).map(Force).collect(),
                    ([], Some(force)) => vec![force],
                    (finders, _) => finders.to_vec(),
                };
                lanes.push(FieldworkSpec::lane(name, ends, makers));
            }
            let corners = entry.polygon.iter().map(|at| resolve("polygon", at));
            let spec = FieldworkSpec {
                name: name.to_owned(),
                kind,
                outline: corners.collect::<Result<_, _>>()?,
                force: entry.force,
                known_to: entry.known_to,
                mines_per_hectare: entry.density.unwrap_or(MINES_PER_HECTARE),
            };
            spec.check().map_err(|(key, cause)| fault(key, cause))?;
            specs.push(spec);
        }
        specs.append(&mut lanes);
        Ok(specs)
    }
}
