//! A node as a service: metrics, logs, the service manager, rotation, and what a stop does to it.

use std::io::{Read, Write};
use std::os::unix::net::{UnixDatagram, UnixStream};
use std::time::Duration;

use rustix::process::Signal;
use serde_json::Value;

use crate::harness::{Folder, PATIENCE, eventually, free_port};
use crate::wire::{Peer, decode_state, json_lines, state_at, tank, wait_for_log, words};

fn crowd(count: usize, more: &str) -> String {
    format!("[[crowd]]\nprefix = 'T'\ntype = 't72'\ncount = {count}\n{more}\n")
}

#[test]
fn metrics_count_what_happened() {
    let (folder, port) = (Folder::new(), free_port());
    let node = folder.node(port, 1, &[]);
    node.ask("create A m1a1 100,100");
    Peer::new().send(port, &state_at(0.0, tank(1, 0.0)));
    Peer::new().send(port, b"junk");
    let text = eventually("the junk to be counted", || {
        let text = node.ctl("metrics").ok();
        text.contains("\ncgf_pdus_ignored_total{reason=\"malformed\"} 1\n")
            .then_some(text)
    });
    for line in [
        "# TYPE cgf_pdus_received_total counter",
        "cgf_pdus_received_total 1",
        "cgf_entities{owner=\"local\"} 1",
        "cgf_entities{owner=\"remote\"} 1",
    ] {
        assert!(text.lines().any(|it| it == line), "no {line} in {text}");
    }
    let resident = text
        .lines()
        .find_map(|it| it.strip_prefix("process_resident_memory_bytes "));
    assert!(resident.unwrap().parse::<f64>().unwrap() > 1e6);
}

#[test]
fn logs_and_errors_are_json_on_request() {
    let folder = Folder::new();
    let line = format!(
        "run --log json --duration 1ms --set network.port={}",
        free_port()
    );
    let logs = json_lines(&folder.run(&words(&line)).stderr);
    assert!(
        logs.iter()
            .all(|it| it["timestamp"].is_string() && it["level"].is_string())
    );
    assert_eq!(
        logs.last().unwrap()["message"],
        "ending: the duration is over"
    );
    let failed = folder.run(&words("--log json run missing.toml"));
    failed.fails(1, &["missing.toml"]);
    assert_eq!(json_lines(&failed.stderr)[0]["level"], "ERROR");
}

#[test]
fn the_service_manager_hears_of_readiness_life_and_the_end() {
    let folder = Folder::new();
    let manager = UnixDatagram::bind(folder.path("notify")).unwrap();
    manager.set_read_timeout(Some(PATIENCE)).unwrap();
    let line = format!("run --duration 1m --set network.port={}", free_port());
    let mut command = folder.command(&words(&line));
    command.env("NOTIFY_SOCKET", folder.path("notify"));
    command
        .env("WATCHDOG_USEC", "1000000")
        .env_remove("WATCHDOG_PID");
    let process = folder.spawn(command);
    let hear = || {
        let mut news = [0; 1_024];
        let length = eventually("news", || manager.recv(&mut news).ok());
        String::from_utf8_lossy(&news[..length]).into_owned()
    };
    assert!(hear().starts_with("READY=1\nSTATUS=sending"));
    folder.run(&words("ctl status")).ok();
    assert_eq!([hear(), hear()], ["WATCHDOG=1"; 2]);
    process.signal(Signal::TERM);
    eventually("the end", || (hear() == "STOPPING=1").then_some(()));
    process.finish().ok();
}

