//! Routes as the simulation drives them, checked against the map source itself.

use std::collections::HashMap;
use std::io::Read;

use cgf_terrain::Terrain;
use serde_json::Value;

use super::sources::*;
use crate::harness::{Folder, data, shipped};
use crate::wire::{json_lines, words};

type Point = [f64; 2];

/// Half the length and width of an M1A1's hull.
const HALF_M: Point = [3.95, 1.85];

/// A row of `--truth`.
struct Fix {
    name: String,
    at: [f64; 3],
    heading_rad: f64,
}

/// Simulates a scenario, and gives its events and its truth.
fn simulate(folder: &Folder, scenario: &str, duration: &str) -> (Vec<Value>, Vec<Fix>) {
    let line = format!(
        "simulate {scenario} --duration {duration} --events e.jsonl --truth t.csv --truth-period 200ms"
    );
    folder.run(&words(&line)).ok();
    let fix = |row: &str| {
        let cells: Vec<_> = row.split(',').collect();
        let number = |column: usize| cells[column].parse::<f64>().unwrap();
        Fix {
            name: cells[1].into(),
            at: [2, 3, 4].map(number),
            heading_rad: number(8).to_radians(),
        }
    };
    (
        json_lines(&folder.read("e.jsonl")),
        folder.read("t.csv").lines().skip(1).map(fix).collect(),
    )
}

fn count(events: &[Value], name: &str) -> usize {
    events.iter().filter(|event| event["event"] == name).count()
}

/// A scenario on the imported sketch, with a tank for each start and an order to its goal.
fn write_trips(folder: &Folder, verb: &str, trips: &[([i32; 2], [i32; 2])]) {
    let mut text = "[terrain]\nfile = \"t.cgft\"\n".to_owned();
    for (index, ([x, y], [to_x, to_y])) in trips.iter().enumerate() {
        text += &format!("[[entity]]\nname = \"V{index}\"\ntype = \"m1a1\"\nat = \"{x},{y}\"\n");
        text += &format!("[[order]]\ncommand = \"{verb} V{index} {to_x},{to_y}\"\n");
    }
    folder.write("s.toml", text);
}

#[test]
fn forty_tanks_swap_banks_over_a_one_lane_bridge() {
    let (folder, mut sketch) = (Folder::new(), Sketch::default());
    sketch.way("waterway=river width=30", &[[500, -100], [500, 1100]]);
    sketch.way("highway=track", &[[50, 600], [480, 600]]);
    sketch.way("highway=track bridge=yes", &[[480, 600], [520, 600]]);
    sketch.way("highway=track", &[[520, 600], [950, 600]]);
    sketch.import(&folder, "");
    let pair = |index: i32| {
        let [west, east] = [150, 790].map(|x| [x + index % 4 * 20, 540 + index / 4 * 25]);
        [(west, east), (east, west)]
    };
    write_trips(
        &folder,
        "route",
        &(0..20).flat_map(pair).collect::<Vec<_>>(),
    );
    let (events, fixes) = simulate(&folder, "s.toml", "12m");
    assert_eq!(
        [count(&events, "arrived"), count(&events, "collided")],
        [40, 0],
        "{events:?}"
    );
    let mut over_the_river = fixes.iter().filter(|fix| (fix.at[0] - 500.0).abs() < 14.0);
    assert!(over_the_river.all(|fix| (fix.at[1] - 600.0).abs() < 3.0));
}

#[test]
fn a_building_and_a_river_stop_a_hull_that_drives_straight_at_them() {
    let (folder, mut sketch) = (Folder::new(), Sketch::default());
    sketch.way("waterway=river", &[[500, -100], [500, 1100]]);
    sketch.block("building=yes", [300, 190, 320, 210]);
    sketch.import(&folder, "");
    write_trips(
        &folder,
        "goto",
        &[([200, 200], [400, 200]), ([200, 400], [600, 400])],
    );
    let (events, _) = simulate(&folder, "s.toml", "1m");
    let failures: Vec<_> = events
        .iter()
        .filter(|event| event["code"] == "collided")
        .collect();
    assert_eq!(failures.len(), 2);
    for (failure, (face_m, name)) in failures
        .into_iter()
        .zip([(300.0, "building"), (495.0, "water")])
    {
        assert!(
            failure["reason"].as_str().unwrap().contains(name),
            "{failure}"
        );
        crate::wire::assert_near(&failure["x"], face_m - HALF_M[0], 0.3);
    }
}

