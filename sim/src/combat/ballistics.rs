//! The kinematics of missiles and bombs.

use glam::DVec3;

use crate::catalog::{Guidance, Munition};
use crate::motion::GRAVITY_MPS2;

/// Drag halves a missile's speed over its range. Below this part of its full speed it is spent.
pub(super) const SPENT: f64 = 0.4;
/// Its mean speed on a long flight, as a part of its full speed.
const MEAN: f64 = 0.7;
/// The deceleration that goes with each unit of sideways acceleration.
const INDUCED_DRAG: f64 = 0.15;

/// Proportional navigation: the gain, times the closing speed, times the rate of the sight line. The
/// arguments are the target's place and velocity as the missile has them.
pub(super) fn navigation_mps2(gain: f64, offset_m: DVec3, relative_mps: DVec3) -> DVec3 {
    let sight = offset_m.normalize_or_zero();
    let sight_radps = offset_m.cross(relative_mps) / offset_m.length_squared().max(1e-6);
    gain * -relative_mps.dot(sight) * sight_radps.cross(sight)
}

/// What a missile's fins, its motor, the air and gravity make of a commanded acceleration.
pub(super) fn acceleration_mps2(
    (munition, guidance): (&Munition, &Guidance),
    age_s: f64,
    velocity_mps: DVec3,
    command_mps2: DVec3,
) -> DVec3 {
    let (nose, speed_mps) = (velocity_mps.normalize_or(DVec3::Z), velocity_mps.length());
    let (gravity, share) = (DVec3::NEG_Z * GRAVITY_MPS2, speed_mps / munition.speed_mps);
    let is_burning = age_s < guidance.boost;
    // The fins need speed, but the motor can be steered too.
    let grip = if is_burning {
        share.max(0.3)
    } else {
        share * share
    };
    let lift = (command_mps2 - gravity).reject_from_normalized(nose);
    let lift = lift.clamp_length_max(guidance.load * GRAVITY_MPS2 * grip.min(1.0));
    let along_mps2 = match is_burning {
        true => (munition.speed_mps - speed_mps) / (guidance.boost - age_s).max(0.05),
        false => {
            -speed_mps * speed_mps * std::f64::consts::LN_2 / munition.range_m
                - INDUCED_DRAG * lift.length()
        }
    };
    // However short its range, drag does not turn it round.
    gravity + lift + nose * along_mps2.max(-5.0 * speed_mps)
}

/// The flight to where a missile would meet a target that goes straight on, if it ever would.
pub(super) fn lead_m(munition: &Munition, offset_m: DVec3, target_mps: DVec3) -> Option<DVec3> {
    let a = (MEAN * munition.speed_mps).powi(2) - target_mps.length_squared();
    let b = offset_m.dot(target_mps);
    let seconds = offset_m.length_squared() / ((b * b + a * offset_m.length_squared()).sqrt() - b);
    (seconds > 0.0 && seconds.is_finite()).then(|| offset_m + target_mps * seconds)
}

/// How long a bomb takes to fall so far, if it is let go at this rate of climb.
pub(crate) fn fall_s(height_m: f64, climb_mps: f64) -> f64 {
    (climb_mps + (climb_mps * climb_mps + 2.0 * GRAVITY_MPS2 * height_m.max(0.0)).sqrt())
        / GRAVITY_MPS2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_is_zero_on_a_collision_course() {
        let offset_m = DVec3::new(3_000.0, -4_000.0, 1_200.0);
        assert!(navigation_mps2(4.0, offset_m, offset_m * -0.1).length() < 1e-9);
    }

    /// Zarchan's closed form for a steady target.
    #[test]
    fn the_rate_of_the_sight_line_falls_as_the_range_to_the_power_of_the_gain_less_two() {
        for gain in [3.0, 4.0, 5.0] {
            let (mut offset_m, mut relative_mps) =
                (DVec3::X * 10_000.0, DVec3::new(-1_000.0, 20.0, 10.0));
            let rate = |offset: DVec3, relative: DVec3| {
                offset.cross(relative).length() / offset.length_squared()
            };
            let first = rate(offset_m, relative_mps);
            while offset_m.length() > 2_500.0 {
                relative_mps -= navigation_mps2(gain, offset_m, relative_mps) * 0.001;
                offset_m += relative_mps * 0.001;
            }
            let ratio = rate(offset_m, relative_mps) / first / 0.25_f64.powf(gain - 2.0);
            assert!((ratio - 1.0).abs() < 0.01, "{gain}: {ratio}");
        }
    }
}
