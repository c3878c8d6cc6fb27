//! Which of another simulator's entities our gunners fire at, and how they are tracked.

use std::collections::BTreeSet;

use super::packing::State;
use super::{Exercise, entity};
use crate::harness::{Folder, eventually};

const T72: &str = "1.1.222.1.2.1";
const SOLDIER: &str = "3.1.222.1.206.1";
const HIND: &str = "1.2.222.20.2";
const HERE: [f64; 2] = [5000.0, 5000.0];

/// The numbers of the entities that the node fires at in the next two minutes.
fn fired_at(exercise: &Exercise) -> BTreeSet<u16> {
    exercise.node.ask("step 2m");
    let fires = exercise
        .drain()
        .into_iter()
        .filter(|pdu| pdu.pdu_type() == 2);
    fires.map(|fire| fire.id(18)[2]).collect()
}

#[test]
fn a_tank_leaves_alone_what_is_out_of_the_fight() {
    let folder = Folder::new();
    let exercise = Exercise::start(
        &folder,
        &entity("M1", "m1a1", HERE, "roe = 'free'"),
        "--paused",
    );
    let others = [
        ("1.4.222.1.1", -200.0, 0),
        ("1.5.222.1", 9_000.0, 0),
        (SOLDIER, 800.0, 8 << 16),
        (SOLDIER, 0.0, 1 << 22),
        (SOLDIER, 0.0, 14 << 16),
        (SOLDIER, 0.0, 15 << 16),
        (SOLDIER, 0.0, 1 << 5),
        (SOLDIER, 0.0, 2 << 5),
        ("3.1.222.200", 0.0, 0),
        (T72, 0.0, 1 << 30),
        (T72, 0.0, 1 << 21),
    ];
    let state = |number: u16, (kind, up_m, appearance)| {
        let (east, north) = (0.45 * f64::from(number)).sin_cos();
        let at = exercise.at([HERE[0] + 350.0 * east, HERE[1] + 350.0 * north], up_m);
        State {
            appearance,
            ..State::opposing(number, kind, at)
        }
        .pdu()
    };
    let states: Vec<_> = (1..)
        .zip(others)
        .map(|(number, it)| state(number, it))
        .collect();
    exercise.send(&states);
    assert_eq!(fired_at(&exercise), BTreeSet::new());

    exercise.send(&[state(12, (SOLDIER, 0.0, 1 << 16))]);
    assert_eq!(fired_at(&exercise), BTreeSet::from([12]));
}

#[test]
fn an_aircrafts_height_is_taken_from_its_own_senders_ground() {
    let folder = Folder::new();
    let exercise = Exercise::start(
        &folder,
        &entity("SAM", "sa8", HERE, "roe = 'free'"),
        "--paused",
    );
    let truck = State::opposing(1, "1.1.222.7.11", exercise.at([9000.0, 9000.0], -47.0));
    let helicopter = State::opposing(2, HIND, exercise.at([2000.0, 5000.0], -7.0));
    exercise.send(&[truck.pdu(), helicopter.pdu()]);
    assert_eq!(fired_at(&exercise), BTreeSet::from([2]));
}

#[test]
fn the_second_appearance_bit_is_a_firepower_kill_only_on_land() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, "", "");
    for (number, kind, damage) in [(1, HIND, "none"), (2, T72, "firepower")] {
        let state = State::opposing(number, kind, exercise.at(HERE, 0.0));
        exercise.send(&[State {
            appearance: 1 << 2,
            ..state
        }
        .pdu()]);
        assert_eq!(
            exercise.node.ask(&format!("show X{number}"))["damage"],
            damage
        );
    }
}

#[test]
fn our_crews_see_the_alternative_type_and_the_operator_sees_the_true_one() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, &entity("M1", "m1a1", HERE, ""), "--paused");
    let state = State::opposing(1, T72, exercise.at([4500.0, 5000.0], 0.0));
    exercise.send(&[State {
        guise: "1.1.222.7.11",
        ..state
    }
    .pdu()]);
    exercise.node.ask("step 30s");
    assert_eq!(exercise.node.ask("contacts M1")[0]["type"], "ural");
    assert_eq!(exercise.node.ask("show X1")["type"], "t72");
}

#[test]
fn only_version_7_lets_a_still_entity_stay_silent() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, "", "--set tracker.timeout=1s");
    let state = |number| State::opposing(number, T72, exercise.at(HERE, 0.0)).pdu();
    let mut old = state(2);
    old[0] = 6;
    exercise.send(&[state(1), old]);
    assert_eq!(exercise.node.ask("status")["tracks_started"], 2);
    eventually("the timeout", || {
        (exercise.node.ask("status")["remote_entities"] == 1).then_some(())
    });
    assert_eq!(exercise.node.ask("list remote")[0]["name"], "X1");
}

#[test]
fn an_absolute_timestamp_is_believed_on_a_network_that_keeps_utc() {
    const SPEED_MPS: f32 = 100.0;
    for (timestamps, ahead_m) in [("absolute", 50.0..=400.0), ("relative", -20.0..=20.0)] {
        let folder = Folder::new();
        let exercise = Exercise::start(
            &folder,
            "",
            &format!("--set network.timestamps={timestamps}"),
        );
        // The node dates no state before its own start.
        eventually("a second to pass", || {
            (exercise.node.ask("status")["time"].as_f64() > Some(1.0)).then_some(())
        });
        let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
        let units = ((now - 0.6) % 3600.0 / 3600.0 * f64::from(1_u32 << 31)) as u32;
        // Two tanks abreast, of two simulators, go east. The second calls its timestamp absolute.
        let states = [0, 1].map(|is_absolute| {
            let at = exercise.at([1000.0, 1000.0 + 50.0 * f64::from(is_absolute)], 0.0);
            let mut pdu = State::opposing(1, "1.1.222.1.2.1", at).pdu();
            pdu[4..8].copy_from_slice(&(units << 1 | is_absolute).to_be_bytes());
            pdu[40..44].copy_from_slice(&SPEED_MPS.to_be_bytes());
            (pdu[15], pdu[88]) = (1 + is_absolute as u8, 2);
            pdu
        });
        exercise.send(&states);
        let tanks = exercise.node.ask("list remote");
        let [relative, absolute] = [0, 1].map(|nth| tanks[nth]["x"].as_f64().unwrap());
        assert!(
            ahead_m.contains(&(absolute - relative)),
            "{timestamps}: {tanks}"
        );
    }
}
