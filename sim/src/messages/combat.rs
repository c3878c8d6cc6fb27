//! The messages that combat handles.

use cgf_pdu::{EntityId, EntityType, EventId};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::catalog::{MunitionIndex, Payload};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CombatMessage {
    /// To an entity: its gunner has something to do.
    Aim,
    /// To an entity: a turret may sweep its sector, and a person may change its posture.
    Sweep,
    /// To the network manager: one of our shots has flown its course.
    ShotImpact(Box<Shot>),
    /// To the network manager: fire the next round of a barrage.
    Barrage(Box<Barrage>),
    /// To the network manager: another node's munition has detonated.
    RemoteDetonation(Box<Burst>),
    /// To the network manager: exercise time runs again, so the detonations of a pause take effect.
    Thaw,
    /// To an aircraft: it has hit the ground.
    Crash,
    /// To an aircraft: it lets a bomb go.
    Release,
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
    #[serde(default)]
    pub(crate) payload: Payload,
    pub(crate) result: DetonationResult,
    pub(crate) at: DVec3,
    /// The direction in which the munition travelled; zero if that is not known.
    pub(crate) course: DVec3,
    pub(crate) event: EventId,
    /// Tells this burst from other bursts of the same event.
    pub(crate) serial: u64,
}

/// The result in a Detonation, as SISO-REF-010 numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct DetonationResult(pub(crate) u8);

impl DetonationResult {
    pub(crate) const ENTITY_IMPACT: Self = Self(1);
    pub(crate) const ENTITY_PROXIMATE: Self = Self(2);
    pub(crate) const GROUND_IMPACT: Self = Self(3);
    pub(crate) const NO_DETONATION: Self = Self(6);
    pub(crate) const WATER_IMPACT: Self = Self(24);
    pub(crate) const AIR_BURST: Self = Self(25);

    /// A strike on the named entity: an entity impact, a hit by high explosive or an armour-piercing
    /// round, an air hit, or a kill by fragments.
    pub(crate) fn is_hit(self) -> bool {
        matches!(self.0, 1 | 7..=10 | 17 | 26..=30)
    }

    /// No detonation, or a miss because the missile failed.
    pub(crate) fn is_dud(self) -> bool {
        matches!(self.0, 6 | 31..=33)
    }

    /// An impact on the ground or on water, a blast of dirt or water, or a mine-clearing charge.
    pub(crate) fn is_on_ground(self) -> bool {
        matches!(self.0, 3 | 11..=16 | 21 | 24)
    }

    /// A burst just above the ground, or on or beside a building or another object.
    pub(crate) fn is_near_ground(self) -> bool {
        matches!(self.0, 4 | 18..=20 | 22 | 23)
    }

    /// A burst beside the named entity.
    pub(crate) fn is_near_entity(self) -> bool {
        self.0 == 2
    }
}
