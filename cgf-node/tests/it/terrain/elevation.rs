//! The traps of elevation sources.

use super::sources::*;
use crate::harness::Folder;
use crate::wire::assert_near;

#[test]
fn dted_is_sign_and_magnitude_and_hgt_is_twos_complement() {
    let folder = Folder::new();
    folder.write("a.dt0", dted("0110000E0500000N", [61, 121], |_, _| 0x8007));
    folder.write("N50E011.hgt", hgt(|_, _| i16::from_be_bytes([0xff, 0xf9])));
    for source in ["a.dt0", "N50E011.hgt"] {
        import(&folder, &format!("{source} {}", around(50.5, 11.5)));
        assert_near(&probe(&folder, "50.5N,11.5E")["z"], -7.0, 1e-6);
    }
}

#[test]
fn voids_are_filled_from_their_neighbours_and_counted() {
    let folder = Folder::new();
    let is_void = |column: u32, row: u32| (27..33).contains(&column) && (28..32).contains(&row);
    let ground = |void: f32| {
        move |column, row| {
            if is_void(column, row) {
                void
            } else {
                500.0 + column as f32
            }
        }
    };
    let mut sources: Vec<Vec<u8>> = [-32767.0, -32768.0, 32767.0, f32::NAN, f32::MIN]
        .map(|void| geotiff([10.97, 50.03], 0.001, &POINT_DEGREES, ground(void)))
        .into();
    sources.push(
        ascii(
            "xllcenter 10.97\nyllcenter 49.971\ncellsize 0.001\nNODATA_value 0",
            ground(0.0),
        )
        .into(),
    );
    for source in sources {
        folder.write("source", source);
        assert_eq!(import(&folder, "source")["voids_filled"], 24);
        assert_near(&probe(&folder, "50N,11E")["z"], 530.0, 0.3);
        assert_near(&probe(&folder, "50N,10.9965E")["z"], 526.5, 0.3);
    }
    folder.write(
        "a.dt0",
        dted("0110000E0500000N", [61, 121], |column, row| {
            if (column, row) == (30, 60) {
                0xffff
            } else {
                300
            }
        }),
    );
    assert_eq!(
        import(&folder, &format!("a.dt0 {}", around(50.5, 11.5)))["z_min"],
        300.0
    );
}

#[test]
fn dted_takes_its_size_from_its_header_and_not_its_name() {
    let folder = Folder::new();
    folder.write(
        "lying.dt2",
        gzip(&dted("0030000W0550000N", [61, 121], |column, row| {
            10 * column + row
        })),
    );
    import(&folder, &format!("lying.dt2 {}", around(55.25, -2.25)));
    assert_near(&probe(&folder, "55.25N,2.25W")["z"], 480.0, 0.01);
}

#[test]
fn southern_and_western_tiles_land_in_the_right_place() {
    let folder = Folder::new();
    for (name, lat_deg, lon_deg, expected_m) in [
        ("N37W123.hgt", 37.7, -122.4, 720.0 + 1680.0),
        ("s34e151.HGT", -33.9, 151.2, 240.0 + 240.0),
    ] {
        folder.write(name, hgt(|column, row| (column + 2 * row) as i16));
        import(&folder, &format!("{name} {}", around(lat_deg, lon_deg)));
        assert_near(
            &probe(&folder, &position(lat_deg, lon_deg))["z"],
            expected_m,
            0.01,
        );
    }
}

#[test]
fn points_and_areas_corners_and_centres_give_the_same_heights() {
    let folder = Folder::new();
    let ground = |column: u32, row: u32| (40 * column + 20 * row) as f32;
    let windows = format!(
        "\u{feff}{}",
        ascii(
            "XLLCORNER 10.9695\nYLLCORNER 49.9705\nCELLSIZE 0,001",
            ground
        )
        .replace('\n', "\r\n")
    );
    for source in [
        geotiff([10.97, 50.03], 0.001, &POINT_DEGREES, ground),
        geotiff(
            [10.9695, 50.0305],
            0.001,
            &[[1024, 2], [1025, 1], [2048, 4326]],
            ground,
        ),
        ascii("xllcenter 10.97\nyllcenter 49.971\ncellsize 0.001", ground).into(),
        windows.into(),
    ] {
        folder.write("source", source);
        import(&folder, "source");
        assert_near(&probe(&folder, "50N,11E")["z"], 1800.0, 0.01);
    }
}

