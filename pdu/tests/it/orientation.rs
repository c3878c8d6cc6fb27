//! Euler angles against the local horizon.

use cgf_pdu::BodyAxes;

use crate::harness::{assert_near, attitude, degrees, horizon};

/// Koks, DSTO-TN-0640.
#[test]
fn the_published_aircraft_over_adelaide() {
    let place = horizon(-34.9, 138.5);
    let angles = BodyAxes::from_attitude(attitude([135.0, 20.0, 30.0]), place).angles();
    assert_near(degrees(angles), [-122.97, 47.79, -29.67], 0.006);
    let back = BodyAxes::from_angles(angles).attitude(place);
    let back_deg = [back.heading_rad, back.pitch_rad, back.roll_rad].map(f64::to_degrees);
    assert_near(back_deg, [135.0, 20.0, 30.0], 1e-4);
}

#[test]
fn the_singularities_lose_nothing() {
    let north = BodyAxes::from_attitude(attitude([0.0; 3]), horizon(0.0, 0.0));
    assert!((degrees(north.angles())[1] + 90.0).abs() < 1e-5);

    for lat_deg in [0.0, 1e-9, 1e-5, -1e-3, 90.0, -90.0] {
        for lon_deg in [0.0, 37.0, 180.0, -180.0] {
            for wanted in [
                [0.0, 0.0, 0.0],
                [180.0, 0.0, 10.0],
                [40.0, 90.0, 0.0],
                [300.0, -90.0, 0.0],
            ] {
                let place = horizon(lat_deg, lon_deg);
                let sent = BodyAxes::from_attitude(attitude(wanted), place).angles();
                let seen = BodyAxes::from_angles(sent).attitude(place);
                let seen_deg =
                    [seen.heading_rad, seen.pitch_rad, seen.roll_rad].map(f64::to_degrees);
                assert_near(seen_deg, wanted, 1e-3);
            }
        }
    }
}

#[test]
fn the_angle_between_two_orientations() {
    let at = |heading_deg| {
        BodyAxes::from_attitude(attitude([heading_deg, 0.0, 0.0]), horizon(50.0, 11.0))
    };
    for turn_deg in [0.0, 0.001, 3.0, 170.0] {
        assert!(
            (at(359.0).angle_to_rad(&at(359.0 + turn_deg)).to_degrees() - turn_deg).abs() < 1e-9
        );
    }
}
