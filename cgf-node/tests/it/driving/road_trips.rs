//! Trips between places on real roads, judged against the map's own centre lines and shortest ways.

use super::{CentreLines, road_trip};
use crate::harness::{Folder, data};
use crate::runs::{IMPORTED, Run, import_area, population};

/// Who travels, and its cruising speed.
const TRAVELLERS: [(&str, f64); 4] = [
    ("truck", 12.0),
    ("m1a1", 10.0),
    ("truck-convoy", 12.0),
    ("m1a1-company", 10.0),
];
/// A vehicle may turn about within this distance of its start.
const START_M: f64 = 100.0;

#[derive(Default)]
struct Tally {
    trips: usize,
    /// For each trip that arrived: its time over that of the shortest road at cruising speed.
    ratios: Vec<f64>,
    metres: f64,
    on_road_m: f64,
    reversals: f64,
    stops: f64,
    collisions: usize,
}

impl Tally {
    fn add_tracks(&mut self, run: &Run, roads: &CentreLines) {
        for track in run.tracks.values() {
            let (mut driven_m, mut is_backing, mut has_stopped) = (0.0, false, false);
            for fix in track {
                driven_m += fix.speed.abs();
                self.on_road_m +=
                    fix.speed.abs() * f64::from(fix.speed != 0.0 && roads.hold(fix, 8.0));
                let counts = f64::from(driven_m > START_M);
                self.reversals += counts * f64::from(fix.speed < -0.3 && !is_backing);
                self.stops += counts * f64::from(fix.speed > 3.0 && has_stopped);
                is_backing = fix.speed < -0.3 || is_backing && fix.speed <= 3.0;
                has_stopped = fix.speed < 1.0 || has_stopped && fix.speed <= 3.0;
            }
            self.metres += driven_m;
        }
    }
}

fn trials(area: &str, oncoming: bool) {
    let (folder, roads) = (Folder::new(), CentreLines::of(area));
    import_area(&folder, area);
    let table = std::fs::read_to_string(data("trips/trips.tsv")).unwrap();
    let trips: Vec<Vec<_>> = table
        .lines()
        .filter(|row| row.starts_with(area))
        .map(|row| row.split('\t').collect())
        .collect();
    // One bad junction weighs more in a sample than in the whole population.
    let slack = population(2, 1) as f64;
    let (town, twin) = (f64::from(area == "monaco"), f64::from(oncoming));
    for (who, cruise_mps) in TRAVELLERS {
        let (mut tally, is_unit) = (Tally::default(), who.contains('-'));
        for trip in trips
            .iter()
            .take(population(if is_unit { 2 } else { 4 }, 50))
        {
            let mut scenario = IMPORTED.to_owned()
                + &road_trip("U", who, trip[1], trip[2].parse().unwrap(), trip[3]);
            if oncoming {
                scenario += &road_trip("V", who, trip[3], trip[4].parse().unwrap(), trip[1]);
            }
            let sensible_s = trip[5].parse::<f64>().unwrap() / cruise_mps;
            let run = Run::of(&folder, &scenario, 3.0 * sensible_s + 300.0);
            tally.trips += 1;
            tally.ratios.extend(
                run.arrival_s(1 + usize::from(oncoming))
                    .map(|seconds| seconds / sensible_s),
            );
            tally.collisions += run.count("collided");
            tally.add_tracks(&run, &roads);
        }
        tally.ratios.sort_by(f64::total_cmp);
        let (arrived, time) = (
            tally.ratios.len(),
            tally
                .ratios
                .get(tally.ratios.len() / 2)
                .map_or(f64::INFINITY, |ratio| *ratio),
        );
        let [reversals, stops] =
            [tally.reversals, tally.stops].map(|count| 1_000.0 * count / tally.metres);
        let on_road = tally.on_road_m / tally.metres;
        let figures = format!(
            "{area} {who}: {arrived} of {} arrive, {time:.2} times the road's time, {on_road:.3} on roads, \
             {reversals:.3} reversals and {stops:.2} stops a km, {} collisions",
            tally.trips, tally.collisions
        );
        println!("{figures}");
        assert!(
            arrived as f64 >= 0.98 * tally.trips as f64 && tally.collisions == 0 && on_road >= 0.97,
            "{figures}"
        );
        assert!(
            time <= if is_unit { 1.7 } else { 1.4 } + 0.4 * twin + 0.8 * town,
            "{figures}"
        );
        assert!(
            reversals <= 0.02 + 0.08 * twin && (oncoming || stops <= (0.2 + 0.5 * town) * slack),
            "{figures}"
        );
    }
}

#[test]
#[ignore = "needs the third-party data"]
fn trips_on_country_roads_keep_to_the_road_and_keep_moving() {
    trials("bayreuth", false);
    trials("bayreuth", true);
}

#[test]
#[ignore = "needs the third-party data"]
fn trips_in_the_mountains_keep_to_the_road_and_keep_moving() {
    trials("andorra", false);
    trials("andorra", true);
}

#[test]
#[ignore = "needs the third-party data"]
fn trips_in_a_town_keep_to_the_road_and_keep_moving() {
    trials("monaco", false);
    trials("monaco", true);
}
