//! Who may drive where, on small maps.

use cgf_terrain::{RoadFlow, RoadRequest, RoadUser, Terrain};

use super::map::{Way, block, geojson, heights, imported, mapped, xml};
use super::{assert_sound, car, distance_m, length_m, tank, truck, whole};

const WEST: [f64; 2] = [150.0, 500.0];
const EAST: [f64; 2] = [850.0, 500.0];

/// A straight road with these tags on its middle, and a bypass that is 400 m longer.
fn with_bypass(tags: &str, more: &[Way]) -> Terrain {
    let bypass = [
        [300.0, 500.0],
        [300.0, 700.0],
        [700.0, 700.0],
        [700.0, 500.0],
    ];
    let ways: [Way; 4] = [
        ("highway=secondary", &[[100.0, 500.0], [300.0, 500.0]]),
        (tags, &[[300.0, 500.0], [700.0, 500.0]]),
        ("highway=secondary", &[[700.0, 500.0], [900.0, 500.0]]),
        ("highway=secondary", &bypass),
    ];
    mapped(&[&ways, more].concat())
}

/// The length of a route in hundreds of metres.
fn hundreds(terrain: &Terrain, from: [f64; 2], to: [f64; 2], user: RoadUser) -> Option<u32> {
    let mut request = RoadRequest::new(from, to, user);
    request.reach_m = 10.0;
    let route = terrain.road_route(&request).ok()?;
    Some((route.length_m / 100.0).round() as u32)
}

fn walker() -> RoadUser {
    let mut user = RoadUser::new(cgf_terrain::Mobility::new(0.5, 0.5, 1.0));
    (user.on_foot, user.speed_mps) = (true, 1.4);
    user
}

#[test]
fn each_user_takes_the_bypass_only_when_the_direct_way_does_not_suit_it() {
    // Whether a car, a truck, a tank and a walker go straight.
    for (tags, expected) in [
        ("highway=secondary", [true, true, true, true]),
        ("highway=secondary oneway=yes", [true, true, true, true]),
        ("highway=secondary oneway=-1", [false, false, false, true]),
        ("highway=footway bridge=yes", [false, false, false, true]),
        ("highway=steps", [false, false, false, true]),
        ("highway=track", [false, false, false, true]),
        (
            "highway=secondary access=private",
            [false, false, false, true],
        ),
        (
            "highway=secondary access=no motorcar=yes",
            [true, true, true, true],
        ),
        ("highway=secondary maxwidth=3", [true, true, false, true]),
        (
            "highway=secondary tunnel=yes maxheight=2.6",
            [true, false, true, true],
        ),
        (
            "highway=secondary bridge=yes width=2.5",
            [true, true, false, true],
        ),
        ("highway=secondary maxweight=12", [true, true, false, true]),
        ("highway=secondary maxspeed=10", [false, false, false, true]),
    ] {
        let terrain = with_bypass(tags, &[]);
        let found =
            [car(), truck(), tank(), walker()].map(|user| hundreds(&terrain, WEST, EAST, user));
        assert_eq!(
            found,
            expected.map(|is_direct| Some(if is_direct { 7 } else { 11 })),
            "{tags}"
        );
    }
}

#[test]
fn only_the_military_break_a_rule_when_there_is_no_other_way() {
    for tags in [
        "highway=residential oneway=-1",
        "highway=track",
        "highway=service",
    ] {
        let terrain = mapped(&[(tags, &[WEST, EAST])]);
        let found = [car(), tank()].map(|user| hundreds(&terrain, WEST, EAST, user));
        assert_eq!(found, [None, Some(7)], "{tags}");
    }
    let terrain = mapped(&[("highway=residential junction=roundabout", &[WEST, EAST])]);
    let flow = |facing| {
        terrain
            .nearest_road([500.0, 503.0], facing, 10.0, &tank())
            .unwrap()
            .point
            .flow
    };
    assert_eq!(
        [None, Some([-1.0, 0.0])].map(flow),
        [RoadFlow::OneWay, RoadFlow::WrongWay]
    );
}

