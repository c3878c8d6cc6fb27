//! What entities know, as it is stored.

use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

use super::knowledge::Knowledge;
use super::state::Sensing;
use crate::kernel::Portion;
use crate::radio::Nets;
use crate::world::World;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedSensing {
    seed: u64,
    visibility_m: f64,
    #[serde(default)]
    is_night: bool,
    knowledge: Vec<Knowledge>,
    nets: Nets,
    scanning: bool,
}

impl Default for SavedSensing {
    fn default() -> Self {
        Sensing::new(0, Sensing::CLEAR_M).save(Portion::ALL)
    }
}

impl SavedSensing {
    pub(crate) fn is_valid(&self, is_entity: &dyn Fn(BlockId) -> bool) -> bool {
        self.knowledge.iter().all(|it| is_entity(it.entity))
            && self.nets.all_stations().all(is_entity)
    }
}

impl Sensing {
    pub(crate) fn save(&self, portion: Portion) -> SavedSensing {
        SavedSensing {
            seed: self.seed,
            visibility_m: self.visibility_m,
            is_night: self.is_night,
            knowledge: portion
                .of(self.knowledge.iter())
                .map(|it| (**it).clone())
                .collect(),
            nets: portion.unsplit(&self.nets),
            scanning: self.scanning,
        }
    }

    pub(crate) fn restore(saved: SavedSensing, world: &World) -> Self {
        let mut sensing = Self::new(saved.seed, saved.visibility_m);
        sensing.is_night = saved.is_night;
        (sensing.nets, sensing.scanning) = (saved.nets.indexed(), saved.scanning);
        for knowledge in saved.knowledge {
            sensing
                .knowledge
                .insert(knowledge.entity, Box::new(knowledge));
        }
        for identity in world.roster.iter() {
            sensing.sides[usize::from(identity.force.side().0)] += 1;
        }
        sensing
    }
}
