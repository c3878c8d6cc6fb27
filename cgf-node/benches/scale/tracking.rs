//! Tracking a million moving entities.

use std::time::{Duration, Instant};

use crate::Plan;
use crate::figure::Target::{self, AtLeast, AtMost};
use crate::figure::{Runs, show};
use crate::program::Node;
use crate::traffic::{Fleet, socket};

const TRACKS: usize = 1_000_000;
const PDUS_A_SECOND: usize = 200_000;
/// As many as fit in 1,400 bytes.
const BUNDLE: usize = 9;

struct Run {
    rate: f64,
    lost: f64,
    tracks: f64,
    bytes: f64,
    core: f64,
}

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    let seconds = if plan.quick { 15 } else { 60 };
    println!("run: tracking {TRACKS} moving entities, bundled, for {seconds} s");
    let fleet = Fleet::new(TRACKS)?;
    let runs = Runs::of(|| run("", &fleet, PDUS_A_SECOND, seconds))?;
    runs.show("PDUs a second", Target::None, |it| it.rate);
    runs.show("PDUs lost", AtMost(0.0), |it| it.lost);
    runs.show("tracks", AtLeast(TRACKS as f64), |it| it.tracks);
    runs.show(
        "bytes a track, at the peak, above an empty node",
        AtMost(500.0),
        |it| it.bytes,
    );
    runs.show("% of a core", Target::None, |it| it.core * 100.0);
    Ok(())
}

fn run(scenario: &str, fleet: &Fleet, rate: usize, seconds: usize) -> anyhow::Result<Run> {
    let (sender, port) = socket()?;
    let mut node = Node::start(scenario, port, "")?;
    let (empty_bytes, cpu_s) = (node.program.peak_bytes(), node.program.cpu_s()?);
    let (start, total) = (Instant::now(), seconds * rate);
    let mut datagram = Vec::new();
    for first in (0..total).step_by(BUNDLE) {
        let time_s = first as f64 / rate as f64;
        if time_s > start.elapsed().as_secs_f64() {
            std::thread::sleep(Duration::from_millis(1));
        }
        datagram.clear();
        (first..total.min(first + BUNDLE)).for_each(|nth| fleet.report(nth, time_s, &mut datagram));
        sender.send_to(&datagram, ("127.0.0.1", node.port))?;
    }
    let elapsed_s = start.elapsed().as_secs_f64();
    std::thread::sleep(Duration::from_secs(1));
    let grown = node.program.peak_bytes().zip(empty_bytes);
    Ok(Run {
        rate: total as f64 / elapsed_s,
        lost: total as f64 - node.count("pdus_in")?,
        tracks: node.count("remote_entities")?,
        bytes: grown.map_or(f64::NAN, |(peak, empty)| peak - empty) / TRACKS as f64,
        core: (node.program.cpu_s()? - cpu_s) / elapsed_s,
    })
}

/// What tanks in two corners pay for the enemies between them, which are all out of range.
pub fn measure_far(plan: &Plan) -> anyhow::Result<()> {
    let (count, seconds) = (
        plan.count.unwrap_or(200_000),
        if plan.quick { 10 } else { 30 },
    );
    println!(
        "run: 16 tanks in two corners, and remote enemies out of their range, for {seconds} s"
    );
    let core = |tracks: usize, tanks: usize| {
        let fleet = Fleet::new(tracks)?;
        let corners = [("A", 0), ("B", 119_000)].map(|(prefix, m)| {
            let area = format!("area = ['{m},{m}', '{0},{0}']", m + 1_000);
            format!(
                "[[crowd]]\nprefix = '{prefix}'\ntype = 'm1a1'\ncount = {}\n{area}\n",
                tanks / 2
            )
        });
        let scenario =
            "[terrain]\ncenter = '50N,11.5E'\nsize = 120000\n".to_owned() + &corners.concat();
        let name = format!("% of a core with {tracks} enemies and {tanks} tanks");
        let runs = plan.runs(|| run(&scenario, &fleet, tracks / 5, seconds))?;
        anyhow::Ok(runs.show(&name, Target::None, |it| it.core * 100.0))
    };
    let (few, many, alone) = (core(count / 10, 16)?, core(count, 16)?, core(count, 0)?);
    show(
        "the cost of ten times the enemies",
        AtMost(13.0),
        many / few,
    );
    show(
        "the cost over that of only tracking them",
        Target::None,
        many / alone,
    );
    Ok(())
}
