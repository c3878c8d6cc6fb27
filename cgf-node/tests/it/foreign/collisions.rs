//! Collisions with another simulator's entities.

use super::packing::{Pack, SITE, State};
use super::{Exercise, entity};
use crate::harness::Folder;

const COLLISION: u8 = 4;
const ELASTIC: u8 = 66;

fn collision(pdu_type: u8, with: [u16; 3], mass_kg: f32) -> Vec<u8> {
    let head = Pack::default().shorts(&[SITE, 1, 1]).shorts(&with);
    let body = head
        .shorts(&[SITE, 1, 77, 0])
        .floats(&[0.0, 0.0, 0.0, mass_kg]);
    let rest = if pdu_type == ELASTIC { 13 } else { 3 };
    body.floats(&vec![0.0; rest]).pdu(pdu_type)
}

#[test]
fn a_tank_does_not_drive_through_a_building_or_a_soldier() {
    // A puff of smoke is the control.
    for (kind, is_solid) in [
        ("5.1.0.2", true),
        ("3.1.225.1.41.1", true),
        ("4.1.0.1", false),
    ] {
        let folder = Folder::new();
        let exercise = Exercise::start(
            &folder,
            &entity("T", "m1a1", [1100.0, 1000.0], ""),
            "--paused",
        );
        let state = State::opposing(1, kind, exercise.at([1000.0, 1000.0], 0.0));
        exercise.send(&[State { force: 3, ..state }.pdu()]);
        exercise.node.ask("speed T 5");
        exercise.node.ask("step 40s");
        let tank = exercise.node.ask("show T");
        assert_eq!(
            tank["x"].as_f64().unwrap() > 1000.0,
            is_solid,
            "{kind}: {tank}"
        );
    }
}

#[test]
fn only_a_heavy_body_stops_a_tank_and_nothing_stops_a_helicopter() {
    for (kind, pdu_type, mass_kg, stops) in [
        ("m1a1", COLLISION, 80.0, false),
        ("m1a1", COLLISION, 40_000.0, true),
        ("m1a1", ELASTIC, 40_000.0, true),
        ("ah64", COLLISION, 80.0, false),
    ] {
        let folder = Folder::new();
        let exercise = Exercise::start(
            &folder,
            &entity("T", kind, [5000.0, 1000.0], ""),
            "--paused",
        );
        exercise.node.ask("speed T 8");
        exercise.node.ask("step 20s");
        exercise.send(&[collision(pdu_type, exercise.id("T"), mass_kg)]);
        exercise.node.ask("step 100ms");
        let speed_mps = exercise.node.ask("show T")["speed"].as_f64().unwrap();
        assert_eq!(
            speed_mps < 1.0,
            stops,
            "{kind}, {pdu_type}, {mass_kg} kg: {speed_mps} m/s"
        );
    }
}

#[test]
fn the_answer_to_a_collision_repeats_its_event_id() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, &entity("T", "m1a1", [1000.0, 1000.0], ""), "");
    let tank = State::opposing(1, "1.1.222.1.2.1", exercise.at([992.5, 1000.0], 0.0));
    exercise.send(&[tank.pdu(), collision(COLLISION, exercise.id("T"), 41_000.0)]);
    let answer = exercise.expect(COLLISION, |_| true);
    answer.assert_readable();
    assert_eq!(
        [12, 18, 24].map(|offset| answer.id(offset)),
        [exercise.id("T"), tank.id, [SITE, 1, 77]]
    );
}
