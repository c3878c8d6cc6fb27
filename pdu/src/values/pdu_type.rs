//! The numbers and names of PDU types.

use std::fmt;
use std::str::FromStr;

use super::text::{ParseError, serde_as_text};

/// The standard's names, by number.
const NAMES: [&str; 73] = [
    "Other",
    "Entity State",
    "Fire",
    "Detonation",
    "Collision",
    "Service Request",
    "Resupply Offer",
    "Resupply Received",
    "Resupply Cancel",
    "Repair Complete",
    "Repair Response",
    "Create Entity",
    "Remove Entity",
    "Start/Resume",
    "Stop/Freeze",
    "Acknowledge",
    "Action Request",
    "Action Response",
    "Data Query",
    "Set Data",
    "Data",
    "Event Report",
    "Comment",
    "Electromagnetic Emission",
    "Designator",
    "Transmitter",
    "Signal",
    "Receiver",
    "IFF",
    "Underwater Acoustic",
    "Supplemental Emission/Entity State",
    "Intercom Signal",
    "Intercom Control",
    "Aggregate State",
    "IsGroupOf",
    "Transfer Ownership",
    "IsPartOf",
    "Minefield State",
    "Minefield Query",
    "Minefield Data",
    "Minefield Response NACK",
    "Environmental Process",
    "Gridded Data",
    "Point Object State",
    "Linear Object State",
    "Areal Object State",
    "TSPI",
    "Appearance",
    "Articulated Parts",
    "LE Fire",
    "LE Detonation",
    "Create Entity-R",
    "Remove Entity-R",
    "Start/Resume-R",
    "Stop/Freeze-R",
    "Acknowledge-R",
    "Action Request-R",
    "Action Response-R",
    "Data Query-R",
    "Set Data-R",
    "Data-R",
    "Event Report-R",
    "Comment-R",
    "Record-R",
    "Set Record-R",
    "Record Query-R",
    "Collision-Elastic",
    "Entity State Update",
    "Directed Energy Fire",
    "Entity Damage Status",
    "Information Operations Action",
    "Information Operations Report",
    "Attribute",
];

/// The type of a PDU. It is read from its number, or from its name in any letter case and with any
/// punctuation: `entity-state`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PduType(pub u8);

impl PduType {
    /// Entity State.
    pub const ENTITY_STATE: Self = Self(1);
    /// Fire.
    pub const FIRE: Self = Self(2);
    /// Detonation.
    pub const DETONATION: Self = Self(3);
    /// Collision.
    pub const COLLISION: Self = Self(4);
    /// Create Entity.
    pub const CREATE_ENTITY: Self = Self(11);
    /// Remove Entity.
    pub const REMOVE_ENTITY: Self = Self(12);
    /// Start/Resume.
    pub const START_RESUME: Self = Self(13);
    /// Stop/Freeze.
    pub const STOP_FREEZE: Self = Self(14);
    /// Acknowledge.
    pub const ACKNOWLEDGE: Self = Self(15);
    /// Data Query.
    pub const DATA_QUERY: Self = Self(18);
    /// Set Data.
    pub const SET_DATA: Self = Self(19);
    /// Data.
    pub const DATA: Self = Self(20);
    /// Event Report.
    pub const EVENT_REPORT: Self = Self(21);
    /// Comment.
    pub const COMMENT: Self = Self(22);
    /// Entity State Update.
    pub const ENTITY_STATE_UPDATE: Self = Self(67);

    /// The name of one of the 72 standard types, or "Other" for 0.
    pub const fn name(self) -> Option<&'static str> {
        if (self.0 as usize) < NAMES.len() {
            Some(NAMES[self.0 as usize])
        } else {
            None
        }
    }

    /// The name for use in a message.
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
