//! How much faster a batch is on two cores than on one, in wall time: `cargo bench --bench batch`.
//!
//! The baseline is two separate processes with half of the runs each: what the machine itself gives.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::ensure;

const SCENARIO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenarios/crowd.toml");
const BATCH: &str = "--duration 5m --seeds 16";
const ROUNDS: usize = 5;

/// The seconds until batches with these options, started together, have all ended.
fn wall_s(batches: &[&str]) -> anyhow::Result<f64> {
    let start = Instant::now();
    let spawn = |options: &&str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cgf-node"));
        command.args(["batch", SCENARIO]).args(BATCH.split(' '));
        command
            .args(options.split(' '))
            .stdout(Stdio::null())
            .spawn()
    };
    for child in batches.iter().map(spawn).collect::<Vec<_>>() {
        ensure!(child?.wait()?.success(), "a batch failed");
    }
    Ok(start.elapsed().as_secs_f64())
}

fn main() -> anyhow::Result<()> {
    let ways: [(&str, &[&str]); 3] = [
        ("one job", &["--jobs 1"]),
        ("two jobs", &["--jobs 2"]),
        (
            "baseline, two processes",
            &["--jobs 1 --shard 1/2", "--jobs 1 --shard 2/2"],
        ),
    ];
    let mut times = ways.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for (times, (_, batches)) in times.iter_mut().zip(ways) {
            times.push(wall_s(batches)?);
        }
    }
    times
        .iter_mut()
        .for_each(|times| times.sort_by(f64::total_cmp));
    println!("batch scenarios/crowd.toml {BATCH}");
    for (each, (name, _)) in times.iter().zip(ways) {
        let median = each[ROUNDS / 2];
        let speed = times[0][ROUNDS / 2] / median;
        println!("{name}: {median:.2} s, {speed:.2} times as fast as one (median of {each:.2?})");
    }
    Ok(())
}
