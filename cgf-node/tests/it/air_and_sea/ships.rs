//! Ships: how they handle, keep to the water, and give way.

use std::path::Path;

use cgf_terrain::{BarrierKind, CacheBudget, Terrain};

use super::{events, offset, order, place, run, second, table};
use crate::harness::{Folder, shipped};
use crate::runs::{IMPORTED, Run, import_area, population};

const SEA: &str = "[terrain]\nkind = 'sea'\nsize = 40000\n";
const MIDDLE: [f64; 2] = [20_000.0; 2];
/// Each type with its length and its cruising speed.
const TYPES: [(&str, f64, f64); 3] = [
    ("container-ship", 290.0, 9.0),
    ("destroyer", 154.0, 10.0),
    ("patrol-boat", 34.0, 10.0),
];

#[test]
fn a_container_ship_turns_and_stops_as_a_ship_does() {
    let ships = table("Turn", "container-ship", [5_000.0; 2], 0.0, "")
        + &table("Stop", "container-ship", [20_000.0, 5_000.0], 0.0, "");
    let orders = [
        order(0, "speed Turn 9"),
        order(0, "speed Stop 9"),
        order(400, "turn Turn right 90"),
        order(400, "halt Stop"),
    ];
    let run = run(&[SEA, &ships, &orders.concat()], 800.0);
    let diameter_m = run.tracks["Turn"]
        .iter()
        .map(|fix| fix.x - 5_000.0)
        .fold(0.0, f64::max);
    assert!((diameter_m - 1_200.0).abs() < 1.0, "{diameter_m}");
    // From 9 m/s at 0.03 m/s².
    assert!((run.tracks["Stop"][800].y - run.tracks["Stop"][400].y - 1_350.0).abs() < 1.0);
}

#[test]
fn a_ship_at_rest_comes_round_to_a_heading_and_stops_again() {
    for (kind, ..) in TYPES {
        let ship = table("S", kind, MIDDLE, 0.0, "");
        let run = run(&[SEA, &ship, &order(0, "heading S 150")], 900.0);
        assert!(second(&run, "S", "completed") < 600, "{kind}");
        assert!(run.tracks["S"].iter().all(|fix| fix.speed >= 0.0), "{kind}");
        assert_eq!(run.tracks["S"][900].speed, 0.0, "{kind}");
    }
}

/// Sends two ships to one place at one time. Gives the run, and the half of their two lengths.
fn meeting(seed: u64, by_hand: bool) -> (Run, f64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let course = 360.0 * random.f64();
    // Head on, crossing from A's starboard side, and overtaken by A.
    let (turn, share) = match seed % 3 {
        0 => (176.0 + 8.0 * random.f64(), 1.0),
        1 => (-40.0 - 100.0 * random.f64(), 1.0),
        _ => (20.0 * (random.f64() - 0.5), 0.4),
    };
    let (mut scenario, mut room_m) = (SEA.to_owned(), 0.0);
    for (name, heading, share) in [("A", course, 1.0), ("B", course + turn, share)] {
        let (kind, length_m, cruise_mps) = TYPES[random.usize(..3)];
        let speed_mps = share * cruise_mps;
        // These get under way quickly, so that both come to the middle after 600 s.
        scenario += &format!("[[type]]\nname = 'ship{name}'\nlike = '{kind}'\nacceleration = 5\n");
        scenario += &table(
            name,
            &format!("ship{name}"),
            offset(MIDDLE, heading, -600.0 * speed_mps),
            heading,
            "",
        );
        scenario += &order(
            0,
            &match by_hand {
                true => format!("speed {name} {speed_mps}"),
                false => format!(
                    "route {name} {} speed {speed_mps}",
                    place(offset(MIDDLE, heading, 600.0 * speed_mps))
                ),
            },
        );
        room_m += length_m / 2.0;
    }
    (
        Run::try_of(
            &Folder::new(),
            &scenario,
            if by_hand { 700.0 } else { 2_000.0 },
            4,
        )
        .unwrap(),
        room_m,
    )
}

#[test]
fn ships_that_meet_keep_clear_by_the_rules_of_the_road() {
    let count = population(12, 100);
    let (mut lawful, mut nearest) = (0, f64::MAX);
    for seed in 0..count as u64 {
        let (run, room_m) = meeting(seed, false);
        assert!(
            run.trouble().is_empty() && run.arrival_s(2).is_some(),
            "{seed}: {:?}",
            run.trouble()
        );
        let pairs = run.tracks["A"].iter().zip(&run.tracks["B"]);
        let (a, b) = pairs
            .min_by(|p, q| p.0.distance_m(p.1).total_cmp(&q.0.distance_m(q.1)))
            .unwrap();
        nearest = nearest.min(a.distance_m(b) / room_m);
        let (sin, cos) = a.heading.to_radians().sin_cos();
        let is_to_port = (b.x - a.x) * cos - (b.y - a.y) * sin < 0.0;
        let stands_on = events(&run, "B", "kept_clear").is_empty();
        lawful += usize::from(match seed % 3 {
            0 => is_to_port && !stands_on && !events(&run, "A", "kept_clear").is_empty(),
            // A passes astern of B, which is then on its port side.
            1 => is_to_port && stands_on,
            _ => stands_on,
        });
    }
    let controls = population(3, 30);
    let collided = (0..controls as u64)
        .filter(|seed| meeting(*seed, true).0.count("collided") > 0)
        .count();
    println!(
        "{lawful} of {count} by the rules; never nearer than {nearest:.2} mean lengths; by hand {collided} of {controls} collide"
    );
    assert!(nearest > 1.0 && 10 * lawful >= 9 * count && 10 * collided >= 9 * controls);
}

