//! The page in a real Chromium, driven by the scripts in `tests/browser`.

use std::net::UdpSocket;
use std::process::Command;

use cgf_pdu::{EntityId, EntityState, Header, Kinematics, Marking, Pdu, Timestamp};
use rustix::process::Signal;

use super::{ANY_PORT, Page, site};
use crate::harness::{Folder, Running, eventually, free_port, shipped};
use crate::wire::words;

/// Starts `demo`, and gives the address that it prints.
pub fn demo(folder: &Folder, port: u16, more: &[&str]) -> (Running, String) {
    let mut command = folder.command(&["demo", "--duration", "10m", "--set", ANY_PORT]);
    command
        .args(["--set", &format!("network.port={port}")])
        .args(more);
    command.env("TMPDIR", folder.path(""));
    let node = folder.spawn(command);
    let address = eventually("the address", || {
        Some(
            node.output()
                .strip_prefix("plan view: ")?
                .split_once('\n')?
                .0
                .to_owned(),
        )
    });
    (node, address)
}

/// Runs a script, which ends itself if it takes too long.
pub fn browse(script: &str, address: &str) {
    browse_with(script, &[address]);
}

/// The script's first argument is the page's address.
pub fn browse_with(script: &str, arguments: &[&str]) {
    let script = shipped(&format!("cgf-node/tests/browser/{script}"));
    let run = Command::new("node")
        .arg(script)
        .args(arguments)
        .output()
        .unwrap();
    let [said, complained] =
        [run.stdout, run.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    assert!(run.status.success(), "{said}{complained}");
    println!("{said}");
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn an_operator_places_orders_and_reprograms_a_tank() {
    let folder = Folder::new();
    let (node, address) = demo(&folder, free_port(), &[]);
    browse("operate.js", &address);
    node.signal(Signal::TERM);
    // What was saved outlives the node, and can be run.
    let log = node.finish().stderr;
    let kept = log
        .split("is kept in ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    folder.run(&["check", &format!("{kept}/saved.toml")]).ok();
    let saved = std::fs::read_to_string(format!("{kept}/saved.toml")).unwrap();
    assert!(
        saved.contains("name = \"Green1\"") && saved.contains("behave Green1 shuttle"),
        "{saved}"
    );
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn a_crowd_and_a_hostile_marking_are_shown_for_what_they_are() {
    let (folder, port) = (Folder::new(), free_port());
    let (_node, address) = demo(
        &folder,
        port,
        &words("--count 50000 --flat 0 --paused --set tracker.stationary_timeout=10m"),
    );
    let state = EntityState {
        id: EntityId::new(7, 7, 7),
        marking: Marking::new("<b>x</b>"),
        entity_type: "1.1.78.1.99.0.0".parse().unwrap(),
        kinematics: Kinematics {
            // Where the equator meets longitude 0, far from the demo's arena.
            position_m: [6_378_137.0, 0.0, 0.0],
            ..Kinematics::default()
        },
        ..EntityState::default()
    };
    let mut datagram = Vec::new();
    Pdu::EntityState(state).encode(Header::new(7, 1, Timestamp::default()), &mut datagram);
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    eventually("the remote entity", || {
        socket.send_to(&datagram, ("127.0.0.1", port)).unwrap();
        (folder.run(&["ctl", "show", "7:7:7"]).status == Some(0)).then_some(())
    });
    browse("crowd.js", &address);
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn a_built_in_machine_is_redrawn_and_every_template_loads() {
    let folder = Folder::new();
    let (_node, address) = demo(
        &folder,
        free_port(),
        &["--count", "2", "--flat", "0", "--paused"],
    );
    browse("edit.js", &address);
}

/// Runs a script on a paused node whose tank `A` runs the machine `guard`, and checks what is left.
fn edit_guard(script: &str) {
    let [scenario, guard] = ["scenario.toml", "guard.toml"].map(|name| {
        std::fs::read_to_string(shipped(&format!("cgf-node/tests/browser/guard/{name}"))).unwrap()
    });
    let folder = site(&[("scenario.toml", &scenario), ("guard.toml", &guard)]);
    let page = Page::open(&folder, &["--paused"]);
    browse(script, &page.address());
    folder.run(&["check", "site/scenario.toml"]).ok();
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn the_editor_loses_nothing_to_another_page_or_a_failed_request() {
    edit_guard("keeping.js");
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn behaviours_states_and_built_ins_are_renamed_deleted_and_had_back() {
    edit_guard("naming.js");
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn every_built_in_diagram_can_be_read_and_the_vocabulary_inserts_valid_code() {
    edit_guard("drawing.js");
}
