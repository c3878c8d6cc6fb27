//! `debrief`, on other simulators' captures and on our own fights.

use serde_json::Value;

use super::{FIGHT, HOSTILE, columns, duel, duel_folder, journal, list};
use crate::harness::{Folder, data, eventually, free_port};
use crate::runs::population;
use crate::wire::{assert_near, capture, json_lines, words};

fn debrief(folder: &Folder, file: &str) -> Value {
    folder.run(&["debrief", file, "--json"]).json()
}

#[test]
fn a_duel_is_told_with_its_ranges_its_fratricide_and_its_unknown_shooter() {
    let folder = duel_folder();
    let account = debrief(&folder, "duel.pcap");
    assert_eq!(
        columns(
            list(&account, "shots"),
            &["time", "shooter", "target_id", "range", "outcome"]
        ),
        [
            "2.0 Gunner 7:8:2 1500.0 miss",
            "6.0 Gunner 7:8:2 1500.0 kill",
            "11.0 Gunner 7:8:3 400.0 kill"
        ]
    );
    assert_eq!(
        columns(
            list(&account, "kills"),
            &["time", "target", "shooter", "range", "fratricide"]
        ),
        [
            &format!("7.5 {HOSTILE} Gunner 1500.0 false"),
            "12.5 Friend Gunner 400.0 true",
            "14.0 Lone null null false"
        ]
    );
    assert_eq!(
        columns(
            list(&account, "forces"),
            &["force", "entities", "lost", "fratricides", "loss_times"]
        ),
        ["friendly 3 1 1 [12.5]", "opposing 2 2 0 [7.5,14.0]"]
    );
    assert_eq!(
        columns(&list(&account, "entities")[..1], &["name", "hits", "left"]),
        ["Gunner 2 18.0"]
    );
    assert_eq!(
        list(&account, "missing"),
        ["kills with no known shooter: 1"]
    );

    let text = folder.run(&words("debrief duel.pcap -o report.html")).ok();
    assert!(
        text.contains("(unknown)") && text.contains("fratricide"),
        "{text}"
    );
    let page = folder.read("report.html");
    assert!(page.contains("=&lt;b&gt;&quot;,&amp;|") && !page.contains("=<b>"));
    assert!(
        page.contains("unknown shooter") && !page.contains("<script") && !page.contains("http:")
    );
}

#[test]
fn a_cut_or_damaged_or_foreign_file_gives_what_it_can() {
    let (folder, whole) = (Folder::new(), capture(duel()));
    let until = |time_s| capture(duel().into_iter().filter(|(at, _)| *at < time_s)).len();
    folder.write("cut.pcap", &whole[..until(11.5) + 30]);
    let account = debrief(&folder, "cut.pcap");
    assert_eq!(list(&account, "kills").len(), 1);
    let missing = account["missing"].to_string();
    assert!(
        missing.contains("is cut off") && missing.contains("whose detonation is not"),
        "{missing}"
    );

    let mut mixed = duel();
    mixed.retain(|(time_s, _)| *time_s != 6.0);
    mixed[3].1[1] = 9;
    mixed.push((21.0, vec![7, 1, 1, 1, 0]));
    // A stray datagram from far in the future costs no time.
    mixed.push((1e9, duel()[0].1.clone()));
    folder.write("mixed.pcap", capture(mixed));
    let account = debrief(&folder, "mixed.pcap");
    assert_eq!(account["kills"][0]["shooter"], "Gunner");
    assert_near(&account["kills"][0]["range"], 1_500.0, 1.0);
    let missing = account["missing"].to_string();
    for phrase in [
        "could not be read: 1",
        "other exercises",
        "whose shot is not in the recording: 1",
    ] {
        assert!(missing.contains(phrase), "{missing}");
    }

    folder.write("notes.pdf", b"%PDF-1.7\0\xff");
    folder
        .run(&words("debrief notes.pdf"))
        .fails(1, &["notes.pdf", "not pcap"]);
    folder
        .run(&words("debrief cut.pcap -o cut.pcap"))
        .fails(2, &["would overwrite"]);
}

