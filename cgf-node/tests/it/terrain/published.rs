//! Real sources, against what GDAL and the multipolygon test suite say is in them.

use std::process::Command;

use cgf_terrain::{Feature, Mobility, RouteRequest, Surface};
use serde_json::Value;

use super::sources::*;
use crate::harness::{Folder, data};

#[test]
#[ignore = "needs the third-party data"]
fn heights_match_gdal_within_two_metres() {
    let folder = Folder::new();
    let table = std::fs::read_to_string(data("terrain/heights.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect();
    assert!(rows.len() >= 42);
    let mut worst_m = 0.0f64;
    for row in rows {
        let [lat_deg, lon_deg, expected_m] =
            [1, 2, 3].map(|column| row[column].parse::<f64>().unwrap());
        // The bounds are off centre, so that the point does not fall on one of our posts.
        import(
            &folder,
            &format!(
                "{} {}",
                data(&format!("terrain/{}", row[0])),
                around(lat_deg + 0.0013, lon_deg - 0.0021)
            ),
        );
        let found_m = probe(&folder, &position(lat_deg, lon_deg))["z"]
            .as_f64()
            .unwrap();
        assert!((found_m - expected_m).abs() <= 2.0, "{row:?}: {found_m}");
        worst_m = worst_m.max((found_m - expected_m).abs());
    }
    println!("worst: {worst_m:.2} m");
    // GDAL converts what is compressed with LERC.
    let lerc = import(&folder, &data("terrain/variants/bayreuth_f32_lerc.tif"));
    assert_eq!(lerc["voids_filled"], 0);
}

/// The area in square degrees of polygons, each an outer ring and its holes.
fn area(polygons: &[Vec<Vec<[f64; 2]>>]) -> f64 {
    let ring = |points: &Vec<[f64; 2]>| {
        points
            .windows(2)
            .map(|pair| (pair[1][0] - pair[0][0]) * (pair[1][1] + pair[0][1]) / 2.0)
            .sum::<f64>()
            .abs()
    };
    polygons
        .iter()
        .map(|rings| ring(&rings[0]) - rings[1..].iter().map(ring).sum::<f64>())
        .sum()
}

fn from_wkt(text: &str) -> Vec<Vec<Vec<[f64; 2]>>> {
    let point = |text: &str| {
        [0, 1].map(|axis| {
            text.split_whitespace()
                .nth(axis)
                .unwrap()
                .trim_matches(['(', ')'])
                .parse()
                .unwrap()
        })
    };
    let polygons = text.trim_start_matches("MULTIPOLYGON").replace(", ", ",");
    polygons
        .split(")),")
        .map(|polygon| {
            polygon
                .split("),")
                .map(|ring| ring.split(',').map(point).collect())
                .collect()
        })
        .collect()
}

#[test]
#[ignore = "needs the third-party data and tar"]
fn valid_multipolygons_give_their_expected_areas() {
    let folder = Folder::new();
    let unpacked = Command::new("tar")
        .args(["xzf", &data("terrain/multipolygon-cases.tar.gz"), "-C"])
        .arg(folder.path(""))
        .status();
    assert!(unpacked.unwrap().success());
    let mut valid = 0;
    for case in (700..800).filter(|case| folder.path(&format!("7/{case}/data.osm")).exists()) {
        let file = |name: &str| folder.read(&format!("7/{case}/{name}"));
        // Three cases are areas of nothing in particular.
        folder.write(
            "case.osm",
            file("data.osm").replace(r#"k="area" v="yes""#, r#"k="natural" v="wood""#),
        );
        let finished = terrain(&folder, "import case.osm -o t.cgft --geoid none");
        if file("result").trim() != "valid" {
            assert!(
                matches!(finished.status, Some(0 | 1)),
                "{case}: {finished:?}"
            );
            continue;
        }
        finished.ok();
        valid += 1;
        let expected: Value = serde_json::from_str(&file("test.json")).unwrap();
        let expected = from_wkt(expected["areas"]["default"][0]["wkt"].as_str().unwrap());
        terrain(&folder, "export t.cgft -o out.geojson").ok();
        let exported: Value = serde_json::from_str(&folder.read("out.geojson")).unwrap();
        let polygons = exported["features"]
            .as_array()
            .unwrap()
            .iter()
            .map(|feature| feature["geometry"]["coordinates"].clone());
        let found: Vec<_> = polygons
            .map(|rings| serde_json::from_value(rings).unwrap())
            .collect();
        assert!(
            (area(&found) / area(&expected) - 1.0).abs() < 1e-3,
            "{case}: {} for {}",
            area(&found),
            area(&expected)
        );

        // The surface that vehicles feel covers the same area. A square degree is this big at 1 N.
        let ground = open(&folder);
        let [width_m, height_m] = ground.arena().size_m();
        let mut random = fastrand::Rng::with_seed(case);
        let wooded = (0..100_000)
            .filter(|_| {
                ground
                    .ground([random.f64() * width_m, random.f64() * height_m])
                    .surface
                    == Surface::Woods
            })
            .count();
        assert!(
            (wooded as f64 / 1e5 - area(&expected) * 111_300.0 * 110_575.0 / (width_m * height_m))
                .abs()
                < 0.007,
            "{case}"
        );
    }
    assert_eq!(valid, 49);
}

#[test]
#[ignore = "needs the third-party data"]
fn bayreuth_is_the_same_from_xml_and_pbf_and_loses_no_bridge() {
    let folder = Folder::new();
    let features = ["north-bayreuth.osm.gz", "north-bayreuth.osm.pbf"].map(|map| {
        let about = bayreuth(&folder, map);
        assert_eq!(about["features"]["building"], 4267);
        assert!(
            about["credits"]
                .to_string()
                .contains("OpenStreetMap contributors")
        );
        let mut features = Vec::new();
        open(&folder).features([[0.0; 2], [2e4; 2]], |feature| {
            features.push(feature.clone())
        });
        features
    });
    assert!(features[0] == features[1]);

    let (ground, mut bridges) = (open(&folder), 0);
    for feature in &features[0] {
        if let Feature::Bridge {
            ends: [a, b],
            width_m,
            ..
        } = feature
        {
            let side_m = if *width_m > 4.0 { [7.9, 3.7] } else { [0.5; 2] };
            let beyond = |near: &[f64; 3], far: &[f64; 3]| {
                ground
                    .nearest_free(
                        [0, 1].map(|axis| near[axis] * 1.7 - far[axis] * 0.7),
                        5.0,
                        30.0,
                    )
                    .unwrap()
            };
            for (from, to) in [(beyond(a, b), beyond(b, a)), (beyond(b, a), beyond(a, b))] {
                let route = ground
                    .route(RouteRequest::new(
                        from,
                        to,
                        Mobility::new(side_m[0], side_m[1], 0.6),
                    ))
                    .unwrap();
                assert!(route.length_m < 120.0, "{feature:?}: {route:?}");
            }
            bridges += 1;
        }
    }
    assert_eq!(bridges, 7);
}

#[test]
#[ignore = "needs the third-party data"]
fn generated_terrain_is_at_least_as_hilly_as_bayreuth() {
    let folder = Folder::new();
    let hilliness = || {
        let ground = open(&folder);
        let (size_m, mut random) = (ground.arena().size_m(), fastrand::Rng::with_seed(1));
        (0..20_000).fold([0.0; 2], |[slope, bend], _| {
            let [x, y] = size_m.map(|side_m| side_m * random.f64());
            let [here, there] = [[x, y], [x + 25.0, y + 15.0]].map(|at| ground.ground(at).gradient);
            [
                slope + here[0].hypot(here[1]),
                bend + (here[0] - there[0]).hypot(here[1] - there[1]),
            ]
        })
    };
    bayreuth(&folder, "north-bayreuth.osm.pbf");
    let real = hilliness();
    terrain(&folder, "generate --size 20km --seed 1 -o t.cgft").ok();
    let made = hilliness();
    assert!(
        made[0] >= real[0] && made[1] >= real[1],
        "{made:?} against {real:?}"
    );
}
