//! The network in terrain files. `tests/fixtures/README.md` says how the fixtures were made.

use std::path::{Path, PathBuf};

use cgf_terrain::{BarrierKind, CacheBudget, RoadFlow, RoadRequest, Terrain};

use super::{assert_sound, car, tank, truck, whole};
use crate::harness::generated;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

fn open(path: &Path) -> Terrain {
    Terrain::open(path, CacheBudget::default()).unwrap()
}

#[test]
fn a_file_of_format_1_keeps_its_fingerprint_and_gets_a_network() {
    let terrain = open(&fixture("format-1.cgft"));
    assert_eq!(
        (terrain.file_format(), terrain.fingerprint()),
        (Some(1), 0xc342_afaa_f660_4ec9)
    );
    // It has no tunnel, so the way leads round by the north, over the line between two patches.
    let route = terrain
        .road_route(&RoadRequest::new([150.0, 400.0], [850.0, 400.0], tank()))
        .unwrap();
    assert!((route.length_m - 1300.0).abs() < 2.0, "{}", route.length_m);
    assert_sound(&terrain, &route.points, &tank());
}

#[test]
fn a_file_of_format_2_keeps_all_that_it_was_made_with() {
    let terrain = open(&fixture("format-2.cgft"));
    assert_eq!(
        (terrain.file_format(), terrain.fingerprint()),
        (Some(2), 0xac55_dcde_ce5f_6765)
    );
    let route = |from, to, user| {
        terrain
            .road_route(&RoadRequest::new(from, to, user))
            .unwrap()
    };
    let (west, east) = ([150.0, 400.0], [850.0, 400.0]);
    let direct = route(west, east, car());
    let middle = direct
        .points
        .iter()
        .find(|point| point.at[0] > 500.0)
        .unwrap();
    assert_eq!(
        (middle.level, middle.is_covered, middle.flow),
        (-1.0, true, RoadFlow::OneWay)
    );
    assert!((middle.speed_limit_mps - 50.0 / 3.6).abs() < 1e-3);
    let lengths_m = [direct, route(east, west, car()), route(west, east, tank())]
        .map(|route| route.length_m.round());
    assert_eq!(lengths_m, [700.0, 1300.0, 1300.0]);
    let kinds = [
        [500.0, 50.0],
        [100.0, 800.0],
        [900.0, 800.0],
        [200.0, 400.0],
    ]
    .map(|at| terrain.blocked_by(at, 1.0));
    assert_eq!(
        kinds,
        [
            Some(BarrierKind::Water),
            Some(BarrierKind::Wall),
            Some(BarrierKind::Cliff),
            None
        ]
    );
}

#[test]
fn saved_ground_gives_the_same_routes() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut random) = (folder.path().join("t.cgft"), fastrand::Rng::with_seed(1));
    for original in [
        generated(5000.0, 9),
        open(&fixture("format-1.cgft")),
        open(&fixture("format-2.cgft")),
    ] {
        original.save(&path, |_, _| ()).unwrap();
        let copy = open(&path);
        for _ in 0..20 {
            let mut place = || original.random_road_place(whole(&original), &truck(), random.f64());
            let [from, to] = [place(), place()].map(|place| place.unwrap().point.at);
            let request = RoadRequest::new(from, to, truck());
            assert_eq!(
                copy.road_route(&request).unwrap().points,
                original.road_route(&request).unwrap().points
            );
        }
    }
}

#[test]
fn a_damaged_network_is_refused_or_harmless() {
    let sound = std::fs::read(fixture("format-2.cgft")).unwrap();
    let word = |at: usize| u32::from_le_bytes(*sound[at..].first_chunk().unwrap()) as usize;
    let start = 16 + word(8);
    let end = start + word(start - 8);
    let folder = tempfile::tempdir().unwrap();
    let open = |bytes: &[u8]| {
        std::fs::write(folder.path().join("t.cgft"), bytes).unwrap();
        Terrain::open(&folder.path().join("t.cgft"), CacheBudget::default())
    };
    let mut flipped = sound.clone();
    flipped[start.midpoint(end)] ^= 1;
    assert!(
        open(&flipped)
            .err()
            .unwrap()
            .to_string()
            .contains("road network is damaged")
    );

    // Changes under correct checksums reach the checks of the record itself.
    let record = lz4_flex::decompress_size_prepended(&sound[start..end]).unwrap();
    let sized = |bytes: &[u8]| {
        [bytes.len() as u32, crc32fast::hash(bytes)]
            .map(u32::to_le_bytes)
            .concat()
    };
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1000 {
        let mut changed = record.clone();
        changed[random.usize(..record.len())] = random.u8(..);
        let roads = lz4_flex::compress_prepend_size(&changed);
        let directory = [&sound[16..start - 8], &sized(&roads)].concat();
        match open(
            &[
                &sound[..8],
                &sized(&directory),
                &directory,
                &roads,
                &sound[end..],
            ]
            .concat(),
        ) {
            Err(_) => refused += 1,
            Ok(terrain) => {
                let request = RoadRequest::new([150.0, 400.0], [850.0, 400.0], car());
                let points = terrain
                    .road_route(&request)
                    .map_or(Vec::new(), |route| route.points);
                assert!(
                    points
                        .iter()
                        .all(|point| terrain.arena().contains(point.at))
                );
                terrain.road_behind([800.0, 400.0], [1.0, 0.0], 2000.0, &tank());
                terrain.random_road_place(whole(&terrain), &car(), 0.5);
            }
        }
    }
    assert!((100..900).contains(&refused), "{refused}");
}
