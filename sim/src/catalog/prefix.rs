//! The first numbers of a DIS entity type, which stand for every type that starts with them.

use std::fmt;
use std::str::FromStr;

use cgf_pdu::EntityType;
use serde::{Deserialize, Serialize};

use crate::text::words::quoted;

/// The place of the country, which is the only number that takes two bytes.
const COUNTRY: usize = 2;

/// A prefix such as `2.9.225.2.8`. Its last number may be a range, as in `2.8.222.2.21-33`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct TypePrefix {
    numbers: [u16; 7],
    /// How many of the numbers count: from 1 to 7.
    length: usize,
    /// The greatest value of the last number that counts.
    last_max: u16,
}

/// The seven numbers of a type, most general first.
pub(super) fn numbers(dis: EntityType) -> [u16; 7] {
    let byte = u16::from;
    [
        byte(dis.kind),
        byte(dis.domain),
        dis.country,
        byte(dis.category),
        byte(dis.subcategory),
        byte(dis.specific),
        byte(dis.extra),
    ]
}

impl TypePrefix {
    /// The first `length` numbers of a type.
    pub(crate) fn first(dis: EntityType, length: usize) -> Self {
        let numbers = numbers(dis);
        Self {
            numbers,
            length,
            last_max: numbers[length - 1],
        }
    }

    /// A type without the zeros at its end, but down to its subcategory at least.
    pub(crate) fn family(dis: EntityType) -> Self {
        let length = match (dis.specific, dis.extra) {
            (0, 0) => 5,
            (_, 0) => 6,
            _ => 7,
        };
        Self::first(dis, length)
    }

    /// How many numbers the prefix has, if the type starts with them.
    pub(super) fn matched(&self, dis: EntityType) -> Option<usize> {
        let (theirs, last) = (numbers(dis), self.length - 1);
        let ends_alike = (self.numbers[last]..=self.last_max).contains(&theirs[last]);
        (ends_alike && theirs[..last] == self.numbers[..last]).then_some(self.length)
    }

    fn parse(text: &str) -> Option<Self> {
        let (start, last_max) = match text.split_once('-') {
            Some((start, last_max)) => (start, Some(last_max.trim().parse().ok()?)),
            None => (text, None),
        };
        let (mut numbers, mut length) = ([0_u16; 7], 0);
        for part in start.split(['.', ':']) {
            *numbers.get_mut(length)? = part.trim().parse().ok()?;
            length += 1;
        }
        let last = length - 1;
        let last_max = last_max.unwrap_or(numbers[last]);
        let fits = |(place, number): (usize, u16)| place == COUNTRY || number <= 255;
        let all_fit = numbers.into_iter().enumerate().all(fits) && fits((last, last_max));
        (all_fit && numbers[last] <= last_max).then_some(Self {
            numbers,
            length,
            last_max,
        })
    }
}

impl FromStr for TypePrefix {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text).ok_or_else(|| {
            format!(
                "{} is not the start of an entity type: give 1 to 7 numbers as in 2.9.225.2.8, all \
                but the third below 256; the last may be a range, as in 2.9.225.2.8-11",
                quoted(text)
            )
        })
    }
}

impl fmt::Display for TypePrefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = self.numbers.map(|number| number.to_string());
        f.write_str(&numbers[..self.length].join("."))?;
        if self.last_max > self.numbers[self.length - 1] {
            write!(f, "-{}", self.last_max)?;
        }
        Ok(())
    }
}

impl TryFrom<String> for TypePrefix {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<TypePrefix> for String {
    fn from(prefix: TypePrefix) -> Self {
        prefix.to_string()
    }
}
