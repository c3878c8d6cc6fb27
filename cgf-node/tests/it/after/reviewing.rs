//! `review`: its server over plain HTTP, and its page in a browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{FIGHT, HOSTILE, after_phrase, columns, duel_folder, journal, list};
use crate::harness::{Folder, PATIENCE, Running, free_port};
use crate::view::browser::browse;
use crate::wire::{assert_near, convoy, words};

struct Review {
    _process: Running,
    address: String,
}

impl Review {
    fn open(folder: &Folder, file: &str) -> Self {
        let line = format!(
            "review {file} --duration 10m --set view.listen=0 --set network.port={}",
            free_port()
        );
        let mut command = folder.command(&words(&line));
        command.env("TMPDIR", folder.path(""));
        let process = folder.spawn(command);
        Self {
            address: after_phrase("review: ", || process.output()),
            _process: process,
        }
    }

    fn call(&self, route: &str, body: Value) -> Value {
        let (host, token) = self.address["http://".len()..].split_once('/').unwrap();
        let (mut stream, body) = (TcpStream::connect(host).unwrap(), body.to_string());
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let head = format!(
            "Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        write!(
            stream,
            "POST /{token}api/{route} HTTP/1.0\r\n{head}\r\n\r\n{body}"
        )
        .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    /// The symbols of the whole arena, by name.
    fn symbols(&self, time_s: f64, side: Option<&str>) -> Value {
        let view = json!({"center": [5e3, 5e3], "pixel_m": 50, "pixels": [1_000, 1_000]});
        let frame = self.call("frame", json!({"time": time_s, "side": side, "view": view}));
        let symbols = frame["result"]["symbols"].as_object().unwrap().values();
        symbols
            .map(|it| (it["name"].as_str().unwrap(), it.clone()))
            .collect()
    }
}

fn names(symbols: &Value) -> Vec<&String> {
    symbols.as_object().unwrap().keys().collect()
}

#[test]
fn any_moment_of_a_capture_has_the_recorded_places_and_losses() {
    let folder = duel_folder();
    let review = Review::open(&folder, "duel.pcap");
    let recording = &review.call("recording", Value::Null)["result"];
    assert_eq!(
        columns(list(recording, "marks"), &["time", "kind"]),
        ["7.5 kill", "12.5 fratricide", "14.0 kill"]
    );
    for time_s in [17.3, 0.0, 7.49, 7.5, 12.0, 3.25] {
        let symbols = review.symbols(time_s, None);
        let x = |name: &str| symbols[name]["course"][1].as_f64().unwrap();
        assert_near(
            &(x("Mover") - x("Gunner")).into(),
            10.0 * time_s - 1_000.0,
            0.1,
        );
        assert_eq!(symbols[HOSTILE]["damage"] == "destroyed", time_s >= 7.5);
    }
    assert!(review.symbols(19.0, None)["Gunner"].is_null());
    // A capture shows that a side knew of an entity only once they have exchanged fire.
    assert_eq!(
        names(&review.symbols(1.0, Some("opposing"))),
        [HOSTILE, "Lone"]
    );
    assert_eq!(
        names(&review.symbols(3.0, Some("opposing"))),
        ["Gunner", HOSTILE, "Lone"]
    );
    assert_eq!(review.call("live", json!({"time": 5}))["code"], "forbidden");
}

#[test]
fn a_crowd_is_counted_until_the_view_comes_close() {
    let folder = Folder::new();
    folder.write("big.pcap", convoy(2_500, 2));
    let review = Review::open(&folder, "big.pcap");
    let counts = |pixel_m: f64| {
        let view = json!({"center": [7e4, 1e4], "pixel_m": pixel_m, "pixels": [1_000, 1_000]});
        let frame = &review.call("frame", json!({"time": 0.5, "view": view}))["result"];
        let clusters = frame["clusters"].as_object().unwrap().values();
        let counted: u64 = clusters.map(|cluster| cluster[3].as_u64().unwrap()).sum();
        (frame["symbols"].as_object().unwrap().len() as u64, counted)
    };
    let (far, near) = (counts(200.0), counts(1.0));
    assert!(far.0 < 10 && far.0 + far.1 == 2_500, "{far:?}");
    assert!((20..25).contains(&near.0) && near.1 == 0, "{near:?}");
}

#[test]
fn a_journal_shows_what_a_side_knew_and_carries_on_live() {
    let folder = Folder::new();
    journal(
        &folder,
        &format!("visibility = 1500\n{FIGHT}"),
        &["step 60s"],
    );
    let review = Review::open(&folder, "run.cgfj");
    assert_eq!(names(&review.symbols(0.0, Some("opposing"))).len(), 4);
    let (truth, known) = (
        review.symbols(12.0, None),
        review.symbols(12.0, Some("opposing")),
    );
    assert!(known["Truck"].is_null() && !truth["Truck"].is_null());
    assert!(
        known
            .as_object()
            .unwrap()
            .values()
            .any(|it| it["local"] == false),
        "{known}"
    );

    assert_eq!(
        review.call("live", json!({"time": -1}))["code"],
        "bad_value"
    );
    let answer = review.call("live", json!({"time": 12}));
    assert!(answer["result"]["address"].is_string(), "{answer}");
    let ask = |line: &str| folder.run(&words(&format!("ctl --json {line}"))).json();
    assert_eq!(
        columns([&ask("status")], &["time", "paused"]),
        ["12.0 true"]
    );
    // Left alone, the branch has the journal's own future.
    ask("step 30s");
    let truth = folder.read("run.csv");
    let rows = Vec::from_iter(truth.lines().filter(|row| row.starts_with("42,")));
    assert!(rows.len() > 5);
    for row in rows {
        let cells = Vec::from_iter(row.split(','));
        assert_near(
            &ask(&format!("show {}", cells[1]))["y"],
            cells[3].parse().unwrap(),
            1e-3,
        );
    }
    assert_eq!(review.call("live", json!({"time": 20}))["code"], "busy");
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn an_instructor_scrubs_plays_and_goes_to_a_kill() {
    let folder = duel_folder();
    browse("review.js", &Review::open(&folder, "duel.pcap").address);
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn an_instructor_carries_on_live_from_a_journal() {
    let folder = Folder::new();
    journal(&folder, FIGHT, &["step 60s"]);
    browse("branch.js", &Review::open(&folder, "run.cgfj").address);
}
