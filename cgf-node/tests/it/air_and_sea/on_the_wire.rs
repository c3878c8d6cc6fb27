//! What other simulators get, read from a recording by `dis-rs`, by `tshark` and by hand.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use dis_rs::model::PduBody;
use glam::{DQuat, DVec3, EulerRot};

use super::{FLAT, order, table};
use crate::harness::Folder;
use crate::replaying::replayed;
use crate::wire::words;

/// An SA-6 fires at a jet that flees, beside an airliner. Gives each PDU with its time.
fn record(folder: &Folder, version: u8) -> Vec<(f64, Vec<u8>)> {
    let scenario = [
        FLAT,
        "[[type]]\nname = 'jet'\nlike = 'f16c'\ntop_speed = 250\n",
        &table("Jet", "jet", [141_000.0, 153_000.0], 90.0, "roe = 'hold'"),
        &table("RedSam", "sa6", [150_000.0; 2], 270.0, "roe = 'free'"),
        &table("Air", "b737", [100_000.0; 2], 90.0, "force = 'neutral'"),
        &order(0, "speed Jet 230"),
        &order(0, "squawk Air 4521"),
        &order(8, "altitude Jet 5000 msl"),
        &order(60, "emit RedSam off"),
    ];
    folder.write("s.toml", scenario.concat());
    folder
        .run(&words(&format!(
            "simulate s.toml --duration 70s --record r.pcap --set network.protocol=dis{version}"
        )))
        .ok();
    let file = std::fs::read(folder.path("r.pcap")).unwrap();
    let (mut rest, mut pdus) = (&file[24..], Vec::new());
    while let Some((head, more)) = rest.split_first_chunk::<16>() {
        let (frame, more) =
            more.split_at(u32::from_le_bytes(head[8..12].try_into().unwrap()) as usize);
        // After the headers of Ethernet, IP and UDP. The time is the PDU's own, past the hour.
        let pdu = frame[42..].to_vec();
        pdus.push((
            f64::from(u32::from_be_bytes(pdu[4..8].try_into().unwrap()) >> 1) * 3_600.0
                / 2_f64.powi(31),
            pdu,
        ));
        rest = more;
    }
    pdus
}

fn bodies(pdus: &[(f64, Vec<u8>)]) -> impl Iterator<Item = PduBody> {
    pdus.iter()
        .map(|(_, pdu)| dis_rs::parse(pdu).unwrap().remove(0).body)
}

#[test]
fn dis_rs_reads_search_tracking_guidance_and_the_transponders() {
    for version in [6, 7] {
        let pdus = record(&Folder::new(), version);
        let (mut states, mut codes) = (Vec::new(), BTreeMap::new());
        for body in bodies(&pdus) {
            match body {
                PduBody::ElectromagneticEmission(emission)
                    if emission.emitting_entity_id.entity_id == 2 =>
                {
                    let system = &emission.emitter_systems[0];
                    assert_eq!(
                        (u16::from(system.name), u8::from(system.function)),
                        (33_586, 4)
                    );
                    let lit = system
                        .beams
                        .iter()
                        .filter(|beam| u8::from(beam.beam_status) == 0);
                    let state = lit.map(|beam| {
                        assert_eq!(
                            (
                                beam.parameter_data.frequency,
                                beam.parameter_data.effective_power
                            ),
                            (7.9e9, 98.0)
                        );
                        (
                            u8::from(beam.beam_function),
                            beam.track_jam_data.first().map(|it| it.entity_id.entity_id),
                        )
                    });
                    states.push(state.collect::<Vec<_>>());
                }
                PduBody::IFF(iff) => {
                    let data = iff.fundamental_operational_data;
                    codes
                        .entry(iff.emitting_entity_id.entity_id)
                        .or_insert([data.parameter_3, data.parameter_5]);
                }
                _ => {}
            }
        }
        states.dedup();
        let guiding = [(1, None), (4, Some(1)), (7, Some(1))];
        assert_eq!(states[..3], [&guiding[..1], &guiding[..2], &guiding[..]]);
        assert_eq!(states.last().unwrap(), &[]);
        // The digits 4, 5, 2 and 1 from the lowest bits up, and 32,800 feet.
        assert_eq!(codes[&3], [1 << 13 | 0o1254, 1 << 13 | 328 << 1]);
    }
}

