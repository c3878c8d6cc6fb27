//! A command that has been read. Its entities are still names: they are looked up when it runs.

use std::time::Duration;

use glam::DVec2;

use super::behaving::Probe;
use super::listing::Listing;
use super::reply::Request;
use super::viewing::Viewing;
use crate::assignment::Assignment;
use crate::order::Order;
use crate::scenario::Recruit;

#[derive(Debug)]
pub(super) enum Command {
    /// An empty line, or a comment.
    Nothing,
    Create(Recruit),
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
