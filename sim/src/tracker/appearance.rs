//! What a remote entity's type and appearance say of its part in a fight.
//!
//! The numbers are those of SISO-REF-010, where a bit's meaning depends on the kind and the domain.

use cgf_pdu::Appearance;

use super::track::Track;
use crate::catalog::Damage;

/// Kinds.
const PLATFORM: u8 = 1;
const MUNITION: u8 = 2;
const LIFE_FORM: u8 = 3;
const EXPENDABLE: u8 = 8;
/// Domains.
const LAND: u8 = 1;
const AIR: u8 = 2;
const SUBSURFACE: u8 = 4;
const SPACE: u8 = 5;
/// Life forms of this category and above are animals.
const FIRST_ANIMAL: u8 = 200;

const MOUNTED: Appearance = Appearance(1 << 22);
const OCCUPANTS_SURRENDERED: Appearance = Appearance(1 << 30);
const WEIGHT_ON_WHEELS: Appearance = Appearance(1 << 31);
/// Postures.
const PRONE: u32 = 5;
const CRAWLING: u32 = 6;
const PARACHUTING: u32 = 8;
const SURRENDERING: u32 = 14;
const DETAINED: u32 = 15;

/// What an entity's height is to be measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    /// It stands on the ground, or floats.
    Ground,
    /// An aircraft, which may also have landed.
    Air,
    /// It falls or orbits, and is at the height that it says.
    Free,
    Underwater,
}

impl Track {
    pub(crate) fn damage(&self) -> Damage {
        Damage::shown_by(self.appearance, self.entity_type)
    }

    pub(crate) fn medium(&self) -> Medium {
        match (self.entity_type.kind, self.entity_type.domain) {
            (MUNITION | EXPENDABLE, _) | (_, SPACE) => Medium::Free,
            _ if self.is_parachuting() => Medium::Free,
            (PLATFORM, AIR) if self.appearance.has(WEIGHT_ON_WHEELS) => Medium::Ground,
            (PLATFORM, AIR) => Medium::Air,
            (_, AIR) => Medium::Free,
            (_, SUBSURFACE) => Medium::Underwater,
            _ => Medium::Ground,
        }
    }

    /// Whether sensors look for it: a platform that is not in space, or a person who is not a
    /// passenger. Munitions in flight, smoke, buildings and animals are no contacts.
    pub(crate) fn can_be_sensed(&self) -> bool {
        let dis = self.entity_type;
        match dis.kind {
            PLATFORM => dis.domain != SPACE,
            LIFE_FORM => dis.category < FIRST_ANIMAL && !self.appearance.has(MOUNTED),
            _ => false,
        }
    }

    /// Whether it is a land vehicle, or a living person who stands on the land.
    pub(crate) fn is_on_land(&self) -> bool {
        let dis = self.entity_type;
        let is_afoot =
            || self.can_be_sensed() && !self.is_parachuting() && self.damage() != Damage::Destroyed;
        dis.domain == LAND && (dis.kind == PLATFORM || dis.kind == LIFE_FORM && is_afoot())
    }

    /// Whether it has surrendered or is detained.
    pub(crate) fn has_surrendered(&self) -> bool {
        match (self.entity_type.kind, self.entity_type.domain) {
            (LIFE_FORM, _) => {
                let compliance = self.appearance.0 >> 5 & 15;
                matches!(compliance, 1 | 2) || matches!(self.posture(), SURRENDERING | DETAINED)
            }
            (PLATFORM, LAND) => self.appearance.has(OCCUPANTS_SURRENDERED),
            _ => false,
        }
    }

    /// Whether gunners leave it alone, unless they are ordered to fire at it.
    pub(crate) fn is_spared(&self) -> bool {
        self.has_surrendered() || self.is_parachuting() || self.appearance.has(Appearance::FROZEN)
    }

    pub(crate) fn is_life_form(&self) -> bool {
        self.entity_type.kind == LIFE_FORM
    }

    pub(crate) fn is_prone(&self) -> bool {
        self.is_life_form() && matches!(self.posture(), PRONE | CRAWLING)
    }

    fn is_parachuting(&self) -> bool {
        self.is_life_form() && self.posture() == PARACHUTING
    }

    fn posture(&self) -> u32 {
        self.appearance.0 >> 16 & 15
    }
}