#[test]
fn rotated_recordings_are_whole_files_and_lose_only_the_oldest() {
    let folder = Folder::new();
    folder.write("s.toml", crowd(100, "behavior = 'wander'"));
    let simulate = |name: &str, more: &str| {
        let files = format!("--record {name}.pcap --truth {name}.csv --events {name}");
        folder
            .run(&words(&format!(
                "simulate s.toml --duration 10s {files} {more}"
            )))
            .ok()
    };
    simulate("whole", "");
    simulate("part", "--rotate 4KiB --keep 2");
    assert!(!folder.path("part.3.csv").exists());

    let pdus = |name: &str| folder.run(&["inspect", name, "--json"]).ok();
    let kept = ["part.2.pcap", "part.1.pcap", "part.pcap"]
        .map(pdus)
        .concat();
    assert!(kept.lines().count() > 30 && pdus("whole.pcap").ends_with(&kept));

    let whole = folder.read("whole.csv");
    let heading = whole.split_inclusive('\n').next().unwrap();
    let rows = |name| folder.read(name).strip_prefix(heading).unwrap().to_owned();
    let kept = ["part.2.csv", "part.1.csv", "part.csv"].map(rows).concat();
    assert!((8_000..13_000).contains(&kept.len()) && whole.ends_with(&kept));
    assert_eq!(
        folder.read("part.1") + &folder.read("part"),
        folder.read("whole")
    );
}

#[test]
fn a_node_that_was_stopped_skips_the_time_and_sends_no_storm() {
    let folder = Folder::new();
    folder.write("s.toml", crowd(1, ""));
    let options = "s.toml --record r.pcap --set update.heartbeat=100ms";
    let node = folder.node(free_port(), 1, &words(options));
    eventually("a PDU", || {
        (node.ask("status")["pdus_out"] != 0).then_some(())
    });
    node.process.signal(Signal::STOP);
    std::thread::sleep(Duration::from_secs(3));
    node.process.signal(Signal::CONT);
    wait_for_log(&node.process, "was stopped");
    assert!(node.ask("status")["skipped"].as_f64() >= Some(2.9));
    node.stop().ok();
    let pdus = json_lines(&folder.run(&words("inspect r.pcap --json")).ok());
    let times: Vec<_> = pdus
        .iter()
        .map(|pdu| pdu["time"].as_f64().unwrap())
        .collect();
    let gap = times.windows(2).position(|pair| pair[1] - pair[0] > 2.9);
    let after = &times[gap.expect("a gap") + 1..];
    // A heartbeat, perhaps an early second one, and the last state.
    let at_once = after.iter().filter(|time| **time < after[0] + 0.05);
    assert!(at_once.count() <= 3, "{times:?}");
}

