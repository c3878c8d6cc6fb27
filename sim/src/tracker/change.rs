//! What becomes of a track that the operator is told of.

use cgf_pdu::{EntityId, EntityType, Force, Marking};
use glam::DVec3;

use super::track::Track;
use crate::catalog::Damage;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    Appeared,
    /// The entity shows other damage than before.
    Damaged,
    Deactivated,
    TimedOut,
}

/// A change, with what was known of the entity then. The track itself may be gone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TrackChange {
    pub(crate) change: Change,
    pub(crate) id: EntityId,
    pub(crate) marking: Marking,
    pub(crate) force: Force,
    pub(crate) entity_type: EntityType,
    pub(crate) damage: Damage,
    /// Geocentric, as last reported.
    pub(crate) position_m: DVec3,
}

impl TrackChange {
    pub(super) fn of(track: &Track, change: Change) -> Self {
        Self {
            change,
            id: track.id,
            marking: track.marking,
            force: track.force,
            entity_type: track.entity_type,
            damage: track.damage(),
            position_m: track.fix.position_m.into(),
        }
    }

    /// The marking, or else the id.
    pub(crate) fn name(&self) -> String {
        let marking = Some(self.marking.to_string()).filter(|marking| !marking.is_empty());
        marking.unwrap_or_else(|| self.id.to_string())
    }
}
