//! What other nodes were last told about an entity, and how far that is from the truth.
//!
//! The comparison is made in the arena's axes, so that only a PDU that is sent pays for a
//! conversion to geocentric ones.

use std::f64::consts::{PI, TAU};

use cgf_executive::Time;
use cgf_pdu::{Algorithm, Appearance};
use glam::{DVec2, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::truth::Truth;
use crate::kernel::UpdateSettings;
use crate::motion::{DUST, Pose, seconds_to_close};

const EARTH_RADIUS_M: f64 = 6_371_000.0;
/// An aircraft that turns or climbs is looked at this often at least.
const FORESIGHT_S: f64 = 2.0;

/// The last PDU as a receiver extrapolates it: rates that its algorithm ignores are zero. As in
/// the PDU, most numbers have single precision.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Fix {
    /// Link time.
    pub(super) sent: Time,
    pub(super) appearance: Appearance,
    position_m: DVec3,
    velocity_mps: Vec3,
    acceleration_mps2: Vec3,
    forward: Vec3,
    up: Vec3,
    yaw_radps: f32,
    /// Whether it turns about the vertical, and not about `up`.
    #[serde(default)]
    is_flying: bool,
    turret_rad: f64,
    turret_radps: f32,
    gun_rad: f32,
    #[serde(default)]
    gun_radps: f32,
}

impl Fix {
    pub(super) fn new(truth: &Truth, algorithm: Algorithm, sent: Time) -> Self {
        let pose = &truth.pose;
        let accelerates = algorithm == Algorithm::RVW;
        let rotates = accelerates || algorithm == Algorithm::RPW;
        // A receiver's straight line rises above the curved ground.
        let rise_mps2 = DVec3::Z * (pose.velocity_mps.length_squared() / EARTH_RADIUS_M);
        Self {
            sent,
            appearance: truth.appearance,
            position_m: pose.position_m(),
            velocity_mps: pose.velocity_mps.as_vec3(),
            acceleration_mps2: (pose.acceleration_mps2 * f64::from(accelerates) + rise_mps2)
                .as_vec3(),
            forward: pose.forward.as_vec3(),
            up: pose.up.as_vec3(),
            yaw_radps: pose.yaw_radps as f32 * f32::from(rotates),
            is_flying: pose.is_flying(),
            turret_rad: truth.turret_rad,
            turret_radps: truth.turret_radps as f32,
            gun_rad: truth.gun_rad as f32,
            gun_radps: truth.gun_radps as f32,
        }
    }

    /// When the fix was sent, and its position, velocity and acceleration.
    pub(super) fn motion(&self) -> (Time, [DVec3; 3]) {
        (
            self.sent,
            [
                self.position_m,
                self.velocity_mps.into(),
                self.acceleration_mps2.into(),
            ],
        )
    }

