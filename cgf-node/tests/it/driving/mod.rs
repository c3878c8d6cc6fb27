//! Driving, measured over populations of trips. `CGF_TEST_FULL=1` runs each population in full, and
//! `--nocapture` prints the figures.

mod cross_country;
mod meetings;
mod road_trips;
mod streets;
mod town;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::harness::{Folder, data};
use crate::terrain::sources::import;
use crate::wire::{json_lines, words};

/// How many of a population to run.
fn population(sample: usize, full: usize) -> usize {
    match std::env::var_os("CGF_TEST_FULL") {
        Some(_) => full,
        None => sample,
    }
}

/// Imports one of the real areas to `t.cgft`.
fn import_area(folder: &Folder, area: &str) {
    let (files, bounds) = match area {
        "bayreuth" => (
            "N49E011.hgt.zip N50E011.hgt.zip north-bayreuth.osm.pbf",
            "49.97N,11.47E 50.05N,11.61E",
        ),
        "andorra" => (
            "N42E001.hgt.zip andorra.osm.pbf",
            "42.43N,1.41E 42.66N,1.79E",
        ),
        _ => (
            "N43E007.hgt.zip monaco.osm.pbf",
            "43.715N,7.40E 43.76N,7.45E",
        ),
    };
    let files: Vec<_> = files
        .split(' ')
        .map(|file| data(&format!("terrain/{area}/{file}")))
        .collect();
    import(folder, &format!("{} --bounds {bounds}", files.join(" ")));
}

const IMPORTED: &str = "[terrain]\nfile = \"t.cgft\"\n";

/// The tables that make a vehicle, or a unit if `who` is a template, and send it by road to a goal.
fn road_trip(name: &str, who: &str, start: &str, heading: f64, goal: &str) -> String {
    let (table, command) = match who.contains('-') {
        true => (
            format!("[[unit]]\ntemplate = \"{who}\"\nformation = \"column\""),
            format!("task {name} march {goal}"),
        ),
        false => (
            format!("[[entity]]\ntype = \"{who}\""),
            format!("route {name} {goal} prefer road"),
        ),
    };
    format!(
        "{table}\nname = \"{name}\"\nat = \"{start}\"\nheading = {heading}\n[[order]]\ncommand = \"{command}\"\n"
    )
}

/// A row of `--truth`.
#[derive(Clone, Copy, Debug)]
struct Fix {
    x: f64,
    y: f64,
    z: f64,
    lat: f64,
    lon: f64,
    heading: f64,
    speed: f64,
}

impl Fix {
    fn distance_m(&self, other: &Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

/// A finished run, with a fix of each entity for every second.
struct Run {
    events: Vec<Value>,
    tracks: BTreeMap<String, Vec<Fix>>,
}

impl Run {
    fn of(folder: &Folder, scenario: &str, seconds: f64) -> Self {
        folder.write("s.toml", scenario);
        let line =
            format!("simulate s.toml --duration {seconds:.0}s --events e.jsonl --truth t.csv");
        let finished = folder.command(&words(&line)).output().unwrap();
        assert!(
            finished.status.success(),
            "{scenario}\n{}",
            String::from_utf8_lossy(&finished.stderr)
        );
        let mut tracks = BTreeMap::<String, Vec<Fix>>::new();
        for row in folder.read("t.csv").lines().skip(1) {
            let cells: Vec<_> = row.split(',').collect();
            let [x, y, z, lat, lon, heading, speed] =
                [2, 3, 4, 5, 6, 8, 9].map(|column| cells[column].parse().unwrap());
            tracks.entry(cells[1].into()).or_default().push(Fix {
                x,
                y,
                z,
                lat,
                lon,
                heading,
                speed,
            });
        }
        Self {
            events: json_lines(&folder.read("e.jsonl")),
            tracks,
        }
    }

    fn count(&self, kind: &str) -> usize {
        self.events
            .iter()
            .filter(|event| event["event"] == kind)
            .count()
    }

    /// When the last of so many orders arrived, if all did.
    fn arrival_s(&self, orders: usize) -> Option<f64> {
        let arrivals = self
            .events
            .iter()
            .filter(|event| event["event"] == "arrived" && !event["order"].is_null());
        let times: Vec<_> = arrivals
            .filter_map(|event| event["time"].as_f64())
            .collect();
        (times.len() == orders).then(|| times.into_iter().fold(0.0, f64::max))
    }

    /// The events that tell why a run went wrong.
    fn trouble(&self) -> Vec<&Value> {
        let is_trouble =
            |event: &&Value| event["event"] == "failed" || event["event"] == "collided";
        self.events.iter().filter(is_trouble).take(5).collect()
    }
}

/// Distances to lines in degrees, as OpenStreetMap has them.
struct CentreLines {
    east_m: f64,
    cells: BTreeMap<[i64; 2], Vec<[[f64; 2]; 2]>>,
}

impl CentreLines {
    const CELL_M: f64 = 50.0;

    fn of(area: &str) -> Self {
        let file = std::fs::File::open(data(&format!("trips/{area}-roads.json.gz"))).unwrap();
        let lines: Vec<Vec<[f64; 2]>> =
            serde_json::from_reader(std::io::BufReader::new(flate2::read::GzDecoder::new(file)))
                .unwrap();
        let mut all = Self {
            east_m: 111_320.0 * lines[0][0][0].to_radians().cos(),
            cells: BTreeMap::new(),
        };
        for leg in lines.iter().flat_map(|line| line.windows(2)) {
            let [a, b] = [leg[0], leg[1]].map(|[lat, lon]| all.plan(lat, lon));
            let [columns, rows] = [0, 1].map(|axis| {
                let cell = |metres: f64| (metres / Self::CELL_M).floor() as i64;
                cell(a[axis].min(b[axis]) - 10.0)..=cell(a[axis].max(b[axis]) + 10.0)
            });
            for cell in columns.flat_map(|column| rows.clone().map(move |row| [column, row])) {
                all.cells.entry(cell).or_default().push([a, b]);
            }
        }
        all
    }

    fn plan(&self, lat: f64, lon: f64) -> [f64; 2] {
        [lon * self.east_m, lat * 111_200.0]
    }

    /// Whether a fix is within a distance, of 10 m at most, of any line.
    fn hold(&self, fix: &Fix, within_m: f64) -> bool {
        let [x, y] = self.plan(fix.lat, fix.lon);
        let legs = self
            .cells
            .get(&[x, y].map(|metres| (metres / Self::CELL_M).floor() as i64));
        legs.into_iter().flatten().any(|[a, b]| {
            let (east, north) = (b[0] - a[0], b[1] - a[1]);
            let part = (((x - a[0]) * east + (y - a[1]) * north)
                / (east * east + north * north).max(1e-9))
            .clamp(0.0, 1.0);
            (x - a[0] - east * part).hypot(y - a[1] - north * part) <= within_m
        })
    }
}
