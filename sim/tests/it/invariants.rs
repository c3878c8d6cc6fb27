//! Whole runs with random orders, bad datagrams, overload and restores, and what must hold in all.
//!
//! `CGF_TEST_SEEDS=100..200` runs those seeds. A failure names its seed, which repeats it.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use cgf_pdu::{Appearance, Frames, Kinematics, Pdu};
use cgf_sim::{Relief, Simulation};
use cgf_terrain::{BarrierKind, CacheBudget, Geodetic, Terrain};
use fastrand::Rng;
use serde_json::Value;

use crate::harness::{AMPLE, Rig, crowd, encode, load, remote};

const SIZE_M: f64 = 2_500.0;
const STEPS: usize = 600;
/// The threshold, and what a vehicle can drift in the update period of 20 ms.
const ERROR_MAX_M: f64 = 1.0 + 1.5;

/// Each `$` word is drawn by chance.
const COMMANDS: &[&str] = &[
    "create $new $type $place heading $angle force $force",
    "remove $name",
    "speed $name $speed",
    "speed $name -2",
    "accel $name 1.5",
    "turn $name left 12",
    "turn $name straight",
    "heading $name $angle",
    "goto $name $place speed $speed",
    "goto $name $place through $speed",
    "route $name $place",
    "route $name $place via $place prefer covered threat $place",
    "then route $name $place prefer road",
    "then goto $name $place",
    "then turret $name $angle",
    "gun $name 10",
    "halt $name",
    "unit $unit $template $place force $force",
    "task $group $mission $place",
    "then task $group $mission $place",
    "task $group follow $name",
    "task $group intercept $name",
    "formation $group line",
    "halt $group",
    "release $group",
    "resupply $group",
    "remove $group",
    "roe $group free",
    "fire $name $name",
    "then fire $name $name",
    "barrage $place",
    "damage $name $damage",
    "place $name $place",
    "altitude $name 30",
];

/// The same, for units within units, some of them too large to move as one.
const COMMANDS_OF_STAFFS: &[&str] = &[
    "unit $unit t72-battalion $place",
    "unit $unit $template $place",
    "unit $unit $template $place parent $group",
    "unit $unit t72-battalion $place parent $group",
    "task $group $mission $place",
    "task $group move $place",
    "then task $group move $place",
    "then task $group $mission $place",
    "formation $group line",
    "halt $group",
    "release $group",
    "remove $group",
    "damage $group $damage",
    "damage $name destroyed",
    "halt $name",
];

struct Trial {
    commands: &'static [&'static str],
    rig: Rig,
    random: Rng,
    scenario: String,
    /// The checks' own copy of the ground.
    terrain: Terrain,
    names: Vec<String>,
    /// The orders that have been accepted and have not ended, by number.
    open: BTreeMap<u64, String>,
    /// What an observer has last heard of each entity, and when.
    heard: HashMap<String, (f64, Kinematics)>,
}

