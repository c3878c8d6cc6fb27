//! The gunners as they are stored.

use std::collections::{BTreeSet, VecDeque};

use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

use super::state::{Combat, Fingerprint, Gunner};
use crate::kernel::Slots;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedCombat {
    gunners: Vec<Gunner>,
    felt: VecDeque<Fingerprint>,
    barrages: BTreeSet<u64>,
}

impl SavedCombat {
    pub(crate) fn is_valid(&self, is_entity: &dyn Fn(BlockId) -> bool) -> bool {
        self.gunners.iter().all(|it| is_entity(it.entity))
    }
}

impl Combat {
    pub(crate) fn save(&self) -> SavedCombat {
        SavedCombat {
            gunners: self.gunners.iter().map(|it| (**it).clone()).collect(),
            felt: self.felt.clone(),
            barrages: self.barrages.clone(),
        }
    }

    pub(crate) fn restore(saved: SavedCombat) -> Self {
        let (mut gunners, felt, barrages) = (Slots::default(), saved.felt, saved.barrages);
        for gunner in saved.gunners {
            gunners.insert(gunner.entity, Box::new(gunner));
        }
        Self {
            gunners,
            felt,
            barrages,
        }
    }
}
