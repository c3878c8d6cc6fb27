//! Units: formations, command and missions.

use cgf_pdu::{Force, Pdu};
use cgf_sim::{Settings, Simulation};
use serde_json::{Value, json};

use crate::harness::{AMPLE, EQUATOR, HILLS, Rig, load, obstacle, remote, sampling};

fn rig(ground: &str, commands: &[&str]) -> Rig {
    let mut rig = Rig::with(ground, sampling(1.0));
    rig.tell(commands);
    rig
}

fn at(rig: &mut Rig, name: &str) -> [f64; 2] {
    let shown = rig.ask(&format!("show {name}"));
    ["x", "y"].map(|axis| shown[axis].as_f64().unwrap())
}

/// Runs until an order ends, for half an hour at most.
#[track_caller]
fn finish(rig: &mut Rig, order: u64) -> Value {
    for _ in 0..180 {
        if rig.events.iter().all(|it| it["order"] != order) {
            rig.run(10.0);
        }
    }
    rig.end_of(order).clone()
}

#[test]
fn each_formation_is_taken_up_on_the_move_and_kept() {
    // To the right of the leader and ahead of it, for the second, third and fourth tank.
    for (formation, stations) in [
        ("column", [[0.0, -50.0], [0.0, -100.0], [0.0, -150.0]]),
        ("line", [[50.0, 0.0], [-50.0, 0.0], [100.0, 0.0]]),
        ("wedge", [[50.0, -50.0], [-50.0, -50.0], [100.0, -100.0]]),
        ("vee", [[50.0, 50.0], [-50.0, 50.0], [100.0, 100.0]]),
        ("echelon", [[50.0, -50.0], [100.0, -100.0], [150.0, -150.0]]),
    ] {
        let mut rig = rig(
            EQUATOR,
            &[
                "unit P m1a1-platoon 2000,5000 heading 200",
                "task P move 5000,5000",
            ],
        );
        rig.ask(&format!("formation P {formation}"));
        rig.run(200.0);
        for (tolerance_m, moving) in [(5.0, true), (3.0, false)] {
            let [x, y] = at(&mut rig, "P-1");
            assert_eq!(x < 4_900.0, moving);
            let mut found: Vec<_> = (2..=4)
                .map(|nth| at(&mut rig, &format!("P-{nth}")))
                .collect();
            for [right, ahead] in stations {
                found.retain(|it| (it[0] - x - ahead).hypot(it[1] - y + right) > tolerance_m);
            }
            assert!(
                found.is_empty(),
                "{formation}: leader at {x},{y}, and {found:?}"
            );
            assert_eq!(finish(&mut rig, 1)["event"], "arrived");
        }
        assert!(rig.events_of("arrived").len() == 1 && rig.events_of("collided").is_empty());
    }
}

#[test]
fn a_company_closes_to_a_column_at_a_gap_and_opens_again() {
    let walls = obstacle([0.0, 4_000.0], [4_994.0, 4_060.0])
        + &obstacle([5_006.0, 4_000.0], [10_000.0, 4_060.0]);
    let mut rig = rig(
        &format!("{EQUATOR}{walls}"),
        &[
            "unit C t72-company 5000,2500 formation line",
            "task C move 5000,6000",
        ],
    );
    assert_eq!(finish(&mut rig, 1)["event"], "arrived");
    assert!(rig.events_of("collided").is_empty());
    let all = rig.ask("list");
    let (mut xs, ys): (Vec<_>, Vec<_>) = all
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (it["x"].as_f64().unwrap(), it["y"].as_f64().unwrap()))
        .unzip();
    xs.sort_by(f64::total_cmp);
    assert!(
        ys.len() == 14 && ys.iter().all(|y| (y - 6_000.0).abs() < 5.0),
        "{ys:?}"
    );
    assert!(
        xs.windows(2).all(|it| (it[1] - it[0] - 50.0).abs() < 5.0),
        "{xs:?}"
    );
}