#[test]
#[ignore = "needs faketime"]
fn setting_the_wall_clock_changes_nothing() {
    let (folder, peer) = (Folder::new(), Peer::new());
    folder.write("s.toml", crowd(1, ""));
    folder.write("clock", "+0");
    let (port, address) = (free_port(), peer.address());
    let line = format!(
        "run s.toml --duration 5m --json --log json --set network.port={port} --set network.address={address} \
         --set update.heartbeat=100ms --set network.timestamps=absolute"
    );
    let mut command = folder.command(&words(&line));
    command.envs([
        ("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1"),
        ("FAKETIME_TIMESTAMP_FILE", "clock"),
        ("FAKETIME_NO_CACHE", "1"),
        ("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
    ]);
    let process = folder.spawn(command);
    let stamp = || decode_state(&peer.receive()).0.timestamp;
    let first = stamp();
    assert!(first.is_absolute());
    for clock in ["-1000000", "+40001000"] {
        folder.write("next", format!("{clock}\n"));
        std::fs::rename(folder.path("next"), folder.path("clock")).unwrap();
        (0..5).for_each(|_| _ = stamp());
    }
    assert!((500_000..60_000_000).contains(&stamp().micros_since(first)));
    process.signal(Signal::TERM);
    let ended = process.finish();
    let years = json_lines(&ended.stderr)
        .into_iter()
        .map(|it| it["timestamp"].as_str().unwrap()[..4].to_owned());
    assert_eq!(
        years.collect::<std::collections::HashSet<_>>().len(),
        2,
        "the clock was not set"
    );
    assert!(ended.json()["time"].as_f64() < Some(60.0));
}

#[test]
fn what_the_kernel_drops_is_counted() {
    let (folder, port, peer) = (Folder::new(), free_port(), Peer::new());
    let node = folder.node(port, 1, &words("--set network.receive_buffer=1KiB"));
    node.process.signal(Signal::STOP);
    (1..=2_000).for_each(|number| peer.send(port, &state_at(0.0, tank(number, 0.0))));
    node.process.signal(Signal::CONT);
    eventually("each datagram to be read or counted", || {
        let status = node.ask("status");
        let [read, dropped] = ["pdus_in", "dropped"].map(|key| status[key].as_u64().unwrap());
        (dropped > 0 && read + dropped == 2_000).then_some(())
    });
}

#[test]
fn an_overloaded_node_says_so_keeps_its_console_and_recovers() {
    let folder = Folder::new();
    folder.write("s.toml", crowd(20_000, ""));
    let (sink, port) = (Peer::new(), free_port());
    let options = format!("s.toml --set network.address={}", sink.address());
    let node = folder.node(port, 1, &words(&options));
    // That asks for two million datagrams a second, for the few seconds that this takes.
    node.ask("set update.heartbeat 10ms");
    eventually("both stages", || {
        (node.ask("status")["overload"] == 2).then_some(())
    });
    assert!(node.ctl("doctor").ok().contains("overloaded"));
    node.ask("set update.heartbeat 10m");
    wait_for_log(&node.process, "has recovered");
    assert_eq!(node.ask("status")["overload"], 0);
    let log = node.stop().stderr;
    let places = ["once a second", "only heartbeats", "easing", "recovered"].map(|it| log.find(it));
    assert!(places[0].is_some() && places.is_sorted(), "{log}");
}

#[test]
fn a_long_list_is_one_reply_with_every_entity_once() {
    let (folder, port) = (Folder::new(), free_port());
    folder.write("s.toml", crowd(2_500, ""));
    let options = format!(
        "s.toml --paused --set network.send_port={} --set tracker.timeout=5m",
        free_port()
    );
    let node = folder.node(port, 1, &words(&options));
    let peer = Peer::new();
    for numbers in (1..=2_100).rev().collect::<Vec<_>>().chunks(100) {
        let states = numbers
            .iter()
            .map(|&number| state_at(0.0, tank(number, 0.0)));
        peer.send(port, &states.collect::<Vec<_>>().concat());
    }
    eventually("the tracks", || {
        (node.ask("status")["remote_entities"] == 2_100).then_some(())
    });
    let numbers = |list: Value| -> Vec<u16> {
        let ids = list
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["id"].as_str().unwrap());
        ids.map(|id| id.rsplit(':').next().unwrap().parse().unwrap())
            .collect()
    };
    assert!(
        numbers(node.ask("list"))
            .into_iter()
            .eq((1..=2_500).chain(1..=2_100))
    );
    assert!(numbers(node.ask("list remote")).into_iter().eq(1..=2_100));

    let mut socket = UnixStream::connect(folder.path(&node.socket)).unwrap();
    socket.write_all(b"list local\n").unwrap();
    socket.shutdown(std::net::Shutdown::Write).unwrap();
    let mut text = String::new();
    socket.read_to_string(&mut text).unwrap();
    assert!(text.starts_with("ID") && text.ends_with("\nok\n") && text.lines().count() == 2_502);
}

#[test]
fn an_idle_node_at_high_speed_skips_no_time() {
    // It sleeps from one heartbeat to the next, which is 5 s of its own time.
    let folder = Folder::new();
    folder.write("s.toml", crowd(1, ""));
    let port = free_port();
    let line = format!("run s.toml --speed 50 --duration 1m --json --set network.port={port}");
    let status = folder.run(&words(&line)).json();
    assert!(status["time"].as_f64() > Some(50.0), "{status}");
}
