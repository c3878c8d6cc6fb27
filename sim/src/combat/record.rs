//! The gunners as they are stored.

use std::collections::{BTreeSet, VecDeque};

use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

use super::state::{Combat, Fingerprint, Gunner};
use crate::kernel::{Portion, Slots};
use crate::messages::Burst;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedCombat {
    gunners: Vec<Gunner>,
    felt: VecDeque<Fingerprint>,
    #[serde(default)]
    deferred: Vec<Burst>,
    barrages: BTreeSet<u64>,
}

impl SavedCombat {
    pub(crate) fn is_valid(&self, is_entity: &dyn Fn(BlockId) -> bool) -> bool {
        self.gunners.iter().all(|it| is_entity(it.entity))
    }
}

impl Combat {
    pub(crate) fn save(&self, portion: Portion) -> SavedCombat {
        SavedCombat {
            gunners: portion
                .of(self.gunners.iter())
                .map(|it| (**it).clone())
                .collect(),
            felt: self.felt.clone(),
            deferred: self.deferred.clone(),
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
            deferred: saved.deferred,
            barrages,
            ..Self::default()
        }
    }
}

/// Stores a value for each weapon as a list with no blanks at its end, so that the most weapons of
/// a type can be raised.
pub(super) mod by_weapon {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(crate) fn serialize<T: Serialize + Default + PartialEq, S: Serializer>(
        values: &[T],
        output: S,
    ) -> Result<S::Ok, S::Error> {
        let last = values.iter().rposition(|value| *value != T::default());
        values[..last.map_or(0, |last| last + 1)].serialize(output)
    }

    pub(crate) fn deserialize<
        'de,
        T: Deserialize<'de> + Default,
        D: Deserializer<'de>,
        const N: usize,
    >(
        input: D,
    ) -> Result<[T; N], D::Error> {
        let mut stored = Vec::<T>::deserialize(input)?.into_iter();
        let values = std::array::from_fn(|_| stored.next().unwrap_or_default());
        match stored.next() {
            Some(_) => Err(Error::custom("a gunner has too many weapons")),
            None => Ok(values),
        }
    }
}
