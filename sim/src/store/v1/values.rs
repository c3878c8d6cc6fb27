//! Times, addresses and the values of the protocol.

use serde::{Deserialize, Serialize};

/// Microseconds.
pub type Time = u64;
/// As in `2.5s`.
pub type DurationText = String;
/// `site:application:number`.
pub type EntityId = String;
/// `site:application:number`.
pub type EventId = String;
/// Seven numbers with dots between them.
pub type EntityType = String;
/// `friendly`, `opposing`, `neutral`, `other` or a number.
pub type Force = String;
/// The bits of a DIS appearance.
pub type Appearance = u32;
/// The bits of a DIS timestamp.
pub type Timestamp = u32;
/// A place in the checkpoint's `type_names`.
pub type TypeIndex = u16;
/// A place in the checkpoint's `munition_names`.
pub type MunitionIndex = u16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BlockId {
    pub index: u32,
    pub generation: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Timer {
    pub clock: Clock,
    pub due: Time,
    pub priority: Priority,
    pub sequence: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Urgent,
    High,
    Normal,
    Low,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    Exercise,
    Link,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Marking {
    Text(String),
    Bytes { character_set: u8, bytes: [u8; 11] },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Damage {
    None,
    Mobility,
    Firepower,
    Destroyed,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Roe {
    Return,
    Hold,
    Free,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Formation {
    Wedge,
    Column,
    Line,
    Vee,
    Echelon,
}
