//! What a saved scenario keeps, what it says that it drops, and when nothing is saved.

use serde_json::{Value, json};

use super::{Page, site};
use crate::harness::{Console, Folder, eventually, free_port};

const GROUND: &str = "[terrain]\nsize = 6000\n";

/// Gives commands to a paused node, saves, and gives the reply's sentences.
fn save_after(folder: &Folder, scenario: &str, commands: &[&str]) -> String {
    folder.write("first.toml", scenario);
    let node = folder.node(free_port(), 1990, &["first.toml", "--paused"]);
    let mut console = node.console();
    for command in commands {
        console.ask(command);
    }
    console.ask("save saved.toml")["dropped"].to_string()
}

/// Runs the saved scenario for a time, and gives its console.
fn rerun(folder: &Folder, time: &str, look: impl FnOnce(&mut Console)) {
    let node = folder.node(free_port(), 2090, &["saved.toml", "--paused"]);
    let mut console = node.console();
    console.ask(&format!("step {time}"));
    look(&mut console);
}

fn number(console: &mut Console, name: &str, key: &str) -> f64 {
    console.ask(&format!("show {name}"))[key].as_f64().unwrap()
}

#[test]
fn the_rule_that_a_finished_mission_left_is_kept_until_the_next() {
    let folder = Folder::new();
    let commands = [
        "unit P m1a1-platoon 1000,1000",
        "task P occupy 1000,1200",
        "step 10m",
    ];
    assert_eq!(save_after(&folder, GROUND, &commands), "[]");
    rerun(&folder, "1s", |console| {
        assert!(console.ask("show P")["mission"].is_null());
        assert_eq!(console.ask("show P-3")["roe"], "free");
        console.ask("task P move 1000,2000");
        assert_eq!(console.ask("show P-3")["roe"], "return");
    });
}

#[test]
fn aircraft_keep_their_heights_their_field_and_their_places_beyond_the_arena() {
    let folder = Folder::new();
    let commands = [
        "create High ah64 1000,1000",
        "altitude High 400",
        "create Down quadcopter 2000,1000",
        "land Down 2000,1100",
        "create Far f16c 3000,3000",
        "fly Far 3000,9000 altitude 250 msl 3000,200000",
        "step 3m",
    ];
    assert_eq!(save_after(&folder, GROUND, &commands), "[]");
    rerun(&folder, "30s", |console| {
        assert!((number(console, "High", "z") - 400.0).abs() < 1.0);
        assert!(number(console, "Down", "z") < 1.0);
        assert!((number(console, "Far", "z") - 250.0).abs() < 5.0);
        assert!(number(console, "Far", "y") > 30_000.0);
        assert!(number(console, "Far", "heading").to_radians().cos() > 0.99);
    });
}

#[test]
fn orders_go_on_from_the_via_points_that_are_left_and_keep_their_queues() {
    let folder = Folder::new();
    let commands = [
        "create T m1a1 1000,1000",
        "route T 1000,4000 via 1000,1200 1000,3000 speed 8",
        "then goto T 1500,4000",
        "unit P m1a1-platoon 3000,1000",
        "task P move 3000,4000 via 3000,1200",
        "then task P move 3500,4000",
        "create Car hmmwv 5000,100",
        "speed Car 4",
        "turret T 90",
        "step 2m",
    ];
    save_after(&folder, GROUND, &commands);
    rerun(&folder, "1ms", |console| {
        let before = ["T", "P", "Car"].map(|name| number(console, name, "y"));
        console.ask("step 1m");
        for (name, y) in ["T", "P", "Car"].into_iter().zip(before) {
            assert!(number(console, name, "y") > y + 200.0, "{name}");
        }
        assert_eq!(number(console, "T", "turret"), 90.0);
        console.ask("step 15m");
        assert!((number(console, "T", "x") - 1500.0).abs() < 1.0);
        assert!((number(console, "P-1", "x") - 3500.0).abs() < 20.0);
    });
}

#[test]
fn lanes_and_what_each_side_has_found_are_kept() {
    let field =
        "[[minefield]]\nname = 'North'\nforce = 'opposing'\npolygon = ['0,2000', '6000,2100']\n";
    let folder = site(&[("scenario.toml", &format!("{GROUND}{field}"))]);
    let fieldworks = |page: &Page| {
        let view = json!({"center": [0, 0], "pixel_m": 1, "pixels": [1, 1]});
        let mut frame = page.call("frame", json!({"view": view})).unwrap();
        let works = frame["fieldworks"].as_array_mut().unwrap();
        // The corners of a lane are rounded twice.
        let round = |it: &Value| (it.as_f64().unwrap() / 2.0 + 0.123).round();
        let outline = |it: &Value| json!([it["kind"], it["known_to"], round(&it["corners"][0][1])]);
        works.iter().map(outline).collect::<Vec<_>>()
    };
    let page = Page::open(&folder, &["--paused"]);
    let before = fieldworks(&page);
    for command in [
        "unit P m1a1-platoon 3000,1500",
        "task P breach 3000,2050",
        "step 15m",
        "save saved.toml",
    ] {
        page.node.ask(command);
    }
    let copy = site(&[("scenario.toml", &folder.read("saved.toml"))]);
    let after = fieldworks(&page);
    assert_eq!((before.len(), after.len()), (1, 2));
    assert_eq!(after[0][1], json!(["friendly", "opposing"]));
    assert_eq!(fieldworks(&Page::open(&copy, &["--paused"])), after);
}

