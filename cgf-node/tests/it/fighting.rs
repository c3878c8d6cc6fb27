//! Forces through the built program: against another node, a script and a capture.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::harness::{Folder, Node, data, eventually, free_port, shipped};
use crate::wire::{ARENA, json_lines, words};

fn simulate(folder: &Folder, scenario: &str, duration: &str) -> Vec<Value> {
    folder
        .run(&[
            "simulate",
            scenario,
            "--duration",
            duration,
            "--events",
            "e.jsonl",
        ])
        .ok();
    json_lines(&folder.read("e.jsonl"))
}

fn of<'a>(events: &'a [Value], kind: &str) -> Vec<&'a Value> {
    events.iter().filter(|it| it["event"] == kind).collect()
}

fn wrecks(node: &Node) -> BTreeSet<String> {
    let all = node.ask("list");
    let wrecks = all
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["damage"] == "destroyed");
    wrecks
        .map(|it| it["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn two_nodes_fight_to_a_result_and_agree_on_it() {
    let (folder, port) = (Folder::new(), free_port());
    let unit = |name, force, y, application| {
        format!(
            "[[unit]]\nname = \"{name}\"\ntemplate = \"t72-platoon\"\nforce = \"{force}\"\nat = \"500,{y}\"\nformation = \"line\"\nroe = \"free\"\napplication = {application}\n"
        )
    };
    // A quick gun, so that the fight is short.
    let gun = "[[type]]\nname = \"t72\"\nturret_rate = 360\nweapons = [{ munition = \"125mm\", rounds = 99, reload = \"1s\" }]\n";
    folder.write(
        "s.toml",
        format!(
            "{ARENA}{gun}{}{}",
            unit("B", "friendly", 100, 10),
            unit("R", "opposing", 800, 200)
        ),
    );
    let blue = folder.node(
        port,
        10,
        &words("s.toml --events blue.jsonl --record blue.pcap"),
    );
    let red = folder.node(port, 200, &words("s.toml --events red.jsonl"));
    let fights = |node: &Node| {
        node.ask("list local")
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["damage"] == "none" || it["damage"] == "mobility")
    };
    eventually("a result", || {
        (!fights(&blue) || !fights(&red)).then_some(())
    });
    blue.ask("roe B hold");
    red.ask("roe R hold");
    std::thread::sleep(std::time::Duration::from_secs(1));
    let agreed = eventually("agreement", || {
        Some(wrecks(&blue)).filter(|it| *it == wrecks(&red))
    });
    drop((red.stop(), blue.stop()));

    let events = json_lines(&(folder.read("blue.jsonl") + &folder.read("red.jsonl")));
    let destroyed = of(&events, "destroyed");
    assert!(!agreed.is_empty() && destroyed.len() == agreed.len());
    for event in destroyed {
        let [shooter, target] = ["shooter", "target"].map(|key| event[key].as_str().unwrap());
        assert!(
            agreed.contains(target) && shooter[..1] != target[..1],
            "{event}"
        );
    }
    let pdus = json_lines(&folder.run(&words("inspect blue.pcap --json")).ok());
    let [fires, bursts] = [2, 3].map(|kind| {
        let those = pdus.iter().filter(|it| it["type"] == kind);
        those
            .map(|it| it["event"].as_str().unwrap())
            .collect::<BTreeSet<_>>()
    });
    assert!(bursts.len() >= 4 && bursts == fires, "{fires:?} {bursts:?}");
    assert!(
        ["1:10:", "1:200:"]
            .iter()
            .all(|node| fires.iter().any(|it| it.starts_with(node)))
    );
}

#[test]
#[ignore = "needs a Python with the opendis package, named by CGF_TEST_PYTHON"]
fn a_scripts_detonation_damages_our_tank_once_though_it_comes_three_times() {
    let (folder, port) = (Folder::new(), free_port());
    folder.write("arena.toml", ARENA);
    let node = folder.node(port, 1990, &words("arena.toml --events e.jsonl"));
    node.ask("create A11 m1a1 50.01N,11.51E");
    let mut python = Command::new(std::env::var("CGF_TEST_PYTHON").unwrap_or("python3".into()));
    python.args(["-c", include_str!("opendis_gunner.py"), &port.to_string()]);
    folder.spawn(python).finish().ok();
    eventually("three datagrams", || {
        (node.ask("status")["pdus_in"] == 3).then_some(())
    });
    let damage = node.ask("show A11")["damage"].clone();
    node.stop();
    let events = json_lines(&folder.read("e.jsonl"));
    let [hit] = of(&events, "hit")[..] else {
        panic!("{events:?}")
    };
    assert!(damage != "none" && hit["damage"] == damage);
    assert_eq!(
        [&hit["shooter"], &hit["target"], &hit["munition"]],
        ["17:23:42", "A11", "125mm"]
    );
}

