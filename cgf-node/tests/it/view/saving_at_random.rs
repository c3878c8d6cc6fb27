//! Random orders, `save`, and the saved file in a second node, compared by name.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Page, site};
use crate::harness::Console;
use crate::runs::population;

const ORDERS: usize = 90;

/// Each word in capitals is drawn at random. An entity may be written as its id.
const KINDS: &[&str] = &[
    "create NEW TYPE POS force FORCE",
    "unit NEW TEMPLATE POS force FORCE",
    "unit NEW TEMPLATE POS parent UNIT",
    "remove ANY",
    "remove UNIT",
    "remove WORK",
    "speed ANY 3",
    "accel ANY 0.5",
    "turn ANY left 2",
    "heading ANY 200",
    "goto ANY POS",
    "route ANY POS via POS POS",
    "then route ANY POS",
    "halt ANY",
    "halt UNIT",
    "turret ANY 45",
    "gun ANY 5",
    "altitude AIR 400",
    "altitude AIR 1500 msl",
    "fly AIR POS altitude 900 POS",
    "fly AIR -3000,-3000 -9000,-4000",
    "land AIR POS",
    "takeoff AIR",
    "emit RADAR off",
    "squawk AIR 7000",
    "task ANY follow ANY",
    "task UNIT follow ANY",
    "then task ANY follow leader=ANY",
    "task ANY intercept ANY",
    "task UNIT intercept ANY",
    "task UNIT move POS via POS",
    "then task UNIT patrol POS POS",
    "task UNIT occupy ANY",
    "task UNIT attack POS expertise=high",
    "task UNIT defend POS",
    "task UNIT ambush AREA",
    "behave ANY wander",
    "formation UNIT FORMATION",
    "attach UNIT UNIT",
    "attach UNIT",
    "cancel UNIT current",
    "schedule after 1h task UNIT follow ANY",
    "reshape WORK POS POS",
    "release ANY",
    "release UNIT",
    "roe ANY ROE",
    "roe UNIT ROE",
    "fire ANY ANY",
    "barrage POS rounds 30",
    "mount MAN CARRIER",
    "dismount Mech",
    "fire-mission Guns POS rounds 20",
    "smoke ANY",
    "area NEW POS POS",
    "obstacle NEW BOX force FORCE",
    "minefield NEW BOX force FORCE density 500",
    "place ANY POS",
    "damage ANY DAMAGE",
    "repair ANY",
    "resupply ANY",
    "assign ANY expertise=low",
    "set arena.visibility 900",
    "step 2s",
    "step 8s",
];

fn scenario(seed: u64) -> String {
    let kind = ["flat", "generated"][seed as usize % 2];
    format!(
        r#"seed = {seed}
        terrain = {{ kind = "{kind}", size = 6000 }}
        area = [{{ name = "Ford", polygon = ["2000,2000", "2600,2600"] }}]
        minefield = [{{ name = "Old", polygon = ["100,5000", "300,5500"] }}]
        unit = [
            {{ name = "Coy", template = "t72-company", at = "4500,4500", force = "opposing" }},
            {{ name = "Mech", template = "us-mech-platoon", at = "1500,1500", mission = "advance 2000" }},
            {{ name = "Guns", template = "m1064-platoon", at = "900,2500", spacing = 80 }},
        ]
        crowd = [
            {{ prefix = "Tank ", type = "m1a1", count = 3, behavior = "wander" }},
            {{ prefix = "Jet", type = "f16c", count = 1 }},
            {{ prefix = "Helo", type = "uh60", count = 1, roe = "hold" }},
            {{ prefix = "Drone", type = "ah64", count = 1 }},
            {{ prefix = "Man", type = "rifleman-us", count = 2, area = ["1400,1400", "1600,1600"] }},
        ]
        order = [
            {{ time = "1h", command = "halt Coy-1" }},
            {{ time = "1h", when = "exists(Helo1)", command = "remove Jet1" }},
        ]"#
    )
}

struct Operator {
    console: Console,
    random: Rng,
    made: Vec<String>,
}

impl Operator {
    fn pick(&mut self, words: &[&str]) -> String {
        self.random.choice(words).unwrap().to_string()
    }

    fn entity(&mut self, types: &[&str]) -> String {
        let mut rows = self.console.rows("list");
        rows.retain(|it| types.is_empty() || types.iter().any(|kind| it["type"] == *kind));
        let key = self.pick(&["name", "id"]);
        let row = self.random.choice(&rows);
        row.map_or("Nobody".to_owned(), |it| it[&key].to_string())
    }

