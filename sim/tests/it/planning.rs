//! The commands that plan an exercise: changing queues, scheduling, attaching, reshaping and measuring.

use cgf_sim::{Simulation, Viewer, Viewport};
use serde_json::{Value, json};

use crate::harness::{EQUATOR, Rig};

fn commands(rig: &mut Rig, line: &str) -> Vec<String> {
    let rows = rig.ask(line);
    let command = |row: &Value| row["command"].as_str().unwrap().to_owned();
    rows.as_array().unwrap().iter().map(command).collect()
}

fn frame(rig: &Rig, change: impl FnOnce(&mut Viewport)) -> Value {
    let mut port = Viewport::default();
    (port.center, port.pixel_m, port.pixels) = ([5000.0; 2], 20.0, [1000.0; 2]);
    port.find = Some(String::new());
    change(&mut port);
    rig.simulation.frame(&mut Viewer::default(), &port).unwrap()
}

/// Goes on from a checkpoint of the present.
fn restore(rig: &mut Rig) {
    let (saved, terrain) = (rig.simulation.save(), rig.simulation.terrain().clone());
    rig.simulation = Simulation::restore(saved, terrain).unwrap();
}

fn arrivals(rig: &Rig) -> Vec<[i64; 2]> {
    let place = |it: &&Value| ["x", "y"].map(|axis| it[axis].as_f64().unwrap().round() as i64);
    rig.events_of("arrived").iter().map(place).collect()
}

#[test]
fn a_queue_is_listed_in_metres_and_changed_without_losing_the_rest() {
    let mut rig = Rig::tank(&[
        "goto A 5000,5100",
        "then behave A wander",
        "THEN goto A 5100,5100",
        "then goto A 0.001N 0.001E speed 5",
        "then goto A 5200,5200",
    ]);
    let listed = commands(&mut rig, "orders A");
    assert_eq!(
        listed[..3],
        ["goto A 5000,5100", "behave A wander", "goto A 5100,5100"]
    );
    assert!(
        listed[3].starts_with("goto A 5111.3") && listed[3].ends_with(" speed 5"),
        "{listed:?}"
    );

    for bad in [
        "amend A 3 goto A 99999,0",
        "amend A 3 remove A",
        "amend A 3 halt B",
        "cancel A 9",
    ] {
        rig.refusal(bad);
        assert_eq!(commands(&mut rig, "orders A"), listed, "{bad}");
    }
    rig.tell(&["cancel A 2", "cancel A 4", "amend A 3 goto A 5150,5100"]);
    rig.run(2.0);
    rig.ask("amend A current goto A 5000,5050");
    rig.run(200.0);
    assert_eq!(arrivals(&rig), [[5000, 5050], [5150, 5100], [5200, 5200]]);
    // Each order has ended once, whichever way.
    let mut ended: Vec<_> = rig
        .events
        .iter()
        .filter_map(|it| it["order"].as_u64())
        .collect();
    ended.sort_unstable();
    assert_eq!(ended, Vec::from_iter(1..=10));
}

#[test]
fn a_units_next_mission_begins_when_the_scenarios_is_cancelled() {
    let unit = "[[unit]]\nname = 'P'\ntemplate = 'm1a1-platoon'\nat = '5000,5000'\n";
    let mut rig = Rig::new(&format!(
        "{EQUATOR}{unit}mission = 'patrol 5000,6000 6000,6000'\n"
    ));
    rig.tell(&["then task P move 4000,4000", "then task P move 5300,5000"]);
    assert_eq!(
        commands(&mut rig, "orders P")[0],
        "task P patrol points=5000,6000;6000,6000"
    );
    rig.tell(&["cancel P 1", "cancel P current"]);
    assert_eq!(commands(&mut rig, "orders P"), ["task P move to=5300,5000"]);
    rig.run(200.0);
    rig.expect("P", &[("x", 5300.0), ("y", 5000.0)], 120.0);
}

#[test]
fn a_crowds_behaviour_is_listed_with_its_points() {
    let crowd = "[[crowd]]\nprefix = 'T'\ntype = 't72'\ncount = 2\n";
    let mut rig = Rig::new(&format!(
        "{EQUATOR}{crowd}behavior = 'patrol points=10,10;90,90'\n"
    ));
    assert_eq!(
        commands(&mut rig, "orders T2"),
        ["behave T2 patrol points=10,10;90,90"]
    );
}

