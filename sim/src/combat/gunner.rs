//! A gunner's cycle: pick a target, lay on it, fire, reload.

use std::ops::Range;

use cgf_executive::{BlockId, Time};
use cgf_pdu::EntityId;

use super::aim::{Solution, check_line};
use super::context::Context;
use super::missiles::is_engaged;
use super::shot::launch;
use super::state::Combat;
use crate::catalog::{Damage, Roe};
use crate::driving::Driving;
use crate::kernel::{Code, Purpose, Random, Refusal};
use crate::messages::{CombatMessage, Contact, OrderOutcome};
use crate::sensing::Sensing;
use crate::world::{EntityView, World};

/// How long a gunner takes to lay on a new target, slewing apart: at the least and at the most.
const LAYING_S: Range<f64> = 2.0..5.0;
/// A crew that has stood this long has taken its ranges.
const SETTLED_S: f64 = 60.0;
/// How often a gunner that has enemies in sight and no shot thinks again.
const REVIEW_S: f64 = 2.0;
/// A turret or a gun this near to its target is on it.
const LAID_RAD: f64 = 0.05;
/// The most targets whose line of fire is looked along at one time.
const TRIES_MAX: usize = 4;
/// A target is worth this part less for each other gun that is laid on it.
const SHARING: f64 = 0.6;
/// What is left of the chance to hit while near misses keep a crew's heads down.
const SUPPRESSED: f64 = 0.5;
/// What the chance to hit is multiplied by once a crew has taken the ranges in its sector.
const RANGE_CARD: f64 = 1.4;

impl Combat {
    /// Handles the message that an entity has news, an order to fire, or new rules.
    pub(crate) fn alert(
        &mut self,
        world: &mut World,
        driving: &Driving,
        sensing: &Sensing,
        entity: BlockId,
    ) {
        let is_ordered = driving.ordered_target(entity).is_some();
        let is_busy = self
            .gunners
            .get(entity)
            .is_some_and(|gunner| gunner.timer.is_some());
        if is_ordered || !is_busy && self.permitted(world, sensing, entity).next().is_some() {
            self.think_at(world, entity, world.now());
        }
    }

    pub(super) fn think_at(&mut self, world: &mut World, entity: BlockId, due: Time) {
        let timer = world.send_at(entity, due, CombatMessage::Aim);
        let old = self.gunner(entity).timer.replace(timer);
        old.map(|timer| world.executive.cancel(timer));
    }

