//! Any bytes as a checkpoint, and as the state inside a sound one: `cargo fuzz run -s none checkpoint`.
//!
//! Seed it with checkpoints of scenarios on flat ground, unpacked: `tail -c +25 FILE | lz4 -d`.

#![no_main]

use std::io::Write;
use std::path::Path;

use cgf_sim::{Saved, Simulation};
use cgf_terrain::CacheBudget;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Saved::decode(bytes);

    let mut packer = lz4_flex::frame::FrameEncoder::new(Vec::new());
    packer.write_all(bytes).unwrap();
    let packed = packer.finish().unwrap();
    let length = (packed.len() as u64).to_le_bytes();
    let body = [&1_u32.to_le_bytes()[..], &length, &packed].concat();
    let checksum = crc32fast::hash(&body).to_le_bytes();
    let Ok(saved) = Saved::decode(&[&b"CGFCHKP\n"[..], &checksum, &body].concat()) else {
        return;
    };
    let cache = CacheBudget::Patches(16);
    if let Ok(terrain) = saved.scenario().terrain(Path::new("/nonexistent"), cache) {
        let _ = Simulation::restore(saved, terrain);
    }
});
