//! Routes: that they can be driven, find every way there is, and fail for true reasons.

use cgf_terrain::{
    CacheBudget, Feature, KeepOut, LocalMap, Preference, Route, RouteRequest, RouteSearch, Terrain,
};
use glam::DVec2;

use crate::harness::{arena, assert_drivable, generated, random_point, request, yard};

fn drivable(terrain: &Terrain, request: &RouteRequest) -> Route {
    let route = terrain
        .route(request.clone())
        .unwrap_or_else(|error| panic!("{error}\n{request:?}"));
    assert_drivable(terrain, request, &route);
    route
}

#[test]
fn open_ground_takes_one_leg() {
    let route = drivable(&yard(&[]), &request([100.0, 130.0], [1900.0, 777.0]));
    assert_eq!(
        route
            .waypoints
            .iter()
            .map(|waypoint| waypoint.at)
            .collect::<Vec<_>>(),
        [[1900.0, 777.0]]
    );
    assert_eq!(
        drivable(&yard(&[]), &request([100.0; 2], [100.0; 2])).length_m,
        0.0
    );
    assert_eq!(
        drivable(&yard(&[]), &request([0.0; 2], [2000.0; 2])).goal_moved_m,
        0.0
    );
}

#[test]
fn a_route_goes_round_an_obstacle_and_through_its_via_points() {
    let terrain = yard(&[[1500.0, 600.0, 1520.0, 1100.0]]);
    let mut order = request([1200.0, 800.0], [1800.0, 800.0]);
    let taut_m = 300f64.hypot(200.0) + 20.0 + 280f64.hypot(200.0);
    assert!((taut_m..taut_m * 1.04).contains(&drivable(&terrain, &order).length_m));
    order.via = vec![[1510.0, 1500.0], [1524.0, 900.0]];
    let route = drivable(&terrain, &order);
    assert!(
        order
            .via
            .iter()
            .all(|&via| route.waypoints.iter().any(|waypoint| waypoint.at == via))
    );
}

#[test]
fn no_gap_that_fits_the_hull_is_lost_at_any_angle() {
    let mut random = fastrand::Rng::with_seed(4);
    for trial in 0..300 {
        let (width_m, depth_m) = (
            5.8 + f64::from(trial % 30) * 0.4,
            [1.0, 20.0, 150.0][trial as usize / 30 % 3],
        );
        let turn = DVec2::from_angle(random.f64() * 7.0);
        let center = DVec2::new(random.f64(), random.f64()) * 60.0 + 1000.0;
        let place = |x: f64, y: f64| (center + turn.rotate(DVec2::new(x, y))).into();
        let mut terrain = yard(&[]);
        for side in [-1.0, 1.0] {
            let (near, far) = (side * width_m / 2.0, side * 3000.0);
            terrain
                .add_obstacle(&[
                    place(0.0, near),
                    place(depth_m, near),
                    place(depth_m, far),
                    place(0.0, far),
                ])
                .unwrap();
        }
        let (a, b) = (place(-100.0, 150.0), place(300.0, 80.0));
        let (out, back) = (
            drivable(&terrain, &request(a, b)),
            drivable(&terrain, &request(b, a)),
        );
        if width_m < 16.5 {
            let ([one], [other]) = (&out.passages[..], &back.passages[..]) else {
                panic!("{out:?}\n{back:?}")
            };
            assert!(
                one.id == other.id
                    && one.forward != other.forward
                    && (one.width_m - width_m).abs() < 1e-6
            );
            assert!((depth_m..depth_m + 15.0).contains(&(one.end_m - one.start_m)));
        } else if width_m > 16.7 {
            assert_eq!(out.passages, []);
        }
    }
}

