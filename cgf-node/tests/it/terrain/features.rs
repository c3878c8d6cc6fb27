//! The traps of map sources. Each sketch is a square kilometre.

use serde_json::{Value, json};

use super::sources::*;
use crate::harness::Folder;
use crate::wire::assert_near;

#[track_caller]
fn assert_surfaces(folder: &Folder, expected: &[([i32; 2], &str)]) {
    for &([x, y], surface) in expected {
        assert_eq!(
            probe(folder, &format!("{x},{y}"))["surface"],
            surface,
            "at {x},{y}"
        );
    }
}

/// A sketch with a river from south to north at x = 500.
fn valley() -> Sketch {
    let mut sketch = Sketch::default();
    sketch.way("waterway=river", &[[500, -100], [500, 1100]]);
    sketch
}

/// The route across the valley, if there is one.
fn crossing(folder: &Folder) -> Option<Value> {
    let finished = terrain(folder, "route t.cgft 300,200 700,200 --json");
    if finished.status == Some(0) {
        return Some(finished.json());
    }
    finished.fails(1, &["no way leads to 700,200", "unreachable"]);
    None
}

#[test]
fn courtyards_and_clearings_are_open() {
    let (folder, mut sketch) = (Folder::new(), Sketch::default());
    let halves = [
        sketch.way("", &[[100, 100], [700, 100], [700, 700]]),
        sketch.way("", &[[100, 100], [100, 700], [700, 700]]),
    ];
    let clearing = sketch.block("", [400, 400, 600, 600]);
    sketch.multipolygon(
        "landuse=forest",
        &[
            (clearing, "inner"),
            (halves[0], "outer"),
            (halves[1], "outer"),
        ],
    );
    let walls = [
        sketch.block("building=yes", [800, 800, 900, 900]),
        sketch.block("", [830, 830, 870, 870]),
    ];
    sketch.multipolygon("", &[(walls[0], "outer"), (walls[1], "inner")]);
    sketch.way(
        "natural=water",
        &[
            [-50, 800],
            [10, 800],
            [200, 800],
            [200, 900],
            [10, 900],
            [-50, 900],
            [-50, 800],
        ],
    );
    sketch.way(
        "highway=primary",
        &[[20, 20], [5, 20], [-50, 20], [-50, 80], [5, 80], [20, 80]],
    );
    assert_eq!(
        sketch.import(&folder, "")["features"],
        json!({"building": 1, "road": 2, "water": 1, "woods": 1})
    );
    assert_surfaces(
        &folder,
        &[
            ([200, 600], "woods"),
            ([500, 500], "open"),
            ([810, 850], "building"),
            ([850, 850], "open"),
            ([100, 850], "water"),
            ([5, 50], "open"),
        ],
    );
    assert_near(
        &terrain(&folder, "route t.cgft 750,750 805,850 --json").json()["goal_moved"],
        12.0,
        2.5,
    );
    terrain(&folder, "route t.cgft 750,750 850,850").fails(1, &["unreachable"]);
}

#[test]
fn heights_of_buildings_may_be_in_feet() {
    let (folder, mut sketch) = (Folder::new(), Sketch::default());
    sketch.block("building=yes height=574'", [480, 480, 520, 520]);
    sketch.import(&folder, "");
    assert_eq!(
        probe(&folder, "100,500 --to 900,500 --eye 174.9")["obstruction"]["blocker"],
        "building"
    );
    assert_eq!(
        probe(&folder, "100,500 --to 900,500 --eye 175.1")["visible"],
        true
    );
}

#[test]
fn a_bare_river_is_ten_metres_wide_and_cannot_be_crossed() {
    let folder = Folder::new();
    valley().import(&folder, "");
    let ground = open(&folder);
    assert_eq!(
        [494.5, 495.7, 504.9, 506.0].map(|x| ground.is_free([x, 300.0], 0.0)),
        [true, false, false, true]
    );
    assert_eq!(crossing(&folder), None);
}

#[test]
fn a_road_over_a_river_is_a_bridge_that_reaches_both_banks() {
    let folder = Folder::new();
    for ways in [
        &[("highway=track", [400, 600], [600, 600])][..],
        &[("highway=track bridge=yes", [498, 600], [503, 600])],
        &[("highway=track bridge=yes", [497, 596], [503, 604])],
        &[
            ("highway=track bridge=yes", [490, 600], [499, 600]),
            ("highway=track bridge=yes", [510, 600], [499, 600]),
        ],
        &[
            ("highway=track", [400, 600], [498, 600]),
            ("highway=track bridge=yes", [498, 600], [502, 600]),
            ("highway=track", [502, 600], [600, 600]),
        ],
    ] {
        let mut sketch = valley();
        ways.iter()
            .for_each(|&(tags, from, to)| _ = sketch.way(tags, &[from, to]));
        assert_eq!(
            sketch.import(&folder, "")["features"]["bridge"],
            1,
            "{ways:?}"
        );
        assert_surfaces(
            &folder,
            &[
                ([500, 600], "bridge"),
                ([500, 620], "water"),
                ([500, 580], "water"),
            ],
        );
        assert_near(&crossing(&folder).unwrap()["passages"][0]["y"], 600.0, 20.0);
    }
}

