//! Which of our munitions stands for what another simulator detonates.
//!
//! The numbers of warheads, fuses and domains are those of SISO-REF-010.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use cgf_pdu::EntityType;
use serde::{Deserialize, Serialize};

use super::lookup::Catalog;
use super::munition::{HIGH_EXPLOSIVE, KINETIC, MunitionIndex};
use super::prefix::TypePrefix;

/// The class of whatever does no harm, and the class of what nothing tells about.
const HARMLESS: &str = "harmless";
const UNKNOWN: &str = "unknown";

/// Entity kinds.
const MUNITION: u8 = 2;
const ENVIRONMENTAL: u8 = 4;
const EXPENDABLE: u8 = 8;
/// Domains of munitions.
pub(crate) const ANTI_AIR: u8 = 1;
const ANTI_ARMOR: u8 = 2;
const ANTI_MISSILE: u8 = 3;
const ANTI_PERSONNEL: u8 = 8;
/// Categories of munitions.
pub(super) const GUIDED: u8 = 1;
const BALLISTIC: u8 = 2;
const FIXED: u8 = 3;

/// Warheads: smoke, illumination, practice, blank and dummy.
const HARMLESS_WARHEADS: RangeInclusive<u16> = 2000..=4999;
const GLASS_BEADS: RangeInclusive<u16> = 30..=33;
const MINES: u16 = 6000;
const NUCLEAR: RangeInclusive<u16> = 7000..=7999;
const CHEMICAL_OR_BIOLOGICAL: RangeInclusive<u16> = 8000..=9999;
/// Fuses: inert, dummy, practice, plug and training.
const INERT_FUSES: RangeInclusive<u16> = 8100..=8199;

/// Each class with its prefixes.
static CLASSES: LazyLock<BTreeMap<String, Vec<TypePrefix>>> = LazyLock::new(|| {
    toml::from_str(include_str!("builtin/classes.toml")).expect("a test reads the classes")
});

/// What a Detonation says of the thing that burst, beside its type.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Payload {
    /// Zero stands for a number that the sender did not give.
    Munition {
        warhead: u16,
        fuse: u16,
        rounds: u16,
    },
    /// Chaff, a flare or a decoy.
    Expendable,
    /// Something that is no munition, such as a fuel tank, with its force in kilograms of TNT.
    Explosion { force_kg: f32 },
}

impl Default for Payload {
    fn default() -> Self {
        Self::Munition {
            warhead: 0,
            fuse: 0,
            rounds: 0,
        }
    }
}

/// What a detonation counts as.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Class {
    pub(crate) munition: MunitionIndex,
    /// Whether no table has the type, so that its domain and category chose the munition.
    pub(crate) is_guess: bool,
}

impl Catalog {
    pub(crate) fn classify(&self, dis: EntityType, payload: Payload) -> Class {
        let known = |munition| Class {
            munition,
            is_guess: false,
        };
        let (warhead, fuse, rounds) = match payload {
            Payload::Munition {
                warhead,
                fuse,
                rounds,
            } => (warhead, fuse, rounds),
            Payload::Expendable => return known(self.built_in(HARMLESS)),
            Payload::Explosion { force_kg } => return known(self.built_in(by_force(force_kg))),
        };
        let listed = self.listed(dis);
        // A scenario's munition does what its own table says, with the warhead that it names.
        let is_as_defined = |index: &MunitionIndex| {
            let munition = &self[*index];
            (munition.dis, munition.warhead, munition.fuse) == (dis, warhead, fuse)
        };
        if let Some(munition) = listed.filter(is_as_defined) {
            return known(munition);
        }
        let is_decoy = matches!(dis.kind, EXPENDABLE | ENVIRONMENTAL) && listed.is_none();
        if is_decoy || is_inert(warhead, fuse) {
            return known(self.built_in(HARMLESS));
        } else if CHEMICAL_OR_BIOLOGICAL.contains(&warhead) {
            return known(self.built_in("chemical"));
        } else if NUCLEAR.contains(&warhead) {
            return known(self.built_in("heavy-bomb"));
        }
        match listed {
            Some(munition) => known(munition),
            None => Class {
                munition: self.built_in(guess(dis, warhead, rounds)),
                is_guess: true,
            },
        }
    }