#[test]
fn the_covered_route_is_in_sight_for_less_than_half_as_long_as_the_fast_one() {
    let folder = Folder::new();
    let (events, fixes) = simulate(&folder, &shipped("scenarios/covered.toml"), "12m");
    assert_eq!(
        [count(&events, "arrived"), count(&events, "collided")],
        [2, 0],
        "{events:?}"
    );
    terrain(&folder, "generate --size 5000 --seed 7 -o t.cgft").ok();
    let ground = open(&folder);
    let top = |fix: &Fix| [fix.at[0], fix.at[1], fix.at[2] + 2.5];
    let eye = top(fixes.iter().find(|fix| fix.name == "Observer").unwrap());
    let [fast_s, covered_s] = ["Fast", "Covered"].map(|name| {
        fixes
            .iter()
            .filter(|fix| fix.name == name && ground.is_visible(eye, top(fix)))
            .count() as f64
            * 0.2
    });
    println!("in sight: fast {fast_s:.1} s, covered {covered_s:.1} s");
    assert!(
        fast_s > 20.0 && covered_s < fast_s / 2.0,
        "{fast_s} {covered_s}"
    );
}

/// The lines of the Bayreuth map, read without the importer.
#[derive(Default)]
struct SourceMap {
    buildings: Vec<Vec<Point>>,
    lakes: Vec<Vec<Point>>,
    rivers: Vec<Vec<Point>>,
    bridges: Vec<Vec<Point>>,
}

