//! `replay`.

use std::collections::BTreeSet;
use std::time::{Duration, Instant, SystemTime};

use cgf_pdu::{Frames, Pdu, PduType, Timestamp};
use cgf_terrain::Geodetic;
use rustix::process::Signal;
use serde_json::Value;

use crate::harness::{Folder, data};
use crate::wire::*;

/// What a receiver gets, and the totals.
pub fn replayed(capture: &[u8], options: &str) -> (Vec<Vec<u8>>, Value) {
    let (folder, peer) = (Folder::new(), Peer::new());
    folder.write("in", capture);
    let line = format!("replay in --json --to {} {options}", peer.address());
    let process = folder.spawn(folder.command(&words(&line)));
    let totals = process.finish().json();
    (peer.drain(), totals)
}

#[test]
fn datagrams_go_out_unchanged_and_no_sooner_than_their_time() {
    let datagrams = [
        [state_at(0.0, tank(1, 0.0)), vec![0; 5]].concat(),
        state_at(0.4, tank(1, 4.0))[..77].to_vec(),
    ];
    let began = Instant::now();
    let (received, totals) = replayed(
        &capture([1000.0, 1000.7].into_iter().zip(datagrams.clone())),
        "",
    );
    assert!(began.elapsed() >= Duration::from_millis(900));
    assert_eq!(received, datagrams);
    assert_eq!(
        [&totals["datagrams"], &totals["pdus"], &totals["malformed"]],
        [2, 1, 1]
    );
}

#[test]
fn speed_and_loops_look_right_to_a_receiver() {
    let (received, _) = replayed(&convoy(1, 3), "--speed 20 --loops 2");
    let states: Vec<_> = received
        .iter()
        .map(|datagram| decode_state(datagram))
        .collect();
    assert_eq!(states.len(), 6);
    for (index, pair) in states.windows(2).enumerate() {
        let dt_us = pair[1].0.timestamp.micros_since(pair[0].0.timestamp);
        assert!((dt_us - 50_000).abs() < 10, "{index}: {dt_us}");
        let error_m = distance_m(
            pair[0].1.kinematics.position_after(dt_us as f64 / 1e6),
            pair[1].1.kinematics.position_m,
        );
        assert!(index == 2 || error_m < 0.01, "{index}: {error_m}");
    }
    let (kept, _) = replayed(&convoy(1, 3), "--speed 20 --loops 2 --keep-timestamps");
    assert_eq!(kept[4], state_at(1.0, tank(1, 60.0)));
}

#[test]
fn absolute_timestamps_move_to_the_present_and_zeros_stay() {
    let stamped = |stamp, number| {
        encode(
            cgf_pdu::Header {
                timestamp: Timestamp(stamp),
                ..header(0.0)
            },
            Pdu::EntityState(tank(number, 0.0)),
        )
    };
    let now = Timestamp::from_micros(
        SystemTime::UNIX_EPOCH.elapsed().unwrap().as_micros() as i64,
        true,
    );
    let (received, _) = replayed(
        &capture([(0.0, stamped(now.0 ^ 1 << 31, 1)), (1.0, stamped(0, 2))]),
        "--speed 10",
    );
    let [absolute, zero] = [0, 1].map(|index| decode_state(&received[index]).0.timestamp);
    assert!(absolute.is_absolute() && (-10..60_000_000).contains(&absolute.micros_since(now)));
    assert_eq!(zero, Timestamp(0));
}

#[test]
fn a_filter_takes_pdus_out_of_a_bundle() {
    let states = [1, 2, 3].map(|number| state_at(0.0, tank(number, 0.0)));
    let (received, _) = replayed(&capture([(0.0, states.concat())]), "--entity 7:8:1,7:8:3");
    assert_eq!(received, [[&states[0][..], &states[2]].concat()]);
}

#[test]
fn copies_have_ids_and_ground_of_their_own() {
    let (received, _) = replayed(
        &convoy(1, 2),
        "--multiply 9 --spacing 5000 --speed 100 --keep-timestamps",
    );
    let states: Vec<_> = received
        .iter()
        .map(|datagram| decode_state(datagram).1)
        .collect();
    let (first, second) = states.split_at(9);
    assert_eq!(
        first
            .iter()
            .map(|state| state.id)
            .collect::<BTreeSet<_>>()
            .len(),
        9
    );
    for (index, (state, next)) in first.iter().zip(second).enumerate() {
        let position_m = state.kinematics.position_m;
        assert_eq!(state.id, next.id);
        assert!(
            distance_m(
                state.kinematics.position_after(1.0),
                next.kinematics.position_m
            ) < 0.001
        );
        assert!((Geodetic::from_geocentric(position_m).alt_m - 400.0).abs() < 0.01);
        assert!(
            first[..index]
                .iter()
                .all(|other| distance_m(other.kinematics.position_m, position_m) > 4990.0)
        );
    }
}

