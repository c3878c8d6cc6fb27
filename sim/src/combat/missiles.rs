//! Missiles and bombs that fly as entities, from their Fire to their Detonation.

use cgf_executive::BlockId;
use cgf_pdu::EntityId;
use glam::{DVec2, DVec3};

use super::ballistics::{SPENT, acceleration_mps2, fall_s, lead_m, navigation_mps2};
use super::context::Context;
use super::decoys::{fly_decoys, look_at_decoys};
use super::shot::{Ending, announce};
use super::state::Combat;
use crate::catalog::{Munition, Seeker};
use crate::kernel::{Code, Purpose, Random, Refusal, UpdateSettings};
use crate::link::News;
use crate::messages::{DetonationResult, Duty, Shot};
use crate::motion::GRAVITY_MPS2;
use crate::world::{EntityView, MISSILES_MAX, Missile, Projectile, World};

/// How fast a missile leaves its rail, and the sine of its least elevation from the ground.
const RAIL_MPS: f64 = 50.0;
const LOFT: f64 = 0.15;
/// The cosine of the angle off its nose within which an aircraft can launch.
const BORESIGHT: f64 = 0.7;
/// A pass within this part of the target's length is a hit.
const HIT_SHARE: f64 = 0.35;
/// No missile or bomb flies longer.
const LIFE_S: f64 = 300.0;

/// Refuses a launch that the missile could not make good.
pub(super) fn check_envelope(
    world: &World,
    me: &EntityView,
    target: &EntityView,
    munition: &Munition,
) -> Result<(), &'static str> {
    let Some(guidance) = munition.guidance else {
        return Ok(());
    };
    let offset_m = target.foot - me.foot;
    let lead_m = lead_m(munition, offset_m, target.velocity_mps.extend(0.0));
    let is_dark = || {
        world
            .roster
            .by_id(me.id)
            .is_some_and(|entity| !world.radiates(entity))
    };
    if lead_m.is_none_or(|it| it.length() > munition.range_m) {
        Err("the target would be out of range before the missile got there")
    } else if me.airborne && offset_m.normalize_or_zero().dot(me.direction.extend(0.0)) < BORESIGHT
    {
        Err("the target is not ahead of it")
    } else if guidance.seeker == Seeker::SemiActive && is_dark() {
        Err("its missile needs its radar, which is off")
    } else if world.sky.missiles.len() >= MISSILES_MAX {
        Err("this node has 4096 missiles in flight")
    } else {
        Ok(())
    }
}

/// Whether a side already has a missile on its way to a target. Its gunners then wait for the result.
pub(super) fn is_engaged(world: &World, me: &EntityView, target: EntityId) -> bool {
    let mut missiles = world.sky.missiles.iter();
    missiles.any(|it| it.homes_on(target) && it.body.force.side() == me.side)
}

/// Sends a shot on its way as an entity.
pub(super) fn let_fly(cx: &mut Context, me: &EntityView, shot: Shot, random: &mut Random) {
    let (world, munition) = (&*cx.world, &cx.world.catalog[shot.munition]);
    let (own_mps, guidance) = (
        me.velocity_in_space_mps(world),
        munition.guidance.unwrap_or_default(),
    );
    let mut error_m = random.normal().extend(random.normal().x) * guidance.error;
    let velocity_mps = match EntityView::find(world, shot.target) {
        None => own_mps + error_m.with_z(0.0) / fall_s(shot.from.z - shot.to.z, own_mps.z).max(1.0),
        Some(_) if me.airborne => own_mps + me.direction.extend(0.0) * RAIL_MPS,
        Some(target) => {
            let offset_m = target.raised(0.5) - shot.from;
            let aim =
                lead_m(munition, offset_m, target.velocity_mps.extend(0.0)).unwrap_or(offset_m);
            let aim = aim.normalize_or(DVec3::Z);
            aim.with_z(aim.z.max(LOFT)).normalize() * RAIL_MPS
        }
    };
    error_m.z *= f64::from(shot.airborne);
    let (now, dis) = (world.now(), munition.dis);
    let body = Projectile {
        id: cx.world.roster.allocate(),
        force: me.side,
        dis,
        born: now,
        time: now,
        at: shot.from,
        velocity_mps,
        acceleration_mps2: DVec3::ZERO,
        sent: None,
    };
    announce(cx, &shot, body.id, velocity_mps);
    cx.world.sky.missiles.push(Missile {
        body,
        shot,
        error_m,
        lure: None,
        seen: Vec::new(),
        is_blind: guidance.seeker == Seeker::None,
    });
    keep_flying(cx.world);
}

