//! Conversions against PROJ (through pyproj) and NGA's GEOTRANS (through the `mgrs` package).

use cgf_terrain::{Arena, ArenaError, Geodetic, Position};
use glam::DVec3;

fn place(lat_deg: f64, lon_deg: f64) -> Geodetic {
    Geodetic::new(lat_deg, lon_deg, 0.0)
}

fn apart_m(a: Geodetic, b: Geodetic) -> f64 {
    DVec3::from(a.to_geocentric()).distance(b.to_geocentric().into())
}

#[test]
fn geocentric_points_match_proj() {
    for (lat, lon, alt, point) in [
        (
            50.01,
            11.55,
            400.0,
            [4024098.2660563663, 822369.7426226699, 4863810.393254832],
        ),
        (
            -33.9,
            151.2,
            -20.0,
            [-4643931.480511138, 2553022.935875459, -3537234.193003076],
        ),
        (0.0, 180.0, 0.0, [-6378137.0, 0.0, 0.0]),
        (
            89.99,
            -45.0,
            3000.0,
            [790.1659397920715, -790.1659397920714, 6359752.216728102],
        ),
    ] {
        let expected = Geodetic::new(lat, lon, alt);
        assert!(DVec3::from(expected.to_geocentric()).distance(point.into()) < 1e-6);
        assert!(apart_m(Geodetic::from_geocentric(point), expected) < 1e-6);
    }
    assert_eq!(
        Geodetic::from_geocentric([0.0; 3]),
        Geodetic::new(0.0, 0.0, -6378137.0)
    );
}

#[test]
fn the_arena_is_projs_ortho_with_its_grid_convergence() {
    for (center, [x, y], expected, convergence_deg) in [
        (
            place(50.0, 11.5),
            [4e3, -3e3],
            place(49.973015163067174, 11.555760114407656),
            0.0427,
        ),
        (
            place(50.0, 11.5),
            [-240e3, 249e3],
            place(52.188076059705374, 7.988508432084609),
            -2.7754,
        ),
        (
            place(-33.9, 151.2),
            [30e3, 45e3],
            place(-33.49386256317227, 151.52282846294207),
            -0.1782,
        ),
        (
            place(0.0, 179.99),
            [20e3, -100.0],
            place(-0.00090436947708718, -179.83033664872406),
            0.0,
        ),
        (
            place(90.0, 0.0),
            [10e3, 20e3],
            place(89.7998036574386, 153.434948822922),
            153.4349,
        ),
    ] {
        let arena = Arena::from_center(center, [500e3; 2]).unwrap();
        let local = [x + 250e3, y + 250e3, 1234.5];
        let (point, axes) = arena.to_geocentric(local);
        assert!(
            apart_m(
                Geodetic::from_geocentric(point),
                Geodetic {
                    alt_m: 1234.5,
                    ..expected
                }
            ) < 1e-5
        );
        let [east, north, up] = expected.axes().to_local(axes.north);
        assert!((east.atan2(north).to_degrees() - convergence_deg).abs() < 0.01 && up.abs() < 1e-9);
        let (back, same_axes) = arena.from_geocentric(point).unwrap();
        assert!(DVec3::from(back).distance(local.into()) < 1e-6);
        assert!(DVec3::from(same_axes.east).distance(axes.east.into()) < 1e-9);
    }
}

#[test]
fn an_arena_has_its_corner_at_the_origin_and_holds_its_bounds() {
    for origin in [place(50.0, 11.5), place(-70.0, 179.9), place(80.0, -3.0)] {
        for side_m in [100.0, 500e3] {
            let arena = Arena::from_origin(origin, [side_m; 2]).unwrap();
            assert!(apart_m(arena.origin(), origin) < 1e-5);
        }
    }
    assert_eq!(
        Arena::from_origin(place(90.0, 0.0), [1e4; 2]),
        Err(ArenaError::Polar)
    );
    assert!(Arena::from_center(place(0.0, 0.0), [f64::NAN, 100.0]).is_err());

    let arena = Arena::from_bounds(place(-17.0, 179.5), place(-16.0, -179.5)).unwrap();
    assert!(
        arena
            .size_m()
            .iter()
            .all(|side| (106e3..112e3).contains(side))
    );
    for corner in [
        place(-17.0, 179.5),
        place(-16.0, 179.5),
        place(-16.0, 180.0),
        place(-17.0, -179.5),
    ] {
        assert!(arena.contains(arena.from_geodetic(corner).unwrap()));
    }
}

#[test]
fn distant_points_have_no_arena_coordinates() {
    let arena = Arena::from_center(place(50.0, 11.5), [2e4; 2]).unwrap();
    assert!(arena.from_geodetic(place(54.0, 11.5)).is_some());
    assert!(arena.from_geodetic(place(55.0, 11.5)).is_none());
    assert!(arena.from_geodetic(place(-50.0, -168.5)).is_none());
    for point in [
        [0.0; 3],
        [f64::NAN; 3],
        [f64::INFINITY, 0.0, 0.0],
        [1e300; 3],
    ] {
        assert!(arena.from_geocentric(point).is_none());
    }
}

#[test]
fn positions_are_read_in_three_forms() {
    assert_eq!("1200, -8.5".parse(), Ok(Position::Local([1200.0, -8.5])));
    for (text, expected) in [
        ("50.01n,11.55E", place(50.01, 11.55)),
        ("118W,34S", place(-34.0, -118.0)),
        (
            "32UPA8275043100",
            place(50.0121603177372, 11.550781815395943),
        ),
        ("31naa6602100000", place(0.0, 0.0)),
        (
            "56H LH 34368 50948",
            place(-33.86879858520177, 151.20929858481276),
        ),
        ("ZGC1234567890", place(84.62401104644269, 43.65926888798846)),
    ] {
        let position: Position = text.parse().unwrap();
        assert!(
            apart_m(position.geodetic().unwrap(), expected) < 0.8,
            "{text}"
        );
        assert_eq!(position.to_string().parse(), Ok(position));
    }
}

#[test]
fn bad_positions_say_why() {
    for (text, cause) in [
        ("", "write metres"),
        ("1200", "write metres"),
        ("nan,1", "write metres"),
        ("50N,11", "write metres"),
        ("-50N,11E", "write metres"),
        ("91N,11E", "latitude"),
        ("1e9,0", "up to"),
        ("32UPA827504310", "even number"),
        ("32UPA82750431008275043100", "12 at most"),
        ("99999999999UPA00", "write metres"),
        ("32UAA8275043100", "Column letter"),
    ] {
        let message = text.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn no_mgrs_square_panics() {
    let mut squares = 0;
    for zone in ["", "0", "1", "32", "60"] {
        for code in 0..26u32.pow(3) {
            let letters: String = [1, 26, 676]
                .iter()
                .map(|unit| char::from(b'A' + (code / unit % 26) as u8))
                .collect();
            squares += usize::from(
                format!("{zone}{letters}999999000000")
                    .parse::<Position>()
                    .is_ok(),
            );
        }
    }
    assert!(squares > 3000);
}
