//! Tactics, measured over populations of places, bearings and ground. Each measure has a control:
//! the same layouts with an order that should not pass.

mod attack;
mod defense;
mod drills;
mod guns;
mod mines;
mod outcomes;
mod riding;
mod supply;

use std::path::Path;

use cgf_sim::Scenario;
use cgf_sim::text::Document;
use cgf_terrain::{CacheBudget, Surface, Terrain};
use serde_json::Value;

use crate::harness::Folder;
use crate::runs::{Fix, Run, population};

/// The arena is this many metres across.
const SIZE_M: f64 = 9_000.0;

#[derive(Clone, Copy)]
enum Ground {
    /// For drills that need the two sides in sight of each other.
    Flat,
    /// The seed's own hills, woods, river and villages.
    Generated,
}

/// A scenario that is laid out along an axis, whose middle and bearing come from a seed.
struct Layout {
    random: fastrand::Rng,
    middle: [f64; 2],
    bearing: f64,
    text: String,
}

impl Layout {
    fn new(seed: u64, ground: Ground) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let kind = match ground {
            Ground::Flat => "flat",
            Ground::Generated => "generated",
        };
        Self {
            middle: [(); 2].map(|()| SIZE_M / 2.0 + 1_000.0 * (random.f64() - 0.5)),
            bearing: 360.0 * random.f64(),
            random,
            text: format!("seed = {seed}\n[terrain]\nkind = \"{kind}\"\nsize = {SIZE_M}\n"),
        }
    }

    fn draw(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.random.f64()
    }

    /// The place that is so far along the axis from its middle, and so far to the right.
    fn place(&self, at: [f64; 2]) -> String {
        let [x, y] = self.in_plan(at);
        format!("{x:.0},{y:.0}")
    }

    fn in_plan(&self, [along_m, right_m]: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = self.bearing.to_radians().sin_cos();
        let [x, y] = self.middle;
        [
            x + along_m * sin + right_m * cos,
            y + along_m * cos - right_m * sin,
        ]
    }

    /// The inverse of `place`.
    fn on_axis(&self, fix: &Fix) -> [f64; 2] {
        self.along_axis([fix.x, fix.y])
    }

    fn along_axis(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = self.bearing.to_radians().sin_cos();
        let (east, north) = (x - self.middle[0], y - self.middle[1]);
        [east * sin + north * cos, east * cos - north * sin]
    }

    fn distance_m(&self, fix: &Fix, [along_m, right_m]: [f64; 2]) -> f64 {
        let at = self.on_axis(fix);
        (at[0] - along_m).hypot(at[1] - right_m)
    }

    fn terrain(&self) -> Terrain {
        let ground = &self.text[..self.text.find("[[").unwrap_or(self.text.len())];
        let scenario = Scenario::parse(&Document::decode("s.toml", ground.as_bytes()).unwrap());
        scenario
            .unwrap()
            .terrain(Path::new("."), CacheBudget::default())
            .unwrap()
    }

    /// Lays the axis so that it leads from the arena's middle into a village, and gives the village's place.
    fn village(&mut self) -> Option<[f64; 2]> {
        let (terrain, random) = (self.terrain(), &mut self.random);
        let mut places =
            (0..100_000).map(|_| [(); 2].map(|()| 500.0 + (SIZE_M - 1_000.0) * random.f64()));
        self.middle = places.find(|&at| terrain.ground(at).surface == Surface::Urban)?;
        let [east, north] = self.middle.map(|at| at - SIZE_M / 2.0);
        self.bearing = east.atan2(north).to_degrees().rem_euclid(360.0);
        Some([0.0; 2])
    }

    /// The nearest place at which a person can stand.
    fn free_near(&self, at: [f64; 2]) -> Option<[f64; 2]> {
        let [x, y] = self.terrain().nearest_free(self.in_plan(at), 2.0, 100.0)?;
        Some(self.along_axis([x, y]))
    }

    /// Adds a unit, or an entity if `what` is no template. Red faces back along the axis, and is the
    /// enemy of all the others.
    fn add(&mut self, name: &str, what: &str, at: [f64; 2], keys: &str) {
        let table = match what.contains('-') && !what.starts_with("rifleman") {
            true => "[[unit]]\ntemplate",
            false => "[[entity]]\ntype",
        };
        let (force, heading) = match name.starts_with("Red") {
            true => ("opposing", (self.bearing + 180.0) % 360.0),
            false => ("friendly", self.bearing),
        };
        self.text += &format!(
            "{table} = \"{what}\"\nname = \"{name}\"\nforce = \"{force}\"\nat = \"{}\"\nheading = {heading}\n{keys}\n",
            self.place(at)
        );
    }

    fn order(&mut self, time_s: u32, command: &str) {
        self.text += &format!("[[order]]\ntime = \"{time_s}s\"\ncommand = \"{command}\"\n");
    }

    /// Gives a unit a mission at the start. `{}` stands for the place.
    fn task(&mut self, mission: &str, at: [f64; 2]) {
        self.order(
            0,
            &format!("task {}", mission.replace("{}", &self.place(at))),
        );
    }

    /// Nothing, if the seed has put a unit in a river or a house. The scenario is kept in the folder that
    /// `CGF_TEST_KEEP` names, if it names one.
    fn run(&self, seconds: f64, period_s: usize) -> Option<Run> {
        if let Some(kept) = std::env::var_os("CGF_TEST_KEEP") {
            let test = std::thread::current().name().unwrap().replace("::", "-");
            let seed = self
                .text
                .lines()
                .find_map(|line| line.strip_prefix("seed = "))
                .unwrap();
            let file = Path::new(&kept).join(format!("{test}-{seed}-{}.toml", self.text.len()));
            std::fs::write(file, &self.text).unwrap();
        }
        match Run::try_of(&Folder::new(), &self.text, seconds, period_s) {
            Ok(run) => Some(run),
            Err(error) if error.contains("free ground") => None,
            Err(error) => panic!("{}\n{error}", self.text),
        }
    }
}

