//! One PDU to a datagram, beside loops that do nothing but the system call.
//!
//! A rate is PDUs to a second of CPU, with work always waiting, so that no wake-up counts.

use std::net::UdpSocket;
use std::time::Duration;

use anyhow::ensure;
use rustix::process::Signal;

use crate::Plan;
use crate::crowd::crowd;
use crate::figure::Runs;
use crate::figure::Target::{self, AtLeast};
use crate::program::{Node, thread_cpu_s};
use crate::traffic::{Fleet, socket};

/// A burst fits in a socket's buffer even where the system allows only 4 MiB.
const BURST: usize = 8_000;
const BURSTS: usize = 25;

pub fn measure(_: &Plan) -> anyhow::Result<()> {
    type Rates = fn() -> anyhow::Result<[f64; 2]>;
    println!("run: single PDUs, in thousands to a second of CPU");
    for (name, rates) in [("sending", sending as Rates), ("receiving", receiving)] {
        let runs = Runs::of(rates)?;
        runs.show(name, Target::None, |it| it[0] / 1e3);
        runs.show("  baseline: a bare socket loop", Target::None, |it| {
            it[1] / 1e3
        });
        runs.show("  % of the baseline", AtLeast(70.0), |it| {
            100.0 * it[0] / it[1]
        });
    }
    Ok(())
}

/// Takes all that waits, and says how many datagrams that was.
fn drain(socket: &UdpSocket) -> usize {
    let mut buffer = [0; 2_048];
    std::iter::from_fn(|| socket.recv_from(&mut buffer).ok()).count()
}

/// The node's rate and the bare one, into a socket that is emptied a hundred times a second.
fn sending() -> anyhow::Result<[f64; 2]> {
    let ((sink, port), (sender, _)) = (socket()?, socket()?);
    sink.set_nonblocking(true)?;
    let mut node = Node::start(&crowd(10_000, ""), port, "--set update.heartbeat=100ms")?;
    let (pdus, cpu_s) = (node.count("pdus_out")?, node.program.cpu_s()?);
    for _ in 0..200 {
        std::thread::sleep(Duration::from_millis(10));
        drain(&sink);
    }
    let ours = (node.count("pdus_out")? - pdus) / (node.program.cpu_s()? - cpu_s);
    drop(node);

    let (to, mut bare_s) = (sink.local_addr()?, 0.0);
    for _ in 0..200 {
        drain(&sink);
        let start_s = thread_cpu_s();
        for _ in 0..1_000 {
            sender.send_to(&[0; 192], to)?;
        }
        bare_s += thread_cpu_s() - start_s;
    }
    Ok([ours, 200_000.0 / bare_s])
}

/// The node's rate and the bare one. The node is stopped while each burst is sent to it.
fn receiving() -> anyhow::Result<[f64; 2]> {
    let ((bare, bare_port), (sender, port)) = (socket()?, socket()?);
    bare.set_nonblocking(true)?;
    let (fleet, mut node) = (Fleet::new(1_000)?, Node::start("", port, "")?);
    let send = |burst: usize, port: u16| {
        (burst * BURST..(burst + 1) * BURST).try_for_each(|nth| {
            let mut datagram = Vec::new();
            fleet.report(nth, nth as f64 / 1e5, &mut datagram);
            sender.send_to(&datagram, ("127.0.0.1", port)).map(drop)
        })
    };
    let (cpu_s, mut bare_s, mut drained) = (node.program.cpu_s()?, 0.0, 0);
    for burst in 0..BURSTS {
        node.program.signal(Signal::STOP)?;
        send(burst, node.port)?;
        node.program.signal(Signal::CONT)?;
        std::thread::sleep(Duration::from_millis(40));

        send(burst, bare_port)?;
        // Like the node, it does not run where the datagrams were written.
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let start_s = thread_cpu_s();
                drained += drain(&bare);
                bare_s += thread_cpu_s() - start_s;
            });
        });
    }
    let cpu_s = node.program.cpu_s()? - cpu_s;
    ensure!(node.count("stale")? == 0.0, "the node refused some states");
    Ok([node.count("pdus_in")? / cpu_s, drained as f64 / bare_s])
}
