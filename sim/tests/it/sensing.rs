//! What entities know, and how they come to know it.

use cgf_pdu::{Force, Pdu};
use serde_json::Value;

use crate::harness::{AMPLE, EQUATOR, HILLS, Rig, load, remote};

fn contacts(rig: &mut Rig, name: &str) -> Vec<Value> {
    rig.ask(&format!("contacts {name}"))
        .as_array()
        .unwrap()
        .clone()
}

/// Three places on hills: the second is 1 km behind a ridge from the first, and in sight of the third.
fn ridge() -> [String; 3] {
    let ground = load(HILLS.as_bytes(), AMPLE).unwrap().2;
    let z = |at: [f64; 2]| ground.ground(at).z_m;
    // How far the ground rises above the line between two eyes, by sampling its heights.
    let rise = |a: [f64; 2], b: [f64; 2]| {
        let steps = (1..50).map(|step| f64::from(step) / 50.0);
        let over =
            |t: f64| z([0, 1].map(|i| a[i] + (b[i] - a[i]) * t)) - (z(a) + (z(b) - z(a)) * t + 2.3);
        steps.map(over).fold(f64::MIN, f64::max)
    };
    let places = (0..400).map(|nth| [nth % 20, nth / 20].map(|it| 500.0 + 200.0 * f64::from(it)));
    let mut trios = places.map(|[x, y]| [[x, y], [x + 1_000.0, y], [x + 1_000.0, y + 200.0]]);
    let is_open =
        |at: &[f64; 2]| ground.is_free(*at, 10.0) && ground.ground(*at).surface.name() == "open";
    let found = trios.find(|it| {
        it.iter().all(is_open) && rise(it[0], it[1]) > 10.0 && rise(it[1], it[2]) < -1.0
    });
    found.unwrap().map(|[x, y]| format!("{x},{y}"))
}

#[test]
fn an_entity_behind_a_ridge_is_unknown_until_a_friend_reports_it() {
    let ([ours, theirs, spy], mut rig) = (ridge(), Rig::new(HILLS));
    rig.tell(&[
        &format!("create A m1a1 {ours} heading 90"),
        &format!("create T t72 {theirs} force opposing"),
    ]);
    rig.tell(&["roe A free", "roe T hold"]);
    rig.run(120.0);
    assert!(contacts(&mut rig, "A").is_empty() && rig.events_of("detected").is_empty());
    rig.ask("fire A T");
    assert_eq!(rig.end_of(1)["code"], "no_sight");

    rig.ask(&format!("create S hmmwv {spy}"));
    rig.run(60.0);
    let known = &contacts(&mut rig, "A")[0];
    assert_eq!(
        [&known["name"], &known["source"], &known["type"]],
        ["T", "reported", "t72"]
    );
    assert_eq!(
        format!(
            "{},{}",
            known["x"].as_f64().unwrap(),
            known["y"].as_f64().unwrap()
        ),
        theirs
    );
    assert!(
        rig.events_of("detected")
            .iter()
            .all(|it| it["entity"] != "A")
            && rig.events_of("fired").is_empty()
    );

    // What it was told stays, though the truth moves on, and then it is forgotten.
    rig.tell(&["remove S", "place T 100,5900"]);
    rig.run(30.0);
    assert_eq!(contacts(&mut rig, "A")[0]["x"], known["x"]);
    rig.run(70.0);
    assert!(contacts(&mut rig, "A").is_empty());
}

#[test]
fn gunfire_is_heard_with_no_sight_line() {
    let [ours, theirs, bait] = ridge();
    let mut rig = Rig::new(&format!(
        "{HILLS}[[type]]\nname = \"mute\"\nlike = \"truck\"\nradio.range = 0\n"
    ));
    rig.tell(&[
        &format!("create A m1a1 {ours}"),
        &format!("create T t72 {theirs} force opposing"),
    ]);
    rig.tell(&[&format!("create B mute {bait}"), "fire T B"]);
    rig.run(10.0);
    let heard = &contacts(&mut rig, "A")[0];
    assert_eq!([&heard["source"], &heard["level"]], ["heard", "detected"]);
    assert!(
        (heard["range"].as_f64().unwrap() - 1_000.0).abs() < 150.0 && heard["attacker"] == true
    );
}

