//! Files that earlier builds wrote. `tests/fixtures/make.sh` says how.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::harness::{Folder, free_port, shipped};
use crate::wire::{assert_near, json_lines, words};

fn files(folder: &str, part: &str) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let entries = entries.filter(|entry| entry.file_name().to_str().unwrap().contains(part));
    let paths: Vec<_> = entries.map(|it| it.path().display().to_string()).collect();
    assert!(!paths.is_empty(), "{folder} has no {part}");
    paths
}

/// Every set, but for a draft whose schema has changed since it was written.
fn sets() -> Vec<String> {
    let mut checksum = Command::new("sh");
    checksum
        .args(["-c", "cat *.v*.txt | cksum"])
        .env("LC_ALL", "C");
    let schema = checksum
        .current_dir(shipped("sim/src/store/schema"))
        .output()
        .unwrap()
        .stdout;
    let mut sets = files(&shipped("cgf-node/tests/fixtures"), "format-");
    sets.retain(|set| {
        let is_stale = fs::read(format!("{set}/draft")).is_ok_and(|then| then != schema);
        let is_full = std::env::var_os("CGF_TEST_FULL").is_some();
        assert!(!(is_stale && is_full), "{set} is out of date: run make.sh");
        !is_stale
    });
    sets
}

#[test]
fn every_state_restores_with_each_entity_and_unit_as_it_was_and_runs_on() {
    let folder = Folder::new();
    for state in sets()
        .iter()
        .flat_map(|set| files(&format!("{set}/states"), ".cgfc"))
    {
        let node = folder.node(free_port(), 1990, &["--restore", &state, "--paused"]);
        let rows = json_lines(&fs::read_to_string(state.replace(".cgfc", ".jsonl")).unwrap());
        let count = |command| node.ask(command).as_array().unwrap().len();
        assert_eq!(count("list local") + count("units"), rows.len(), "{state}");
        for then in &rows {
            let now = node.ask(&format!("show {}", then["name"].as_str().unwrap()));
            for (key, value) in then.as_object().unwrap() {
                match value.as_f64() {
                    Some(number) => assert_near(&now[key], number, 0.01),
                    None => assert_eq!(&now[key], value, "{state}: {key} of {then}"),
                }
            }
        }
        node.ask("step 15m");
        // Each of these is under way in its states, by an order or in a unit.
        let goals = [
            ("Later", 700.0, 350.0),
            ("Router", 1500.0, 1900.0),
            ("Helicopter", 800.0, 1900.0),
            ("Convoy-1", 500.0, 5300.0),
            ("Oncoming", 450.0, 4700.0),
        ];
        let goals = goals
            .iter()
            .filter(|goal| rows.iter().any(|row| row["name"] == goal.0));
        let reached = goals.inspect(|(name, x, y)| {
            let now = node.ask(&format!("show {name}"));
            assert_near(&now["x"], *x, 10.0);
            assert_near(&now["y"], *y, 10.0);
        });
        assert!(reached.count() > 0, "{state}");
        node.stop().ok();
    }
}

#[test]
fn every_journal_of_those_states_replays_to_its_end() {
    let folder = Folder::new();
    for journal in sets()
        .iter()
        .flat_map(|set| files(&format!("{set}/states"), ".cgfj"))
    {
        let finished = folder.run(&["simulate", "--journal", &journal, "--events", "e", "--json"]);
        assert!(!finished.stderr.contains("cut short"), "{journal}");
        assert!(finished.json()["time"].as_f64() > Some(4.0));
        assert!(folder.read("e").contains("\"removed\""), "{journal}");
    }
}

#[test]
fn every_set_of_stored_files_still_opens_and_goes_on() {
    let folder = Folder::new();
    for set in sets() {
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

#[test]
fn every_stored_exercise_opens_as_a_checkpoint_and_as_a_scenario_and_runs_on() {
    let folder = Folder::new();
    let sets = files(&shipped("cgf-node/tests/fixtures"), "exercises-");
    for checkpoint in sets.iter().flat_map(|set| files(set, ".cgfc")) {
        let stored = fs::read(checkpoint.replace(".cgfc", ".json")).unwrap();
        let stored: Vec<Value> = serde_json::from_slice(&stored).unwrap();
        let scenario = checkpoint.replace(".cgfc", ".toml");
        for start in [&["--restore", &checkpoint][..], &[&scenario]] {
            let node = folder.node(free_port(), 1990, &[start, &["--paused"]].concat());
            assert_eq!(node.ask("status")["local_entities"], stored.len());
            for then in &stored {
                let now = node.ask(&format!("show {}", then["name"].as_str().unwrap()));
                for key in ["type", "force", "unit", "damage"] {
                    assert_eq!(now[key], then[key], "{start:?}: {key} of {then}");
                }
                for key in ["x", "y", "fuel"] {
                    assert_near(&now[key], then[key].as_f64().unwrap(), 0.1);
                }
            }
            node.ask("step 1m");
            node.stop().ok();
        }
    }
}
