//! `simulate` with a crowd: tanks that wander over hills, 25 to the km², with collisions on.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use cgf_sim::text::Document;
use cgf_sim::{Scenario, Settings, Simulation};
use cgf_terrain::{CacheBudget, Terrain};

use crate::Plan;
use crate::figure::Runs;
use crate::figure::Target::{self, AtLeast, AtMost};
use crate::program::{Node, OURS, Program, thread_cpu_s};
use crate::traffic::socket;

/// How far a t72 goes on a litre, and how many it holds.
const T72_FUEL: (f64, f64) = (400.0, 1_200.0);

/// A scenario's ground, of the size for so many tanks.
pub fn ground(count: usize) -> String {
    let size_m = ((count as f64 / 25.0).sqrt() * 1e3).round();
    format!("seed = 7\n[terrain]\nkind = \"generated\"\nsize = {size_m}\n")
}

pub fn crowd(count: usize, more: &str) -> String {
    format!("[[crowd]]\nprefix = \"T\"\ntype = \"t72\"\ncount = {count}\n{more}\n")
}

pub fn wanderers(count: usize) -> String {
    ground(count) + &crowd(count, "behavior = \"wander\"")
}

pub struct Run {
    pub cpu_s: f64,
    pub peak_bytes: f64,
    pub pdus: f64,
}

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    let seconds = if plan.quick { 60 } else { 600 };
    let counts = plan
        .count
        .map_or(vec![25_000, 50_000, 500_000], |count| vec![count]);
    let mut costs = Vec::new();
    for &count in &counts {
        println!("simulate: a crowd of {count} for {seconds} s, start-up and terrain included");
        let entity_seconds = (count * seconds) as f64;
        let runs = Runs::of(|| Ok(simulate(count, seconds, "")?.0))?;
        let most = if count < 250_000 { 5.0 } else { 3.0 };
        let cost = |it: &Run| it.cpu_s * 1e6 / entity_seconds;
        costs.push(runs.show("µs of CPU per entity-second", AtMost(most), cost));
        let terrain = load(&ground(count))?.1;
        let name = "  baseline: stepping each tank at 10 Hz, and nothing else";
        Runs::of(|| Ok(stepping(&terrain, count)))?.show(name, Target::None, |it| *it);
        runs.show("PDUs per entity-second", Target::None, |it| {
            it.pdus / entity_seconds
        });
        if Some(&count) == counts.last() {
            footprint(count, &runs)?;
        }
    }
    if let [small, .., large] = costs[..] {
        let name = "cost per entity at 500,000 over that at 25,000";
        Runs(vec![large / small]).show(name, AtMost(1.5), |it| *it);
    }
    conditions(plan, counts[0], seconds)
}

/// Memory, and the time to start.
fn footprint(count: usize, runs: &Runs<Run>) -> anyhow::Result<()> {
    let (_sink, port) = socket()?;
    let mut cache_bytes = 0.0;
    let starts = Runs::of(|| {
        let start = std::time::Instant::now();
        let mut node = Node::start(&wanderers(count), port, "--set network.bundle=true")?;
        let ready_s = start.elapsed().as_secs_f64();
        cache_bytes = node.metric("cgf_terrain_cache_bytes")?;
        Ok((ready_s, node.program.cpu_s()?))
    })?;
    // In a smaller crowd, the program's own size counts for too much.
    let most = if count < 250_000 {
        Target::None
    } else {
        AtMost(1.3 * 1024.0)
    };
    let each = |it: &Run| (it.peak_bytes - cache_bytes) / count as f64;
    runs.show(
        "bytes an entity, at the peak, terrain cache apart",
        most,
        each,
    );
    starts.show(
        "seconds until `run` answers, terrain included",
        AtMost(5.0),
        |it| it.0,
    );
    starts.show("  of CPU", Target::None, |it| it.1);
    Ok(())
}

/// What shows that the crowd is as busy, and its ground as rough, as is claimed.
fn conditions(plan: &Plan, count: usize, seconds: usize) -> anyhow::Result<()> {
    println!("the conditions, with {count} tanks");
    let options = format!("--events events --truth truth --truth-period {seconds}s");
    let (_, program) = simulate(count, seconds, &options)?;
    let truth = program.read("truth")?;
    let rows = truth.lines().rev().take(count);
    let fuel = rows.filter_map(|row| row.rsplit(',').next()?.parse::<f64>().ok());
    let driven_m: f64 = fuel.map(|left| (T72_FUEL.1 - left) * T72_FUEL.0).sum();
    let once = |name: &str, target, value| Runs(vec![value]).show(name, target, |it| *it);
    once(
        "mean speed, m/s",
        AtLeast(5.0),
        driven_m / (count * seconds) as f64,
    );
    let collisions = program.read("events")?.matches("collided").count();
    once("`collided` events", AtLeast(1.0), collisions as f64);
    let name = "PDUs a second of a vehicle that drives straight at 10 m/s";
    once(name, Target::None, cruising_rate(&ground(count))?);
    if let Some(file) = &plan.terrain {
        let ground = format!("[terrain]\nfile = {}\n", toml::Value::from(file.as_str()));
        once(
            "  baseline: the same on the terrain file",
            Target::None,
            cruising_rate(&ground)?,
        );
    }
    Ok(())
}

