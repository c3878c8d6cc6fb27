//! Whole runs with random orders, bad datagrams, overload and restores, and what must hold in all.
//!
//! `CGF_TEST_SEEDS=100..200` runs those seeds. A failure names its seed, which repeats it, and keeps
//! its journal.

mod checks;
mod theatres;
mod trial;

use std::collections::BTreeSet;

use theatres::{AIR_AND_SEA, ALL, ARMS, CONSOLE, GROUND, OF_THE_PROGRAM, STAFFS, Theatre};
use trial::Trial;

/// These may have no end of their own, and orders may be queued behind them.
const ENDLESS: &[&str] = &[
    "wander", "traffic", "follow", "cap", "airway", "sea_lane", "observe", "screen", "ambush",
    "defend", "support",
];

#[test]
fn nothing_that_chance_can_do_breaks_an_invariant() {
    try_seeds(&GROUND, "0..4");
}

#[test]
fn nothing_that_chance_can_do_to_a_chain_of_command_breaks_an_invariant() {
    try_seeds(&STAFFS, "0..2");
}

#[test]
fn nothing_that_chance_can_do_to_combined_arms_breaks_an_invariant() {
    try_seeds(&ARMS, "0..2");
}

#[test]
fn nothing_that_chance_can_do_in_the_air_and_at_sea_breaks_an_invariant() {
    try_seeds(&AIR_AND_SEA, "0..2");
}

#[test]
fn nothing_that_chance_can_do_at_the_console_breaks_an_invariant() {
    try_seeds(&CONSOLE, "0..2");
}

#[test]
fn a_member_that_keeps_running_into_a_river_bank_tries_another_way() {
    try_seed(&STAFFS, 261);
}

#[test]
fn every_command_of_the_table_is_given_by_chance_and_can_be_accepted() {
    let mut missing: BTreeSet<_> = cgf_sim::keywords(None).into_iter().collect();
    missing.retain(|name| !OF_THE_PROGRAM.contains(name));
    // Most commands are accepted only by some entities, so it may take several seeds.
    for (seed, theatre) in (0..50).zip(ALL.into_iter().cycle()) {
        if missing.is_empty() {
            break;
        }
        let mut trial = Trial::new(seed, theatre);
        for _ in 0..10 {
            for pattern in theatre.commands {
                let verbs = pattern
                    .split(' ')
                    .take(1 + usize::from(pattern.starts_with("then")));
                let is_new = verbs.clone().any(|verb| missing.contains(verb));
                if is_new && trial.command(pattern) {
                    verbs.for_each(|verb| _ = missing.remove(verb));
                }
            }
        }
    }
    assert!(missing.is_empty(), "add {missing:?} to a theatre");
}

fn try_seeds(theatre: &'static Theatre, seeds: &str) {
    let seeds = std::env::var("CGF_TEST_SEEDS").unwrap_or(seeds.into());
    let (first, end) = seeds.split_once("..").expect("a range such as 0..4");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        try_seed(theatre, seed);
    }
}

fn try_seed(theatre: &'static Theatre, seed: u64) {
    println!("seed {seed}");
    let mut trial = Trial::new(seed, theatre);
    for _ in 0..theatre.steps {
        trial.disturb();
        trial.run(0.5);
    }
    trial.check_replay();
    trial.rig.simulation.start_journal();
    finish_orders(&mut trial);
}

/// No order may be locked: each must end, once nothing disturbs the run any more.
fn finish_orders(trial: &mut Trial) {
    trial.command("unbreak");
    trial.command("resume");
    for _ in 0..3 * 3_600 / 20 {
        if trial.open.is_empty() {
            return;
        }
        for (list, key) in [("units", "mission"), ("list local", "behavior")] {
            for row in trial.rig.ask(list).as_array().unwrap() {
                if ENDLESS.iter().any(|endless| row[key] == *endless) {
                    trial.command(&format!("halt {}", row["name"].as_str().unwrap()));
                }
            }
        }
        trial.run(20.0);
    }
    if let Some(line) = trial.open.values().next().cloned() {
        let order = line.trim_start_matches("as friendly ");
        let name = order.trim_start_matches("then ").split(' ').nth(1).unwrap();
        let shown = trial.rig.ask(&format!("show {name}"));
        let near = trial
            .rig
            .ask(&format!("near {},{} 400", shown["x"], shown["y"]));
        panic!(
            "no end in three hours: {:?}\n{shown}\namong {near}",
            trial.open
        );
    }
}