/// The expected rows were read with tshark.
#[test]
#[ignore = "needs CGF_TEST_DATA"]
fn a_real_battle_has_its_fires_detonations_and_kills() {
    let account = debrief(&Folder::new(), &data("captures/battle-v5.pcap"));
    let counts = ["entities", "shots", "detonations"].map(|key| list(&account, key).len());
    assert_eq!(counts, [22, 15, 13]);
    let number = |id: &Value| id.as_str().unwrap().rsplit(':').next().unwrap().to_owned();
    let kills = list(&account, "kills").iter();
    let kills = kills.map(|it| {
        format!(
            "{} {} {}",
            it["time"],
            number(&it["shooter_id"]),
            number(&it["target_id"])
        )
    });
    assert_eq!(
        Vec::from_iter(kills),
        ["14.0 66 72", "38.0 69 73", "48.0 69 74"]
    );
}

/// Compares a debrief with its nodes' events. Returns the number of kills, and of those whose shooter
/// is wrong. A shooter may be wrong only if its round came with the fatal one, or between that and the news of the loss.
fn compare(account: &Value, events: &[Value]) -> [usize; 2] {
    let of = |kind: &'static str| events.iter().filter(move |event| event["event"] == kind);
    let sorted = |mut rows: Vec<String>| {
        rows.sort();
        rows
    };
    let keys = [
        "event_id",
        "shooter",
        "target",
        "munition",
        "shooter_id",
        "target_id",
    ];
    assert_eq!(
        sorted(columns(list(account, "shots"), &keys)),
        sorted(columns(of("fired"), &keys))
    );
    let kills = list(account, "kills");
    assert_eq!(
        sorted(columns(kills, &["target"])),
        sorted(columns(of("destroyed"), &["target"]))
    );
    let truth = columns(of("destroyed"), &keys);
    let wrong = kills
        .iter()
        .filter(|kill| !truth.contains(&columns([*kill], &keys)[0]));
    let burst_s = |kill: &Value| {
        let mut bursts = list(account, "detonations").iter();
        let burst = bursts.find(|it| it["event_id"] == kill["event_id"]);
        burst.unwrap_or_else(|| panic!("{kill}"))["time"]
            .as_f64()
            .unwrap()
    };
    for kill in wrong.clone() {
        let real = of("destroyed")
            .find(|it| it["target"] == kill["target"])
            .unwrap();
        assert!(burst_s(kill) > burst_s(real) - 0.5, "{kill} {real}");
    }
    [kills.len(), wrong.count()]
}

#[test]
fn the_capture_of_a_fight_on_one_node_agrees_with_its_events() {
    let (folder, seeds) = (Folder::new(), population(6, 100));
    folder.write("s.toml", FIGHT);
    let (mut kills, mut wrong, mut earlier) = (0, 0, None::<Value>);
    for seed in 1..=seeds {
        let line = format!(
            "simulate s.toml --duration 2m --seed {seed} --record r.pcap --events e --set network.aggregates=true"
        );
        folder.run(&words(&line)).ok();
        let (account, events) = (debrief(&folder, "r.pcap"), json_lines(&folder.read("e")));
        let counts = compare(&account, &events);
        (kills, wrong) = (kills + counts[0], wrong + counts[1]);
        for (kill, event) in list(&account, "kills").iter().flat_map(|kill| {
            let is_it = |it: &&Value| it["event"] == "destroyed" && it["target"] == kill["target"];
            events.iter().find(is_it).map(|event| (kill, event))
        }) {
            assert_near(&kill["time"], event["time"].as_f64().unwrap(), 0.11);
        }
        assert_eq!(
            columns(list(&account, "units"), &["unit", "entities"]),
            ["Blue 4", "Red 4"]
        );
        // The control: another seed's fight is another story.
        assert_ne!(
            earlier.replace(account["kills"].clone()),
            Some(account["kills"].clone())
        );
    }
    println!("{seeds} fights on one node: {kills} kills, {wrong} with another shooter");
    assert!(kills >= 3 * seeds && wrong * 10 <= kills, "{kills} {wrong}");
}

