//! Any bytes as a source to import, or a grid: `cargo fuzz run -s none terrain_source`.
//!
//! Seed it with small sources of each format that lie around 50 N 11 E.

#![no_main]

use cgf_terrain::import::{Geoid, ImportOptions, import};
use cgf_terrain::{CacheBudget, Geodetic, Grid, Terrain};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        let _ = text
            .parse()
            .map(|grid: Grid| grid.path_length([0, 0], [3, 2]));
    }
    let folder = tempfile::tempdir().unwrap();
    let [source, output] = ["source", "out.cgft"].map(|name| folder.path().join(name));
    std::fs::write(&source, bytes).unwrap();
    let mut options = ImportOptions::default();
    options.bounds = Some([
        Geodetic::new(50.0, 11.0, 0.0),
        Geodetic::new(50.004, 11.006, 0.0),
    ]);
    options.geoid = Geoid::Constant(0.0);
    if import(&[source], &output, &options, |_| ()).is_ok() {
        let terrain = Terrain::open(&output, CacheBudget::default()).unwrap();
        assert!(!terrain.ground([200.0; 2]).closed);
    }
});
