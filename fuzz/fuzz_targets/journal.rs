//! Any bytes after a journal's sound start, as they are and as records with the right checksums:
//! `cargo fuzz run -s none journal`.

#![no_main]

use std::path::Path;
use std::time::Duration;

use cgf_sim::{Journal, Played, Scenario, Settings, Simulation};
use cgf_terrain::CacheBudget;

fn play(journal: &[u8], simulation: &mut Simulation) {
    let Ok((mut journal, _)) = Journal::open(journal) else {
        return;
    };
    // A `step` in it can be of any length.
    for _ in 0..50 {
        let played = journal.play(simulation, Duration::from_secs(60));
        if matches!(played, Err(_) | Ok(Played::All | Played::Cut)) {
            return;
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let scenario = Scenario::default();
    let terrain = scenario.terrain(Path::new("."), CacheBudget::Patches(16));
    let mut simulation = Simulation::new(scenario, terrain.unwrap(), Settings::default()).unwrap();
    simulation.handle_command(0, "create A m1a1 100,100");
    simulation.start_journal();
    let start = simulation.poll_journal();
    simulation.stop_journal();

    play(bytes, &mut simulation);
    play(&[&start, bytes].concat(), &mut simulation);
    let mut sealed = start;
    // MessagePack never starts a value with this byte.
    for record in bytes.split(|byte| *byte == 0xC1) {
        let length = record.len() as u32;
        let frame = [length, !length, crc32fast::hash(record)].map(u32::to_le_bytes);
        sealed.extend(frame.as_flattened().iter().chain(record));
    }
    play(&sealed, &mut simulation);
});
