//! Behaviours through the program: the manual's examples, `check`, `reload`, and a worked example.

use std::process::Command;

use serde_json::Value;

use crate::harness::{Folder, free_port, shipped};

/// A page's fenced blocks, each with its language.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(shipped(page)).unwrap();
    let fenced = text
        .split("```")
        .skip(1)
        .step_by(2)
        .map(|it| it.split_once('\n').unwrap());
    fenced
        .map(|(language, body)| (language.to_owned(), body.to_owned()))
        .collect()
}

/// Whether a line is what the tutorial shows, where `...` stands for anything.
fn is_shown_as(line: &str, shown: &str) -> bool {
    match shown.split_once("...") {
        None => line == shown,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|line| {
            (0..=line.len())
                .any(|skipped| line.get(skipped..).is_some_and(|it| is_shown_as(it, rest)))
        }),
    }
}

#[test]
fn the_tutorial_does_what_it_says() {
    let (folder, mut commands) = (Folder::new(), 0);
    let mut node = None;
    for (language, body) in blocks("docs/tutorial.md") {
        if language == "toml" {
            let name = &body.lines().next().unwrap()[2..];
            match name.strip_prefix("the end of ") {
                Some(name) => folder.write(name, folder.read(name) + &body),
                None => folder.write(name, &body),
            }
            continue;
        }
        for exchange in body.split("$ ").skip(1) {
            let (command, shown) = exchange.split_once('\n').unwrap();
            // Single quotes hold a word together, as in a shell.
            let parts = command.split('\'').enumerate();
            let words: Vec<_> = parts
                .flat_map(|(nth, part)| {
                    if nth % 2 == 1 {
                        vec![part]
                    } else {
                        part.split_whitespace().collect()
                    }
                })
                .collect();
            let output = match &words[..] {
                ["cgf-node", "run", rest @ ..] => {
                    node = Some(folder.node(free_port(), 1990, rest));
                    String::new()
                }
                ["cgf-node", "ctl", rest @ ..] => folder
                    .run(&[&["ctl", "--socket", &node.as_ref().unwrap().socket], rest].concat())
                    .ok(),
                ["cgf-node", rest @ ..] if shown.starts_with("error") => folder.run(rest).stderr,
                ["cgf-node", rest @ ..] => folder.run(rest).ok(),
                _ => {
                    let output = Command::new(words[0])
                        .args(&words[1..])
                        .current_dir(folder.path(""))
                        .output();
                    String::from_utf8(output.unwrap().stdout).unwrap()
                }
            };
            let mut lines = output.lines();
            for shown in shown.lines() {
                assert!(
                    lines.any(|line| is_shown_as(line, shown)),
                    "{command}: no `{shown}` in\n{output}"
                );
            }
            commands += 1;
        }
    }
    assert!(commands > 20);
}

#[test]
fn the_manuals_examples_pass_check() {
    let folder = Folder::new();
    let examples = blocks("docs/behaviors.md");
    let behaviors: String = examples[1..].iter().map(|block| block.1.as_str()).collect();
    folder.write("scenario.toml", &examples[0].1);
    folder.write("guard.toml", behaviors);
    let checked = folder.run(&["check", "scenario.toml", "guard.toml"]).ok();
    assert!(checked.contains("guard.toml: ok (behaviour)") && examples.len() > 9);
}

#[test]
fn the_vocabulary_page_is_what_the_program_prints() {
    let page = std::fs::read_to_string(shipped("docs/vocabulary.md")).unwrap();
    let printed = Folder::new().run(&["behavior", "words"]).ok();
    assert!(
        page == printed,
        "run `cgf-node behavior words > docs/vocabulary.md`"
    );
}

