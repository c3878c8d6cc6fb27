//! `soak --to --listen`, against relays with known faults.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::harness::{Finished, Folder, free_port};
use crate::soaking::failed;
use crate::wire::*;

/// Soaks a relay that turns each numbered datagram into those that it sends on.
fn through(options: &str, relay: impl Fn(usize, Vec<u8>) -> Vec<Vec<u8>> + Sync) -> Finished {
    let (folder, peer, port, done) = (
        Folder::new(),
        Peer::new(),
        free_port(),
        AtomicBool::new(false),
    );
    folder.write("in", convoy(4, 10));
    let line = format!(
        "soak in --json --speed 20 --to {} --listen 127.0.0.1:{port} {options}",
        peer.address()
    );
    let process = folder.spawn(folder.command(&words(&line)));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let waits = (0..1500).take_while(|_| !done.load(Ordering::Relaxed));
            for (number, datagram) in waits
                .filter_map(|_| peer.receive_within(Duration::from_millis(50)))
                .enumerate()
            {
                relay(number, datagram)
                    .iter()
                    .for_each(|datagram| peer.send(port, datagram));
            }
        });
        let result = process.finish();
        done.store(true, Ordering::Relaxed);
        result
    })
}

#[test]
fn a_faithful_relay_passes_even_if_it_repeats_itself() {
    let verdict = through("--max-latency 10s", |number, datagram| {
        vec![datagram; if number < 5 { 2 } else { 1 }]
    })
    .json();
    assert_eq!(
        [
            "pdus_sent",
            "pdus_received",
            "lost",
            "entities_seen",
            "states_added"
        ]
        .map(|key| &verdict[key]),
        [40, 45, 0, 4, 5]
    );
    assert_near(&verdict["position_error_max_m"], 0.0, 1e-6);
}

#[test]
fn loss_is_counted_against_its_limit() {
    let lossy = |number: usize, datagram| vec![datagram; usize::from(number % 10 != 3)];
    assert_eq!(
        failed(
            through("--max-latency 2s", lossy),
            "4 of 40 Entity States were lost"
        )["lost"],
        4
    );
    through("--max-latency 2s --max-loss 10%", lossy).ok();
    failed(through("", |_, _| Vec::new()), "is the relay listening");
}

#[test]
fn a_slow_relay_fails() {
    let slow = |number, datagram| {
        std::thread::sleep(Duration::from_millis(if number == 39 { 1100 } else { 0 }));
        vec![datagram]
    };
    let verdict = failed(through("--max-latency 1s", slow), "latency");
    assert!(verdict["latency_p99_ms"].as_f64().unwrap() >= 1100.0);
}

#[test]
fn a_relay_that_moves_entities_fails() {
    let shifted = |_, datagram: Vec<u8>| {
        let (header, mut state) = decode_state(&datagram);
        state.kinematics.position_m[2] += 3.0;
        vec![encode(header, cgf_pdu::Pdu::EntityState(state))]
    };
    let verdict = failed(through("--max-latency 10s", shifted), "error of 3.000 m");
    assert_eq!(verdict["lost"], 0);
}

#[test]
fn nothing_passes_by_hearing_itself() {
    let (folder, port) = (Folder::new(), free_port());
    folder.write("in", convoy(1, 1));
    failed(
        folder.run(&words(&format!(
            "soak in --json --to 127.0.0.1:{port} --listen {port}"
        ))),
        "all 1 Entity States were lost",
    );
}

#[test]
fn our_own_gateway_to_simnet_passes() {
    let (folder, [a, b]) = (Folder::new(), [free_port(), free_port()]);
    folder.write("in", convoy(4, 10));
    let line = format!(
        "gateway --duration 2m --set a.port={a} --set b.port={b} --set b.protocol=simnet --set simnet.origin=50N,11.5E"
    );
    let gateway = folder.spawn(folder.command(&words(&line)));
    wait_for_log(&gateway, "[b] sending");
    let line = format!(
        "soak in --json --speed 20 --max-latency 10s --to 127.0.0.1:{a} --listen {b} --origin 50N,11.5E"
    );
    let verdict = folder.run(&words(&line)).json();
    assert_eq!([&verdict["lost"], &verdict["entities_seen"]], [0, 4]);
    assert_near(&verdict["position_error_max_m"], 0.0, 0.001);
}
