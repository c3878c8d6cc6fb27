//! The messages that combat handles.

use cgf_pdu::{EntityId, EntityType, EventId};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::catalog::MunitionIndex;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CombatMessage {
    /// To an entity: its gunner has something to do.
    Aim,
    /// To the network manager: one of our shots has flown its course.
    ShotImpact(Box<Shot>),
    /// To the network manager: fire the next round of a barrage.
    Barrage(Box<Barrage>),
    /// To the network manager: another node's munition has detonated.
    RemoteDetonation(Box<Burst>),
}

/// A round or a burst of ours, in flight. Its points are in the terrain's datum.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub(crate) shooter: EntityId,
    pub(crate) target: EntityId,
    pub(crate) event: EventId,
    pub(crate) munition: MunitionIndex,
    pub(crate) rounds: u16,
    pub(crate) from: DVec3,
    /// Where the shot lands, unless it hits.
    pub(crate) to: DVec3,
    pub(crate) hits: bool,
    /// Whether the shot is fired into the air.
    pub(crate) airborne: bool,
    /// The operator's order that ends when it lands.
    pub(crate) order: Option<u64>,
}

/// What is left to fire of a barrage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Barrage {
    pub(crate) order: u64,
    pub(crate) at: DVec2,
    pub(crate) radius_m: f64,
    pub(crate) munition: MunitionIndex,
    pub(crate) rounds: u16,
}

/// A detonation, in the arena's axes and the terrain's datum.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Burst {
    pub(crate) shooter: EntityId,
    pub(crate) target: EntityId,
    pub(crate) munition: EntityType,
    /// The detonation result, as DIS numbers it.
    pub(crate) result: u8,
    pub(crate) at: DVec3,
    /// The direction in which the munition travelled; zero if that is not known.
    pub(crate) course: DVec3,
    pub(crate) event: EventId,
    /// Tells this burst from other bursts of the same event.
    pub(crate) serial: u64,
}
