//! The missions that hold ground.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::{Ground, holds, rate};
use crate::runs::population;

#[test]
fn a_unit_occupies_posts_that_cover_the_approach() {
    // Most ground is open enough for a company that merely halts, so the control counts blind crews.
    let count = population(5, 40);
    let [(misses, blind), (_, blind_after_a_move)] = ["occupy", "move"].map(|mission| {
        let blind = Cell::new(0);
        let (_, misses) = rate(Ground::Generated, count, |layout| {
            layout.add("Blue", "m2a2-company", [-600.0, 0.0], "roe = 'hold'");
            let order = match mission {
                "occupy" => format!("Blue occupy {{}} {}", layout.place([2_000.0, 0.0])),
                _ => "Blue move {}".to_owned(),
            };
            layout.task(&order, [0.0, 0.0]);
            for along_m in [500, 700, 900, 1_100] {
                let at = layout.place([along_m.into(), 0.0]);
                layout.order(
                    420,
                    &format!("create Red{along_m} ural {at} force opposing"),
                );
            }
            let run = layout.run(600.0, 60)?;
            let watchers = run
                .events_of("Blue", "detected")
                .filter(|it| it["time"].as_f64() > Some(420.0));
            let watchers: BTreeSet<_> = watchers.map(|it| it["entity"].as_str()).collect();
            blind.set(blind.get() + 14 - watchers.len());
            Some(watchers.len() >= 10)
        });
        (misses, blind.get())
    });
    println!(
        "of {count} companies, {blind} crews are blind, and {blind_after_a_move} in the control"
    );
    assert!(
        misses.len() <= (count / 10).max(1),
        "not with the seeds {misses:?}"
    );
    assert!(3 * blind < 2 * blind_after_a_move);
}

#[test]
fn infantry_take_a_position_nearby_in_a_few_minutes() {
    holds(
        "in position in 7 minutes",
        Ground::Generated,
        ["50", "900"],
        |layout, distance| {
            layout.add("Blue", "ru-rifle-platoon", [0.0, 0.0], "");
            let order = format!("Blue occupy {{}} {}", layout.place([2_500.0, 0.0]));
            layout.task(&order, [distance.parse().unwrap(), 0.0]);
            let run = layout.run(420.0, 60)?;
            Some(
                run.end_of("Blue")
                    .is_some_and(|end| end["event"] == "completed"),
            )
        },
    );
}

#[test]
fn a_defence_holds_its_fire_for_a_surer_shot() {
    let orders = ["defend", "occupy"];
    holds(
        "opens fire well within range",
        Ground::Flat,
        orders,
        |layout, mission| {
            layout.add("Blue", "m1a1-platoon", [0.0, 0.0], "");
            layout.add("Red", "ural-convoy", [3_800.0, 0.0], "");
            layout.task(
                &format!("Blue {mission} {{}} {}", layout.place([3_800.0, 0.0])),
                [0.0, 0.0],
            );
            layout.order(
                180,
                &format!("task Red march {}", layout.place([300.0, 0.0])),
            );
            let run = layout.run(900.0, 60)?;
            let shot = run.events_of("Blue", "fired").next().unwrap();
            let [from, to] =
                ["from", "to"].map(|end| [0, 1].map(|axis| shot[end][axis].as_f64().unwrap()));
            // The gun reaches 3,000 m.
            Some((to[0] - from[0]).hypot(to[1] - from[1]) < 2_750.0)
        },
    );
}

#[test]
fn a_screen_reports_and_falls_back() {
    let orders = ["screen", "occupy"];
    holds("falls back", Ground::Flat, orders, |layout, mission| {
        layout.add("Blue", "m2a2-platoon", [-300.0, 0.0], "roe = 'hold'");
        layout.add("Red", "t72-platoon", [3_500.0, 0.0], "roe = 'hold'");
        let [left, right, ahead] =
            [[0.0, -400.0], [0.0, 400.0], [3_500.0, 0.0]].map(|at| layout.place(at));
        let order = match mission {
            "screen" => format!("task Blue screen {left} {right} facing {ahead}"),
            _ => format!("task Blue occupy {left} {ahead}"),
        };
        layout.order(0, &order);
        layout.order(
            120,
            &format!("task Red march {}", layout.place([300.0, 0.0])),
        );
        let run = layout.run(900.0, 10)?;
        let has_reported = run
            .events_of("Blue", "report")
            .any(|it| it["text"].as_str().unwrap().contains("t72"));
        let has_left = |life: &[_]| layout.on_axis(life.last().unwrap())[0] < -600.0;
        Some(has_reported && run.lives("Blue").all(has_left))
    });
}
