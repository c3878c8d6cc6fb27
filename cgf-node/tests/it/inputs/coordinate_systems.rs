//! Rasters that declare their coordinate systems, units and kinds of height in many ways.

use super::{samples, tool};
use crate::harness::Folder;
use crate::terrain::sources::{geotiff, import, position, probe, terrain};
use crate::wire::{assert_near, words};

#[test]
fn samples_are_where_gdal_has_them() {
    let folder = samples();
    // The middles of pixel 20,20, by `gdaltransform`.
    for (file, place) in [
        ("no-epsg.tif", "49.9976438N,11.5085775E"),
        ("osgb.asc", "51.2544306N,1.9925707W"),
        ("nad27.tif", "35.3035626N,116.5981258W"),
    ] {
        import(&folder, file);
        assert_near(&probe(&folder, place)["z"], 600.0, 0.5);
    }
    terrain(&folder, "import nad27.tif -o t.cgft")
        .fails(0, &["nad27.tif: NAD27 is shifted by its mean"]);
}

#[test]
fn heights_above_the_ellipsoid_get_no_geoid() {
    let folder = samples();
    for options in ["", "--geoid none", "--geoid 20"] {
        import(&folder, &format!("ellipsoid.tif {options}"));
        assert_near(&probe(&folder, "50.01N,11.51E")["alt"], 300.0, 0.05);
    }
}

#[test]
fn keys_for_units_depths_and_datums_are_honoured_or_named() {
    let folder = Folder::new();
    let write = |corner, step, keys: &[[u16; 2]]| {
        folder.write("t.tif", geotiff(corner, step, keys, |_, _| 20.0))
    };
    for (keys, z_m) in [
        ([4096, 5715], -20.0),
        ([4096, 6360], 6.096),
        ([4099, 1033], 0.2),
    ] {
        write([11.0, 50.0], 1e-4, &[[1024, 2], [2048, 4326], keys]);
        import(&folder, "t.tif");
        assert_near(&probe(&folder, "10,10")["z"], z_m, 0.01);
    }
    // California's zone 3 in US feet: GDAL has the corner at 37.3N 121.9W.
    write(
        [6_150_000.0, 1_935_000.0],
        30.0,
        &[[1024, 1], [3072, 26943], [3076, 9003]],
    );
    import(&folder, "t.tif");
    assert_near(&probe(&folder, "0,0")["lat"], 37.3, 0.05);
    assert_near(&probe(&folder, "0,0")["lon"], -121.9, 0.05);
    for (keys, phrase) in [
        ([2048, 32767], "names no coordinate system"),
        ([2056, 7004], "no known shift"),
    ] {
        write([139.0, 35.0], 1e-4, &[[1024, 2], keys]);
        terrain(&folder, "import t.tif -o t.cgft").fails(0, &[phrase]);
    }
    folder.write("t.prj", "PROJCS[\"Mine\",GEOGCS[");
    write([5e5, 5e6], 30.0, &[]);
    terrain(&folder, "import t.tif -o t.cgft").fails(1, &["t.tif: t.prj", "--crs"]);
}

/// Compares a file's heights with GDAL's, at the places where GDAL has some of the pixels of
/// `original`.
#[track_caller]
fn assert_as_gdal(folder: &Folder, file: &str, original: &str, factor: f64) {
    import(folder, file);
    for (x, y) in [(20, 20), (12, 26)] {
        let place = tool(
            folder,
            &format!("sh -c echo~{x}.5~{y}.5|gdaltransform~{original}~-t_srs~EPSG:4326"),
        );
        let [lon_deg, lat_deg] = [0, 1].map(|at| words(&place)[at].parse().unwrap());
        let value: f64 = tool(
            folder,
            &format!("gdallocationinfo -valonly {original} {x} {y}"),
        )
        .trim()
        .parse()
        .unwrap();
        let found = probe(folder, &position(lat_deg, lon_deg))["z"]
            .as_f64()
            .unwrap();
        assert!(
            (found - value * factor).abs() < 1.2,
            "{file}: {found} for {value}"
        );
    }
}

