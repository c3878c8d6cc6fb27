//! A `[[munition]]` table: how it flies, and what it does to each kind of target.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use cgf_pdu::{Appearance, EntityType};
use serde::{Deserialize, Serialize};

use super::classes::GUIDED;
use super::equipment::{TargetClass, check};
use super::guidance::{Guidance, Seeker};
use super::prefix::TypePrefix;
use super::shell::{Screen, Shell};
use crate::kernel::keywords;
use crate::text::KeyError;
use crate::text::values::Speed;

/// Warheads of SISO-REF-010.
pub(super) const HIGH_EXPLOSIVE: RangeInclusive<u16> = 1000..=1999;
pub(super) const KINETIC: u16 = 5000;
/// The fuses of SISO-REF-010 that need no contact: timed, proximity, command and altitude.
const AIR_FUSES: RangeInclusive<u16> = 2000..=5999;
/// The most prefixes in a munition's `also`.
const ALSO_MAX: usize = 1_000;

keywords! {
    /// What an entity has lost.
    Damage, "damage" {
        None = "none",
        Mobility = "mobility",
        Firepower = "firepower",
        Destroyed = "destroyed",
    }
}

impl Damage {
    pub(crate) fn can_move(self) -> bool {
        matches!(self, Self::None | Self::Firepower)
    }

    pub(crate) fn can_fire(self) -> bool {
        matches!(self, Self::None | Self::Mobility)
    }

    /// With more damage on top. A crew that can neither move nor fire is out of the fight.
    pub(crate) fn plus(self, more: Self) -> Self {
        match (self, more) {
            (Self::Mobility, Self::Firepower) | (Self::Firepower, Self::Mobility) => {
                Self::Destroyed
            }
            _ => self.max(more),
        }
    }

    /// What a remote entity's appearance shows. Only a platform has a bit for its mobility, and only a
    /// land platform has one for its firepower.
    pub(crate) fn shown_by(appearance: Appearance, dis: EntityType) -> Self {
        match (dis.kind, dis.domain) {
            _ if appearance.has(Appearance::DESTROYED) => Self::Destroyed,
            (1, 1) if appearance.has(Appearance::FIREPOWER_KILL) => Self::Firepower,
            (1, _) if appearance.has(Appearance::MOBILITY_KILL) => Self::Mobility,
            _ => Self::None,
        }
    }
}

keywords! {
    /// Where a munition strikes its target.
    Aspect, "aspect" {
        Front = "front",
        Side = "side",
        Rear = "rear",
        /// Not a hit, but a burst nearby.
        Burst = "burst",
    }
}

/// The chances of a mobility kill, a firepower kill and destruction.
pub(crate) type Chances = [f64; 3];

/// One munition against one class of armour, or one type.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Effect {
    front: Chances,
    /// As the front, unless given.
    side: Option<Chances>,
    /// As the side, unless given.
    rear: Option<Chances>,
    /// Right beside the target. It falls to nothing at the edge of the blast.
    #[serde(default)]
    burst: Chances,
}

impl Effect {
    fn at(&self, aspect: Aspect) -> Chances {
        match aspect {
            Aspect::Front => self.front,
            Aspect::Side => self.side.unwrap_or(self.front),
            Aspect::Rear => self.rear.or(self.side).unwrap_or(self.front),
            Aspect::Burst => self.burst,
        }
    }
}

/// A munition's place in the catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct MunitionIndex(pub(super) u16);

impl MunitionIndex {
    pub(crate) fn is_below(self, count: usize) -> bool {
        usize::from(self.0) < count
    }
}

