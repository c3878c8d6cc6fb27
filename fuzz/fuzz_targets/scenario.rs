//! Any bytes as a scenario, which is run if it is sound: `cargo fuzz run -s none scenario`.
//!
//! Seed it with `scenarios/`.

#![no_main]

use std::path::Path;
use std::time::Duration;

use cgf_sim::text::Document;
use cgf_sim::{Scenario, Settings, Simulation};
use cgf_terrain::CacheBudget;

fn start(bytes: &[u8]) -> Option<Simulation> {
    let document = Document::decode("fuzz", bytes).ok()?;
    let scenario = Scenario::parse(&document).ok()?;
    // A large crowd is sound, and only slow.
    let counts = document.text().split("count").skip(1);
    let digits = |rest: &str| rest.chars().take(12).filter(char::is_ascii_digit).count();
    if counts.map(digits).any(|digits| digits > 2) {
        return None;
    }
    let terrain = scenario.terrain(Path::new("/nonexistent"), CacheBudget::default());
    let started = terrain.and_then(|it| Simulation::new(scenario, it, Settings::default()));
    started.map_err(|error| document.locate(&error)).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(mut simulation) = start(bytes) {
        simulation.advance(Duration::from_secs(5));
    }
});
