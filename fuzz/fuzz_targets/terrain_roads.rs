//! Any bytes as a road network whose checksums are right: `cargo fuzz run -s none terrain_roads`.

#![no_main]

use cgf_terrain::{CacheBudget, Mobility, RoadRequest, RoadUser, Terrain};

/// A sound file, whose network is replaced.
const FILE: &[u8] = include_bytes!("../../terrain/tests/fixtures/format-2.cgft");

libfuzzer_sys::fuzz_target!(|changes: &[u8]| {
    let word = |at: usize| u32::from_le_bytes(*FILE[at..].first_chunk().unwrap()) as usize;
    let start = 16 + word(8);
    let end = start + word(start - 8);
    // Each three bytes of input set one byte of the sound record, so that most inputs get far.
    let mut record = lz4_flex::decompress_size_prepended(&FILE[start..end]).unwrap();
    for &[low, high, value] in changes.as_chunks().0 {
        let at = usize::from(u16::from_le_bytes([low, high])) % record.len();
        record[at] = value;
    }
    let sized = |bytes: &[u8]| {
        [bytes.len() as u32, crc32fast::hash(bytes)]
            .map(u32::to_le_bytes)
            .concat()
    };
    let roads = lz4_flex::compress_prepend_size(&record);
    let directory = [&FILE[16..start - 8], &sized(&roads)].concat();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        [
            &FILE[..8],
            &sized(&directory),
            &directory,
            &roads,
            &FILE[end..],
        ]
        .concat(),
    )
    .unwrap();

    if let Ok(terrain) = Terrain::open(file.path(), CacheBudget::default()) {
        let user = RoadUser::new(Mobility::new(7.3, 2.4, 0.5));
        terrain.road_behind([800.0, 400.0], [1.0, 0.0], 2000.0, &user);
        terrain.random_road_place([[0.0; 2], [1000.0; 2]], &user, 0.5);
        let _ = terrain.road_route(&RoadRequest::new([150.0, 400.0], [850.0, 400.0], user));
    }
});