fn simulate(count: usize, seconds: usize, options: &str) -> anyhow::Result<(Run, Program)> {
    simulate_scenario(&wanderers(count), seconds, options)
}

pub fn simulate_scenario(
    scenario: &str,
    seconds: usize,
    options: &str,
) -> anyhow::Result<(Run, Program)> {
    simulate_build(OURS, scenario, seconds, options)
}

pub fn simulate_build(
    build: &str,
    scenario: &str,
    seconds: usize,
    options: &str,
) -> anyhow::Result<(Run, Program)> {
    let arguments = format!("simulate s.toml --json --duration {seconds}s {options}");
    let mut program = Program::start_build(build, scenario, &arguments)?;
    let mut peak_bytes = 0.0;
    while let Some(bytes) = program.peak_bytes() {
        peak_bytes = bytes;
        std::thread::sleep(Duration::from_millis(10));
    }
    // Until it is waited for, the system still tells its time.
    let cpu_s = program.cpu_s()?;
    ensure!(program.child.wait()?.success(), "`simulate` failed");
    let status: serde_json::Value = serde_json::from_str(&program.read("output")?)?;
    let run = Run {
        cpu_s,
        peak_bytes,
        pdus: status["pdus_out"].as_f64().context("no pdus_out")?,
    };
    Ok((run, program))
}

fn load(text: &str) -> anyhow::Result<(Scenario, Terrain)> {
    let scenario = Scenario::parse(&Document::decode("bench", text.as_bytes())?)?;
    let terrain = scenario.terrain(Path::new(""), CacheBudget::Bytes(1 << 30))?;
    Ok((scenario, terrain))
}

/// Microseconds per entity-second to move each tank, put it on the ground and make its position
/// geocentric, ten times a second, with no collisions, drivers or PDUs.
fn stepping(terrain: &Terrain, count: usize) -> f64 {
    let (mut random, size_m) = (fastrand::Rng::with_seed(7), terrain.arena().size_m()[0]);
    let mut tanks: Vec<_> = (0..count)
        .map(|_| [size_m, size_m, 6.0].map(|most| most * random.f64()))
        .collect();
    // As in a crowd, neighbours on the ground are neighbours in memory.
    tanks.sort_by_key(|tank| terrain.patch_number([tank[0], tank[1]]));
    let mut second = || {
        for _ in 0..10 {
            for [x, y, heading] in &mut tanks {
                (*x, *y) = (*x + heading.sin(), *y + heading.cos());
                black_box(terrain.arena().to_geocentric([
                    *x,
                    *y,
                    terrain.ground([*x, *y]).alt_m(),
                ]));
            }
        }
        thread_cpu_s()
    };
    // The first second loads the patches.
    let times = [(); 3].map(|()| second());
    (times[2] - times[0]) * 1e6 / (2.0 * count as f64)
}

/// The PDUs a second of vehicles that no slope slows, while they move.
fn cruising_rate(ground: &str) -> anyhow::Result<f64> {
    let probe = "[[type]]\nname = \"probe\"\nlike = \"t72\"\ntop_speed = 400\nmax_slope = 80\nacceleration = 1e9\n";
    let (scenario, terrain) = load(&format!(
        "{ground}{probe}[[crowd]]\nprefix = \"P\"\ntype = \"probe\"\ncount = 500\n"
    ))?;
    let mut settings = Settings::default();
    settings.truth_period = Some(Duration::from_secs(1));
    let mut simulation = Simulation::new(scenario, terrain, settings)?;
    (1..=500).for_each(|number| simulation.handle_command(number, &format!("speed P{number} 10")));
    while !simulation.advance(Duration::from_secs(300)) {}
    // The first seconds have the announcements. Bytes 36 to 48 of an Entity State are its velocity.
    let mut pdus = 0.0;
    while let Some((time, pdu)) = simulation.poll_datagram() {
        pdus += f64::from(
            time.as_secs() >= 10 && pdu[2] == 1 && pdu[36..48].iter().any(|byte| byte & 0x7F != 0),
        );
    }
    let samples = std::iter::from_fn(|| simulation.poll_sample());
    Ok(pdus
        / samples
            .filter(|sample| sample.time > 10.0 && sample.speed > 0.0)
            .count() as f64)
}
