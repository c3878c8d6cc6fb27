//! The cache, and terrain files sound and damaged.

use std::fs;

use cgf_terrain::{BarrierKind, CacheBudget, Terrain};

use crate::harness::{arena, assert_drivable, generated, random_point, request};

#[test]
fn results_are_the_same_from_a_seed_or_its_file_at_any_budget() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ground.cgft");
    let roomy = generated(4000.0, 5);
    roomy.save(&path, |_, _| ()).unwrap();
    for budget in [
        CacheBudget::Patches(16),
        CacheBudget::Bytes(100_000),
        CacheBudget::Bytes(0),
    ] {
        let tight = Terrain::open(&path, budget).unwrap();
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let at = random_point(&roomy, &mut random);
            tight.fetch_region(at);
            assert_eq!(tight.ground(at), roomy.ground(at));
            assert_eq!(tight.blocked_by(at, 30.0), roomy.blocked_by(at, 30.0));
            let stats = tight.cache_stats();
            assert!(match budget {
                CacheBudget::Bytes(bytes) => stats.bytes <= bytes || stats.patches == 1,
                _ => stats.patches <= 16,
            });
        }
        assert!(tight.cache_stats().evictions > 100);
    }
}

#[test]
fn the_least_recently_used_patch_goes_first() {
    let terrain = Terrain::generated(arena(4000.0), 1, CacheBudget::Patches(3));
    let is_miss = |column: &u8| {
        let before = terrain.cache_stats().misses;
        terrain.ground([f64::from(*column) * 500.0 + 9.0, 9.0]);
        terrain.cache_stats().misses > before
    };
    let missed: Vec<u8> = [0, 1, 2, 0, 3, 2, 1, 2, 3, 0, 2, 1]
        .into_iter()
        .filter(is_miss)
        .collect();
    assert_eq!(missed, [0, 1, 2, 3, 1, 0, 1]);
}

#[test]
fn a_region_is_the_nine_patches_around_a_point() {
    let terrain = generated(4000.0, 1);
    terrain.fetch_region([1250.0, 1250.0]);
    terrain.ground([501.0, 1999.0]);
    assert_eq!(terrain.cache_stats().misses, 9);
}

#[test]
fn a_damaged_patch_is_reported_once_and_closed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ground.cgft");
    generated(2500.0, 5).save(&path, |_, _| ()).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&path, &bytes).unwrap();

    let terrain = Terrain::open(&path, CacheBudget::Patches(4)).unwrap();
    assert!(terrain.ground([2200.0, 2200.0]).closed && !terrain.ground([1900.0, 2200.0]).closed);
    assert_eq!(
        terrain.blocked_by([1999.0, 2200.0], 2.0),
        Some(BarrierKind::Closed)
    );
    let around = request([1900.0, 2400.0], [2400.0, 1900.0]);
    assert_drivable(&terrain, &around, &terrain.route(around.clone()).unwrap());
    assert_eq!(
        terrain
            .route(request([1900.0, 2400.0], [2250.0, 2250.0]))
            .unwrap_err()
            .code(),
        "goal_blocked"
    );
    assert_eq!(
        terrain
            .take_damage()
            .iter()
            .map(|report| report.number)
            .collect::<Vec<_>>(),
        [24]
    );
    assert!(terrain.take_damage().is_empty());
}

#[test]
fn a_file_that_cannot_be_used_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ground.cgft");
    generated(1000.0, 5).save(&path, |_, _| ()).unwrap();
    let sound = fs::read(&path).unwrap();
    let changed = |at: usize| [&sound[..at], &[9], &sound[at + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "not a terrain database"),
        (changed(4), "version 9"),
        (changed(11), "directory"),
        (changed(40), "directory"),
        (sound[..sound.len() - 1].to_vec(), "cut short"),
    ] {
        fs::write(&path, bytes).unwrap();
        let message = Terrain::open(&path, CacheBudget::default())
            .err()
            .unwrap()
            .to_string();
        assert!(
            message.contains("ground.cgft") && message.contains(cause),
            "{message}"
        );
    }
}
