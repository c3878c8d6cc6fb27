//! Each movement command, against school kinematics. An m1a1 gains 2 m/s and loses up to 4 m/s a
//! second, and turns 30 degrees a second.

use std::f64::consts::PI;

use crate::harness::{EQUATOR, HILLS, Rig, obstacle, sampling};

#[test]
fn speed_comes_at_the_standard_acceleration() {
    let mut rig = Rig::tank(&["accel A 1", "speed A 36km/h"]);
    rig.run(15.0);
    rig.expect("A", &[("x", 5000.0), ("y", 5100.0), ("speed", 10.0)], 1e-3);
    assert_eq!(rig.end_of(2)["time"], 10.0);
}

#[test]
fn a_negative_speed_brakes_and_then_backs_up() {
    let mut rig = Rig::tank(&["speed A 8", "then speed A -2"]);
    // 16 m in 4 s, 8 m in 2 s, back 1 m in 1 s, and back 6 m in 3 s.
    rig.run(10.0);
    rig.expect(
        "A",
        &[("y", 5017.0), ("speed", -2.0), ("heading", 0.0)],
        1e-3,
    );
}

#[test]
fn the_type_limits_speed_and_turn() {
    let mut rig = Rig::tank(&["speed A 100", "turn A left 400"]);
    rig.run(13.0);
    rig.expect("A", &[("speed", 18.5), ("heading", 330.0)], 1e-3);
}

#[test]
fn a_steady_turn_is_a_circle() {
    let mut rig = Rig::tank(&["speed A 10", "then turn A right 10"]);
    rig.run(5.0 + 18.0);
    rig.expect(
        "A",
        &[
            ("x", 5000.0 + 360.0 / PI),
            ("y", 5025.0),
            ("heading", 180.0),
        ],
        1e-3,
    );
    rig.ask("turn A straight");
    rig.run(2.0);
    rig.expect("A", &[("y", 5005.0), ("heading", 180.0)], 1e-3);
}

#[test]
fn a_tank_at_rest_pivots_the_short_way() {
    let mut rig = Rig::tank(&["heading A 270"]);
    rig.run(1.0);
    rig.expect("A", &[("heading", 330.0)], 1e-3);
    rig.run(9.0);
    rig.expect(
        "A",
        &[("x", 5000.0), ("y", 5000.0), ("heading", 270.0)],
        0.0,
    );
    assert!((rig.end_of(1)["time"].as_f64().unwrap() - 3.0).abs() < 1e-5);
}

#[test]
fn goto_keeps_to_the_line_and_stops_on_the_point() {
    let mut rig = Rig::tank(&["goto A 5300,5000 speed 8"]);
    rig.run(60.0);
    rig.expect("A", &[("x", 5300.0), ("y", 5000.0), ("speed", 0.0)], 1e-3);
    assert!(
        rig.samples
            .iter()
            .all(|s| (s.y - 5000.0).abs() < 1e-3 && s.speed <= 8.0)
    );
    // A pivot of 3 s, 16 m in 4 s, 274 m at 8 m/s, and 10 m in 2.5 s.
    assert!((rig.end_of(1)["time"].as_f64().unwrap() - 43.75).abs() < 1e-3);
    assert_eq!(rig.end_of(1)["event"], "arrived");
}

#[test]
fn goto_through_passes_the_point_at_speed() {
    let mut rig = Rig::tank(&["goto A 5000,5125 through 10"]);
    rig.run(20.0);
    assert_eq!(rig.end_of(1)["time"], 15.0);
    rig.expect("A", &[("y", 5175.0), ("speed", 10.0)], 1e-3);
}

#[test]
fn goto_arrives_from_any_speed_at_any_bearing_and_distance() {
    let mut random = fastrand::Rng::with_seed(3);
    for case in 0..400 {
        let mut rig = Rig::new(EQUATOR);
        let (speed, accel) = (random.i32(-8..=18), [0.3, 1.0, 4.0][case % 3]);
        rig.tell(&["create A m1a1 5000,5000", &format!("speed A {speed}")]);
        rig.run(10.0);
        let shown = rig.ask("show A");
        let (range, bearing) = (
            0.02 * 30_000_f64.powf(random.f64()),
            random.f64() * 2.0 * PI,
        );
        let (x, y) = (
            5000.0 + range * bearing.sin(),
            shown["y"].as_f64().unwrap() + range * bearing.cos(),
        );
        let goto = format!(
            "goto A {x},{y} {} {}",
            ["speed", "through"][case % 2],
            random.u32(2..19)
        );
        rig.tell(&[&format!("accel A {accel}"), &goto]);
        rig.run(1_000.0);
        let shown = rig.ask("show A");
        assert!(
            shown["order"].is_null(),
            "{goto} from {speed} m/s at {accel}: {shown}"
        );
        let end = rig.end_of(3);
        let miss = (end["x"].as_f64().unwrap() - x).hypot(end["y"].as_f64().unwrap() - y);
        assert!(
            end["event"] == "arrived" && miss < 0.051,
            "{goto} from {speed} m/s at {accel}: {end}"
        );
    }
}

#[test]
fn the_turret_and_the_gun_slew_at_their_rates_within_their_limits() {
    let mut rig = Rig::tank(&["turret A 280", "gun A 45"]);
    rig.run(0.5);
    rig.expect("A", &[("turret", 340.0), ("gun", 12.5)], 1e-3);
    rig.run(2.0);
    rig.expect(
        "A",
        &[("turret", 280.0), ("gun", 20.0), ("heading", 0.0)],
        1e-3,
    );
    assert_eq!([&rig.end_of(1)["time"], &rig.end_of(2)["time"]], [2.0, 0.8]);
}