#[test]
fn a_contact_goes_from_detected_to_identified_within_range_view_and_visibility() {
    let mut rig = Rig::tank(&[
        "create T ural 5000,9400 force opposing heading 180",
        "create U ural 5000,2000 force opposing",
    ]);
    let mut levels = Vec::new();
    for y in [9_400, 8_500, 7_500] {
        rig.ask(&format!("place T 5000,{y}"));
        rig.run(30.0);
        levels.push(
            Value::from_iter(contacts(&mut rig, "A").iter().map(|it| it["level"].clone()))
                .to_string(),
        );
    }
    assert_eq!(levels, ["[]", r#"["detected"]"#, r#"["identified"]"#]);
    // The far sight looks only where the turret points.
    rig.ask("turret A 180");
    rig.run(30.0);
    assert_eq!(contacts(&mut rig, "A").len(), 2);
    rig.ask("set arena.visibility 1000");
    rig.run(5.0);
    assert!(
        contacts(&mut rig, "A")
            .iter()
            .all(|it| it["in_sight"] == false)
    );
    assert_eq!(
        rig.events_of("detected")
            .iter()
            .filter(|it| it["entity"] == "A")
            .count(),
        2
    );
}

#[test]
fn a_remote_entity_is_sensed_and_extrapolated_when_lost() {
    let (mut rig, mut state) = (Rig::tank(&[]), remote(500.0, 10.0));
    state.force = Force::OPPOSING;
    state.entity_type = "1.1.78.1.9.9.0".parse().unwrap();
    rig.hear(1.0, Pdu::EntityState(state));
    rig.run(10.0);
    assert_eq!(rig.events_of("detected")[0]["target"], "R");
    rig.ask("set arena.visibility 0");
    rig.run(10.0);
    let lost = &contacts(&mut rig, "A")[0];
    assert!(
        lost["in_sight"] == false && (lost["x"].as_f64().unwrap() - 5_700.0).abs() < 1.0,
        "{lost}"
    );
}

#[test]
fn a_report_needs_the_net_and_the_range_and_takes_its_time() {
    let blind = "[[type]]\nname = \"blind\"\nlike = \"truck\"\nsensors = []\n";
    let spy = "[[type]]\nname = \"spy\"\nlike = \"truck\"\nradio = { range = 3000, delay = \"20s\", loss = 0 }\n";
    let other =
        "[[entity]]\nname = \"Other\"\ntype = \"blind\"\nat = \"4000,5000\"\nnet = \"guns\"\n";
    let mut rig = Rig::new(&format!("{EQUATOR}{blind}{spy}{other}"));
    rig.tell(&[
        "create S spy 5000,5000",
        "create Near blind 2100,5000",
        "create Far blind 1900,5000",
    ]);
    rig.ask("create T t72 5200,5000 force opposing");
    let mut known = |seconds| {
        rig.run(seconds);
        ["S", "Near", "Far", "Other"].map(|name| contacts(&mut rig, name).len())
    };
    assert_eq!([known(19.0), known(11.0)], [[1, 0, 0, 0], [1, 1, 0, 0]]);
}

#[test]
fn the_operator_gets_the_top_commanders_reports() {
    let top = "[[unit]]\nname = \"HQ\"\ntemplate = \"hmmwv-section\"\nat = \"500,500\"\n";
    let mut rig = Rig::new(&format!("{EQUATOR}{top}"));
    rig.tell(&[
        "unit Eyes m1a1-platoon 7000,7000 parent HQ",
        "create T t72 7000,8000 force opposing",
    ]);
    rig.run(100.0);
    let reports = rig.events_of("report");
    assert!(
        !reports.is_empty()
            && reports
                .iter()
                .all(|it| it["unit"] == "HQ" && it["entity"] == "HQ-1")
    );
    assert_eq!(reports[0]["text"], "contact: 1 t72 near 7000,8000, halted");
}
