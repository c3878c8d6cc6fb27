//! `run --share I/N`: seeded scenarios, split among real nodes on loopback.

use std::collections::BTreeMap;
use std::fmt::Write;

use fastrand::Rng;
use serde_json::Value;

use crate::harness::{Console, Folder, Node, eventually, free_port};
use crate::runs::population;

const SIZE_M: f64 = 20_000.0;

/// Crowds, units under an army, and entities whose behaviours and orders name each other.
fn scenario(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut text = format!("seed = {seed}\nvisibility = 1\n[[unit]]\nname = 'Army'\n");
    let mut at = || format!("{},{}", random.u32(1000..19_000), random.u32(1000..19_000));
    let templates = ["m1a1-platoon", "m1a1-company", "us-mech-platoon"];
    for nth in 0..4 + seed % 5 {
        let (template, at) = (templates[nth as usize % 3], at());
        let parent = ["parent = 'Army'", "application = 7"][nth as usize % 2];
        _ = writeln!(
            text,
            "[[unit]]\nname = 'U{nth}'\ntemplate = '{template}'\nat = '{at}'\n{parent}"
        );
    }
    for (name, kind, more) in [
        ("Lead one", "t72", ""),
        ("Wing", "t72", "behavior = 'follow leader=\"Lead one\"'"),
        ("Bus", "m2a2", ""),
        ("Rider", "rifleman-us", "carrier = 'Bus'"),
        ("Scout", "hmmwv", ""),
    ] {
        let at = at();
        _ = writeln!(
            text,
            "[[entity]]\nname = '{name}'\ntype = '{kind}'\nat = '{at}'\n{more}"
        );
    }
    for command in [
        format!("create Late m1a1 {}", at()),
        format!("unit Extra m1a1-platoon {} parent U0", at()),
        format!("unit Apart t72-platoon {}", at()),
        format!("task U1 move {}", at()),
        "task Late follow Scout".to_owned(),
        "roe Apart-2 hold".to_owned(),
        "roe Army hold".to_owned(),
        "heading C7 90".to_owned(),
    ] {
        _ = writeln!(text, "[[order]]\ncommand = '{command}'");
    }
    let count = 300 + seed * 37 % 300;
    text + &format!("[[crowd]]\nprefix = 'C'\ntype = 'truck'\ncount = {count}\n")
}

/// A paused node whose application comes from its share.
fn start<'a>(folder: &'a Folder, port: u16, share: &str) -> Node<'a> {
    let name = share.replace('/', "of");
    let (port, events) = (format!("network.port={port}"), format!("{name}.jsonl"));
    let args = ["s.toml", "--paused", "--share", share, "--events", &events];
    folder.node_at(
        &format!("{name}.sock"),
        &[&args[..], &["--set", &port, "--set", "network.bundle=true"]].concat(),
    )
}

fn entities(console: &mut Console) -> BTreeMap<String, Value> {
    console.ask("step 1ms");
    let rows = console.rows("list local").into_iter();
    rows.map(|it| (it["name"].as_str().unwrap().to_owned(), it))
        .collect()
}

fn place(entity: &Value) -> [f64; 2] {
    ["x", "y"].map(|key| entity[key].as_f64().unwrap())
}

/// The part of the arena that the box around some entities covers.
fn spread<'a>(entities: impl Iterator<Item = &'a Value> + Clone) -> f64 {
    let sides = [0, 1].map(|axis| {
        let metres = entities.clone().map(|it| place(it)[axis]);
        metres.clone().fold(0.0, f64::max) - metres.fold(SIZE_M, f64::min)
    });
    sides[0] * sides[1] / SIZE_M.powi(2)
}