#[test]
#[ignore = "needs tshark"]
fn tshark_reads_the_same() {
    for version in [6, 7] {
        let folder = Folder::new();
        record(&folder, version);
        let read = |filter: &str, fields: &[&str]| {
            let mut tshark = Command::new("tshark");
            tshark
                .arg("-r")
                .arg(folder.path("r.pcap"))
                .args(["-Y", filter, "-T", "fields"]);
            let output = tshark
                .args(fields.iter().flat_map(|field| ["-e", field]))
                .output()
                .unwrap();
            String::from_utf8(output.stdout).unwrap()
        };
        assert_eq!(read("_ws.malformed", &["frame.number"]), "");
        let fields = [
            "dis.proto_ver",
            "dis.electromagnetic.emission.data_length",
            "dis.electromagnetic.emission.beam.function",
            "dis.track_jam.num_targ",
            "dis.entity_id_entity",
        ];
        let emissions = read("dis.electromagnetic.emitter.name == 33586", &fields);
        assert!(
            emissions.contains(&format!("{version}\t48\t1,4,7\t0,1,1\t2,1,1\n")),
            "{emissions}"
        );
        let digits = [1, 2, 3, 4].map(|nth| format!("dis.iff.mode_code.element_{nth}"));
        let fields = [
            digits.each_ref().map(String::as_str).as_slice(),
            &[
                "dis.iff.mode_c.altitude",
                "dis.iff.system_status.system_onoff",
            ],
        ]
        .concat();
        let iffs = read("dis.iff.system_name == 3", &fields);
        let last = |cell: &str| cell.rsplit(',').next().unwrap().to_owned();
        let cells: Vec<_> = iffs.lines().next().unwrap().split('\t').map(last).collect();
        assert_eq!(cells, ["4", "5", "2", "1", "328", "1"], "{iffs}");
    }
}

#[test]
fn fire_entity_state_and_detonation_name_the_same_munition() {
    let pdus = record(&Folder::new(), 7);
    let (mut flights, mut expendables) = (0, 0);
    for (index, (_, fire)) in pdus.iter().enumerate().filter(|(_, it)| it.1[2] == 2) {
        let (munition, event, later) = (&fire[24..30], &fire[30..36], &pdus[index..]);
        let states: Vec<_> = later
            .iter()
            .map(|it| &it.1)
            .filter(|it| it[2] == 1 && it[12..18] == *munition)
            .collect();
        let is_deactivated = |state: &&&Vec<u8>| state[85] & 0x80 != 0;
        assert!(states.iter().all(|state| state[20..28] == fire[64..72]));
        let end = later
            .iter()
            .find(|it| it.1[2] == 3 && it.1[24..30] == *munition);
        if fire[64] == 8 {
            assert!(fire[10] == 1 << 4 && end.is_none() && !states.is_empty());
            expendables += 1;
        } else if let Some((_, detonation)) = end {
            assert_eq!(&detonation[30..36], event);
            assert!(states.len() > 10 && states.iter().filter(is_deactivated).eq(states.last()));
            flights += 1;
        }
    }
    assert!(flights > 0 && expendables >= 2, "{flights} {expendables}");
}

/// An Entity State's place and attitude so long after it, by the standard's algorithms 2 to 4.
fn reckon(state: &[u8], t: f64) -> (DVec3, DQuat) {
    let vector = |at: usize| {
        DVec3::from([0, 4, 8].map(|more| {
            f64::from(f32::from_be_bytes(
                state[at + more..][..4].try_into().unwrap(),
            ))
        }))
    };
    let place = DVec3::from(
        [48, 56, 64].map(|at| f64::from_be_bytes(state[at..][..8].try_into().unwrap())),
    );
    let (angles, algorithm) = (vector(72), state[88]);
    let turned = DQuat::from_scaled_axis(vector(116) * t * f64::from(algorithm >= 3));
    (
        place + vector(36) * t + vector(104) * t * t / 2.0 * f64::from(algorithm == 4),
        DQuat::from_euler(EulerRot::ZYX, angles.x, angles.y, angles.z) * turned,
    )
}