#[test]
fn orders_about_a_remote_entity_wait_until_it_is_heard() {
    let (folder, port) = (Folder::new(), free_port());
    folder.write("first.toml", GROUND);
    let other = |application| {
        let node = folder.node(port, application, &["first.toml"]);
        node.ask("create Manned m1a1 3000,3000");
        node
    };
    let (manned, node) = (other(3000), folder.node(port, 1990, &["first.toml"]));
    let mut console = node.console();
    let id = eventually("the remote", || console.tell("show Manned").ok())["id"].clone();
    for command in [
        "create Wing m1a1 2000,2000",
        &format!("task Wing follow {id}"),
        "then goto Wing 100,100",
        "unit P t72-platoon 5000,500",
        "task P move Manned",
        "save saved.toml",
    ] {
        console.ask(command);
    }
    manned.stop();
    node.stop();

    let again = folder.node(port, 2090, &["saved.toml"]);
    let mut console = again.console();
    console.ask("step 5s");
    console.ask("resume");
    assert!(console.ask("show Wing")["order"].is_null());
    let _manned = other(3100);
    eventually("the orders", || {
        let leader = &console.ask("stack Wing")["frames"][0]["values"]["leader"];
        (leader == "Manned" && console.ask("show P")["mission"] == "move").then_some(())
    });
    assert!(!again.process.log().contains("refused"));
}

#[test]
fn what_cannot_be_kept_is_named_and_the_file_loads() {
    let orders = "[[entity]]\nname = 'Gone'\ntype = 't72'\nat = '100,100'\n\
        [[order]]\ntime = '1h'\ncommand = 'halt Gone'\n\
        [[order]]\nwhen = 'speed_of(Gone) > 50'\ncommand = 'barrage 9,9'\n\
        [[order]]\ntime = '1h'\ncommand = 'fire P-1 1:1990:1'\n\
        [[order]]\ntime = '1h'\ncommand = 'halt P'\n\
        [[unit]]\nname = 'P'\ntemplate = 't72-platoon'\nat = '3000,3000'\n";
    let folder = Folder::new();
    let commands = ["task P move Gone", "remove Gone", "smoke P-1", "step 5s"];
    let dropped = save_after(&folder, &format!("{GROUND}{orders}"), &commands);
    for phrase in [
        "`halt Gone` is left out: unknown entity",
        "`barrage 9,9` is left out",
        "no entity has the id 1:1990:1",
        "`task P move to=Gone` is left out",
        "Smoke is left out.",
        "are full again.",
    ] {
        assert!(dropped.contains(phrase), "{phrase} in {dropped}");
    }
    folder.run(&["check", "saved.toml"]).ok();
    assert!(folder.read("saved.toml").contains("halt P"));
}

#[test]
fn a_scenario_that_would_not_start_replaces_nothing() {
    let idle = "[script.idle]\nsequence = 'wait(1h)'";
    let scenario = format!("behaviors = ['idle.toml']\n{GROUND}");
    let folder = site(&[("scenario.toml", &scenario), ("idle.toml", idle)]);
    let page = Page::open(&folder, &[]);
    page.command("save good.toml").unwrap();
    let refusal = page.command("save idle.toml replace").unwrap_err();
    assert!(refusal.contains("would overwrite"), "{refusal}");
    let refusal = page.command("save nowhere/a.toml").unwrap_err();
    assert!(refusal.contains("no folder `nowhere`"), "{refusal}");

    let good = folder.read("site/good.toml");
    page.command("create T t72 100,100").unwrap();
    folder.write("site/idle.toml", "[script.idle");
    let refusal = page.command("save good.toml replace").unwrap_err();
    assert!(refusal.contains("nothing was saved") && refusal.contains("idle.toml:1"));
    assert_eq!(folder.read("site/good.toml"), good);
}

#[test]
fn a_file_saved_from_the_demo_does_not_reset_itself() {
    let folder = Folder::new();
    folder.run(&["demo", "--save", "."]).ok();
    let dropped = save_after(&folder, &folder.read("scenario.toml"), &["step 1s"]);
    assert!(dropped.contains("`reset` is left out"), "{dropped}");
    assert!(!folder.read("saved.toml").contains("\"reset\""));
}

#[test]
fn the_keys_of_a_saved_entity_are_checked() {
    let folder = Folder::new();
    let others =
        "[[unit]]\nname = 'U'\n[[unit]]\nname = 'P'\ntemplate = 't72-platoon'\nat = '900,900'\n";
    for (kind, keys, fault) in [
        ("t72", "unit = 'V'", "unit: unknown unit `V`"),
        ("t72", "unit = 'P'", "unit: that unit's `template`"),
        ("t72", "unit = 'U'\nforce = 'opposing'", "another force"),
        ("t72", "detached = true", "detached: give its `unit`"),
        ("t72", "altitude = 50", "altitude: type t72 does not fly"),
        ("quadcopter", "altitude = 19000", "altitude: its ceiling"),
        ("uh60", "msl = true", "msl: give its `altitude`"),
        ("t72", "carrier = 'P-1'", "carrier: only a person"),
        ("rifleman-us", "carrier = 'P-1'", "`P-1` has no seat"),
        ("rifleman-us", "carrier = 'E'", "`E` has no seat"),
        ("rifleman-us", "carrier = 'X'", "unknown entity `X`"),
    ] {
        let entity = format!("[[entity]]\nname = 'E'\ntype = '{kind}'\nat = '5,5'\n{keys}\n");
        folder.write("s.toml", format!("{GROUND}{others}{entity}"));
        let checked = folder.run(&["check", "s.toml"]);
        checked.fails(1, &["entity[0].", fault]);
    }
}