    /// The enemies in sight that an entity's rules of engagement let it fire at.
    fn permitted<'a>(
        &self,
        world: &World,
        sensing: &'a Sensing,
        entity: BlockId,
    ) -> impl Iterator<Item = &'a Contact> + use<'a> {
        let (now, is_armed) = (world.now(), !world.kind(entity).weapons.is_empty());
        let roe = if is_armed {
            self.roe(entity)
        } else {
            Roe::Hold
        };
        let side = world.roster[entity].force.side();
        sensing.contacts(entity, now).filter(move |contact| {
            contact.threatens(side)
                && contact.is_in_sight(now)
                && (roe == Roe::Free || roe == Roe::Return && contact.attacker)
        })
    }

    /// Handles the message that a gunner's time has come.
    pub(crate) fn aim(&mut self, cx: &mut Context, entity: BlockId) {
        self.gunner(entity).timer = None;
        let (now, me) = (cx.world.now(), EntityView::local(cx.world, entity));
        let ordered = cx.driving.ordered_target(entity);
        let choice = match ordered.map(|id| self.obey(cx.world, entity, &me, id)) {
            None => self.pick(cx.world, cx.sensing, entity, &me),
            Some(Ok(choice)) => Some(choice),
            Some(Err(refusal)) => {
                cx.driving.end_fire(
                    cx.world,
                    entity,
                    &OrderOutcome::failed(refusal.code, refusal.reason),
                );
                None
            }
        };
        let Some((target, solution)) = choice else {
            return self.stand_by(cx.world, cx.driving, cx.sensing, entity);
        };

        let mut random = Random::at(cx.sensing.seed, Purpose::Gunnery, me.id, now);
        let gunner = self.gunner(entity);
        let laid = match gunner.target {
            Some((id, laid)) if id == target.id => laid,
            _ => now.plus_seconds(
                random.between(LAYING_S.start, LAYING_S.end) * readiness(cx.world, entity),
            ),
        };
        gunner.target = Some((target.id, laid));
        let ready = laid.max(gunner.loaded[solution.weapon]);
        let is_shown = shows_weapon(cx.world, entity, solution.weapon);
        self.take_stance(cx.world, cx.sensing, entity, is_shown);
        let ready = ready.max(lay(cx.world, cx.driving, entity, &me, &target));
        if ready > now {
            return self.think_at(cx.world, entity, ready);
        }

        let has_ranges = self.watched_s(entity, me.position(), now) > Some(SETTLED_S);
        let (is_suppressed, gunner) = (self.is_suppressed(entity, now), self.gunner(entity));
        let weapon = cx.world.kind(entity).weapons[solution.weapon];
        let left = weapon.rounds - gunner.spent[solution.weapon];
        let rounds = u32::from(cx.world.catalog[weapon.munition].burst).min(left);
        let reload_s = weapon.reload.as_secs_f64() * random.between(1.0, 1.2);
        gunner.spent[solution.weapon] += rounds;
        gunner.loaded[solution.weapon] = now.plus_seconds(reload_s);
        let skill = gunner.skill.unwrap_or(1.0)
            * if is_suppressed { SUPPRESSED } else { 1.0 }
            * if has_ranges { RANGE_CARD } else { 1.0 };
        let flight_s = launch(
            cx,
            &me,
            &target,
            weapon.munition,
            rounds as u16,
            skill,
            &mut random,
        );
        cx.sensing.hear(cx.world, &me, target.id);
        // The gunner watches the shot land before it fires again.
        self.think_at(cx.world, entity, now.plus_seconds(flight_s + REVIEW_S));
        if ordered.is_some() {
            cx.driving
                .end_fire(cx.world, entity, &OrderOutcome::Completed);
        }
    }

    /// The shot that an order asks for.
    fn obey(
        &self,
        world: &World,
        entity: BlockId,
        me: &EntityView,
        id: EntityId,
    ) -> Result<(EntityView, Solution), Refusal> {
        self.check_armed(world, entity)?;
        let target = EntityView::find(world, id);
        let target = target.ok_or_else(|| Refusal::of(Code::NoSuchEntity, "the target is gone"))?;
        let solution = self.solve(world, entity, me, &target)?;
        let munition = world.kind(entity).weapons[solution.weapon].munition;
        check_line(world, me, &target, &world.catalog[munition])?;
        Ok((target, solution))
    }

    /// The best shot at the enemies in sight. A gunner keeps to the target that it has, and
    /// otherwise prefers one that few others on its net are laying on.
    fn pick(
        &self,
        world: &World,
        sensing: &Sensing,
        entity: BlockId,
        me: &EntityView,
    ) -> Option<(EntityView, Solution)> {
        self.check_armed(world, entity).ok()?;
        let present = self.gunners[entity].target.map(|(id, _)| id);
        let rate = |contact: &Contact| {
            let target = EntityView::find(world, contact.id)
                .filter(|target| target.damage != Damage::Destroyed)
                .filter(|target| !target.is_spared && !target.is_hidden)?;
            let solution = self.solve(world, entity, me, &target).ok()?;
            let munition = &world.catalog[world.kind(entity).weapons[solution.weapon].munition];
            if munition.guidance.is_some() && is_engaged(world, me, target.id) {
                return None;
            }
            let salt = Time::from_micros(target.id.entity.into());
            let leaning = Random::at(sensing.seed, Purpose::Choice, me.id, salt).between(0.8, 1.0);
            let danger = if target.damage.can_fire() { 1.0 } else { 0.3 };
            let habit = if present == Some(target.id) { 2.0 } else { 1.0 };
            let shared = 1.0 + SHARING * self.guns_laid_on(sensing, entity, contact) as f64;
            Some((
                solution.worth * leaning * danger * habit / shared,
                target,
                solution,
            ))
        };
        let mut rated: Vec<_> = self
            .permitted(world, sensing, entity)
            .filter_map(rate)
            .collect();
        rated.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));
        let best = rated
            .into_iter()
            .take(TRIES_MAX)
            .find(|(_, target, solution)| {
                let munition = world.kind(entity).weapons[solution.weapon].munition;
                check_line(world, me, target, &world.catalog[munition]).is_ok()
            });
        best.map(|(_, target, solution)| (target, solution))
    }

    /// A gunner with no shot keeps watching any enemy in sight, or else faces the front again.
    fn stand_by(
        &mut self,
        world: &mut World,
        driving: &Driving,
        sensing: &Sensing,
        entity: BlockId,
    ) {
        let had_target = self.gunner(entity).target.take().is_some();
        self.take_stance(world, sensing, entity, false);
        let can_fire = self.check_armed(world, entity).is_ok();
        if can_fire && self.permitted(world, sensing, entity).next().is_some() {
            self.think_at(world, entity, world.now().plus_seconds(REVIEW_S));
        }
        let is_driving = world.bodies[entity].activity.travels();
        if had_target
            && can_fire
            && is_driving
            && world.kind(entity).has_turret()
            && !driving.is_slewing(entity)
        {
            world.slew_turret(entity, 0.0);
            world.slew_gun(entity, 0.0);
        }
    }
}

/// Whether a weapon shows that it is about to fire: a person's is brought up, and a launcher is raised.
fn shows_weapon(world: &World, entity: BlockId, weapon: usize) -> bool {
    let kind = world.kind(entity);
    kind.is_person() || world.catalog[kind.weapons[weapon].munition].is_guided()
}

/// What the time to lay is multiplied by: it is long on the move, and short from a settled position.
fn readiness(world: &World, entity: BlockId) -> f64 {
    let activity = &world.bodies[entity].activity;
    match activity.is_rest() {
        true if world.now().seconds_since(activity.start) > SETTLED_S => 0.5,
        true => 1.0,
        false => 2.0,
    }
}

/// Slews the turret and the gun towards a target, and says when to look whether they are on it.
fn lay(
    world: &mut World,
    driving: &Driving,
    entity: BlockId,
    me: &EntityView,
    target: &EntityView,
) -> Time {
    let now = world.now();
    if !world.kind(entity).has_turret() {
        return now;
    } else if driving.is_slewing(entity) {
        return now.plus_seconds(REVIEW_S);
    }
    let (pose, course) = (world.pose(entity), target.raised(0.5) - me.raised(0.8));
    let azimuth_rad = pose.state.turn_to_rad(course.truncate());
    let (body, kind) = (&world.bodies[entity], world.kind(entity));
    let elevation_rad = libm::asin(course.normalize_or_zero().dot(pose.up).clamp(-1.0, 1.0));
    let elevation_rad = elevation_rad.clamp(kind.gun_min_rad, kind.gun_max_rad);
    if libm::cos(azimuth_rad - body.turret.value_at(now)) > libm::cos(LAID_RAD)
        && (elevation_rad - body.gun.value_at(now)).abs() < LAID_RAD
    {
        return now;
    }
    let raised = world.slew_gun(entity, elevation_rad);
    let turned = world.slew_turret(entity, azimuth_rad);
    raised.max(turned).max(now.plus_seconds(0.05))
}
