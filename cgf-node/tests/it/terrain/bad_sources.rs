//! Sources that are cut, corrupt, unsupported or absurd.

use super::sources::*;
use crate::harness::Folder;

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes
        .windows(old.len())
        .position(|found| found == old)
        .unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

#[test]
fn a_bad_source_is_refused_with_its_cause_and_the_old_output_stays() {
    let folder = Folder::new();
    let (tile, level) = (dted("0110000E0500000N", [61, 121], |_, _| 300), |_, _| 1.0);
    let tiff = geotiff([11.0, 50.0], 0.001, &POINT_DEGREES, level);
    let grid = ascii("xllcorner 11\nyllcorner 50\ncellsize 0.001", level);
    let mut sketch = Sketch::default();
    sketch.block("building=yes", [1, 1, 9, 9]);
    let osm = sketch.text();
    let point =
        |coordinates| format!(r#"{{"type":"Point","coordinates":{coordinates}}}"#).into_bytes();
    let cases: Vec<(&str, Vec<u8>, &[&str])> = vec![
        ("empty", Vec::new(), &["is empty"]),
        ("notes", "some words".into(), &["not a supported source"]),
        ("N50E011.hgt", vec![0; 1000], &["1000 bytes", "cut"]),
        ("tile.hgt", hgt(|_, _| 1), &["N50E011.hgt"]),
        ("N51E011.hgt", hgt(|_, _| i16::MIN), &[]),
        ("cut.dt0", tile[..9000].into(), &["cut short"]),
        (
            "flipped.dt0",
            replaced(&tile, &[1, 44, 1, 44], &[1, 45, 1, 44]),
            &["record 0", "checksum"],
        ),
        (
            "huge.dt0",
            replaced(&tile, b"00610121", b"99999999"),
            &["9999 by 9999"],
        ),
        ("cut.tif", tiff[..5000].into(), &["cut"]),
        (
            "lerc.tif",
            replaced(
                &tiff,
                &[3, 1, 3, 0, 1, 0, 0, 0, 1, 0],
                &[3, 1, 3, 0, 1, 0, 0, 0, 0x47, 0x88],
            ),
            &["LERC", "gdal_translate"],
        ),
        (
            "huge.tif",
            replaced(
                &tiff,
                &[0, 1, 4, 0, 1, 0, 0, 0, 60, 0, 0, 0],
                &[0, 1, 4, 0, 1, 0, 0, 0, 0, 0, 0, 64],
            ),
            &["claims 1073741824 by 60"],
        ),
        (
            "nowhere.tif",
            geotiff([5e5, 5e6], 30.0, &[[1024, 1], [3072, 32767]], level),
            &["coordinate system", "--crs"],
        ),
        (
            "unknown.tif",
            geotiff([5e5, 5e6], 30.0, &[[1024, 1], [3072, 1]], level),
            &["EPSG:1 ", "--crs"],
        ),
        (
            "metres.asc",
            ascii("xllcorner 500000\nyllcorner 5000000\ncellsize 30", level).into(),
            &["--crs"],
        ),
        (
            "cut.asc",
            grid[..grid.len() - 9].into(),
            &["cut short after 3596"],
        ),
        (
            "huge.asc",
            grid.replace("60", "2000000000").into(),
            &["claims"],
        ),
        (
            "word.asc",
            grid.replacen("1 1 \n", "1 x\x1b \n", 1).into(),
            &["line 6", "\"x\\u{1b}\" is not a number"],
        ),
        (
            "flat.asc",
            grid.replace("0.001", "0").into(),
            &["cell size"],
        ),
        ("cut.osm", osm[..osm.len() - 7].into(), &["cut short"]),
        (
            "place.osm",
            osm.replacen("lat='0.", "lat='99.", 1).into(),
            &["line 3", "not on the earth"],
        ),
        (
            "deep.osm",
            format!("<osm>{}", "<a>".repeat(100_000)).into(),
            &["nested"],
        ),
        (
            "long.osm",
            format!("<osm><a b='{}'/></osm>", "x".repeat(2 << 20)).into(),
            &["1 MiB"],
        ),
        (
            "cut.pbf",
            b"\0\0\0\x0d\x0a\x09OSMHeader\x18\x7f and then no more of it".into(),
            &["PBF is cut"],
        ),
        (
            "utm.geojson",
            point("[500000,5000000]".into()),
            &["feature 1", "ogr2ogr"],
        ),
        (
            "deep.geojson",
            point("[".repeat(100_000)),
            &["recursion limit"],
        ),
        ("cut.gz", gzip(&tile)[..200].into(), &["cut or damaged"]),
        (
            "cut.zip",
            b"PK\x03\x04 and no more".into(),
            &["zip archive"],
        ),
        (
            "nested.gz",
            (0..5).fold(tile.clone(), |inner, _| gzip(&inner)),
            &["nested"],
        ),
        (
            "endless.gz",
            gzip(&vec![0; 1 << 20]).repeat(3000),
            &["unpacks to over 200 times"],
        ),
    ];
    folder.write("t.cgft", "old");
    for (name, bytes, phrases) in cases {
        folder.write(name, bytes);
        let finished = terrain(&folder, &format!("import {name} -o t.cgft"));
        finished.fails(
            1,
            if phrases.is_empty() {
                &["no heights"]
            } else {
                std::slice::from_ref(&name)
            },
        );
        finished.fails(1, phrases);
        assert_eq!(folder.read("t.cgft"), "old");
    }
    terrain(&folder, "import absent -o t.cgft").fails(1, &["absent", "No such file"]);
    terrain(&folder, "import cut.gz -o cut.gz").fails(1, &["both a source and the output"]);
    import(&folder, "nowhere.tif metres.asc --crs EPSG:32632");
}

#[test]
fn bounds_with_no_data_say_where_the_data_is() {
    let folder = Folder::new();
    folder.write("N50E011.hgt", hgt(|_, _| 300));
    let with = |bounds: &str| {
        terrain(
            &folder,
            &format!("import N50E011.hgt -o t.cgft --bounds {bounds}"),
        )
    };
    with("40N,11E 40.1N,11.1E").fails(1, &["50.000N,11.000E to 51.000N,12.000E", "--bounds"]);
    with("50.2N,11.2E 50.1N,11.1E").fails(1, &["south-west corner, then"]);
    with("40N,1E 60N,21E").fails(1, &["500 km"]);
    with("500,100 900,800").fails(2, &["is in metres"]);
    assert!(!folder.path("t.cgft").exists());
    with("49.98N,11.1E 50.02N,11.2E").fails(0, &["% of the arena has no measured heights"]);
}

#[test]
fn a_damaged_database_is_found_by_info() {
    let folder = Folder::new();
    terrain(&folder, "generate --size 2km --seed 1 -o t.cgft").ok();
    assert_eq!(terrain(&folder, "info t.cgft --json").json()["patches"], 16);
    terrain(&folder, "probe t.cgft 2001,5").fails(1, &["outside the arena", "2000,2000"]);
    let mut bytes = std::fs::read(folder.path("t.cgft")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    folder.write("t.cgft", bytes);
    terrain(&folder, "info t.cgft").fails(1, &["patch 15", "checksum"]);
    terrain(&folder, "probe t.cgft 1900,1900").fails(1, &["closed ground"]);
    probe(&folder, "100,100");
}