#[test]
fn scheduled_commands_run_survive_a_checkpoint_and_go_at_a_reset() {
    let own = "[[order]]\ntime = '30s'\ncommand = 'reset'\n";
    let mut rig = Rig::new(&format!("{EQUATOR}{own}"));
    rig.tell(&[
        "create A m1a1 5000,5000",
        "create B m1a1 6000,5000",
        "schedule at 10s damage A mobility",
        "schedule when \"damage_of(A) == mobility\" goto B 6000,5050",
        "schedule after 1h remove A",
        "unschedule 1",
    ]);
    for (line, cause) in [
        ("schedule at 5s checkpoint x", "takes a file"),
        ("schedule at 5s then  SAVE x.toml", "cannot follow"),
        (
            "schedule at 5s schedule at 6s pause",
            "only for a console client",
        ),
        ("schedule at 5s halt Nobody", "unknown entity"),
        ("schedule when \"damage_of(\" halt A", "column"),
        ("schedule halt A", "give `at`"),
        ("unschedule 1", "still to come"),
    ] {
        let reason = rig.refusal(line).reason;
        assert!(reason.contains(cause), "{line}: {reason}");
    }
    rig.run(9.0);
    assert!(
        rig.refusal("schedule at 5s pause")
            .reason
            .contains("has passed")
    );
    rig.expect("B", &[("y", 5000.0)], 0.01);
    restore(&mut rig);
    rig.run(50.0);
    rig.expect("B", &[("y", 5050.0)], 0.1);
    assert_eq!(commands(&mut rig, "schedule"), ["remove A"]);
    rig.ask("reset");
    assert_eq!(commands(&mut rig, "schedule"), ["reset"]);
}

#[test]
fn an_attached_unit_goes_with_its_new_parent() {
    let mut rig = Rig::new(EQUATOR);
    rig.tell(&[
        "unit Old m1a1-platoon 5000,4500",
        "unit Co m1a1-company 5000,5000",
        "unit Foe t72-platoon 9000,9000 force opposing",
        "attach Old Co",
        "attach Co.1",
    ]);
    for (line, cause) in [
        ("attach Co Old", "part of itself"),
        ("attach Foe Co", "another force"),
    ] {
        assert!(rig.refusal(line).reason.contains(cause), "{line}");
    }
    assert_eq!(rig.ask("show Old")["parent"], "Co");
    let left = rig.ask("show Co.1");
    assert_eq!(left["parent"], Value::Null);
    restore(&mut rig);
    rig.ask("task Co move 5000,6500");
    rig.run(200.0);
    assert!(rig.ask("show Old")["y"].as_f64().unwrap() > 5500.0);
    assert_eq!(rig.ask("show Co.1")["y"], left["y"]);
    rig.ask("remove Co");
    assert_eq!(rig.ask("units").as_array().unwrap().len(), 2);
}

#[test]
fn a_unit_is_placed_whole_and_each_override_is_an_event() {
    let mut rig = Rig::new(EQUATOR);
    rig.ask("unit P m1a1-platoon 5000,5000");
    let overrides = [
        "place p 2000,3000 heading 90",
        "damage P firepower",
        "repair P-1",
        "resupply P",
    ];
    rig.tell(&overrides);
    rig.expect(
        "P",
        &[
            ("x", 2000.0),
            ("y", 3000.0),
            ("strength", 4.0),
            ("disarmed", 3.0),
        ],
        0.1,
    );
    rig.expect("P-3", &[("heading", 90.0)], 0.1);
    assert!(rig.ask("show P-1")["x"].as_f64() > rig.ask("show P-3")["x"].as_f64());
    let logged = rig.events_of("instructed");
    assert_eq!(
        Vec::from_iter(logged.iter().map(|it| &it["command"])),
        overrides
    );
    assert_eq!(logged[0]["entity"], "P");
    let seen = frame(&rig, |_| ());
    assert_eq!(
        [
            &seen["symbols"]["P"]["damaged"],
            &seen["roll"]["units"][0]["damaged"]
        ],
        [3, 3]
    );
    rig.ask("reset seed 7");
    assert_eq!(rig.events_of("reset")[0]["seed"], 7);
}

