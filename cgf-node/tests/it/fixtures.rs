//! Files that earlier builds wrote. `tests/fixtures/make.sh` says how.

use std::fs;

use serde_json::Value;

use crate::harness::{Folder, free_port, shipped};
use crate::wire::{assert_near, json_lines, words};

#[test]
fn every_set_of_stored_files_still_opens_and_goes_on() {
    let sets = fs::read_dir(shipped("cgf-node/tests/fixtures")).unwrap();
    let sets = sets.map(|entry| entry.unwrap().path().display().to_string());
    let sets: Vec<_> = sets.filter(|set| set.contains("/format-")).collect();
    assert!(!sets.is_empty());
    let folder = Folder::new();
    for set in sets {
        let stored = |name: &str| -> Value {
            serde_json::from_slice(&fs::read(format!("{set}/{name}")).unwrap()).unwrap()
        };
        let line = format!("terrain probe {set}/ground.cgft 300,700 --json");
        let (ground, then) = (folder.run(&words(&line)).json(), stored("probe.json"));
        assert_eq!(ground["surface"], then["surface"]);
        assert_near(&ground["alt"], then["alt"].as_f64().unwrap(), 0.01);

        let checkpoint = format!("{set}/run.cgfc");
        let node = folder.node(
            free_port(),
            1990,
            &["--restore", &checkpoint, "--paused", "--events", "e"],
        );
        for then in stored("entities.json").as_array().unwrap() {
            let now = node.ask(&format!("show {}", then["id"].as_str().unwrap()));
            for key in ["name", "type", "force", "order", "behavior", "damage"] {
                assert_eq!(now[key], then[key], "{set}: {key} of {then}");
            }
            for key in ["x", "y", "heading", "fuel"] {
                assert_near(&now[key], then[key].as_f64().unwrap(), 0.01);
            }
        }
        node.ask("step 20m");
        assert_eq!(node.ask("wait 1")["event"], "arrived");
        node.stop().ok();
        let events = json_lines(&folder.read("e"));
        let said = events
            .iter()
            .find(|it| it["entity"] == "Counter" && it["event"] == "said");
        assert_eq!(said.unwrap()["text"], "count 21");

        let line = format!("simulate --journal {set}/run.cgfj --events e --json");
        let status = folder.run(&words(&line)).json();
        assert!(
            status["time"] == 20.002 && status["tracks_started"] == 1,
            "{status}"
        );
        assert!(
            ["\"Late\"", "reloaded", "restored", "skipped"]
                .iter()
                .all(|it| folder.read("e").contains(it))
        );

        // These two are on ground that is made anew, and must be known for the same.
        let go_on = |name: &str| {
            let line = format!("simulate --restore {set}/{name} --duration 1m --events e --json");
            folder.run(&words(&line)).json()["time"].clone()
        };
        assert_eq!([go_on("empty.cgfc"), go_on("fight.cgfc")], [61.0, 105.0]);
        let barrage_ends = |it: &Value| it["event"] == "completed" && it["order"] == 3;
        assert!(json_lines(&folder.read("e")).iter().any(barrage_ends));
    }
}