#[test]
fn the_capture_and_the_journal_of_a_fight_on_two_nodes_agree_with_both_nodes_events() {
    let (mut kills, mut wrong, seeds) = (0, 0, population(2, 12));
    for seed in 1..=seeds {
        let (folder, port) = (Folder::new(), free_port());
        folder.write("s.toml", FIGHT);
        let start = |application, more: &str| {
            let line = format!(
                "s.toml --paused --speed 8 --seed {seed} --events {application}.jsonl {more}"
            );
            folder.node(port, application, &words(&line))
        };
        let (blue, red) = (
            start(1990, "--record r.pcap --journal r.cgfj"),
            start(2100, ""),
        );
        let remotes = || blue.ask("status")["remote_entities"].as_u64().unwrap();
        eventually("the other node", || (remotes() > 0).then_some(()));
        blue.ctl("exercise start").ok();
        eventually("the fight", || {
            (blue.ask("status")["time"].as_f64() > Some(60.0)).then_some(())
        });
        blue.ctl("exercise freeze").ok();
        red.stop().ok();
        eventually("the last PDUs", || (remotes() == 0).then_some(()));
        blue.stop().ok();
        let events = json_lines(&(folder.read("1990.jsonl") + &folder.read("2100.jsonl")));
        compare(&debrief(&folder, "r.cgfj"), &events);
        let counts = compare(&debrief(&folder, "r.pcap"), &events);
        (kills, wrong) = (kills + counts[0], wrong + counts[1]);
    }
    println!("{seeds} fights on two nodes: {kills} kills, {wrong} with another shooter");
    assert!(kills >= 2 * seeds && wrong * 4 <= kills, "{kills} {wrong}");
}

#[test]
fn a_journal_is_told_in_exercise_time_which_goes_on_through_a_reset() {
    let folder = Folder::new();
    journal(&folder, FIGHT, &["step 90s", "reset", "step 90s"]);
    let (account, events) = (
        debrief(&folder, "run.cgfj"),
        json_lines(&folder.read("run.jsonl")),
    );
    let times = |rows: &mut dyn Iterator<Item = &Value>| {
        Vec::from_iter(rows.map(|it| it["time"].as_f64().unwrap()))
    };
    let told = times(&mut list(&account, "kills").iter());
    let real = times(&mut events.iter().filter(|it| it["event"] == "destroyed"));
    assert!(
        told.len() == real.len() && told.len() >= 6,
        "{told:?} {real:?}"
    );
    for (nth, (told_s, real_s)) in told.iter().zip(&real).enumerate() {
        let offset_s = if nth < real.len() / 2 { 0.0 } else { 90.0 };
        assert!(
            (told_s - real_s - offset_s).abs() < 1e-5,
            "{told:?} {real:?}"
        );
    }
    assert_eq!(
        (&account["end"], &account["source"]),
        (&180.0.into(), &"journal".into())
    );
    assert_eq!(
        columns(list(&account, "units"), &["unit", "force"]),
        ["Blue friendly", "Red opposing"]
    );

    let bytes = std::fs::read(folder.path("run.cgfj")).unwrap();
    // The cut is in the command that resets.
    let reset = bytes.windows(5).rposition(|it| it == b"reset").unwrap();
    folder.write("cut.cgfj", &bytes[..reset]);
    let cut = debrief(&folder, "cut.cgfj");
    assert!(cut["missing"].to_string().contains("cut short"), "{cut}");
    assert_eq!(
        list(&cut, "kills"),
        &list(&account, "kills")[..told.len() / 2]
    );
}
