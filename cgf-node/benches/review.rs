//! How fast a review goes to a moment in Chromium, and how much memory it needs:
//! `cargo bench --bench review`. It needs Chromium and `npm ci`.
//!
//! The baseline is the same exercise for a sixth of the time.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

const SCENARIO: &str = "terrain = { size = 6500 }\n\
    crowd = [{ prefix = 'T', type = 't72', count = 1000, behavior = 'wander' }]";
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/seeking.js");
const MOMENTS: f64 = 23.0;

fn program(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cgf-node"));
    command.args(line.split(' ')).current_dir(folder);
    command
}

/// Each time in a file of true states with each entity's place then, in a shuffled order.
fn moments(truth: &str) -> anyhow::Result<String> {
    let mut moments = BTreeMap::<&str, BTreeMap<&str, [f64; 2]>>::new();
    for row in truth.lines().skip(1) {
        let cells = Vec::from_iter(row.split(','));
        let place = [cells[2].parse()?, cells[3].parse()?];
        moments.entry(cells[0]).or_default().insert(cells[1], place);
    }
    // At time 0 a large crowd has not all been announced.
    moments.remove("0");
    let mut moments = Vec::from_iter(moments);
    fastrand::Rng::with_seed(1).shuffle(&mut moments);
    Ok(serde_json::to_string(&moments)?)
}

/// The processor time and the peak memory of a process.
fn usage(pid: u32) -> anyhow::Result<String> {
    let [status, schedule] =
        ["status", "schedstat"].map(|it| fs::read_to_string(format!("/proc/{pid}/{it}")));
    let number = |text: &str| text.split_whitespace().next()?.parse::<f64>().ok();
    let peak_kib = status?
        .split_once("VmHWM:")
        .and_then(|(_, rest)| number(rest));
    let (peak_kib, cpu_ns) = peak_kib
        .zip(number(&schedule?))
        .context("cannot read /proc")?;
    Ok(format!(
        "read in {:.1} s of CPU; peak memory {:.1} MiB",
        cpu_ns / 1e9,
        peak_kib / 1_024.0
    ))
}

fn measure(folder: &Path, minutes: u32) -> anyhow::Result<()> {
    // The moments fall between the review's own samples.
    let period_s = (f64::from(minutes) * 60.0 / MOMENTS).floor() - 0.3;
    let line = format!(
        "simulate s.toml --duration {minutes}m --record r.pcap --truth t.csv --truth-period {period_s}s"
    );
    ensure!(
        program(folder, &line)
            .stdout(Stdio::null())
            .status()?
            .success()
    );
    let truth = folder.join("moments.json");
    fs::write(&truth, moments(&fs::read_to_string(folder.join("t.csv"))?)?)?;

    let line = "review r.pcap --scenario s.toml --duration 10m --set view.listen=0";
    let mut review = program(folder, line).stdout(Stdio::piped()).spawn()?;
    let output = BufReader::new(review.stdout.take().context("no output")?);
    let browse = || {
        let first = output
            .lines()
            .next()
            .context("the review did not start")??;
        let mut node = Command::new("node");
        let run = node
            .args([SCRIPT, first.trim_start_matches("review: ")])
            .arg(&truth)
            .output()?;
        ensure!(
            run.status.success(),
            "{}",
            String::from_utf8_lossy(&run.stderr)
        );
        Ok(format!(
            "{}; {}",
            String::from_utf8_lossy(&run.stdout).trim(),
            usage(review.id())?
        ))
    };
    let figures = browse();
    review.kill()?;
    review.wait()?;
    let megabytes = fs::metadata(folder.join("r.pcap"))?.len() / 1_000_000;
    println!(
        "{minutes} minutes of 1,000 tanks, {megabytes} MB: {}",
        figures?
    );
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("s.toml"), SCENARIO)?;
    [10, 60]
        .into_iter()
        .try_for_each(|minutes| measure(folder.path(), minutes))
}
