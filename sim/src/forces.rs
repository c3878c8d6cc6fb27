//! The layers that make entities a fighting force, held together.

use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

use crate::combat::{Combat, SavedCombat};
use crate::sensing::{SavedSensing, Sensing};
use crate::units::Units;
use crate::world::World;

#[derive(Default)]
pub(crate) struct Forces {
    pub(crate) sensing: Sensing,
    pub(crate) combat: Combat,
    pub(crate) units: Units,
}

impl Forces {
    /// With no entities yet.
    pub(crate) fn new(seed: u64, visibility_m: f64) -> Self {
        Self {
            sensing: Sensing::new(seed, visibility_m),
            combat: Combat::default(),
            units: Units::new(seed),
        }
    }

    pub(crate) fn save(&self) -> SavedForces {
        SavedForces {
            sensing: self.sensing.save(),
            combat: self.combat.save(),
            units: self.units.clone(),
        }
    }

    pub(crate) fn restore(saved: SavedForces, world: &World) -> Self {
        Self {
            sensing: Sensing::restore(saved.sensing, world),
            combat: Combat::restore(saved.combat),
            units: saved.units,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedForces {
    sensing: SavedSensing,
    combat: SavedCombat,
    units: Units,
}

impl SavedForces {
    /// Whether its parts fit together, and name only the entities that there are.
    pub(crate) fn is_sound(&self, is_entity: &dyn Fn(BlockId) -> bool) -> bool {
        self.sensing.is_sound(is_entity)
            && self.combat.is_sound(is_entity)
            && self.units.is_sound(is_entity)
    }
}
