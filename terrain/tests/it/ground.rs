//! Heights, facets, barriers and features, on generated terrain.

use std::collections::BTreeSet;

use cgf_terrain::{BarrierKind, Feature, Surface};
use glam::DVec2;

use crate::harness::{generated, random_point, yard};

#[test]
fn height_is_continuous_across_patch_edges() {
    let terrain = generated(3000.0, 1);
    for edge_m in [500.0, 1000.0, 2500.0] {
        for along_m in (0..3000).map(f64::from) {
            let step = |a, b| (terrain.ground(a).z_m - terrain.ground(b).z_m).abs();
            assert!(step([edge_m - 1e-6, along_m], [edge_m + 1e-6, along_m]) < 1e-5);
            assert!(step([along_m, edge_m - 1e-6], [along_m, edge_m + 1e-6]) < 1e-5);
        }
    }
    assert_eq!(terrain.ground([-5.0, 1e9]), terrain.ground([0.0, 3000.0]));
    assert!(terrain.ground([f64::NAN; 2]).z_m.is_finite());
}

#[test]
fn a_plane_holds_exactly_as_far_as_its_facet() {
    let terrain = generated(3000.0, 2);
    let mut centers = vec![DVec2::splat(700.0)];
    terrain.features([[0.0; 2], [3000.0; 2]], |feature| {
        if let Feature::Bridge { ends: [end, _], .. } = feature {
            centers.push(DVec2::new(end[0], end[1]));
        }
    });
    assert!(centers.len() > 2);
    let mut random = fastrand::Rng::with_seed(1);
    let (mut on_decks, mut changes) = (0, 0);
    for center in centers.iter().cycle().take(20_000) {
        let at = center + (DVec2::new(random.f64(), random.f64()) - 0.5) * 60.0;
        let direction = DVec2::from_angle(random.f64() * 7.0);
        let (ground, exit_m) = (
            terrain.ground(at.into()),
            terrain.facet_exit_m(at.into(), direction.into()),
        );
        for along_m in [exit_m * random.f64(), exit_m * 0.999_999] {
            let expected_m = ground.z_m + ground.grade_along(direction.into()) * along_m;
            assert!(
                (terrain.ground((at + direction * along_m).into()).z_m - expected_m).abs() < 1e-6
            );
        }
        on_decks += usize::from(ground.surface == Surface::Bridge);
        changes += usize::from(
            terrain
                .ground((at + direction * (exit_m + 1e-6)).into())
                .gradient
                != ground.gradient,
        );
    }
    assert!(on_decks > 300 && changes > 18_500, "{on_decks} {changes}");
    assert_eq!(yard(&[]).facet_exit_m([5.0; 2], [1.0, 0.0]), f64::INFINITY);
}

#[test]
fn a_hull_pitches_up_a_slope_and_rolls_across_it() {
    let mut ground = yard(&[]).ground([0.0; 2]);
    ground.gradient = [0.0, 1.0];
    assert!((ground.attitude([0.0, 1.0]).pitch_rad.to_degrees() - 45.0).abs() < 1e-9);
    // Facing east with the hill to the north, the right side is the lower.
    assert!((ground.attitude([1.0, 0.0]).roll_rad.to_degrees() - 45.0).abs() < 1e-9);
}

#[test]
fn generated_terrain_has_every_kind_of_feature() {
    for seed in 0..5 {
        let mut kinds = BTreeSet::new();
        generated(6000.0, seed).features([[0.0; 2], [6000.0; 2]], |feature| {
            _ = kinds.insert(feature.kind())
        });
        for kind in [
            "woods", "river", "bridge", "road", "building", "tree", "treeline",
        ] {
            assert!(kinds.contains(kind), "seed {seed} has no {kind}");
        }
    }
}

#[test]
fn no_line_gets_from_free_ground_into_a_solid_without_meeting_a_barrier() {
    let terrain = generated(2500.0, 3);
    let mut random = fastrand::Rng::with_seed(2);
    let mut entries = 0;
    for _ in 0..200_000 {
        let from = DVec2::from(random_point(&terrain, &mut random));
        let to = DVec2::from(
            terrain
                .arena()
                .clamp((from + DVec2::from_angle(random.f64() * 7.0) * 30.0).into()),
        );
        if terrain.is_free(from.into(), 0.0) && !terrain.is_free(to.into(), 0.0) {
            let mut is_met = false;
            terrain.barriers([from.into(), to.into()], |barrier| {
                let (a, b) = (DVec2::from(barrier.from), DVec2::from(barrier.to));
                is_met |= (b - a).perp_dot(from - a) * (b - a).perp_dot(to - a) <= 0.0
                    && (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) <= 0.0;
            });
            assert!(is_met, "{from} to {to}");
            entries += 1;
        }
    }
    assert!(entries > 500);
}

#[test]
fn obstacles_take_up_ground() {
    let mut terrain = yard(&[[100.0, 100.0, 200.0, 200.0]]);
    assert_eq!(
        terrain.blocked_by([150.0, 150.0], 0.0),
        Some(BarrierKind::Obstacle)
    );
    assert!(terrain.is_free([203.0, 150.0], 2.9) && !terrain.is_free([203.0, 150.0], 3.1));
    let [x, y] = terrain.nearest_free([190.0, 150.0], 5.0, 100.0).unwrap();
    assert!((205.0..=206.1).contains(&x) && (y - 150.0).abs() < 6.0);
    assert_eq!(terrain.nearest_free([150.0, 150.0], 5.0, 40.0), None);
    assert_ne!(terrain.fingerprint(), yard(&[]).fingerprint());
    let fingerprint = |x: f64| {
        let mut terrain = yard(&[]);
        terrain
            .add_obstacle(&[[x, 0.0], [9.0, 9.0], [0.0, 9.0]])
            .unwrap();
        terrain.fingerprint()
    };
    assert_eq!(fingerprint(5.0), fingerprint(5.0_f64.next_down()));
    assert_ne!(fingerprint(5.0), fingerprint(5.01));
    assert!(terrain.add_obstacle(&[[0.0; 2], [1.0; 2]]).is_err());
    assert!(
        terrain
            .add_obstacle(&[[0.0; 2], [1.0; 2], [f64::NAN; 2]])
            .is_err()
    );
}
