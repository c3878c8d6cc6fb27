//! Routes through the alleys of real villages, and the gullies of real hills.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cgf_terrain::import::{ImportOptions, import};
use cgf_terrain::{CacheBudget, Feature, Geodetic, Preference, Terrain};
use glam::DVec2;

use crate::harness::{assert_drivable, random_point, request};

pub fn imported(names: &[&str], bounds: Option<[Geodetic; 2]>) -> Terrain {
    let data = PathBuf::from(
        std::env::var("CGF_TEST_DATA").expect("CGF_TEST_DATA names the test data folder"),
    );
    let sources: Vec<_> = names
        .iter()
        .map(|name| data.join("terrain").join(name))
        .collect();
    let (folder, mut options) = (tempfile::tempdir().unwrap(), ImportOptions::default());
    options.bounds = bounds;
    import(&sources, &folder.path().join("t.cgft"), &options, |_| ()).unwrap();
    Terrain::open(&folder.path().join("t.cgft"), CacheBudget::default()).unwrap()
}

#[test]
#[ignore = "needs the third-party data"]
fn routes_go_round_ground_that_is_too_steep() {
    let terrain = imported(&["elevation/los_angeles_tile_0.tif"], None);
    let mut random = fastrand::Rng::with_seed(7);
    let (mut found, mut detours) = (0, 0);
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| random_point(&terrain, &mut random));
        let mut order = request(from, to);
        (order.mobility.max_grade, order.preference) = (0.45, Preference::Short);
        if let Ok(route) = terrain.route(order.clone()) {
            assert_drivable(&terrain, &order, &route);
            found += 1;
            detours += usize::from(route.length_m > 1.1 * DVec2::from(from).distance(to.into()));
        }
    }
    assert!(found > 190 && detours > 10, "{found} {detours}");
}

#[test]
#[ignore = "needs the third-party data"]
fn a_hull_that_was_routed_into_an_alley_can_be_routed_out() {
    let sources = [
        "bayreuth/N49E011.hgt.zip",
        "bayreuth/N50E011.hgt.zip",
        "bayreuth/north-bayreuth.osm.pbf",
    ];
    let terrain = imported(
        &sources,
        Some([
            Geodetic::new(49.97, 11.47, 0.0),
            Geodetic::new(50.05, 11.61, 0.0),
        ]),
    );
    let mut corners = Vec::new();
    terrain.features([[200.0; 2], [9900.0, 8700.0]], |feature| {
        if let Feature::Building { rings, .. } | Feature::Roof { rings, .. } = feature {
            corners.push(DVec2::from(rings[0][0]));
        }
    });

    let mut random = fastrand::Rng::with_seed(6);
    let mut outcomes = BTreeMap::<_, usize>::new();
    for _ in 0..2000 {
        let goal = corners[random.usize(..corners.len())]
            + (DVec2::new(random.f64(), random.f64()) - 0.5) * 20.0;
        let afield = goal + DVec2::from_angle(random.f64() * 7.0) * 300.0;
        let home = terrain.nearest_free(afield.into(), 25.0, 1000.0).unwrap();
        let inward = request(home, goal.into());
        let outcome = terrain
            .route(inward.clone())
            .map_err(|error| ("in", error.code()))
            .and_then(|route| {
                assert_drivable(&terrain, &inward, &route);
                let mut stops = route
                    .waypoints
                    .iter()
                    .rev()
                    .map(|waypoint| DVec2::from(waypoint.at))
                    .chain([home.into()]);
                let (end, before) = (stops.next().unwrap(), stops.next().unwrap());
                let mut outward = request(end.into(), home);
                outward.facing = Some((end - before).normalize().into());
                let back = terrain
                    .route(outward.clone())
                    .map_err(|error| ("out", error.code()))?;
                assert_drivable(&terrain, &outward, &back);
                Ok(route.goal_moved_m > 20.0)
            });

        *outcomes.entry(outcome).or_default() += 1;
    }
    assert!(outcomes[&Ok(false)] >= 1990, "{outcomes:?}");
    assert!(
        outcomes
            .keys()
            .all(|outcome| !matches!(outcome, Err(("out", _)))),
        "{outcomes:?}"
    );
}
