//! What another simulator's detonations do. Each trial has targets of its own, which are far enough
//! from the others to take no part in them.

use std::ops::RangeInclusive;

use super::packing::{Burst, SITE, State};
use super::{Exercise, entity, id_of};
use crate::harness::Folder;

const TARGETS: usize = 30;
const NONE: RangeInclusive<usize> = 0..=0;
const FEW: RangeInclusive<usize> = 0..=TARGETS / 3;
const SOME: RangeInclusive<usize> = TARGETS / 6..=TARGETS;
const MOST: RangeInclusive<usize> = TARGETS / 2..=TARGETS;

const SHELL: &str = "2.9.225.2.14";
const ENTITY_IMPACT: u8 = 1;
const GROUND_IMPACT: u8 = 3;

/// One burst for each target of a type, and how many of the targets it should harm.
#[derive(Clone, Debug)]
struct Trial {
    target: &'static str,
    burst: Burst<'static>,
    names_target: bool,
    /// East of the target, and above its foot.
    off_m: [f64; 2],
    harmed: RangeInclusive<usize>,
}

fn hit(munition: &'static str, target: &'static str, harmed: RangeInclusive<usize>) -> Trial {
    Trial {
        target,
        burst: Burst {
            munition,
            warhead: 0,
            quantity: 1,
            result: ENTITY_IMPACT,
            status: 0,
        },
        names_target: true,
        off_m: [0.0, 1.0],
        harmed,
    }
}

/// A round into the ground, 5 m from a rifleman.
fn beside(munition: &'static str, harmed: RangeInclusive<usize>) -> Trial {
    let trial = hit(munition, "rifleman-us", harmed);
    trial.with(|it| {
        (it.names_target, it.off_m, it.burst.result) = (false, [5.0, 0.0], GROUND_IMPACT)
    })
}

impl Trial {
    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }
}

/// Starts a paused node, and sends it the trials' bursts. The sender's ground is `sunk_m` below ours.
fn shell<'a>(folder: &'a Folder, trials: &[Trial], sunk_m: f64) -> Exercise<'a> {
    let place = |trial: usize, nth: usize| [nth, trial].map(|it| 500.0 + 400.0 * it as f64);
    let all = || (0..trials.len()).flat_map(|trial| (0..TARGETS).map(move |nth| (trial, nth)));
    let table = |(trial, nth): (usize, usize)| {
        let name = format!("T{trial}-{nth}");
        entity(
            &name,
            trials[trial].target,
            place(trial, nth),
            "roe = 'hold'",
        )
    };
    let exercise = Exercise::start(folder, &all().map(table).collect::<String>(), "--paused");
    let shooter = State::opposing(1, "1.1.222.1.2.1", exercise.at([50.0, 500.0], -sunk_m));
    let mut pdus = vec![shooter.pdu()];
    for (trial, (nth, target)) in all()
        .map(|it| it.0)
        .zip(exercise.locals().iter().enumerate())
    {
        let (trial, [x, y]) = (&trials[trial], place(trial, nth % TARGETS));
        let up_m = target["alt"].as_f64().unwrap() - exercise.ground_m + trial.off_m[1];
        let at = exercise.at([x + trial.off_m[0], y], up_m - sunk_m);
        let named = if trial.names_target {
            id_of(target)
        } else {
            [0; 3]
        };
        pdus.push(trial.burst.pdu(nth as u16 + 1, named, at));
    }
    exercise.send(&pdus);
    exercise
}

fn harmed(exercise: &Exercise) -> Vec<usize> {
    let count =
        |targets: &[serde_json::Value]| targets.iter().filter(|it| it["damage"] != "none").count();
    exercise.locals().chunks_exact(TARGETS).map(count).collect()
}

#[track_caller]
fn judge(trials: &[Trial], sunk_m: f64) {
    let folder = Folder::new();
    let exercise = shell(&folder, trials, sunk_m);
    exercise.node.ask("step 100ms");
    let counts = harmed(&exercise);
    let wrong = trials.iter().zip(&counts);
    let wrong: Vec<_> = wrong
        .filter(|(trial, count)| !trial.harmed.contains(count))
        .collect();
    assert!(
        wrong.is_empty() && counts.len() == trials.len(),
        "{wrong:#?}"
    );
}

#[test]
fn bullets_have_no_blast_and_do_not_stop_a_tank() {
    let trials = [
        beside(SHELL, MOST),
        beside("2.9.225.2.19", NONE),
        beside("2.9.225.2.20", NONE),
        hit("2.9.225.2.19", "t72", NONE),
        hit("2.2.222.2.30", "t72", NONE),
        hit("2.2.71.2.3", "t72", NONE),
        hit("2.1.225.2.2", "ah64", FEW),
    ];
    judge(&trials, 0.0);
}

