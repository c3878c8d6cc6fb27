//! What a unit does when something happens to it.

use std::collections::BTreeSet;

use super::{Ground, holds};
use crate::runs::{Fix, Run};

#[test]
fn a_unit_that_may_not_fire_goes_round_an_enemy() {
    let orders = ["Blue move {}", "Blue march {}"];
    holds("keeps 250 m away", Ground::Flat, orders, |layout, order| {
        let aside_m = layout.draw(-120.0, 120.0);
        layout.add("Blue", "m1a1-platoon", [-2_500.0, 0.0], "");
        layout.add("Red", "t72-platoon", [2_000.0, aside_m], "");
        layout.task(order, [3_500.0, 0.0]);
        layout.task("Red march {}", [-3_000.0, aside_m]);
        let run = layout.run(1_500.0, 5)?;
        let has_arrived = run
            .end_of("Blue")
            .is_some_and(|end| end["event"] == "arrived");
        Some(has_arrived && run.closest_m("Blue", "Red") > 250.0)
    });
}

/// The members of Blue that a hit has stopped.
fn stopped(run: &Run) -> BTreeSet<&str> {
    run.events_of("Blue", "hit")
        .filter(|hit| hit["damage"] == "mobility" || hit["damage"] == "destroyed")
        .filter_map(|hit| hit["entity"].as_str())
        .collect()
}

#[test]
fn a_unit_under_shellfire_reports_and_moves_out_of_it() {
    for mission in ["halt Blue", "task Blue occupy {}", "task Blue defend {}"] {
        holds(
            mission,
            Ground::Generated,
            ["on it", "far off"],
            |layout, aim| {
                layout.add("Blue", "bmp2-platoon", [0.0, 0.0], "");
                layout.order(0, &mission.replace("{}", &layout.place([0.0, 0.0])));
                let settled = *layout.run(240.0, 240)?.tracks["Blue-1"].last().unwrap();
                let [along_m, right_m] = layout.on_axis(&settled);
                let target = [
                    along_m + if aim == "on it" { 0.0 } else { 1_500.0 },
                    right_m,
                ];
                layout.order(
                    240,
                    &format!("barrage {} rounds 60 radius 150", layout.place(target)),
                );
                let run = layout.run(340.0, 10)?;
                let has_left =
                    |life: &&[Fix]| life.len() > 33 && life[24].distance_m(&life[33]) > 150.0;
                let has_reported = run
                    .events_of("Blue", "report")
                    .any(|it| it["text"].as_str().unwrap().contains("shellfire"));
                let gone = run.lives("Blue").filter(has_left).count();
                Some(has_reported && gone > 0 && gone + stopped(&run).len() >= 4)
            },
        );
    }
}

#[test]
fn a_unit_that_has_losses_while_it_flees_shellfire_does_not_turn_back() {
    // One loss brings a new commander, and a second ends the mission.
    for lost in [
        &["Blue-1"][..],
        &["Blue-1", "Blue-3"],
        &["Blue-2", "Blue-3"],
    ] {
        let what = format!("flees on without {lost:?}");
        holds(&what, Ground::Flat, ["0", "1500"], |layout, off_m| {
            layout.add("Blue", "m1a1-platoon", [0.0, 0.0], "");
            let order = format!("Blue defend {{}} {}", layout.place([3_000.0, 0.0]));
            layout.task(&order, [0.0, 0.0]);
            let settled = layout.on_axis(layout.run(240.0, 240)?.tracks["Blue-1"].last()?);
            let target = layout.place([settled[0], settled[1] + off_m.parse::<f64>().unwrap()]);
            layout.order(240, &format!("barrage {target} rounds 60 radius 150"));
            let time_s = layout.draw(262.0, 275.0) as u32;
            for name in lost {
                layout.order(time_s, &format!("damage {name} destroyed"));
            }
            let run = layout.run(330.0, 10)?;
            let stopped = stopped(&run);
            Some(run.tracks.iter().all(|(name, track)| {
                let is_excused = lost.contains(&name.as_str()) || stopped.contains(name.as_str());
                is_excused || track[24].distance_m(&track[32]) > 200.0
            }))
        });
    }
}

#[test]
fn tanks_withdraw_with_their_fronts_to_the_enemy() {
    let orders = ["Blue withdraw {}", "Blue march {}"];
    holds("backs away", Ground::Flat, orders, |layout, order| {
        let range_m = layout.draw(1_600.0, 2_300.0);
        layout.add(
            "Blue",
            "m1a1-platoon",
            [0.0, 0.0],
            "formation = 'line'\nroe = 'free'",
        );
        layout.add(
            "Red",
            "t72-platoon",
            [range_m, 0.0],
            "formation = 'line'\nroe = 'free'",
        );
        layout.task(order, [-3_000.0, 0.0]);
        let run = layout.run(120.0, 1)?;
        let reverses = run.lives("Blue").flatten().any(|fix| fix.speed < -1.0);
        let mut hits = run
            .events_of("Blue", "hit")
            .filter(|it| it["aspect"] != "burst");
        Some(reverses && hits.all(|it| it["aspect"] == "front"))
    });
}

#[test]
fn a_convoy_speeds_through_an_ambush() {
    holds(
        "speeds through",
        Ground::Flat,
        ["free", "hold"],
        |layout, roe| {
            let aside_m = layout.draw(80.0, 200.0);
            layout.add("Blue", "truck-convoy", [-2_500.0, 0.0], "");
            layout.add(
                "Red",
                "rifleman-ru",
                [0.0, aside_m],
                &format!("roe = '{roe}'"),
            );
            layout.task("Blue march {}", [2_500.0, 0.0]);
            let run = layout.run(900.0, 1)?;
            let fastest = |from_m: f64, to_m: f64| {
                let is_there = |fix: &&Fix| (from_m..to_m).contains(&layout.on_axis(fix)[0]);
                let fixes = run.lives("Blue").flatten().filter(is_there);
                fixes.map(|fix| fix.speed).fold(0.0, f64::max)
            };
            Some(fastest(-100.0, 400.0) > 1.1 * fastest(-1_500.0, -1_000.0))
        },
    );
}
