//! A side's address: what it is sent, and what it may do.

use std::fmt::Write;

use fastrand::Rng;
use serde_json::{Value, json};

use super::browser::browse;
use super::{Page, site};
use crate::harness::{Folder, eventually, free_port};
use crate::runs::population;

/// Blue's own come first, so they have the same ids whatever follows.
const BLUE: &str = r#"
name = "Sides"
terrain = { size = 30000 }
entity = [
  { name = "Scout", type = "m1a1", at = "2000,2000", roe = "hold" },
  { name = "Far", type = "hmmwv", at = "2000,12000" },
  { name = "Man", type = "rifleman-us", at = "2010,1990", roe = "hold" },
]
[[unit]]
name = "Alpha"
template = "m1a1-company"
at = "1000,1000"
roe = "hold"
"#;

impl Page<'_> {
    /// Takes up a side's address in place of the instructor's.
    fn become_side(&mut self, side: &str) {
        let address = self.node.ask(&format!("side {side}"))["address"].clone();
        let path = address.as_str().unwrap().splitn(4, '/').last().unwrap();
        self.token = path.trim_end_matches('/').to_owned();
    }

    /// A whole frame of the arena with all layers, and with more keys of the view.
    fn look(&self, mut view: Value) -> Value {
        let layers = ["units", "areas", "routes", "shots", "fixes", "patches"];
        let usual = json!({
            "center": [15_000, 15_000], "pixel_m": 2, "pixels": [16_000, 16_000], "find": "",
            "layers": layers, "network": true,
        });
        for (key, value) in usual.as_object().unwrap() {
            view.as_object_mut()
                .unwrap()
                .entry(key)
                .or_insert(value.clone());
        }
        let mut frame = self.call("frame", json!({"view": view})).unwrap();
        frame["link_time"].take();
        frame
    }
}

fn text(result: Result<Value, String>) -> String {
    result.map_or_else(|refusal| refusal, |value| value.to_string())
}

/// A scenario with Blue and a hidden enemy, and the commands that the enemy and the instructor give.
/// Without a seed, there is no enemy at all.
fn hidden(seed: Option<u64>) -> (Folder, Vec<String>) {
    let Some(seed) = seed else {
        // Crews scan only while there is another force somewhere.
        let bystander = "create Bystander car 29000,29000 force neutral".to_owned();
        return (site(&[("scenario.toml", BLUE)]), vec![bystander]);
    };
    let mut random = Rng::with_seed(seed);
    let mut at = || {
        format!(
            "{},{}",
            random.u32(18_000..28_000),
            random.u32(18_000..28_000)
        )
    };
    let mut scenario = format!(
        "behaviors = ['plan.toml']\n{BLUE}[[type]]\nname = 'secret-tank'\nlike = 't72'\n\
         [[munition]]\nname = 'secret-shell'\nlike = '155mm'\n\
         [[area]]\nname = 'SecretArea'\npolygon = ['{}', '{}']\n\
         [[minefield]]\nname = 'SecretField'\nforce = 'opposing'\npolygon = ['3000,3000', '3500,3500']\n\
         [[obstacle]]\nname = 'SecretDitch'\nforce = 'opposing'\npolygon = ['5000,5000', '5400,5400']\n\
         [[order]]\ntime = '1h'\ncommand = 'task Secret attack 1000,1000'\n",
        at(),
        at()
    );
    let template = ["t72-company", "ru-mech-platoon", "t72-battalion"][seed as usize % 3];
    _ = write!(
        scenario,
        "[[unit]]\nname = 'Secret'\ntemplate = '{template}'\nforce = 'opposing'\nat = '{}'\n\
         mission = 'move {}'\n",
        at(),
        at()
    );
    let commands = vec![
        "create SecretOne secret-tank 25000,15000 force opposing".to_owned(),
        "create SecretTwo t72 25000,15600 force neutral".to_owned(),
        "behave SecretOne secret_plan".to_owned(),
        "smoke Secret-1".to_owned(),
        format!("barrage {}", at()),
        "damage Secret-2 destroyed".to_owned(),
        "view center Secret".to_owned(),
        "view select Secret-1".to_owned(),
        "step 5s".to_owned(),
        "fire SecretOne SecretTwo".to_owned(),
    ];
    let plan = "[script.secret_plan]\nsequence = \"say('secret'); report('secret'); wait(1h)\"";
    let files = [("scenario.toml", &*scenario), ("plan.toml", plan)];
    (site(&files), commands)
}