#[test]
fn other_countries_tank_rounds_mines_bombs_and_mortars_do_their_work() {
    let burst_of_five = |trial: &mut Trial| trial.burst.quantity = 5;
    let trials = [
        hit("2.2.224.2.2", "t72", MOST),
        hit("2.2.71.2.11", "t72", MOST),
        hit("2.2.225.3.8", "t72", MOST),
        hit("2.8.222.2.30", "t72", MOST),
        beside("2.8.222.2.30", MOST),
        beside("2.8.222.2.7", SOME),
        hit("2.1.222.2.3", "m2a2", 3..=TARGETS).with(burst_of_five),
        hit("2.2.222.2.4.2", "m2a2", MOST),
    ];
    judge(&trials, 0.0);
}

#[test]
fn flares_smoke_and_practice_rounds_harm_nobody() {
    let flare = |target, status, up_m| {
        beside("8.2.225.2.1", NONE).with(|it| {
            (it.target, it.off_m) = (target, [0.0, up_m]);
            (it.burst.result, it.burst.status) = (5, status);
        })
    };
    let mut trials = vec![
        beside(SHELL, MOST).with(|it| it.burst.warhead = 1000),
        flare("rifleman-us", 0x10, 10.0),
        flare("rifleman-us", 0, 2.0),
        flare("ah64", 0x10, -10.0),
        beside(SHELL, NONE).with(|it| it.burst.status = 0x10),
        beside("0.0.0", NONE).with(|it| it.off_m[0] = 8.0),
        beside("2.9.222.2.36", NONE),
    ];
    for warhead in [2000, 2015, 3000, 4000, 4001, 4002, 5000] {
        trials
            .push(beside(SHELL, NONE).with(|it| (it.burst.warhead, it.off_m[0]) = (warhead, 8.0)));
    }
    judge(&trials, 0.0);
}

#[test]
fn a_burst_is_put_on_our_ground_when_the_senders_ground_is_elsewhere() {
    let result = |result| {
        beside(SHELL, MOST).with(|it| (it.burst.result, it.names_target) = (result, result == 2))
    };
    let mut trials = [2, 3, 4, 5, 11, 12, 13, 14, 15, 16, 24]
        .map(result)
        .to_vec();
    trials.push(beside(SHELL, NONE).with(|it| (it.burst.result, it.off_m[1]) = (25, 200.0)));
    for sunk_m in [47.0, -47.0] {
        judge(&trials, sunk_m);
    }
}

#[test]
fn a_missile_that_failed_does_not_harm_its_target() {
    let missile = |result, harmed| {
        hit("2.1.222.1.20", "ah64", harmed)
            .with(|it| (it.burst.result, it.off_m[0]) = (result, 5.0))
    };
    let failures = [6, 31, 32, 33].map(|result| missile(result, NONE));
    judge(&[&failures[..], &[missile(2, SOME)]].concat(), 0.0);
}

#[test]
fn a_long_burst_does_more_than_one_round() {
    let ball = |quantity, harmed| {
        hit("2.8.225.2.2.5", "hmmwv", harmed).with(|it| it.burst.quantity = quantity)
    };
    judge(&[ball(1, 0..=5), ball(100, 24..=TARGETS)], 0.0);
}

#[test]
fn a_frozen_entity_takes_its_damage_only_when_the_exercise_runs_again() {
    let folder = Folder::new();
    let exercise = shell(&folder, &[beside(SHELL, MOST)], 0.0);
    assert_eq!(harmed(&exercise), [0]);
    exercise.node.ask("step 100ms");
    assert!(MOST.contains(&harmed(&exercise)[0]));
}

#[test]
fn doctor_names_an_unknown_munition_and_the_line_that_it_gives_settles_it() {
    const STRANGE: &str = "2.2.153.2.77.0.0";
    let (folder, trials) = (Folder::new(), [hit(STRANGE, "t72", NONE)]);
    let exercise = shell(&folder, &trials, 0.0);
    exercise.node.ask("step 100ms");
    assert!(harmed(&exercise)[0] < TARGETS / 2);
    let advice = exercise.node.ctl("--json doctor").stdout;
    for phrase in ["unknown_munition", "2.2.153.2.77", "also = ["] {
        assert!(advice.contains(phrase), "{advice}");
    }

    let folder = Folder::new();
    let tables = "[[munition]]\nname = '120mm'\nalso = ['2.2.153.2.77']\n".to_owned()
        + &entity("T", "truck", [900.0, 900.0], "");
    let exercise = Exercise::start(&folder, &tables, "");
    assert_eq!(
        exercise.node.ask(&format!("munition {STRANGE}"))["counts_as"],
        "120mm"
    );
    exercise.send(&[trials[0]
        .burst
        .pdu(1, exercise.id("T"), exercise.at([900.0, 900.0], 1.0))]);
    assert_eq!(exercise.node.ask("show T")["damage"], "destroyed");
    let advice = exercise.node.ctl("--json doctor").stdout;
    assert!(
        !advice.contains("unknown_munition") && !advice.contains(&format!("{SITE}:1:1")),
        "{advice}"
    );
}
