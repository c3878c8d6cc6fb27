//! Units: their chain of command, their saved state and their definitions.

use cgf_sim::{Settings, Simulation};
use serde_json::json;

use crate::harness::{AMPLE, EQUATOR, HILLS, Rig, finish, load, obstacle, rig};

#[test]
fn the_next_in_line_takes_command_and_finishes_the_mission() {
    let mut rig = rig(
        EQUATOR,
        &[
            "unit C m1a1-company 2000,2000",
            "task C move 3500,4500 via 2000,3000 3500,3000",
        ],
    );
    rig.run(200.0);
    rig.ask("damage C-1 destroyed");
    rig.run(4.5);
    assert!(rig.ask("show C")["leader"].is_null() && rig.ask("show C.1-2")["speed"] == 0.0);
    rig.run(60.0);
    rig.ask("damage C-2 mobility");
    let end = finish(&mut rig, 1);
    assert_eq!([&end["event"], &end["entity"]], ["arrived", "C"]);
    let heirs: Vec<_> = rig
        .events_of("took_command")
        .iter()
        .map(|it| json!([it["entity"], it["unit"]]))
        .collect();
    assert_eq!(heirs, [json!(["C-2", "C"]), json!(["C.1-1", "C"])]);
    rig.expect("C.1-1", &[("x", 3_500.0), ("y", 4_500.0)], 1.0);
    let went_back = rig
        .samples
        .iter()
        .any(|it| it.name == "C-2" && it.time > 205.0 && it.x < 2_200.0);
    assert!(!went_back && rig.events_of("collided").is_empty());

    rig.tell(&[
        "task C move 100,100",
        "then task C move 200,200",
        "damage C destroyed",
    ]);
    assert_eq!(
        [&rig.end_of(2)["code"], &rig.end_of(3)["event"]],
        ["destroyed", "cancelled"]
    );
    assert_eq!(rig.refusal("task C move 1,1").code, "destroyed");
}

#[test]
fn a_direct_order_overrides_the_unit_until_it_is_released() {
    let mut rig = rig(
        EQUATOR,
        &["unit P m1a1-platoon 5000,2000", "task P move 5000,5000"],
    );
    rig.run(30.0);
    rig.ask("goto P-3 4500,2200");
    rig.run(100.0);
    assert_eq!(rig.ask("show P")["detached"], json!(["P-3"]));
    rig.expect("P-3", &[("x", 4_500.0), ("y", 2_200.0)], 0.1);
    rig.ask("release P-3");
    assert_eq!(finish(&mut rig, 1)["event"], "arrived");
    rig.expect("P-3", &[("x", 4_950.0), ("y", 4_950.0)], 3.0);

    rig.tell(&[
        "task P move 5000,9000",
        "halt P",
        "task P move 5000,9000",
        "remove P",
    ]);
    assert_eq!(
        [3, 4, 5].map(|it| rig.end_of(it)["event"].clone()),
        ["cancelled", "completed", "cancelled"]
    );
    assert!(rig.ask("units") == json!([]) && rig.events_of("took_command").is_empty());
}

#[test]
fn a_unit_has_not_arrived_while_a_member_that_can_move_has_not() {
    let pen = [
        [80.0, 80.0, 90.0, 220.0],
        [210.0, 80.0, 220.0, 220.0],
        [80.0, 80.0, 220.0, 90.0],
        [80.0, 210.0, 220.0, 220.0],
    ];
    let pen: String = pen
        .iter()
        .map(|it| obstacle([it[0], it[1]], [it[2], it[3]]))
        .collect();
    let mut rig = rig(
        &format!("{EQUATOR}{pen}"),
        &[
            "unit P t72-platoon 600,600",
            "place P-4 150,150",
            "task P move 900,900",
        ],
    );
    let end = finish(&mut rig, 1);
    assert!(
        end["code"] == "stranded" && end["reason"].as_str().unwrap().starts_with("P-4 cannot"),
        "{end}"
    );
    rig.tell(&[
        "damage P-4 mobility",
        "task P move 900,1200",
        "then task P move 150,150",
    ]);
    assert_eq!(
        [&finish(&mut rig, 2)["event"], &finish(&mut rig, 3)["code"]],
        ["arrived", "unreachable"]
    );
}

#[test]
fn a_large_unit_hands_its_mission_down() {
    let mut rig = rig(EQUATOR, &["unit B t72-battalion 5000,2000"]);
    let before = rig.ask("units");
    rig.ask("task B move 5000,3500");
    assert_eq!(finish(&mut rig, 1)["event"], "arrived");
    assert_eq!(rig.events_of("arrived").len(), 1);
    for (old, new) in before
        .as_array()
        .unwrap()
        .iter()
        .zip(rig.ask("units").as_array().unwrap())
    {
        let moved_m = new["y"].as_f64().unwrap() - old["y"].as_f64().unwrap();
        assert!((1_200.0..1_800.0).contains(&moved_m), "{old} {new}");
    }
}

