//! The seven numbers that say what an entity is.

use std::fmt;
use std::str::FromStr;

use super::text::{ParseError, numbers, serde_as_text};
use crate::field::record;

/// A DIS entity type, written `1.1.225.1.1.2.0`. Colons are read too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityType {
    /// 1 is a platform, 2 a munition, 3 a life form.
    pub kind: u8,
    /// For a platform, 1 is land, 2 air, 3 surface.
    pub domain: u8,
    /// The country of design.
    pub country: u16,
    /// The main class, such as tank.
    pub category: u8,
    /// The family, such as M1.
    pub subcategory: u8,
    /// The model.
    pub specific: u8,
    /// The variant.
    pub extra: u8,
}

impl EntityType {
    /// The seven numbers, most general first.
    pub(crate) fn numbers(self) -> [u16; 7] {
        let Self {
            kind,
            domain,
            country,
            category,
            subcategory,
            specific,
            extra,
        } = self;
        [
            kind.into(),
            domain.into(),
            country,
            category.into(),
            subcategory.into(),
            specific.into(),
            extra.into(),
        ]
    }

    fn from_numbers(numbers: [u16; 7]) -> Option<Self> {
        let byte = |index: usize| u8::try_from(numbers[index]).ok();
        Some(Self {
            kind: byte(0)?,
            domain: byte(1)?,
            country: numbers[2],
            category: byte(3)?,
            subcategory: byte(4)?,
            specific: byte(5)?,
            extra: byte(6)?,
        })
    }
}

impl fmt::Display for EntityType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.numbers().map(|number| number.to_string()).join("."))
    }
}

impl FromStr for EntityType {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        const EXPECTED: &str =
            "an entity type: seven numbers as in 1.1.225.1.1.2.0, all but the third below 256";
        numbers(text, &['.', ':'])
            .and_then(Self::from_numbers)
            .ok_or_else(|| ParseError::new(text, EXPECTED))
    }
}

record!(EntityType {
    kind,
    domain,
    country,
    category,
    subcategory,
    specific,
    extra
});
serde_as_text!(EntityType);
