//! Guns and mortars, and the fire missions that they carry out.

mod calls;

use std::collections::BTreeSet;

use cgf_executive::{BlockId, Time};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::catalog::{Munition, MunitionIndex};
use crate::combat::{self, Combat};
use crate::kernel::{Code, Refusal};
use crate::messages::{Duty, OrderOutcome, Waiter};
use crate::world::World;

pub(crate) use calls::choose_target;

/// The most fire missions that can be under way, and the most rounds of one.
const MISSIONS_MAX: usize = 1_000;
pub(crate) const ROUNDS_MAX: f64 = 1_000.0;
/// What each gun fires, unless the order gives a number.
const ROUNDS_PER_GUN: u32 = 3;
/// The distance between the aiming points of neighbouring guns, with high explosive and with smoke.
const SHEAF_M: [f64; 2] = [25.0, 70.0];
/// A mission fails when its guns have fired nothing for this long.
const PATIENCE_S: f64 = 300.0;

/// What guns are to fire.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Load {
    HighExplosive,
    Smoke,
    Munition(MunitionIndex),
}

impl Load {
    /// `he`, `smoke`, or a munition's name.
    pub(crate) fn named(world: &World, name: &str) -> Result<Self, String> {
        match world.catalog.find_munition(name) {
            Ok(munition) => Ok(Self::Munition(munition)),
            Err(_) if name.eq_ignore_ascii_case("he") => Ok(Self::HighExplosive),
            Err(_) if name.eq_ignore_ascii_case("smoke") => Ok(Self::Smoke),
            Err(cause) => Err(cause),
        }
    }

    fn is(self, index: MunitionIndex, munition: &Munition) -> bool {
        match self {
            Self::HighExplosive => munition.is_harmful(),
            Self::Smoke => munition.shell.smoke.is_some(),
            Self::Munition(wanted) => wanted == index,
        }
    }
}

