//! Map data as servers and converters write it.

use serde_json::json;

use super::{samples, tool, utf16};
use crate::harness::{Finished, Folder};
use crate::terrain::sources::{Sketch, import, probe, terrain};
use crate::wire::words;

const HOUSE: &str = "50.01N,11.51E";
const LAKE: &str = "50.005N,11.505E";

fn on_flat(folder: &Folder, files: &str) -> Finished {
    terrain(folder, &format!("import flat.tif {files} -o t.cgft"))
}

#[track_caller]
fn assert_surface(folder: &Folder, files: &str, place: &str, surface: &str) {
    on_flat(folder, files).ok();
    assert_eq!(
        probe(folder, place)["surface"],
        surface,
        "{files} at {place}"
    );
}

#[test]
fn each_sample_has_its_surface() {
    let folder = samples();
    folder.write("wide.geojson", utf16(&folder.read("crs-utm.geojson")));
    let mut reordered: serde_json::Map<_, _> =
        serde_json::from_str(&folder.read("crs-ed50.geojson")).unwrap();
    let crs = reordered.shift_remove("crs").unwrap();
    reordered.insert("crs".into(), crs);
    folder.write("crs-last.geojson", json!(reordered).to_string());
    folder.write(
        "unnamed.geojson",
        folder
            .read("crs-utm.geojson")
            .replace("\"crs\"", "\"other\""),
    );
    for (files, place, surface) in [
        ("overpass-geom.osm", HOUSE, "building"),
        ("overpass-geom.osm", LAKE, "water"),
        ("overpass.json", HOUSE, "building"),
        ("crs-ed50.geojson", HOUSE, "building"),
        ("crs-last.geojson", HOUSE, "building"),
        ("crs-utm.geojson", HOUSE, "building"),
        ("wide.geojson", HOUSE, "building"),
        ("unnamed.geojson --crs EPSG:25832", HOUSE, "building"),
        ("other-tags.geojson", HOUSE, "open"),
        ("other-tags.geojson", LAKE, "road"),
        ("roof.osm", HOUSE, "road"),
        ("passage.osm", HOUSE, "road"),
        ("passage.osm", "50.01012N,11.51E", "building"),
        ("house.osm.bz2", HOUSE, "building"),
        ("house-shp.zip", HOUSE, "building"),
    ] {
        assert_surface(&folder, files, place, surface);
    }
}

#[test]
fn overpass_json_has_relations_with_their_shapes_in_them() {
    let folder = samples();
    let way = |id: u8, role: &str, corners: &[[f64; 2]]| {
        let geometry: Vec<_> = corners
            .iter()
            .map(|[lat, lon]| json!({"lat": lat, "lon": lon}))
            .collect();
        json!({"type": "way", "ref": id, "role": role, "geometry": geometry})
    };
    let [a, b, c, d] = [
        [50.003, 11.503],
        [50.003, 11.517],
        [50.017, 11.517],
        [50.017, 11.503],
    ];
    let island = [
        [50.009, 11.509],
        [50.009, 11.512],
        [50.012, 11.51],
        [50.009, 11.509],
    ];
    let members = [
        way(1, "outer", &[a, b, c]),
        way(2, "outer", &[c, d, a]),
        way(3, "inner", &island),
    ];
    let lake = json!({"type": "relation", "id": 1, "members": members, "tags": {"type": "multipolygon", "natural": "water"}});
    folder.write(
        "lake.json",
        json!({"version": 0.6, "elements": [lake]}).to_string(),
    );
    assert_surface(&folder, "lake.json", LAKE, "water");
    assert_eq!(probe(&folder, HOUSE)["surface"], "open");
}

#[test]
fn an_answer_that_is_cut_short_or_has_no_shapes_says_so() {
    let folder = samples();
    let house = json!({"type": "way", "id": 1, "nodes": [1, 2, 3, 1], "tags": {"building": "yes"}});
    let centre = json!({"type": "way", "id": 1, "center": {"lat": 50, "lon": 11}, "tags": {"building": "yes"}});
    for (name, answer) in [
        (
            "timeout.json",
            json!({"elements": [], "remark": "runtime error: Query run out of memory"}),
        ),
        ("bodies.json", json!({"elements": [house]})),
        ("centres.json", json!({"elements": [centre]})),
        (
            "page.geojson",
            json!({"type": "FeatureCollection", "features": [], "exceededTransferLimit": true}),
        ),
    ] {
        folder.write(name, answer.to_string());
    }
    for (file, phrase) in [
        (
            "overpass-timeout.osm",
            "cut short, as it remarks \"runtime error: Query timed out\"",
        ),
        ("timeout.json", "out of memory"),
        ("bodies.json", "out geom"),
        ("centres.json", "out geom"),
        ("page.geojson", "left features out"),
    ] {
        on_flat(&folder, file).fails(0, &[phrase]);
    }
}

#[test]
fn an_import_that_makes_nothing_fails() {
    let folder = samples();
    folder.write(
        "timeout.osm",
        "<osm><remark>runtime error: Query timed out</remark></osm>",
    );
    terrain(&folder, "import timeout.osm -o t.cgft")
        .fails(1, &["timeout.osm", "no features", "Query timed out"]);
    terrain(
        &folder,
        "import roof.osm --bounds 40N,1E 40.01N,1.01E -o t.cgft",
    )
    .fails(1, &["no features within the bounds"]);
    assert!(!folder.path("t.cgft").exists());
}

