//! `inspect`.

use std::io::Read;
use std::process::Stdio;

use cgf_pdu::{Comment, Datums, EntityState, Fire, Force, Header, Marking, Pdu};
use serde_json::json;

use crate::harness::{Folder, data, free_port};
use crate::wire::*;

#[test]
fn an_entity_state_is_listed_in_local_terms() {
    let folder = Folder::new();
    folder.write("in", capture([(3.0, state_at(0.25, tank(1, 0.0)))]));
    let pdu = folder.run(&["inspect", "in", "--json"]).json();
    let expected = json!({
        "time": 3.0, "source": "10.0.0.1:40000", "version": 7, "exercise": 1, "type": 1, "length": 144,
        "id": "7:8:1", "marking": "W1", "entity_type": "1.1.225.1.1.2.0", "force": "friendly",
        "appearance": 0, "dr_algorithm": 2, "lat": 50.05, "lon": 11.6, "alt": 400.0,
        "heading": 90.0, "pitch": 0.0, "roll": 0.0, "speed": 10.0,
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&pdu[key], value, "{key}");
    }
    assert_near(&pdu["timestamp"], 100.25, 1e-5);
    let line = folder.run(&["inspect", "in"]).ok();
    assert!(
        line.contains("dis7 ex 1 01:40.2") && line.contains("Entity State id=7:8:1 marking=\"W1\""),
        "{line}"
    );
}

#[test]
fn faults_are_named_and_text_stays_text() {
    let mut degrees = tank(1, 0.0);
    degrees.kinematics.position_m = [50.05, 11.6, 400.0];
    degrees.marking = Marking {
        character_set: 1,
        bytes: *b"\x1b[31mRED\n\0\0",
    };
    let mut storage = Vec::new();
    let datums = Datums::build(&[], &[(0, b"\x1b[2J\nbye")], &mut storage).unwrap();
    let comment = encode(
        header(0.0),
        Pdu::Comment(Comment {
            datums,
            ..Comment::default()
        }),
    );
    let pdu = state_at(0.0, degrees);
    let folder = Folder::new();
    folder.write(
        "in",
        capture([(0.0, pdu[..100].to_vec()), (0.0, pdu), (0.0, comment)]),
    );
    for args in ["inspect in", "inspect in --summary"] {
        let text = folder.run(&words(args)).ok();
        assert!(
            text.contains("says 144 bytes, but the datagram has 100")
                && text.contains("looks like degrees"),
            "{text}"
        );
        assert!(!text.contains('\x1b'));
    }
    assert_eq!(folder.run(&["inspect", "in"]).ok().lines().count(), 3);
}

#[test]
fn filters_and_windows_choose_pdus() {
    let red = EntityState {
        force: Force::OPPOSING,
        ..tank(2, 5000.0)
    };
    let shot = Fire {
        shooter: red.id,
        position_m: red.kinematics.position_m,
        ..Fire::default()
    };
    let folder = Folder::new();
    let other_exercise = encode(
        Header {
            exercise: 9,
            ..header(3.0)
        },
        Pdu::EntityState(tank(3, 0.0)),
    );
    folder.write(
        "in",
        capture([
            (10.0, state_at(0.0, tank(1, 0.0))),
            (11.0, state_at(1.0, red)),
            (12.0, encode(header(2.0), Pdu::Fire(shot))),
            (13.0, other_exercise),
        ]),
    );
    for (filter, times) in [
        ("--force Opposing", &[11.0, 12.0][..]),
        ("--type fire,72", &[12.0]),
        ("--exercise 9", &[13.0]),
        ("--entity 7:8:1", &[10.0]),
        ("--area 50N,11.5E 50.1N,11.62E", &[10.0, 13.0]),
        ("--area 50N,170E 50.1N,11.62E", &[10.0, 13.0]),
        ("--from 1s --until 3s", &[11.0, 12.0]),
        ("--count 1", &[10.0]),
        ("--capture-port 3001", &[]),
    ] {
        let listed = json_lines(
            &folder
                .run(&words(&format!("inspect in --json {filter}")))
                .ok(),
        );
        assert_eq!(
            listed
                .iter()
                .map(|pdu| pdu["time"].as_f64().unwrap())
                .collect::<Vec<_>>(),
            times,
            "{filter}"
        );
    }
    folder
        .run(&words("inspect in --area 51N,11E 50N,12E"))
        .fails(2, &["south-west"]);
}

#[test]
fn a_closed_pipe_ends_the_listing_quietly() {
    let folder = Folder::new();
    folder.write("in", convoy(50, 100));
    let mut child = folder
        .command(&["inspect", "in"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(0), &b""[..])
    );
}

#[test]
fn two_live_listeners_share_a_port_and_one_records() {
    let (folder, port) = (Folder::new(), free_port());
    let listen = |more: &str| {
        let line = format!(
            "inspect --live --json --count 2 --duration 1m --set network.port={port} {more}"
        );
        let process = folder.spawn(folder.command(&words(&line)));
        wait_for_log(&process, "listening");
        process
    };
    let (listeners, peer) = ([listen(""), listen("--record out.pcapng")], Peer::new());
    peer.send(port, &state_at(0.0, tank(1, 0.0)));
    peer.send(port, &state_at(0.0, tank(2, 0.0)));
    let mut outputs = listeners.map(|listener| listener.finish().ok()).to_vec();
    outputs.push(folder.run(&["inspect", "out.pcapng", "--json"]).ok());
    for output in outputs {
        let pdus = json_lines(&output);
        assert_eq!(
            (pdus.len(), &pdus[1]["id"], &pdus[1]["source"]),
            (2, &json!("7:8:2"), &json!(peer.address()))
        );
    }
}

#[test]
fn a_silent_network_is_explained() {
    let line = format!(
        "inspect --live --duration 100ms --set network.port={}",
        free_port()
    );
    Folder::new()
        .run(&words(&line))
        .fails(0, &["no PDUs", "this machine only", "network.interface="]);
}

#[test]
#[ignore = "needs the third-party data in CGF_TEST_DATA"]
fn real_entities_are_where_they_are_known_to_be() {
    for (name, place, attitude) in [
        ("26", [42.882_481_0, 20.870_044_1, 499.38], [90.0, 0.0, 0.0]),
        (
            "vrf-articulated-parameters",
            [56.022_951_6, 8.945_117_0, 42.89],
            [270.0, -0.014, -0.053],
        ),
        (
            "vbs-articulated-parameters",
            [51.228_710_0, -2.145_636_8, 201.07],
            [0.166, -3.587, -3.764],
        ),
    ] {
        let pdu = Folder::new()
            .run(&[
                "inspect",
                &data(&format!("pdus/EntityStatePdu-{name}.raw")),
                "--json",
            ])
            .json();
        assert_near(&pdu["lat"], place[0], 1e-7);
        assert_near(&pdu["lon"], place[1], 1e-7);
        assert_near(&pdu["alt"], place[2], 0.006);
        for (key, expected) in ["heading", "pitch", "roll"].into_iter().zip(attitude) {
            assert_near(&pdu[key], expected, 0.002);
        }
    }
}
