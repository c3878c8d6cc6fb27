//! `run` with a crowd, bundled, heard by a listener that counts.

use std::collections::HashMap;
use std::net::UdpSocket;
use std::time::{Duration, Instant};

use cgf_pdu::{Frames, Pdu};

use crate::Plan;
use crate::crowd::wanderers;
use crate::figure::Target::{self, AtLeast, AtMost};
use crate::figure::{quantile, show};
use crate::program::Node;
use crate::traffic::{socket, stamp_now};

#[derive(Default)]
struct Heard {
    pdus: f64,
    /// Those that came within an update period of the instant that they are stamped with.
    timely: f64,
    entities: usize,
    gap_max_s: f64,
}

struct Run {
    heard: Heard,
    /// Exercise seconds to a real one.
    pace: f64,
    core: f64,
    replies_ms: Vec<f64>,
    /// The highest stage of overload.
    overload: f64,
}

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    let count = plan.count.unwrap_or(500_000);
    let span = Duration::from_secs(if plan.quick { 20 } else { 60 });
    println!("run: a crowd of {count}, bundled, for {span:?} from its first reply");
    let runs = plan.runs(|| run(count, span))?;
    runs.show("exercise seconds to a real one", AtLeast(0.995), |it| {
        it.pace
    });
    runs.show("% of a core", Target::None, |it| it.core * 100.0);
    runs.show("stage of overload", AtMost(0.0), |it| it.overload);
    runs.show("PDUs a second", Target::None, |it| {
        it.heard.pdus / span.as_secs_f64()
    });
    runs.show("entities heard", AtLeast(count as f64), |it| {
        it.heard.entities as f64
    });
    runs.show("% of updates within one period", AtLeast(99.0), |it| {
        100.0 * it.heard.timely / it.heard.pdus
    });
    runs.show("longest silence of any entity, s", AtMost(5.5), |it| {
        it.heard.gap_max_s
    });
    let reply_ms = |fraction| move |it: &Run| quantile(&mut it.replies_ms.clone(), fraction);
    runs.show("console reply, median, ms", Target::None, reply_ms(0.5));
    runs.show("console reply, slowest, ms", AtMost(50.0), reply_ms(1.0));
    Ok(())
}

/// A small crowd in single datagrams, with no client.
pub fn measure_singles(plan: &Plan) -> anyhow::Result<()> {
    let count = plan.count.unwrap_or(4_000);
    let span = Duration::from_secs(if plan.quick { 20 } else { 60 });
    println!("run: a crowd of {count}, in single datagrams, for {span:?}");
    let (ours, release) = plan.beside_release(|build| {
        let (listener, port) = socket()?;
        let node = Node::start_build(build, &wanderers(count), port, "")?;
        let cpu_s = node.program.cpu_s()?;
        let heard = listen(&listener, span);
        Ok((
            (node.program.cpu_s()? - cpu_s) * 1e6 / (count as f64 * span.as_secs_f64()),
            heard,
        ))
    })?;
    let cost = ours.show("µs of CPU per entity-second", Target::None, |it| it.0);
    ours.show(
        "% of updates within one period",
        AtLeast(99.0),
        |(_, it)| 100.0 * it.timely / it.pdus,
    );
    if let Some(release) = release {
        let base = release.show("  baseline: the release", Target::None, |it| it.0);
        show("CPU over the release's", AtMost(0.5), cost / base);
    }
    let (_sink, port) = socket()?;
    let mut node = Node::start(&wanderers(count), port, "--paused")?;
    let (start, cpu_s) = (Instant::now(), node.program.cpu_s()?);
    node.ask("step 2m")?;
    let busy = (node.program.cpu_s()? - cpu_s) / start.elapsed().as_secs_f64();
    show(
        "% of a core that a `step` uses",
        AtLeast(80.0),
        100.0 * busy,
    );
    Ok(())
}

fn run(count: usize, span: Duration) -> anyhow::Result<Run> {
    let (listener, port) = socket()?;
    let mut node = Node::start(&wanderers(count), port, "--set network.bundle=true")?;
    let (start, time_s, cpu_s) = (Instant::now(), node.count("time")?, node.program.cpu_s()?);
    let listening = std::thread::spawn(move || listen(&listener, span));
    let (mut replies_ms, mut overload) = (Vec::new(), 0.0_f64);
    while start.elapsed() < span {
        let asked = Instant::now();
        match replies_ms.len() % 2 {
            0 => overload = overload.max(node.count("overload")?),
            _ => drop(node.ask("show T1")?),
        }
        replies_ms.push(asked.elapsed().as_secs_f64() * 1e3);
        std::thread::sleep(Duration::from_millis(47));
    }
    Ok(Run {
        pace: (node.count("time")? - time_s) / start.elapsed().as_secs_f64(),
        core: (node.program.cpu_s()? - cpu_s) / start.elapsed().as_secs_f64(),
        heard: listening.join().expect("the listener does not panic"),
        replies_ms,
        overload,
    })
}

fn listen(socket: &UdpSocket, span: Duration) -> Heard {
    let (mut heard, mut last_s) = (Heard::default(), HashMap::with_capacity(1 << 18));
    let (start, mut buffer) = (Instant::now(), [0; 2_048]);
    while start.elapsed() < span {
        let length = socket.recv(&mut buffer).unwrap_or(0);
        let (now, now_s) = (stamp_now(), start.elapsed().as_secs_f64());
        for frame in Frames::new(&buffer[..length]).flatten() {
            if let Ok(Pdu::EntityState(state)) = frame.decode() {
                heard.pdus += 1.0;
                heard.timely += f64::from(now.micros_since(frame.header.timestamp) <= 100_000);
                let before_s = last_s.insert(state.id, now_s).unwrap_or(0.0);
                heard.gap_max_s = heard.gap_max_s.max(now_s - before_s);
            }
        }
    }
    let silences = last_s.values().map(|time_s| span.as_secs_f64() - time_s);
    Heard {
        entities: last_s.len(),
        gap_max_s: silences.fold(heard.gap_max_s, f64::max),
        ..heard
    }
}
