//! Each gunner's rules of engagement and ammunition.

use std::collections::{BTreeSet, VecDeque};

use cgf_executive::{BlockId, Priority, Time, Timer};
use cgf_pdu::{EntityId, EventId};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::unknown::UnknownMunitions;
use crate::catalog::Roe;
use crate::driving::{check_able, check_afoot};
use crate::kernel::{Code, Refusal, Slots};
use crate::messages::{Burst, ExerciseMessage};
use crate::world::World;

/// What expertise does to the chance to hit.
const SKILLS: [(&str, f64); 2] = [("low", 0.8), ("high", 1.1)];

/// One entity's gunner. An entity gets a gunner with its first order about fire, or its first enemy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Gunner {
    pub(super) entity: BlockId,
    pub(super) roe: Roe,
    /// The operator's rule, which no behaviour can loosen.
    ordered: Option<Roe>,
    /// The rounds that the entity has fired, by weapon.
    #[serde(with = "super::record::by_weapon")]
    pub(super) spent: [u32; 8],
    /// When each weapon is loaded again.
    #[serde(with = "super::record::by_weapon")]
    pub(super) loaded: [Time; 8],
    /// The target that the gun is being laid on, and when the laying is done.
    pub(super) target: Option<(EntityId, Time)>,
    /// The gunner's next `Aim` message.
    pub(super) timer: Option<Timer>,
    /// The place that it scans towards while it has no target.
    #[serde(default)]
    pub(super) sector: Option<DVec2>,
    /// The place from which it has been watching a sector, and since when.
    #[serde(default)]
    pub(super) range_card: Option<(DVec2, Time)>,
    /// Until when a near miss keeps it from firing well.
    #[serde(default)]
    pub(super) suppressed: Option<Time>,
    /// What its chance to hit is multiplied by, if its crew is not an average one.
    #[serde(default)]
    pub(super) skill: Option<f64>,
}

/// What tells one detonation from another: its event, its shooter, and a hash of the rest.
pub(super) type Fingerprint = (EventId, EntityId, u64);

#[derive(Default)]
pub(crate) struct Combat {
    pub(super) gunners: Slots<Box<Gunner>>,
    /// Other nodes' latest detonations among our entities, oldest first.
    pub(super) felt: VecDeque<Fingerprint>,
    /// Other nodes' detonations that wait for the end of a pause.
    pub(super) deferred: Vec<Burst>,
    pub(crate) unknown: UnknownMunitions,
    /// The order numbers of the barrages that are under way.
    pub(crate) barrages: BTreeSet<u64>,
}

impl Combat {
    /// The entity's gunner, which is made if it has none.
    pub(super) fn gunner(&mut self, entity: BlockId) -> &mut Gunner {
        if self.gunners.get(entity).is_none() {
            let fresh = Gunner {
                entity,
                roe: Roe::default(),
                ordered: None,
                spent: [0; 8],
                loaded: [Time::ZERO; 8],
                target: None,
                timer: None,
                sector: None,
                range_card: None,
                suppressed: None,
                skill: None,
            };
            self.gunners.insert(entity, Box::new(fresh));
        }
        &mut self.gunners[entity]
    }

    pub(crate) fn remove(&mut self, world: &mut World, entity: BlockId) {
        let timer = self.gunners.remove(entity).and_then(|gunner| gunner.timer);
        timer.map(|timer| world.executive.cancel(timer));
    }

    pub(crate) fn roe(&self, entity: BlockId) -> Roe {
        self.gunners
            .get(entity)
            .map_or(Roe::default(), |gunner| gunner.roe)
    }

    /// The operator's rule, if there is one. A behaviour may have made it stricter.
    pub(crate) fn commanded_roe(&self, entity: BlockId) -> Option<Roe> {
        self.gunners.get(entity)?.ordered
    }