#[test]
fn the_shares_are_balanced_compact_and_add_up_to_the_whole() {
    let (mut worst, seeds) = (1.0_f64, population(4, 40) as u64);
    for seed in 0..seeds {
        let (folder, port, count) = (Folder::new(), free_port(), 2 + seed as usize % 4);
        folder.write("s.toml", scenario(seed));
        let whole = entities(&mut start(&folder, free_port(), "1/1").console());
        // Jobs may be numbered from 0.
        let shares = (0..count).map(|nth| format!("{}/{count}", nth + seed as usize % 2));
        let nodes: Vec<_> = shares.map(|share| start(&folder, port, &share)).collect();
        let mut consoles: Vec<_> = nodes.iter().map(Node::console).collect();
        let parts: Vec<_> = consoles.iter_mut().map(entities).collect();

        let sizes: Vec<_> = parts.iter().map(BTreeMap::len).collect();
        assert_eq!(sizes.iter().sum::<usize>(), whole.len(), "seed {seed}");
        let owner = |name: &str| parts.iter().position(|it| it.contains_key(name)).unwrap();
        for (name, entity) in &whole {
            let dealt = &parts[owner(name)][name];
            for key in ["behavior", "roe", "unit", "carrier"] {
                assert_eq!(dealt[key], entity[key], "seed {seed}: {name}'s {key}");
            }
            let ([x, y], [east, north]) = (place(entity), place(dealt));
            assert!((x - east).hypot(y - north) < 1.0, "seed {seed}: {name}");
            if let Some((unit, _)) = name.split_once(['.', '-']) {
                assert_eq!(owner(name), owner(&format!("{unit}-1")), "seed {seed}");
            }
        }
        let largest = *sizes.iter().max().unwrap() as f64 * count as f64 / whole.len() as f64;
        // A group, which is not split, has up to a tenth of all entities.
        assert!(largest < 1.0 + 0.1 * count as f64, "seed {seed}: {sizes:?}");
        worst = worst.max(largest);

        let is_crowd = |it: &&Value| it["type"] == "truck";
        let boxes = parts.iter().map(|it| spread(it.values().filter(is_crowd)));
        assert!(boxes.sum::<f64>() < 1.01, "seed {seed}");
        let by_turns: Vec<_> = whole.values().filter(is_crowd).step_by(count).collect();
        assert!(spread(by_turns.into_iter()) > 0.8, "the control");

        let started = consoles[0].ask("exercise start");
        assert!(started["unable"].as_array().unwrap().is_empty());
        for (console, own) in consoles.iter_mut().zip(sizes) {
            eventually("all others' entities", || {
                let status = console.ask("status");
                (status["remote_entities"] == whole.len() - own && status["paused"] == false)
                    .then_some(())
            });
        }
        for node in nodes {
            let events = node.socket.replace("sock", "jsonl");
            let log = node.stop().stderr + &folder.read(&events);
            assert!(
                !log.contains("refused") && !log.contains("\"failed\""),
                "seed {seed}: {log}"
            );
        }
    }
    println!("the largest share of {seeds} scenarios was {worst:.3} times a fair one");
}

#[test]
fn a_parent_with_no_template_is_split_only_if_it_must_be() {
    let army = |name: &str, y: u32| {
        format!(
            "[[unit]]\nname = '{name}'\n[[unit]]\nname = '{name}x'\nparent = '{name}'\n\
             template = 't72-platoon'\nat = '1000,{y}'\ncount = 4\nstep = [5000, 0]\n"
        )
    };
    let folder = Folder::new();
    folder.write("s.toml", army("A", 1000) + &army("B", 2000));
    let names = |share| {
        let node = start(&folder, free_port(), share);
        let mut console = node.console();
        console.ask("reset");
        let units = console.rows("units").into_iter();
        let names: Vec<_> = units
            .map(|it| it["name"].as_str().unwrap().to_owned())
            .collect();
        (names.join(" "), console.ask("get network.application"))
    };
    assert_eq!(names("2/2"), ("B Bx1 Bx2 Bx3 Bx4".to_owned(), 2006.into()));
    assert_eq!(names("1/4"), ("A Ax1 B Bx1".to_owned(), 1990.into()));
}

#[test]
fn a_share_that_cannot_be_is_refused() {
    let folder = Folder::new();
    for (share, phrase) in [
        ("3/2", "I at most N"),
        ("1/0", "give I/N"),
        ("1/1001", "1000 shares"),
    ] {
        folder.run(&["run", "--share", share]).fails(2, &[phrase]);
    }
    folder.write("c.toml", "network.application = 65530");
    let run = folder.run(&["run", "--share", "2/2", "--config", "c.toml"]);
    run.fails(1, &["no number for share 2"]);
}
