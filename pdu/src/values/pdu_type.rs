//! The type of a PDU, as a number and as a name. The types themselves are in `dis/table.rs`.

use std::fmt;
use std::str::FromStr;

use super::family::Family;
use super::text::{ParseError, serde_as_text};

/// The type of a PDU. It is read from its number, or from its name in any letter case and with any
/// punctuation: `entity-state`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PduType(pub u8);

impl PduType {
    /// The name of one of the 72 standard types, or "Other" for 0.
    #[inline]
    pub const fn name(self) -> Option<&'static str> {
        match self.row() {
            Some(row) => Some(row.name),
            None => None,
        }
    }

    /// The protocol family of a standard type.
    #[inline]
    pub fn family(self) -> Option<Family> {
        self.row().map(|row| row.family)
    }

    /// The first of the protocol versions 4 to 7 that has this type, if it is a standard type.
    pub fn first_version(self) -> Option<u8> {
        self.row().map(|row| row.first_version)
    }

    /// The name for use in a message.
    #[inline]
    pub(crate) const fn label(self) -> &'static str {
        match self.name() {
            Some(name) => name,
            None => "the PDU",
        }
    }
}

impl fmt::Display for PduType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => f.pad(&format!("Type {}", self.0)),
        }
    }
}

impl FromStr for PduType {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_', '/'], "");
        let wanted = plain(text);
        let named = |pdu_type: &Self| plain(&pdu_type.to_string()) == wanted;
        let by_number = text.trim().parse().ok().map(Self);
        by_number
            .or_else(|| (0..=u8::MAX).map(Self).find(named))
            .ok_or_else(|| {
                ParseError::new(
                    text,
                    "a PDU type: a number up to 255, or a name such as entity-state",
                )
            })
    }
}

serde_as_text!(PduType);