    /// The rule that a behaviour has set, if that is not the operator's.
    pub(crate) fn mission_roe(&self, entity: BlockId) -> Option<Roe> {
        Some(self.roe(entity)).filter(|roe| *roe != self.commanded_roe(entity).unwrap_or_default())
    }

    /// Sets the operator's rule.
    pub(crate) fn command_roe(&mut self, world: &mut World, entity: BlockId, roe: Roe) {
        self.gunner(entity).ordered = Some(roe);
        self.suggest_roe(world, entity, roe);
    }

    /// Sets a behaviour's rule, as far as the operator's allows.
    pub(crate) fn suggest_roe(&mut self, world: &mut World, entity: BlockId, roe: Roe) {
        let gunner = self.gunner(entity);
        gunner.roe = roe.stricter(gunner.ordered.unwrap_or(Roe::Free));
        world.send(entity, Priority::Normal, ExerciseMessage::Alert);
    }

    /// Drops any rule, and any sector, that a behaviour has set.
    pub(crate) fn restore_roe(&mut self, world: &mut World, entity: BlockId) {
        self.set_sector(entity, None);
        let standing = self.commanded_roe(entity).unwrap_or_default();
        if self.roe(entity) != standing {
            self.suggest_roe(world, entity, standing);
        }
    }

    /// Gives a gunner the skill that goes with a value of the descriptor `expertise`.
    pub(crate) fn set_expertise(&mut self, entity: BlockId, expertise: &str) {
        let mut levels = SKILLS.iter();
        let level = levels.find(|(name, _)| name.eq_ignore_ascii_case(expertise));
        if level.is_some() || self.gunners.get(entity).is_some() {
            self.gunner(entity).skill = level.map(|(_, skill)| *skill);
        }
    }

    /// Whether the entity's gunner has a target.
    pub(crate) fn is_engaging(&self, entity: BlockId) -> bool {
        self.gunners
            .get(entity)
            .is_some_and(|gunner| gunner.target.is_some())
    }

    /// What an entity's gunner is laying on.
    pub(crate) fn target(&self, entity: BlockId) -> Option<EntityId> {
        Some(self.gunners.get(entity)?.target?.0)
    }

    /// The rounds that are left, by weapon.
    pub(crate) fn rounds<'a>(
        &self,
        world: &'a World,
        entity: BlockId,
    ) -> impl Iterator<Item = u32> + use<'a> {
        let spent = self
            .gunners
            .get(entity)
            .map_or([0; 8], |gunner| gunner.spent);
        let weapons = world.kind(entity).weapons.iter();
        weapons
            .zip(spent)
            .map(|(weapon, spent)| weapon.rounds.saturating_sub(spent))
    }

    pub(crate) fn rearm(&mut self, world: &mut World, entity: BlockId) {
        self.gunner(entity).spent = [0; 8];
        world.send(entity, Priority::Normal, ExerciseMessage::Alert);
    }

    /// Gives one of an entity's weapons more rounds, up to its full load.
    pub(crate) fn load(&mut self, world: &mut World, entity: BlockId, weapon: usize, rounds: u32) {
        let spent = &mut self.gunner(entity).spent[weapon];
        *spent = spent.saturating_sub(rounds);
        world.send(entity, Priority::Normal, ExerciseMessage::Alert);
    }

    /// Why an entity cannot fire at anything.
    pub(crate) fn check_armed(&self, world: &World, entity: BlockId) -> Result<(), Refusal> {
        check_able(world, entity, false)?;
        check_afoot(world, entity)?;
        let kind = world.kind(entity);
        if kind.weapons.is_empty() {
            Err(Refusal::of(
                Code::NoWeapon,
                format!("type {} has no weapon", kind.name),
            ))
        } else if !world.bodies[entity].damage.can_fire() {
            Err(Refusal::of(Code::CannotFire, "it is too damaged to fire"))
        } else if self.rounds(world, entity).all(|rounds| rounds == 0) {
            Err(Refusal::of(Code::NoAmmunition, "it has no ammunition"))
        } else {
            Ok(())
        }
    }
}