/// An observer is furthest off just before the next PDU, which gives the truth at that moment.
#[test]
fn an_observers_dead_reckoning_of_a_turning_jet_and_of_a_missile_is_within_the_thresholds() {
    let pdus = record(&Folder::new(), 7);
    let (mut latest, mut worst) = (BTreeMap::new(), BTreeMap::new());
    for (time_s, state) in pdus
        .iter()
        .filter(|it| it.1[2] == 1 && it.1[85] & 0x80 == 0 && it.1[20] != 8)
    {
        if let Some((then_s, old)) = latest.insert(&state[12..18], (*time_s, state)) {
            let (guess, truth) = (
                reckon(old, (time_s - then_s).rem_euclid(3_600.0)),
                reckon(state, 0.0),
            );
            let (count, m, degrees) = worst
                .entry((state[20], state[21], state[24]))
                .or_insert((0, 0.0_f64, 0.0_f64));
            (*count, *m, *degrees) = (
                *count + 1,
                m.max(guess.0.distance(truth.0)),
                degrees.max(guess.1.angle_between(truth.1).to_degrees()),
            );
        }
    }
    println!("PDUs, metres and degrees by kind, domain and category: {worst:.2?}");
    for kind in [(1, 2, 1), (1, 2, 87), (2, 1, 1)] {
        let (count, m, degrees) = worst[&kind];
        assert!(count > 10 && m < 1.05 && degrees < 3.1, "{kind:?}");
    }
}

#[test]
fn a_fight_goes_on_from_a_checkpoint_with_a_missile_and_decoys_in_flight() {
    let folder = Folder::new();
    let unbroken = record(&folder, 7);
    let is_decoy = |it: &&(f64, Vec<u8>)| it.1[2] == 2 && it.1[64] == 8;
    let decoy_s = (unbroken.iter().find(is_decoy).unwrap().0 - unbroken[0].0).rem_euclid(3_600.0);
    let simulate = |options: String| {
        folder
            .run(&words(&format!(
                "simulate s.toml {options} --record r.pcap"
            )))
            .ok();
        std::fs::read(folder.path("r.pcap")).unwrap().split_off(24)
    };
    let first_ms = (1_000.0 * decoy_s) as u32 + 520;
    let whole = simulate("--duration 70s".to_owned());
    let first = simulate(format!("--duration {first_ms}ms --checkpoint c"));
    let rest = simulate(format!("--duration {}ms --restore c", 70_000 - first_ms));
    assert!([first, rest].concat() == whole);
}

#[test]
fn the_copies_of_a_replay_have_radars_and_transponders_of_their_own() {
    let folder = Folder::new();
    let radiated = record(&folder, 7)
        .into_iter()
        .filter(|(_, pdu)| matches!(pdu[2], 23 | 28));
    let capture = crate::wire::capture(
        radiated.chain([(70.0, crate::wire::state_at(70.0, crate::wire::tank(1, 0.0)))]),
    );
    let (datagrams, _) = replayed(&capture, "--multiply 2 --speed 100");
    let pdus: Vec<_> = datagrams.into_iter().map(|pdu| (0.0, pdu)).collect();
    let (mut tracking, mut answering) = (BTreeSet::new(), BTreeSet::new());
    for body in bodies(&pdus) {
        match body {
            PduBody::ElectromagneticEmission(emission) => {
                let beams = emission.emitter_systems.iter().flat_map(|it| &it.beams);
                let site = emission.emitting_entity_id.simulation_address.site_id;
                for target in beams.flat_map(|beam| &beam.track_jam_data) {
                    assert_eq!(target.entity_id.simulation_address.site_id, site);
                    tracking.insert(site);
                }
            }
            PduBody::IFF(iff) => {
                _ = answering.insert(iff.emitting_entity_id.simulation_address.site_id)
            }
            _ => {}
        }
    }
    assert!(
        tracking.len() == 2 && tracking == answering,
        "{tracking:?} {answering:?}"
    );
}
