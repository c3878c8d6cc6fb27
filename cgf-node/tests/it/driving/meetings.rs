//! Vehicles and units that meet head on, where only one can pass.

use super::road_trip;
use crate::harness::Folder;
use crate::runs::{IMPORTED, Run, population};
use crate::terrain::sources::Sketch;

const TRAVELLERS: [&str; 5] = [
    "m1a1",
    "truck",
    "m1a1-platoon",
    "truck-convoy",
    "m1a1-company",
];

/// Sends two of a kind at each other through a narrow place, from seeded starts to each side of it.
/// `place` gives a point from its distance past the middle of the narrow place, and to the side.
fn meet(
    folder: &Folder,
    what: &str,
    ground: impl Fn(&mut fastrand::Rng) -> String,
    place: impl Fn(f64, f64) -> String,
    aside_m: f64,
) {
    for (kind, who) in (0..).zip(TRAVELLERS) {
        let count = population(3, 100);
        for seed in 0..count as u64 {
            let mut random = fastrand::Rng::with_seed(seed * 5 + kind);
            let mut scenario = ground(&mut random);
            let mut draw = |low: f64, high: f64| low + (high - low) * random.f64();
            for (name, sign) in [("U", 1.0), ("V", -1.0)] {
                let start = place(-sign * draw(150.0, 450.0), draw(-1.0, 1.0) * aside_m);
                let goal = place(sign * draw(1_300.0, 1_400.0), draw(-1.0, 1.0) * aside_m);
                let heading = 90.0 - 90.0 * sign + draw(-0.4, 0.4) * aside_m;
                scenario += &road_trip(name, who, &start, heading, &goal);
            }
            let run = Run::of(folder, &scenario, 900.0);
            assert!(
                run.arrival_s(2).is_some() && run.count("collided") == 0,
                "{scenario}\n{:?}",
                run.trouble()
            );
        }
        println!("{what}, {who}: all of {count} meetings end with both arriving, and no collision");
    }
}

#[test]
fn two_that_meet_at_a_gap_both_get_through() {
    let wall = |random: &mut fastrand::Rng| {
        let (half_m, length_m) = (3.5 + 3.0 * random.f64(), 10.0 + 90.0 * random.f64());
        let side = |west: f64, east: f64| {
            let [south, north] = [2_000.0 - length_m / 2.0, 2_000.0 + length_m / 2.0];
            format!(
                "[[obstacle]]\npolygon = [\"{west},{south}\", \"{east},{south}\", \"{east},{north}\", \"{west},{north}\"]\n"
            )
        };
        "[terrain]\nsize = 4000\n".to_owned()
            + &side(0.0, 2_000.0 - half_m)
            + &side(2_000.0 + half_m, 4_000.0)
    };
    let place =
        |along_m: f64, aside_m: f64| format!("{:.1},{:.1}", 2_000.0 + aside_m, 2_000.0 + along_m);
    meet(&Folder::new(), "a gap", wall, place, 100.0);
}

#[test]
fn two_that_meet_at_a_one_lane_bridge_both_get_over() {
    let (folder, mut sketch) = (Folder::new(), Sketch::default());
    sketch.way("waterway=river width=40", &[[0, 1_500], [1_100, 1_500]]);
    sketch.way("highway=unclassified", &[[500, 0], [500, 1_470]]);
    sketch.way(
        "highway=unclassified bridge=yes width=3",
        &[[500, 1_470], [500, 1_530]],
    );
    sketch.way("highway=unclassified", &[[500, 1_530], [500, 3_000]]);
    folder.write("map.osm", sketch.text());
    let bounds = [[0, 0], [1_000, 3_000]].map(Sketch::position).join(" ");
    crate::terrain::sources::import(&folder, &format!("map.osm --bounds {bounds}"));
    let place =
        |along_m: f64, aside_m: f64| format!("{:.1},{:.1}", 500.0 + aside_m, 1_500.0 + along_m);
    meet(&folder, "a bridge", |_| IMPORTED.to_owned(), place, 1.0);
}
