//! Tracking a million moving entities.

use std::time::{Duration, Instant};

use crate::Plan;
use crate::figure::Runs;
use crate::figure::Target::{self, AtLeast, AtMost};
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
    let runs = Runs::of(|| run(&fleet, seconds))?;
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

fn run(fleet: &Fleet, seconds: usize) -> anyhow::Result<Run> {
    let (sender, port) = socket()?;
    let mut node = Node::start("", port, "")?;
    let (empty_bytes, cpu_s) = (node.program.peak_bytes(), node.program.cpu_s()?);
    let (start, total) = (Instant::now(), seconds * PDUS_A_SECOND);
    let mut datagram = Vec::new();
    for first in (0..total).step_by(BUNDLE) {
        let time_s = first as f64 / PDUS_A_SECOND as f64;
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
