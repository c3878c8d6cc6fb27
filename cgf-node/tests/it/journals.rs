//! `run --journal` and `simulate --journal`.

use std::fs;

use rustix::process::Signal;

use crate::harness::{Folder, eventually, free_port};
use crate::wire::{ARENA, convoy, json_lines, words};

/// A watcher tells the distance to the replayed traffic, so its events depend on each datagram's time.
const WATCHING: &str = r#"
[[entity]]
name = "Watcher"
type = "t72"
force = "opposing"
at = "50.05N,11.59E"
behavior = "watch"

[[order]]
command = "create First t72 50,50"

[[crowd]]
prefix = "T"
type = "t72"
force = "opposing"
count = 60
area = ["1000,1000", "1400,1400"]
behavior = "wander"
"#;
const WATCH: &str = r#"
[script.watch]
repeat = true
sequence = "wait(100ms); if nearest(5km) != nothing then say('at ' + distance(me, nearest(5km)))"
"#;

/// Long enough for the node to skip the time that it has lost.
const STALL_MS: u64 = 2_500;

fn stage() -> Folder {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        format!("behaviors = ['b.toml']\n{ARENA}{WATCHING}"),
    );
    folder.write("b.toml", WATCH);
    folder
}

#[test]
fn a_live_run_with_traffic_and_orders_is_repeated_exactly() {
    let (folder, port) = (stage(), free_port());
    folder.write("traffic.pcap", convoy(5, 30));
    let node = folder.node(
        port,
        10,
        &words("s.toml --journal j --events live --record live.pcap --truth live.csv"),
    );
    let line = format!("replay traffic.pcap --speed 10 --set network.port={port}");
    let traffic = folder.spawn(folder.command(&words(&line)));
    eventually("tracks", || {
        (node.ask("status")["remote_entities"] == 5).then_some(())
    });
    for command in [
        "goto T1 500,500",
        "checkpoint c",
        "step 3m",
        "resume",
        "create N m1a1 50.05N,11.595E",
    ] {
        node.ask(command);
    }
    folder.write("b.toml", WATCH.replace("'at '", "'now at '"));
    for command in [
        "reload",
        "step 5s",
        "restore c",
        "set update.period 30ms",
        "step 20s",
        "reset seed 4",
        "resume",
    ] {
        node.ask(command);
    }
    traffic.finish().ok();
    // What the node does about a stall is an input too.
    node.process.signal(Signal::STOP);
    std::thread::sleep(std::time::Duration::from_millis(STALL_MS));
    node.process.signal(Signal::CONT);
    node.ask("status");
    node.stop().ok();

    fs::remove_file(folder.path("c")).unwrap();
    let again = folder.run(&words(
        "simulate --journal j --events again --record again.pcap --truth again.csv",
    ));
    assert_eq!((again.status, again.stderr.as_str()), (Some(0), ""));
    let live = folder.read("live");
    for phrase in [
        "\"at ", "now at ", "collided", "restored", "reloaded", "skipped",
    ] {
        assert!(live.contains(phrase), "no {phrase}");
    }
    assert!(live == folder.read("again"), "the events differ");
    assert!(
        folder.read("live.csv") == folder.read("again.csv"),
        "the true states differ"
    );
    let [sent, resent] = ["live.pcap", "again.pcap"].map(|file| {
        let mut pdus = json_lines(&folder.run(&["inspect", file, "--json"]).ok());
        for pdu in pdus.iter_mut().filter_map(|it| it.as_object_mut()) {
            pdu.retain(|key, _| !["time", "source", "destination"].contains(&key.as_str()));
        }
        pdus
    });
    assert!(sent.len() > 300 && sent == resent, "the PDUs differ");
    assert!(!folder.path("c").exists(), "a replay writes no checkpoint");
}

#[test]
fn a_journal_that_is_cut_or_damaged_replays_up_to_there() {
    let folder = stage();
    let node = folder.node(free_port(), 10, &words("s.toml --journal j"));
    let start = fs::metadata(folder.path("j")).unwrap().len() as usize;
    for number in 1..=8 {
        node.ask(&format!("create N{number} m1a1 {number}00,50"));
    }
    node.process.signal(Signal::KILL);
    node.process.finish();

    let whole = fs::read(folder.path("j")).unwrap();
    let replay = |bytes: &[u8]| {
        folder.write("k", bytes);
        let finished = folder.run(&words("simulate s.toml --journal k --events e"));
        let names = (1..=8).filter(|it| folder.read("e").contains(&format!("\"N{it}\"")));
        (finished, names.count())
    };
    let fifth = start
        + whole[start..]
            .windows(9)
            .position(|it| it == b"create N5")
            .unwrap();
    let zeroed = [&whole[..fifth], &[0; 4096]].concat();
    for (bytes, created) in [(&whole[..], 8), (&whole[..fifth], 4), (&zeroed, 4)] {
        let (finished, count) = replay(bytes);
        finished.fails(0, &["cut short"]);
        assert_eq!(count, created);
    }
    let mut changed = whole.clone();
    changed[fifth] ^= 1;
    let (finished, count) = replay(&changed);
    finished.fails(1, &["cannot replay k", "damaged at byte", "checksum"]);
    assert_eq!(count, 4);
    changed[8] = 3;
    replay(&changed).0.fails(1, &["journal is of format 3"]);
    replay(b"seed = 1").0.fails(1, &["not a journal"]);
    let onto_itself = folder.run(&words("simulate --journal j --events ./j"));
    onto_itself.fails(2, &["would overwrite"]);

    folder
        .node(free_port(), 10, &words("s.toml --journal j"))
        .stop()
        .ok();
    assert!(fs::read(folder.path("j.old")).unwrap() == whole);
}