#[test]
fn two_companies_that_meet_head_on_at_a_bridge_both_arrive() {
    let ground = HILLS
        .replace("seed = 7", "seed = 1990")
        .replace("6000", "8000");
    for east_m in [4_900, 5_100, 5_400] {
        let east = format!("unit E m1a1-company {east_m},4300 heading 270");
        let mut rig = rig(
            &ground,
            &["unit W m1a1-company 3300,4250 heading 90", &east],
        );
        rig.tell(&["task W move 5300,4200", "task E move 3000,4100"]);
        for order in [1, 2] {
            assert_eq!(finish(&mut rig, order)["event"], "arrived", "{east_m}");
        }
        assert_eq!(rig.events_of("collided"), [&Value::Null; 0], "{east_m}");
    }
}

#[test]
fn a_wide_formation_gets_round_sharp_bends() {
    for formation in ["line", "wedge", "echelon"] {
        for to in ["7000,5000", "3000,5000", "6000,3200", "4200,3000"] {
            let unit = format!("unit C m1a1-company 5000,3000 formation {formation}");
            let mut rig = rig(
                EQUATOR,
                &[&unit, &format!("task C move {to} via 5000,5000")],
            );
            let end = finish(&mut rig, 1);
            assert!(
                end["event"] == "arrived" && end["time"].as_f64() < Some(1_100.0),
                "{formation} {to}: {end}"
            );
        }
    }
}

#[test]
fn every_template_gets_there_together() {
    let templates = rig(EQUATOR, &[]).ask("templates");
    for template in templates
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["entities"].as_u64() < Some(50))
    {
        let unit = format!(
            "unit U {} 5000,5000 heading 20",
            template["name"].as_str().unwrap()
        );
        let mut rig = rig(EQUATOR, &[&unit, "task U move 5600,4800"]);
        assert_eq!(finish(&mut rig, 1)["event"], "arrived", "{template}");
        assert_eq!(rig.events_of("collided"), [&Value::Null; 0], "{template}");
        assert_eq!(rig.ask("show U")["strength"], template["entities"]);
    }
}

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
fn a_mission_that_meets_something_odd_still_ends_truly() {
    let odd = "[[type]]\nname = 'dot'\nlike = 't72'\nlength = 0\nwidth = 0\n\
        [[template]]\nname = 'dots'\nmembers = ['2 dot']\n[[template]]\nname = 'site'\nmembers = ['radar', '3 m1a1']\n";
    let (platoon, tank, other) = (
        "unit P m1a1-platoon 2000,2000",
        "create P m1a1 2000,2000",
        "create E t72 2000,2600 force opposing",
    );
    for (commands, later, expected) in [
        (
            &["unit P dots 2000,2000", "task P move 2000,2500"][..],
            "",
            "arrived",
        ),
        (
            &["unit P site 2000,2000", "task P move 2000,2500"],
            "",
            "arrived",
        ),
        (
            &["create P radar 2000,2000", "task P withdraw 2000,2500"],
            "",
            "immobile",
        ),
        (
            &[
                platoon,
                other,
                "damage E destroyed",
                "task P move 2000,2600",
            ],
            "",
            "arrived",
        ),
        (
            &[platoon, "task P attack 2000,3000 losses=0.2"],
            "goto P-4 3000,2000",
            "completed",
        ),
        (
            &[platoon, other, "roe P hold", "task P ambush 2000,2600"],
            "",
            "enemy_holds",
        ),
        (
            &[platoon, other, "task P follow E"],
            "damage E destroyed",
            "leader_lost",
        ),
        (
            &[tank, other, "task P follow E"],
            "damage E destroyed",
            "leader_lost",
        ),
        (
            &[tank, other, "task P follow E"],
            "damage P mobility",
            "immobile",
        ),
        (&[tank, "task P recon 2000,4000"], "", "completed"),
    ] {
        let mut rig = rig(&format!("{EQUATOR}{odd}"), commands);
        rig.run(10.0);
        rig.ask(later);
        let end = finish(&mut rig, 1);
        assert_eq!(
            end.get("code").unwrap_or(&end["event"]),
            expected,
            "{commands:?}: {end}"
        );
        assert!(end["behavior"] != "recon" || end["y"] == 2_000.0);
    }
}

