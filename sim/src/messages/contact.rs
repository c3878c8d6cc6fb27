//! What one entity knows of another, as it is remembered and as it is reported.

use cgf_executive::{BlockId, Time};
use cgf_pdu::{EntityId, EntityType, Force};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::kernel::keywords;

/// A contact is forgotten this long after the last news of it.
const MEMORY_S: f64 = 90.0;
/// A lost contact is taken to go on as it went for this long.
const EXTRAPOLATION_S: f64 = 20.0;

keywords! {
    /// How a contact's place is known.
    Source, "source" {
        Seen = "seen",
        Heard = "heard",
        Reported = "reported",
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub(crate) id: EntityId,
    pub(crate) source: Source,
    /// When the contact was at `at`.
    pub(crate) time: Time,
    pub(crate) at: DVec3,
    pub(crate) velocity_mps: DVec2,
    pub(crate) airborne: bool,
    /// The contact's side and type, once it has been identified.
    pub(crate) identity: Option<(Force, EntityType)>,
    pub(crate) destroyed: bool,
    /// Whether the contact is known to have fired on the observer's side.
    pub(crate) attacker: bool,
    /// When the observer's own sighting runs out. `None` if the observer never saw the contact.
    pub(crate) sight_until: Option<Time>,
}

impl Contact {
    pub(crate) fn is_in_sight(&self, now: Time) -> bool {
        self.sight_until.is_some_and(|until| now < until)
    }

    pub(crate) fn is_forgotten(&self, now: Time) -> bool {
        now.seconds_since(self.time) > MEMORY_S
    }

    /// Whether the contact is known to be an enemy of a side, and still to be in the fight.
    pub(crate) fn threatens(&self, side: Force) -> bool {
        let is_enemy = self
            .identity
            .is_some_and(|(theirs, _)| are_enemies(side, theirs));
        !self.destroyed && (is_enemy || self.attacker)
    }

    /// Where the contact is thought to be.
    pub(crate) fn position(&self, now: Time) -> DVec2 {
        self.at.truncate() + self.velocity_mps * now.seconds_since(self.time).min(EXTRAPOLATION_S)
    }
}

/// A report on its way over the radio.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub(crate) contacts: Vec<Contact>,
    /// The entities that the report reaches.
    pub(crate) listeners: Vec<BlockId>,
}

/// Whether two sides fight each other.
pub(crate) fn are_enemies(a: Force, b: Force) -> bool {
    [a, b] == [Force::FRIENDLY, Force::OPPOSING] || [a, b] == [Force::OPPOSING, Force::FRIENDLY]
}