    fn word(&mut self, word: &str) -> String {
        let [x, y] = [(); 2].map(|()| self.random.u32(300..5700));
        match word {
            "POS" => format!("{x},{y}"),
            "BOX" => format!("{x},{y} {},{}", x + 200, y + 100),
            "NEW" => {
                self.made.push(format!("N{}", self.made.len()));
                self.made.last().unwrap().clone()
            }
            "WORK" => self.pick(&["Old", "Ford", "N0", "N1", "N2"]),
            "AREA" => "Ford".to_owned(),
            "ANY" => self.entity(&[]),
            "leader=ANY" => format!("leader={}", self.entity(&[])),
            "AIR" => self.entity(&["f16c", "uh60", "ah64"]),
            "RADAR" => self.entity(&["f16c", "sa6"]),
            "MAN" => self.entity(&["rifleman-us"]),
            "CARRIER" => self.entity(&["m2a2", "uh60"]),
            "UNIT" => {
                let units = self.console.rows("units");
                let unit = self.random.choice(&units);
                unit.map_or("Nobody".to_owned(), |it| it["name"].to_string())
            }
            "TYPE" => self.pick(&["t72", "m2a2", "sa6", "uh60", "car"]),
            "TEMPLATE" => self.pick(&["bmp2-platoon", "ah64-pair", "hmmwv-section"]),
            "FORCE" => self.pick(&["friendly", "opposing", "neutral"]),
            "FORMATION" => self.pick(&["column", "line", "vee", "echelon"]),
            "ROE" => self.pick(&["hold", "return", "free"]),
            "DAMAGE" => self.pick(&["mobility", "firepower", "destroyed"]),
            other => other.to_owned(),
        }
    }

    /// Whether the node accepts an order of this kind.
    fn give(&mut self, kind: &str) -> bool {
        let words: Vec<_> = kind.split(' ').map(|word| self.word(word)).collect();
        self.console.tell(&words.join(" ")).is_ok()
    }
}

/// What must be the same, by the name of each entity, unit, area and fieldwork.
type Facts = BTreeMap<String, Value>;

fn some(row: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| (key, row[key].clone())).collect()
}

/// The entity that a behaviour follows or intercepts.
fn target(console: &mut Console, name: &Value) -> Value {
    let stack = console.ask(&format!("stack {name}"));
    let values = &stack["frames"][0]["values"];
    match stack["behavior"].as_str() {
        Some("follow") => values["leader"].clone(),
        Some("intercept") => values["target"].clone(),
        _ => Value::Null,
    }
}

fn facts(page: &Page) -> Facts {
    let (mut console, mut facts) = (page.node.console(), Facts::new());
    let (mut busy, mut detached) = (Vec::new(), Vec::new());
    let units = console.rows("units");
    let parent = |unit: &&Value| units.iter().find(|it| it["name"] == unit["parent"]);
    for unit in &units {
        if std::iter::successors(Some(unit), parent).any(|it| !it["mission"].is_null()) {
            busy.push(unit["name"].clone());
        }
    }
    for unit in units {
        let mut fact = some(&unit, "template force parent members detached strength");
        detached.extend(unit["detached"].as_array().unwrap().clone());
        if !busy.contains(&unit["parent"]) || !unit["order"].is_null() {
            fact["mission"] = unit["mission"].clone();
            if unit["leader"].is_string() && unit["mission"].is_string() {
                let key = format!("target {}", unit["name"]);
                facts.insert(key, target(&mut console, &unit["leader"]));
            }
        }
        facts.insert(format!("unit {}", unit["name"]), fact);
    }
    for row in console.rows("list") {
        let (name, shown) = (&row["name"], console.ask(&format!("show {}", row["id"])));
        let mut fact = some(&shown, "type force damage unit carrier emitting");
        let is_led = busy.contains(&shown["unit"]) && !detached.contains(name);
        // An order such as `halt` is over at once in the new run, and the behaviour behind it begins.
        let orders = console.rows(&format!("orders {name}"));
        let commands = orders.iter().map(|it| it["command"].as_str().unwrap());
        let mut next = commands.filter(|it| it.starts_with("task ") || it.starts_with("behave "));
        let has_behavior = !shown["behavior"].is_null() || next.next().is_some();
        if !is_led {
            fact["has_behavior"] = has_behavior.into();
        }
        if !is_led && !shown["behavior"].is_null() {
            facts.insert(format!("target behavior {name}"), shown["behavior"].clone());
            facts.insert(format!("target {name}"), target(&mut console, name));
        }
        // A mission sets its rules again as it goes along.
        if !is_led && !has_behavior {
            fact["roe"] = shown["roe"].clone();
        }
        fact["squawks"] = (shown["squawk"] == "7000").into();
        facts.insert(format!("entity {name}"), fact);
        facts.insert(format!("place {name}"), some(&shown, "x y heading fuel"));
    }
    let view = json!({"center": [0, 0], "pixel_m": 1, "pixels": [1, 1]});
    let frame = page.call("frame", json!({"view": view})).unwrap();
    for drawn in ["areas", "fieldworks"].map(|key| frame[key].as_array().unwrap()) {
        facts.extend((drawn.iter()).map(|it| (format!("ground {}", it["name"]), it.clone())));
    }
    facts.insert("sight".to_owned(), console.ask("get arena.visibility"));
    facts
}