#[test]
fn each_mission_ends_by_saying_how_it_went() {
    for (mission, enemy, expected) in [
        ("march 5000,3000", "", "arrived"),
        ("patrol 5000,2500 5500,2500 laps=2", "", "completed"),
        ("bound 5000,3200", "", "arrived"),
        ("withdraw 5000,1000", "t72 5000,4000", "arrived"),
        ("occupy 5000,2500", "", "completed"),
        ("recon 5000,5000 watch=20s", "ural 5000,5000", "completed"),
        ("attack 5000,6000", "ural 5000,6000", "completed"),
        ("advance 900", "", "completed"),
        ("intercept E", "ural 9000,6000", "completed"),
        ("ambush 5000,3500 patience=1m", "", "no_enemy"),
    ] {
        let mut rig = rig(EQUATOR, &["unit P m1a1-platoon 5000,2000"]);
        if !enemy.is_empty() {
            rig.ask(&format!("create E {enemy} force opposing"));
        }
        rig.ask(&format!("task P {mission}"));
        let end = finish(&mut rig, 1);
        assert_eq!(
            end.get("code").unwrap_or(&end["event"]),
            expected,
            "{mission}: {end}"
        );
        assert_eq!(
            rig.events_of("failed").len(),
            usize::from(expected == "no_enemy"),
            "{mission}"
        );
        let kills = mission.starts_with("attack") || mission.starts_with("intercept");
        assert_eq!(
            rig.events_of("destroyed").len(),
            usize::from(kills),
            "{mission}"
        );
        if mission.starts_with("recon") {
            assert!(rig.events_of("report").iter().any(|it| it["text"]
                == "reconnaissance of 5000,5000: contact: 1 ural near 5000,5000, halted"));
            rig.expect("P-1", &[("x", 5_000.0), ("y", 2_000.0)], 1.0);
        } else if mission.starts_with("bound") {
            // Until the last bound, one half stands while the other moves.
            let moving = |time: f64| {
                rig.samples
                    .iter()
                    .filter(|it| it.time == time && it.speed > 0.5)
                    .count()
            };
            assert!((1..200).all(|time| moving(time.into()) <= 2) && moving(20.0) == 2);
        }
    }
}

#[test]
fn a_green_unit_goes_to_ground_under_fire_where_an_average_one_presses_on() {
    let [green, average] = ["low", "average"].map(|expertise| {
        let mut rig = rig(
            EQUATOR,
            &[
                "unit P m1a1-platoon 5000,2000",
                &format!("task P move 5000,4000 expertise={expertise}"),
            ],
        );
        let harmless = "barrage 5000,2150 rounds 1 radius 0 munition 5.56mm";
        rig.run(10.0);
        rig.ask(harmless);
        finish(&mut rig, 1)["time"].as_f64().unwrap()
    });
    assert!(green > average + 20.0, "{green} {average}");
}

#[test]
fn a_missions_rules_of_engagement_give_way_to_the_next_missions_and_to_the_operators() {
    let mut rig = rig(EQUATOR, &["unit P t72-platoon 5000,2000"]);
    for (command, expected) in [
        ("task P attack 5000,4000", "free"),
        ("task P move 5000,4000", "return"),
        ("task P ambush 5000,4000", "hold"),
        ("halt P", "return"),
        ("roe P hold", "hold"),
        ("task P attack 5000,4000", "hold"),
        ("roe P free", "free"),
        ("task P recon 5000,4000", "return"),
        ("task P move 5000,4000", "free"),
    ] {
        rig.ask(command);
        rig.run(3.0);
        assert_eq!(rig.ask("show P-3")["roe"], expected, "{command}");
    }
}

#[test]
fn an_ambush_holds_its_fire_until_a_remote_vehicle_is_in_its_area() {
    let area = "[[area]]\nname = \"Ford\"\npolygon = [\"5400,4900\", \"5900,5100\"]\n";
    let mut rig = rig(
        &format!("{EQUATOR}{area}"),
        &[
            "unit P t72-platoon 5500,5800 force opposing",
            "task P ambush Ford",
        ],
    );
    for second in 0..70 {
        let mut state = remote(10.0 * f64::from(second), 10.0);
        state.force = Force::FRIENDLY;
        rig.hear(second.into(), Pdu::EntityState(state));
        rig.run(1.0);
    }
    let first = |kind| rig.events_of(kind)[0]["time"].as_f64().unwrap();
    assert!(first("detected") < 10.0 && (40.0..55.0).contains(&first("fired")));
    assert_eq!(finish(&mut rig, 1)["event"], "completed");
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
