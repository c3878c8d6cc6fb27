//! Infantry that rides.

use super::{Ground, holds};
use crate::harness::Folder;
use crate::runs::Run;

const WALKING: &str =
    "[[template]]\nname = 'on-foot'\nmembers = ['4 t72']\nunits = ['4 us-mech-squad']\n";

#[test]
fn a_mechanized_platoon_covers_three_kilometres_in_eight_minutes() {
    holds(
        "3 km in 8 minutes",
        Ground::Flat,
        ["us-mech-platoon", "on-foot"],
        |layout, template| {
            layout.text += WALKING;
            layout.add("Blue", template, [-1_500.0, 0.0], "");
            let aside_m = layout.draw(-300.0, 300.0);
            layout.task("Blue move {}", [1_500.0, aside_m]);
            let run = layout.run(480.0, 60)?;
            let is_there =
                |life: &[_]| layout.distance_m(life.last().unwrap(), [1_500.0, aside_m]) < 300.0;
            Some(run.arrival_s(1).is_some() && run.lives("Blue").all(is_there))
        },
    );
}

#[test]
fn squads_dismount_short_of_a_defended_place_and_mount_again() {
    holds(
        "clears on foot",
        Ground::Generated,
        ["attack", "march"],
        |layout, mission| {
            let village = layout.village()?;
            layout.add(
                "Blue",
                "us-mech-platoon",
                [village[0] - 3_000.0, village[1]],
                "",
            );
            for (name, aside_m) in [("Red1", -15.0), ("Red2", 0.0), ("Red3", 15.0)] {
                let at = layout.free_near([village[0], village[1] + aside_m])?;
                layout.add(name, "rifleman-ru", at, "roe = 'free'");
            }
            layout.task(&format!("Blue {mission} {{}}"), village);
            let run = layout.run(4_200.0, 5)?;
            let (Some(out), Some(back)) = (
                run.events_of("Blue", "dismounted").next(),
                run.events_of("Blue", "mounted").last(),
            ) else {
                return Some(false);
            };
            let track = &run.tracks[out["entity"].as_str().unwrap()];
            let short_m = layout.distance_m(&track[run.index_of(out) + 1], village);
            let is_taken = run
                .end_of("Blue")
                .is_some_and(|end| end["event"] == "completed");
            Some(
                (150.0..900.0).contains(&short_m)
                    && is_taken
                    && back["time"].as_f64() > out["time"].as_f64(),
            )
        },
    );
}

#[test]
fn a_helicopter_lands_for_a_squad_and_sets_it_down() {
    holds(
        "is flown there",
        Ground::Generated,
        ["uh60", "ah64"],
        |layout, helicopter| {
            layout.add("Squad", "us-squad", [-1_500.0, 0.0], "");
            layout.add("Bird", helicopter, [-1_560.0, 80.0], "");
            layout.order(1, "mount Squad Bird");
            layout.order(150, &format!("route Bird {}", layout.place([1_500.0, 0.0])));
            layout.order(150, "then dismount Bird");
            let run = layout.run(400.0, 10)?;
            let flies_with_it =
                |life: &[crate::runs::Fix]| (life[18].z - run.tracks["Bird"][18].z).abs() < 0.1;
            let is_there =
                |life: &[_]| layout.distance_m(life.last().unwrap(), [1_500.0, 0.0]) < 60.0;
            Some(
                run.count("dismounted") == 9
                    && run
                        .lives("Squad")
                        .all(|it| flies_with_it(it) && is_there(it)),
            )
        },
    );
}

fn platoon_with(orders: &[&str]) -> Run {
    let mut scenario = "[[unit]]\nname = 'P'\ntemplate = 'us-mech-platoon'\nat = '1000,1000'\n\
        [[unit]]\nname = 'S'\ntemplate = 'us-squad'\nat = '1000,900'\n\
        [[entity]]\nname = 'Far'\ntype = 'truck'\nat = '3000,900'\n"
        .to_owned();
    for order in orders {
        scenario += &format!("[[order]]\ntime = '1s'\ncommand = '{order}'\n");
    }
    Run::of(&Folder::new(), &scenario, 60.0)
}

#[test]
fn riders_share_their_carriers_fate() {
    let run = platoon_with(&["damage P-1 destroyed", "damage P-2 mobility", "remove P-3"]);
    assert_eq!([run.losses("P.1"), run.losses("P")], [6, 7]);
    let out = ["P.1", "P.2", "P.3", "P.4"].map(|squad| run.events_of(squad, "dismounted").count());
    assert_eq!(out, [0, 6, 6, 0]);
}

#[test]
fn a_full_or_distant_carrier_is_refused_with_the_reason() {
    let run = platoon_with(&[
        "mount S P",
        "mount S Far",
        "dismount S",
        "goto P.1-1 500,500",
    ]);
    let codes: Vec<_> = run
        .events
        .iter()
        .filter_map(|event| event["code"].as_str())
        .collect();
    assert_eq!(codes, ["no_seats", "out_of_range", "no_riders", "mounted"]);
    assert_eq!(run.count("mounted"), 0);
}
