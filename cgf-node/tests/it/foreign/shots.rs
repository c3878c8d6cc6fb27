//! Our Fire and Detonation PDUs.

use std::collections::BTreeSet;

use super::packing::{Heard, State};
use super::{Exercise, entity};
use crate::harness::{Folder, PATIENCE, free_port};
use crate::runs::IMPORTED;
use crate::terrain::sources::Sketch;
use crate::wire::{Peer, distance_m, words};

const HERE: [f64; 2] = [5000.0, 5000.0];
const T72: &str = "1.1.222.1.2.1";
const HIND: &str = "1.2.222.20.2";

/// The Fires and the Detonations of an entity that has a target to the west for five minutes, and
/// the target's place.
fn engage(shooter: &str, target: &str, [range_m, up_m]: [f64; 2]) -> ([Vec<Heard>; 2], [f64; 3]) {
    let folder = Folder::new();
    let exercise = Exercise::start(
        &folder,
        &entity("S", shooter, HERE, "roe = 'free'"),
        "--paused",
    );
    let at = exercise.at([HERE[0] - range_m, HERE[1]], up_m);
    exercise.send(&[State::opposing(1, target, at).pdu()]);
    for _ in 0..5 {
        exercise.node.ask("step 1m");
        exercise.node.ask("resupply S");
    }
    (shots(&exercise), at)
}

fn shots(exercise: &Exercise) -> [Vec<Heard>; 2] {
    let pdus = exercise.drain();
    pdus.iter().for_each(Heard::assert_readable);
    [2, 3].map(|kind| {
        pdus.iter()
            .filter(|it| it.pdu_type() == kind)
            .cloned()
            .collect()
    })
}

#[test]
fn a_shot_names_its_warhead_and_fuse_and_only_a_flown_missile_names_an_entity() {
    for (shooter, target, range_m, warhead_and_fuse) in [
        ("m1a1", T72, [1000.0, 0.0], [5000, 0]),
        ("m2a2", T72, [2500.0, 0.0], [1600, 1000]),
        ("sa8", HIND, [4000.0, 500.0], [1300, 3000]),
    ] {
        let ([fires, bursts], _) = engage(shooter, target, range_m);
        assert_eq!([fires[0].short(72), fires[0].short(74)], warhead_and_fuse);
        assert_eq!([bursts[0].short(80), bursts[0].short(82)], warhead_and_fuse);
        assert_eq!(fires[0].id(24) == [0; 3], shooter != "sa8");
    }
}

#[test]
fn a_hit_is_at_one_point_of_the_hull_in_both_of_its_fields() {
    let ([_, bursts], [up, east, north]) = engage("m1a1", T72, [1000.0, 0.0]);
    let hit = bursts.iter().find(|it| it.0[100] == 1).unwrap();
    // The target faces east.
    let [ahead, right, down] = hit.vector(88);
    assert!(distance_m(hit.world(48), [up - down, east + ahead, north - right]) < 0.05);
    assert!(
        (3.0..4.0).contains(&ahead) && (-1.15..0.0).contains(&down),
        "{ahead} {down}"
    );
}

#[test]
fn a_bullet_that_misses_an_aircraft_does_not_burst() {
    let ([_, bursts], _) = engage("m2a2", HIND, [750.0, 100.0]);
    let seen: BTreeSet<_> = bursts.iter().map(|it| it.0[100]).collect();
    assert_eq!(seen, [1, 6].into());
}

#[test]
fn a_barrage_comes_from_a_gun_on_the_ground() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, "", "--paused");
    exercise.node.ask("barrage 5000,9000 rounds 1 radius 0");
    exercise.node.ask("step 20s");
    let [fires, bursts] = shots(&exercise);
    let (muzzle, velocity, impact) = (fires[0].world(40), fires[0].vector(80), bursts[0].world(48));
    assert!(distance_m(muzzle, impact) > 2000.0 && (muzzle[0] - impact[0]).abs() < 20.0);
    let mut flown = [0, 1, 2].map(|axis| muzzle[axis] + 10.0 * velocity[axis]);
    flown[0] -= 9.81 * 10.0 * 10.0 / 2.0;
    assert!(distance_m(flown, impact) < 20.0, "{flown:?} {impact:?}");
    assert_eq!([fires[0].short(72), fires[0].short(74)], [1000, 200]);
}

#[test]
fn a_shell_that_falls_on_water_says_so() {
    let (folder, port, peer) = (Folder::new(), free_port(), Peer::new());
    let mut sketch = Sketch::default();
    sketch.block("natural=water", [100, 100, 400, 400]);
    sketch.block("landuse=farmland", [0, 0, 1_000, 1_000]);
    sketch.import(&folder, "");
    folder.write("s.toml", IMPORTED);
    let line = format!("s.toml --paused --set network.address={}", peer.address());
    let node = folder.node(port, 10, &words(&line));
    for (place, result) in [([250, 250], 24), ([700, 700], 3)] {
        node.ask(&format!(
            "barrage {} rounds 1 radius 0",
            Sketch::position(place)
        ));
        node.ask("step 20s");
        let mut heard = std::iter::from_fn(|| peer.receive_within(PATIENCE));
        assert_eq!(heard.find(|pdu| pdu[2] == 3).unwrap()[100], result);
    }
}