/// One gun's part in a mission.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Gun {
    entity: BlockId,
    /// Among its type's weapons.
    weapon: usize,
    aim: DVec2,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct FireMission {
    /// Nobody waits for a mission that an observer has called. It stops when friends come near.
    waiter: Option<Waiter>,
    at: DVec2,
    is_smoke: bool,
    /// The one that has waited longest comes first.
    guns: Vec<Gun>,
    /// What is left to fire.
    rounds: u32,
    /// When the guns have their orders.
    begins: Time,
    /// When the latest round lands.
    lands: Time,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Artillery {
    missions: Vec<FireMission>,
    is_ticking: bool,
    /// All entities that fire indirectly.
    #[serde(skip)]
    guns: BTreeSet<BlockId>,
}

impl Artillery {
    /// Takes note of an entity, if it is a gun.
    pub(crate) fn add(&mut self, world: &World, entity: BlockId) {
        if world.catalog.is_gun(world.kind(entity)) {
            self.guns.insert(entity);
        }
    }

    /// Forgets an entity that is about to be removed.
    pub(crate) fn remove(&mut self, entity: BlockId) {
        self.guns.remove(&entity);
        self.missions
            .retain(|it| it.waiter.is_none_or(|waiter| waiter.entity != entity));
        for mission in &mut self.missions {
            mission.guns.retain(|gun| gun.entity != entity);
        }
    }

    /// Those of some entities that can fire a load at a place. With none, it gives the best reason.
    pub(crate) fn guns_for(
        world: &World,
        combat: &Combat,
        entities: &[BlockId],
        (at, load): (DVec2, Load),
    ) -> Result<Vec<Gun>, Refusal> {
        let mut guns = Vec::new();
        let mut why_not = (
            0,
            Refusal::of(Code::NoWeapon, "it has no gun or mortar that fires that"),
        );
        for &entity in entities
            .iter()
            .filter(|it| world.catalog.is_gun(world.kind(**it)))
        {
            let range_m = world.state(entity).position.distance(at);
            let weapons = world
                .kind(entity)
                .weapons
                .iter()
                .zip(combat.rounds(world, entity));
            for (weapon, (fitted, rounds)) in weapons.enumerate() {
                let munition = &world.catalog[fitted.munition];
                let refusal = if !munition.is_indirect() || !load.is(fitted.munition, munition) {
                    continue;
                } else if !world.bodies[entity].damage.can_fire() {
                    (
                        1,
                        Refusal::of(Code::CannotFire, "its guns are too damaged to fire"),
                    )
                } else if rounds == 0 {
                    (
                        2,
                        Refusal::of(
                            Code::NoAmmunition,
                            format!("it has no {} left", munition.name),
                        ),
                    )
                } else if !(munition.min_range_m..=munition.range_m).contains(&range_m) {
                    let Munition {
                        name,
                        min_range_m,
                        range_m: most_m,
                        ..
                    } = munition;
                    let reason = format!(
                        "the target is {range_m:.0} m away, and {name} reaches from {min_range_m} to {most_m} m"
                    );
                    (3, Refusal::of(Code::OutOfRange, reason))
                } else {
                    guns.push(Gun {
                        entity,
                        weapon,
                        aim: at,
                    });
                    break;
                };
                why_not = std::cmp::max_by_key(why_not, refusal, |it| it.0);
            }
        }
        if guns.is_empty() {
            Err(why_not.1)
        } else {
            Ok(guns)
        }
    }

    /// Has guns fire so many rounds between them, in place of their other missions. Their aiming points
    /// lie side by side, as seen from `viewpoint`.
    pub(crate) fn fire(
        &mut self,
        world: &mut World,
        waiter: Option<Waiter>,
        (mut guns, rounds): (Vec<Gun>, Option<u32>),
        (viewpoint, delay_s): (DVec2, f64),
    ) -> Result<(), Refusal> {
        if self.missions.len() >= MISSIONS_MAX {
            return Err(Refusal::of(
                Code::Limit,
                "1000 fire missions can be under way",
            ));
        }
        let rounds = rounds.unwrap_or(ROUNDS_PER_GUN * guns.len() as u32);
        guns.truncate(rounds as usize);
        let (at, is_smoke) = (guns[0].aim, guns[0].munition(world).shell.smoke.is_some());
        let step = (at - viewpoint).normalize_or(DVec2::Y).perp() * SHEAF_M[usize::from(is_smoke)];
        let middle = (guns.len() - 1) as f64 / 2.0;
        for (place, gun) in guns.iter_mut().enumerate() {
            gun.aim = at + step * (place as f64 - middle);
        }
        for other in &mut self.missions {
            other
                .guns
                .retain(|old| guns.iter().all(|new| new.entity != old.entity));
        }
        let begins = world.now().plus_seconds(delay_s);
        self.missions.push(FireMission {
            waiter,
            at,
            is_smoke,
            guns,
            rounds,
            begins,
            lands: begins,
        });
        world.keep_ticking(Duty::Artillery, &mut self.is_ticking);
        Ok(())
    }

    /// Stops the mission that a behaviour no longer waits for.
    pub(crate) fn cancel(&mut self, waiter: Waiter) {
        self.missions
            .retain(|mission| mission.waiter != Some(waiter));
    }

    pub(crate) fn tick(&mut self, cx: &mut combat::Context, combat: &mut Combat) {
        self.is_ticking = false;
        self.missions.retain_mut(|mission| {
            let Some(outcome) = mission.advance(cx, combat) else {
                return true;
            };
            mission
                .waiter
                .inspect(|&waiter| cx.world.tell(waiter, outcome));
            false
        });
        if !self.missions.is_empty() {
            cx.world.keep_ticking(Duty::Artillery, &mut self.is_ticking);
        }
    }

    pub(crate) fn is_valid(
        &self,
        weapons: &dyn Fn(BlockId) -> usize,
        has_agent: &dyn Fn(BlockId) -> bool,
    ) -> bool {
        self.missions.iter().all(|mission| {
            let is_sane = |gun: &Gun| gun.weapon < weapons(gun.entity) && gun.aim.length() < 1e7;
            mission.guns.iter().all(is_sane) && mission.waiter.is_none_or(|it| has_agent(it.entity))
        })
    }
}

impl Gun {
    fn munition<'a>(&self, world: &'a World) -> &'a Munition {
        &world.catalog[world.kind(self.entity).weapons[self.weapon].munition]
    }
}

impl FireMission {
    /// Fires each gun that stands and is ready, and says how the mission has ended if it has.
    fn advance(&mut self, cx: &mut combat::Context, combat: &mut Combat) -> Option<OrderOutcome> {
        let (world, now) = (&*cx.world, cx.world.now());
        self.guns.retain(|gun| {
            let has_rounds = combat.rounds(world, gun.entity).nth(gun.weapon) > Some(0);
            let is_in_range =
                world.state(gun.entity).position.distance(self.at) <= gun.munition(world).range_m;
            has_rounds && is_in_range && world.bodies[gun.entity].damage.can_fire()
        });
        if self.waiter.is_none()
            && !self.is_smoke
            && let Some(gun) = self.guns.first()
            && calls::endangers(world, gun.entity, self.at)
        {
            self.guns.clear();
        }
        for gun in self.guns.clone() {
            if self.rounds > 0
                && now >= self.begins
                && cx.world.is_parked(gun.entity)
                && let Some(lands) = combat.fire_shell(cx, (gun.entity, gun.weapon), gun.aim)
            {
                (self.rounds, self.lands) = (self.rounds - 1, self.lands.max(lands));
                self.guns.sort_by_key(|other| other.entity == gun.entity);
            }
        }
        match self.rounds {
            _ if now <= self.lands => None,
            0 => Some(OrderOutcome::Completed),
            left if self.guns.is_empty() => {
                let reason = format!("no gun is able to fire the last {left} rounds");
                Some(OrderOutcome::failed(Code::NoAmmunition, reason))
            }
            _ => (now.seconds_since(self.lands) > PATIENCE_S).then(|| {
                OrderOutcome::failed(Code::CannotFire, "its guns have not stopped to fire")
            }),
        }
    }
}