#[test]
fn a_barrage_has_a_place_and_a_ring_until_its_last_round_lands() {
    let mut rig = Rig::new(EQUATOR);
    rig.ask("barrage 4000,4500 rounds 2 radius 80");
    assert_eq!(rig.events_of("barrage")[0]["x"], 4000.0);
    rig.run(9.5);
    let seen = frame(&rig, |_| ());
    assert_eq!(seen["barrages"], json!([[4000.0, 4500.0, 80.0]]));
    assert_eq!(seen["shots"].as_array().unwrap().len(), 2);
    rig.run(3.0);
    assert_eq!(frame(&rig, |_| ())["barrages"], json!([]));
    assert!((rig.end_of(1)["y"].as_f64().unwrap() - 4500.0).abs() <= 80.0);
}

#[test]
fn a_reshaped_obstacle_blocks_its_new_ground_only() {
    let mut rig = Rig::new(EQUATOR);
    rig.tell(&["obstacle W 1000,1000 1100,1100", "area Z 0,0 10,10"]);
    rig.tell(&[
        "reshape w 2000,2000 2100,2100",
        "reshape z 0,0 50,0 50,50",
        "create A m1a1 1050,1050",
    ]);
    assert_eq!(rig.refusal("create B m1a1 2050,2050").code, "blocked");
    assert_eq!(rig.refusal("reshape W 1,1 2,2 3,3").code, "bad_value");
    assert_eq!(rig.refusal("reshape A 1,1 9,9").code, "no_fieldwork");
    let corners = json!([[0.0, 0.0], [50.0, 0.0], [50.0, 50.0]]);
    assert_eq!(
        frame(&rig, |_| ())["areas"],
        json!([{"name": "Z", "corners": corners}])
    );
}

#[test]
fn a_long_sight_line_is_blocked_by_the_curve_of_the_earth() {
    let mut rig = Rig::new(EQUATOR);
    let near = rig.ask("measure 1000,1000 4000,5000");
    assert_eq!(
        (&near["distance"], &near["visible"]),
        (&json!(5000.0), &json!(true))
    );
    assert!((near["bearing"].as_f64().unwrap() - 36.87).abs() < 0.01);
    // From 1 m up, the horizon is 3.6 km away.
    assert_eq!(
        rig.ask("measure 0,0 9000,0 height 1")["blocked_by"],
        "ground"
    );
    assert_eq!(rig.ask("measure 0,0 9000,0 height 3")["visible"], true);
}

#[test]
fn a_large_order_of_battle_lists_both_sides_and_opens_unit_by_unit() {
    let units = |name, force, y| {
        format!(
            "[[unit]]\nname = '{name}'\ntemplate = 'm1a1-company'\nforce = '{force}'\n\
             at = '500,{y}'\ncount = 12\nstep = [800, 0]\n"
        )
    };
    let (blue, red) = (units("B", "friendly", 1000), units("R", "opposing", 9000));
    let mut rig = Rig::new(&format!("{EQUATOR}{blue}{red}"));
    rig.ask("damage R3.1 destroyed");
    let count = |roll: &Value, part: &str| roll[part].as_array().unwrap().len();
    let closed = frame(&rig, |_| ())["roll"].take();
    assert_eq!([count(&closed, "units"), count(&closed, "local")], [24, 0]);
    let total =
        json!({"force": "opposing", "local": true, "entities": 168, "strength": 164, "damaged": 0});
    assert_eq!(closed["totals"][1], total);
    let open = frame(&rig, |port| {
        port.open = vec!["R3".into(), "R3.1".into(), "R4.1".into()]
    })["roll"]
        .take();
    assert_eq!([count(&open, "units"), count(&open, "local")], [27, 6]);
    let few = frame(&rig, |port| port.rows = Some(5))["roll"].take();
    assert_eq!(
        (&few["units"][5]["name"], &few["more"]),
        (&json!("R1"), &json!(true))
    );
}

#[test]
fn a_pictures_own_view_leaves_the_camera_alone() {
    let mut rig = Rig::tank(&[]);
    let before = rig.ask("view");
    assert_eq!(
        rig.ask("view save a.png center 9,9 scale 50 select A layers grid new"),
        before
    );
    let reason = rig.refusal("view save map").reason;
    assert!(
        reason.contains("does not end in .png") && !reason.contains("view pan"),
        "{reason}"
    );
}