/// A munition as a file gives it. What is missing comes from the one that it is `like`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MunitionDefinition {
    pub(super) name: String,
    like: Option<String>,
    dis: Option<EntityType>,
    #[serde(default)]
    also: Vec<TypePrefix>,
    warhead: Option<u16>,
    fuse: Option<u16>,
    against: Option<TargetClass>,
    range: Option<f64>,
    min_range: Option<f64>,
    speed: Option<Speed>,
    burst: Option<u16>,
    hit: Option<[f64; 2]>,
    blast: Option<f64>,
    mass: Option<f64>,
    elevation: Option<f64>,
    dispersion: Option<f64>,
    smoke: Option<Screen>,
    guidance: Option<Guidance>,
    #[serde(default)]
    pub(super) damage: BTreeMap<String, Effect>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Munition {
    pub(crate) name: String,
    pub(crate) dis: EntityType,
    /// The types of other simulators that count as this munition.
    pub(super) also: Vec<TypePrefix>,
    /// The numbers that its Fire and Detonation give.
    pub(crate) warhead: u16,
    pub(crate) fuse: u16,
    pub(crate) against: TargetClass,
    pub(crate) range_m: f64,
    pub(crate) min_range_m: f64,
    pub(crate) speed_mps: f64,
    /// The rounds in one shot.
    pub(crate) burst: u16,
    /// The chance to hit at the muzzle, and at full range.
    hit: [f64; 2],
    /// How far from a burst anything is harmed.
    pub(crate) blast_m: f64,
    /// By the name of a type or of a class of armour, in lower case.
    pub(super) damage: BTreeMap<String, Effect>,
    #[serde(default)]
    pub(crate) shell: Shell,
    /// With this it flies as an entity, and its flight decides whether it hits.
    #[serde(default)]
    pub(crate) guidance: Option<Guidance>,
}

impl Munition {
    /// Whether it is fired at a place, and never aimed at an entity: it has no chance to hit one.
    pub(crate) fn is_indirect(&self) -> bool {
        self.hit == [0.0; 2] || self.is_bomb()
    }

    pub(crate) fn is_bomb(&self) -> bool {
        self.guidance.is_some_and(|it| it.seeker == Seeker::None)
    }

    pub(crate) fn is_guided(&self) -> bool {
        self.dis.category == GUIDED
    }

    /// How far a burst with this warhead harms anything. Solid shot harms only what it hits.
    pub(crate) fn blast_with_m(&self, warhead: u16) -> f64 {
        if warhead == KINETIC {
            0.0
        } else {
            self.blast_m
        }
    }

    /// Whether it bursts when it passes an aircraft that it has missed.
    pub(crate) fn bursts_in_the_air(&self) -> bool {
        let may_burst = self.fuse == 0 || AIR_FUSES.contains(&self.fuse);
        may_burst && self.blast_with_m(self.warhead) > 0.0
    }

    /// Whether it can damage anything.
    pub(crate) fn is_harmful(&self) -> bool {
        !self.damage.is_empty()
    }

    /// The chance to hit a still target in the open.
    pub(crate) fn hit_chance(&self, distance_m: f64) -> f64 {
        self.hit[0] + (self.hit[1] - self.hit[0]) * distance_m / self.range_m
    }

    /// What it does to a target with these keys, of which the first that it has a row for counts.
    pub(crate) fn chances(&self, keys: &[String; 2], aspect: Aspect) -> Chances {
        let effect = keys.iter().find_map(|key| self.damage.get(key));
        effect.map_or([0.0; 3], |effect| effect.at(aspect))
    }
}

impl MunitionDefinition {
    /// The munition that fills its gaps. A table that gives `also` and no type of its own adds to the
    /// munition of its name.
    pub(super) fn like(&self) -> Option<&str> {
        let adds = !self.also.is_empty() && self.dis.is_none();
        self.like.as_deref().or(adds.then_some(&self.name))
    }

    /// Its own prefixes, and those of the munition that it replaces.
    fn also(&self, like: Option<&Munition>) -> Result<Vec<TypePrefix>, KeyError> {
        let replaced = like.filter(|it| it.name.eq_ignore_ascii_case(self.name.trim()));
        let also = [&self.also[..], replaced.map_or(&[], |it| &it.also)].concat();
        check("also", also.len() as f64, 0.0..=ALSO_MAX as f64, "types")?;
        Ok(also)
    }