    /// How long it must be before a threshold can be passed, provided that the entity keeps its
    /// activity and the plane under it. `None` if one has been passed.
    pub(super) fn safe_for_s(
        &self,
        truth: &Truth,
        now: Time,
        limits: &UpdateSettings,
    ) -> Option<f64> {
        let (pose, t) = (&truth.pose, now.seconds_since(self.sent));
        let limit_rad = limits.orientation_threshold.to_radians();
        let [velocity_mps, acceleration_mps2] =
            [self.velocity_mps, self.acceleration_mps2].map(DVec3::from);
        let [yaw_radps, turret_radps, gun_rad, gun_radps] = [
            self.yaw_radps,
            self.turret_radps,
            self.gun_rad,
            self.gun_radps,
        ]
        .map(f64::from);
        let position_m = self.position_m + (velocity_mps + acceleration_mps2 * (t / 2.0)) * t;
        // Such an aircraft is published before it passes a threshold, and not at the first look after.
        let [early_m, early_rad] = truth.swing_radps.map_or([0.0; 2], |swing_radps| {
            let drift_mps = (velocity_mps + acceleration_mps2 * t).distance(pose.velocity_mps);
            let period_s = limits.period.as_secs_f64();
            [
                (drift_mps * period_s).min(0.5 * limits.position_threshold),
                (swing_radps * period_s).clamp(0.5 * limit_rad, 0.99 * limit_rad),
            ]
        });
        let spare_m = limits.position_threshold - early_m - position_m.distance(pose.position_m());
        let spare_rad = limit_rad - early_rad - self.angle_to_rad(pose, t);
        let turret_rad = truth.turret_rad - self.turret_rad - turret_radps * t;
        let turret_rad = match turret_rad.abs() {
            small if small <= PI => small,
            large => ((large + PI) % TAU - PI).abs(),
        };
        // Some receivers extrapolate the gun, and others do not.
        let gun_rad = truth.gun_rad - gun_rad;
        let gun_rad = gun_rad.abs().max((gun_rad - gun_radps * t).abs());
        let spare_part_rad = limit_rad - turret_rad.max(gun_rad);
        // Dust is not worth a PDU of its own. It follows the speed, whose changes are published anyway.
        let looks_other = (self.appearance.0 ^ truth.appearance.0) & !DUST.0 != 0;
        if looks_other || spare_m.min(spare_rad).min(spare_part_rad) < 0.0 {
            return None;
        }
        let drift_mps = (velocity_mps + acceleration_mps2 * t).distance(pose.velocity_mps);
        let drift_mps2 = acceleration_mps2.distance(pose.acceleration_mps2);
        // An aircraft's turns and climbs are long, so their drift is bounded for a little way ahead.
        if let Some(swing_radps) = truth
            .swing_radps
            .filter(|_| pose.is_flying() && [truth.turret_radps, truth.gun_radps] == [0.0; 2])
        {
            let jerk_mps3 = 2.0 * pose.acceleration_mps2.length() * pose.yaw_radps.abs();
            let safe_s = seconds_to_close(
                spare_m,
                drift_mps,
                drift_mps2 + jerk_mps3 * FORESIGHT_S / 3.0,
            )
            .min(spare_rad / (swing_radps + (yaw_radps - pose.yaw_radps).abs() + 1e-9))
            .min(truth.steady_s)
            .min(if truth.climbs || pose.yaw_radps != 0.0 {
                FORESIGHT_S
            } else {
                f64::MAX
            });
            return Some((safe_s - limits.period.as_secs_f64()).max(0.0));
        }
        // A turn on the move, a slew or a climb is short, and is simply watched.
        let pivots = [pose.velocity_mps, pose.acceleration_mps2] == [DVec3::ZERO; 2];
        let curving_radps = pose.yaw_radps * f64::from(!pivots);
        if truth.climbs || [curving_radps, truth.turret_radps, truth.gun_radps] != [0.0; 3] {
            return Some(0.0);
        }
        // On a slope, a pivot's rate of yaw varies by the square of the gradient at most.
        let wobble_radps = pose.yaw_radps.abs() * pose.ground.steepest_grade().powi(2);
        let spin_radps = (self.up.as_dvec3() * yaw_radps).distance(pose.up * pose.yaw_radps);
        let turning_s = spare_rad / (spin_radps + wobble_radps);
        let slewing_s = spare_part_rad / turret_radps.abs().max(gun_radps.abs());
        Some(
            seconds_to_close(spare_m, drift_mps, drift_mps2)
                .min(turning_s)
                .min(slewing_s),
        )
    }

    /// The angle of the one rotation between the extrapolated axes and the true ones.
    fn angle_to_rad(&self, pose: &Pose, t: f64) -> f64 {
        let (mut forward, mut up) = (self.forward.as_dvec3(), self.up.as_dvec3());
        if self.yaw_radps != 0.0 {
            let (sin, cos) = libm::sincos(f64::from(self.yaw_radps) * t);
            if self.is_flying {
                let turn = DVec2::new(cos, -sin);
                [forward, up] = [forward, up].map(|it| turn.rotate(it.truncate()).extend(it.z));
            } else {
                forward = forward * cos + forward.cross(up) * sin;
            }
        }
        // By the chords between the axes, which unlike their cosines keep a small angle exact.
        let squares = forward.distance_squared(pose.forward)
            + forward.cross(up).distance_squared(pose.right())
            + up.distance_squared(pose.up);
        2.0 * libm::asin((squares / 8.0).sqrt().min(1.0))
    }
}