impl Trial {
    fn new(seed: u64, commands: &'static [&'static str]) -> Self {
        let scenario = format!(
            "seed = {seed}\n[terrain]\nkind = 'generated'\ncenter = '0N,0E'\nsize = {SIZE_M}\n{}",
            crowd("T", 30, r#"["900,900", "1600,1600"]"#)
        );
        let mut rig = Rig::new(&scenario);
        rig.ask("set update.period 20ms");
        Self {
            commands,
            rig,
            random: Rng::with_seed(seed),
            terrain: load(scenario.as_bytes(), AMPLE).unwrap().2,
            scenario,
            names: (1..=30).map(|number| format!("T{number}")).collect(),
            open: BTreeMap::new(),
            heard: HashMap::new(),
        }
    }

    fn draw(&mut self, word: &str) -> String {
        let random = &mut self.random;
        match word {
            "$new" => self.names.push_mut(format!("N{}", random.u32(..))).clone(),
            "$name" => random.choice(&self.names).unwrap().clone(),
            "$type" => {
                let types = self.rig.ask("types");
                let kind = random.choice(types.as_array().unwrap()).unwrap();
                kind["name"].as_str().unwrap().to_owned()
            }
            "$unit" => {
                let name = format!("U{}", random.u8(..6));
                self.names.extend([1, 2].map(|nth| format!("{name}-{nth}")));
                name
            }
            "$group" => format!(
                "U{}{}",
                random.u8(..6),
                random.choice(["", "", ".1"]).unwrap()
            ),
            "$template" => random
                .choice(["t72-platoon", "m2a2-company", "truck-convoy", "ah64-pair"])
                .unwrap()
                .to_owned(),
            "$mission" => random
                .choice([
                    "move", "march", "attack", "bound", "occupy", "recon", "withdraw",
                ])
                .unwrap()
                .to_owned(),
            "$damage" => random
                .choice(["none", "mobility", "firepower", "destroyed"])
                .unwrap()
                .to_owned(),
            "$force" => random.choice(["friendly", "opposing"]).unwrap().to_owned(),
            "$place" => format!("{},{}", random.f64() * SIZE_M, random.f64() * SIZE_M),
            "$angle" => random.i32(-360..720).to_string(),
            "$speed" => random.u8(3..25).to_string(),
            word => word.to_owned(),
        }
    }

    fn command(&mut self, pattern: &str) {
        let words: Vec<_> = pattern.split(' ').map(|word| self.draw(word)).collect();
        let line = words.join(" ");
        let ticket = self.rig.send(&line);
        match self.rig.reply(ticket).expect("a reply at once") {
            Ok(result) => self.open.extend(result["order"].as_u64().zip(Some(line))),
            Err(refusal) => assert!(!refusal.code.ends_with("_command"), "{line}: {refusal}"),
        }
    }

    fn disturb(&mut self) {
        match self.random.u8(..100) {
            0..60 => {
                let pattern = *self.random.choice(self.commands).unwrap();
                self.command(pattern);
            }
            60..80 => {
                let state = remote(self.random.f64() * 600.0 - 300.0, 8.0);
                let mut bytes = encode(self.rig.now_s(), Pdu::EntityState(state));
                for _ in 0..self.random.u8(..4) {
                    *self.random.choice(&mut bytes).unwrap() = self.random.u8(..);
                }
                self.rig.hear_bytes(&bytes);
            }
            80 => self.command("pause"),
            81..90 => self.command("resume"),
            90 => {
                let to =
                    self.rig.simulation.link_time() + Duration::from_secs(self.random.u64(1..30));
                self.rig.simulation.handle_relief(Relief::Skip(to));
            }
            91 => {
                let saved = serde_json::to_string(&self.rig.simulation.save()).unwrap();
                let cache = CacheBudget::Patches(self.random.usize(12..40));
                let terrain = load(self.scenario.as_bytes(), cache).unwrap().2;
                let restored = Simulation::restore(serde_json::from_str(&saved).unwrap(), terrain);
                self.rig.simulation = restored.unwrap();
            }
            _ => {}
        }
    }

    fn run(&mut self, seconds: f64) {
        self.rig.run(seconds);
        self.check_wire();
        self.check_ends();
        for entity in self.rig.ask("list local").as_array().unwrap() {
            self.check_entity(entity);
        }
        self.rig.replies.clear();
    }

    fn check_wire(&mut self) {
        for (time_s, datagram) in self.rig.datagrams.drain(..) {
            for frame in Frames::new(&datagram) {
                if let Pdu::EntityState(state) = frame.unwrap().decode().unwrap()
                    && !state.appearance.has(Appearance::DEACTIVATED)
                {
                    state.kinematics.check().expect("a plausible state");
                    self.heard
                        .insert(state.id.to_string(), (time_s, state.kinematics));
                }
            }
        }
    }

    fn check_ends(&mut self) {
        for event in self.rig.events.drain(..) {
            if let Some(order) = event["order"].as_u64() {
                assert!(self.open.remove(&order).is_some(), "a second end: {event}");
            }
        }
    }

    fn check_entity(&self, entity: &Value) {
        // JSON has no NaN, and writes null for it.
        let number = |key: &str| {
            entity[key]
                .as_f64()
                .unwrap_or_else(|| panic!("{key} of {entity}"))
        };
        let [x, y, z, lat, lon, alt, ..] = [
            "x", "y", "z", "lat", "lon", "alt", "heading", "pitch", "roll", "speed", "fuel",
        ]
        .map(number);
        let flies = entity["entity_type"].as_str().unwrap().starts_with("1.2.");
        assert!(
            flies || self.terrain.arena().contains([x, y]),
            "outside: {entity}"
        );
        // Positions are rounded to a millimetre, which can cross the edge of a bridge.
        let around = [[-1e-3, -1e-3], [-1e-3, 1e-3], [1e-3, -1e-3], [1e-3, 1e-3]];
        let heights_m =
            around.map(|[east, north]| z - self.terrain.ground([x + east, y + north]).z_m);
        let height_m = heights_m.into_iter().fold(f64::MIN, f64::max);
        assert!(height_m > -0.01, "under the ground: {entity}");
        let indoors = self.terrain.blocked_by([x, y], 0.0) == Some(BarrierKind::Building);
        assert!(!indoors || flies, "in a building: {entity}");

        let (sent_s, fix) = &self.heard[entity["id"].as_str().unwrap()];
        let age_s = self.rig.now_s() - sent_s;
        let (seen, truth) = (
            fix.position_after(age_s),
            Geodetic::new(lat, lon, alt).to_geocentric(),
        );
        let error_m = (0..3)
            .map(|axis| (seen[axis] - truth[axis]).powi(2))
            .sum::<f64>()
            .sqrt();
        assert!(age_s <= 5.001, "silent for {age_s} s: {entity}");
        assert!(error_m <= ERROR_MAX_M, "seen {error_m} m off: {entity}");
    }
}