#[test]
fn a_large_units_mission_outlasts_what_happens_to_its_parts() {
    for upsets in [
        &["remove B.3.3", "remove B.3.2"][..],
        &["damage B-1 destroyed", "damage B-2 destroyed"],
        &["damage B-1 mobility", "damage B-2 mobility"],
        &["damage B.2 destroyed"],
        &["halt B.1", "release B.1"],
        &["unit N t72-platoon 4000,1500 parent B"],
    ] {
        let mut rig = rig(
            EQUATOR,
            &["unit B t72-battalion 5000,2000", "task B move 5000,3500"],
        );
        rig.run(10.0);
        rig.tell(upsets);
        assert_eq!(finish(&mut rig, 1)["event"], "arrived", "{upsets:?}");
        let all = rig.ask("list");
        let mut able = all
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["damage"] == "none");
        assert!(
            able.all(|it| it["y"].as_f64() > Some(2_500.0)),
            "{upsets:?}"
        );
    }
}

#[test]
fn a_fight_that_is_saved_and_restored_equals_the_unbroken_one() {
    let units = "[[unit]]\nname = \"B\"\ntemplate = \"m2a2-company\"\nat = \"1500,1500\"\nexpertise = \"high\"\nmission = \"attack 1800,2600\"\n\
        [[unit]]\nname = \"R\"\ntemplate = \"t72-company\"\nforce = \"opposing\"\nat = \"1800,3000\"\nmission = \"bound 1500,1500\"\n\
        [[order]]\ntime = \"20s\"\ncommand = \"barrage 1600,1600\"\n";
    let text = format!("{HILLS}{units}");
    let [mut unbroken, mut broken] = [(); 2].map(|()| rig(&text, &["create W rq7 100,100"]));
    for _ in 0..40 {
        unbroken.run(7.3);
        broken.run(7.3);
        let saved = serde_json::to_string(&broken.simulation.save()).unwrap();
        let terrain = load(text.as_bytes(), AMPLE).unwrap().2;
        broken.simulation =
            Simulation::restore(serde_json::from_str(&saved).unwrap(), terrain).unwrap();
    }
    assert!(unbroken.events_of("destroyed").len() > 5);
    assert!(unbroken.events == broken.events && unbroken.datagrams == broken.datagrams);
}

#[test]
fn a_bad_definition_or_unit_is_refused_with_its_line_and_cause() {
    let unit = "[[unit]]\nname = \"U\"\ntemplate = \"t72-platoon\"\nat = \"500,500\"\n";
    for (text, line, cause) in [
        (
            "[[type]]\nname = \"x\"\nlike = \"t72\"\nmoves = \"weeled\"",
            4,
            "`wheeled`",
        ),
        (
            "[[type]]\nname = \"x\"\nlike = \"t72\"\nsensors = [\n{ range = 100, field = 400 }]",
            5,
            "360",
        ),
        (
            "[[type]]\nname = \"x\"\nlike = \"t72\"\nweapons = [{ munition = \"125m\", rounds = 1, reload = \"1s\" }]",
            4,
            "`125mm`",
        ),
        (
            "[[munition]]\nname = \"tow\"\ndamage.heavy.front = [0.5, 0.5, 0.5]",
            3,
            "add up to 1",
        ),
        (
            "[[munition]]\nname = \"tow\"\ndamage.hevy.front = [0, 0, 1]",
            3,
            "`heavy`",
        ),
        (
            "[[template]]\nname = \"x\"\nmembers = [\"t72\",\n\"2 t73\"]",
            4,
            "`t72`",
        ),
        (
            "[[template]]\nname = \"x\"\nunits = [\"x\"]",
            3,
            "template `x`",
        ),
        (
            "[[template]]\nname = \"x\"\nmembers = [\"99999999999 t72\"]",
            3,
            "40 members at most",
        ),
        (&format!("{unit}parent = \"V\""), 5, "unit `V`"),
        (&format!("{unit}mission = \"atack 1,1\""), 5, "`attack`"),
        (&format!("{unit}mission = \"attack\""), 5, "objective"),
        (&format!("{unit}expertise = \"hihg\""), 5, "`high`"),
        (
            &format!("{unit}count = 99999999999\nstep = [1, 0]"),
            5,
            "entities in all",
        ),
        (
            &format!("{unit}[[order]]\ncommand = \"task V move 1,1\""),
            6,
            "`V`",
        ),
        (
            &format!("{unit}[[order]]\ncommand = \"task U attack Nowhere\""),
            6,
            "Nowhere",
        ),
    ] {
        let error = Rig::open(text.as_bytes(), Settings::default(), AMPLE)
            .err()
            .unwrap_or_default();
        assert!(
            error.contains(&format!("s.toml:{line}:")) && error.contains(cause),
            "{text}\n{error}"
        );
    }
}
