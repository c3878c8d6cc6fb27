//! What the interference laws look at, and what they find.

use cgf_executive::{BlockId, Time};
use cgf_pdu::EntityId;
use cgf_terrain::Terrain;
use serde::{Deserialize, Serialize};

use crate::motion::body::{Bodies, Body};
use crate::motion::contact::Mover;

/// What a hull meets.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Meeting {
    /// The end of its fuel.
    EmptyTank,
    /// The edge of the arena.
    Edge,
    /// A building, deep water or the like.
    Barrier,
    /// One of our hulls, provided that it is still in the activity with this serial number.
    Hull { other: BlockId, serial: u32 },
    /// Another node's hull, provided that it really is there by then.
    Remote(EntityId),
    /// The ground, from the air.
    Ground,
}

/// One body, and all that it might meet.
pub(crate) struct Scene<'a> {
    pub(crate) now: Time,
    pub(crate) body: &'a Body,
    pub(crate) bodies: &'a Bodies,
    /// Other nodes' hulls nearby, in order of id.
    pub(crate) remotes: &'a [(EntityId, Mover)],
    pub(crate) terrain: &'a Terrain,
}
