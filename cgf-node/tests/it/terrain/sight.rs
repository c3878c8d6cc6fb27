//! Sight lines, against a reference that tries every 10 cm and every wall.

use cgf_terrain::{Arena, Blocker, CacheBudget, Feature, Geodetic, Surface, Terrain};

use super::sources::*;
use crate::harness::Folder;

/// Upright sheets: the two ends of each, and its height.
fn sheets(ground: &Terrain) -> Vec<([f64; 2], [f64; 2], f64)> {
    let mut sheets = Vec::new();
    ground.features(
        [[0.0; 2], ground.arena().size_m()],
        |feature| match *feature {
            Feature::Building {
                ref rings,
                height_m,
                ..
            } => {
                sheets.extend(rings.iter().flat_map(|ring| {
                    (0..ring.len()).map(move |n| (ring[n], ring[(n + 1) % ring.len()], height_m))
                }));
            }
            Feature::Treeline {
                ref line, height_m, ..
            } => sheets.extend(line.windows(2).map(|pair| (pair[0], pair[1], height_m))),
            Feature::Tree {
                at: [x, y],
                height_m,
                ..
            } => sheets.extend([
                ([x - 3.0, y], [x + 3.0, y], height_m),
                ([x, y - 3.0], [x, y + 3.0], height_m),
            ]),
            _ => {}
        },
    );
    sheets
}

fn assert_agrees(ground: &Terrain, pairs: usize) {
    let (sheets, mut random) = (sheets(ground), fastrand::Rng::with_seed(8));
    let (mut wrong, mut clear, mut blockers) = (0, 0, Vec::new());
    for _ in 0..pairs {
        let a = ground.arena().size_m().map(|side_m| side_m * random.f64());
        let reach_m = 3000.0 * random.f64();
        let b = ground
            .arena()
            .clamp(a.map(|at| at + (random.f64() * 2.0 - 1.0) * reach_m));
        let [from, to] = [a, b].map(|at @ [x, y]| {
            [
                x,
                y,
                ground.ground(at).z_m + 2.0 + 30.0 * random.f64().powi(3),
            ]
        });
        // The reference follows a straight line in space, so the earth's curve is in the coordinates.
        let [start, end] = [from, to].map(|point| ground.arena().to_geocentric(point).0);
        let above = |t: f64| {
            let ([x, y, z], _) = ground
                .arena()
                .from_geocentric([0, 1, 2].map(|n| start[n] + (end[n] - start[n]) * t))
                .unwrap();
            let under = ground.ground([x, y]);
            (z - under.z_m, under.surface)
        };
        let cross = |p: [f64; 2], q: [f64; 2], r: [f64; 2]| {
            (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
        };
        let is_walled = sheets.iter().any(|&(p, q, height_m)| {
            let (near, far) = (cross(p, q, a), cross(p, q, b));
            near * far < 0.0
                && cross(a, b, p) * cross(a, b, q) < 0.0
                && above(near / (near - far)).0 < height_m
        });
        let steps = ((b[0] - a[0]).hypot(b[1] - a[1]) * 10.0) as u32 + 1;
        let mut wooded = 0;
        let is_seen = !is_walled
            && (0..steps)
                .map(|step| above(f64::from(step) / f64::from(steps)))
                .all(|(height_m, surface)| {
                    wooded += u32::from(surface == Surface::Woods && height_m < 20.0);
                    height_m > 0.0 && wooded <= 300
                });
        let found = ground.obstruction(from, to);
        assert_eq!(
            [
                ground.is_visible(from, to),
                ground.is_visible(to, from),
                ground.obstruction(to, from).is_none()
            ],
            [found.is_none(); 3]
        );
        wrong += usize::from(is_seen != found.is_none());
        clear += usize::from(is_seen);
        blockers.extend(found.map(|found| found.blocker));
    }
    println!("{wrong} of {pairs} differ; {clear} are clear");
    assert!(wrong * 1000 <= pairs && clear > pairs / 10);
    assert!(
        [Blocker::Ground, Blocker::Building, Blocker::Woods]
            .iter()
            .all(|blocker| blockers.contains(blocker))
    );
}

fn arena(side_m: f64) -> Arena {
    Arena::from_origin(Geodetic::new(50.0, 11.5, 0.0), [side_m; 2]).unwrap()
}

#[test]
fn sight_lines_on_generated_ground_agree_with_brute_force() {
    assert_agrees(
        &Terrain::generated(arena(3000.0), 4, CacheBudget::default()),
        3000,
    );
}

#[test]
#[ignore = "needs the third-party data"]
fn sight_lines_on_bayreuth_agree_with_brute_force() {
    let folder = Folder::new();
    bayreuth(&folder, "north-bayreuth.osm.pbf");
    assert_agrees(
        &open(&folder),
        if std::env::var_os("CGF_TEST_FULL").is_some() {
            50_000
        } else {
            5000
        },
    );
}

#[test]
fn the_horizon_is_as_far_as_geometry_says() {
    // Each eye at 2 m sees the root of 2 times 2 m times the earth's radius: 5,048 m.
    let plain = Terrain::flat(arena(30_000.0), 0.0, CacheBudget::default());
    assert!(plain.is_visible([100.0, 500.0, 2.0], [10_150.0, 500.0, 2.0]));
    assert!(!plain.is_visible([100.0, 500.0, 2.0], [10_250.0, 500.0, 2.0]));
    let area = plain.visible_area([15_000.0, 15_000.0, 2.0], 2.0, 14_000.0, 200.0);
    assert!((area.area_m2() / (std::f64::consts::PI * 10_096.0 * 10_096.0) - 1.0).abs() < 0.01);
    assert!(
        area.contains([15_000.0, 24_000.0])
            && !area.contains([26_000.0, 15_000.0])
            && !area.contains([-1e4, 0.0])
    );
}
