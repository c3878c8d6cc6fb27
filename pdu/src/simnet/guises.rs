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
        let wanted = entity_type.numbers();
        let find = |length: usize| {
            self.0
                .iter()
                .find(|entry| entry.0.numbers()[..length] == wanted[..length])
        };
        match (find(7).or_else(|| find(FAMILY)), wanted) {
            (Some(entry), _) => entry.1,
            (None, [1, 0, 0, bytes @ ..]) => u32::from_be_bytes(bytes.map(|byte| byte as u8)),
            (None, _) => 0,
        }
    }

    /// The first type that was given this guise. Any other guise becomes a platform of no domain
    /// or country, `1.0.0`, followed by its four bytes, which [`guise`](Self::guise) turns back.
    pub fn entity_type(&self, guise: u32) -> EntityType {
        let [category, subcategory, specific, extra] = guise.to_be_bytes();
        let unknown = EntityType {
            kind: 1,
            domain: 0,
            country: 0,
            category,
            subcategory,
            specific,
            extra,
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