#[test]
fn houses_narrow_a_street_but_roofs_and_passages_do_not_block_it() {
    let (north, south) = (
        block([480.0, 501.0, 520.0, 520.0]),
        block([480.0, 480.0, 520.0, 498.0]),
    );
    let alley = with_bypass(
        "highway=secondary",
        &[("building=yes", &north), ("building=yes", &south)],
    );
    assert_eq!(
        [truck(), tank()].map(|user| hundreds(&alley, WEST, EAST, user)),
        [Some(7), Some(11)]
    );
    for (facing, expected_m) in [([1.0, 0.0], [1.0, 2.0]), ([-1.0, 0.0], [2.0, 1.0])] {
        let place = alley
            .nearest_road([500.0; 2], Some(facing), 5.0, &truck())
            .unwrap();
        assert!(
            distance_m(place.point.room_m, expected_m) < 0.05,
            "{place:?}"
        );
    }

    let over = block([480.0, 480.0, 520.0, 520.0]);
    for (road, building, is_covered) in [
        ("highway=secondary", "building=roof", false),
        ("highway=secondary", "building=yes", true),
        (
            "highway=secondary tunnel=building_passage",
            "building=yes",
            true,
        ),
        ("highway=secondary covered=yes", "building=yes", true),
    ] {
        let terrain = with_bypass(road, &[(building, &over)]);
        assert_eq!(
            hundreds(&terrain, WEST, EAST, tank()),
            Some(7),
            "{road} {building}"
        );
        let point = terrain
            .nearest_road([500.0; 2], None, 5.0, &tank())
            .unwrap()
            .point;
        assert_eq!((point.is_covered, point.deck_m), (is_covered, None));
        let is_open = road != "highway=secondary" || building == "building=roof";
        assert_eq!(terrain.is_free([500.0; 2], 3.0), is_open);
        assert_eq!(terrain.is_free([500.0, 512.0], 3.0), !is_covered);
    }
}

#[test]
fn tunnels_and_bridges_keep_their_own_height_and_level() {
    for (tags, sign) in [
        ("highway=primary tunnel=yes", -1.0),
        ("highway=primary bridge=yes", 1.0),
    ] {
        let ways: [Way; 5] = [
            ("highway=primary", &[[100.0, 500.0], [300.0, 500.0]]),
            (tags, &[[300.0, 500.0], [450.0, 500.0]]),
            (tags, &[[700.0, 500.0], [450.0, 500.0]]),
            ("highway=primary", &[[700.0, 500.0], [900.0, 500.0]]),
            ("highway=primary", &[[500.0, 100.0], [500.0, 900.0]]),
        ];
        // A hill over the tunnel or a valley under the bridge, on a slope of 2%.
        let relief =
            heights(|[x, _]| 200.0 + x / 50.0 - sign * (75.0 - (x - 500.0).abs() / 2.0).max(0.0));
        let terrain = imported(&[xml(&ways), relief]).0;
        let route = terrain
            .road_route(&RoadRequest::new(WEST, EAST, truck()))
            .unwrap();
        assert_sound(&terrain, &route.points, &truck());
        for point in route
            .points
            .iter()
            .filter(|point| (301.0..699.0).contains(&point.at[0]))
        {
            assert!(
                (point.deck_m.unwrap() - 200.0 - point.at[0] / 50.0).abs() < 0.3,
                "{point:?}"
            );
            assert!(
                (point.grade - 0.02).abs() < 0.005 && point.room_m[0] >= 4.3,
                "{point:?}"
            );
            assert_eq!((point.level, point.is_covered), (sign, sign < 0.0));
        }
        assert_eq!(route.points[0].level, 0.0);

        // The road across is no junction, and the level says which of the two a vehicle is on.
        assert_eq!(hundreds(&terrain, WEST, [500.0, 800.0], truck()), None);
        for (level, goal, other) in [(sign, EAST, [500.0, 800.0]), (0.0, [500.0, 800.0], EAST)] {
            let mut request = RoadRequest::new([500.0; 2], goal, truck());
            request.from_level = Some(level);
            assert_eq!(terrain.road_route(&request).unwrap().points[0].level, level);
            (request.to, request.reach_m) = (other, 10.0);
            assert!(terrain.road_route(&request).is_err());
        }
    }
}

#[test]
fn geojson_roads_join_where_they_cross_or_touch_at_one_level() {
    let main: Way = ("kind=road", &[WEST, EAST]);
    for (tags, south_y, expected) in [
        ("highway=residential", 100.0, Some(7)),
        ("highway=residential", 500.6, Some(7)),
        ("highway=residential", 503.0, None),
        ("highway=residential bridge=yes", 100.0, None),
    ] {
        let side: Way = (tags, &[[500.0, south_y], [500.0, 850.0]]);
        for sources in [
            vec![geojson(&[main, side])],
            vec![xml(&[main]), geojson(&[side])],
        ] {
            let terrain = imported(&sources).0;
            assert_eq!(
                hundreds(&terrain, WEST, [500.0, 850.0], car()),
                expected,
                "{tags} {south_y}"
            );
        }
    }
}