#[test]
fn impairments_follow_the_seed() {
    let run = |options: &str| {
        replayed(
            &convoy(10, 10),
            &format!("--speed 100 --keep-timestamps {options}"),
        )
    };
    let (clean, _) = run("");
    let done = |totals: &Value, what: &str| {
        let count = totals["impaired"][what].as_u64().unwrap() as usize;
        assert!((5..40).contains(&count), "{what}: {count}");
        count
    };
    let (lossy, totals) = run("--loss 20%");
    assert_eq!(lossy.len(), 100 - done(&totals, "lost"));
    assert_eq!(run("--loss 0.2").0, lossy);
    assert_ne!(run("--loss 20% --seed 1").0, lossy);

    let (mut doubled, totals) = run("--duplicate 20%");
    assert_eq!(doubled.len(), 100 + done(&totals, "duplicated"));
    doubled.dedup();
    assert_eq!(doubled, clean);

    let (shuffled, _) = run("--reorder 20%");
    assert_ne!(shuffled, clean);
    assert_eq!(BTreeSet::from_iter(&shuffled), BTreeSet::from_iter(&clean));

    let (damaged, totals) = run("--corrupt 20%");
    assert_eq!(
        damaged.iter().zip(&clean).filter(|(a, b)| a != b).count(),
        done(&totals, "corrupted")
    );
}

#[test]
fn an_endless_replay_stops_on_a_signal_and_finishes_its_recording() {
    let (folder, peer) = (Folder::new(), Peer::new());
    folder.write("in", convoy(1, 1));
    let line = format!(
        "replay in --loops 0 --speed 50 --duration 1m --json --record out.pcap --to {}",
        peer.address()
    );
    let process = folder.spawn(folder.command(&words(&line)));
    (0..3).for_each(|_| drop(peer.receive()));
    process.signal(Signal::INT);
    let sent = process.finish().json();
    assert_eq!(
        folder
            .run(&words("inspect out.pcap --summary --json"))
            .json()["pdus"],
        sent["pdus"]
    );
}

#[test]
fn what_cannot_be_done_is_refused() {
    let (folder, peer) = (Folder::new(), Peer::new());
    folder.write("in", convoy(1, 1));
    let run = |options: &str| {
        folder.run(&words(&format!(
            "replay in --to {} {options}",
            peer.address()
        )))
    };
    run("--type fire").fails(1, &["no PDUs in in"]);
    run("--speed 0").fails(2, &["from 0.001"]);
    run("--loss 20").fails(2, &["0% to 100%"]);
    run("--record ./in").fails(2, &["would overwrite"]);
    run("--record /dev/full").fails(1, &["cannot write /dev/full", "No space left"]);
}

#[test]
#[ignore = "needs the third-party data in CGF_TEST_DATA"]
fn every_state_fire_and_detonation_of_the_real_captures_reencodes() {
    let mut counts = Vec::new();
    for entry in [data("captures"), data("captures/logs")]
        .iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
    {
        let path = entry.unwrap().path();
        if path.is_dir() {
            continue;
        }
        let (folder, peer) = (Folder::new(), Peer::new());
        rustix::net::sockopt::set_socket_recv_buffer_size(&peer.socket, 4 << 20).unwrap();
        let process = folder.spawn(folder.command(&[
            "replay",
            path.to_str().unwrap(),
            "--keep-timestamps",
            "--speed",
            "100",
            "--to",
            &peer.address(),
        ]));
        let (mut count, mut datagrams) = (0, Vec::new());
        while !process.output().contains("sent") {
            datagrams.push(peer.receive_within(Duration::from_millis(100)));
            assert!(datagrams.len() < 10_000, "{}", process.log());
        }
        for datagram in datagrams.into_iter().flatten().chain(peer.drain()) {
            for frame in Frames::new(&datagram)
                .flatten()
                .filter(|frame| frame.pdu_type <= PduType::DETONATION)
            {
                assert_eq!(encode(frame.header, frame.decode().unwrap()), frame.bytes);
                count += 1;
            }
        }
        process.finish().ok();
        counts.push(count);
    }
    assert!(
        counts.len() == 6 && counts.contains(&(462 + 15 + 13)) && counts.contains(&217),
        "{counts:?}"
    );
}

#[test]
fn a_recording_replaces_no_input() {
    let (folder, peer) = (Folder::new(), Peer::new());
    folder.write("a.pcap", convoy(1, 1));
    folder.write("n.toml", "# Mine.\n");
    let to = format!("--to {}", peer.address());
    let mut piped = folder.command(&words(&format!("replay - {to} --record a.pcap")));
    piped.stdin(std::fs::File::open(folder.path("a.pcap")).unwrap());
    folder.spawn(piped).finish().fails(2, &["would overwrite"]);
    for command in [
        &format!("replay a.pcap {to}"),
        "soak a.pcap",
        "inspect --live --duration 1s",
    ] {
        let line = format!("{command} --config n.toml --record n.toml");
        folder.run(&words(&line)).fails(2, &["would overwrite"]);
    }
    assert_eq!(std::fs::read(folder.path("a.pcap")).unwrap(), convoy(1, 1));
}
