//! `simulate` with `scenarios/brigades.toml`, or with more or less of it at the same density.

use crate::Plan;
use crate::figure::Target::{self, AtLeast, AtMost};
use crate::figure::{Runs, show};
use crate::program::Program;

const SCENARIO: &str = include_str!("../../../scenarios/brigades.toml");
const TANKS: usize = 20_064;
const SIDE_M: usize = 62_000;
const SECONDS: f64 = 300.0;

struct Run {
    cpu_s: f64,
    fired: f64,
    destroyed: f64,
}

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    println!("simulate: scenarios/brigades.toml for {SECONDS} s, start-up and terrain included");
    let scenario = brigades(plan.count.unwrap_or(TANKS));
    let (ours, release) = plan.beside_release(|build| simulate(build, &scenario))?;
    let report = |name: &str, runs: &Runs<Run>| {
        let cpu_s = runs.show(&format!("{name}: seconds of CPU"), Target::None, |it| {
            it.cpu_s
        });
        let fired = runs.show("  shots", Target::None, |it| it.fired);
        runs.show("  entities destroyed", Target::None, |it| it.destroyed);
        [cpu_s, fired]
    };
    let [cpu_s, fired] = report("this build", &ours);
    show("times as fast as real time", AtLeast(1.0), SECONDS / cpu_s);
    if let Some([base_s, base_fired]) = release.map(|runs| report("baseline: the release", &runs)) {
        show("CPU over the release's", AtMost(0.333), cpu_s / base_s);
        show("shots over the release's", AtLeast(1.0), fired / base_fired);
    }
    Ok(())
}

/// The shipped scenario, with as many pairs of lines as make about so many tanks.
pub fn brigades(tanks: usize) -> String {
    let mut scenario: toml::Table = SCENARIO.parse().expect("the shipped scenario is TOML");
    let lines = scenario["unit"].as_array().expect("it has units").clone();
    let count = (tanks * lines.len()).div_ceil(2 * TANKS);
    let copies = (2 * count).div_ceil(lines.len());
    // Copies of the whole stand in squares, row by row.
    let columns = (copies - 1).isqrt() + 1;
    let line = |nth: usize| {
        let (mut line, copy) = (lines[nth % lines.len()].clone(), nth / lines.len());
        let text = |key| line[key].as_str().expect("it is text").to_owned();
        let (name, at) = (text("name"), text("at"));
        let at: Vec<usize> = at.split(',').flat_map(str::parse).collect();
        if copy > 0 {
            line["name"] = format!("{name}{}", char::from(b'a' + copy as u8)).into();
        }
        line["at"] = format!(
            "{},{}",
            at[0] + copy % columns * SIDE_M,
            at[1] + copy / columns * SIDE_M
        )
        .into();
        line
    };
    scenario["unit"] = (0..2 * count).map(line).collect::<Vec<_>>().into();
    scenario["terrain"]["size"] = ((columns * SIDE_M) as i64).into();
    scenario.to_string()
}

fn simulate(build: &str, scenario: &str) -> anyhow::Result<Run> {
    let arguments = format!("simulate s.toml --duration {SECONDS}s --events e.jsonl");
    let mut program = Program::start_build(build, scenario, &arguments)?;
    let cpu_s = program.finish()?;
    let events = program.read("e.jsonl")?;
    let count = |kind: &str| events.matches(&format!("\"event\":\"{kind}\"")).count() as f64;
    Ok(Run {
        cpu_s,
        fired: count("fired"),
        destroyed: count("destroyed"),
    })
}