/// Every command of the node, with the enemy's names and ids in every place, and then orders of
/// Blue's own.
fn probes(commands: &Value) -> Vec<String> {
    let usages = commands.as_array().unwrap().iter();
    let mut verbs: Vec<_> = (usages.map(|it| it["usage"].as_str().unwrap()))
        .map(|usage| usage.split(' ').next().unwrap())
        .collect();
    verbs.dedup();
    let mut probes = Vec::new();
    for name in [
        "Secret",
        "Secret-1",
        "1:1990:18",
        "Secre",
        "SecretArea",
        "SecretField",
    ] {
        for verb in &verbs {
            probes.extend([format!("{verb} {name}"), format!("{verb} Far {name}")]);
        }
        let orders = [
            "route # 20000,20000",
            "then halt #",
            "\"halt\" \"#\"",
            "task Alpha attack #",
            "task Alpha follow #",
            "task Scout intercept target=#",
            "task Alpha ambush #",
            "task Alpha move 9,9 via=5,5;#",
            "task Alpha patrol 9,9 #",
            "task Alpha move 9,9 #=1",
            "mount Man #",
            "task Man mount carrier=#",
            "mount # Scout",
            "attach Alpha.1 #",
            "attach # Alpha",
            "amend Far current halt #",
            "amend Far current task Far follow #",
            "fire-mission Alpha 9,9 munition #",
            "as opposing show #",
        ];
        probes.extend(orders.map(|order| order.replace('#', name)));
    }
    probes.extend(verbs.iter().map(|verb| (*verb).to_owned()));
    let more = [
        "task Alpha secret_plan",
        "task Alpha secret_pla",
        "task Alpha ambush Scout",
        "formation Scout line",
        "attach Alpha.1 Scout",
        "fire-mission Alpha 9,9 munition secret-shell",
        "task Alpha fire_mission 9,9 munition=secret-shell",
        "help secret_plan",
        "near 25000,15000 9000",
        "measure 4000,5200 6000,5200",
        "list remote",
        "roe Alpha return",
        "goto Scout 2000,2900 speed 2",
        "task Alpha.1 move 1200,1500",
    ];
    probes.extend(more.map(str::to_owned));
    probes
}

