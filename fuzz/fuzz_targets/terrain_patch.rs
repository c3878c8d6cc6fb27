//! Any bytes as the features of a patch whose checksums are right: `cargo fuzz run -s none terrain_patch`.

#![no_main]

use cgf_terrain::{CacheBudget, Mobility, RouteRequest, Terrain};

const DESCRIPTION: &str = r#"{"arena":{"center_lat_deg":50,"center_lon_deg":11,"size_m":[120,120]},
    "sources":[],"credits":[],"geoid":"none","voids_filled":0,"features":{}}"#;
/// The posts and the geoid's corners.
const HEIGHT_BYTES: usize = 4 * (17 * 17 + 4);

libfuzzer_sys::fuzz_target!(|features: &[u8]| {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let patch = lz4_flex::compress_prepend_size(&[&[0; HEIGHT_BYTES], features].concat());
    let entry = words(&[patch.len() as u32, crc32fast::hash(&patch), 0, 0, 0]);
    let directory = [
        words(&[DESCRIPTION.len() as u32]),
        DESCRIPTION.into(),
        entry,
    ]
    .concat();
    let header = words(&[1, directory.len() as u32, crc32fast::hash(&directory)]);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [b"CGFT".into(), header, directory, patch].concat()).unwrap();

    let terrain = Terrain::open(file.path(), CacheBudget::default()).unwrap();
    assert!(terrain.ground([1.0; 2]).z_m.is_finite());
    terrain.obstruction([0.0, 0.0, 2.0], [110.0, 90.0, 2.0]);
    terrain.has_roads();
    terrain.nearest_tree([50.0; 2], 100.0);
    let _ = terrain.route(RouteRequest::new(
        [9.0; 2],
        [110.0, 90.0],
        Mobility::new(7.9, 3.7, 0.6),
    ));
});
