//! `checkpoint`, `restore` and their options.

use std::collections::HashMap;
use std::fs;

use cgf_pdu::{Appearance, Timestamp};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::{Folder, eventually, free_port, shipped};
use crate::wire::{ARENA, Peer, decode_state, json_lines, state_at, tank, words};

/// The size of a pcap file's header.
const PCAP_HEADER_BYTES: usize = 24;

#[test]
fn every_shipped_scenario_goes_on_in_a_new_process_as_if_unbroken() {
    let files = fs::read_dir(shipped("scenarios")).unwrap();
    let files = files.map(|entry| entry.unwrap().path().display().to_string());
    let files: Vec<_> = files.filter(|file| file.ends_with(".toml")).collect();
    assert!(files.len() >= 4);
    let folder = Folder::new();
    for file in files {
        let run = |line: String| {
            let line = format!("simulate {line} --json --record r.pcap --events e --truth t");
            let status = folder.run(&words(&line)).json();
            let [capture, events, truth] =
                ["r.pcap", "e", "t"].map(|it| fs::read(folder.path(it)).unwrap());
            let rows = truth.iter().position(|byte| *byte == b'\n').unwrap();
            (
                status,
                [
                    capture[PCAP_HEADER_BYTES..].to_vec(),
                    events,
                    truth[rows + 1..].to_vec(),
                ],
            )
        };
        let entities = run(format!("{file} --duration 0s")).0["local_entities"].as_u64();
        // The first break falls while routes are being planned.
        let legs_ms = match entities.unwrap() {
            ..200 => &[3, 7_250, 150_000, 240_000][..],
            200..2_000 => &[3, 7_250, 10_000],
            _ => &[1_250, 1_000],
        };
        let total_ms: u32 = legs_ms.iter().sum();
        let unbroken = run(format!("{file} --duration {total_ms}ms"));
        let mut broken = run(format!("{file} --duration {}ms --checkpoint c", legs_ms[0]));
        for (leg, ms) in legs_ms[1..].iter().enumerate() {
            // The scenario need not be named again.
            let scenario = if leg == 0 { &file } else { "" };
            let (status, outputs) = run(format!(
                "{scenario} --restore c --duration {ms}ms --checkpoint c"
            ));
            broken.0 = status;
            (0..3).for_each(|index| broken.1[index].extend(&outputs[index]));
        }
        assert_eq!(broken.0, unbroken.0, "{file}");
        for (index, what) in ["PDUs", "events", "true states"].iter().enumerate() {
            assert!(!unbroken.1[index].is_empty(), "{file} has no {what}");
            assert!(
                broken.1[index] == unbroken.1[index],
                "{file}: the {what} differ"
            );
        }
    }
}

#[test]
fn a_kill_during_a_checkpoint_leaves_the_previous_one_whole() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "[[crowd]]\nprefix = 'T'\ntype = 't72'\ncount = 3000\n",
    );
    let line = "simulate s.toml --duration 9h --checkpoint c --checkpoint-period 1s";
    let drafts = || {
        let names = fs::read_dir(folder.path(""))
            .unwrap()
            .map(|it| it.unwrap().file_name());
        names
            .filter(|name| name.as_encoded_bytes().starts_with(b".tmp"))
            .count()
    };
    // A draft that is left behind proves that the kill came in the middle of a write.
    eventually("a kill in the middle of a write", || {
        let running = folder.spawn(folder.command(&words(line)));
        let start = std::time::Instant::now();
        while !(folder.path("c").exists() && drafts() > 0) && start.elapsed().as_secs() < 10 {}
        running.signal(Signal::KILL);
        running.finish();
        (drafts() > 0).then_some(())
    });
    let status = folder
        .run(&words("simulate --restore c --duration 0s --json"))
        .json();
    assert!(status["local_entities"] == 3000 && status["time"].as_f64() >= Some(1.0));
}

