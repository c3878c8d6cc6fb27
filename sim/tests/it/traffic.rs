//! Hulls on routes keep clear of each other, and of everything else that moves.

use cgf_pdu::Pdu;

use crate::harness::{EQUATOR, Rig, obstacle, remote};

/// Gives each route, runs, and asserts that there is no collision.
#[track_caller]
fn set_off(rig: &mut Rig, trips: &[([f64; 2], [f64; 2])], seconds: f64) {
    for (index, ([x, y], _)) in trips.iter().enumerate() {
        rig.ask(&format!(
            "create V{index} {} {x},{y}",
            ["m1a1", "t72"][index / 2 % 2]
        ));
    }
    for (index, (_, [x, y])) in trips.iter().enumerate() {
        rig.ask(&format!("route V{index} {x},{y}"));
    }
    rig.run(seconds);
    assert_eq!(rig.events_of("collided"), Vec::<&serde_json::Value>::new());
}

/// The same, and asserts that all arrive at their goals.
#[track_caller]
fn drive(rig: &mut Rig, trips: &[([f64; 2], [f64; 2])], seconds: f64) {
    set_off(rig, trips, seconds);
    assert_eq!(
        rig.events_of("arrived").len(),
        trips.len(),
        "{:?}",
        rig.events_of("failed")
    );
    for (index, (_, [x, y])) in trips.iter().enumerate() {
        rig.expect(&format!("V{index}"), &[("x", *x), ("y", *y)], 0.05);
    }
}

/// Twenty a side, in blocks of four by five, each bound for the place of one on the other side.
fn swap(spacing_m: f64, shift_m: f64) -> Vec<([f64; 2], [f64; 2])> {
    let pair = |index: u32| {
        let (column, y) = (
            f64::from(index % 4) * spacing_m,
            4950.0 + f64::from(index / 4) * spacing_m,
        );
        let (west, east) = ([4600.0 + column, y + shift_m], [5330.0 + column, y]);
        [(west, east), (east, west)]
    };
    (0..20).flat_map(pair).collect()
}

/// A wall across the whole arena, with one gap.
fn crossing(width_m: f64, length_m: f64) -> Rig {
    let south = obstacle([5000.0, -50.0], [5000.0 + length_m, 5000.0]);
    let north = obstacle([5000.0, 5000.0 + width_m], [5000.0 + length_m, 10_050.0]);
    Rig::new(&format!("{EQUATOR}{south}{north}"))
}

#[test]
fn a_route_goes_round_a_parked_hull_from_any_distance() {
    for tenths in 82..125 {
        let mut rig = Rig::tank(&[
            &format!("create B m1a1 5000,{}", 5_000.0 + f64::from(tenths) / 10.0),
            "route A 5000,5200",
        ]);
        rig.run(120.0);
        assert_eq!(rig.end_of(1)["event"], "arrived", "{tenths}");
    }
}

#[test]
fn a_route_between_two_ways_that_are_both_blocked_fails() {
    let walls = [[0.0, 4_000.0], [4_008.0, 5_000.0], [5_008.0, 10_000.0]];
    let walls: String = walls
        .iter()
        .map(|it| obstacle([it[0], 5_000.0], [it[1], 5_020.0]))
        .collect();
    let mut rig = Rig::new(&format!("{EQUATOR}{walls}"));
    rig.tell(&[
        "create W t72 4004,5010",
        "create E t72 5004,5010",
        "create A t72 4400,4500",
        "route A 4400,5500",
    ]);
    rig.run(1_800.0);
    assert_eq!(rig.end_of(1)["code"], "blocked");
}

#[test]
fn forty_swap_sides_in_the_open() {
    drive(&mut Rig::new(EQUATOR), &swap(25.0, 0.0), 600.0);
}

#[test]
fn forty_swap_sides_through_a_gap() {
    let count = if std::env::var_os("CGF_TEST_FULL").is_some() {
        100
    } else {
        10
    };
    let has_locked = |seed: &usize| {
        let mut random = fastrand::Rng::with_seed(*seed as u64);
        let mut draw = |low: f64, high: f64| (low + (high - low) * random.f64()).round();
        let mut rig = crossing([7.0, 7.0, 12.0, 20.0, 40.0][seed % 5], draw(10.0, 100.0));
        set_off(
            &mut rig,
            &swap(draw(15.0, 30.0), draw(-200.0, 300.0)),
            900.0,
        );
        rig.events_of("arrived").len() < 40
    };
    let locked: Vec<_> = (0..count).filter(has_locked).collect();
    println!(
        "all forty arrive in {} of {count} starts",
        count - locked.len()
    );
    assert!(locked.len() <= (count / 20).max(1), "{locked:?}");
}

