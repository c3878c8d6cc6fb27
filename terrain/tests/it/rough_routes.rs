//! Rough routes: that they can be driven, and keep most of a covered route's gain for less work.

use cgf_terrain::{KeepOut, Preference, Route, RouteRequest, RouteSearch, Surface, Terrain};
use glam::DVec2;

use crate::harness::{assert_drivable, generated, request};

/// The metres of a route on which a hull is in sight of any threat.
fn exposed_m(terrain: &Terrain, from: DVec2, route: &Route, threats: &[[f64; 2]]) -> f64 {
    let raised = |[x, y]: [f64; 2]| [x, y, terrain.ground([x, y]).z_m + 2.5];
    let is_seen = |at: &DVec2| {
        (threats.iter()).any(|&threat| terrain.is_visible(raised(threat), raised(at.to_array())))
    };
    let (mut from, mut exposed_m) = (from, 0.0);
    for to in route.waypoints.iter().map(|it| DVec2::from(it.at)) {
        let steps = (from.distance(to) / 10.0).ceil().max(1.0);
        let points = (0..steps as u32).map(|nth| from.lerp(to, (f64::from(nth) + 0.5) / steps));
        exposed_m += points.filter(is_seen).count() as f64 * from.distance(to) / steps;
        from = to;
    }
    exposed_m
}

#[test]
fn rough_routes_are_clear_and_hide_nearly_as_well_for_far_less_work() {
    let count = if std::env::var_os("CGF_TEST_FULL").is_some() {
        1_000
    } else {
        120
    };
    // For the fast route, the covered one and the rough one.
    let (mut exposure_m, mut works) = ([0.0; 3], [const { Vec::new() }; 3]);
    for seed in 0..count {
        let (terrain, mut random) = (generated(12_000.0, seed), fastrand::Rng::with_seed(seed));
        let mut within = |m: f64| (DVec2::new(random.f64(), random.f64()) * 2.0 - 1.0) * m;
        let from = within(1_000.0) + 6_000.0;
        let way = within(2_200.0);
        let beyond = from + way + way.normalize() * 800.0;
        let threats = [(); 4].map(|()| (beyond + within(500.0)).to_array());
        let mut fast = request(from.into(), (from + way).into());
        fast.keep_out = vec![KeepOut::Disc {
            center: (from + way.normalize() * 40.0).into(),
            radius_m: 5.0,
        }];
        let mut covered = fast.clone();
        (covered.preference, covered.threats) = (Preference::Covered, threats.into());
        let mut rough = covered.clone();
        rough.rough = true;

        let plan = |request: &RouteRequest| {
            let mut search = RouteSearch::new(request.clone());
            let route = search.advance(&terrain, u64::MAX).unwrap().ok()?;
            assert_drivable(&terrain, request, &route);
            Some((exposed_m(&terrain, from, &route, &threats), search.work()))
        };
        let planned = [&fast, &covered, &rough].map(plan);
        assert_eq!(planned[1].is_some(), planned[2].is_some(), "seed {seed}");
        // A route that needs a bridge cannot be sketched, and is planned as a fast one.
        let mut line = (0..500).map(|nth| from + way * f64::from(nth) / 500.0);
        if line.any(|at| terrain.ground(at.into()).surface == Surface::Water) {
            continue;
        }
        for (kind, (exposed_m, work)) in planned.into_iter().flatten().enumerate() {
            exposure_m[kind] += exposed_m;
            works[kind].push(work);
        }
    }
    let dry = works[2].len();
    assert!(dry > count as usize / 3);
    let exposure_m = exposure_m.map(|all_m| all_m / dry as f64);
    let medians = works.map(|mut works| {
        works.sort_unstable();
        works[works.len() / 2]
    });
    println!(
        "{dry} ways; fast, covered, rough: {exposure_m:.0?} m in sight, median work {medians:?}"
    );
    let [fast_m, covered_m, rough_m] = exposure_m;
    assert!(fast_m - rough_m > 0.5 * (fast_m - covered_m) && covered_m < fast_m);
    assert!(medians[2] * 10 < medians[1]);
}
