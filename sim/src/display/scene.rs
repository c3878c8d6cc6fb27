//! All that is in one viewport at one instant.

use std::collections::HashMap;
use std::fmt;

use cgf_pdu::{EntityId, Force};
use serde::{Serialize, Serializer};

use super::symbol::Symbol;

pub(super) const SIDES: [&str; 4] = ["other", "friendly", "opposing", "neutral"];

/// An aggregate's key is this and its id.
pub(crate) const AGGREGATE_PREFIX: &str = "aggregate:";

/// A force's place in [`SIDES`].
pub(super) fn side(force: Force) -> usize {
    usize::from(force.side().0).min(SIDES.len() - 1)
}

/// What a symbol stands for. As text it is the word that commands take.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Entity(EntityId),
    Unit(String),
    /// Another simulator's unit. Its id may be an entity's too.
    Aggregate(EntityId),
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entity(id) => id.fmt(f),
            Self::Unit(name) => name.fmt(f),
            Self::Aggregate(id) => write!(f, "{AGGREGATE_PREFIX}{id}"),
        }
    }
}

/// The entities of one side in one cell of a dense scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cluster {
    /// The entities' mean position, coarsely, so that it seldom changes.
    pub at: [f64; 2],
    /// `friendly`, `opposing`, `neutral` or `other`.
    pub side: &'static str,
    /// How many entities there are.
    pub count: usize,
}

/// `[x, y, side, count]`.
impl Serialize for Cluster {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [x, y] = self.at;
        (x, y, self.side, self.count).serialize(serializer)
    }
}

/// What a cluster stands for. As text it is the cluster's key in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    pub(super) column: i64,
    pub(super) row: i64,
    /// A place in [`SIDES`].
    pub(super) side: usize,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.column, self.row, self.side)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Scene {
    pub(super) symbols: HashMap<Key, Symbol>,
    pub(super) clusters: HashMap<Cell, Cluster>,
    /// How far off a position may be before it shows.
    pub(super) slack_m: f64,
}
