//! All that is in one viewport at one instant.

use std::collections::HashMap;
use std::fmt;

use cgf_pdu::{EntityId, Force};
use glam::DVec2;
use serde_json::{Value, json};

use super::symbol::Symbol;

pub(super) const SIDES: [&str; 4] = ["other", "friendly", "opposing", "neutral"];

/// A force's place in [`SIDES`].
pub(super) fn side(force: Force) -> usize {
    usize::from(force.side().0).min(SIDES.len() - 1)
}

/// What a symbol stands for. As text it is the word that commands take.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Entity(EntityId),
    Unit(String),
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entity(id) => id.fmt(f),
            Self::Unit(name) => name.fmt(f),
        }
    }
}

/// The entities of one side in one cell of a dense scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cluster {
    /// Their mean position, coarsely, so that it seldom changes.
    pub(super) at: DVec2,
    pub(super) side: &'static str,
    pub(super) count: usize,
}

impl Cluster {
    pub(super) fn to_json(self) -> Value {
        json!([self.at.x, self.at.y, self.side, self.count])
    }
}

/// The column and row of a cell, and a side.
pub(super) type Cell = (i64, i64, usize);

#[derive(Debug, Default)]
pub(crate) struct Scene {
    pub(super) symbols: HashMap<Key, Symbol>,
    pub(super) clusters: HashMap<Cell, Cluster>,
    /// How far off a position may be before it shows.
    pub(super) slack_m: f64,
}
