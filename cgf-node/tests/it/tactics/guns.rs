//! Guns, smoke and the night.

use serde_json::Value;

use super::{Ground, Layout, holds};
use crate::harness::Folder;
use crate::runs::{Run, population};

fn point(pair: [&Value; 2]) -> [f64; 2] {
    pair.map(|number| number.as_f64().unwrap())
}

#[test]
fn called_fire_lands_where_the_observer_reported_the_target() {
    for control in ["dead", "short of radio"] {
        holds(
            "fire lands on the report",
            Ground::Flat,
            ["able", control],
            |layout, observer| {
                let range_m = if observer == "short of radio" {
                    3_000
                } else {
                    15_000
                };
                layout.text += &format!(
                    "[[type]]\nname = 'scout'\nlike = 'hmmwv'\nradio = {{ range = {range_m} }}\n"
                );
                let target = [layout.draw(2_500.0, 3_200.0), layout.draw(-500.0, 500.0)];
                layout.add("Guns", "m109-battery", [-3_500.0, 0.0], "");
                layout.add("Eye", "scout", [target[0] - 1_500.0, 0.0], "");
                for (name, aside_m) in [("Red1", -30.0), ("Red2", 0.0), ("Red3", 30.0)] {
                    layout.add(name, "ural", [target[0], target[1] + aside_m], "");
                }
                layout.task("Eye observe {}", target);
                if observer == "dead" {
                    layout.order(5, "damage Eye destroyed");
                }
                let run = layout.run(300.0, 60)?;
                let Some(call) = run.events_of("Eye", "fire_called").next() else {
                    assert_eq!(run.count("fired"), 0);
                    return Some(false);
                };
                assert_eq!(observer, "able");
                let [x, y] = point([&call["x"], &call["y"]]);
                let impacts = run
                    .events_of("Guns", "fired")
                    .take(18)
                    .map(|shot| point([&shot["to"][0], &shot["to"][1]]));
                let [east_m, north_m] = impacts.fold([0.0; 2], |sum, to| {
                    [sum[0] + (to[0] - x) / 18.0, sum[1] + (to[1] - y) / 18.0]
                });
                let truth = run.tracks["Red2"][0];
                let by_guns = |kill: &Value| kill["shooter"].as_str().unwrap().starts_with("Guns-");
                Some(
                    east_m.hypot(north_m) < 25.0
                        && (truth.x - x).hypot(truth.y - y) < 40.0
                        && run.losses("Red") > 0
                        && run.events_of("Red", "destroyed").all(by_guns),
                )
            },
        );
    }
}

#[test]
fn no_fire_is_called_on_an_enemy_with_friends_beside_it() {
    holds(
        "holds its fire",
        Ground::Flat,
        ["150", "900"],
        |layout, gap| {
            layout.add("Guns", "m1064-platoon", [-2_500.0, 0.0], "");
            layout.add("Eye", "hmmwv", [0.0, 0.0], "");
            layout.add("Red", "ural", [1_500.0, 0.0], "");
            layout.add("Friend", "truck", [1_500.0, gap.parse().unwrap()], "");
            layout.task("Eye observe {}", [1_500.0, 0.0]);
            Some(layout.run(240.0, 60)?.count("fired") == 0)
        },
    );
}

#[test]
fn a_fire_mission_fires_its_rounds_or_is_refused_with_the_reason() {
    let mut scenario = "[terrain]\nsize = 30000\n[[unit]]\nname = 'B'\ntemplate = '2s19-battery'\nat = '1000,1000'\n\
        [[unit]]\nname = 'T'\ntemplate = 't72-platoon'\nat = '3000,1000'\n".to_owned();
    for order in [
        "B 29000,29000",
        "T 5000,5000",
        "B 5000,5000 munition 120mm",
        "B 1000,11000 rounds 8",
    ] {
        scenario += &format!("[[order]]\ntime = '1s'\ncommand = 'fire-mission {order}'\n");
    }
    let run = Run::of(&Folder::new(), &scenario, 200.0);
    let codes: Vec<_> = run
        .events
        .iter()
        .filter_map(|event| event["code"].as_str())
        .collect();
    assert_eq!(codes, ["out_of_range", "no_weapon", "no_weapon"]);
    assert_eq!(run.count("fired"), 8);
    // In a vacuum, 10 km at 30 degrees takes 34.3 s.
    let time_s = |event: &Value| event["time"].as_f64().unwrap();
    let flight_s =
        time_s(run.end_of("B").unwrap()) - time_s(run.events_of("B", "fired").last().unwrap());
    assert!((34.0..36.0).contains(&flight_s), "{flight_s}");
}

#[test]
fn an_assault_across_open_ground_loses_fewer_with_smoke() {
    let losses = |munition: &str| {
        let fights = (1..=population(6, 40) as u64).map(|seed| {
            let mut layout = Layout::new(seed, Ground::Flat);
            layout.text += &format!(
                "[[munition]]\nname = 'blank'\nlike = 'harmless'\n[[type]]\nname = 'm109'\nlike = 'm109'\n\
                 weapons = [{{ munition = '{munition}', rounds = 30, reload = '15s' }}]\n"
            );
            layout.add("Guns", "m109-battery", [-3_800.0, 0.0], "");
            layout.add("Blue", "t72-company", [-2_000.0, 0.0], "");
            layout.add("Red", "m2a2-platoon", [2_500.0, 0.0], "roe = 'free'");
            layout.task("Blue attack {}", [2_500.0, 0.0]);
            layout.run(1_800.0, 1_800).unwrap().losses("Blue")
        });
        fights.sum::<usize>()
    };
    let [screened, bare] = ["155mm-smoke", "blank"].map(losses);
    println!("tanks lost in the assaults: {screened} with smoke, and {bare} without");
    assert!(3 * screened < 2 * bare, "{screened} against {bare}");
}

#[test]
fn launchers_hide_a_tank_until_the_wind_takes_the_smoke_away() {
    holds(
        "is hidden, and then seen",
        Ground::Flat,
        ["smoke Red", "halt Red"],
        |layout, order| {
            layout.text.insert_str(
                0,
                &format!(
                    "wind = {{ from = {}, speed = 1 }}\n",
                    (layout.bearing + 90.0) % 360.0
                ),
            );
            layout.add("Red", "t72", [0.0, 0.0], "");
            layout.order(0, order);
            let range_m = layout.draw(500.0, 1_200.0);
            layout.order(
                10,
                &format!("create Blue hmmwv {}", layout.place([-range_m, 0.0])),
            );
            let run = layout.run(120.0, 60)?;
            let seen_s = run.events_of("Blue", "detected").next()?["time"].as_f64()?;
            Some((25.0..60.0).contains(&seen_s))
        },
    );
}

#[test]
fn only_a_thermal_sight_reaches_far_at_night() {
    holds(
        "sees at night",
        Ground::Flat,
        ["m1a1", "t72"],
        |layout, tank| {
            layout.text.insert_str(0, "night = true\n");
            let range_m = layout.draw(1_200.0, 2_400.0);
            layout.add("Blue", tank, [0.0, 0.0], "");
            layout.add("Red", "ural", [range_m, 0.0], "");
            Some(layout.run(60.0, 60)?.events_of("Blue", "detected").count() > 0)
        },
    );
}