#[test]
fn twenty_four_cross_one_point_from_all_sides() {
    let trip = |index: u32| {
        let (sin, cos) = (f64::from(index) * 15.0).to_radians().sin_cos();
        [300.0, -300.0]
            .map(|range| [5000.0 + range * sin, 5000.0 + range * cos])
            .into()
    };
    drive(
        &mut Rig::new(EQUATOR),
        &(0..24).map(trip).collect::<Vec<_>>(),
        600.0,
    );
}

#[test]
fn a_row_parked_too_close_to_pivot_leaves_and_parks_again() {
    let trip = |index: u32| {
        let index = f64::from(index);
        (
            [5000.0 + 5.0 * index, 5000.0],
            [5400.0, 4800.0 + 11.0 * index],
        )
    };
    drive(
        &mut Rig::new(EQUATOR),
        &(0..6).map(trip).collect::<Vec<_>>(),
        400.0,
    );
}

#[test]
fn a_route_is_planned_again_round_a_hull_that_parks_on_it() {
    let mut rig = Rig::new(EQUATOR);
    rig.tell(&["create P m1a1 5000,5500", "create Q m1a1 5008,5500"]);
    drive(&mut rig, &[([5000.0, 5000.0], [5000.0, 6000.0])], 115.0);
}

#[test]
fn a_route_gives_way_to_a_remote_hull_from_ahead_or_from_the_side() {
    for (start, goal) in [
        ("5400,5000 heading 270", "4500,5000"),
        ("5000,4620", "5000,5400"),
    ] {
        let mut rig = Rig::new(EQUATOR);
        rig.tell(&[
            &format!("create A m1a1 {start}"),
            &format!("route A {goal}"),
        ]);
        for second in 0..30 {
            let time = f64::from(second) * 5.0;
            rig.hear(
                1.0 + time,
                Pdu::EntityState(remote(10.0 * time - 405.0, 10.0)),
            );
            rig.run(5.0);
        }
        assert!(rig.events_of("collided").is_empty(), "{start}");
        assert_eq!(rig.end_of(1)["event"], "arrived");
    }
}

#[test]
fn a_hull_waits_for_a_blocked_gap_to_clear_and_fails_if_it_never_does() {
    for (wait_s, end) in [(100.0, "arrived"), (500.0, "failed")] {
        let mut rig = crossing(8.0, 40.0);
        rig.tell(&[
            "create P t72 5020,5004 heading 90",
            "create A m1a1 4700,5000",
            "route A 5300,5100",
        ]);
        rig.run(wait_s);
        rig.ask("goto P 5500,5004");
        rig.run(120.0);
        assert!(rig.events_of("collided").is_empty());
        assert_eq!(rig.end_of(1)["event"], end);
        assert!(end == "arrived" || rig.end_of(1)["code"] == "blocked");
    }
}

#[test]
fn a_route_goes_round_a_hull_that_begins_to_spin_on_it() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let (x, y) = (5150.0 + 100.0 * random.f64(), 4996.0 + 8.0 * random.f64());
        let mut rig = Rig::new(EQUATOR);
        rig.ask("create A m1a1 5000,5000 heading 90");
        rig.ask("route A 5400,5000");
        rig.run(2.0);
        rig.ask(&format!("create B t72 {x},{y}"));
        rig.ask(&format!("turn B left {}", random.u8(5..30)));
        rig.run(120.0);
        assert_eq!(rig.events_of("collided").len(), 0, "B at {x},{y}");
        rig.expect("A", &[("x", 5400.0), ("y", 5000.0)], 0.05);
    }
}

#[test]
fn a_route_beside_a_hull_that_never_rests_still_ends() {
    let orders = [
        "create B m1a1 5008,5000",
        "turn B right 10",
        "route A 5000,6000",
    ];
    let mut rig = Rig::tank(&orders);
    crate::harness::finish(&mut rig, 2);
}