#[test]
fn nothing_that_chance_can_do_breaks_an_invariant() {
    try_seeds(COMMANDS, STEPS, "0..4");
}

#[test]
fn nothing_that_chance_can_do_to_a_chain_of_command_breaks_an_invariant() {
    try_seeds(COMMANDS_OF_STAFFS, STEPS / 3, "0..2");
}

fn try_seeds(commands: &'static [&'static str], steps: usize, seeds: &str) {
    let seeds = std::env::var("CGF_TEST_SEEDS").unwrap_or(seeds.into());
    let (first, end) = seeds.split_once("..").expect("a range such as 0..4");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        let mut trial = Trial::new(seed, commands);
        for _ in 0..steps {
            trial.disturb();
            trial.run(0.5);
        }
        trial.command("resume");
        // These have no end of their own, and orders may be queued behind them.
        for (list, key, endless) in [
            ("units", "mission", "follow"),
            ("list local", "behavior", "wander"),
        ] {
            for row in trial.rig.ask(list).as_array().unwrap() {
                if row[key] == endless {
                    trial.command(&format!("halt {}", row["name"].as_str().unwrap()));
                }
            }
        }
        for _ in 0..3 * 3_600 / 20 {
            if !trial.open.is_empty() {
                trial.run(20.0);
            }
        }
        if let Some(line) = trial.open.values().next().cloned() {
            let name = line.trim_start_matches("then ").split(' ').nth(1).unwrap();
            let shown = trial.rig.ask(&format!("show {name}"));
            let near = trial
                .rig
                .ask(&format!("near {},{} 400", shown["x"], shown["y"]));
            panic!(
                "no end in three hours: {:?}\n{shown}\namong {near}",
                trial.open
            );
        }
    }
}
