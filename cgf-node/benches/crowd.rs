//! The CPU time that the built program takes to `simulate` a crowd.
//!
//! `cargo bench --bench crowd -- [COUNT] [TERRAIN.cgft]`. A terrain file is only used to compare
//! its hilliness with that of the generated ground.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, ensure};
use cgf_sim::text::Document;
use cgf_sim::{Scenario, Settings, Simulation};
use cgf_terrain::{CacheBudget, Terrain};
use rustix::time::{ClockId, clock_gettime};

const SECONDS: f64 = 600.0;
const RUNS: usize = 3;
/// How far a t72 goes on a litre, and how many it holds.
const T72_FUEL: (f64, f64) = (400.0, 1_200.0);

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args()
        .skip(1)
        .filter(|a| a != "--bench")
        .collect();
    let count: usize = arguments
        .first()
        .map_or(Ok(50_000), |count| count.parse())?;
    let size_m = ((count as f64 / 25.0).sqrt() * 1e3).round();
    let ground = format!("seed = 7\n[terrain]\nkind = \"generated\"\nsize = {size_m}\n");
    let crowd = format!(
        "[[crowd]]\nprefix = \"T\"\ntype = \"t72\"\ncount = {count}\nbehavior = \"wander\"\n"
    );
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("s.toml"), format!("{ground}{crowd}"))?;

    let entity_seconds = count as f64 * SECONDS;
    let runs = (0..RUNS).map(|_| simulate(folder.path()));
    let mut runs: Vec<_> = runs.collect::<Result<_, _>>()?;
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let micros: Vec<_> = runs
        .iter()
        .map(|run| run.0 * 1e6 / entity_seconds)
        .collect();
    println!("{count} tanks for {SECONDS} s on {size_m} m a side of generated terrain");
    println!(
        "simulate: {:.2} µs of CPU per entity-second (median of {micros:.2?})",
        micros[RUNS / 2]
    );
    println!(
        "baseline, a bare loop that steps each tank at 10 Hz: {:.2} µs",
        stepping(&load(&ground)?.1, count)
    );

    let truth = fs::read_to_string(folder.path().join("truth.csv"))?;
    let fuel = truth
        .lines()
        .rev()
        .take(count)
        .filter_map(|row| row.rsplit(',').next()?.parse::<f64>().ok());
    let driven_m: f64 = fuel.map(|left| (T72_FUEL.1 - left) * T72_FUEL.0).sum();
    let collisions = fs::read_to_string(folder.path().join("events.jsonl"))?
        .matches("collided")
        .count();
    println!(
        "mean speed {:.1} m/s, {collisions} collision events",
        driven_m / entity_seconds
    );
    println!("{:.3} PDUs per entity-second", runs[0].1 / entity_seconds);
    println!(
        "straight on at 10 m/s: {:.3} PDUs a second",
        cruising_rate(&ground)?
    );
    if let Some(file) = arguments.get(1) {
        let ground = format!("[terrain]\nfile = {}\n", toml::Value::from(file.as_str()));
        println!("the same on {file}: {:.3}", cruising_rate(&ground)?);
    }
    Ok(())
}

/// The CPU seconds of one run, start-up and terrain included, and the PDUs that it encoded.
fn simulate(folder: &Path) -> anyhow::Result<(f64, f64)> {
    let before = children_cpu_s()?;
    let line = format!(
        "simulate s.toml --json --duration {SECONDS}s --events events.jsonl --truth truth.csv"
    );
    let mut command = Command::new(env!("CARGO_BIN_EXE_cgf-node"));
    command
        .args(line.split(' '))
        .arg(format!("--truth-period={SECONDS}s"));
    let output = command.current_dir(folder).output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let status: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    Ok((
        children_cpu_s()? - before,
        status["pdus_out"].as_f64().context("no pdus_out")?,
    ))
}

/// `cutime` plus `cstime`, the 16th and 17th fields in proc_pid_stat(5).
fn children_cpu_s() -> anyhow::Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
    let ticks: Result<f64, _> = fields.skip(13).take(2).map(str::parse::<f64>).sum();
    Ok(ticks? / rustix::param::clock_ticks_per_second() as f64)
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
        let time = clock_gettime(ClockId::ProcessCPUTime);
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    };
    // The first second loads the patches.
    let times = [(); 11].map(|()| second());
    (times[10] - times[0]) * 1e6 / (10.0 * count as f64)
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
