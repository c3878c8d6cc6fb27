//! How often drivers decide and plan. No output shows that, so these tests are inside the crate.

use std::path::Path;
use std::time::Duration;

use cgf_terrain::CacheBudget;

use super::Simulation;
use crate::text::Document;
use crate::{Scenario, Settings};

fn start(text: &str) -> Simulation {
    let scenario = Scenario::parse(&Document::decode("s.toml", text.as_bytes()).unwrap()).unwrap();
    let terrain = scenario
        .terrain(Path::new("."), CacheBudget::default())
        .unwrap();
    Simulation::new(scenario, terrain, Settings::default()).unwrap()
}

/// The most activities that any hull begins in one second.
fn most_decisions(text: &str, seconds: u64) -> u32 {
    let mut simulation = start(text);
    let (mut before, mut most) = (Vec::new(), 0);
    for second in 1..=seconds {
        while !simulation.advance(Duration::from_secs(second)) {}
        while simulation.poll_datagram().is_some() {}
        let serials: Vec<_> = simulation
            .exercise
            .world
            .bodies
            .iter()
            .map(|body| body.serial)
            .collect();
        most = serials
            .iter()
            .zip(&before)
            .map(|(now, before)| now - before)
            .fold(most, u32::max);
        before = serials;
    }
    most
}

/// `CGF_TEST_TOWN` names a terrain database, on which 500 cars then drive for an hour.
#[test]
fn no_driver_in_traffic_decides_over_twenty_times_a_second() {
    let (ground, count, seconds) = match std::env::var("CGF_TEST_TOWN") {
        Ok(file) => (format!("file = '{file}'"), 500, 3_600),
        Err(_) => ("kind = 'generated'\nsize = 4000".to_owned(), 80, 400),
    };
    let cars = "prefix = 'C'\ntype = 'car'\nforce = 'neutral'\nbehavior = 'traffic'";
    let most = most_decisions(
        &format!("[terrain]\n{ground}\n[[crowd]]\n{cars}\ncount = {count}\n"),
        seconds,
    );
    println!("at most {most} decisions in a second");
    assert!((1..=20).contains(&most), "{most}");
}

#[test]
fn no_driver_that_meets_a_column_at_a_gap_decides_over_twenty_times_a_second() {
    for seed in 0..10 {
        let mut random = fastrand::Rng::with_seed(seed);
        let template = ["truck-convoy", "m1a1-company"][seed as usize % 2];
        let mut text = "[terrain]\nsize = 4000\n".to_owned();
        for (name, [west, east], [from, to]) in [
            ("A", [0, 1_995], [1_000, 3_000]),
            ("B", [2_005, 4_000], [3_000, 1_000]),
        ] {
            let (x, y) = (random.u32(1_900..2_100), from + random.u32(..100));
            text += &format!(
                "[[obstacle]]\npolygon = ['{west},1980', '{east},1980', '{east},2020', '{west},2020']\n\
                 [[unit]]\nname = '{name}'\ntemplate = '{template}'\nat = '{x},{y}'\nmission = 'march 2000,{to}'\n"
            );
        }
        let most = most_decisions(&text, 600);
        assert!((1..=20).contains(&most), "seed {seed}: {most}");
    }
}

#[test]
fn a_unit_that_cannot_harm_a_near_enemy_does_not_plan_its_approach_over_and_over() {
    for seed in 0..10 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (x, y) = (random.u32(3_800..4_200), random.u32(1_400..1_600));
        let text = format!(
            "[terrain]\nsize = 8000\n\
             [[unit]]\nname = 'A'\ntemplate = 'truck-convoy'\nat = '4000,1000'\nmission = 'advance 6000'\n\
             [[entity]]\nname = 'E'\ntype = 't72'\nforce = 'opposing'\nroe = 'hold'\nat = '{x},{y}'\n"
        );
        let mut simulation = start(&text);
        while !simulation.advance(Duration::from_secs(60)) {}
        let saved = serde_json::to_string(&simulation.save()).unwrap();
        let (_, rest) = saved.split_once("\"tickets\":").unwrap();
        let routes: u32 = rest[..rest.find(',').unwrap()].parse().unwrap();
        assert!((1..=12).contains(&routes), "seed {seed}: {routes} routes");
    }
}
