//! Minefields, ditches, smoke and riders on the wire.

use std::f32::consts::FRAC_PI_2;

use serde_json::Value;

use super::packing::{Pack, SITE};
use super::{Exercise, entity};
use crate::harness::{Folder, eventually};
use crate::wire::distance_m;

const SPEED: &str = "--speed 30 --duration 1h --events events";

/// The start of an object of the other simulator's.
fn object(force: u8) -> Pack {
    Pack::default()
        .shorts(&[SITE, 1, 7, 0, 0, 0, 1])
        .bytes(&[force])
}

/// Drives a tank east across x = 1500, and tells what it finds and whether it arrives.
fn drive_across(folder: &Folder, exercise: Exercise) -> Vec<String> {
    let order = exercise.node.ask("route Tank 2000,1000")["order"].clone();
    exercise.node.ctl(&format!("wait {order}"));
    exercise.node.stop();
    let lines = folder.read("events");
    let events = lines
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let own = events.filter(|it| {
        it["entity"] == "Tank"
            && ["found", "collided", "arrived"].contains(&it["event"].as_str().unwrap())
    });
    own.map(|it| it["event"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn another_simulators_minefield_is_obeyed() {
    for (force, general, expected) in [
        (2, 100, "found"),
        (1, 100, "arrived"),
        (2, 1 << 11, "arrived"),
    ] {
        let folder = Folder::new();
        let exercise = Exercise::start(&folder, &entity("Tank", "m1a1", [1_000.0; 2], ""), SPEED);
        let head = object(force)
            .bytes(&[0, 0, 1, 1, 2])
            .longs(&[60_000 << 16])
            .shorts(&[general, 4, 0, 0, 0, 0]);
        let corners = [
            [1_400.0, 700.0],
            [1_600.0, 700.0],
            [1_600.0, 1_300.0],
            [1_400.0, 1_300.0],
        ];
        exercise.send(&[corners
            .iter()
            .fold(head, |pack, at| pack.world(exercise.at(*at, 0.0)))
            .pdu(45)]);
        assert_eq!(
            drive_across(&folder, exercise)[0],
            expected,
            "{force} {general}"
        );
    }
}

#[test]
fn another_simulators_ditch_is_found_and_driven_round() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, &entity("Tank", "m1a1", [1_000.0; 2], ""), SPEED);
    let head = object(2).bytes(&[1]).shorts(&[0; 4]).bytes(&[1, 1, 1, 0]);
    // On the equator at the prime meridian, north is the geocentric z axis.
    let segment = head
        .bytes(&[1, 0])
        .shorts(&[100, 0, 0])
        .world(exercise.at([1_500.0, 700.0], 0.0));
    let segment = segment.floats(&[0.0, -FRAC_PI_2, 0.0, 600.0, 4.0, 0.0, 2.0, 0.0]);
    exercise.send(&[segment.pdu(44)]);
    assert_eq!(drive_across(&folder, exercise), ["found", "arrived"]);
}

#[test]
fn our_minefields_obstacles_and_smoke_are_published_and_withdrawn() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, &entity("Tank", "m1a1", [1_000.0; 2], ""), "");
    exercise
        .node
        .ask("minefield North 3000,3000 3200,3500 force opposing");
    let field = exercise.expect(45, |_| true);
    assert_eq!(
        (field.0.len(), field.0[3], field.0[26], &field.0[28..31]),
        (144, 9, 2, &[0, 1, 1][..])
    );
    // Ten hectares, at a hundred mines each.
    assert_eq!([field.short(32), field.short(38)], [1_000, 4]);
    assert!(distance_m(field.world(96), exercise.at([3_200.0, 3_500.0], 0.0)) < 1.0);
    exercise.node.ask("remove North");
    exercise.expect(45, |it| it.short(36) & 1 << 11 != 0);

    exercise.node.ask("obstacle Ditch 5000,3000 5010,3400");
    let ditch = exercise.expect(44, |_| true);
    assert_eq!(
        (ditch.0.len(), ditch.0[27], &ditch.0[36..39]),
        (40 + 4 * 64, 4, &[1, 1, 1][..])
    );
    assert!((ditch.float(40 + 64 + 44) - 400.0).abs() < 0.1);

    exercise.node.ask("smoke Tank");
    let cloud = exercise.expect(41, |it| it.float(64) > 15.0);
    assert_eq!(
        (cloud.0.len(), cloud.0[18], cloud.long(32)),
        (72, 4, 851_968)
    );
    assert!((15.0..45.0).contains(&distance_m(cloud.world(40), exercise.at([1_000.0; 2], 0.0))));
    exercise.node.ask("reset");
    exercise.expect(41, |it| it.0[27] & 1 == 1);
}

#[test]
fn another_simulators_smoke_hides_our_entities_from_each_other() {
    let folder = Folder::new();
    let tables = entity("Tank", "m1a1", [2_000.0, 1_000.0], "")
        + &entity("Red", "ural", [1_000.0; 2], "force = 'opposing'");
    let exercise = Exercise::start(&folder, &tables, "--speed 5");
    let sees = |wanted: bool| {
        eventually("the sight to change", || {
            (exercise.node.ask("contacts Tank")[0]["in_sight"] == wanted).then_some(())
        });
    };
    let cloud = |status| {
        let head = Pack::default()
            .shorts(&[SITE, 1, 9])
            .kind("4.2.0.1")
            .bytes(&[0, status])
            .shorts(&[1, 0]);
        let sphere = head
            .longs(&[851_968])
            .shorts(&[320, 0])
            .world(exercise.at([1_500.0, 1_000.0], 0.0));
        sphere.floats(&[60.0, 0.0]).pdu(41)
    };
    sees(true);
    exercise.send(&[cloud(2)]);
    sees(false);
    exercise.send(&[cloud(1)]);
    sees(true);
}

#[test]
fn a_rider_is_marked_as_mounted_and_names_its_carrier() {
    let folder = Folder::new();
    let platoon = "[[unit]]\nname = 'P'\ntemplate = 'us-mech-platoon'\nat = '1000,1000'\n";
    let exercise = Exercise::start(&folder, platoon, "");
    let rider = exercise.id("P.2-1");
    let state = exercise.expect(1, |it| it.is_state_of(rider));
    state.assert_readable();
    assert_eq!(
        (state.bits(22, 1), state.0[144], state.id(148)),
        (1, 4, exercise.id("P-2"))
    );
    exercise.node.ask("dismount P");
    exercise.expect(1, |it| {
        it.is_state_of(rider) && it.bits(22, 1) == 0 && it.0[19] == 0
    });
}
