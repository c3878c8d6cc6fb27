//! How aircraft move.

use super::{FLAT, GRAVITY_MPS2, events, offset, order, place, run, second, table};
use crate::harness::Folder;
use crate::runs::{IMPORTED, Run, import_area, population};

#[test]
fn a_turn_has_the_radius_that_its_bank_and_speed_give() {
    for (bank, speed_mps) in [(60.0_f64, 200.0), (30.0, 120.0), (75.0, 350.0)] {
        let kind = format!(
            "[[type]]\nname = 'jet'\nlike = 'f16c'\ncruise_speed = {speed_mps}\nflight = {{ bank = {bank} }}\n"
        );
        let jet = table("J", "jet", [50_000.0; 2], 0.0, "");
        let run = run(&[FLAT, &kind, &jet, &order(0, "turn J right 90")], 140.0);
        let xs = || run.tracks["J"].iter().map(|fix| fix.x);
        let radius_m = (xs().fold(0.0, f64::max) - xs().fold(f64::MAX, f64::min)) / 2.0;
        let expected_m = speed_mps * speed_mps / (GRAVITY_MPS2 * bank.to_radians().tan());
        println!("a bank of {bank} at {speed_mps} m/s: {radius_m:.0} m, against {expected_m:.0} m");
        assert!((radius_m / expected_m - 1.0).abs() < 0.003);
    }
}

#[test]
#[ignore = "needs the third-party data in CGF_TEST_DATA"]
fn an_airliner_holds_its_level_over_mountains_and_a_lower_one_hits_them() {
    let folder = Folder::new();
    import_area(&folder, "andorra");
    let scenario = [
        IMPORTED,
        "[[type]]\nname = 'low'\nlike = 'b737'\naltitude = 1700\n",
        &table("Air", "b737", [1_000.0, 9_000.0], 90.0, ""),
        &table("Low", "low", [7_000.0, 4_000.0], 60.0, ""),
        &table("Jet", "f16c", [1_000.0, 12_000.0], 90.0, ""),
        &order(0, "fly Air 60000,9000"),
        &order(0, "goto Low 29000,20000"),
        &order(0, "fly Jet 29000,12000 altitude 300 speed 150"),
    ];
    let run = Run::of(&folder, &scenario.concat(), 200.0);
    let air = &run.tracks["Air"];
    assert!(air.iter().all(|fix| (fix.z - 10_000.0).abs() < 0.01));
    assert!(air[200].x > 45_000.0, "it flies on beyond the edge");
    let low = &run.tracks["Low"][second(&run, "Low", "crashed") + 1..];
    assert!(low.iter().all(|fix| fix.speed == 0.0) && events(&run, "Low", "destroyed").len() == 1);
    // A jet that keeps above the ground follows it.
    let heights = run.tracks["Jet"][80..170].iter().map(|fix| fix.z);
    let (lowest_m, highest_m) =
        heights.fold((f64::MAX, 0.0), |(low, high), z| (z.min(low), z.max(high)));
    assert!(
        highest_m - lowest_m > 200.0
            && highest_m < 3_400.0
            && events(&run, "Jet", "crashed").is_empty()
    );
}

#[test]
fn a_wreck_falls_along_its_path() {
    let jet = table("J", "f16c", [10_000.0, 50_000.0], 90.0, "");
    let run = run(
        &[
            FLAT,
            &jet,
            &order(0, "goto J 90000,50000"),
            &order(60, "damage J destroyed"),
        ],
        200.0,
    );
    let (track, down_s) = (&run.tracks["J"], second(&run, "J", "crashed"));
    // With no air it would take 38 s from 7,000 m.
    assert!((38..70).contains(&(down_s - 60)), "{down_s}");
    assert!((5_000.0..12_000.0).contains(&(track[200].x - track[60].x)));
    assert_eq!(
        (track[200].y, track[200].z, track[200].speed),
        (50_000.0, 0.0, 0.0)
    );
    assert!(
        track
            .windows(2)
            .all(|pair| (pair[1].speed - pair[0].speed).abs() < 3.1 || pair[1].z == 0.0)
    );
}

#[test]
fn a_flight_plan_has_a_height_and_a_speed_for_each_leg_within_the_types_limits() {
    let plan =
        "fly A 70000,50000 altitude 8000 msl speed 200 70000,120000 altitude 9500 msl speed 240";
    let run = run(
        &[
            FLAT,
            &table("A", "b737", [10_000.0, 50_000.0], 90.0, ""),
            &order(0, plan),
        ],
        620.0,
    );
    let (track, end) = (&run.tracks["A"], second(&run, "A", "arrived"));
    assert_eq!(
        [
            track[220].z,
            track[220].speed,
            track[end].z,
            track[end].speed
        ],
        [8_000.0, 200.0, 9_500.0, 240.0]
    );
    assert!(
        track
            .iter()
            .all(|fix| (fix.x - 70_000.0).hypot(fix.y - 50_000.0) > 1_500.0),
        "it turns before the corner"
    );
    for three in track.windows(3) {
        let [first_mps, second_mps] = [three[1].z - three[0].z, three[2].z - three[1].z];
        assert!(first_mps.abs() < 12.01 && (second_mps - first_mps).abs() < 1.01);
    }
}

