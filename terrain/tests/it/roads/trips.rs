//! Trips on real roads, against lengths that were worked out from the same maps by other means.

use cgf_terrain::{BarrierKind, Geodetic, Position, RoadRequest, Terrain};
use glam::DVec2;

use super::{assert_sound, car, distance_m, tank, truck, whole};
use crate::harness::request;
use crate::real_ground::imported;

fn area(name: &str) -> Terrain {
    let (files, [south, west, north, east]): (&[&str], _) = match name {
        "bayreuth" => (
            &[
                "N49E011.hgt.zip",
                "N50E011.hgt.zip",
                "north-bayreuth.osm.pbf",
            ],
            [49.97, 11.47, 50.05, 11.61],
        ),
        "andorra" => (
            &["N42E001.hgt.zip", "andorra.osm.pbf"],
            [42.43, 1.41, 42.66, 1.79],
        ),
        _ => (
            &["N43E007.hgt.zip", "monaco.osm.pbf"],
            [43.715, 7.40, 43.76, 7.45],
        ),
    };
    let paths: Vec<_> = files.iter().map(|file| format!("{name}/{file}")).collect();
    let bounds = [
        Geodetic::new(south, west, 0.0),
        Geodetic::new(north, east, 0.0),
    ];
    imported(
        &Vec::from_iter(paths.iter().map(String::as_str)),
        Some(bounds),
    )
}

#[test]
#[ignore = "needs the third-party data"]
fn every_trip_has_a_sound_route_near_the_shortest_length() {
    let table =
        std::fs::read_to_string(std::env::var("CGF_TEST_DATA").unwrap() + "/trips/trips.tsv")
            .unwrap();
    for name in ["bayreuth", "andorra", "monaco"] {
        let terrain = area(name);
        let mut ratios = Vec::new();
        for row in table.lines().filter(|row| row.starts_with(name)) {
            let cells: Vec<_> = row.split('\t').collect();
            let [from, to] = [1, 3].map(|column| {
                terrain
                    .arena()
                    .resolve(&cells[column].parse::<Position>().unwrap())
                    .unwrap()
            });
            for (user, [from, to]) in [truck(), tank()]
                .iter()
                .flat_map(|user| [(user, [from, to]), (user, [to, from])])
            {
                let route = terrain
                    .road_route(&RoadRequest::new(from, to, user.clone()))
                    .unwrap();
                assert_sound(&terrain, &route.points, user);
                assert!(distance_m(route.points[0].at, from) < 8.0, "{row}");
                assert!(
                    distance_m(route.points.last().unwrap().at, to) < 8.0,
                    "{row}"
                );
                ratios.push(route.length_m / cells[5].parse::<f64>().unwrap());
            }
        }
        ratios.sort_by(f64::total_cmp);
        println!("{name}: median {:.2}, most {:.2}", ratios[100], ratios[199]);
        assert!(
            (ratios[100] - 1.0).abs() < 0.03 && ratios[199] < 1.6,
            "{name}: {ratios:?}"
        );

        let mut random = fastrand::Rng::with_seed(1);
        let mut found = 0;
        for _ in 0..300 {
            let mut place = || {
                terrain
                    .random_road_place(whole(&terrain), &car(), random.f64())
                    .unwrap()
            };
            let (from, to) = (place(), place());
            let mut trip = RoadRequest::new(from.point.at, to.point.at, car());
            (trip.facing, trip.from_level) = (Some(from.direction), Some(0.0));
            let points = terrain.road_route(&trip).unwrap().points;
            assert_sound(&terrain, &points, &car());
            found += usize::from(
                distance_m(points[0].at, trip.from)
                    + distance_m(points.last().unwrap().at, trip.to)
                    < 1.0,
            );
            assert_sound(
                &terrain,
                &terrain.road_behind(trip.from, from.direction, 700.0, &tank()),
                &tank(),
            );
        }
        assert!(found >= 294, "{name}: {found}");
    }
}

#[test]
#[ignore = "needs the third-party data"]
fn the_sea_off_monaco_is_water_and_its_hills_are_not() {
    let terrain = area("monaco");
    let mut random = fastrand::Rng::with_seed(1);
    let (mut offshore, mut inland) = (0, 0);
    for _ in 0..2000 {
        let at = crate::harness::random_point(&terrain, &mut random);
        let around =
            (0..8).map(|step| DVec2::from(at) + DVec2::from_angle(f64::from(step) * 0.785) * 250.0);
        let heights_m: Vec<_> = around.map(|near| terrain.ground(near.into()).z_m).collect();
        if heights_m.iter().all(|&z_m| z_m == 0.0) && at[0] > 3000.0 {
            assert_eq!(
                terrain.blocked_by(at, 0.0),
                Some(BarrierKind::Water),
                "{at:?}"
            );
            offshore += 1;
        } else if terrain.ground(at).z_m > 150.0 {
            inland += usize::from(terrain.blocked_by(at, 0.0) != Some(BarrierKind::Water));
        }
    }
    assert!(offshore > 200 && inland > 300, "{offshore} {inland}");
    let to_sea = terrain.route(request([1768.0, 2020.0], [3500.0, 1000.0]));
    assert_eq!(to_sea.unwrap_err().code(), "goal_blocked");
}