#[test]
#[ignore = "needs the third-party data in CGF_TEST_DATA"]
fn no_ship_runs_aground_off_monaco() {
    let folder = Folder::new();
    import_area(&folder, "monaco");
    let terrain = Terrain::open(Path::new(&folder.path("t.cgft")), CacheBudget::default()).unwrap();
    let is_water = |at| terrain.blocked_by(at, 0.0) == Some(BarrierKind::Water);
    let (count, mut arrivals, mut detours) = (population(15, 100), 0, 0);
    for seed in 0..count as u64 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (kind, length_m, _) = TYPES[[2, 1, 2][seed as usize % 3]];
        // Places at sea that are near to the coast, with some room.
        let is_clear = |at, room_m| {
            (0..24).all(|nth| {
                [0.3, 0.6, 1.0]
                    .iter()
                    .all(|part| is_water(offset(at, 15.0 * f64::from(nth), part * room_m)))
            })
        };
        let places = std::iter::repeat_with(|| {
            terrain
                .arena()
                .size_m()
                .map(|m| 400.0 + (m - 800.0) * random.f64())
        });
        let mut places = places
            .filter(|at| is_clear(*at, 3.0 * length_m) && !is_clear(*at, 3.0 * length_m + 250.0));
        let one = places.next().unwrap();
        let other = places
            .find(|at| (at[0] - one[0]).hypot(at[1] - one[1]) > 1_500.0)
            .unwrap();
        let heading = (other[0] - one[0]).atan2(other[1] - one[1]).to_degrees();
        detours += usize::from((1..100).any(|nth| {
            !is_water(offset(
                one,
                heading,
                f64::from(nth) / 100.0 * (other[0] - one[0]).hypot(other[1] - one[1]),
            ))
        }));
        let ships =
            table("A", kind, one, heading, "") + &table("B", kind, other, heading + 180.0, "");
        let orders = order(0, &format!("route A {}", place(other)))
            + &order(0, &format!("route B {}", place(one)));
        let run = Run::try_of(&folder, &[IMPORTED, &ships, &orders].concat(), 1_800.0, 4).unwrap();
        assert_eq!(
            run.count("collided"),
            0,
            "{seed}: {ships}{orders}{:?}",
            run.trouble()
        );
        assert!(
            run.tracks
                .values()
                .flatten()
                .all(|fix| is_water([fix.x, fix.y]))
        );
        arrivals += run.count("arrived");
        if run.count("arrived") < 2 {
            println!("{seed}: {kind} {one:.0?} {other:.0?} {:?}", run.trouble());
        }
    }
    println!(
        "{arrivals} of {} arrive; {detours} of {count} straight lines cross land",
        2 * count
    );
    assert!(10 * arrivals >= 9 * 2 * count && detours > 0);
}

#[test]
fn a_ship_that_is_steered_ashore_by_hand_stops_there() {
    let island =
        "[[obstacle]]\npolygon = ['21000,19000', '22000,19000', '22000,21000', '21000,21000']\n";
    let ships = table("Hand", "patrol-boat", MIDDLE, 90.0, "")
        + &table("Round", "patrol-boat", [20_000.0, 20_400.0], 90.0, "");
    let run = run(
        &[
            SEA,
            island,
            &ships,
            &order(0, "speed Hand 10"),
            &order(0, "goto Round 23000,20400"),
        ],
        600.0,
    );
    assert_eq!(events(&run, "Hand", "collided")[0]["with"], "shore");
    assert!((run.tracks["Hand"][600].x - 20_983.0).abs() < 0.1);
    assert!(second(&run, "Round", "arrived") > 300 && run.count("collided") == 1);
}

#[test]
fn a_unit_of_ships_sails_together() {
    let template = "[[template]]\nname = 'boat-pair'\nmembers = ['2 patrol-boat']\nformation = 'column'\nspacing = 300\n";
    let run = run(
        &[
            SEA,
            template,
            &table("P", "boat-pair", MIDDLE, 0.0, ""),
            &order(0, "task P move 23000,23000"),
        ],
        900.0,
    );
    assert!(
        run.arrival_s(1).is_some() && run.trouble().is_empty(),
        "{:?}",
        run.trouble()
    );
    assert!(
        run.tracks["P-1"]
            .iter()
            .zip(&run.tracks["P-2"])
            .all(|(a, b)| (100.0..600.0).contains(&a.distance_m(b)))
    );
}

#[test]
fn the_shipped_strait_has_no_collision_and_its_ships_keep_to_their_lanes() {
    let scenario = std::fs::read_to_string(shipped("scenarios/strait.toml")).unwrap();
    for seed in 1..=population(1, 10) {
        let run = Run::seeded(
            &Folder::new(),
            &scenario,
            seed,
            population(2_400, 7_200) as f64,
            20,
        );
        assert!(
            run.trouble().is_empty() && run.count("kept_clear") > 0,
            "{seed}: {:?}",
            run.trouble()
        );
        let ships = run
            .tracks
            .iter()
            .filter(|(name, _)| name.starts_with("East") || name.starts_with("West"));
        let fixes: Vec<_> = ships
            .flat_map(|(_, track)| &track[30..])
            .filter(|fix| (6_000.0..24_000.0).contains(&fix.x))
            .collect();
        let in_lane = fixes
            .iter()
            .filter(|fix| (fix.heading < 180.0) == (fix.y < 15_000.0))
            .count();
        assert!(
            10 * in_lane >= 9 * fixes.len() && events(&run, "Destroyer", "arrived").len() == 1,
            "{seed}"
        );
    }
}
