//! `simulate`, `check`, and the layers of configuration.

use std::fs;

use rustix::process::Signal;

use crate::harness::{Folder, eventually, free_port, shipped};
use crate::wire::{assert_near, json_lines, words};

#[test]
fn two_runs_give_the_same_bytes_whatever_the_cache() {
    let folder = Folder::new();
    fs::copy(shipped("scenarios/crowd.toml"), folder.path("s.toml")).unwrap();
    let outputs = |options: &str| {
        let line = format!(
            "simulate s.toml --duration 30s --json --record r --events e --truth t {options}"
        );
        let status = folder.run(&words(&line)).ok().into_bytes();
        (
            status,
            ["r", "e", "t"].map(|name| fs::read(folder.path(name)).unwrap()),
        )
    };
    let first = outputs("--seed 5");
    assert!(
        first == outputs("--seed 5") && first == outputs("--seed 5 --set terrain.cache=256KiB")
    );
    assert!(first.1[0] != outputs("--seed 6").1[0]);
}

#[test]
fn the_recordings_are_on_the_simulated_clock() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "[[entity]]\nname = \"=A,1\"\ntype = \"m1a1\"\nat = \"50.0N,11.5E\"\n",
    );
    folder
        .run(&words(
            "simulate s.toml --duration 1h --record r.pcap --truth t --truth-period 30m",
        ))
        .ok();
    let rows = [0, 1800, 3600].map(|time| format!("{time},\"'=A,1\",0,0,0,50,11.5,0,0,0,1900"));
    assert_eq!(folder.read("t").lines().skip(1).collect::<Vec<_>>(), rows);
    let pdus = json_lines(&folder.run(&words("inspect r.pcap --json")).ok());
    let time = |index: usize| pdus[index]["time"].as_f64().unwrap();
    assert!(pdus.len() == 721 && (time(720) - time(1) - 3595.0).abs() < 1e-3);
}

#[test]
fn a_full_disk_or_a_signal_ends_a_run_with_its_reason() {
    let folder = Folder::new();
    let line = format!(
        "simulate {} --duration 1000h --truth",
        shipped("scenarios/crowd.toml")
    );
    folder
        .run(&words(&format!("{line} /dev/full")))
        .fails(1, &["/dev/full", "No space left"]);
    let running = folder.spawn(folder.command(&words(&format!("{line} t"))));
    eventually("rows", || {
        fs::metadata(folder.path("t"))
            .ok()
            .filter(|file| file.len() > 0)
    });
    running.signal(Signal::INT);
    running.finish().fails(1, &["a signal ended the run"]);
    assert!(folder.read("t").ends_with('\n'));
}

#[test]
fn every_shipped_file_passes_check() {
    let files = ["configs", "scenarios"]
        .into_iter()
        .flat_map(|name| fs::read_dir(shipped(name)).unwrap());
    let files = files.map(|entry| entry.unwrap().path().display().to_string());
    let files: Vec<_> = files.filter(|file| file.ends_with(".toml")).collect();
    let args: Vec<_> = ["check"]
        .into_iter()
        .chain(files.iter().map(String::as_str))
        .collect();
    let report = Folder::new().run(&args).ok();
    for line in [
        "loopback.toml: ok (configuration)",
        "gateway.toml: ok (gateway)",
        "crossing.toml: ok (scenario)",
    ] {
        assert!(report.contains(line), "{report}");
    }
}

#[test]
fn check_reports_each_bad_file_with_its_place() {
    let folder = Folder::new();
    folder.write("a.toml", "[netwrk]\nport = 1\n");
    folder.write("b.toml", "[update]\n\nperiod = \"2h\"\n");
    folder.write(
        "c.toml",
        "[[entity]]\nname = \"A\"\ntype = \"t72\"\nat = \"1,1\"\nheadng = 4\n",
    );
    folder.write("d.toml", b"# caf\xE9\n");
    let phrases = [
        "a.toml:1:2: netwrk: unknown key `netwrk`; did you mean `network`?",
        "b.toml:3:10: update.period: 7200 is not between",
        "c.toml:5:1: entity[0].headng: unknown key `headng`; did you mean `heading`?",
        "d.toml:1:6: this is not UTF-8",
        "cannot read e.toml",
    ];
    folder
        .run(&words("check a.toml b.toml c.toml d.toml e.toml"))
        .fails(1, &phrases);
}

#[test]
fn a_variable_overrides_the_file_and_a_flag_overrides_both() {
    let folder = Folder::new();
    folder.write(
        "c.toml",
        "[Update]\nperiod = \"1s\"\nheartbeat = \"1s\"\nalgorithm = 3\n",
    );
    let line = format!(
        "run --duration 5m --config c.toml --set network.port={}",
        free_port()
    );
    let mut command = folder.command(&words(&format!("{line} --set update.period=3s")));
    command
        .env("CGF_UPDATE__PERIOD", "2s")
        .env("CGF_UPDATE__HEARTBEAT", "2s");
    let _node = folder.spawn(command);
    let settings = folder.run(&words("ctl --wait-ready 30s --json get")).json();
    let keys = [
        "update.period",
        "update.heartbeat",
        "update.algorithm",
        "tracker.period",
    ];
    assert_eq!(keys.map(|key| &settings[key]), ["3s", "2s", "3", "1s"]);

    let wrong = folder.run(&words(&format!("{line} --set update.perod=1s")));
    wrong.fails(1, &["--set update.perod", "did you mean `period`?"]);
    let mut command = folder.command(&words(&line));
    command.env("CGF_TRACKER__TIMEOUT", "0s");
    folder
        .spawn(command)
        .finish()
        .fails(1, &["CGF_TRACKER__TIMEOUT", "not between"]);
}

#[test]
fn a_marking_and_a_height_offset_reach_the_wire() {
    let folder = Folder::new();
    let tank = "[[entity]]\nname = 'A'\ntype = 't72'\nat = '50.0N,11.5E'\nmarking = 'ABCDEFGHIJKLM'\nheading = '1.5rad'\n";
    folder.write("s.toml", tank);
    let line = "simulate s.toml --duration 1s --record r.pcap --set terrain.height_offset=47";
    let run = folder.run(&words(line));
    assert!(run.stderr.contains("11 ASCII characters"), "{run:?}");
    let pdu = json_lines(&folder.run(&words("inspect r.pcap --json")).ok()).remove(0);
    assert_eq!(pdu["marking"], "ABCDEFGHIJK");
    assert_near(&pdu["alt"], 47.0, 0.01);
    // At the arena's corner, grid north is 0.1° from true north.
    assert_near(&pdu["heading"], 85.94, 0.2);
}
