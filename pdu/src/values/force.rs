//! The side that an entity is on.

use std::fmt;
use std::str::FromStr;

use super::text::{ParseError, serde_as_text};
use crate::field::record;

/// The names of the forces 0 to 3.
const NAMES: [&str; 4] = ["other", "friendly", "opposing", "neutral"];
/// The last of the ten friendly, opposing and neutral forces.
const LAST_NAMED: u8 = 30;

/// A force id, written `friendly`, `opposing`, `neutral`, `other`, `friendly2` and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Force(pub u8);

impl Force {
    /// No side.
    pub const OTHER: Self = Self(0);
    /// Blue.
    pub const FRIENDLY: Self = Self(1);
    /// Red.
    pub const OPPOSING: Self = Self(2);
    /// Neither.
    pub const NEUTRAL: Self = Self(3);

    /// One of the four constants: `friendly2` is on the side `friendly`.
    pub fn side(self) -> Self {
        match self.0 {
            1..=LAST_NAMED => Self((self.0 - 1) % 3 + 1),
            _ => Self::OTHER,
        }
    }
}

impl fmt::Display for Force {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = NAMES[usize::from(self.side().0)];
        match self.0 {
            0..=3 => f.pad(name),
            4..=LAST_NAMED => f.pad(&format!("{name}{}", self.0.div_ceil(3))),
            number => number.fmt(f),
        }
    }
}

impl FromStr for Force {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let word = text.trim();
        (0..=LAST_NAMED)
            .map(Self)
            .find(|force| force.to_string().eq_ignore_ascii_case(word))
            .or_else(|| word.parse().ok().map(Self))
            .ok_or_else(|| ParseError::new(text, "a force: friendly, opposing, neutral or other"))
    }
}

record!(Force { 0 });
serde_as_text!(Force);