#[test]
fn a_scenario_type_takes_the_rest_from_its_model() {
    let leopard = "[[type]]\nname = \"leopard\"\nlike = \"M1A1\"\ndis = \"1.1.78.1.1.0.0\"\ntop_speed = \"72km/h\"\n";
    let mut rig = Rig::new(&format!("{EQUATOR}{leopard}"));
    rig.tell(&["create L Leopard 100,100", "speed L 50"]);
    rig.run(10.0);
    rig.expect("L", &[("speed", 20.0), ("y", 200.0)], 1e-3);
    assert_eq!(rig.states()[0].1.entity_type.to_string(), "1.1.78.1.1.0.0");
}

#[test]
fn a_route_goes_round_an_obstacle_and_through_its_via_points() {
    let wall = obstacle([5100.0, 4800.0], [5120.0, 5300.0]);
    let mut rig = Rig::with(&format!("{EQUATOR}{wall}"), sampling(0.1));
    rig.tell(&[
        "create A m1a1 5000,5000",
        "route A 5400,5000 via 5050,5200 5300,5200",
    ]);
    rig.run(200.0);
    assert_eq!(rig.end_of(1)["event"], "arrived");
    rig.expect("A", &[("x", 5400.0), ("y", 5000.0)], 0.05);
    for (x, y) in [(5050.0, 5200.0), (5300.0, 5200.0)] {
        // The corner is rounded, but the hull still passes over the point.
        assert!(rig.samples.iter().any(|s| (s.x - x).hypot(s.y - y) < 1.8));
    }
    let beside = rig
        .samples
        .iter()
        .filter(|s| (5098.0..5122.0).contains(&s.x));
    assert!(beside.map(|s| s.y).reduce(f64::min).unwrap() > 5301.8);
}

#[test]
fn a_route_to_walled_in_ground_fails_with_a_reason() {
    let walls = [
        obstacle([5200.0, 5200.0], [5400.0, 5210.0]),
        obstacle([5200.0, 5390.0], [5400.0, 5400.0]),
        obstacle([5200.0, 5200.0], [5210.0, 5400.0]),
        obstacle([5390.0, 5200.0], [5400.0, 5400.0]),
    ];
    let mut rig = Rig::new(&format!("{EQUATOR}{}", walls.concat()));
    rig.tell(&["create A m1a1 5000,5000", "route A 5300,5300"]);
    rig.run(10.0);
    assert_eq!(
        [&rig.end_of(1)["event"], &rig.end_of(1)["code"]],
        ["failed", "unreachable"]
    );
}

#[test]
fn a_hull_lies_on_the_slope_and_fails_on_one_too_steep() {
    let weak = "[[type]]\nname = \"weak\"\nlike = \"t72\"\nmax_slope = 2\n";
    let crowd = "[[crowd]]\nprefix = \"T\"\ntype = \"weak\"\ncount = 20\n";
    let mut rig = Rig::new(&format!("{HILLS}{weak}{crowd}"));
    let mut steepest: f64 = 0.0;
    for number in 1..=20 {
        rig.ask(&format!("speed T{number} -0.01"));
        rig.ask(&format!("speed T{number} 0.01"));
        let before = rig.ask(&format!("show T{number}"));
        rig.run(3.9);
        let after = rig.ask(&format!("show T{number}"));
        let change = |field: &str| after[field].as_f64().unwrap() - before[field].as_f64().unwrap();
        let (pitch, end) = (before["pitch"].as_f64().unwrap(), rig.end_of(2 * number));
        if pitch > 2.0 {
            assert_eq!(end["code"], "too_steep");
        } else {
            let grade = change("z") / change("x").hypot(change("y"));
            assert!(
                (grade.atan().to_degrees() - pitch).abs() < 0.3,
                "{before} {after}"
            );
        }
        steepest = steepest.max(pitch);
    }
    assert!(steepest > 2.0);
}

#[test]
fn a_route_goes_round_ground_that_is_too_steep_to_drive_straight_over() {
    let weak = "[[type]]\nname = \"weak\"\nlike = \"t72\"\nmax_slope = 8\n";
    let crowd = "[[crowd]]\nprefix = \"T\"\ntype = \"weak\"\ncount = 12\n";
    let [straight, routed] = ["goto", "route"].map(|verb| {
        let mut rig = Rig::new(&format!("{HILLS}{weak}{crowd}"));
        for number in 1..=12 {
            rig.ask(&format!("{verb} T{number} {},3000", 450 * number));
        }
        rig.run(2_500.0);
        rig
    });
    let saved = |order: &u64| {
        straight.end_of(*order)["code"] == "too_steep"
            && routed.end_of(*order)["event"] == "arrived"
    };
    assert!((1..=12).filter(saved).count() >= 2, "{:?}", routed.events);
    assert!(routed.events_of("stalled").is_empty());
}

#[test]
fn a_type_that_stops_at_once_still_turns_back_and_arrives() {
    let nimble = "[[type]]\nname = \"nimble\"\nlike = \"t72\"\nacceleration = 1e9\nbraking = 1e9\n";
    for order in ["goto", "route"] {
        let mut rig = Rig::new(&format!("{EQUATOR}{nimble}"));
        rig.tell(&["create A nimble 500,500", "speed A -2"]);
        rig.run(1.0);
        rig.ask(&format!("{order} A 600,700"));
        rig.run(60.0);
        assert_eq!(rig.end_of(2)["event"], "arrived");
        rig.expect("A", &[("x", 600.0), ("y", 700.0), ("speed", 0.0)], 0.05);
    }
}