#[test]
fn a_bent_bridge_carries_vehicles_above_a_lake() {
    let (folder, mut sketch) = (Folder::new(), Sketch::default());
    sketch.block("natural=water", [400, -100, 600, 1100]);
    sketch.way(
        "highway=primary bridge=yes",
        &[[395, 500], [500, 540], [605, 500]],
    );
    folder.write(
        "dem",
        geotiff([9.999, 0.0105], 0.0002, &POINT_DEGREES, |column, _| {
            100.0 + (column as f32 - 27.5).abs().min(5.0) * 4.0
        }),
    );
    sketch.import(&folder, "dem");
    assert!(crossing(&folder).is_some());
    let [deck, lake] = ["500,540", "500,700"].map(|at| probe(&folder, at)["z"].as_f64().unwrap());
    assert!(deck > 116.0 && lake < 104.0, "{deck} {lake}");
}

#[test]
fn streams_are_forded_slowly_and_pass_under_roads() {
    let (folder, mut sketch) = (Folder::new(), Sketch::default());
    sketch.way("waterway=stream", &[[500, -100], [500, 595]]);
    sketch.way("waterway=stream tunnel=culvert", &[[500, 595], [500, 605]]);
    sketch.way("waterway=ditch", &[[500, 605], [500, 1100]]);
    sketch.way("highway=tertiary", &[[400, 600], [600, 600]]);
    sketch.way("highway=tertiary", &[[400, 800], [600, 800]]);
    sketch.way("highway=motorway tunnel=yes", &[[100, 900], [400, 900]]);
    sketch.import(&folder, "");
    assert_surfaces(
        &folder,
        &[
            ([500, 200], "stream"),
            ([500, 600], "road"),
            ([500, 800], "road"),
            ([200, 900], "open"),
        ],
    );
    let forded = crossing(&folder).unwrap();
    assert_near(&forded["length"], 400.0, 1.0);
    assert!(forded["cost"].as_f64().unwrap() > 400.0 / 0.7 + 10.0);
}

#[test]
fn no_false_crossing_opens() {
    let (folder, mut sketch) = (Folder::new(), Sketch::default());
    sketch.way("waterway=river", &[[500, -100], [500, 400]]);
    sketch.way(
        "waterway=river tunnel=building_passage",
        &[[500, 400], [500, 460]],
    );
    sketch.way("waterway=river", &[[500, 460], [500, 1100]]);
    sketch.block("building=yes", [490, 425, 510, 435]);
    // A towpath that brushes the water, a slipway, a tunnel, and an overpass that ends at the bank.
    sketch.way(
        "highway=path",
        &[[480, 50], [497, 100], [497, 200], [480, 250]],
    );
    sketch.way("highway=service", &[[600, 300], [502, 300]]);
    sketch.way("highway=primary tunnel=yes", &[[400, 600], [600, 600]]);
    sketch.way(
        "highway=primary bridge=yes layer=1",
        &[[400, 800], [496, 800]],
    );
    sketch.way("highway=tertiary", &[[450, 700], [450, 900]]);
    assert_eq!(
        sketch.import(&folder, "")["features"]["bridge"],
        Value::Null
    );
    assert_eq!(crossing(&folder), None);
    assert_eq!(probe(&folder, "450,800")["z"], 0.0);
    assert_near(
        &terrain(&folder, "route t.cgft 450,700 450,900 --json").json()["length"],
        200.0,
        0.5,
    );
}

#[test]
fn geojson_takes_openstreetmap_tags_or_a_kind() {
    let folder = Folder::new();
    let square = |west: f64, side: f64| {
        json!([
            [west, 0.0],
            [west + side, 0.0],
            [west + side, side],
            [west, side],
            [west, 0.0]
        ])
    };
    let feature = |properties, kind, coordinates| json!({"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}});
    let features = [
        feature(
            json!({"Building": true, "height": 12}),
            "Polygon",
            json!([square(10.0, 0.001)]),
        ),
        feature(
            json!({"kind": "Woods"}),
            "MultiPolygon",
            json!([[square(10.002, 0.002)], [square(10.005, 0.002)]]),
        ),
        feature(
            json!({"tags": {"natural": "tree_row"}}),
            "LineString",
            json!([[10.0, 0.005], [10.002, 0.005, 7.0]]),
        ),
        feature(json!({"natural": "tree"}), "Point", json!([10.006, 0.006])),
        feature(Value::Null, "Point", json!([10.0, 0.0])),
    ];
    folder.write(
        "map.json",
        format!(
            "\u{feff}{:#}",
            json!({"type": "FeatureCollection", "features": features})
        ),
    );
    let finished = terrain(&folder, "import map.json -o t.cgft --json");
    assert!(
        finished.stderr.contains("1 of 5 features were skipped")
            && finished.stderr.contains("level at 0 m")
    );
    assert_eq!(
        finished.json()["features"],
        json!({"building": 1, "tree": 1, "treeline": 1, "woods": 2})
    );

    let ground = open(&folder);
    for (from, expected) in [
        ([0.007, 10.006], [0.006, 10.006]),
        ([0.006, 10.001], [0.005, 10.001]),
        ([0.003, 10.0035], [0.002, 10.0035]),
    ] {
        let ([x, y], tree) = (
            locate(&ground, expected[0], expected[1]),
            ground
                .nearest_tree(locate(&ground, from[0], from[1]), 5000.0)
                .unwrap(),
        );
        assert!((tree[0] - x).hypot(tree[1] - y) < 0.1);
    }
    assert_eq!(
        ground.nearest_tree(locate(&ground, 0.004, 10.004), 50.0),
        None
    );
}