pub(super) fn keep_flying(world: &mut World) {
    let mut is_ticking = world.sky.is_ticking;
    world.keep_ticking(Duty::Missiles, &mut is_ticking);
    world.sky.is_ticking = is_ticking;
}

impl Projectile {
    /// Moves it on to the present, and says by how many seconds.
    pub(super) fn advance(&mut self, world: &World) -> f64 {
        let t = world.now().seconds_since(self.time);
        self.at += (self.velocity_mps + self.acceleration_mps2 * (t / 2.0)) * t;
        self.velocity_mps += self.acceleration_mps2 * t;
        self.time = world.now();
        t
    }
}

impl Missile {
    /// Flies one step, and says how the flight has ended if it has.
    fn fly(&mut self, world: &mut World, seed: u64) -> Option<DetonationResult> {
        let (from, step_s) = (self.body.at, self.body.advance(world));
        let target = EntityView::find(world, self.shot.target);
        let guidance = world.catalog[self.shot.munition]
            .guidance
            .unwrap_or_default();
        let age_s = world.now().seconds_since(self.body.born);
        // The seeker is checked twice a second.
        if !self.is_blind && (2.0 * age_s).floor() != (2.0 * (age_s - step_s)).floor() {
            self.is_blind =
                target.is_none_or(|target| !self.is_lit(world, &target, guidance.seeker));
            if let Some(target) = target.filter(|_| self.lure.is_none()) {
                look_at_decoys(world, self, &target, seed);
            }
        }
        let (munition, body) = (&world.catalog[self.shot.munition], &mut self.body);
        let motion = target.map(|it| (it.raised(0.5), it.velocity_in_space_mps(world)));
        if let Some((target, (centre, target_mps))) = target.zip(motion) {
            // The fuse finds the nearest point of the step that is over.
            let (offset_m, relative_mps) = (centre - body.at, target_mps - body.velocity_mps);
            let ago_s = offset_m.dot(relative_mps) / relative_mps.length_squared().max(1.0);
            let miss_m = offset_m - relative_mps * ago_s;
            let hit_m = HIT_SHARE
                * world
                    .kind_of(target.id, target.dis)
                    .map_or(5.0, |it| it.length_m);
            let fuse_m = munition.blast_m * f64::from(munition.bursts_in_the_air());
            if (0.0..=2.0 * step_s).contains(&ago_s) && miss_m.length() < hit_m.max(fuse_m) {
                body.at = centre - miss_m;
                return Some(match miss_m.length() < hit_m {
                    true => DetonationResult::ENTITY_IMPACT,
                    false => DetonationResult::ENTITY_PROXIMATE,
                });
            }
        }
        let [was_m, is_m] = [from, body.at].map(|at| at.z - world.terrain.z_m([at.x, at.y]));
        if is_m <= 0.0 {
            body.at = from.lerp(body.at, was_m.max(0.0) / (was_m.max(0.0) - is_m).max(1e-9));
            return Some(DetonationResult::GROUND_IMPACT);
        } else if guidance.seeker == Seeker::None {
            body.acceleration_mps2 = DVec3::NEG_Z * GRAVITY_MPS2;
            return (age_s > LIFE_S).then_some(DetonationResult::NO_DETONATION);
        }
        let aim = self.lure.map(|at| (at, DVec3::ZERO));
        let aim = aim
            .or(motion.map(|(at, mps)| (at + self.error_m, mps)))
            .filter(|_| !self.is_blind);
        let aim = aim.map(|(at, mps)| (at - body.at, mps - body.velocity_mps));
        let is_closing =
            aim.is_some_and(|(offset_m, relative_mps)| offset_m.dot(relative_mps) < 0.0);
        let is_spent = body.velocity_mps.length() < SPENT * munition.speed_mps || age_s > LIFE_S;
        if age_s > guidance.boost && (is_spent || !is_closing) {
            // It destroys itself.
            return Some(DetonationResult::AIR_BURST);
        }
        let command = aim
            .filter(|_| is_closing)
            .map_or(DVec3::ZERO, |(offset_m, relative_mps)| {
                // Until the motor has brought it up to speed, the collision course is not yet the final one.
                let share = (age_s / guidance.boost).min(1.0);
                navigation_mps2(guidance.gain, offset_m, relative_mps) * share
            });
        body.acceleration_mps2 =
            acceleration_mps2((munition, &guidance), age_s, body.velocity_mps, command);
        None
    }

