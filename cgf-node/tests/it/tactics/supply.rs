//! Supply and repair, and the scenario that has all arms.

use super::{Ground, holds};
use crate::harness::{Folder, shipped};
use crate::runs::{Run, population};
use crate::wire::words;

#[test]
fn a_company_that_has_run_dry_fights_on_after_its_trains_reach_it() {
    holds(
        "fights on",
        Ground::Flat,
        ["truck", "hmmwv"],
        |layout, vehicle| {
            layout.text += &format!(
                "[[type]]\nname = 'm1a1'\nweapons = [{{ munition = '120mm', rounds = 1, reload = '7s' }}]\n\
             [[template]]\nname = 'the-trains'\nmembers = ['4 {vehicle}']\nformation = 'column'\n"
            );
            layout.add("Blue", "m1a1-company", [0.0, 0.0], "roe = 'free'");
            let aside_m = layout.draw(-800.0, 800.0);
            layout.add("Trains", "the-trains", [-2_000.0, aside_m], "");
            for (time_s, wave) in [(0, 0), (60, 1), (120, 2), (1_200, 3)] {
                let at = layout.place([1_100.0, 250.0 * f64::from(wave) - 400.0]);
                layout.order(
                    time_s,
                    &format!("unit Red{wave} ural-convoy {at} force opposing"),
                );
            }
            layout.order(300, "remove Red2");
            layout.order(300, "remove Red1");
            layout.order(300, "task Trains supply Blue");
            let run = layout.run(1_400.0, 60)?;
            let fired = |span: std::ops::Range<f64>| {
                let shots = run.events_of("Blue", "fired");
                shots
                    .filter(|it| span.contains(&it["time"].as_f64().unwrap()))
                    .count()
            };
            (fired(0.0..300.0) == 14)
                .then(|| fired(300.0..1_400.0) >= 6 && run.count("resupplied") >= 14)
        },
    );
}

#[test]
fn a_truck_refuels_and_repairs_and_says_when_it_is_empty() {
    let scenario = "[[type]]\nname = 'bowser'\nlike = 'truck'\ncargo = { fuel = 2500, repairs = true }\n\
        [[entity]]\nname = 'Truck'\ntype = 'bowser'\nat = '1000,1000'\n\
        [[entity]]\nname = 'A'\ntype = 'm1a1'\nat = '1200,1000'\nfuel = 0\n\
        [[entity]]\nname = 'B'\ntype = 'm1a1'\nat = '1400,1100'\nfuel = 100\n\
        [[order]]\ncommand = 'damage B mobility'\n\
        [[order]]\ntime = '15m'\ncommand = 'goto A 1200,2000'\n\
        [[order]]\ntime = '15m'\ncommand = 'goto B 1400,2000'\n\
        [[order]]\ntime = '15m'\ncommand = 'task Truck supply A'\n";
    let run = Run::of(&Folder::new(), scenario, 1_200.0);
    let fuel =
        ["A", "B"].map(|tank| run.events_of(tank, "resupplied").next().unwrap()["fuel"].clone());
    assert_eq!(fuel, [1_900.0, 600.0]);
    assert_eq!([run.count("repaired"), run.count("arrived")], [1, 2]);
    assert_eq!(
        run.events_of("Truck", "failed").next().unwrap()["code"],
        "no_supplies"
    );
}

#[test]
fn the_battalion_ends_with_a_true_result_and_no_vehicle_stuck() {
    let scenario = std::fs::read_to_string(shipped("scenarios/battalion.toml")).unwrap();
    let (count, mut taken) = (population(1, 20), 0);
    for seed in 1..=count {
        let folder = Folder::new();
        let run = Run::seeded(&folder, &scenario, seed, 7_200.0, 30);
        let end = run
            .end_of("TF")
            .unwrap_or_else(|| panic!("seed {seed} never ends"));
        let is_stuck =
            |event: &&serde_json::Value| event["code"] == "blocked" || event["code"] == "stranded";
        assert_eq!(run.events.iter().find(is_stuck), None, "seed {seed}");
        let defenders = run.lives("Rifles").chain(run.lives("Tanks"));
        let mut alive = defenders.filter_map(|life| life.get(run.index_of(end) + 1));
        let holds_on = alive
            .any(|fix| (4_700.0..5_300.0).contains(&fix.x) && (7_200.0..7_700.0).contains(&fix.y));
        assert!(
            end["event"] != "completed" || !holds_on,
            "seed {seed} reports a false success"
        );
        taken += usize::from(end["event"] == "completed");
    }
    println!("the task force takes its objective with {taken} of {count} seeds");
}

#[test]
fn a_checkpoint_in_the_middle_of_the_battalions_fight_goes_on_exactly() {
    let (folder, scenario) = (Folder::new(), shipped("scenarios/battalion.toml"));
    let events = |line: &str| {
        folder
            .run(&words(&format!("simulate {scenario} {line} --events e")))
            .ok();
        folder.read("e")
    };
    let unbroken = events("--duration 25m");
    let legs = [
        "--duration 10m",
        "--restore c --duration 307s",
        "--restore c --duration 593s",
    ];
    let broken = legs.map(|leg| events(&format!("{leg} --checkpoint c")));
    assert!(broken[1..].concat().contains("fire_called"));
    assert!(broken.concat() == unbroken);
}
