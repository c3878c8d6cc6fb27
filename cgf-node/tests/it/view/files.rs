//! `view save` and `save`, with no browser and no server.

use std::collections::BTreeSet;

use serde_json::Value;
use tiny_skia::Pixmap;

use super::{ANY_PORT, site};
use crate::harness::{Folder, Node, free_port};

const TWO_TANKS: &str = r#"
[terrain]
size = 4000

[[entity]]
name = "Blue"
type = "m1a1"
at = "1000,2000"

[[entity]]
name = "Red"
type = "t72"
force = "opposing"
at = "2400,2300"
"#;

fn colour(picture: &Pixmap, [x, y]: [u32; 2]) -> [u8; 3] {
    let pixel = picture.pixel(x, y).unwrap();
    [pixel.red(), pixel.green(), pixel.blue()]
}

#[test]
fn a_picture_has_each_force_in_its_place_and_colour() {
    let orders = [
        "view center 2000,2000",
        "view scale 3200",
        "view save map.png",
    ];
    let orders = orders
        .map(|it| format!("[[order]]\ncommand = \"{it}\"\n"))
        .concat();
    let folder = site(&[("scenario.toml", &format!("{TWO_TANKS}{orders}"))]);
    folder
        .run(&["simulate", "site/scenario.toml", "--duration", "1s"])
        .ok();
    let picture = Pixmap::load_png(folder.path("site/map.png")).unwrap();
    assert_eq!((picture.width(), picture.height()), (1600, 1000));
    // 2 m to a pixel, and a little below each middle. The colours are MIL-STD-2525's light ones.
    assert_eq!(colour(&picture, [300, 505]), [128, 224, 255]);
    assert_eq!(colour(&picture, [1000, 356]), [255, 128, 128]);

    let node = folder.node(free_port(), 1990, &["site/scenario.toml"]);
    node.ask("view pan 200,-100");
    node.ask("view select Blue");
    node.ask("view layer planner on");
    node.ask("view save typed.png");
    let moved = Pixmap::load_png(folder.path("typed.png")).unwrap();
    assert_eq!(colour(&moved, [200, 455]), [128, 224, 255]);
    assert_ne!(
        colour(&moved, [130, 520]),
        colour(&moved, [530, 520]),
        "the local map is drawn"
    );
    node.ctl("view save nowhere/map.png")
        .fails(1, &["cannot write", "nowhere/map.png"]);
}

#[test]
fn a_saved_scenario_goes_on_from_where_things_stood() {
    let scenario = format!(
        "# Kept.\nbehaviors = [\"idle.toml\"]\n{TWO_TANKS}\
         [[crowd]]\nprefix = \"T\"\ntype = \"t72\"\ncount = 2\narea = [\"3000,0\", \"3500,500\"]\nbehavior = \"wander\"\n\
         [[order]]\ncommand = \"create Early m1a1 500,500\"\n\
         [[order]]\ntime = \"50s\"\ncommand = \"remove Red\"\n"
    );
    let folder = site(&[
        ("scenario.toml", &scenario),
        ("idle.toml", "[script.idle]\nsequence = \"wait(1h)\""),
    ]);
    let node = folder.node(free_port(), 1990, &["site/scenario.toml", "--paused"]);
    for command in [
        "create Placed t72 100,100 heading 90 force neutral",
        "goto Blue 1000,2500",
        "then goto Blue 1200,2500",
        "behave Early idle",
        "step 30s",
        "save saved.toml",
    ] {
        node.ask(command);
    }
    node.ctl("save saved.toml").fails(1, &["exists", "replace"]);
    assert!(folder.read("saved.toml").starts_with("# Kept.\n"));

    let again = folder.node(free_port(), 2090, &["saved.toml", "--paused"]);
    again.ask("step 1ms");
    for name in ["Blue", "Red", "T1", "T2", "Early", "Placed"] {
        let [old, new] = [&node, &again].map(|it| it.ask(&format!("show {name}")));
        for key in ["type", "force", "behavior"] {
            assert_eq!(old[key], new[key], "{name}'s {key}");
        }
        for key in ["x", "y", "heading", "fuel"] {
            assert!(
                (old[key].as_f64().unwrap() - new[key].as_f64().unwrap()).abs() < 0.1,
                "{name}'s {key}"
            );
        }
    }
    again.ask("step 19s");
    again.ask("show Red");
    again.ask("step 2s");
    again.ctl("show Red").fails(1, &["unknown entity"]);
    again.ask("step 10m");
    assert!((again.ask("show Blue")["x"].as_f64().unwrap() - 1200.0).abs() < 0.1);
    let wanderer = again.ask("show T1");
    assert!(wanderer["x"].as_f64().unwrap() > 2950.0 && wanderer["y"].as_f64().unwrap() < 550.0);
}

#[test]
fn a_node_started_from_a_checkpoint_saves_that_checkpoints_scenario() {
    let own_type = "[[type]]\nname = \"own\"\nlike = \"t72\"\n[[area]]\nname = \"Ford\"\npolygon = [\"0,0\", \"9,9\"]\n";
    let folder = site(&[("scenario.toml", &format!("{TWO_TANKS}{own_type}"))]);
    let first = folder.node(free_port(), 1990, &["site/scenario.toml"]);
    first.ask("create Own own 100,100");
    first.ask("checkpoint now.cgfc");
    first.stop();
    let second = folder.node(
        free_port(),
        1990,
        &["--restore", "now.cgfc", "--set", ANY_PORT],
    );
    second.ask("save saved.toml");
    let third = folder.node(free_port(), 2090, &["saved.toml"]);
    assert_eq!(third.ask("show Own")["type"], "own");
    assert_eq!(third.ask("view")["x"], 2000.0);
    second.stop();
}

#[test]
fn a_saved_fight_has_the_same_units_losses_and_missions() {
    let folder = Folder::new();
    folder.run(&["demo", "--save", "."]).ok();
    let node = folder.node(free_port(), 1990, &["scenario.toml", "--paused"]);
    for command in [
        "unit New t72-company 7000,7000 force opposing",
        "unit Attached bmp2-platoon 7000,7500 parent New formation line",
        "remove New.2-1",
        "roe Attached hold",
        "task New move 6000,7000",
        "step 100s",
        "save saved.toml",
    ] {
        node.ask(command);
    }
    let again = folder.node(free_port(), 2090, &["saved.toml", "--paused"]);
    again.ask("step 1ms");
    let rows = |node: &Node, command: &str, keys: &[&str]| {
        let row = |it: &Value| {
            keys.iter()
                .map(|key| it[key].to_string())
                .collect::<Vec<_>>()
        };
        node.ask(command)
            .as_array()
            .unwrap()
            .iter()
            .map(row)
            .collect::<BTreeSet<_>>()
    };
    for (command, keys) in [
        ("list", &["name", "type", "force", "damage", "unit"][..]),
        (
            "units",
            &["name", "template", "parent", "strength", "members"],
        ),
    ] {
        assert_eq!(rows(&node, command, keys), rows(&again, command, keys));
    }
    assert!(
        rows(&node, "list", &["damage"]).len() > 1,
        "there have been losses"
    );
    assert_eq!(again.ask("show Attached-2")["roe"], "hold");
    for old in node
        .ask("units")
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["parent"].is_null())
    {
        let new = again.ask(&format!("show {}", old["name"].as_str().unwrap()));
        let off = |key: &str| old[key].as_f64().unwrap() - new[key].as_f64().unwrap();
        assert!(
            off("x").hypot(off("y")) < 1.0 && old["mission"] == new["mission"],
            "{old} {new}"
        );
    }
}
