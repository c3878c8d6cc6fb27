//! Rounds that nobody aims at an entity: a gun's shell, and a mine.

use cgf_executive::{BlockId, Time};
use cgf_pdu::EntityId;
use glam::{DVec2, DVec3};

use super::context::Context;
use super::shot::fire;
use super::state::Combat;
use crate::catalog::MunitionIndex;
use crate::kernel::{Purpose, Random};
use crate::messages::Shot;
use crate::world::{EntityView, World};

/// A turret and a gun this near to their angles are laid.
const LAID_RAD: f64 = 0.02;

impl Combat {
    /// Lays a gun on a place, and fires one round if it is laid and loaded. Gives the time of the impact.
    pub(crate) fn fire_shell(
        &mut self,
        cx: &mut Context,
        (entity, weapon): (BlockId, usize),
        aim: DVec2,
    ) -> Option<Time> {
        let (now, me) = (cx.world.now(), EntityView::local(cx.world, entity));
        let fitted = cx.world.kind(entity).weapons[weapon];
        let (shell, course) = (cx.world.catalog[fitted.munition].shell, aim - me.position());
        let is_laid = lay(cx.world, entity, course, shell.elevation_deg.to_radians());
        let gunner = self.gunner(entity);
        if !is_laid || now < gunner.loaded[weapon] {
            return None;
        }
        let mut random = Random::at(cx.sensing.seed, Purpose::Gunnery, me.id, now);
        gunner.spent[weapon] += 1;
        let reload_s = fitted.reload.as_secs_f64() * random.between(1.0, 1.2);
        gunner.loaded[weapon] = now.plus_seconds(reload_s);
        let at = aim + course.rotate(random.normal() * DVec2::new(1.0, 0.5) * shell.dispersion);
        let shot = Shot {
            shooter: me.id,
            target: EntityId::NONE,
            event: cx.outbox.next_event(),
            munition: fitted.munition,
            rounds: 1,
            from: me.raised(0.8),
            to: at.extend(cx.world.terrain.z_m(at.into())),
            hits: false,
            airborne: false,
            order: None,
        };
        let flight_s = shell.flight_s(at.distance(me.position()));
        fire(cx, shot, flight_s);
        cx.sensing.hear(cx.world, &me, EntityId::NONE);
        Some(now.plus_seconds(flight_s))
    }

    /// Sets off a mine under one of our entities. It has a Detonation, and no Fire.
    pub(crate) fn set_off_mine(
        &mut self,
        cx: &mut Context,
        entity: BlockId,
        munition: MunitionIndex,
    ) {
        let victim = EntityView::local(cx.world, entity);
        let shot = Shot {
            shooter: cx.outbox.link.node(),
            target: victim.id,
            event: cx.outbox.next_event(),
            munition,
            rounds: 1,
            from: victim.foot - DVec3::Z,
            to: victim.foot,
            hits: true,
            airborne: false,
            order: None,
        };
        self.apply_impact(cx, &shot);
    }
}

/// Slews a turret along a course and raises its gun, and says whether both are there.
fn lay(world: &mut World, entity: BlockId, course: DVec2, elevation_rad: f64) -> bool {
    let (now, body, kind) = (world.now(), &world.bodies[entity], world.kind(entity));
    let azimuth_rad = world.state(entity).turn_to_rad(course);
    let is_laid = !kind.has_turret()
        || libm::cos(azimuth_rad - body.turret.value_at(now)) > libm::cos(LAID_RAD)
            && (elevation_rad.min(kind.gun_max_rad) - body.gun.value_at(now)).abs() < LAID_RAD;
    if !is_laid {
        world.slew_turret(entity, azimuth_rad);
        world.slew_gun(entity, elevation_rad);
    }
    is_laid
}
