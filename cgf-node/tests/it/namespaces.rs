//! Three hosts on a LAN made of network namespaces. Nothing here touches the machine's own network.

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::atomic::{AtomicU16, Ordering};

use rustix::process::Signal;
use serde_json::Value;

use crate::harness::{Folder, Running, eventually, shipped};
use crate::wire::{ARENA, assert_near, json_lines, wait_for_log, words};

const BRIEF: &str = "--set update.heartbeat=500ms --set tracker.period=100ms --set tracker.timeout=3s --set tracker.stationary_timeout=3s";

/// Hosts 1 to 3, each with an `eth0` on a bridge in a fourth namespace.
struct Lan {
    /// What the namespaces' names start with.
    prefix: String,
    folder: Folder,
}

impl Lan {
    fn new() -> Self {
        static MADE: AtomicU16 = AtomicU16::new(0);
        let prefix = format!(
            "cgf-test-{}-{}",
            std::process::id(),
            MADE.fetch_add(1, Ordering::Relaxed)
        );
        let lan = Self {
            prefix,
            folder: Folder::new(),
        };
        lan.folder.write("arena.toml", ARENA);
        (0..=3).for_each(|host| run(&format!("ip netns add {}", lan.name(host))));
        lan.on(0, "ip link add name switch up type bridge mcast_snooping 0");
        for host in 1..=3 {
            lan.on(
                0,
                &format!(
                    "ip link add port{host} type veth peer name eth0 netns {}",
                    lan.name(host)
                ),
            );
            lan.on(0, &format!("ip link set port{host} master switch up"));
            lan.on(host, &format!("ip address add 10.77.0.{host}/24 dev eth0"));
            lan.on(host, "ip link set eth0 up");
        }
        lan
    }

    fn name(&self, host: u16) -> String {
        format!("{}-{host}", self.prefix)
    }

    fn on(&self, host: u16, line: &str) {
        run(&format!("ip netns exec {} {line}", self.name(host)));
    }

    /// Starts the program on a host, with one of the shipped configurations.
    fn start(&self, host: u16, line: &str, config: &str) -> Running {
        let mut command = Command::new("ip");
        command.args([
            "netns",
            "exec",
            &self.name(host),
            env!("CARGO_BIN_EXE_cgf-node"),
        ]);
        command.args(words(line));
        if !line.contains("--duration") {
            command.args(["--duration", "3m"]);
        }
        command.args(["--config", &shipped(&format!("configs/{config}.toml"))]);
        command.current_dir(self.folder.path(""));
        self.folder.spawn(command)
    }

    /// Starts a node that has one tank, named after its host.
    fn node(&self, host: u16, config: &str, more: &str) -> Running {
        let line = format!(
            "run arena.toml --socket {host}.sock --set network.application={host}00 {BRIEF} {more}"
        );
        let node = self.start(host, &line, config);
        let create = format!(
            "ctl --socket {host}.sock --wait-ready 30s create T{host} m1a1 {host}500,17000 heading {host}11"
        );
        let created = self.folder.run(&words(&create));
        assert_eq!(created.status, Some(0), "{}{}", created.stderr, node.log());
        node
    }

    fn ask(&self, host: u16, command: &str) -> Value {
        self.folder
            .run(&words(&format!(
                "ctl --socket {host}.sock --json {command}"
            )))
            .json()
    }

    fn wait_until_sees(&self, host: u16, expected: &[&str]) {
        eventually(&format!("host {host} to see {expected:?}"), || {
            let list = self.ask(host, "list remote");
            let mut names: Vec<_> = list
                .as_array()?
                .iter()
                .filter_map(|entity| entity["name"].as_str())
                .collect();
            names.sort_unstable();
            (names == expected).then_some(())
        });
    }

    fn wait_until_all_see_each_other(&self) {
        self.wait_until_sees(1, &["T2", "T3"]);
        self.wait_until_sees(2, &["T1", "T3"]);
        self.wait_until_sees(3, &["T1", "T2"]);
    }

    /// Asserts that `observer` has the tank of `owner` within 0.1 m and 0.1 degree.
    fn assert_agree(&self, owner: u16, observer: u16) {
        let [truth, seen] = [owner, observer].map(|host| self.ask(host, &format!("show T{owner}")));
        for key in ["x", "y", "alt", "heading", "pitch", "roll"] {
            assert_near(&seen[key], truth[key].as_f64().unwrap(), 0.05);
        }
    }
}

impl Drop for Lan {
    fn drop(&mut self) {
        for host in 0..=3 {
            let _ = Command::new("ip")
                .args(["netns", "delete", &self.name(host)])
                .output();
        }
    }
}

