//! Runs of `simulate` with their events and tracks, for tests that measure a population.
//! `CGF_TEST_FULL=1` runs each population in full, and `--nocapture` prints the figures.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::harness::{Folder, data};
use crate::terrain::sources::import;
use crate::wire::{json_lines, words};

/// How many of a population to run.
pub fn population(sample: usize, full: usize) -> usize {
    match std::env::var_os("CGF_TEST_FULL") {
        Some(_) => full,
        None => sample,
    }
}

/// Imports one of the real areas to `t.cgft`.
pub fn import_area(folder: &Folder, area: &str) {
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

pub const IMPORTED: &str = "[terrain]\nfile = \"t.cgft\"\n";

/// A row of `--truth`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub lat: f64,
    pub lon: f64,
    pub heading: f64,
    pub speed: f64,
}

impl Fix {
    pub fn distance_m(&self, other: &Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

/// A finished run, with a fix of each entity for every period.
pub struct Run {
    pub events: Vec<Value>,
    pub tracks: BTreeMap<String, Vec<Fix>>,
    pub period_s: usize,
}

impl Run {
    pub fn of(folder: &Folder, scenario: &str, seconds: f64) -> Self {
        Self::try_of(folder, scenario, seconds, 1)
            .unwrap_or_else(|error| panic!("{scenario}\n{error}"))
    }

    /// A run of a scenario on its own ground, with another seed for chance.
    pub fn seeded(
        folder: &Folder,
        scenario: &str,
        seed: usize,
        seconds: f64,
        period_s: usize,
    ) -> Self {
        Self::with(
            folder,
            scenario,
            &format!("--seed {seed} --duration {seconds:.0}s"),
            period_s,
        )
        .unwrap()
    }

    /// A run with a fix every `period_s`, or what the program said in refusing the scenario.
    pub fn try_of(
        folder: &Folder,
        scenario: &str,
        seconds: f64,
        period_s: usize,
    ) -> Result<Self, String> {
        Self::with(
            folder,
            scenario,
            &format!("--duration {seconds:.0}s"),
            period_s,
        )
    }

    fn with(
        folder: &Folder,
        scenario: &str,
        options: &str,
        period_s: usize,
    ) -> Result<Self, String> {
        folder.write("s.toml", scenario);
        let line = format!(
            "simulate s.toml {options} --events e.jsonl --truth t.csv --truth-period {period_s}s"
        );
        let finished = folder.command(&words(&line)).output().unwrap();
        if !finished.status.success() {
            return Err(String::from_utf8_lossy(&finished.stderr).into());
        }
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
        Ok(Self {
            events: json_lines(&folder.read("e.jsonl")),
            tracks,
            period_s,
        })
    }

    pub fn count(&self, kind: &str) -> usize {
        self.events
            .iter()
            .filter(|event| event["event"] == kind)
            .count()
    }

    /// When the last of so many orders arrived, if all did.
    pub fn arrival_s(&self, orders: usize) -> Option<f64> {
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
    pub fn trouble(&self) -> Vec<&Value> {
        let is_trouble =
            |event: &&Value| event["event"] == "failed" || event["event"] == "collided";
        self.events.iter().filter(is_trouble).take(5).collect()
    }
}
