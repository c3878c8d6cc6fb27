//! What a crew does between shots: it scans its sector, and near misses keep its heads down.

use cgf_executive::{BlockId, Time};
use glam::DVec2;

use super::aim::FUTILE;
use super::state::Combat;
use crate::catalog::Aspect;
use crate::driving::Driving;
use crate::kernel::{Purpose, Random};
use crate::messages::Contact;
use crate::motion::{Posture, Stance};
use crate::sensing::Sensing;
use crate::world::World;

/// A turret sweeps to between these angles from the middle of its sector, to each side in turn.
const SWEEP_RAD: (f64, f64) = (0.2, 0.7);
/// The speed of a sweep, which is slow enough to search at.
const SWEEP_RADPS: f64 = 0.25;

impl Combat {
    /// Gives a gunner the place to scan towards. With none, it scans ahead while the hull moves.
    pub(crate) fn set_sector(&mut self, entity: BlockId, sector: Option<DVec2>) {
        if sector.is_some() || self.gunners.get(entity).is_some() {
            self.gunner(entity).sector = sector;
        }
    }

    /// A person lies down under fire, and kneels to shoot or to watch a sector or a known enemy.
    pub(super) fn take_stance(
        &self,
        world: &mut World,
        sensing: &Sensing,
        entity: BlockId,
        is_presenting: bool,
    ) {
        let has_sector = self
            .gunners
            .get(entity)
            .is_some_and(|it| it.sector.is_some());
        let posture = if !world.kind(entity).is_person() {
            Posture::Upright
        } else if sensing.is_under_fire(entity, world.now()) {
            Posture::Prone
        } else if is_presenting || has_sector || sensing.threats(world, entity).next().is_some() {
            Posture::Kneeling
        } else {
            Posture::Upright
        };
        world.bodies.set_stance(
            entity,
            Stance {
                is_presenting,
                posture,
            },
        );
    }

    /// How long a crew has been watching a sector from about where it is.
    pub(super) fn watched_s(&self, entity: BlockId, here: DVec2, now: Time) -> Option<f64> {
        const SAME_PLACE_M: f64 = 10.0;
        let (place, since) = self.gunners.get(entity)?.range_card?;
        (place.distance(here) < SAME_PLACE_M).then(|| now.seconds_since(since))
    }

    /// Handles the message that it is time for a crew to look about: a turret begins its next sweep.
    pub(super) fn sweep(
        &mut self,
        world: &mut World,
        driving: &Driving,
        sensing: &Sensing,
        entity: BlockId,
    ) {
        if world.kind(entity).is_person() {
            return self.take_stance(world, sensing, entity, self.is_engaging(entity));
        }
        let (now, state) = (world.now(), world.state(entity));
        let sector = self.gunners.get(entity).and_then(|gunner| gunner.sector);
        if sector.is_some() && self.watched_s(entity, state.position, now).is_none() {
            self.gunner(entity).range_card = Some((state.position, now));
        }
        let is_parked = sector.is_none() && state.speed_mps == 0.0;
        let turret_rad = world.bodies[entity].turret.value_at(now);
        if is_parked && (turret_rad == 0.0 || sensing.threats(world, entity).next().is_some())
            || self.is_engaging(entity)
            || driving.holds_turret(entity)
            || world.catalog.is_gun(world.kind(entity))
            || self.check_armed(world, entity).is_err()
        {
            return;
        } else if is_parked {
            world.slew_turret(entity, 0.0);
            return;
        }
        let middle_rad = sector.map_or(0.0, |at| state.turn_to_rad(at - state.position));
        let off_rad = turret_rad - middle_rad;
        let mut random = Random::at(sensing.seed, Purpose::Sweep, world.roster[entity].id, now);
        let to_rad = random
            .between(SWEEP_RAD.0, SWEEP_RAD.1)
            .copysign(-libm::sin(off_rad));
        // A turret that is far off its sector comes round at full speed.
        let is_near = libm::cos(off_rad) > libm::cos(2.0 * SWEEP_RAD.1);
        let rate_radps = if is_near { SWEEP_RADPS } else { f64::MAX };
        world.slew_turret_at(entity, middle_rad + to_rad, rate_radps);
    }

    /// Notes a round that has hit an entity or nearly so.
    pub(super) fn suppress(&mut self, world: &mut World, sensing: &Sensing, entity: BlockId) {
        let until = world.now().plus_seconds(world.kind(entity).suppression_s());
        self.gunner(entity).suppressed = Some(until);
        self.take_stance(
            world,
            sensing,
            entity,
            world.bodies[entity].stance.is_presenting,
        );
    }

    pub(super) fn is_suppressed(&self, entity: BlockId, now: Time) -> bool {
        let until = self
            .gunners
            .get(entity)
            .and_then(|gunner| gunner.suppressed);
        until.is_some_and(|until| now < until)
    }

    /// How many other gunners on an entity's radio net are laying on a contact.
    pub(super) fn guns_laid_on(
        &self,
        sensing: &Sensing,
        entity: BlockId,
        contact: &Contact,
    ) -> usize {
        let others = sensing
            .nets
            .stations(entity)
            .iter()
            .filter(|it| **it != entity);
        let targets = others.filter_map(|other| self.gunners.get(*other)?.target);
        targets.filter(|(id, _)| *id == contact.id).count()
    }

    /// Whether an entity has a weapon with rounds that can harm a contact from some side. A contact
    /// that has not been identified is given the benefit of the doubt.
    pub(crate) fn can_harm(&self, world: &World, entity: BlockId, contact: &Contact) -> bool {
        let kind = contact
            .identity
            .and_then(|(_, dis)| world.kind_of(contact.id, dis));
        let mut weapons = world
            .kind(entity)
            .weapons
            .iter()
            .zip(self.rounds(world, entity));
        self.check_armed(world, entity).is_ok()
            && weapons.any(|(weapon, rounds)| {
                let munition = &world.catalog[weapon.munition];
                let harm = |keys| munition.chances(keys, Aspect::Side).iter().sum::<f64>();
                rounds > 0
                    && munition.against.holds(contact.airborne)
                    && kind.is_none_or(|kind| harm(&kind.target_keys) >= FUTILE)
            })
    }
}
