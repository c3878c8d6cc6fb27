//! The attack, by one unit and by a task force.

use super::{Ground, holds};

#[test]
fn a_column_deploys_before_it_fights() {
    let orders = ["Blue attack {}", "Blue march {}"];
    holds(
        "deployed at the first shot",
        Ground::Generated,
        orders,
        |layout, order| {
            layout.add(
                "Blue",
                "m1a1-company",
                [-3_000.0, 0.0],
                "formation = 'column'",
            );
            layout.add("Red", "t72-platoon", [2_500.0, 0.0], "roe = 'free'");
            layout.task(order, [2_500.0, 0.0]);
            let run = layout.run(1_500.0, 2)?;
            let shot = run.index_of(run.events.iter().find(|it| it["event"] == "fired")?);
            let leader = &run.tracks["Blue-1"][..=shot];
            let is_off_its_track = |life: &&[_]| {
                let fix = life.get(shot);
                fix.is_some_and(|fix| leader.iter().all(|it| it.distance_m(fix) > 20.0))
            };
            // A column that has not left its start has tanks behind the leader's track.
            let has_left = leader[0].distance_m(&leader[shot]) > 800.0;
            has_left.then(|| run.lives("Blue").filter(is_off_its_track).count() >= 7)
        },
    );
}

#[test]
fn an_attack_that_cannot_harm_the_enemy_fails_and_says_why() {
    let attackers = ["us-riflemen", "m1a1-platoon"];
    holds(
        "fails as enemy_holds",
        Ground::Generated,
        attackers,
        |layout, attacker| {
            let start_m = layout.draw(-500.0, -250.0);
            layout.text +=
                "[[template]]\nname = 'us-riflemen'\nmembers = ['9 rifleman-us']\nspacing = 8\n";
            layout.add("Blue", attacker, [start_m, 0.0], "");
            layout.add("Red", "bmp2", [0.0, 0.0], "roe = 'hold'");
            layout.task("Blue attack {}", [0.0, 0.0]);
            let run = layout.run(2_400.0, 60)?;
            Some(run.end_of("Blue").is_some_and(|end| {
                end["code"] == "enemy_holds"
                    && end["reason"].as_str().unwrap().contains("no weapon")
            }))
        },
    );
}

#[test]
fn an_attack_keeps_to_its_axis() {
    holds(
        "passes its via point",
        Ground::Generated,
        ["via", "straight"],
        |layout, way| {
            let via = [0.0, layout.draw(1_200.0, 1_800.0)];
            layout.add("Blue", "t72-platoon", [-2_000.0, 0.0], "");
            let order = match way {
                "via" => format!("Blue attack {{}} via {}", layout.place(via)),
                _ => "Blue attack {}".into(),
            };
            layout.task(&order, [2_000.0, 0.0]);
            let run = layout.run(2_400.0, 5)?;
            let passes = run
                .lives("Blue")
                .flatten()
                .any(|fix| layout.distance_m(fix, via) < 150.0);
            Some(
                passes
                    && run
                        .end_of("Blue")
                        .is_some_and(|end| end["event"] == "completed"),
            )
        },
    );
}

#[test]
fn helicopters_fight_from_stand_off() {
    let orders = ["Blue attack {}", "Blue march {}"];
    holds(
        "kills from beyond cannon range",
        Ground::Generated,
        orders,
        |layout, order| {
            layout.add("Blue", "ah64-pair", [-3_900.0, 0.0], "");
            layout.add("Red", "bmp2-platoon", [3_000.0, 0.0], "roe = 'free'");
            layout.task(order, [3_000.0, 0.0]);
            let run = layout.run(1_500.0, 5)?;
            Some(run.losses("Blue") == 0 && run.losses("Red") > 0)
        },
    );
}

#[test]
fn a_task_force_sends_its_scouts_ahead_and_keeps_its_trains_back() {
    let orders = ["Force attack {}", "Force attack {} by_roles=false"];
    holds(
        "roles are kept",
        Ground::Generated,
        orders,
        |layout, order| {
            let objective = [2_000.0, 0.0];
            layout.text += "[[unit]]\nname = \"Force\"\n";
            for (name, template, at) in [
                ("Scouts", "hmmwv-section", [-2_000.0, 0.0]),
                ("Tanks", "m1a1-platoon", [-2_200.0, -200.0]),
                ("Carriers", "m2a2-platoon", [-2_200.0, 200.0]),
                ("Trains", "truck-convoy", [-2_600.0, 0.0]),
            ] {
                layout.add(name, template, at, "parent = 'Force'");
            }
            layout.add("Red", "bmp2", objective, "roe = 'free'");
            layout.task(order, objective);
            let run = layout.run(1_800.0, 10)?;
            let comes_within = |unit, within_m: f64| {
                let is_near = |fix| layout.distance_m(fix, objective) < within_m;
                run.lives(unit)
                    .filter_map(|life| life.iter().position(is_near))
                    .min()
            };
            let [scouts, tanks] = ["Scouts", "Tanks"].map(|unit| comes_within(unit, 3_500.0));
            Some(scouts.is_some() && scouts < tanks && comes_within("Trains", 3_000.0).is_none())
        },
    );
}

#[test]
fn an_enemy_that_nobody_has_sensed_changes_no_decision() {
    holds(
        "the same tracks",
        Ground::Generated,
        ["unsensed", "sensed"],
        |layout, until| {
            layout.add("Blue", "t72-company", [-3_000.0, 0.0], "");
            layout.task("Blue attack {}", [2_500.0, 0.0]);
            let alone = layout.text.clone();
            let [first, second] = [[2_500.0, 0.0], [1_700.0, 500.0]].map(|at| {
                layout.text.clone_from(&alone);
                layout.add("Red", "m1a1-platoon", at, "roe = 'hold'");
                layout.run(1_500.0, 2)
            });
            let runs = [first?, second?];
            let sensed = runs
                .iter()
                .filter_map(|run| Some(run.index_of(run.events_of("Blue", "detected").next()?)));
            let sensed = sensed.min()?;
            let fixes = if until == "unsensed" {
                sensed
            } else {
                sensed + 120
            };
            let mut pairs = runs[0].lives("Blue").zip(runs[1].lives("Blue"));
            let is_same = pairs.all(|(a, b)| a.iter().take(fixes).eq(b.iter().take(fixes)));
            assert!(is_same || until == "sensed", "{}", layout.text);
            Some(is_same)
        },
    );
}

#[test]
fn an_attack_that_is_losing_backs_off_behind_smoke() {
    holds(
        "backs off",
        Ground::Flat,
        ["average", "low"],
        |layout, expertise| {
            layout.add(
                "Blue",
                "t72-company",
                [-3_500.0, 0.0],
                &format!("expertise = '{expertise}'"),
            );
            layout.add(
                "Red",
                "m1a1-company",
                [500.0, 0.0],
                "formation = 'line'\nroe = 'free'",
            );
            layout.task("Blue attack {}", [500.0, 0.0]);
            let run = layout.run(600.0, 5)?;
            let Some(smoke) = run.events_of("Blue", "smoke").next() else {
                return Some(false);
            };
            let then = run.index_of(smoke);
            let gains_m = run.lives("Blue").filter_map(|life| {
                Some(layout.on_axis(life.get(then + 5)?)[0] - layout.on_axis(&life[then + 1])[0])
            });
            let gains_m: Vec<_> = gains_m.collect();
            Some(gains_m.len() >= 4 && gains_m.iter().sum::<f64>() < 20.0 * gains_m.len() as f64)
        },
    );
}
