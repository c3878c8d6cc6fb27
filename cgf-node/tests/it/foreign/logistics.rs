//! Resupply and repair between our entities and another simulator's, over a lossy network.

use super::packing::{Heard, Pack, SITE, State};
use super::{Exercise, entity};
use crate::harness::{Folder, eventually};

const THEIRS: [u16; 3] = [SITE, 1, 1];
const FUEL: &str = "6.3.0.3";
const ROUND: &str = "2.2.225.2.13.2";
/// A 120 mm round weighs this much in a truck.
const ROUND_KG: f64 = 25.0;

/// A logistics PDU with supplies. `word` is the four bytes before them.
fn service(pdu_type: u8, ids: [[u16; 3]; 2], word: [u8; 4], supplies: &[(&str, f32)]) -> Vec<u8> {
    let head = Pack::default().shorts(ids.as_flattened()).bytes(&word);
    let body = supplies.iter().fold(head, |pack, (kind, amount)| {
        pack.kind(kind).floats(&[*amount])
    });
    body.pdu(pdu_type)
}

fn stamped(mut pdu: Vec<u8>, tick: u32) -> Vec<u8> {
    pdu[4..8].copy_from_slice(&(tick << 16).to_be_bytes());
    pdu
}

/// A friendly vehicle beside ours, which can do what the capability bits say.
fn neighbour(exercise: &Exercise, kind: &str, capabilities: u32) -> Vec<u8> {
    let state = State::opposing(1, kind, exercise.at([1_030.0, 1_000.0], 0.0));
    let mut pdu = State { force: 1, ..state }.pdu();
    pdu[140..144].copy_from_slice(&capabilities.to_be_bytes());
    pdu
}

fn amounts(pdu: &Heard, count_at: usize) -> Vec<f64> {
    (0..usize::from(pdu.0[count_at]))
        .map(|nth| pdu.float(36 + 12 * nth))
        .collect()
}

#[test]
fn a_truck_supplies_another_simulator_and_nothing_is_made_or_lost() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, &entity("Truck", "truck", [1_000.0; 2], ""), "");
    let (ids, mut random) = ([THEIRS, exercise.id("Truck")], fastrand::Rng::with_seed(1));
    assert_eq!(
        exercise.expect(1, |it| it.is_state_of(ids[1])).long(140),
        0b1011
    );
    let cargo = || {
        ["cargo_fuel", "cargo_ammunition"]
            .map(|key| exercise.node.ask("show Truck")[key].as_f64().unwrap())
    };
    let (full, mut got, mut tick) = (cargo(), [0.0; 2], 0);
    // The network loses a PDU, repeats it, or holds a copy back until later.
    let mut held: Vec<Vec<u8>> = Vec::new();
    let mut send = |pdu: Vec<u8>, random: &mut fastrand::Rng| {
        tick += 1;
        let (pdu, copies) = (stamped(pdu, tick), random.usize(..3));
        let late: Vec<_> = held.extract_if(.., |_| random.bool()).collect();
        exercise.send(
            &[
                vec![neighbour(&exercise, "1.1.225.1.1", 0)],
                vec![pdu.clone(); copies],
                late,
            ]
            .concat(),
        );
        held.extend((copies > 0 && random.bool()).then_some(pdu));
        copies > 0
    };
    for _ in 0..12 {
        let wanted = [(FUEL, 900.0), (ROUND, 20.0)];
        exercise.drain();
        while !send(service(5, ids, [1, 2, 0, 0], &wanted), &mut random) {}
        let answer = eventually("an answer", || {
            exercise
                .heard
                .try_iter()
                .find(|it| [6, 8].contains(&it.pdu_type()))
        });
        answer.assert_readable();
        if answer.pdu_type() == 8 {
            continue;
        }
        // It takes a part of the offer, and says so until that gets through.
        let kinds =
            (0..usize::from(answer.0[24])).map(|nth| usize::from(answer.0[28 + 12 * nth] == 2));
        let taken: Vec<_> = kinds
            .zip(amounts(&answer, 24))
            .map(|(kind, offered)| {
                let amount = if random.bool() {
                    offered
                } else {
                    (offered * 0.8).ceil()
                };
                got[kind] += amount;
                ([FUEL, ROUND][kind], amount as f32)
            })
            .collect();
        while !send(
            service(7, ids, [taken.len() as u8, 0, 0, 0], &taken),
            &mut random,
        ) {}
    }
    let left = cargo();
    assert_eq!([left[0] + got[0], left[1] + got[1] * ROUND_KG], full);
    assert_eq!(left, [0.0, 0.0]);
}

#[test]
fn another_simulators_truck_refuels_and_repairs_ours() {
    let folder = Folder::new();
    let tank = entity("Tank", "m1a1", [1_000.0; 2], "fuel = 100");
    let exercise = Exercise::start(
        &folder,
        &tank,
        "--speed 20 --duration 1h --set tracker.timeout=1h --set tracker.stationary_timeout=1h",
    );
    let ids = [exercise.id("Tank"), THEIRS];
    exercise.send(&[neighbour(&exercise, "1.1.225.7.12", 0b1011)]);

    // The first request is lost, and the offer comes twice.
    let [_, request] = [(); 2].map(|()| exercise.expect(5, |_| true));
    request.assert_readable();
    assert_eq!(([request.id(12), request.id(18)], request.0[24]), (ids, 1));
    assert_eq!(amounts(&request, 25), [1_800.0]);
    let offer = service(6, ids, [1, 0, 0, 0], &[(FUEL, 1_000.0)]);
    exercise.send(&[offer.clone(), offer]);
    let receipt = exercise.expect(7, |_| true);
    receipt.assert_readable();
    assert_eq!(amounts(&receipt, 24), [1_000.0]);
    assert_eq!(exercise.node.ask("show Tank")["fuel"], 1_100.0);

    exercise.node.ask("damage Tank mobility");
    exercise.expect(5, |it| it.0[24] == 2);
    exercise.send(&[service(9, ids, [0, 1, 0, 0], &[])]);
    exercise.expect(10, |it| it.0[24] == 1).assert_readable();
    assert_eq!(exercise.node.ask("show Tank")["damage"], "none");
}

#[test]
fn a_truck_repairs_another_simulators_vehicle() {
    let folder = Folder::new();
    let exercise = Exercise::start(
        &folder,
        &entity("Truck", "truck", [1_000.0; 2], ""),
        "--speed 100 --duration 1h --set tracker.timeout=1h --set tracker.stationary_timeout=1h",
    );
    let ids = [THEIRS, exercise.id("Truck")];
    exercise.send(&[
        neighbour(&exercise, "1.1.225.1.1", 0),
        service(5, ids, [2, 0, 0, 0], &[]),
    ]);
    let asked_s = exercise.node.ask("status")["time"].as_f64().unwrap();
    let complete = exercise.expect(9, |_| true);
    complete.assert_readable();
    assert_eq!([complete.id(12), complete.id(18)], ids);
    assert!(exercise.node.ask("status")["time"].as_f64().unwrap() > asked_s + 200.0);
}