#[test]
fn aircraft_take_off_and_land_at_a_point_from_any_side() {
    let (mut random, mut worst_m) = (fastrand::Rng::with_seed(1), 0.0_f64);
    for nth in 0..population(6, 60) {
        let (kind, reach_m, seconds) = [
            ("f16c", 30_000.0, 900.0),
            ("b737", 40_000.0, 2_000.0),
            ("quadcopter", 1_500.0, 300.0),
        ][nth % 3];
        let field = offset([150_000.0; 2], 360.0 * random.f64(), reach_m * random.f64());
        let aircraft = table(
            "A",
            kind,
            [150_000.0; 2],
            360.0 * random.f64(),
            "landed = true",
        );
        let landing = order(
            20 + random.u32(60..160),
            &format!("land A {}", place(field)),
        );
        let run = run(
            &[FLAT, &aircraft, &order(20, "takeoff A"), &landing],
            seconds,
        );
        let (track, down_s) = (&run.tracks["A"], second(&run, "A", "landed"));
        assert_eq!((track[20].z, track[20].speed), (0.0, 0.0));
        assert!(
            track[80].z > 50.0 && run.trouble().is_empty(),
            "{nth}: {:?}",
            run.trouble()
        );
        let miss_m = (track[down_s].x - field[0]).hypot(track[down_s].y - field[1]);
        worst_m = worst_m.max(miss_m);
        assert!(
            miss_m < if kind == "quadcopter" { 3.0 } else { 500.0 },
            "{nth}: {miss_m}"
        );
        assert_eq!(track[second(&run, "A", "arrived") + 1].speed, 0.0);
    }
    println!("the furthest touchdown is {worst_m:.0} m from its point");
}

#[test]
fn fighters_keep_formation_and_follow_another_aircraft_at_its_height() {
    let run = run(
        &[
            FLAT,
            &table("P", "f16c-pair", [20_000.0; 2], 0.0, ""),
            &table("E", "f16c-pair", [20_000.0, 200_000.0], 0.0, ""),
            &table("One", "f16c", [50_000.0, 215_000.0], 270.0, ""),
            &table("Air", "b737", [30_000.0, 210_000.0], 90.0, ""),
            &order(0, "task P move 80000,40000"),
            &order(0, "goto Air 290000,200000"),
            &order(0, "task E follow Air"),
            &order(0, "task One follow Air"),
        ],
        400.0,
    );
    let at = |name: &str, second: usize| run.tracks[name][second];
    // An echelon's station is 500 m to the right and 500 m behind.
    assert!((at("P-1", 200).distance_m(&at("P-2", 200)) - 707.0).abs() < 60.0);
    assert!(run.arrival_s(1).is_some(), "{:?}", run.trouble());
    for (name, station_m) in [("E-1", 707.0), ("E-2", 1_414.0), ("One", 212.0)] {
        let (fix, leader) = (at(name, 400), at("Air", 400));
        assert!(
            (fix.distance_m(&leader) - station_m).abs() < 30.0 && (fix.z - leader.z).abs() < 1.0,
            "{name} {fix:?} {leader:?}"
        );
    }
}

#[test]
fn a_users_aircraft_with_no_flight_table_still_keeps_above_the_ground() {
    let ground = "seed = 3\n[terrain]\nkind = 'generated'\nsize = 6000\n[[type]]\nname = 'f16c'\nlike = 'rq7'\n";
    let (own, level) = (
        table("Own", "f16c", [500.0; 2], 45.0, ""),
        table("Level", "rq7", [500.0; 2], 45.0, ""),
    );
    let orders = [
        order(0, "goto Own 5500,5500"),
        order(0, "goto Level 5500,5500"),
        order(0, "altitude Level 1000 msl"),
    ];
    let run = run(&[ground, &own, &level, &orders.concat()], 150.0);
    assert_eq!(run.tracks["Own"][0].speed, 28.0);
    assert!(
        run.tracks["Own"][60..]
            .iter()
            .any(|fix| (fix.z - run.tracks["Own"][60].z).abs() > 20.0)
    );
    assert!(
        run.tracks["Level"][60..]
            .iter()
            .all(|fix| (fix.z - 1_000.0).abs() <= 2.0)
    );
}

#[test]
fn a_fixed_wing_reaches_a_point_that_is_inside_its_turning_circle() {
    let (mut parts, start) = (FLAT.to_owned(), [150_000.0; 2]);
    for number in 0..24 {
        let (name, kind) = (format!("J{number}"), ["b737", "f16c"][number % 2]);
        let to = offset(
            start,
            15.0 * number as f64 + 7.0,
            700.0 + 400.0 * number as f64,
        );
        parts += &table(&name, kind, start, 0.0, "");
        parts += &order(0, &format!("fly {name} {}", place(to)));
    }
    // An airliner takes 316 s for a full circle.
    let run = run(&[&parts], 450.0);
    assert_eq!(events(&run, "J", "arrived").len(), 24);
}
