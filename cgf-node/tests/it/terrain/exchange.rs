//! Pictures, exports and correlation with other simulators.

use cgf_terrain::Terrain;
use serde_json::Value;

use super::sources::*;
use crate::harness::Folder;
use crate::wire::{assert_near, capture, state_at, tank};

fn generated() -> (Folder, Terrain) {
    let folder = Folder::new();
    terrain(&folder, "generate --size 3000 --seed 2 -o t.cgft").ok();
    let ground = open(&folder);
    (folder, ground)
}

#[test]
fn exported_ground_and_features_import_as_the_same_terrain() {
    let (folder, original) = generated();
    terrain(
        &folder,
        "export t.cgft -o ground.tif -o features.geojson --cell 10",
    )
    .ok();
    terrain(&folder, "export t.cgft -o ground.png").fails(2, &[".tif or .geojson"]);
    import(&folder, "ground.tif features.geojson --geoid none");
    let (copy, mut random) = (open(&folder), fastrand::Rng::with_seed(1));
    let (mut other_surfaces, mut solid) = (0, 0);
    for _ in 0..20_000 {
        let at @ [x, y] = [(); 2].map(|()| 50.0 + 2900.0 * random.f64());
        let there = copy
            .arena()
            .from_geodetic(original.arena().to_geodetic([x, y, 0.0]))
            .unwrap();
        assert!((original.ground(at).z_m - copy.ground(there).z_m).abs() < 2.0);
        assert_eq!(original.blocked_by(at, 0.0), copy.blocked_by(there, 0.0));
        other_surfaces += usize::from(original.ground(at).surface != copy.ground(there).surface);
        solid += usize::from(!original.is_free(at, 0.0));
    }
    assert!(
        other_surfaces < 400 && solid > 100,
        "{other_surfaces} {solid}"
    );
}

#[test]
fn a_route_is_written_as_geojson_and_drawn_with_the_visible_area() {
    let (folder, mut sketch) = (Folder::new(), Sketch::default());
    sketch.block("natural=water", [400, 600, 600, 900]);
    sketch.block("building=yes", [150, 200, 170, 400]);
    sketch.import(&folder, "");
    terrain(&folder, "route t.cgft 300,100 900,100 -o route.geojson").ok();
    let written: Value = serde_json::from_str(&folder.read("route.geojson")).unwrap();
    assert_near(
        &written["features"][0]["geometry"]["coordinates"][1][0],
        10.0 + 900.0 / 111_319.5,
        1e-5,
    );
    terrain(&folder, "route t.cgft 300,100 900,100 --prefer covered").fails(2, &["--threat"]);

    terrain(&folder, "render t.cgft -o map.png --pixels 200 --route 300,100 900,100 --visible 300,300 --range 280").ok();
    let picture = tiny_skia::Pixmap::load_png(folder.path("map.png")).unwrap();
    let strongest = |x: u32, y: u32| {
        let pixel = picture.pixel(x / 5, 200 - y / 5).unwrap();
        [
            (pixel.red(), "red"),
            (pixel.green(), "green"),
            (pixel.blue(), "blue"),
        ]
        .into_iter()
        .max()
        .unwrap()
        .1
    };
    let [lake, route, seen, behind, beyond] =
        [(500, 750), (700, 100), (400, 300), (100, 300), (800, 300)].map(|(x, y)| strongest(x, y));
    assert_eq!(
        [lake, route, seen, behind, beyond],
        ["blue", "red", "red", "green", "green"]
    );
}

#[test]
fn correlate_finds_the_offset_and_its_likely_cause() {
    let folder = Folder::new();
    folder.write(
        "dem",
        geotiff([11.52, 50.03], 0.001, &POINT_DEGREES, |column, _| {
            300.0 + column as f32
        }),
    );
    import(&folder, "dem");
    let ground = open(&folder);
    let correlate = |alt_m: &dyn Fn(f64, f64) -> f64| {
        let states = (0..20u16).map(|number| {
            let at @ [x, y] = [200.0 * f64::from(number) + 100.0, 3000.0];
            let mut state = tank(number + 1, 0.0);
            // The last one is an aircraft, which says nothing about the ground.
            state.entity_type.domain = if number == 19 { 2 } else { 1 };
            state.kinematics.position_m = ground
                .arena()
                .to_geocentric([
                    x,
                    y,
                    alt_m(ground.ground(at).z_m, ground.ground(at).geoid_m),
                ])
                .0;
            (0.0, state_at(0.0, state))
        });
        folder.write("theirs.pcap", capture(states));
        terrain(&folder, "correlate t.cgft theirs.pcap --json")
    };
    let raised = correlate(&|z_m, geoid_m| z_m + geoid_m + 3.25).json();
    assert_eq!(
        (&raised["entities"], &raised["setting"]),
        (&19.into(), &"terrain.height_offset=3.25".into())
    );
    assert_eq!(
        correlate(&|z_m, geoid_m| z_m + geoid_m).json()["setting"],
        Value::Null
    );
    assert!(correlate(&|z_m, _| z_m).ok().contains("--geoid none"));
    assert!(correlate(&|_, _| 200.0).ok().contains("differ in shape"));
    correlate(&|_, _| 1e6).fails(1, &["none of its land entities is in the arena"]);
}