#[test]
fn a_listener_sees_no_ghost_and_no_time_running_backwards() {
    let (folder, peer, port) = (Folder::new(), Peer::new(), free_port());
    folder.write("s.toml", ARENA);
    let to_peer = format!("network.address={}", peer.address());
    let node = folder.node(port, 10, &["s.toml", "--set", &to_peer, "--events", "e"]);
    node.ask("create Stays m1a1 1000,1000");
    node.ask("create Returns m1a1 2000,1000");
    node.ask("goto Stays 1000,9000");
    node.ask("step 10s");
    let then = node.ask("show Stays");
    assert_eq!(
        node.ask("checkpoint c")["file"],
        json!(folder.path("c").canonicalize().unwrap())
    );
    node.ask("remove Returns");
    node.ask("create Ghost t72 3000,1000");
    let doomed = node.ask("goto Ghost 3000,9000")["order"].clone();
    node.ask("step 60s");
    peer.send(port, &state_at(0.0, tank(1, 0.0)));
    eventually("a track", || {
        (node.ask("status")["remote_entities"] == 1).then_some(())
    });

    assert_eq!(node.ask("restore c")["entities"], 2);
    assert_eq!(node.ask("show Stays"), then);
    assert_eq!(node.ask("status")["remote_entities"], 1);
    assert_eq!(node.ask(&format!("wait {doomed}"))["event"], "cancelled");
    assert_eq!(node.ask("turret Stays 5")["order"], 3);
    node.ask("step 20m");
    assert_eq!(node.ask("wait 1")["event"], "arrived");
    node.ask("create Last m1a1 9000,9000");

    let (mut seen, mut latest) = (HashMap::new(), None::<Timestamp>);
    while !seen.contains_key("Last") || !seen.contains_key("Returns") {
        let datagram = peer.receive();
        let (header, state) = decode_state(&datagram);
        assert!(latest.is_none_or(|it| header.timestamp.micros_since(it) >= 0));
        latest = Some(header.timestamp);
        match state.appearance.has(Appearance::DEACTIVATED) {
            true => seen.remove(&state.marking.to_string()),
            false => seen.insert(state.marking.to_string(), state.id.entity),
        };
    }
    let expected =
        [("Stays", 1), ("Returns", 2), ("Last", 3)].map(|(name, id)| (name.to_owned(), id));
    assert_eq!(seen, expected.into());

    node.stop().ok();
    let events = json_lines(&folder.read("e"));
    assert!(
        events
            .iter()
            .zip(1..)
            .all(|(event, seq)| event["seq"] == seq)
    );
    let restored = events
        .iter()
        .position(|it| it["event"] == "restored")
        .unwrap();
    let brief = |it: &Value| format!("{} {}", it["event"], it["entity"]).replace('"', "");
    let before: Vec<_> = events[restored - 3..restored].iter().map(brief).collect();
    assert_eq!(
        before,
        ["cancelled Ghost", "removed Ghost", "created Returns"]
    );
}

#[test]
fn a_bad_checkpoint_is_refused_with_its_cause_and_changes_nothing() {
    let folder = Folder::new();
    let crossing = shipped("scenarios/crossing.toml");
    let save = |options: &str| {
        folder
            .run(&words(&format!("simulate --duration 9s {options}")))
            .ok()
    };
    save(&format!("{crossing} --checkpoint good"));
    save(&format!(
        "{crossing} --checkpoint other-node --set network.application=7"
    ));
    save(&format!(
        "{} --checkpoint other-ground",
        shipped("scenarios/rpv.toml")
    ));
    let good = fs::read(folder.path("good")).unwrap();
    let changed = |at: usize| {
        let mut bytes = good.clone();
        bytes[at] ^= 1;
        bytes
    };
    folder.write("flipped", changed(good.len() / 2));
    folder.write("newer", changed(12));
    folder.write("cut", &good[..good.len() - 1]);
    folder.write("text", "name = 'a scenario'");

    let node = folder.node(free_port(), 1990, &[&crossing, "--paused"]);
    node.ask("step 30s");
    let before = node.ask("list");
    for (file, cause) in [
        ("flipped", "checksum is wrong"),
        ("newer", "format 3, from a newer build"),
        ("cut", "cut short"),
        ("text", "not a checkpoint"),
        ("other-ground", "other terrain"),
        ("other-node", "node 1:7"),
        ("missing", "No such file"),
        (".", "not a regular file"),
    ] {
        node.ctl(&format!("restore {file}")).fails(1, &[cause]);
        let line = format!(
            "run {crossing} --duration 1s --restore {file} --set network.port={}",
            free_port()
        );
        folder
            .run(&words(&line))
            .fails(1, &["cannot restore", cause]);
    }
    node.ctl("checkpoint text")
        .fails(1, &["is not a checkpoint"]);
    assert_eq!(
        (node.ask("list"), folder.read("text")),
        (before, "name = 'a scenario'".into())
    );
    assert_eq!(node.ask("restore good")["time"], 9.0);
}

#[test]
fn changed_behaviors_go_on_from_the_same_moment() {
    let folder = Folder::new();
    fs::create_dir(folder.path("in")).unwrap();
    let scenario = "behaviors = ['b.toml']\n\
        entity = [{ name = 'A', type = 't72', at = '9,9', behavior = 'count_up' }]\n\
        order = [{ time = '5.5s', command = 'checkpoint c' }]\n";
    let behavior = "variables.n = 0\n[script.count_up]\nrepeat = true\n\
        sequence = ['wait(1s)', { name = 'tell', do = \"n += 1; say('old ' + n)\" }]\n";
    folder.write("in/s.toml", scenario);
    folder.write("in/b.toml", behavior);
    folder.run(&words("simulate in/s.toml --duration 20s")).ok();
    folder.write("in/b.toml", behavior.replace("old", "new"));
    for (scenario, said) in [("", "old 6"), ("in/s.toml", "new 6")] {
        let line = format!("simulate {scenario} --restore in/c --duration 1s --events e");
        folder.run(&words(&line)).ok();
        let last = json_lines(&folder.read("e")).pop().unwrap();
        assert_eq!((&last["time"], &last["text"]), (&json!(6.0), &json!(said)));
    }
    let node = folder.node(free_port(), 1990, &["in/s.toml", "--paused"]);
    assert_eq!(node.ask("restore in/c")["reloaded"], true);
    assert_eq!(node.ask("ask A n")["value"], 5.0);

    for file in ["../c", ".profile"] {
        let order = format!("checkpoint {file}");
        folder.write("in/s.toml", scenario.replace("checkpoint c", &order));
        let refused = folder.run(&words("simulate in/s.toml --duration 20s"));
        refused.fails(1, &["only in its own folder"]);
        assert!(!folder.path("in").join(file).exists());
    }
}
