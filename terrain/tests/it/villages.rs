//! Routes between the yards and alleys of real villages.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cgf_terrain::import::{ImportOptions, import};
use cgf_terrain::{CacheBudget, Feature, Geodetic, Terrain};
use glam::DVec2;

use crate::harness::{assert_drivable, request};

#[test]
#[ignore = "needs the third-party data"]
fn a_hull_that_was_routed_into_an_alley_can_be_routed_out() {
    let data = PathBuf::from(
        std::env::var("CGF_TEST_DATA").expect("CGF_TEST_DATA names the test data folder"),
    );
    let sources = [
        "N49E011.hgt.zip",
        "N50E011.hgt.zip",
        "north-bayreuth.osm.pbf",
    ]
    .map(|name| data.join("terrain/bayreuth").join(name));
    let (folder, mut options) = (tempfile::tempdir().unwrap(), ImportOptions::default());
    options.bounds = Some([
        Geodetic::new(49.97, 11.47, 0.0),
        Geodetic::new(50.05, 11.61, 0.0),
    ]);
    import(&sources, &folder.path().join("t.cgft"), &options, |_| ()).unwrap();
    let terrain = Terrain::open(&folder.path().join("t.cgft"), CacheBudget::default()).unwrap();
    let mut corners = Vec::new();
    terrain.features([[200.0; 2], [9900.0, 8700.0]], |feature| {
        if let Feature::Building { rings, .. } = feature {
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
