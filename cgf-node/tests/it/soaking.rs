//! `soak` against a node of its own: it passes when it should, and each failure can happen.

use std::time::Duration;

use cgf_pdu::{Header, Pdu};
use rustix::process::Signal;
use serde_json::Value;

use crate::harness::{Finished, Folder, data, eventually};
use crate::wire::*;

/// A loaded machine must not fail the soaks that are about something else.
const LENIENT: &str = "--json --max-stall 30s";

fn soak(capture: &[u8], options: &str) -> Finished {
    let folder = Folder::new();
    folder.write("in", capture);
    folder.run(&words(&format!("soak in {LENIENT} {options}")))
}

/// The verdict of a soak that failed for one reason.
#[track_caller]
pub fn failed(result: Finished, phrase: &str) -> Value {
    result.fails(1, &[phrase]);
    let verdict: Value = serde_json::from_str(&result.stdout).unwrap();
    assert_eq!(verdict["passed"], false);
    assert_eq!(
        verdict["failures"].as_array().unwrap().len(),
        1,
        "{verdict}"
    );
    verdict
}

fn counts(verdict: &Value) -> [&Value; 5] {
    [
        "pdus_sent",
        "pdus_received",
        "lost",
        "malformed",
        "entities_seen",
    ]
    .map(|key| &verdict[key])
}

#[test]
fn a_looped_and_multiplied_capture_passes() {
    let verdict = soak(&convoy(3, 20), "--speed 100 --loops 2 --multiply 4").json();
    assert_eq!(counts(&verdict), [480, 480, 0, 0, 12]);
    assert_eq!(verdict["passed"], true);
    assert_near(&verdict["dr_error_median_m"], 0.0, 0.001);
    assert!(verdict["rss_peak_mib"].as_f64().unwrap() > 1.0);
}

#[test]
fn the_node_bears_a_bad_network_while_it_runs_a_scenario() {
    let folder = Folder::new();
    folder.write("in", convoy(10, 60));
    folder.write(
        "s.toml",
        format!("{ARENA}[[entity]]\nname = 'Own'\ntype = 't72'\nat = '100,100'"),
    );
    let options = "--speed 100 --scenario s.toml --record out.pcap --loss 10% --duplicate 10% --reorder 10% --corrupt 20%";
    let verdict = folder
        .run(&words(&format!("soak in {LENIENT} {options}")))
        .json();
    assert_eq!(verdict["pdus_received"], verdict["pdus_sent"]);
    assert!(verdict["malformed"].as_u64().unwrap() > 10);
    assert!(
        folder
            .run(&words("inspect out.pcap --entity 1:1990:1"))
            .ok()
            .contains("Own")
    );
}

#[test]
fn the_node_joins_the_exercise_and_protocol_of_the_capture() {
    let ninth = encode(
        Header {
            exercise: 9,
            ..header(0.0)
        },
        Pdu::EntityState(tank(1, 0.0)),
    );
    assert_eq!(counts(&soak(&ninth, "").json()), [1, 1, 0, 0, 1]);

    let folder = Folder::new();
    folder.write(
        "s.toml",
        format!("{ARENA}[[entity]]\nname = 'Own'\ntype = 't72'\nat = '100,100'"),
    );
    folder
        .run(&words(
            "simulate s.toml --duration 20s --record out.pcap --set network.protocol=simnet",
        ))
        .ok();
    let verdict = soak(
        &std::fs::read(folder.path("out.pcap")).unwrap(),
        "--speed 100 --loops 2",
    )
    .json();
    assert_eq!([&verdict["malformed"], &verdict["entities_seen"]], [0, 1]);
}

#[test]
fn it_fails_on_a_capture_with_no_pdus() {
    failed(soak(&capture([]), ""), "no PDUs in in");
    failed(
        soak(&capture([(0.0, b"junk".to_vec())]), "--loops 0"),
        "no PDUs in in",
    );
}

#[test]
fn it_fails_on_a_lost_datagram() {
    let result = soak(
        &convoy(10, 1),
        "--multiply 5000 --set network.receive_buffer=1KiB",
    );
    let verdict = failed(result, "datagrams were lost");
    assert_eq!(
        verdict["lost"].as_u64().unwrap() + verdict["pdus_received"].as_u64().unwrap(),
        50_000
    );
}