#[test]
fn failures_are_quick_and_give_the_true_reason() {
    let pen = [
        [900.0, 900.0, 1100.0, 902.0],
        [900.0, 1098.0, 1100.0, 1100.0],
        [900.0, 900.0, 902.0, 1100.0],
        [1098.0, 907.0, 1100.0, 1100.0],
    ];
    let mut terrain = Terrain::flat(arena(200_000.0), 0.0, CacheBudget::default());
    for [west, south, east, north] in pen.into_iter().chain([[300.0, 300.0, 500.0, 500.0]]) {
        terrain
            .add_obstacle(&[[west, south], [east, south], [east, north], [west, north]])
            .unwrap();
    }
    for (from, to, code) in [
        ([90_000.0; 2], [1000.0; 2], "unreachable"),
        ([1000.0; 2], [90_000.0; 2], "unreachable"),
        ([100.0; 2], [904.0, 1000.0], "unreachable"),
        ([100.0; 2], [400.0; 2], "goal_blocked"),
        ([400.0; 2], [100.0; 2], "start_blocked"),
        ([100.0; 2], [-1.0, 5.0], "outside_arena"),
        ([f64::NAN; 2], [100.0; 2], "outside_arena"),
    ] {
        let result = RouteSearch::new(request(from, to)).advance(&terrain, 50_000);
        assert_eq!(
            result.map(|result| result.unwrap_err().code()),
            Some(code),
            "{from:?} to {to:?}"
        );
    }
}

#[test]
fn a_route_leads_out_of_a_tight_start() {
    let terrain = yard(&[
        [500.0, 500.0, 600.0, 600.0],
        [500.0, 604.5, 600.0, 700.0],
        [590.0, 590.0, 600.0, 610.0],
    ]);
    for (from, facing, backs) in [
        ([496.04, 550.0], [1.0, 0.0], true),
        ([498.14, 550.0], [0.0, 1.0], false),
        ([580.0, 602.25], [1.0, 0.0], true),
    ] {
        let mut order = request(from, [900.0, 900.0]);
        order.facing = Some(facing);
        assert_eq!(
            drivable(&terrain, &order).waypoints[0].reverse,
            backs,
            "{from:?}"
        );
    }
}

#[test]
fn keep_outs_bind_only_their_own_route() {
    let terrain = yard(&[]);
    let plain = request([100.0, 500.0], [900.0, 500.0]);
    let mut wary = plain.clone();
    wary.keep_out = vec![KeepOut::Disc {
        center: [500.0, 500.0],
        radius_m: 50.0,
    }];
    assert!(drivable(&terrain, &wary).length_m > 806.0);
    assert!((drivable(&terrain, &plain).length_m - 800.0).abs() < 1e-9);
    assert!(drivable(&terrain, &wary).length_m > 806.0);
}

#[test]
fn routes_over_hills_villages_and_bridges_can_be_driven() {
    let terrain = generated(5000.0, 7);
    let mut houses = Vec::new();
    terrain.features([[0.0; 2], [5000.0; 2]], |feature| {
        if let Feature::Building { rings, .. } = feature {
            houses.push(DVec2::from(rings[0][0]).midpoint(rings[0][2].into()).into());
        }
    });
    houses.retain(|&house| terrain.arena().contains(house));
    let mut random = fastrand::Rng::with_seed(5);
    let (mut passages, mut shut_in) = (0, 0);
    for trial in 0..80 {
        let from = terrain
            .nearest_free(random_point(&terrain, &mut random), 5.0, 100.0)
            .unwrap();
        let mut order = request(from, houses[random.usize(..houses.len())]);
        order.preference = [
            Preference::Fast,
            Preference::Short,
            Preference::Road,
            Preference::Fast,
        ][trial % 4];
        order.mobility.max_grade = if trial % 4 == 3 { 0.2 } else { 0.6 };
        order.facing = Some([0.0, 1.0]);
        match terrain.route(order.clone()) {
            Ok(route) => {
                assert_drivable(&terrain, &order, &route);
                assert!(
                    route.goal_moved_m > 4.0 && (route.goal_moved_m < 16.0 || trial % 4 == 3),
                    "{route:?}"
                );
                passages += route.passages.len();
            }
            Err(_) if trial % 4 == 3 => shut_in += 1,
            Err(error) => panic!("{error}\n{order:?}"),
        }
    }
    assert!(passages > 0 && shut_in < 8, "{passages} {shut_in}");
}

