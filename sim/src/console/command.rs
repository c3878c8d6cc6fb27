//! A command that has been read. Its entities are still names: they are looked up when it runs.

use std::time::Duration;

use glam::DVec2;

use super::behaving::Probe;
use super::listing::Listing;
use super::reply::Request;
use super::viewing::Viewing;
use crate::catalog::{Damage, Formation, Roe};
use crate::messages::{Assignment, Barrage, Order};
use crate::scenario::{EntitySpec, UnitEntry};

#[derive(Debug)]
pub(super) enum Command {
    /// An empty line, or a comment.
    Nothing,
    Create(EntitySpec),
    Remove(String),
    Order {
        entity: String,
        order: Order,
        /// Whether it waits for the entity's earlier orders.
        then: bool,
    },
    Behave {
        entity: String,
        assignment: Assignment,
        /// Whether it waits for the entity's earlier orders.
        then: bool,
    },
    Force(ForceCommand),
    Probe(Probe),
    View(Viewing),
    Wait {
        order: u64,
        timeout: Option<Duration>,
    },
    List(Listing),
    Near {
        at: DVec2,
        radius_m: f64,
    },
    Show(String),
    Types,
    Status,
    Metrics,
    Help(Option<String>),
    Peers,
    Doctor,
    Get(Option<String>),
    Set(String, String),
    /// `pause`, or `resume`.
    Pause(bool),
    Step(Duration),
    Reset(Option<u64>),
    /// `exercise freeze`, or `exercise start`.
    Freeze(bool),
    Program(Request),
}

/// A command for units, for fire, or of the instructor's. A bare name is an entity's or a unit's.
#[derive(Debug)]
pub(super) enum ForceCommand {
    Unit(Box<UnitEntry>),
    Units,
    Templates,
    Missions,
    Task {
        name: String,
        assignment: Assignment,
        then: bool,
    },
    Formation(String, Formation),
    Release(String),
    Roe(String, Roe),
    Fire {
        entity: String,
        target: String,
        then: bool,
    },
    Barrage(Barrage),
    Contacts(String),
    Place {
        entity: String,
        at: DVec2,
        heading_rad: Option<f64>,
    },
    Damage(String, Damage),
    Resupply(String),
}
