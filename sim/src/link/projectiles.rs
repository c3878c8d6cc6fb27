//! The Entity States of missiles, bombs and decoys.

use cgf_pdu::{Algorithm, Appearance, BodyAxes, EntityState, Kinematics, Pdu};
use glam::DVec3;

use super::Outbox;
use crate::kernel::UpdateSettings;
use crate::messages::Duty;
use crate::world::{Projectile, World};

/// A munition's trail of smoke is large, its motor is burning, and its power is on.
const BURNING: Appearance = Appearance(3 << 7 | 1 << 15 | 1 << 22);

/// A point and a velocity in the arena, made geocentric. A metre of the arena is longer at a height, so
/// the velocity is taken from a short step.
pub(crate) fn geocentric_motion(world: &World, at: DVec3, velocity_mps: DVec3) -> [DVec3; 2] {
    const STEP_S: f64 = 0.001;
    let place = |at: DVec3| DVec3::from(world.terrain.arena().to_geocentric(at.into()).0);
    [
        place(at),
        (place(at + velocity_mps * STEP_S) - place(at - velocity_mps * STEP_S)) / (2.0 * STEP_S),
    ]
}

/// Why a projectile is published.
#[derive(Clone, Copy)]
pub(crate) enum News<'a> {
    /// If others would be a threshold off before its next step, or it owes a heartbeat.
    Flying {
        limits: &'a UpdateSettings,
        is_burning: bool,
    },
    Frozen,
    Gone,
}

/// The rotation in a second of a body that points along its velocity.
fn spin_radps([_, velocity_mps, acceleration_mps2]: [DVec3; 3]) -> DVec3 {
    velocity_mps.cross(acceleration_mps2) / velocity_mps.length_squared().max(1.0)
}

impl Projectile {
    pub(crate) fn publish(&mut self, world: &World, outbox: &mut Outbox, news: News) {
        let lift_m =
            world.terrain.ground(self.at.truncate().into()).geoid_m + world.height_offset_m;
        let at = self.at + DVec3::Z * lift_m;
        let [position_m, velocity_mps] = geocentric_motion(world, at, self.velocity_mps);
        let (_, axes) = world.terrain.arena().to_geocentric(at.into());
        let mut motion = [
            position_m,
            velocity_mps,
            axes.to_geocentric(self.acceleration_mps2.into()).into(),
        ];
        let appearance = match news {
            News::Flying { limits, .. } if self.is_known(motion, limits) => return,
            News::Flying { is_burning, .. } => Appearance::default().with(BURNING, is_burning),
            News::Frozen => Appearance::FROZEN,
            News::Gone => Appearance::DEACTIVATED,
        };
        // Its wings are level.
        let forward = velocity_mps.normalize_or(axes.north.into());
        let right = forward.cross(axes.up.into()).normalize_or(axes.east.into());
        let body = [forward, right, forward.cross(right)];
        self.sent = Some((self.time, motion));
        if !matches!(news, News::Flying { .. }) {
            (motion[1], motion[2], self.sent) = (DVec3::ZERO, DVec3::ZERO, None);
        }
        let [forward, right, down] = body.map(Into::into);
        let state = EntityState {
            id: self.id,
            force: self.force,
            entity_type: self.dis,
            alternative_type: self.dis,
            kinematics: Kinematics {
                position_m: position_m.into(),
                velocity_mps: motion[1].as_vec3().into(),
                acceleration_mps2: motion[2].as_vec3().into(),
                angles_rad: BodyAxes {
                    forward,
                    right,
                    down,
                }
                .angles(),
                rates_radps: body.map(|axis| axis.dot(spin_radps(motion)) as f32),
                algorithm: Algorithm::RVW,
            },
            appearance,
            ..EntityState::default()
        };
        outbox.send(world, &Pdu::EntityState(state));
    }

    /// Whether the last PDU will still be within the thresholds at the next step. The attitude gets
    /// half of its threshold, as the roll that keeps the wings level is not compared.
    fn is_known(&self, now: [DVec3; 3], limits: &UpdateSettings) -> bool {
        /// A motor's flame goes out within this.
        const HEARTBEAT_S: f64 = 1.0;
        let Some((sent, then)) = self.sent else {
            return false;
        };
        let after = |[at, velocity, acceleration]: [DVec3; 3], t: f64| {
            at + (velocity + acceleration * (t / 2.0)) * t
        };
        let (step_s, age_s) = (Duty::Missiles.period_s(), self.time.seconds_since(sent));
        let nose = glam::DQuat::from_scaled_axis(spin_radps(then) * (age_s + step_s)) * then[1];
        age_s < HEARTBEAT_S.min(limits.heartbeat.as_secs_f64())
            && after(then, age_s + step_s).distance(after(now, step_s)) < limits.position_threshold
            && nose.angle_between(now[1] + now[2] * step_s)
                < limits.orientation_threshold.to_radians() / 2.0
    }
}

/// Tells others that all our projectiles are frozen, or gone.
pub(crate) fn publish_projectiles(world: &mut World, outbox: &mut Outbox, news: News) {
    let mut sky = std::mem::take(&mut world.sky);
    for body in sky
        .missiles
        .iter_mut()
        .map(|it| &mut it.body)
        .chain(&mut sky.decoys)
    {
        body.publish(world, outbox, news);
    }
    world.sky = sky;
}
