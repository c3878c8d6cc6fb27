//! Roads on generated ground, over many seeds.

use cgf_terrain::{CacheBudget, RoadRequest, Terrain};
use glam::DVec2;

use super::{assert_sound, car, distance_m, length_m, tank, truck, whole};
use crate::harness::{arena, generated, yard};

#[test]
fn routes_follow_the_painted_roads_whatever_the_cache_holds() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut bridges = 0;
    for seed in 0..12 {
        let terrain = generated([3000.0, 8000.0, 20_000.0][seed as usize % 3], seed);
        let cramped = Terrain::generated(terrain.arena().clone(), seed, CacheBudget::Patches(1));
        for user in [tank(), truck()].iter().cycle().take(10) {
            let mut place = || terrain.random_road_place(whole(&terrain), user, random.f64());
            let [from, to] = [place(), place()].map(|place| place.unwrap().point.at);
            let request = RoadRequest::new(from, to, user.clone());
            let route = terrain.road_route(&request).unwrap();
            assert_eq!(cramped.road_route(&request).unwrap(), route);
            assert_sound(&terrain, &route.points, user);
            assert!(distance_m(route.points[0].at, from) < 0.1);
            assert!(distance_m(route.points.last().unwrap().at, to) < 0.1);
            assert!((length_m(&route.points) - route.length_m).abs() < 0.1);
            for point in &route.points {
                assert!(
                    terrain.ground(point.at).surface.is_way(),
                    "{seed}: {point:?}"
                );
                assert!(terrain.is_free(point.at, 1.9), "{seed}: {point:?}");
            }
            bridges += usize::from(route.points.iter().any(|point| point.room_m[0] < 7.0));
        }
    }
    assert!(bridges > 30, "{bridges}");
}

#[test]
fn a_column_stands_on_the_road_behind_its_head() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut whole_ways = 0;
    for seed in 0..100 {
        let terrain = generated(9000.0, seed % 5);
        let head = terrain
            .random_road_place(whole(&terrain), &truck(), random.f64())
            .unwrap();
        let way = terrain.road_behind(head.point.at, head.direction, 2500.0, &truck());
        assert_sound(&terrain, &way, &truck());
        let [before, last] = way.last_chunk().unwrap().map(|point| DVec2::from(point.at));
        assert!(last.distance(head.point.at.into()) < 0.02);
        assert!((last - before).normalize().dot(head.direction.into()) > 0.9);
        let is_whole = (length_m(&way) - 2500.0).abs() < 0.1;
        let at_edge = way[0].at.iter().any(|&m| !(5.0..8995.0).contains(&m));
        assert!(is_whole || at_edge, "{seed}: {:?}", way[0]);
        whole_ways += usize::from(is_whole);
    }
    assert!(whole_ways > 70, "{whole_ways}");
}

#[test]
fn a_closed_road_is_avoided_and_a_narrowed_one_says_so() {
    let mut random = fastrand::Rng::with_seed(3);
    for seed in 0..20 {
        let mut terrain = generated(12_000.0, seed);
        let inner = [[4000.0; 2], [8000.0; 2]];
        let place = terrain
            .random_road_place(inner, &tank(), random.f64())
            .unwrap();
        let (at, along) = (DVec2::from(place.point.at), DVec2::from(place.direction));
        let way = terrain.road_behind(at.into(), along.into(), 80.0, &tank());
        let block = way[0].at;
        let start = terrain.road_behind(at.into(), along.into(), 160.0, &tank())[0].at;
        let mut request = RoadRequest::new(start, at.into(), tank());
        request.reach_m = 5.0;
        let length_m = |terrain: &Terrain, request: &RoadRequest| {
            terrain
                .road_route(request)
                .map_or(f64::INFINITY, |route| route.length_m)
        };
        assert!(length_m(&terrain, &request) < 161.0);

        let mut avoiding = request.clone();
        avoiding.avoid.push((block, 5.0));
        assert!(length_m(&terrain, &avoiding) > 1000.0);

        let forward = (DVec2::from(way[1].at) - DVec2::from(block)).normalize();
        let square = |right_m: f64| {
            [[0.0, right_m], [2.0, right_m], [2.0, 20.0], [0.0, 20.0]]
                .map(|corner| (DVec2::from(block) + forward.rotate(corner.into())).into())
        };
        terrain.add_obstacle(&square(1.5)).unwrap();
        let points = terrain.road_route(&request).unwrap().points;
        let least_m = points
            .iter()
            .map(|point| point.room_m[0])
            .fold(8.0, f64::min);
        assert!((1.0..1.51).contains(&least_m), "{seed}: {least_m}");
        assert_sound(&terrain, &points, &tank());
        terrain.add_obstacle(&square(-20.0)).unwrap();
        assert!(length_m(&terrain, &request) > 1000.0);
    }
}

#[test]
fn the_largest_arena_has_roads_without_making_its_patches() {
    let terrain = Terrain::generated(arena(500_000.0), 4, CacheBudget::default());
    assert!(terrain.has_roads());
    assert!(
        terrain
            .random_road_place([[0.0; 2], [50_000.0; 2]], &car(), 0.5)
            .is_some()
    );
    assert!(terrain.cache_stats().misses < 40);
}

#[test]
fn a_bad_request_is_refused_with_the_reason() {
    let (terrain, flat) = (generated(5000.0, 1), yard(&[]));
    let code = |terrain: &Terrain, change: fn(&mut RoadRequest)| {
        let mut request = RoadRequest::new([900.0; 2], [1900.0; 2], tank());
        request.reach_m = 5000.0;
        change(&mut request);
        terrain
            .road_route(&request)
            .map_or_else(|error| error.code(), |_| "found")
    };
    assert_eq!(code(&terrain, |_| ()), "found");
    assert_eq!(code(&flat, |_| ()), "start_blocked");
    assert_eq!(code(&terrain, |bad| bad.to[0] = f64::NAN), "outside_arena");
    assert_eq!(code(&terrain, |bad| bad.reach_m = 0.0), "start_blocked");
    assert_eq!(
        code(&terrain, |bad| bad.user.speed_mps = 0.0),
        "invalid_route"
    );
    assert_eq!(
        code(&terrain, |bad| bad.avoid = vec![([0.0; 2], 1.0); 1025]),
        "invalid_route"
    );
    assert!(!flat.has_roads() && flat.random_road_place(whole(&flat), &car(), 0.5).is_none());
    assert!(
        flat.road_behind([9.0; 2], [1.0, 0.0], 100.0, &tank())
            .is_empty()
    );
}
