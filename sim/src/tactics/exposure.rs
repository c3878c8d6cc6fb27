//! How much of a hull an enemy sees.

use cgf_terrain::Terrain;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::catalog::PlatformType;
use crate::world::{HULL_PART, conceals};

/// A crew that stands up in its hatch looks from this far above the turret.
const HATCH_M: f64 = 1.2;
/// How high a helicopter hovers while it hides.
const MASKED_M: f64 = 10.0;

/// What a place shows of a hull to one enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exposure {
    /// Neither sees the other.
    DeadGround,
    /// The hull is hidden, but only just: a short move brings the gun over the crest.
    TurretDown,
    /// The turret sees over something that hides the rest.
    HullDown,
    /// In sight, among trees, bushes or houses.
    Concealed,
    /// In full view.
    Open,
}

impl Exposure {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::DeadGround => "dead_ground",
            Self::TurretDown => "turret_down",
            Self::HullDown => "hull_down",
            Self::Concealed => "concealed",
            Self::Open => "open",
        }
    }
}

/// What a place shows of a tank to an enemy whose eye is at a point in the terrain's datum.
pub fn exposure(terrain: &Terrain, at: [f64; 2], eye: [f64; 3]) -> Exposure {
    Silhouette::standing(2.4, false).exposure(terrain, at.into(), eye.into())
}

/// The heights above the ground that decide what an enemy sees of a type.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Silhouette {
    /// What it sees from and is seen by.
    pub(super) top_m: f64,
    /// It is in cover if this height is hidden. A helicopter sinks to this height to hide.
    pub(super) hull_m: f64,
    pub(super) is_person: bool,
    pub(super) flies: bool,
}

impl Silhouette {
    fn standing(height_m: f64, is_person: bool) -> Self {
        Self {
            top_m: height_m,
            hull_m: HULL_PART * height_m,
            is_person,
            flies: false,
        }
    }

    pub(crate) fn of(kind: &PlatformType) -> Self {
        match kind.abilities().is_grounded {
            true => Self::standing(kind.height_m, kind.is_person()),
            false => Self {
                top_m: kind.altitude_m + kind.height_m,
                hull_m: MASKED_M + kind.height_m,
                is_person: false,
                flies: true,
            },
        }
    }

    pub(super) fn is_concealed(&self, terrain: &Terrain, at: DVec2) -> bool {
        !self.flies && conceals(terrain, at, self.is_person)
    }

    pub(crate) fn exposure(&self, terrain: &Terrain, at: DVec2, eye: DVec3) -> Exposure {
        let ground_m = terrain.z_m(at.into());
        let shows = |up_m: f64| terrain.is_visible(eye.into(), at.extend(ground_m + up_m).into());
        if !shows(self.top_m) {
            match shows(self.top_m + HATCH_M) {
                true => Exposure::TurretDown,
                false => Exposure::DeadGround,
            }
        } else if !shows(self.hull_m) {
            Exposure::HullDown
        } else if self.is_concealed(terrain, at) {
            Exposure::Concealed
        } else {
            Exposure::Open
        }
    }
}