#[test]
fn each_preference_is_best_at_its_own_measure() {
    let terrain = generated(5000.0, 7);
    let threat = [2600.0, 2300.0];
    let measures = [
        Preference::Fast,
        Preference::Short,
        Preference::Road,
        Preference::Covered,
    ]
    .map(|preference| {
        let mut order = request([400.0, 700.0], [4500.0, 3900.0]);
        (order.preference, order.threats) = (preference, vec![threat]);
        let raised = |at: [f64; 2]| [at[0], at[1], terrain.ground(at).z_m + 2.5];
        let (mut from, mut totals) = (DVec2::from(order.from), [0.0; 4]);
        for waypoint in drivable(&terrain, &order).waypoints {
            let leg = DVec2::from(waypoint.at) - from;
            for at in (0..leg.length() as u32)
                .map(|step| (from + leg.normalize() * f64::from(step)).into())
            {
                let ground = terrain.ground(at);
                let time = 1.0 / order.mobility.speed_factor(&ground, leg.normalize().into());
                let parts = [
                    time,
                    1.0,
                    f64::from(!ground.surface.is_way()),
                    f64::from(terrain.is_visible(raised(threat), raised(at))),
                ];
                totals = std::array::from_fn(|index| totals[index] + parts[index]);
            }
            from = waypoint.at.into();
        }
        totals
    });
    for own in 0..4 {
        assert!(
            measures
                .iter()
                .all(|other| measures[own][own] <= other[own]),
            "{measures:?}"
        );
    }
    assert!(measures[3][3] < measures[0][3] / 2.0, "{measures:?}");
}

#[test]
fn slices_and_routes_do_not_depend_on_the_cache() {
    let order = request([300.0, 400.0], [3700.0, 3300.0]);
    let sliced = |terrain: &Terrain| {
        let mut search = RouteSearch::new(order.clone());
        (0..)
            .find_map(|slices| Some((slices, search.advance(terrain, 1000)?)))
            .unwrap()
    };
    let roomy = generated(4000.0, 9);
    let (slices, route) = sliced(&roomy);
    assert!(slices > 20);
    assert_eq!(sliced(&roomy), (slices, route.clone()));
    assert_eq!(
        sliced(&Terrain::generated(
            arena(4000.0),
            9,
            CacheBudget::Patches(16)
        )),
        (slices, route.clone())
    );
    assert_eq!(
        roomy.route(serde_json::from_str(&serde_json::to_string(&order).unwrap()).unwrap()),
        route
    );
}

#[test]
fn a_local_map_can_be_masked_and_have_a_line_drawn_across_it() {
    let terrain = yard(&[[140.0, 100.0, 153.0, 200.0]]);
    let mut order = request([100.0; 2], [100.0; 2]);
    order.threats = vec![[50.0; 2]];
    let mut map = LocalMap::new(&terrain, &order, [[100.0; 2], [200.0; 2]], 10.0).unwrap();
    map.mask_polygon(&[[180.0, 0.0], [190.0, 0.0], [190.0, 300.0], [180.0, 300.0]]);
    let met: String = map
        .line([300.0, 155.0], [0.0, 152.0])
        .iter()
        .map(|cell| if cell.passable { '.' } else { '#' })
        .collect();
    assert_eq!(met, ".#..##....");
    assert_eq!(map.line([101.0, 102.0], [129.0, 117.0]).len(), 4);
    assert!(map.cells().iter().all(|cell| cell.seen && cell.cost == 1.0));
    assert!(LocalMap::new(&terrain, &order, [[0.0; 2], [2000.0; 2]], 0.1).is_err());
}