#[test]
#[ignore = "needs the third-party data"]
fn a_platoon_keeps_station_on_a_leader_from_a_capture() {
    let (folder, port) = (Folder::new(), free_port());
    let scenario = r#"
        terrain = { center = "21.2975N,157.8544W", size = 3000 }
        unit = [{ name = "P", template = "m1a1-platoon", at = "1465,1470", heading = 50, spacing = 20 }]
        order = [{ when = "exists(entity('UtilVeh 1'))", command = 'task P follow "UtilVeh 1"' }]
    "#;
    folder.write("s.toml", scenario);
    let node = folder.node(port, 1990, &words("s.toml --events e.jsonl"));
    let (capture, to) = (
        data("captures/vrforces-turn-v7.pcap"),
        format!("network.port={port}"),
    );
    let _replay = folder.spawn(folder.command(&["replay", &capture, "--set", &to]));
    // The leader drives north-east, turns hard left, and then keeps straight on from 1,680 m north.
    let number = |row: &Value, key: &str| row[key].as_f64().unwrap();
    let all = [1_650.0, 1_780.0, 1_895.0].map(|north_m| {
        eventually("the leader to get there", || {
            let all = node.ask("list").as_array().unwrap().clone();
            all.get(4)
                .is_some_and(|it| number(it, "y") > north_m)
                .then_some(all)
        })
    });
    let (leader, tanks) = all[2].split_last().unwrap();
    let (sin, cos) = number(leader, "heading").to_radians().sin_cos();
    for (tank, [right, ahead]) in
        tanks
            .iter()
            .zip([[20.0, -20.0], [-20.0, -20.0], [40.0, -40.0], [-40.0, -40.0]])
    {
        let east = number(leader, "x") + ahead * sin + right * cos - number(tank, "x");
        let north = number(leader, "y") + ahead * cos - right * sin - number(tank, "y");
        assert!(east.hypot(north) < 15.0, "{east},{north} off: {tank}");
    }
    node.stop();
    assert!(of(&json_lines(&folder.read("e.jsonl")), "collided").is_empty());
}

#[test]
fn the_shipped_scenarios_come_out_as_they_say() {
    let folder = Folder::new();
    let run = |name: &str, duration| {
        simulate(
            &folder,
            &shipped(&format!("scenarios/{name}.toml")),
            duration,
        )
    };
    let march = run("march", "30m");
    assert_eq!(
        ["arrived", "failed", "collided"].map(|it| of(&march, it).len()),
        [2, 0, 0]
    );

    let recon = run("recon", "25m");
    let found =
        |it: &&Value| it["unit"] == "Scouts" && it["text"].as_str().unwrap().contains("bmp2");
    assert!(of(&recon, "report").iter().any(found) && of(&recon, "completed").len() == 2);

    let meeting = run("meeting", "20m");
    let ends: BTreeSet<_> = meeting
        .iter()
        .filter(|it| it["order"].is_u64())
        .map(|it| it["event"].as_str())
        .collect();
    assert!(
        of(&meeting, "destroyed").len() >= 10 && ends == [Some("completed"), Some("failed")].into()
    );

    // The ambush, with the marchers on the same node.
    let [ambush, march] = ["ambush", "march"]
        .map(|it| std::fs::read_to_string(shipped(&format!("scenarios/{it}.toml"))).unwrap());
    folder.write(
        "both.toml",
        ambush + &march[march.find("[[unit]]").unwrap()..],
    );
    let both = simulate(&folder, "both.toml", "10m");
    let sprung = both.iter().find(|it| {
        it["text"]
            .as_str()
            .is_some_and(|it| it.starts_with("ambush sprung"))
    });
    assert!(sprung.unwrap()["time"].as_f64() < of(&both, "fired")[0]["time"].as_f64());
    assert!(
        of(&both, "destroyed")
            .iter()
            .any(|it| it["shooter"].as_str().unwrap().starts_with("Red"))
    );

    folder.run(&words("demo --save demo")).ok();
    let demo = simulate(&folder, "demo/scenario.toml", "1m");
    assert!(of(&demo, "fired").len() >= 10 && !of(&demo, "destroyed").is_empty());
}

#[test]
fn a_file_of_definitions_extends_the_built_in_ones() {
    let folder = Folder::new();
    let mine = "[[type]]\nname = \"leopard\"\nlike = \"m1a1\"\n\n[[template]]\nname = \"zug\"\nmembers = [\"3 Leopard\"]\n";
    let scenario = "definitions = [\"mine.toml\"]\nunit = [{ name = \"Z\", template = \"zug\", at = \"500,500\", mission = \"move 500,600\" }]\n";
    folder.write("s.toml", scenario);
    folder.write(
        "mine.toml",
        format!("\u{FEFF}{}", mine.replace('\n', "\r\n")),
    );
    let events = simulate(&folder, "s.toml", "1m");
    assert_eq!(
        ["created", "arrived"].map(|it| of(&events, it).len()),
        [3, 1]
    );
    for (text, phrase) in [
        (mine.replace("3 Leopard", "3 leoprad"), "mine.toml:7:"),
        (format!("version = 2\n{mine}"), "version 1, not 2"),
    ] {
        folder.write("mine.toml", text);
        folder.run(&words("check s.toml")).fails(1, &[phrase]);
    }
}