/// The part of the layouts in which a trial passes, and the seeds of the others.
fn rate(
    ground: Ground,
    count: usize,
    trial: impl Fn(&mut Layout) -> Option<bool>,
) -> (f64, Vec<u64>) {
    let seeds = 1..=2 * count as u64 + 2;
    let results = seeds.filter_map(|seed| Some((seed, trial(&mut Layout::new(seed, ground))?)));
    let results: Vec<_> = results.take(count).collect();
    assert_eq!(results.len(), count, "too few layouts could be tried");
    let misses: Vec<_> = results.iter().filter(|it| !it.1).map(|it| it.0).collect();
    (1.0 - misses.len() as f64 / count as f64, misses)
}

/// Asserts that a trial passes in nine layouts of ten with the first of two settings, and in far fewer
/// with the second, which is the control. A sample may have one miss.
#[track_caller]
fn holds(
    what: &str,
    ground: Ground,
    settings: [&str; 2],
    trial: impl Fn(&mut Layout, &str) -> Option<bool>,
) {
    let count = population(5, 40);
    let (passed, misses) = rate(ground, count, |layout| trial(layout, settings[0]));
    let (control, _) = rate(ground, population(3, 20), |layout| {
        trial(layout, settings[1])
    });
    println!("{what}: {passed:.2} of {count} layouts, and {control:.2} in the control");
    assert!(
        misses.len() <= (count / 10).max(1),
        "{what}: not with the seeds {misses:?}"
    );
    assert!(control < 0.7, "{what}: the control passes in {control:.2}");
}

impl Run {
    /// The events of one kind about a unit or its members.
    fn events_of(&self, unit: &'static str, kind: &'static str) -> impl Iterator<Item = &Value> {
        self.events.iter().filter(move |event| {
            event["event"] == kind
                && event["entity"]
                    .as_str()
                    .is_some_and(|it| it.starts_with(unit))
        })
    }

    fn losses(&self, unit: &'static str) -> usize {
        self.events_of(unit, "destroyed").count()
    }

    /// The event that ended a unit's first mission.
    fn end_of(&self, unit: &str) -> Option<&Value> {
        let is_end = |event: &&Value| event["unit"] == unit && event["order"].is_u64();
        self.events.iter().find(is_end)
    }

    /// The index of the last fix before an event.
    fn index_of(&self, event: &Value) -> usize {
        event["time"].as_f64().unwrap() as usize / self.period_s
    }

    /// The tracks of a unit's members, each up to its destruction.
    fn lives(&self, unit: &'static str) -> impl Iterator<Item = &[Fix]> {
        let members = self
            .tracks
            .iter()
            .filter(move |(name, _)| name.starts_with(unit));
        members.map(move |(name, track)| {
            let death = self
                .events_of(unit, "destroyed")
                .find(|it| it["entity"] == **name);
            &track[..death.map_or(track.len(), |it| self.index_of(it) + 1)]
        })
    }

    /// The least distance between living members of two units.
    fn closest_m(&self, ours: &'static str, theirs: &'static str) -> f64 {
        let pairs = self
            .lives(ours)
            .flat_map(|a| self.lives(theirs).flat_map(move |b| a.iter().zip(b)));
        pairs.map(|(a, b)| a.distance_m(b)).fold(f64::MAX, f64::min)
    }
}