#[test]
fn feet_are_converted() {
    let folder = Folder::new();
    let plain = geotiff([10.97, 50.03], 0.001, &POINT_DEGREES, |_, _| 10_000.0);
    let declared = geotiff(
        [10.97, 50.03],
        0.001,
        &[[1024, 2], [2048, 4326], [4099, 9002]],
        |_, _| 10_000.0,
    );
    for (source, line) in [(declared, "source"), (plain, "source --feet")] {
        folder.write("source", source);
        assert_near(&import(&folder, line)["z_max"], 3048.0, 0.01);
    }
}

#[test]
fn there_is_no_step_at_a_seam_the_equator_or_longitude_180() {
    let folder = Folder::new();
    let tiles = [
        ("S01E179", -1, -1),
        ("S01W180", 0, -1),
        ("N00E179", -1, 0),
        ("N00W180", 0, 0),
    ];
    for (name, east, north) in tiles {
        folder.write(
            &format!("{name}.hgt"),
            hgt(|column, row| (3 * (column + 1200 * east) + 2 * (row + 1200 * north)) as i16),
        );
    }
    import(
        &folder,
        &format!(
            "S01E179.hgt S01W180.hgt N00E179.hgt N00W180.hgt {}",
            around(0.0, 180.0)
        ),
    );
    let ground = open(&folder);
    for step in -80..=80 {
        let offset_deg = f64::from(step) * 1e-4;
        assert!(
            (ground
                .ground(locate(&ground, offset_deg, 180.0 + offset_deg))
                .z_m
                - 6000.0 * offset_deg)
                .abs()
                < 0.01
        );
    }

    // These tiles share no samples, so the strip between them belongs to neither.
    folder.write(
        "west",
        geotiff([10.94, 50.03], 0.001, &POINT_DEGREES, |column, _| {
            10.0 * column as f32
        }),
    );
    folder.write(
        "east",
        geotiff([11.0, 50.03], 0.001, &POINT_DEGREES, |column, _| {
            600.0 + 10.0 * column as f32
        }),
    );
    import(&folder, "west east");
    assert_near(&probe(&folder, "50N,10.9997E")["z"], 597.0, 0.01);
}

#[test]
fn there_is_no_step_at_the_edge_of_a_utm_zone() {
    // PROJ puts 50 N 12 E at 714984.24, 5542944.02 in zone 32, and at 285015.76 east in zone 33.
    // Each raster is a plane that rises 1 in 10 to true east, which is 2.3 degrees off its grid.
    let folder = Folder::new();
    let (sin, cos) = 2.2991f32.to_radians().sin_cos();
    let plane = |first: f32, turn: f32| {
        move |column: u32, row: u32| {
            500.0 + 3.0 * (cos * (column as f32 - first) + turn * (30.0 - row as f32))
        }
    };
    folder.write(
        "west",
        geotiff(
            [714_984.24 - 1680.0, 5_543_844.02],
            30.0,
            &[[1024, 1], [1025, 2], [3072, 32632]],
            plane(56.0, sin),
        ),
    );
    folder.write(
        "east.asc",
        ascii(
            "xllcenter 284925.76\nyllcenter 5542074.02\ncellsize 30",
            plane(3.0, -sin),
        ),
    );
    folder.write(
        "east.prj",
        r#"PROJCS["WGS_1984_UTM_Zone_33N",GEOGCS["GCS_WGS_1984"]]"#,
    );
    import(&folder, "west east.asc");
    let ground = open(&folder);
    for step in -100..=100 {
        let east_deg = f64::from(step) * 1e-4;
        assert!(
            (ground.ground(locate(&ground, 50.002, 12.0 + east_deg)).z_m
                - 500.0
                - 7169.6 * east_deg)
                .abs()
                < 0.1
        );
    }
}

#[test]
fn the_geoid_puts_sea_level_heights_on_the_ellipsoid() {
    let folder = Folder::new();
    for (lat_deg, lon_deg, option, offset_m) in [
        (50.0, 11.55, "egm96", 47.35),
        (34.0, -118.0, "EGM96", -34.16),
        (50.0, 11.55, "none", 0.0),
        (50.0, 11.55, "-12.5", -12.5),
    ] {
        folder.write(
            "source",
            geotiff(
                [lon_deg - 0.03, lat_deg + 0.03],
                0.001,
                &POINT_DEGREES,
                |_, _| 100.0,
            ),
        );
        import(&folder, &format!("source --geoid {option}"));
        let found = probe(&folder, &position(lat_deg, lon_deg));
        assert_near(&found["z"], 100.0, 1e-6);
        assert_near(&found["alt"], 100.0 + offset_m, 0.1);
    }
}
