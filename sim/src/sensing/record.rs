//! What entities know, as it is stored.

use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

use super::knowledge::Knowledge;
use super::state::Sensing;
use crate::radio::Nets;
use crate::world::World;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedSensing {
    seed: u64,
    visibility_m: f64,
    knowledge: Vec<Knowledge>,
    nets: Nets,
    scanning: bool,
}

impl SavedSensing {
    pub(crate) fn is_valid(&self, is_entity: &dyn Fn(BlockId) -> bool) -> bool {
        self.knowledge.iter().all(|it| is_entity(it.entity))
            && self.nets.all_stations().all(is_entity)
    }
}

impl Sensing {
    pub(crate) fn save(&self) -> SavedSensing {
        SavedSensing {
            seed: self.seed,
            visibility_m: self.visibility_m,
            knowledge: self.knowledge.iter().map(|it| (**it).clone()).collect(),
            nets: self.nets.clone(),
            scanning: self.scanning,
        }
    }

    pub(crate) fn restore(saved: SavedSensing, world: &World) -> Self {
        let mut sensing = Self::new(saved.seed, saved.visibility_m);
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
