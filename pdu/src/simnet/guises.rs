//! The table between DIS entity types and SIMNET's object types, or guises.

use serde::{Deserialize, Serialize};

use crate::values::entity_type::EntityType;

/// Types that agree in this many numbers, down to the subcategory, are of one family.
const FAMILY: usize = 5;

/// Which guise stands for which entity type. The default knows the M1 and the T-72.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Guises(Vec<(EntityType, u32)>);

impl Guises {
    /// Gives `entity_type` a guise, in place of any that it had.
    pub fn insert(&mut self, entity_type: EntityType, guise: u32) {
        match self.0.iter_mut().find(|entry| entry.0 == entity_type) {
            Some(entry) => entry.1 = guise,
            None => self.0.push((entity_type, guise)),
        }
    }

    /// The guise of this type, or else of one of its family, or else 0.
    pub fn guise(&self, entity_type: EntityType) -> u32 {
        let find = |length: usize| {
            let wanted = entity_type.numbers();
            self.0
                .iter()
                .find(|entry| entry.0.numbers()[..length] == wanted[..length])
        };
        find(7).or_else(|| find(FAMILY)).map_or(0, |entry| entry.1)
    }

    /// The first type that was given this guise, or else a platform of no particular kind.
    pub fn entity_type(&self, guise: u32) -> EntityType {
        let unknown = EntityType {
            kind: 1,
            ..EntityType::default()
        };
        self.0
            .iter()
            .find(|entry| entry.1 == guise)
            .map_or(unknown, |entry| entry.0)
    }
}

impl Default for Guises {
    fn default() -> Self {
        let tank = |country, subcategory, specific| EntityType {
            kind: 1,
            domain: 1,
            country,
            category: 1,
            subcategory,
            specific,
            extra: 0,
        };
        Self(vec![
            (tank(225, 1, 2), 0x2882_080C),
            (tank(222, 2, 1), 0x2884_080C),
        ])
    }
}