#[test]
fn a_truck_goes_round_where_a_tank_pivots() {
    let terrain = mapped(&[
        (
            "highway=secondary",
            &[[100.0, 500.0], [500.0, 500.0], [600.0, 500.0]],
        ),
        (
            "highway=secondary",
            &[[500.0, 500.0], [200.0, 530.0], [100.0, 540.0]],
        ),
        (
            "highway=secondary",
            &[
                [600.0, 500.0],
                [600.0, 600.0],
                [200.0, 600.0],
                [200.0, 530.0],
            ],
        ),
        ("building=yes", &block([470.0, 470.0, 530.0, 497.0])),
        ("building=yes", &block([470.0, 506.0, 530.0, 530.0])),
    ]);
    let found = [tank(), truck()].map(|user| hundreds(&terrain, WEST, [150.0, 535.0], user));
    assert_eq!(found, [Some(7), Some(11)]);
}

#[test]
fn setting_off_against_the_facing_has_its_price() {
    let terrain = with_bypass("highway=secondary", &[]);
    let mut request = RoadRequest::new([450.0, 500.0], WEST, truck());
    request.facing = Some([1.0, 0.0]);
    let lengths_m = [30.0, 300.0].map(|about_turn_s| {
        request.about_turn_s = about_turn_s;
        terrain.road_route(&request).unwrap().length_m.round()
    });
    assert_eq!(lengths_m, [300.0, 1200.0]);
}

#[test]
fn a_start_beside_a_road_that_leads_nowhere_joins_one_that_does() {
    let terrain = mapped(&[
        ("highway=residential", &[[100.0, 800.0], [200.0, 800.0]]),
        ("highway=secondary", &[[-200.0, 500.0], [1200.0, 500.0]]),
    ]);
    let route = terrain.road_route(&RoadRequest::new([150.0, 790.0], [999.0, 500.0], tank()));
    let points = route.unwrap().points;
    assert!(distance_m(points[0].at, WEST) < 0.1);
    assert!(distance_m(points.last().unwrap().at, [996.0, 500.0]) < 0.5);
}

#[test]
fn the_road_behind_backs_out_of_a_dead_end() {
    let terrain = mapped(&[
        (
            "highway=secondary",
            &[[400.0, 500.0], [500.0, 500.0], [900.0, 500.0]],
        ),
        ("highway=residential", &[[500.0, 500.0], [500.0, 100.0]]),
    ]);
    for (wanted_m, tail) in [
        (150.0, [450.0, 500.0]),
        (400.0, [500.0, 200.0]),
        (900.0, [500.0, 100.0]),
    ] {
        let way = terrain.road_behind([600.0, 502.0], [1.0, 0.0], wanted_m, &truck());
        assert!(
            distance_m(way[0].at, tail) < 0.1,
            "{wanted_m}: {:?}",
            way[0]
        );
        assert!((length_m(&way) - f64::min(wanted_m, 500.0)).abs() < 0.1);
        assert_eq!(way.iter().filter(|point| point.is_junction).count(), 1);
    }
}

#[test]
fn random_places_are_even_lawful_and_connected() {
    let terrain = with_bypass(
        "highway=secondary oneway=yes",
        &[
            (
                "highway=secondary oneway=yes",
                &[[900.0, 500.0], [900.0, 100.0]],
            ),
            ("highway=secondary", &[[100.0, 100.0], [400.0, 100.0]]),
            ("highway=track", &[[100.0, 500.0], [100.0, 900.0]]),
        ],
    );
    let places = terrain.road_places(whole(&terrain), &car());
    // 1600 m in four edges, less 15 m at each end of each.
    assert!((places.length_m() - 1480.0).abs() < 1.0);
    let mut one_way = 0;
    for step in 0..=1480 {
        let place = places.place(&terrain, f64::from(step) / 1480.0).unwrap();
        assert!(place.point.at[1] > 499.0 && (114.9..885.1).contains(&place.point.at[0]));
        assert_ne!(place.point.flow, RoadFlow::WrongWay);
        one_way += usize::from(place.point.flow == RoadFlow::OneWay);
    }
    assert!(one_way.abs_diff(370) <= 2, "{one_way}");
}
