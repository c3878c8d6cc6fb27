//! Each mission does what it says, and says how it went.

use cgf_pdu::{Force, Pdu};

use crate::harness::{EQUATOR, finish, remote, rig};

#[test]
fn a_mission_that_meets_something_odd_still_ends_truly() {
    let odd = "[[type]]\nname = 'dot'\nlike = 't72'\nlength = 0\nwidth = 0\n\
        [[type]]\nname = 'rolling'\nlike = 'radar'\ntop_speed = 10\n\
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
        (
            &["create P rolling 2000,2000", "task P move 2000,2500"],
            "",
            "arrived",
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
