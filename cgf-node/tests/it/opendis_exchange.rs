//! A running node and a simulator built on PyPI's `opendis` see each other's entities.

use std::process::Command;

use crate::harness::{Folder, eventually, free_port};
use crate::wire::{ARENA, assert_near};

#[test]
#[ignore = "needs a Python with the opendis package, named by CGF_TEST_PYTHON"]
fn entities_go_both_ways() {
    let (folder, port) = (Folder::new(), free_port());
    folder.write("arena.toml", ARENA);
    let node = folder.node(
        port,
        1990,
        &["arena.toml", "--set", "update.heartbeat=500ms"],
    );
    node.ctl("create A11 m1a1 50.01N,11.51E heading 250").ok();

    let mut python = Command::new(std::env::var("CGF_TEST_PYTHON").unwrap_or("python3".into()));
    python.args(["-c", include_str!("opendis_peer.py"), &port.to_string()]);
    let theirs = folder.spawn(python).finish().json();
    assert_eq!(theirs["id"], node.ask("show A11")["id"]);
    assert_eq!(theirs["marking"], "A11");
    assert_eq!([&theirs["country"], &theirs["force"]], [225, 1]);
    assert_near(&theirs["lat"], 50.01, 1e-6);
    assert_near(&theirs["lon"], 11.51, 1e-6);
    assert_near(&theirs["alt"], 300.0, 0.1);
    // The arena's y axis is 0.1 degrees from true north there.
    assert_near(&theirs["heading"], 250.0, 0.2);

    let ours = eventually("their tank", || node.ask("list remote").get(0).cloned());
    assert_eq!(
        [&ours["name"], &ours["id"], &ours["force"]],
        ["Python1", "17:23:42", "opposing"]
    );
    assert_near(&ours["lat"], 50.02, 1e-6);
    assert_near(&ours["lon"], 11.53, 1e-6);
    assert_near(&ours["alt"], 350.0, 0.01);
    assert_near(&ours["heading"], 60.0, 0.2);
}