#[test]
#[ignore = "needs GDAL"]
fn heights_and_places_match_gdal_in_geotiff_keys_and_in_a_prj() {
    let folder = Folder::new();
    // It rises to the east and to the south, so a shift of 7 m shows.
    folder.write(
        "slope.tif",
        geotiff([0.0; 2], 1.0, &[], |x, y| (500 + 5 * x + 5 * y) as f32),
    );
    for (index, (system, [x, y, step], factor)) in [
        ("+proj=utm~+zone=33~+south~+ellps=WGS84", [4e5, 7e6, 30.0], 1.0),
        ("+proj=laea~+lat_0=52~+lon_0=10~+x_0=4321000~+y_0=3210000~+ellps=GRS80", [4.4e6, 3e6, 30.0], 1.0),
        ("+proj=lcc~+lat_1=33~+lat_2=45~+lat_0=39~+lon_0=-96~+x_0=100000~+datum=NAD83~+units=us-ft", [5e5, 3e5, 100.0], 1.0),
        ("+proj=aea~+lat_1=29.5~+lat_2=45.5~+lat_0=23~+lon_0=-96~+datum=NAD83", [5e5, 1.5e6, 30.0], 1.0),
        ("+proj=stere~+lat_0=-90~+lat_ts=-71~+lon_0=20~+datum=WGS84", [5e5, 1.5e6, 30.0], 1.0),
        ("+proj=tmerc~+lon_0=9.1~+x_0=3500000~+datum=potsdam", [3.51e6, 5.5e6, 30.0], 1.0),
        ("+proj=merc~+lat_ts=40~+lon_0=5~+datum=WGS84", [1e5, 4e6, 30.0], 1.0),
        ("EPSG:4301", [139.5, 35.5, 3e-4], 1.0),
        ("EPSG:4807", [1.0, 52.2, 3e-4], 1.0),
        ("EPSG:27572", [6.5e5, 2.3e6, 30.0], 1.0),
        ("EPSG:3857", [1.28e6, 6.45e6, 40.0], 1.0),
        ("EPSG:2056", [2.6e6, 1.2e6, 30.0], 1.0),
        ("EPSG:28992", [1.5e5, 4.5e5, 30.0], 1.0),
        ("EPSG:32632+5715", [6.8e5, 5.54e6, 30.0], -1.0),
        ("EPSG:2227+6360", [6.1e6, 1.95e6, 100.0], 0.3048),
    ]
    .into_iter()
    .enumerate()
    {
        let [tiff, grid] = ["tif", "asc"].map(|extension| format!("{index}.{extension}"));
        let corners = format!("{x} {y} {} {}", x + 60.0 * step, y - 60.0 * step);
        tool(&folder, &format!("gdal_translate -a_srs {system} -a_ullr {corners} slope.tif {tiff}"));
        tool(&folder, &format!("gdal_translate -of AAIGrid {tiff} {grid}"));
        assert_as_gdal(&folder, &tiff, &tiff, factor);
        assert_as_gdal(&folder, &grid, &tiff, factor);
    }
    let tokyo = "+proj=longlat~+ellps=bessel~+towgs84=-146.414,507.337,680.507";
    tool(
        &folder,
        &format!("gdal_translate -a_srs {tokyo} 7.tif tokyo.tif"),
    );
    assert_as_gdal(&folder, "tokyo.tif", "7.tif", 1.0);
}

#[test]
#[ignore = "needs GDAL"]
fn rasters_that_only_gdal_reads_are_converted() {
    let folder = samples();
    // The `.prj` of the first also places the points of the `.xyz`.
    for (file, options) in [
        ("slope.bil", "-of EHdr"),
        ("slope.xyz", ""),
        ("slope.vrt", ""),
        ("slope.dem", "-of USGSDEM"),
        ("slope.img", ""),
        ("slope.gpkg", ""),
        ("lerc.tif", "-co COMPRESS=LERC"),
    ] {
        tool(
            &folder,
            &format!("gdal_translate {options} slope.tif {file}"),
        );
        assert_as_gdal(&folder, file, "slope.tif", 1.0);
    }
}
