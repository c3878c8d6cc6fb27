//! `simulate` with `scenarios/brigades.toml`, and with half of it at the same density.

use crate::Plan;
use crate::figure::Runs;
use crate::figure::Target::{self, AtLeast, AtMost};
use crate::program::Program;

const SCENARIO: &str = include_str!("../../../scenarios/brigades.toml");
const SECONDS: f64 = 300.0;

struct Run {
    cpu_s: f64,
    fired: f64,
    destroyed: f64,
}

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    // The file has eight lines of brigades, in pairs.
    let tables: Vec<_> = SCENARIO.split_inclusive("[[unit]]").collect();
    let half = tables[..5].concat();
    let mut costs = Vec::new();
    for (name, scenario) in [
        ("half of", half.trim_end_matches("[[unit]]")),
        ("all of", SCENARIO),
    ] {
        println!(
            "simulate: {name} scenarios/brigades.toml for {SECONDS} s, start-up and terrain included"
        );
        let runs = match plan.quick {
            true => Runs(vec![simulate(scenario)?]),
            false => Runs::of(|| simulate(scenario))?,
        };
        costs.push(runs.show("seconds of CPU", Target::None, |it| it.cpu_s));
        runs.show(
            "times as fast as real time, on one core",
            AtLeast(1.0),
            |it| SECONDS / it.cpu_s,
        );
        runs.show("shots", Target::None, |it| it.fired);
        runs.show("entities destroyed", Target::None, |it| it.destroyed);
    }
    Runs(vec![costs[1] / costs[0]]).show("cost of twice the entities", AtMost(2.3), |it| *it);
    Ok(())
}

fn simulate(scenario: &str) -> anyhow::Result<Run> {
    let arguments = format!("simulate s.toml --duration {SECONDS}s --events e.jsonl");
    let mut program = Program::start(scenario, &arguments)?;
    let cpu_s = program.finish()?;
    let events = program.read("e.jsonl")?;
    let count = |kind: &str| events.matches(&format!("\"event\":\"{kind}\"")).count() as f64;
    Ok(Run {
        cpu_s,
        fired: count("fired"),
        destroyed: count("destroyed"),
    })
}