#[test]
fn check_finds_what_cannot_be_meant_and_reads_files_together() {
    let folder = Folder::new();
    folder.write("a.toml", "script.a.sequence = 'b()'");
    folder.write("b.toml", "script.b.sequence = 'halt()'");
    folder.write(
        "low.toml",
        "script.b.variant.v = { for.expertise = 'low', sequence = 'halt()' }",
    );
    folder.write("lost.toml", "[machine.m.state.one]\n[machine.m.state.two]");
    folder.run(&["check", "a.toml", "b.toml"]).ok();
    folder
        .run(&["check", "a.toml"])
        .fails(1, &["a.toml:1:22: unknown action or behaviour `b`"]);
    folder
        .run(&["check", "lost.toml"])
        .fails(1, &["lost.toml:2:18: `two` can never be reached"]);
    folder.write("s.toml", "behaviors = ['a.toml', 'low.toml']");
    folder
        .run(&["check", "s.toml"])
        .fails(1, &["a.toml:1:22: no variant of `b` fits"]);
    folder.write("s.toml", "behaviors = ['gone.toml']");
    folder
        .run(&["check", "s.toml"])
        .fails(1, &["cannot read", "gone.toml"]);
}

#[test]
fn a_reload_with_a_mistake_changes_nothing() {
    let folder = Folder::new();
    let entity = "[[entity]]\nname = 'A'\ntype = 'm1a1'\nat = '100,100'\nbehavior = 'go'";
    folder.write("s.toml", format!("behaviors = ['go.toml']\n{entity}"));
    folder.write("go.toml", "machine.go.state.on.do = 'goto((100, 900))'");
    let node = folder.node(free_port(), 1990, &["s.toml", "--paused"]);
    let statement = || node.ask("stack A")["frames"][0]["statement"].clone();
    folder.write("go.toml", "machine.go.state.on.do = 'goto(900)'");
    node.ctl("reload")
        .fails(1, &["go.toml:1:32: `to` must be a position"]);
    assert_eq!(statement(), "goto((100, 900))");
    folder.write("go.toml", "machine.go.state.on.do = 'goto((900, 100))'");
    node.ask("reload");
    node.ask("step 5m");
    assert!((node.ask("show A")["x"].as_f64().unwrap() - 900.0).abs() < 0.5);
}

#[test]
fn two_remotely_piloted_vehicles_follow_their_table() {
    let folder = Folder::new();
    let scenario = shipped("scenarios/rpv.toml");
    folder
        .run(&[
            "simulate",
            &scenario,
            "--duration",
            "15s",
            "--truth",
            "t.csv",
            "--events",
            "e.jsonl",
        ])
        .ok();
    let truth = folder.read("t.csv");
    let rows = truth.lines().filter(|row| row.contains(",Rpv2,"));
    let rows: Vec<Vec<_>> = rows
        .map(|row| row.split(',').map(|it| it.parse().unwrap_or(0.0)).collect())
        .collect();
    for due in [
        [3.0, 10.607, 13.607, 5.5],
        [6.0, 21.213, 24.213, 4.0],
        [7.0, 25.456, 28.456, 3.4],
        [12.0, 46.669, 49.669, 0.4],
        [13.0, 49.497, 52.497, 0.0],
        [15.0, 49.497, 52.497, 0.0],
    ] {
        let found: [f64; 4] = [0, 2, 3, 10].map(|column| rows[due[0] as usize][column]);
        assert!(
            found.iter().zip(due).all(|(a, b)| (a - b).abs() < 1e-3),
            "{found:?} should be {due:?}"
        );
    }
    let events = folder.read("e.jsonl");
    let events = events
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let dry = events
        .filter(|it| it["event"] == "out_of_fuel")
        .map(|it| it["time"].as_f64().unwrap());
    // Rpv1 covers its 50 m in 4 s at 5 m/s, 3 s at 6 m/s, and 12 m at 7 m/s.
    let misses: Vec<_> = dry
        .zip([7.0 + 12.0 / 7.0, 12.667])
        .map(|(a, b)| (a - b).abs() < 1e-3)
        .collect();
    assert_eq!(misses, [true, true]);
}
