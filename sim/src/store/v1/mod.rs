//! Format 1, as release 0.1.0 wrote it. These structs are frozen: they import nothing that can
//! change, and no name or type of a field in them may be edited.

// The variants are as plain as the file: nothing is boxed.
#![allow(clippy::large_enum_variant)]

pub mod agents;
pub mod bodies;
pub mod console;
pub mod driving;
pub mod forces;
pub mod journal;
pub mod link;
pub mod messages;
pub mod scenario;
pub mod units;
pub mod values;

use std::time::Duration;

use serde::Deserialize;

use self::agents::Minds;
use self::bodies::{Body, Identity};
use self::console::{Display, EventLog, Ledger};
use self::driving::Driving;
use self::forces::Forces;
use self::link::{Inbox, Outbox, Tracker, Updates};
use self::messages::{Executive, Managers, Message};
use self::scenario::{Definitions, Scenario};
use self::values::Timer;

#[derive(Deserialize)]
pub struct Checkpoint {
    pub terrain_fingerprint: u64,
    pub scenario: Scenario,
    pub definitions: Vec<Definitions>,
    pub seed: u64,
    pub type_names: Vec<String>,
    pub munition_names: Vec<String>,
    pub truth_period: Option<Duration>,
    pub height_offset_m: f64,
    pub executive: Executive<Message>,
    pub managers: Managers,
    pub identities: Vec<Identity>,
    pub next_number: u32,
    pub bodies: Vec<Body>,
    pub driving: Driving,
    pub forces: Forces,
    pub minds: Minds,
    pub updates: Updates,
    pub tracker: Tracker,
    pub expiry: Option<Timer>,
    pub inbox: Inbox,
    pub outbox: Outbox,
    pub events: EventLog,
    pub orders: Ledger,
    pub display: Option<Display>,
}

/// The names of the fields of [`Checkpoint`].
pub const FIELDS: [&str; 24] = [
    "terrain_fingerprint",
    "scenario",
    "definitions",
    "seed",
    "type_names",
    "munition_names",
    "truth_period",
    "height_offset_m",
    "executive",
    "managers",
    "identities",
    "next_number",
    "bodies",
    "driving",
    "forces",
    "minds",
    "updates",
    "tracker",
    "expiry",
    "inbox",
    "outbox",
    "events",
    "orders",
    "display",
];