/// All that an address is sent. Order numbers are left out, as all sides share them.
fn transcript(seed: Option<u64>, side: Option<&str>) -> Vec<(String, String)> {
    let (folder, commands) = hidden(seed);
    let mut page = Page::open(&folder, &["--paused"]);
    let mut console = page.node.console();
    for command in &commands {
        console.ask(command);
    }
    console.ask(if seed.is_some() {
        "step 5s"
    } else {
        "step 10s"
    });
    let mut seen = Vec::new();
    let mut probes = vec!["show Secret-1".to_owned(), "list".to_owned()];
    if let Some(side) = side {
        page.become_side(side);
        probes = self::probes(&console.ask("commands"));
    }
    seen.push(("at first".to_owned(), page.look(json!({})).to_string()));
    seen.extend((probes.into_iter()).map(|line| (line.clone(), text(page.command(&line)))));
    // All sides share the planner's time, so a unit may set off a millisecond later. By now it is there.
    console.ask("step 3m");
    for view in [
        json!({"selected": "Secret"}),
        json!({"selected": "1:1990:18", "find": "secret", "open": ["Secret"]}),
        json!({"selected": "Alpha", "pixel_m": 50}),
        json!({"selected": "Scout", "side": "opposing"}),
        json!({"origin": [50, 11.5]}),
    ] {
        seen.push((view.to_string(), page.look(view).to_string()));
    }
    for layer in ["planner", "visible"] {
        let subject = json!({"layer": layer, "entity": "Secret-1", "at": [5200, 5100]});
        seen.push((layer.to_owned(), text(page.call("overlay", subject))));
    }
    for path in [
        "tiles/3/2/2",
        "tiles/3/1/1",
        "api/file?name=scenario.toml",
        "metrics",
    ] {
        seen.push((path.to_owned(), page.get(path).text()));
    }
    let numbers = regex::Regex::new(r#""order":\d+"#).unwrap();
    let unnumbered =
        |(asked, told): (_, String)| (asked, numbers.replace_all(&told, "").into_owned());
    seen.into_iter().map(unnumbered).collect()
}

#[test]
fn a_side_is_sent_the_same_whatever_the_enemy_that_it_has_not_sensed() {
    let mut compared = 0;
    for side in ["friendly", "Alpha"] {
        let alone = transcript(None, Some(side));
        let has_own = alone
            .iter()
            .any(|(_, told)| told.contains("\"Alpha.1\"") && told.contains("\"route\""));
        assert!(has_own, "the side is sent its own");
        for seed in 0..population(2, 20) as u64 {
            let against = transcript(Some(seed), Some(side));
            for ((asked, expected), (_, told)) in alone.iter().zip(&against) {
                let rows = told.split_inclusive('}').zip(expected.split_inclusive('}'));
                rows.for_each(|(a, b)| assert_eq!(a, b, "{side}, seed {seed}: {asked}"));
                assert_eq!(told, expected, "{side}, seed {seed}: {asked}");
                compared += 1;
            }
        }
    }
    println!("{compared} answers were the same with and without an enemy");
    // The control: the instructor's address is told of the enemy by each of these.
    let [alone, against] = [None, Some(0)].map(|seed| transcript(seed, None));
    let differing = alone.iter().zip(&against).filter(|(a, b)| a != b);
    let differing: Vec<_> = differing.map(|(it, _)| &*it.0).collect();
    assert!(differing.len() >= 9, "{differing:?}");
    for secret in ["Secret-1", "SecretField", "SecretArea", "secret-tank"] {
        assert!(against[0].1.contains(secret), "{secret}");
    }
}

#[test]
fn a_sensed_enemy_is_a_contact_where_it_was_last_reported() {
    let field = "[[minefield]]\nname = 'North'\nforce = 'opposing'\ndensity = 9000\npolygon = ['1900,12100', '2100,12300']\n";
    let folder = site(&[("scenario.toml", &format!("{BLUE}{field}"))]);
    let mut page = Page::open(&folder, &["--paused"]);
    let mut console = page.node.console();
    let id = console.ask("create Secret t72 2000,2600 force opposing")["id"].clone();
    let id = id.as_str().unwrap();
    page.become_side("friendly");
    assert!(page.command(&format!("fire Scout {id}")).is_err());
    assert_eq!(page.look(json!({}))["fieldworks"], json!([]));

    page.command("goto Far 2000,12400").unwrap();
    console.ask("step 40s");
    let frame = page.look(json!({"selected": id}));
    assert_eq!(
        (&frame["symbols"][id]["name"], &frame["selection"]["y"]),
        (&json!("t72"), &json!(2600.0))
    );
    assert_eq!(frame["fieldworks"][0]["known_to"], json!(["friendly"]));
    let events = frame["events"].as_array().unwrap();
    assert!(
        events
            .iter()
            .any(|it| it["event"] == "detected" && it["target_id"] == id)
    );
    assert!((1..).zip(events).all(|(seq, event)| event["seq"] == seq));
    for refused in [
        "halt #",
        "task Scout follow #",
        "task Alpha attack #",
        "then fire Scout #",
    ] {
        page.command(&refused.replace('#', id)).unwrap_err();
    }
    page.command("show Secret").unwrap_err();
    page.command(&format!("fire Scout {id}")).unwrap();

    // What the instructor's own orders name stays hidden too.
    console.ask("place Secret 25000,25000");
    console.ask("task Alpha.1 intercept Secret");
    console.ask("step 30s");
    let frame = page.look(json!({"selected": "Alpha.1"}));
    let contact = &frame["symbols"][id];
    assert_eq!(
        (&contact["course"][2], &contact["name"]),
        (&json!(2600.0), &json!("t72, 30 s ago"))
    );
    assert!(frame["orders"][0]["command"].as_str().unwrap().contains(id));
    assert!(!frame.to_string().contains("Secret"), "{frame}");
    console.ask("step 2m");
    assert!(page.look(json!({}))["symbols"][id].is_null());
}

#[test]
fn a_side_commands_only_its_own_and_has_no_powers_of_the_instructor() {
    let folder = site(&[("scenario.toml", BLUE)]);
    let mut page = Page::open(&folder, &["--paused"]);
    page.node.ask("create Red t72 20000,20000 force opposing");
    let before = page.node.ask("list");
    page.become_side("friendly");
    for line in [
        "place Scout 9,9",
        "repair Scout",
        "resupply Scout",
        "remove Scout",
        "create More m1a1 9,9",
        "barrage 20000,20000",
        "behave Scout wander",
        "task Alpha attack 9,9 expertise=high",
        "task Scout drill_trail Far",
        "eval count(opposing, arena())",
        "schedule after 1s remove Red",
        "amend Scout current remove Red",
        "resume",
        "reset",
        "save s.toml",
        "view",
        "side opposing",
        "as opposing halt Red",
        "then then halt Red",
        "halt Scout\nremove Red",
        "\u{feff}remove Red",
        "halt Red",
        "",
    ] {
        page.command(line).expect_err(line);
    }
    assert_eq!(page.node.ask("list"), before);
    for line in [
        "route Scout 2000,2500",
        "then halt Scout",
        "mount Man Alpha.1",
        "task Alpha move Scout",
    ] {
        let told = text(page.command(line));
        assert!(
            told.contains("\"order\"") || told.contains("seat"),
            "{line}: {told}"
        );
    }

    page.become_side("Alpha.2");
    page.command("task Alpha.2 move 500,500").unwrap();
    for line in [
        "halt Alpha",
        "halt Scout",
        "halt Alpha.1-1",
        "attach Alpha.2",
        "attach Alpha.2 Alpha.1",
    ] {
        page.command(line).expect_err(line);
    }
    assert_eq!(page.command("list").unwrap().as_array().unwrap().len(), 4);
    page.become_side("Alpha");
    page.node.ask("remove Alpha");
    page.node
        .ask("unit Alpha t72-platoon 20000,21000 force opposing");
    assert!(
        page.command("list")
            .unwrap_err()
            .contains("not in the exercise")
    );
}

#[test]
fn no_edit_of_a_sides_address_leads_further() {
    let folder = site(&[("scenario.toml", BLUE)]);
    let mut page = Page::open(&folder, &[]);
    let instructor = page.token.clone();
    assert_eq!(page.request("/metrics", "", None).status, 200);
    page.become_side("opposing");
    let red = page.token.clone();
    page.become_side("friendly");
    let (blue, token) = (page.token.clone(), page.token.replace("side/", ""));
    assert!(token.len() == 32 && !red.contains(&token[..8]) && !instructor.contains(&token[..8]));
    assert!(page.node.ask("side FRIENDLY").to_string().contains(&token));
    assert_eq!(
        (page.get("").status, page.get("main.js").status),
        (200, 200)
    );
    let body = json!({"line": "status", "name": "scenario.toml"});
    for path in [
        "/".to_owned(),
        "/metrics".to_owned(),
        "/side/".to_owned(),
        "/side//api/command".to_owned(),
        "/side/opposing/api/command".to_owned(),
        format!("/{token}/api/command"),
        format!("/side/{}/api/command", &token[..31]),
        format!("/side/{instructor}/api/command"),
        format!("/{blue}/../../api/command"),
        format!("/{blue}/%2e%2e/%2e%2e/metrics"),
        format!("/{blue}/metrics"),
        format!("/{blue}/api/library"),
        format!("/{blue}/api/draft"),
        format!("/{blue}/api/save"),
        format!("/{blue}/api/file?name=scenario.toml"),
    ] {
        for body in [None, Some(&body)] {
            let status = page.request(&path, "", body).status;
            assert!((403..=405).contains(&status), "{path}: {status}");
        }
    }
    page.token = instructor;
    assert!(page.get("metrics").text().contains("cgf_"));
    // The instructor sees what a side sees.
    assert_eq!(
        page.look(json!({"side": "opposing"}))["roll"]["local"],
        json!([])
    );
}

#[test]
fn a_side_sees_its_friends_on_other_nodes_and_no_enemies_there() {
    let (folder, port) = (site(&[("scenario.toml", BLUE)]), free_port());
    let network = format!("network.port={port}");
    let mut page = Page::open(&folder, &["--set", &network]);
    let other = folder.node(port, 3000, &["--set", "network.aggregates=true"]);
    other.ask("unit Secret t72-platoon 15000,15000 force opposing");
    other.ask("create Manned m1a1 3000,500");
    let all = eventually("the remotes", || {
        Some(page.look(json!({})).to_string())
            .filter(|it| it.contains("Manned") && it.contains("aggregate:"))
    });
    page.become_side("friendly");
    let own = page.look(json!({})).to_string();
    assert!(all.contains("Secret-1") && own.contains("Manned"));
    assert!(
        !own.contains("Secret") && !own.contains("1:3000:1") && !own.contains("aggregate:"),
        "{own}"
    );
    page.command("task Scout follow 1:3000:5").unwrap();
    page.command("task Scout follow 1:3000:1").unwrap_err();
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn the_instructor_hands_out_an_address_and_its_holder_commands_with_the_mouse() {
    let scenario = r#"
        name = "Ridge"
        visibility = 1200
        terrain = { size = 6000 }
        unit = [
          { name = "Alpha", template = "m1a1-platoon", at = "2500,1800", roe = "hold", spacing = 150 },
          { name = "Secret", template = "t72-platoon", at = "4500,5200", force = "opposing" },
        ]
        entity = [
          { name = "Picket", type = "bmp2", at = "2300,3500", force = "opposing" },
          { name = "Lookout", type = "t72", at = "2900,3400", force = "opposing" },
        ]
        minefield = [{ name = "SecretField", force = "opposing", polygon = ["3600,4300", "5400,4600"] }]
    "#;
    let folder = site(&[("scenario.toml", scenario)]);
    browse("side.js", &Page::open(&folder, &["--paused"]).address());
}
