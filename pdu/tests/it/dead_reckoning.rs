//! The nine algorithms, against the vectors of Towers and Hines (1994).

use cgf_pdu::{Algorithm, Implausible, Kinematics};

use crate::harness::{assert_near, degrees, tank};

fn start(algorithm: u8) -> Kinematics {
    let sign: f32 = if algorithm <= 5 { 1.0 } else { -1.0 };
    Kinematics {
        position_m: [-6_378_137.0, -5.0, -10.0].map(|value| value * f64::from(sign)),
        velocity_mps: [30.0, 35.0, 40.0],
        acceleration_mps2: [-80.0, -85.0, -90.0],
        angles_rad: [15.0, 20.0, 25.0].map(f32::to_radians),
        rates_radps: [60.0, 65.0, 70.0].map(|rate| (rate * sign).to_radians()),
        algorithm: Algorithm(algorithm),
    }
}

#[test]
fn each_algorithm_gives_the_published_result() {
    let (fixed, world, body) = (
        [15.0, 20.0, 25.0],
        [64.32, 14.84, 72.50],
        [-23.07, -8.68, -10.86],
    );
    for (algorithm, position_m, angles_deg) in [
        (0, [-6_378_137.0, -5.0, -10.0], fixed),
        (1, [-6_378_137.0, -5.0, -10.0], fixed),
        (2, [-6_378_122.0, 12.5, 10.0], fixed),
        (3, [-6_378_122.0, 12.5, 10.0], world),
        (4, [-6_378_132.0, 1.88, -1.25], world),
        (5, [-6_378_132.0, 1.88, -1.25], fixed),
        (6, [6_378_157.13, 18.06, 28.85], fixed),
        (7, [6_378_156.77, 18.75, 28.74], body),
        (8, [6_378_144.03, 10.46, 18.32], body),
        (9, [6_378_144.46, 9.62, 18.47], fixed),
        (200, [6_378_137.0, 5.0, 10.0], fixed),
    ] {
        let later = start(algorithm).after(0.5);
        assert_near(later.position_m, position_m, 0.011);
        assert_near(degrees(later.angles_rad), angles_deg, 0.011);
    }
}

#[test]
fn velocity_is_the_slope_of_position_and_two_steps_equal_one() {
    for motion in (1..=9).map(start) {
        let (before, after) = (motion.position_after(0.499), motion.position_after(0.501));
        let slope = [0, 1, 2].map(|axis| (after[axis] - before[axis]) / 0.002);
        assert_near(motion.velocity_after(0.5), slope, 1e-3);
        assert_near(
            motion.after(0.2).position_after(0.3),
            motion.position_after(0.5),
            1e-4,
        );
    }
}

#[test]
fn a_slow_turn_in_body_axes_follows_its_circle() {
    for rate in [1e-7_f32, 9e-4, 1.1e-3, 0.1] {
        let motion = Kinematics {
            velocity_mps: [10.0, 0.0, 0.0],
            rates_radps: [0.0, 0.0, rate],
            algorithm: Algorithm::RVB,
            ..Default::default()
        };
        let (radius_m, turn) = (10.0 / f64::from(rate), f64::from(rate) * 10.0);
        let circle = [
            radius_m * turn.sin(),
            2.0 * radius_m * (turn / 2.0).sin().powi(2),
            0.0,
        ];
        assert_near(motion.position_after(10.0), circle, 1e-7);
    }
}

#[test]
fn an_impossible_state_is_named() {
    let good = tank().kinematics;
    let at = |position_m| Kinematics { position_m, ..good }.check();
    assert_eq!(good.check(), Ok(()));
    assert_eq!(at([42_164_000.0, 0.0, 0.0]), Ok(()));
    assert_eq!(at([0.0, 0.0, 6_356_752.0 - 11_000.0]), Ok(()));
    assert_eq!(
        at([f64::NAN, 0.0, 7e6]),
        Err(Implausible::NotFinite("location"))
    );
    assert_eq!(at([0.0; 3]), Err(Implausible::Unset));
    assert_eq!(at([50.01, 11.55, 412.0]), Err(Implausible::Degrees));
    assert_eq!(at([1200.0, 800.0, 0.0]), Err(Implausible::InsideEarth));
    assert_eq!(
        at([1e300, 0.0, 0.0]),
        Err(Implausible::TooLarge("location"))
    );
    let spinning = Kinematics {
        angles_rad: [f32::INFINITY; 3],
        ..good
    };
    assert_eq!(spinning.check(), Err(Implausible::NotFinite("orientation")));
}

#[test]
fn a_pivot_is_motion_and_a_fix_is_small() {
    let pivot = Kinematics {
        rates_radps: [0.0, 0.0, 0.2],
        algorithm: Algorithm::RPW,
        ..Default::default()
    };
    assert!(!pivot.is_stationary());
    assert!(
        Kinematics {
            algorithm: Algorithm::FPW,
            ..pivot
        }
        .is_stationary()
    );
    assert_eq!(size_of::<Kinematics>(), 80);
}
