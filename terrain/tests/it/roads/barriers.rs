//! The sea, walls, cliffs, railways and footbridges.

use cgf_terrain::{BarrierKind, Mobility, RouteRequest, Surface, Terrain};
use glam::DVec2;

use super::map::{Way, block, heights, imported, mapped, xml};
use crate::harness::{random_point, request};

const COAST: &str = "natural=coastline";

/// The share of random points whose wetness is as expected.
fn agreement(terrain: &Terrain, is_sea: impl Fn(DVec2) -> bool) -> f64 {
    let mut random = fastrand::Rng::with_seed(1);
    let points = (0..1000).map(|_| random_point(terrain, &mut random));
    let agrees = |&at: &[f64; 2]| {
        (terrain.blocked_by(at, 0.0) == Some(BarrierKind::Water)) == is_sea(at.into())
    };
    points.filter(agrees).count() as f64 / 1000.0
}

#[test]
fn the_sea_lies_to_the_right_of_the_coastline_however_it_is_cut() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..40 {
        let along = DVec2::from_angle(random.f64() * std::f64::consts::TAU);
        let middle = DVec2::new(random.f64(), random.f64()) * 300.0 + 350.0;
        let seaward_m = |at: DVec2| -along.perp_dot(at - middle);
        let line = |range_m: [f64; 2]| range_m.map(|m| (middle + along * m).to_array());
        // Whole, in pieces, with a gap, and cut short so that only the heights show the rest.
        let pieces = match case % 4 {
            0 => vec![line([-2000.0, 2000.0])],
            1 => vec![line([0.0, 2000.0]), line([-2000.0, 0.0])],
            2 => vec![line([60.0, 2000.0]), line([-2000.0, -60.0])],
            _ => vec![line([-150.0, 150.0])],
        };
        let ways: Vec<Way> = pieces.iter().map(|piece| (COAST, &piece[..])).collect();
        let mut sources = vec![xml(&ways)];
        sources
            .extend((case % 4 == 3).then(|| heights(|at| (-seaward_m(at.into()) / 5.0).max(0.0))));
        let (terrain, warnings) = imported(&sources);
        let share = agreement(&terrain, |at| seaward_m(at) > 0.0);
        assert!(
            share >= if case % 4 == 3 { 0.97 } else { 0.999 },
            "{case}: {share}"
        );
        assert_eq!(warnings.contains("loose ends"), case % 4 > 1, "{case}");
    }
}

#[test]
fn islands_straits_and_cut_coasts_are_told_apart() {
    let island = block([300.0, 300.0, 600.0, 600.0]);
    let is_on_island = |at: DVec2| at.min_element() > 300.0 && at.max_element() < 600.0;
    assert_eq!(
        agreement(&mapped(&[(COAST, &island)]), |at| !is_on_island(at)),
        1.0
    );
    let strait = mapped(&[
        (COAST, &[[200.0, -500.0], [200.0, 1500.0]]),
        (COAST, &[[800.0, 1500.0], [800.0, -500.0]]),
        (COAST, &island),
    ]);
    assert_eq!(
        agreement(&strait, |at| (200.0..800.0).contains(&at.x)
            && !is_on_island(at)),
        1.0
    );
    let cut = mapped(&[(COAST, &[[100.0, 500.0], [900.0, 500.0]])]);
    assert!(agreement(&cut, |at| at.y < 500.0) > 0.999);
}

#[test]
fn a_coastline_that_is_drawn_backwards_floods_nothing() {
    let (terrain, warnings) = imported(&[xml(&[
        (COAST, &[[1500.0, 500.0], [-500.0, 500.0]]),
        ("building=yes", &block([400.0, 700.0, 420.0, 720.0])),
    ])]);
    assert!(warnings.contains("land on its left"), "{warnings}");
    assert!(terrain.is_free([500.0, 800.0], 0.0) && !terrain.is_free([500.0; 2], 0.0));
}

#[test]
fn no_pier_leads_out_to_sea() {
    for tags in [
        "highway=footway man_made=pier",
        "highway=service",
        "highway=service bridge=yes",
    ] {
        let terrain = mapped(&[
            (COAST, &[[-500.0, 800.0], [1500.0, 800.0]]),
            (COAST, &block([300.0, 50.0, 700.0, 200.0])),
            (tags, &[[500.0, 900.0], [500.0, 500.0]]),
        ]);
        let code = |goal| {
            terrain
                .route(request([400.0, 900.0], goal))
                .err()
                .map(|error| error.code())
        };
        let codes = [[600.0, 900.0], [200.0, 400.0], [500.0, 100.0]].map(code);
        assert_eq!(
            codes,
            [None, Some("goal_blocked"), Some("unreachable")],
            "{tags}"
        );
    }
}

/// Whether a person and a tank can cross from west to east.
fn crossers(terrain: &Terrain) -> [bool; 2] {
    let tank = request([300.0, 200.0], [700.0, 200.0]);
    let person = RouteRequest::new(tank.from, tank.to, Mobility::new(0.5, 0.5, 1.0));
    [person, tank].map(|request| terrain.route(request).is_ok())
}

#[test]
fn walls_cliffs_and_rivers_are_crossed_only_where_a_way_or_a_gate_allows() {
    let (line, across) = (
        [[500.0, -100.0], [500.0, 600.0], [500.0, 1100.0]],
        [[400.0, 600.0], [600.0, 600.0]],
    );
    for barrier in [
        "barrier=wall",
        "barrier=retaining_wall",
        "natural=cliff",
        "waterway=river",
    ] {
        assert_eq!(
            crossers(&mapped(&[(barrier, &line)])),
            [false; 2],
            "{barrier}"
        );
        for (way, expected) in [
            ("highway=track", [true, true]),
            ("highway=footway bridge=yes", [true, false]),
            ("highway=primary tunnel=yes", [false, false]),
        ] {
            assert_eq!(
                crossers(&mapped(&[(barrier, &line), (way, &across)])),
                expected,
                "{barrier} {way}"
            );
        }
    }
    let gated = mapped(&[("barrier=wall", &line), ("barrier=gate", &line[1..2])]);
    assert_eq!(crossers(&gated), [true; 2]);
    assert_eq!(
        gated.blocked_by([501.0, 300.0], 2.0),
        Some(BarrierKind::Wall)
    );

    let railway = mapped(&[("railway=rail", &line), ("highway=tertiary", &across)]);
    assert_eq!(crossers(&railway), [true; 2]);
    let surfaces = [[500.0, 300.0], [500.0, 600.0]].map(|at| railway.ground(at).surface);
    assert_eq!(surfaces, [Surface::Rock, Surface::Road]);
}
