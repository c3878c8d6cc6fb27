//! Who wins, and whether a mission tells the truth about it.

use super::{Ground, Layout};
use crate::runs::population;

/// Has two equal companies attack each other from both ends of the same grounds, and gives the part of
/// the fights in which the first expertise loses fewer tanks. A draw counts as a half.
fn wins(expertise: [&str; 2], grounds: usize) -> f64 {
    let fight = |seed: u64, [ours, theirs]: [&'static str; 2]| {
        let mut layout = Layout::new(seed, Ground::Generated);
        for (name, along_m) in [("Blue", -2_000.0), ("Red", 2_000.0)] {
            let level = expertise[usize::from(name == theirs)];
            layout.add(
                name,
                "t72-company",
                [along_m, 0.0],
                &format!("expertise = '{level}'"),
            );
            layout.task(&format!("{name} attack {{}}"), [-along_m, 0.0]);
        }
        let run = layout.run(1_800.0, 1_800)?;
        Some(0.5 + f64::from(run.losses(theirs).cmp(&run.losses(ours)) as i8) / 2.0)
    };
    let both = |seed| Some(fight(seed, ["Blue", "Red"])? + fight(seed, ["Red", "Blue"])?);
    (1..).filter_map(both).take(grounds).sum::<f64>() / (2 * grounds) as f64
}

#[test]
fn high_expertise_beats_low() {
    let grounds = population(8, 50);
    let share = wins(["high", "low"], grounds);
    println!(
        "high expertise wins {share:.2} of {} fights against low",
        2 * grounds
    );
    assert!(share >= if grounds < 50 { 0.6 } else { 0.75 }, "{share}");
}

#[test]
fn every_mission_ends_and_none_reports_a_false_success() {
    const UNITS: [&str; 6] = [
        "m1a1-platoon",
        "t72-platoon",
        "t72-company",
        "m2a2-platoon",
        "bmp2-platoon",
        "us-squad",
    ];
    const MISSIONS: [&str; 4] = ["attack", "attack", "support", "defend"];
    let (mut fights, mut successes, mut faults) = (0, 0, Vec::new());
    for seed in 1..=population(12, 520) as u64 {
        let mut layout = Layout::new(seed, Ground::Generated);
        let [blue, red] = [(); 2].map(|()| UNITS[layout.random.usize(..UNITS.len())]);
        let mission = MISSIONS[layout.random.usize(..MISSIONS.len())];
        let expertise = ["low", "average", "high"][layout.random.usize(..3)];
        let start = [if blue == "us-squad" { -700.0 } else { -3_000.0 }, 0.0];
        layout.add("Blue", blue, start, &format!("expertise = '{expertise}'"));
        layout.add("Red", red, [0.0, 0.0], "roe = 'free'");
        let objective = if mission == "defend" {
            start
        } else {
            [0.0, 0.0]
        };
        layout.task(&format!("Blue {mission} {{}}"), objective);
        layout.task(
            if mission == "defend" {
                "Red attack {}"
            } else {
                "Red occupy {}"
            },
            if mission == "defend" {
                start
            } else {
                [0.0, 0.0]
            },
        );
        let Some(run) = layout.run(7_800.0, 30) else {
            continue;
        };
        fights += 1;
        let Some(end) = run.end_of("Blue") else {
            faults.push(format!(
                "{seed}: {mission} by {blue} against {red} never ends"
            ));
            continue;
        };
        if end["event"] == "completed" && mission != "support" {
            successes += 1;
            let mut enemies = run
                .lives("Red")
                .filter_map(|life| life.get(run.index_of(end) + 1));
            if enemies.any(|fix| layout.distance_m(fix, objective) < 150.0) {
                faults.push(format!(
                    "{seed}: {mission} by {blue} succeeds with {red} on the spot"
                ));
            }
        }
    }
    println!(
        "{fights} fights, {successes} successes, {} faults",
        faults.len()
    );
    assert!(faults.is_empty() && successes > 0, "{faults:#?}");
}