#[test]
fn the_limits_on_sources_follow_the_memory_that_is_allowed() {
    let folder = samples();
    for (file, limit) in [
        ("flat.tif", "limit of 128"),
        ("roof.osm", "over 10 nodes"),
        ("crs-utm.geojson", "over 10 points"),
    ] {
        terrain(&folder, &format!("import {file} --memory 1KiB -o t.cgft"))
            .fails(1, &[file, limit, "--memory"]);
        import(&folder, &format!("{file} --memory 1MB"));
    }
}

#[test]
fn what_lies_below_or_above_the_ground_leaves_it_free() {
    let areas = [
        ("building=yes", "building"),
        ("building=yes min_height=6", "open"),
        ("building=carport", "open"),
        ("building=yes amenity=parking layer=-1", "open"),
        ("natural=water location=underground", "open"),
        ("landuse=reservoir covered=yes", "open"),
    ];
    let lines = [
        ("waterway=stream location=underground", "open"),
        ("highway=residential surface=fine_gravel", "track"),
        ("highway=residential surface=mud", "track"),
        ("highway=track surface=asphalt", "road"),
    ];
    let (folder, mut sketch) = (Folder::new(), Sketch::default());
    let places = || areas.iter().chain(&lines).zip((100..).step_by(100));
    for (index, ((tags, _), x)) in places().enumerate() {
        match index < areas.len() {
            true => sketch.block(tags, [x - 20, 80, x + 20, 120]),
            false => sketch.way(tags, &[[x, 0], [x, 200]]),
        };
    }
    sketch.block("landuse=farmland", [1100, 0, 1200, 200]);
    folder.write("map.osm", sketch.text());
    import(&folder, "map.osm");
    for ((tags, surface), x) in places() {
        assert_eq!(
            probe(&folder, &Sketch::position([x, 100]))["surface"],
            *surface,
            "{tags}"
        );
    }
}

#[test]
fn without_gdal_the_command_that_converts_a_file_is_printed() {
    let folder = samples();
    for (file, command) in [
        (
            "my map.gpkg",
            "`ogr2ogr -f GeoJSONSeq -nlt CONVERT_TO_LINEAR 'my map-converted.geojsonl' 'my map.gpkg'`",
        ),
        (
            "slope.bil",
            "-co BIGTIFF=IF_SAFER slope.bil slope-converted.tif`",
        ),
        (
            "slope.unknown",
            "-co BIGTIFF=IF_SAFER slope.unknown slope-converted.tif`",
        ),
    ] {
        folder.write(file, "1 2 3");
        let mut program = folder.command(&["terrain", "import", file, "-o", "t.cgft"]);
        program.env("PATH", "");
        folder.spawn(program).finish().fails(1, &[file, command]);
    }
}

#[test]
#[ignore = "needs GDAL"]
fn what_gdal_writes_has_the_house_in_its_place() {
    let folder = samples();
    tool(
        &folder,
        "ogr2ogr -t_srs EPSG:4326 house.geojson crs-utm.geojson",
    );
    for (file, options) in [
        ("a.shp", "-t_srs EPSG:31467"),
        ("b.shp", "-t_srs EPSG:23032 -dim XYZ"),
        ("c.shp", "-t_srs EPSG:3857"),
        ("d.geojson", "-t_srs EPSG:3035"),
        ("e.gpkg", "-t_srs EPSG:25832"),
        ("f.fgb", "-t_srs EPSG:3857"),
        ("g.geojsons", ""),
    ] {
        tool(&folder, &format!("ogr2ogr {options} {file} house.geojson"));
        assert_surface(&folder, file, HOUSE, "building");
        for outside in [
            "50.01035N,11.51E",
            "50.00965N,11.51E",
            "50.01N,11.5104E",
            "50.01N,11.5096E",
        ] {
            assert_eq!(probe(&folder, outside)["surface"], "open", "{file}");
        }
    }
    assert_surface(&folder, "a.dbf a.prj a.shp a.shx", HOUSE, "building");
    tool(&folder, "ogr2ogr -update e.gpkg other-tags.geojson");
    assert_surface(&folder, "e.gpkg", LAKE, "road");

    // The first of two roads is deleted, as an edit in place does it.
    tool(&folder, "ogr2ogr roads.shp other-tags.geojson");
    let mut table = std::fs::read(folder.path("roads.dbf")).unwrap();
    let first_row = usize::from(u16::from_le_bytes([table[8], table[9]]));
    table[first_row] = b'*';
    folder.write("roads.dbf", table);
    assert_surface(&folder, "roads.shp", LAKE, "road");
    assert_eq!(probe(&folder, HOUSE)["surface"], "open");
    std::fs::remove_file(folder.path("roads.dbf")).unwrap();
    on_flat(&folder, "roads.shp").fails(1, &["roads.shp", ".dbf file", "missing"]);
    folder.write("junk.gpkg", "junk");
    on_flat(&folder, "junk.gpkg").fails(1, &["junk.gpkg", "ogr2ogr cannot convert it"]);

    let mut program = folder.command(&words("terrain import e.gpkg -o t.cgft"));
    program.env("PATH", "");
    tool(
        &folder,
        folder
            .spawn(program)
            .finish()
            .stderr
            .split('`')
            .nth(1)
            .unwrap(),
    );
    assert_surface(&folder, "e-converted.geojsonl", HOUSE, "building");
}