    /// A table that gives a blast means a munition that explodes, even if it is like solid shot.
    fn warhead(&self, like: Option<&Munition>) -> u16 {
        let inherited = match like.map_or(0, |it| it.warhead) {
            KINETIC if self.blast.is_some_and(|m| m > 0.0) => *HIGH_EXPLOSIVE.start(),
            inherited => inherited,
        };
        self.warhead.unwrap_or(inherited)
    }

    /// Checks the values and fills the gaps. An error's key is relative to the table.
    pub(super) fn resolve(&self, like: Option<&Munition>) -> Result<Munition, KeyError> {
        fn either<T>(key: &str, own: Option<T>, inherited: Option<T>) -> Result<T, KeyError> {
            let cause = "give this key, or take it from a munition with `like`";
            own.or(inherited).ok_or_else(|| KeyError::new(key, cause))
        }
        let mut damage = like.map(|like| like.damage.clone()).unwrap_or_default();
        for (target, effect) in &self.damage {
            for aspect in [Aspect::Front, Aspect::Side, Aspect::Rear, Aspect::Burst] {
                let chances = effect.at(aspect);
                if !chances.iter().all(|it| *it >= 0.0) || chances.iter().sum::<f64>() > 1.000_001 {
                    let cause = "give three chances, from 0, that add up to 1 at most";
                    let key = format!("damage.{target}.{}", aspect.name());
                    return Err(KeyError::new(key, cause));
                }
            }
            damage.insert(target.trim().to_lowercase(), *effect);
        }
        let range_m = either("range", self.range, like.map(|it| it.range_m))?;
        let speed = self.speed.map(f64::from);
        let speed_mps = either("speed", speed, like.map(|it| it.speed_mps))?;
        let hit = either("hit", self.hit, like.map(|it| it.hit))?;
        let min_range_m = self.min_range.or(like.map(|it| it.min_range_m));
        let blast_m = self.blast.or(like.map(|it| it.blast_m));
        let burst = self.burst.or(like.map(|it| it.burst)).unwrap_or(1);
        check("burst", burst.into(), 1.0..=1_000.0, "rounds")?;
        let against = self.against.or(like.map(|it| it.against));
        let inherited = like.map(|it| it.shell).unwrap_or_default();
        let shell = Shell {
            mass_kg: self.mass.unwrap_or(inherited.mass_kg),
            elevation_deg: self.elevation.unwrap_or(inherited.elevation_deg),
            dispersion: self.dispersion.unwrap_or(inherited.dispersion),
            smoke: self.smoke.or(inherited.smoke),
        };
        // A table that gives its own chances to hit means them to decide.
        let flown = like
            .and_then(|it| it.guidance)
            .filter(|_| self.hit.is_none());
        Ok(Munition {
            guidance: self.guidance.or(flown).map(Guidance::checked).transpose()?,
            shell: shell.checked()?,
            name: self.name.trim().to_owned(),
            dis: either("dis", self.dis, like.map(|it| it.dis))?,
            also: self.also(like)?,
            warhead: self.warhead(like),
            fuse: self.fuse.or(like.map(|it| it.fuse)).unwrap_or(0),
            against: against.unwrap_or(TargetClass::Ground),
            range_m: check("range", range_m, 1.0..=200_000.0, "m")?,
            min_range_m: check("min_range", min_range_m.unwrap_or(0.0), 0.0..=range_m, "m")?,
            speed_mps: check("speed", speed_mps, 10.0..=10_000.0, "m/s")?,
            burst,
            hit: [
                check("hit", hit[0], 0.0..=1.0, "")?,
                check("hit", hit[1], 0.0..=1.0, "")?,
            ],
            blast_m: check("blast", blast_m.unwrap_or(0.0), 0.0..=1_000.0, "m")?,
            damage,
        })
    }
}