    /// The munition with the longest prefix of a type. Among equally long ones, `also` comes first,
    /// then a munition's own type, and then the built-in classes.
    fn listed(&self, dis: EntityType) -> Option<MunitionIndex> {
        let longest =
            |prefixes: &[TypePrefix]| prefixes.iter().filter_map(|it| it.matched(dis)).max();
        let stand_in = self.built_in(UNKNOWN);
        // Backwards, as the first of two equally good munitions must win.
        let indices = (0..self.munitions.len() as u16).rev().map(MunitionIndex);
        let defined = indices.filter_map(|index| {
            let munition = &self[index];
            let own = match munition.dis == dis {
                _ if index == stand_in => None,
                true => Some(7),
                false => TypePrefix::family(munition.dis).matched(dis),
            };
            let also = longest(&munition.also).map(|length| (length, true));
            Some((also.max(own.map(|length| (length, false)))?, index))
        });
        let defined = defined.max_by_key(|(rank, _)| *rank);
        let classes = CLASSES.iter();
        let class = classes.filter_map(|(name, prefixes)| Some((longest(prefixes)?, name)));
        match (defined, class.max()) {
            (Some(((length, _), index)), class) if class.is_none_or(|it| it.0 <= length) => {
                Some(index)
            }
            (_, class) => class.map(|(_, name)| self.built_in(name)),
        }
    }

    /// A built-in munition, even if a user's own munition has taken its name.
    fn built_in(&self, name: &str) -> MunitionIndex {
        let place = |name: &str| super::names::position(&self.munitions, name);
        let place = place(&format!("built-in {name}")).or_else(|| place(name));
        MunitionIndex(place.expect("a test finds every class") as u16)
    }
}

fn is_inert(warhead: u16, fuse: u16) -> bool {
    HARMLESS_WARHEADS.contains(&warhead)
        || GLASS_BEADS.contains(&warhead)
        || INERT_FUSES.contains(&fuse)
}

/// The class of an explosion, by the charge that the class's munitions hold.
fn by_force(force_kg: f32) -> &'static str {
    match force_kg {
        500.0.. => "heavy-bomb",
        40.0.. => "bomb",
        5.0.. => "155mm",
        2.0.. => "105mm",
        0.4.. => "mortar",
        0.01.. => "grenade",
        _ => UNKNOWN,
    }
}

/// The class of a type that no table has. Where its domain holds both light and heavy munitions, the
/// class is a light one.
fn guess(dis: EntityType, warhead: u16, rounds: u16) -> &'static str {
    if dis.kind != MUNITION {
        return UNKNOWN;
    }
    let is_mine = dis.category == FIXED || warhead == MINES;
    match (dis.domain, dis.category) {
        (ANTI_ARMOR, _) if is_mine => "at-mine",
        _ if is_mine => "ap-mine",
        (ANTI_AIR | ANTI_MISSILE, GUIDED) => "manpads",
        (ANTI_ARMOR, GUIDED) => "tow",
        (_, GUIDED) => "rocket",
        (ANTI_AIR | ANTI_MISSILE, BALLISTIC) => "aa-cannon",
        (ANTI_ARMOR, BALLISTIC) if rounds > 1 => "25mm",
        (ANTI_ARMOR, BALLISTIC) => "rpg",
        (ANTI_PERSONNEL, BALLISTIC) if HIGH_EXPLOSIVE.contains(&warhead) => "grenade",
        (ANTI_PERSONNEL, BALLISTIC) => "7.62mm",
        (_, BALLISTIC) if warhead == KINETIC => "12.7mm",
        _ => UNKNOWN,
    }
}
