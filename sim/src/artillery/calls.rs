//! An observer's call for fire: what it asks for, and which guns answer.

use cgf_executive::BlockId;
use glam::DVec2;

use super::{Artillery, Load};
use crate::catalog::{Damage, Roe};
use crate::combat::Combat;
use crate::events::EventData;
use crate::kernel::{Code, Purpose, Random, Refusal};
use crate::messages::{Contact, Source, are_enemies};
use crate::motion::Bounds;
use crate::radio::Nets;
use crate::sensing::Sensing;
use crate::text::values::rounded;
use crate::units::Units;
use crate::world::{EntityView, World};

/// High explosive is not fired this near to anyone who is no enemy.
const DANGER_CLOSE_M: f64 = 300.0;
/// From a call to the guns' having their orders.
const DELAY_S: f64 = 20.0;
/// A target that moves is reported where it will be after this long.
const LEAD_S: f64 = 55.0;
/// A sighting that is older than this is not fired on.
const FRESH_S: f64 = 20.0;
/// Enemies this near to each other are one target.
const TARGET_M: f64 = 150.0;
/// The most guns that answer one call.
const GUNS_MAX: usize = 8;

/// Whether a shell at a place would be near to anyone who is no enemy of an entity.
pub(super) fn endangers(world: &World, entity: BlockId, at: DVec2) -> bool {
    let side = world.roster[entity].force.side();
    let is_endangered = |other: EntityView| {
        (!are_enemies(side, other.side) || other.has_surrendered)
            && other.damage != Damage::Destroyed
            && !other.airborne
            && other.position().distance(at) < DANGER_CLOSE_M
    };
    let mut found = false;
    world
        .bodies
        .near(&Bounds::around(at, at, DANGER_CLOSE_M), |other| {
            found |= is_endangered(EntityView::local(world, other));
        });
    let tracks = world.tracker.near(
        world.geocentric_m(at),
        2.0 * DANGER_CLOSE_M,
        world.link_now(),
    );
    let tracks = tracks.into_iter().filter(|track| track.can_be_sensed());
    found
        || tracks
            .filter_map(|track| EntityView::remote(world, track))
            .any(is_endangered)
}

/// The place with the most enemies on the ground that an observer has fresh sightings of. It is not
/// near friends, and no guns are firing high explosive at it.
pub(crate) fn choose_target(
    world: &World,
    sensing: &Sensing,
    artillery: &Artillery,
    observer: BlockId,
) -> Option<DVec2> {
    let now = world.now();
    let is_fresh = |it: &&Contact| {
        !it.airborne && it.source != Source::Heard && now.seconds_since(it.time) < FRESH_S
    };
    let contacts = sensing.threats(world, observer).filter(is_fresh);
    let places: Vec<_> = contacts
        .map(|it| it.position(now) + it.velocity_mps * LEAD_S)
        .collect();
    let group = |at: &DVec2| {
        let near = || places.iter().filter(|other| other.distance(*at) < TARGET_M);
        (
            near().count(),
            near().sum::<DVec2>() / near().count() as f64,
        )
    };
    let mut groups: Vec<_> = places.iter().map(group).collect();
    groups.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let mut middles = groups.into_iter().map(|(_, at)| at);
    middles.find(|&at| !artillery.is_firing_at(at, false) && !endangers(world, observer, at))
}

impl Artillery {
    fn is_firing_at(&self, at: DVec2, is_smoke: bool) -> bool {
        let mut missions = self.missions.iter();
        missions.any(|it| it.is_smoke == is_smoke && it.at.distance(at) < TARGET_M)
    }

    /// The guns of an entity's side that can still fire.
    pub(crate) fn guns_of(&self, world: &World, entity: BlockId) -> impl Iterator<Item = BlockId> {
        let side = world.roster[entity].force.side();
        let guns = self.guns.iter().copied();
        guns.filter(move |&gun| {
            world.roster[gun].force.side() == side && world.bodies[gun].damage.can_fire()
        })
    }

    /// Calls for fire on a place. The nearest battery answers that stands, has no mission, may fire and
    /// hears the call. A battery of the observer's own force comes before any other.
    pub(crate) fn call(
        &mut self,
        world: &mut World,
        (sensing, combat, units): (&Sensing, &Combat, &Units),
        observer: BlockId,
        (at, load): (DVec2, Load),
    ) -> Result<(), Refusal> {
        let is_smoke = matches!(load, Load::Smoke);
        if !is_smoke && endangers(world, observer, at) {
            return Err(Refusal::of(
                Code::FriendInLine,
                "friends are too near to the target",
            ));
        } else if self.is_firing_at(at, is_smoke) {
            return Err(Refusal::of(Code::Busy, "guns are firing there already"));
        }
        let is_free = |gun: &BlockId| {
            let mut busy = self
                .missions
                .iter()
                .filter(|it| it.rounds > 0)
                .flat_map(|it| &it.guns);
            world.is_parked(*gun)
                && combat.roe(*gun) != Roe::Hold
                && busy.all(|it| it.entity != *gun)
        };
        let free: Vec<_> = self.guns_of(world, observer).filter(is_free).collect();
        let mut guns = Self::guns_for(world, combat, &free, (at, load))?;
        let top = |entity| {
            units
                .unit_of(entity)
                .and_then(|unit| units.chain(unit).pop())
        };
        guns.sort_by_cached_key(|gun| {
            let distance_m = world.state(gun.entity).position.distance(at);
            (top(gun.entity) != top(observer), distance_m as u64)
        });
        let mut random = Random::at(
            sensing.seed,
            Purpose::Radio,
            world.roster[observer].id,
            world.now(),
        );
        let mut hears =
            |gun: BlockId| gun == observer || Nets::carries(world, observer, gun, &mut random);
        let first = guns.iter().map(|gun| gun.entity).find(|gun| hears(*gun));
        let first = first.ok_or_else(|| Refusal::of(Code::LostContact, "no gun hears the call"))?;
        guns.retain(|gun| units.unit_of(gun.entity) == units.unit_of(first));
        guns.truncate(GUNS_MAX);
        let called = EventData::FireCalled {
            guns: guns
                .iter()
                .map(|gun| world.roster[gun.entity].name.to_string())
                .collect(),
            munition: guns[0].munition(world).name.clone(),
            x: rounded(at.x, 1),
            y: rounded(at.y, 1),
        };
        // One round from each gun makes a screen.
        let rounds = is_smoke.then_some(guns.len() as u32);
        self.fire(
            world,
            None,
            (guns, rounds),
            (world.state(observer).position, DELAY_S),
        )?;
        world.emit(observer, called);
        Ok(())
    }
}
