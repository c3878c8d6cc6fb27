//! No output replaces a file that the user still needs.

use crate::harness::{Folder, free_port};
use crate::wire::words;

#[test]
fn a_run_destroys_neither_its_scenario_nor_the_last_runs_rotated_recording() {
    let folder = Folder::new();
    folder.write("s.toml", "seed = 1");
    let port = free_port();
    let run = |options: &str| {
        let line = format!("run s.toml --duration 10ms --set network.port={port} {options}");
        folder.run(&words(&line))
    };
    run("--events ./s.toml").fails(2, &["would overwrite s.toml"]);
    run("--journal s.toml").fails(2, &["would overwrite s.toml"]);
    run("--events x --journal x").fails(2, &["x is named for two"]);
    run("--events x --checkpoint x").fails(2, &["x is named for two"]);
    assert_eq!(folder.read("s.toml"), "seed = 1");

    folder.write("e.jsonl", "before the crash\n");
    run("--events e.jsonl --rotate 1MiB").ok();
    assert_eq!(folder.read("e.1.jsonl"), "before the crash\n");
}

#[test]
fn no_slip_of_the_hand_replaces_a_stored_file_or_one_that_the_scenario_names() {
    let folder = Folder::new();
    folder.write("s.toml", "behaviors = ['b.toml']");
    folder.write("b.toml", "# Mine.");
    let run = |line: &str| folder.run(&words(line));
    run("terrain generate --size 500 -o g.cgft").ok();
    run("simulate s.toml --duration 1s --checkpoint c").ok();
    let read = || ["b.toml", "g.cgft", "c"].map(|it| std::fs::read(folder.path(it)).unwrap());
    let before = read();
    for (line, status, phrase) in [
        (
            "simulate s.toml --duration 1s --truth b.toml",
            2,
            "which is read",
        ),
        (
            "simulate s.toml --duration 1s --record g.cgft",
            1,
            "it is a terrain database",
        ),
        (
            "simulate s.toml --duration 1s --events c",
            1,
            "it is a checkpoint",
        ),
        (
            "terrain render g.cgft -o g.cgft",
            1,
            "it is a terrain database",
        ),
        (
            "terrain generate --size 500 -o b.toml",
            1,
            "not a terrain database",
        ),
        ("simulate c --duration 1s", 1, "it is for --restore"),
    ] {
        run(line).fails(status, &[phrase]);
    }
    assert!(read() == before);

    folder.write("e", "before the crash");
    let port = free_port();
    run(&format!(
        "run --restore c --duration 10ms --events e --set network.port={port}"
    ))
    .ok();
    assert_eq!(folder.read("e.old"), "before the crash");
}
