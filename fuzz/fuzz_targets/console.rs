//! Any lines as commands to a node, and as datagrams: `cargo fuzz run -s none console`.
//!
//! Seed it with the commands in `docs/console.md`. The entities `A` and `B` exist.

#![no_main]

use std::path::Path;
use std::time::Duration;

use cgf_sim::{Scenario, Settings, Simulation};
use cgf_terrain::CacheBudget;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let scenario = Scenario::default();
    let terrain = scenario.terrain(Path::new(""), CacheBudget::default());
    let mut simulation = Simulation::new(scenario, terrain.unwrap(), Settings::default()).unwrap();
    simulation.handle_command(0, "create A m1a1 100,100");
    simulation.handle_command(0, "create B t72 100,200 force opposing");
    for (ticket, line) in (1..).zip(bytes.split(|&byte| byte == b'\n')) {
        match str::from_utf8(line) {
            Ok(line) => simulation.handle_command(ticket, line),
            Err(_) => simulation.handle_datagram("fuzz", line),
        }
        simulation.advance(simulation.link_time() + Duration::from_secs(1));
    }
});