    /// Whether its seeker still has something to home on.
    fn is_lit(&self, world: &World, target: &EntityView, seeker: Seeker) -> bool {
        if seeker != Seeker::SemiActive {
            return true;
        }
        let shooter = world
            .roster
            .by_id(self.shot.shooter)
            .filter(|it| world.radiates(*it));
        shooter.is_some_and(|it| EntityView::local(world, it).is_in_radar_sight(world, target))
    }
}

impl Combat {
    /// Handles the tick that moves all projectiles on.
    pub(crate) fn fly_missiles(&mut self, cx: &mut Context, limits: &UpdateSettings) {
        cx.world.sky.is_ticking = false;
        fly_decoys(cx.world, cx.outbox, limits);
        for mut missile in std::mem::take(&mut cx.world.sky.missiles) {
            let Some(result) = missile.fly(cx.world, cx.sensing.seed) else {
                let guidance = cx.world.catalog[missile.shot.munition]
                    .guidance
                    .unwrap_or_default();
                let is_burning = guidance.seeker != Seeker::None
                    && cx.world.now().seconds_since(missile.body.born) < guidance.boost;
                missile
                    .body
                    .publish(cx.world, cx.outbox, News::Flying { limits, is_burning });
                cx.world.sky.missiles.push(missile);
                continue;
            };
            let Missile { mut body, shot, .. } = missile;
            let shot = Shot {
                // The side that is struck is the one that it flies at.
                from: body.at - body.velocity_mps,
                to: body.at,
                hits: result.is_hit(),
                airborne: result != DetonationResult::GROUND_IMPACT,
                ..shot
            };
            let ending = Ending {
                munition: body.id,
                velocity_mps: body.velocity_mps,
                result,
            };
            self.detonate(cx, &shot, Some(ending));
            body.publish(cx.world, cx.outbox, News::Gone);
            // The gunner has watched it, and may fire again.
            if let Some(shooter) = cx.world.roster.by_id(shot.shooter) {
                self.think_at(cx.world, shooter, cx.world.now());
            }
        }
        if !cx.world.sky.missiles.is_empty() || !cx.world.sky.decoys.is_empty() {
            keep_flying(cx.world);
        }
    }

    /// The index of an aircraft's first weapon that has bombs left.
    pub(crate) fn bomb_rack(&self, world: &World, entity: BlockId) -> Result<usize, Refusal> {
        self.check_armed(world, entity)?;
        let mut weapons = world
            .kind(entity)
            .weapons
            .iter()
            .zip(self.rounds(world, entity));
        let rack = weapons
            .position(|(weapon, rounds)| rounds > 0 && world.catalog[weapon.munition].is_bomb());
        rack.ok_or_else(|| Refusal::of(Code::NoAmmunition, "it has no bombs"))
    }

    /// Handles the message that an aircraft lets a bomb go.
    pub(super) fn release_bomb(&mut self, cx: &mut Context, entity: BlockId) {
        let (world, me) = (&*cx.world, EntityView::local(cx.world, entity));
        let can_drop = me.airborne && world.sky.missiles.len() < MISSILES_MAX;
        let Some(rack) = self.bomb_rack(world, entity).ok().filter(|_| can_drop) else {
            return;
        };
        self.gunner(entity).spent[rack] += 1;
        let ground = |at: DVec2| at.extend(world.terrain.z_m(at.into()));
        let seconds = fall_s(
            me.foot.z - ground(me.position()).z,
            me.velocity_in_space_mps(world).z,
        );
        let shot = Shot {
            shooter: me.id,
            target: EntityId::NONE,
            event: cx.outbox.next_event(),
            munition: world.kind(entity).weapons[rack].munition,
            rounds: 1,
            from: me.foot,
            to: ground(me.position() + me.velocity_mps * seconds),
            hits: false,
            airborne: false,
            order: None,
        };
        let mut random = Random::at(cx.sensing.seed, Purpose::Gunnery, me.id, world.now());
        let_fly(cx, &me, shot, &mut random);
        cx.sensing.hear(cx.world, &me, EntityId::NONE);
    }
}
