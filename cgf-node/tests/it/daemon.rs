//! A running node: its socket, its neighbours, and how it ends.

use std::fs;
use std::net::UdpSocket;
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use serde_json::Value;

use crate::harness::{Folder, eventually, free_port};
use crate::wire::{assert_near, json_lines, wait_for_log, words};

#[test]
fn two_nodes_on_one_machine_see_each_other_and_freeze_together() {
    let (folder, port) = (Folder::new(), free_port());
    let (first, second) = (folder.node(port, 100, &[]), folder.node(port, 200, &[]));
    first.ask("create Blue m1a1 1000,2000 heading 45");
    second.ask("create Red t72 3000,4000 force opposing");
    for (node, name, x, force) in [
        (&first, "Red", 3000.0, "opposing"),
        (&second, "Blue", 1000.0, "friendly"),
    ] {
        let seen = eventually("a track", || node.ask("list remote").get(0).cloned());
        assert_eq!([&seen["name"], &seen["force"]], [name, force]);
        assert_near(&seen["x"], x, 0.001);
        assert_eq!(node.ask("status")["remote_entities"], 1);
    }
    let answered = || (first.ask("exercise freeze")["acknowledged"][0] == "1:200").then_some(());
    eventually("an acknowledgement", answered);
    assert_eq!(second.ask("status")["paused"], true);
    second.stop().ok();
    eventually("the deactivation", || {
        (first.ask("status")["remote_entities"] == 0).then_some(())
    });
}

#[test]
fn a_signal_or_shutdown_deactivates_finishes_the_recordings_and_removes_the_socket() {
    for signal in [Some(Signal::INT), Some(Signal::TERM), None] {
        let folder = Folder::new();
        let node = folder.node(
            free_port(),
            1,
            &words("--json --record r.pcap --events e.jsonl --truth t.csv"),
        );
        let mode = fs::metadata(folder.path(&node.socket))
            .unwrap()
            .permissions()
            .mode();
        assert_eq!(mode & 0o777, 0o600);
        node.ask("create A m1a1 100,100");
        node.ask("goto A 9000,9000");
        match signal {
            Some(signal) => node.process.signal(signal),
            None => assert_eq!(node.ctl("shutdown").ok(), "ok\n"),
        }
        let ended = node.process.finish();
        assert!(
            ended.stderr.contains("network.interface"),
            "{}",
            ended.stderr
        );
        let status = ended.json();
        let pdus = json_lines(&folder.run(&words("inspect r.pcap --json")).ok());
        assert!(status["local_entities"] == 1 && status["pdus_out"] == pdus.len());
        assert_eq!(pdus.last().unwrap()["appearance"], 1 << 23 | 1 << 22);
        let events = json_lines(&folder.read("e.jsonl"));
        let kinds: Vec<_> = events.iter().map(|event| &event["event"]).collect();
        assert_eq!(kinds, ["created", "cancelled", "removed"]);
        assert!(
            folder
                .read("t.csv")
                .starts_with("time,name,x,y,z,lat,lon,alt,heading,speed,fuel\n")
        );
        assert!(!folder.path("1.sock").exists());
    }
}

#[test]
fn a_socket_in_use_is_refused_and_a_stale_one_is_replaced() {
    let (folder, port) = (Folder::new(), free_port());
    let again = format!("run --duration 1s --set network.port={port} --events keep --socket");
    folder.write("keep", "precious");
    let node = folder.node(port, 1, &[]);
    folder
        .run(&words(&format!("{again} 1.sock")))
        .fails(1, &["1.sock is in use"]);
    folder
        .run(&words(&format!("{again} keep")))
        .fails(1, &["not a socket"]);
    assert_eq!(folder.read("keep"), "precious");
    node.ask("status");
    node.process.signal(Signal::KILL);
    node.process.finish();
    folder
        .run(&words("ctl --socket 1.sock status"))
        .fails(3, &["1.sock"]);
    assert!(
        folder
            .node(port, 1, &[])
            .process
            .log()
            .contains("stale control socket")
    );
}

#[test]
fn a_port_that_is_not_shared_is_reported() {
    let (folder, port) = (Folder::new(), free_port());
    let _holder = UdpSocket::bind(("127.0.0.1", port)).unwrap();
    let line =
        format!("run --duration 1s --set network.port={port} --set network.address=127.0.0.1");
    folder
        .run(&words(&line))
        .fails(1, &[&port.to_string(), "in use"]);
}

#[test]
fn a_full_disk_ends_that_recording_and_not_the_node() {
    let folder = Folder::new();
    let node = folder.node(free_port(), 1, &words("--events /dev/full --record r.pcap"));
    node.ask("create A m1a1 100,100");
    wait_for_log(&node.process, "No space left");
    assert_eq!(node.ask("status")["local_entities"], 1);
    node.stop().fails(1, &["cannot write /dev/full"]);
    assert_eq!(
        folder.run(&words("inspect r.pcap --summary --json")).json()["entities"],
        1
    );
}

#[test]
fn a_flood_of_junk_starves_neither_the_vehicles_nor_the_console() {
    let (folder, port) = (Folder::new(), free_port());
    let node = folder.node(port, 1, &[]);
    node.ask("create A m1a1 100,100");
    let done = std::sync::atomic::AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let (peer, mut random) = (crate::wire::Peer::new(), fastrand::Rng::with_seed(1));
            for _ in (0..500_000).take_while(|_| !done.load(std::sync::atomic::Ordering::Relaxed)) {
                let junk: Vec<_> = (0..random.usize(..300)).map(|_| random.u8(..8)).collect();
                peer.send(port, &junk);
            }
        });
        assert_eq!(node.ask("--wait goto A 100,102")["event"], "arrived");
        done.store(true, std::sync::atomic::Ordering::Relaxed);
    });
    assert!(node.ask("status")["malformed"].as_u64() > Some(100));
    assert!(node.stop().stderr.lines().count() < 20);
}

#[test]
fn the_demo_needs_no_file_and_its_saved_scenario_plays_out() {
    let folder = Folder::new();
    let port = format!("--set network.port={}", free_port());
    let demo = |options: &str| -> Value {
        folder
            .run(&words(&format!(
                "demo --json --duration 300ms {port} {options}"
            )))
            .json()
    };
    assert_eq!(demo("--seed 3")["local_entities"], 40);
    assert_eq!(
        demo("--count 7 --type t72 --flat -20 --center 36N,123W --record r.pcap")["local_entities"],
        7
    );
    let first = json_lines(&folder.run(&words("inspect r.pcap --json")).ok()).remove(0);
    assert_near(&first["lat"], 36.0, 0.01);
    assert_near(&first["alt"], -20.0, 0.001);
    folder
        .run(&words("demo --type t27"))
        .fails(1, &["did you mean `t72`?"]);

    folder.run(&words("demo --save d")).ok();
    let is_decided = |seed: &u32| {
        let line = format!(
            "simulate d/scenario.toml --config d/node.toml --duration 14m --events e --seed {seed}"
        );
        folder.run(&words(&line)).ok();
        let events = folder.read("e");
        assert!(events.matches("\"destroyed\"").count() >= 10, "seed {seed}");
        events.contains("objective taken")
    };
    // An objective is taken by then in about half of all seeds.
    assert_eq!((0..14).filter(is_decided).take(3).count(), 3);
    folder
        .run(&words("demo --save d --count 3"))
        .fails(1, &["would be lost"]);
}