/// The formations and the rules that are the operator's, and show once all missions are cancelled.
fn at_a_halt(page: &Page) -> Facts {
    let mut console = page.node.console();
    let mut facts = Facts::new();
    for (list, key) in [("units", "formation"), ("list", "roe")] {
        for row in console.rows(list) {
            _ = console.tell(&format!("halt {}", row["name"]));
            let shown = console.ask(&format!("show {}", row["name"]));
            facts.insert(format!("{key} {}", row["name"]), shown[key].clone());
        }
    }
    facts
}

/// The keys whose facts differ. A place may be off by its rounding.
fn differences(old: &Facts, new: &Facts) -> Vec<String> {
    let is_near = |a: &Value, b: &Value| {
        let off = |key: &str| Some((a[key].as_f64()? - b[key].as_f64()?).abs() % 359.9);
        ["x", "y", "heading", "fuel"].map(|key| off(key).is_some_and(|it| it < 0.1)) == [true; 4]
    };
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let differing = keys.into_iter().filter_map(|key| {
        let [a, b] = [old, new].map(|facts| facts.get(key).unwrap_or(&Value::Null));
        (a != b && !is_near(a, b)).then(|| format!("{key}: {a} became {b}"))
    });
    differing.collect()
}

#[test]
fn a_saved_scenario_is_the_same_by_name_or_says_what_it_drops() {
    let (mut accepted, mut faults) = (BTreeSet::<&&str>::new(), Vec::new());
    let (mut compared, mut excused, mut renumbered_targets) = (0, 0, 0);
    let seeds = population(8, 100) as u64;
    for seed in 0..seeds {
        let folder = site(&[("scenario.toml", &scenario(seed))]);
        let page = Page::open(&folder, &["--paused"]);
        let at_first = facts(&page);
        let mut operator = Operator {
            console: page.node.console(),
            random: Rng::with_seed(seed),
            made: Vec::new(),
        };
        let mut kinds: Vec<_> = KINDS.iter().cycle().take(2 * KINDS.len()).collect();
        operator.random.shuffle(&mut kinds);
        accepted.extend((kinds.into_iter().take(ORDERS)).filter(|kind| operator.give(kind)));
        operator.console.ask("step 1s");
        let saved = operator.console.tell("save saved.toml");
        let saved = saved.unwrap_or_else(|reason| panic!("seed {seed}: {reason}"));
        let old = facts(&page);
        assert!(differences(&at_first, &old).len() > 20, "the control");

        let copy = site(&[("scenario.toml", &folder.read("saved.toml"))]);
        copy.run(&["check", "site/scenario.toml"]).ok();
        let again = Page::open(&copy, &["--paused"]);
        let mut console = again.node.console();
        console.ask("step 0.001ms");
        let mut new = facts(&again);
        // A unit that had just lost its leader had no target, nor had a behaviour that was queued.
        new.retain(|key, _| !key.starts_with("target") || old.contains_key(key));
        for (_, target) in old.iter().filter(|(key, _)| key.starts_with("target \"")) {
            let ids = [&mut operator.console, &mut console].map(|it| {
                it.tell(&format!("show {target}"))
                    .map(|it| it["id"].clone())
            });
            renumbered_targets += usize::from(ids[0].is_ok() && ids[0] != ids[1]);
        }
        let mut differing = differences(&old, &new);
        differing.extend(differences(&at_a_halt(&page), &at_a_halt(&again)));
        let (dropped, found) = (saved["dropped"].to_string(), differing.len());
        differing.retain(|text| !is_told(text, &old, &dropped));
        (compared, excused) = (compared + old.len(), excused + found - differing.len());
        faults.extend(differing.iter().map(|it| format!("seed {seed}: {it}")));
    }
    println!(
        "{compared} facts, {excused} told as dropped, {renumbered_targets} targets renumbered"
    );
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(renumbered_targets > 0 && excused * 10 < compared);
    let refused: Vec<_> = KINDS.iter().filter(|it| !accepted.contains(it)).collect();
    assert!(refused.is_empty(), "never accepted: {refused:?}");
}

/// Whether a sentence is about the place or the order of what differs, or about its unit's order.
fn is_told(difference: &str, facts: &Facts, dropped: &str) -> bool {
    let name = difference.split('"').nth(1).unwrap_or_default();
    if difference.starts_with("place") {
        return dropped.contains(&format!("`{name}` starts"));
    }
    let above = |name: &String| {
        let [entity, unit] = ["entity", "unit"].map(|it| facts.get(&format!("{it} \"{name}\"")));
        let above = entity
            .map(|it| &it["unit"])
            .or(unit.map(|it| &it["parent"]));
        above?.as_str().map(str::to_owned)
    };
    let mut names = std::iter::successors(Some(name.to_owned()), above);
    let orders = dropped.replace("\\\"", "");
    names.any(|name| {
        let phrases = [
            "task # ",
            "behave # ",
            "fire # ",
            "`#` acts alone",
            "`#` ends at",
        ]
        .map(|it| it.replace('#', &name));
        phrases.iter().any(|phrase| orders.contains(phrase))
    })
}