impl SourceMap {
    fn read(ground: &Terrain) -> Self {
        let (file, mut text) = (
            std::fs::File::open(data("terrain/bayreuth/north-bayreuth.osm.gz")).unwrap(),
            String::new(),
        );
        flate2::read::GzDecoder::new(file)
            .read_to_string(&mut text)
            .unwrap();
        let value = |text: &str, name: &str| {
            text.split(&format!(" {name}=\""))
                .nth(1)
                .unwrap()
                .split('"')
                .next()
                .unwrap()
                .to_owned()
        };
        let place = |node: &str| {
            locate(
                ground,
                value(node, "lat").parse().unwrap(),
                value(node, "lon").parse().unwrap(),
            )
        };
        let nodes: HashMap<_, _> = text
            .split("<node")
            .skip(1)
            .map(|node| (value(node, "id"), place(node)))
            .collect();
        let mut map = Self::default();
        for way in text
            .split("<way")
            .skip(1)
            .map(|rest| rest.split("</way>").next().unwrap())
        {
            let line: Vec<_> = way
                .split("<nd")
                .skip(1)
                .filter_map(|node| nodes.get(&value(node, "ref")).copied())
                .collect();
            let lists = [
                (r#"k="building""#, &mut map.buildings),
                (r#"k="natural" v="water""#, &mut map.lakes),
                (r#"k="waterway" v="river""#, &mut map.rivers),
                (r#"k="bridge""#, &mut map.bridges),
            ];
            lists
                .into_iter()
                .filter(|(tag, _)| way.contains(tag) && !line.is_empty())
                .for_each(|(_, list)| list.push(line.clone()));
        }
        assert_eq!(
            [map.buildings.len(), map.rivers.len(), map.bridges.len()],
            [4267, 5, 63]
        );
        map
    }

    /// Whether a hull is on a building or a lake, or within 5 m of the river's line and on no bridge.
    fn is_fouled_by(&self, fix: &Fix) -> bool {
        let (center, (sin, cos)) = ([fix.at[0], fix.at[1]], fix.heading_rad.sin_cos());
        // The hull's outline, every 20 cm or less.
        let outline = (-20..=20)
            .map(|step| f64::from(step) / 20.0)
            .flat_map(|t| [[t, 1.0], [t, -1.0], [1.0, t], [-1.0, t]]);
        let points = outline.map(|[ahead, right]| {
            let (ahead_m, right_m) = (ahead * HALF_M[0], right * HALF_M[1]);
            [
                center[0] + ahead_m * sin + right_m * cos,
                center[1] + ahead_m * cos - right_m * sin,
            ]
        });
        let is_near = |line: &&Vec<Point>| {
            (line[0][0] - center[0])
                .abs()
                .max((line[0][1] - center[1]).abs())
                < 500.0
                && distance_m(line, center) < 5.0
        };
        let is_on_solid = self
            .buildings
            .iter()
            .chain(&self.lakes)
            .filter(is_near)
            .any(|ring| points.clone().any(|point| encloses(ring, point)));
        let is_wet = |point: Point| {
            self.rivers
                .iter()
                .any(|river| distance_m(river, point) < 4.99)
        };
        let is_on_bridge = |point: Point| {
            self.bridges
                .iter()
                .any(|bridge| distance_m(bridge, point) < 5.0)
        };
        is_on_solid
            || (self
                .rivers
                .iter()
                .any(|river| distance_m(river, center) < 10.0)
                && points
                    .clone()
                    .any(|point| is_wet(point) && !is_on_bridge(point)))
    }
}

fn distance_m(line: &[Point], [x, y]: Point) -> f64 {
    let squared = line.windows(2).map(|pair| {
        let ([ax, ay], [dx, dy]) = (pair[0], [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]]);
        let t = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
        (ax + t * dx - x).powi(2) + (ay + t * dy - y).powi(2)
    });
    squared.fold(f64::INFINITY, f64::min).sqrt()
}

fn encloses(ring: &[Point], [x, y]: Point) -> bool {
    let crosses = |pair: &&[Point]| {
        (pair[0][1] > y) != (pair[1][1] > y)
            && x < pair[0][0]
                + (y - pair[0][1]) / (pair[1][1] - pair[0][1]) * (pair[1][0] - pair[0][0])
    };
    ring.windows(2).filter(crosses).count() % 2 == 1
}

#[test]
#[ignore = "needs the third-party data"]
fn seeded_pairs_on_bayreuth_are_driven_to_arrival_clear_of_buildings_and_water() {
    let folder = Folder::new();
    bayreuth(&folder, "north-bayreuth.osm.pbf");
    let ground = open(&folder);
    let (map, mut random) = (SourceMap::read(&ground), fastrand::Rng::with_seed(4));
    for [x, y] in [map.buildings[0][0], map.rivers[0][3]] {
        assert!(map.is_fouled_by(&Fix {
            name: String::new(),
            at: [x + 1.0, y, 0.0],
            heading_rad: 0.0
        }));
    }
    let pairs = if std::env::var_os("CGF_TEST_FULL").is_some() {
        200
    } else {
        16
    };
    // Half of the ends are among houses. None is chosen by what the planner can reach.
    let mut place = || loop {
        let house = map.buildings[random.usize(..map.buildings.len())][0];
        let at = if random.bool() {
            house.map(|at| at + 60.0 * (random.f64() - 0.5))
        } else {
            ground
                .arena()
                .size_m()
                .map(|side_m| 10.0 + (side_m - 20.0) * random.f64())
        };
        if map
            .buildings
            .iter()
            .chain(&map.lakes)
            .chain(&map.rivers)
            .all(|line| distance_m(line, at) > 10.0)
            && !map
                .lakes
                .iter()
                .chain(&map.buildings)
                .any(|ring| encloses(ring, at))
        {
            break at;
        }
    };
    let apart_m = |[a, b]: &[Point; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    let ends = std::iter::repeat_with(|| [place(), place()])
        .filter(|ends| (2000.0..9000.0).contains(&apart_m(ends)));
    let (mut failures, mut bumps, mut crossings) = (Vec::new(), Vec::new(), 0);
    for (index, [[x, y], goal @ [goal_x, goal_y]]) in ends.take(pairs).enumerate() {
        let scenario = format!(
            "[terrain]\nfile = 't.cgft'\n[[entity]]\nname = 'A'\ntype = 'm1a1'\nforce = 'friendly'\nat = '{x},{y}'\nheading = {}\n\
             [[order]]\ntime = '0s'\ncommand = 'route A {goal_x},{goal_y}'\n",
            index * 47 % 360
        );
        folder.write("s.toml", &scenario);
        let (events, mut fixes) = simulate(&folder, "s.toml", "45m");
        fixes.dedup_by(|a, b| (a.at, a.heading_rad) == (b.at, b.heading_rad));
        let fouled = fixes
            .iter()
            .find(|fix| map.is_fouled_by(fix))
            .map(|fix| fix.at);
        assert_eq!(fouled, None, "{scenario}");
        let end = fixes[fixes.len() - 1].at;
        if count(&events, "arrived") != 1 || apart_m(&[[end[0], end[1]], goal]) > 2.0 {
            assert_eq!(count(&events, "failed"), 1, "{scenario}{events:?}");
            failures.push(format!("{scenario}{events:?}"));
        }
        bumps.extend(
            events
                .into_iter()
                .filter(|event| event["event"] == "collided")
                .map(|event| format!("{scenario}{event}")),
        );
        crossings += usize::from(fixes.iter().any(|fix| {
            map.rivers
                .iter()
                .any(|river| distance_m(river, [fix.at[0], fix.at[1]]) < 3.0)
        }));
    }
    println!(
        "{} of {pairs} arrived; {crossings} crossed the river; {} collisions",
        pairs - failures.len(),
        bumps.len()
    );
    assert!(
        failures.len() * 100 <= pairs && crossings > 0,
        "{failures:#?}"
    );
    assert!(bumps.is_empty(), "{bumps:#?}");
}

#[test]
#[ignore = "needs the third-party data"]
fn a_node_runs_on_a_whole_tile_in_a_small_cache() {
    let folder = Folder::new();
    import(&folder, &data("terrain/bayreuth/N50E011.hgt.zip"));
    let crowd = "prefix = 'T'\ntype = 't72'\nforce = 'opposing'\ncount = 8000\narea = ['0,0', '70000,110000']\nbehavior = 'wander'";
    folder.write(
        "s.toml",
        format!("[terrain]\nfile = 't.cgft'\n[[crowd]]\n{crowd}\n"),
    );
    // The crowd's regions cover most of the tile's 32,000 patches, which 64 MiB does not hold.
    let [small, large] = ["64MiB", "1GiB"].map(|cache| {
        folder.run(&words(&format!("simulate s.toml --duration 40s --truth t.csv --truth-period 20s --set terrain.cache={cache}"))).ok();
        folder.read("t.csv")
    });
    assert!(small == large && small.lines().count() > 16_000);
}