fn run(line: &str) {
    let words = words(line);
    let output = Command::new(words[0])
        .args(&words[1..])
        .output()
        .expect("iproute2 is installed");
    assert!(
        output.status.success(),
        "{line}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
#[ignore = "needs root and iproute2"]
fn three_nodes_see_each_other_by_broadcast_multicast_and_unicast() {
    let hosts = "--set network.address=10.77.0.1,10.77.0.2,10.77.0.3";
    for (config, more, destination) in [
        ("lan-broadcast", "", "10.77.0.255:3000"),
        ("multicast", "", "239.1.2.3:3000"),
        ("lan-broadcast", hosts, "10.77.0.3:3000"),
    ] {
        let lan = Lan::new();
        let nodes = [1, 2, 3].map(|host| lan.node(host, config, more));
        lan.wait_until_all_see_each_other();
        lan.assert_agree(1, 3);
        assert!(nodes[0].log().contains(destination), "{}", nodes[0].log());
    }
}

#[test]
#[ignore = "needs root and iproute2"]
fn a_node_on_loopback_neither_speaks_nor_listens_to_the_lan() {
    let lan = Lan::new();
    lan.on(1, "ip link set lo up");
    let _nodes = [(1, "loopback"), (2, "lan-broadcast"), (3, "lan-broadcast")]
        .map(|(host, config)| lan.node(host, config, ""));
    eventually("two heartbeats", || {
        (lan.ask(2, "status")["pdus_in"].as_u64()? >= 3).then_some(())
    });
    lan.wait_until_sees(2, &["T3"]);
    assert_eq!(lan.ask(1, "status")["pdus_in"], 0);

    let line = "run --socket refused.sock --set network.address=10.77.0.255";
    lan.start(1, line, "loopback")
        .finish()
        .fails(1, &["network.address", "not on this machine"]);
}

#[test]
#[ignore = "needs root and iproute2"]
fn simnet_on_raw_ethernet_is_seen_through_the_gateway() {
    let lan = Lan::new();
    let gateway = lan.start(
        2,
        "gateway --set a.interface=eth0 --set b.interface=eth0 --set b.transport=ethernet",
        "gateway",
    );
    wait_for_log(&gateway, "ff:ff:ff:ff:ff:ff");
    let _dis = lan.node(1, "lan-broadcast", "");
    let simnet = lan.node(
        3,
        "simnet",
        "--set network.interface=eth0 --set network.transport=ethernet --set network.receive_buffer=4KiB",
    );
    lan.wait_until_sees(1, &["T3"]);
    lan.wait_until_sees(3, &["T1"]);
    lan.assert_agree(3, 1);
    lan.assert_agree(1, 3);

    lan.on(3, "ip link set eth0 down");
    wait_for_log(&simnet, "cannot send");
    lan.wait_until_sees(3, &[]);
    lan.on(3, "ip link set eth0 up");
    lan.wait_until_sees(3, &["T1"]);
    lan.wait_until_sees(1, &["T3"]);

    // Frames that the kernel has no room for are counted.
    simnet.signal(Signal::STOP);
    (1..=40).for_each(|number| _ = lan.ask(1, &format!("create N{number} t72 {number}00,50")));
    simnet.signal(Signal::CONT);
    assert!(lan.ask(3, "status")["dropped"].as_u64() > Some(0));
}

#[test]
#[ignore = "needs root, iproute2 and nftables"]
fn under_loss_a_track_that_timed_out_is_back_with_its_next_pdu() {
    let lan = Lan::new();
    lan.on(
        1,
        "nft add table ip lossy ; add chain ip lossy in { type filter hook input priority 0 ; }",
    );
    lan.on(
        1,
        "nft add rule ip lossy in udp dport 3000 numgen inc mod 5 == 4 drop",
    );
    let _observer = lan.node(
        1,
        "lan-broadcast",
        "--set tracker.stationary_timeout=600ms --set tracker.period=20ms",
    );
    let _sender = lan.node(2, "lan-broadcast", "");
    lan.wait_until_sees(1, &["T2"]);
    let mut gone_at = None;
    eventually("a track to time out, and to return with one PDU", || {
        let status = lan.ask(1, "status");
        let pdus = status["pdus_in"].as_u64()?;
        if status["remote_entities"] == 0 {
            gone_at = Some(pdus);
        }
        (status["remote_entities"] == 1 && gone_at? + 1 == pdus).then_some(())
    });
}

#[test]
#[ignore = "needs root and iproute2"]
fn nodes_agree_within_a_heartbeat_of_a_partition_and_outlive_their_link() {
    let lan = Lan::new();
    let nodes = [1, 2, 3].map(|host| lan.node(host, "multicast", ""));
    lan.wait_until_all_see_each_other();

    lan.on(0, "ip link set port1 nomaster");
    lan.ask(1, "--wait goto T1 1510,16990");
    lan.wait_until_sees(2, &["T3"]);
    lan.on(0, "ip link set port1 master switch");
    // A heartbeat and an update period, by the sender's own clock.
    let time_s = || lan.ask(1, "status")["time"].as_f64().unwrap();
    let healed_s = time_s();
    eventually("a heartbeat to pass", || {
        (time_s() > healed_s + 0.6).then_some(())
    });
    lan.assert_agree(1, 2);

    lan.on(1, "ip link set eth0 down");
    wait_for_log(&nodes[0], "cannot send");
    lan.wait_until_sees(1, &[]);
    lan.wait_until_sees(2, &["T3"]);
    lan.on(1, "ip link set eth0 up");
    lan.wait_until_all_see_each_other();
    wait_for_log(&nodes[0], "works again");
}

#[test]
#[ignore = "needs root and iproute2"]
fn a_fight_split_over_two_nodes_outlives_a_kill_and_comes_to_a_result() {
    let lan = Lan::new();
    let whole = std::fs::read_to_string(shipped("scenarios/meeting.toml")).unwrap();
    let split = whole.replace(
        "force = \"opposing\"",
        "force = \"opposing\"\napplication = 2100",
    );
    // Untrained units go straight at each other. Trained ones may take over an hour.
    let split = split.replace("attack Meadow", "attack Meadow expertise=low");
    lan.folder.write("split.toml", split);
    let start = |host: u16, more: &str| {
        let application = if host == 1 { 1990 } else { 2100 };
        let line = format!(
            "run split.toml --socket {host}.sock --set network.application={application} --speed 40 --duration 2h \
             --set tracker.stationary_timeout=12s --events {host}.jsonl {more}"
        );
        let node = lan.start(host, &line, "lan-broadcast");
        let ready = format!("ctl --socket {host}.sock --wait-ready 30s status");
        assert_eq!(
            lan.folder.run(&words(&ready)).status,
            Some(0),
            "{}",
            node.log()
        );
        node
    };
    let roll = |host: u16, which: &str, keys: &[&str]| {
        let list = lan.ask(host, &format!("list {which}"));
        let entry = |it: &Value| {
            keys.iter()
                .map(|key| it[key].to_string())
                .collect::<Vec<_>>()
        };
        list.as_array()
            .unwrap()
            .iter()
            .map(entry)
            .collect::<BTreeSet<_>>()
    };
    let wait_until_agreed = |keys: &[&str]| {
        let agree = |a, b| roll(a, "local", keys) == roll(b, "remote", keys);
        eventually("the nodes to agree", || {
            (agree(1, 2) && agree(2, 1)).then_some(())
        });
    };

    let blue = start(1, "--paused");
    let red = start(2, "--paused --checkpoint red.cgfc --checkpoint-period 10s");
    wait_until_agreed(&["id", "name"]);
    let reds = roll(2, "local", &["id", "name"]);
    assert!(
        reds.len() >= 10
            && reds
                .iter()
                .all(|it| it[0].contains(":2100:") && it[1].contains("Red"))
    );
    lan.ask(1, "exercise start");
    eventually("a minute to pass", || {
        (lan.ask(2, "status")["time"].as_f64() > Some(60.0)).then_some(())
    });

    red.signal(Signal::KILL);
    red.finish();
    // Blue waits, so that a slow restart cannot hand it the field.
    lan.ask(1, "pause");
    lan.wait_until_sees(1, &[]);
    let red = start(2, "--paused --restore red.cgfc");
    wait_until_agreed(&["id", "name"]);
    assert_eq!(roll(2, "local", &["id", "name"]), reds);
    assert!(lan.ask(2, "status")["time"].as_f64() > Some(10.0));
    lan.ask(1, "exercise start");

    let ends = [1, 2].map(|host| lan.ask(host, "wait 1")["event"].clone());
    // Both can take the ground, one after the other.
    assert!(
        ends.iter().all(|it| it == "completed" || it == "failed"),
        "{ends:?}"
    );
    lan.ask(1, "exercise freeze");
    wait_until_agreed(&["id", "damage"]);
    let is_wreck = |it: &Vec<String>| it[1].contains("destroyed");
    assert!(
        roll(1, "", &["id", "damage"])
            .iter()
            .filter(|it| is_wreck(it))
            .count()
            >= 5
    );
    for node in [blue, red] {
        node.signal(Signal::TERM);
        node.finish().ok();
    }
    // Each node decides what the other's shots do to its own tanks.
    for (host, enemy) in [(1, "Red"), (2, "Blue")] {
        let events = json_lines(&lan.folder.read(&format!("{host}.jsonl")));
        let is_hit = |it: &Value| it["event"] == "hit" && it["shooter"].to_string().contains(enemy);
        assert!(events.iter().any(is_hit), "nobody was hit by {enemy}");
    }
}