#[test]
fn it_fails_on_a_stalled_loop() {
    let folder = Folder::new();
    folder.write("in", convoy(1, 1));
    let line =
        "soak in --json --loops 0 --speed 10 --duration 1m --max-stall 500ms --record out.pcap";
    let process = folder.spawn(folder.command(&words(line)));
    let recorded = || std::fs::metadata(folder.path("out.pcap")).map_or(0, |file| file.len());
    eventually("the node to record", || (recorded() > 24).then_some(()));
    process.signal(Signal::STOP);
    std::thread::sleep(Duration::from_secs(1));
    process.signal(Signal::CONT);
    let verdict = failed(process.finish(), "loop stalled");
    assert!(verdict["simulated"].as_f64().unwrap() < 600.0, "{verdict}");
}

#[test]
fn it_ends_at_once_when_the_node_cannot_keep_the_pace() {
    // The node would need days to catch up with an hour at this speed.
    let folder = Folder::new();
    folder.write("in", convoy(1, 1));
    let crowd = "[[crowd]]\nprefix = \"T\"\ntype = \"t72\"\ncount = 2000\nbehavior = \"wander\"";
    folder.write("s.toml", crowd);
    let line =
        "soak in --json --scenario s.toml --loops 0 --speed 1000 --duration 1h --max-stall 200ms";
    folder.run(&words(line)).fails(1, &["loop stalled"]);
}

#[test]
fn it_gives_up_on_a_node_that_hangs() {
    // The node hangs in writing its recording, to a pipe that is open and never read.
    let folder = Folder::new();
    folder.write("in", convoy(100, 20));
    rustix::fs::mkfifoat(rustix::fs::CWD, folder.path("pipe"), 0o600.into()).unwrap();
    let _reader = std::fs::File::options()
        .read(true)
        .write(true)
        .open(folder.path("pipe"))
        .unwrap();
    let result = folder.run(&words(
        "soak in --json --speed 100 --max-stall 1s --record pipe",
    ));
    result.fails(1, &["stalled, and did not recover"]);
}

#[test]
fn it_fails_on_a_track_that_outlives_its_timeout() {
    let result = soak(&convoy(2, 1), "--max-silence 12s --set tracker.timeout=20s");
    failed(result, "2 tracks outlived their timeout");
    soak(&convoy(2, 1), "--max-silence 12s").ok();
}

#[test]
fn it_fails_on_memory_that_keeps_growing() {
    // A pcapng reader must keep each interface, so a long comment on each makes a steady leak.
    let block = |kind: u32, words: &[u32], bytes: &[u8]| {
        let length = (12 + 4 * words.len() + bytes.len()) as u32;
        let head = [kind, length].into_iter().chain(words.iter().copied());
        let head: Vec<_> = head.flat_map(u32::to_be_bytes).collect();
        [&head, bytes, &length.to_be_bytes()].concat()
    };
    let comment = [&[b'x'; 60_000][..], &[0; 4]].concat();
    let mut file = block(
        0x0A0D_0D0A,
        &[0x1A2B_3C4D, 1 << 16, u32::MAX, u32::MAX],
        &[],
    );
    for second in 0..800 {
        let packet = ipv4(17, 0, 0, &udp(3000, &state_at(second.into(), tank(1, 0.0))));
        let length = packet.len() as u32;
        file.extend(block(1, &[101 << 16, 0, 1 << 16 | 60_000], &comment));
        file.extend(block(
            6,
            &[0, 0, second * 1_000_000, length, length],
            &packet,
        ));
    }
    failed(soak(&file, "--speed 200"), "memory kept growing");
}

#[test]
#[ignore = "needs the third-party data in CGF_TEST_DATA"]
fn the_real_captures_pass_with_their_known_counts() {
    for (name, expected, error_m) in [
        ("battle-v5", [759, 759, 0, 0, 22], 0.5),
        ("vrforces-block-v7", [531, 531, 0, 0, 1], 0.02),
        ("vrforces-turn-v7", [315, 315, 0, 1, 1], 0.01),
    ] {
        let verdict = soak(
            &std::fs::read(data(&format!("captures/{name}.pcap"))).unwrap(),
            "--speed 30",
        )
        .json();
        assert_eq!(counts(&verdict), expected, "{name}");
        assert_near(&verdict["dr_error_median_m"], 0.0, error_m);
    }
}
