//! One run, and what chance does to it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use cgf_pdu::{Kinematics, Pdu};
use cgf_sim::{Behaviors, Relief, Scenario, Settings, Simulation};
use cgf_terrain::{CacheBudget, Terrain};
use fastrand::Rng;

use super::checks::Shunting;
use super::theatres::Theatre;
use crate::harness::{AMPLE, Rig, encode, load, remote};

/// The commands whose reply may come later.
const WAITING: [&str; 4] = ["step", "next", "wait", "exercise"];

pub struct Trial {
    theatre: &'static Theatre,
    pub rig: Rig,
    random: Rng,
    /// The checks' own copy of the ground.
    pub terrain: Terrain,
    names: Vec<String>,
    /// The orders that have been accepted and have not ended, by number.
    pub open: BTreeMap<u64, String>,
    pub ended: HashSet<u64>,
    /// What an observer has last heard of each entity, and when.
    pub heard: HashMap<String, (f64, Kinematics)>,
    /// Those that have got on or off a carrier since the last check, and may owe an update.
    pub stepped: HashSet<String>,
    pub shunting: HashMap<String, Shunting>,
    /// Since the start, or the latest restore.
    pub journal: Vec<u8>,
}

impl Trial {
    pub fn new(seed: u64, theatre: &'static Theatre) -> Self {
        let Theatre {
            size_m, scenario, ..
        } = theatre;
        let mut settings = Settings::default();
        settings.link.radio = true;
        settings.link.aggregates = true;
        // A seed whose ground has a house where an entity starts takes other ground.
        let mut grounds = (seed..).step_by(1_000_000).take(10);
        let started = grounds.find_map(|seed| {
            let text =
                format!("seed = {seed}\n[terrain]\ncenter = '0N,0E'\nsize = {size_m}\n{scenario}");
            match Rig::open(text.as_bytes(), settings.clone(), AMPLE) {
                Err(error) if error.contains("free ground") => None,
                rig => Some((rig.unwrap(), text)),
            }
        });
        let (mut rig, scenario) = started.unwrap();
        rig.ask("set update.period 20ms");
        rig.simulation.start_journal();
        let names = theatre.names.iter().flat_map(|&name| match name {
            "T" => (1..=30).map(|number| format!("T{number}")).collect(),
            _ => vec![name.to_owned()],
        });
        Self {
            theatre,
            rig,
            random: Rng::with_seed(seed),
            terrain: load(scenario.as_bytes(), AMPLE).unwrap().2,
            names: names.collect(),
            open: BTreeMap::new(),
            ended: HashSet::new(),
            heard: HashMap::new(),
            stepped: HashSet::new(),
            shunting: HashMap::new(),
            journal: Vec::new(),
        }
    }

    /// The same ground with a small cache, which must change no result.
    pub fn fresh_terrain(&mut self) -> Terrain {
        self.terrain
            .twin(CacheBudget::Patches(self.random.usize(12..40)))
    }

    fn pick(&mut self, words: &str) -> String {
        let words: Vec<_> = words.split(' ').collect();
        self.random.choice(words).unwrap().to_owned()
    }

    fn draw(&mut self, word: &str) -> String {
        let (random, size_m) = (&mut self.random, self.theatre.size_m);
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
            "$template" => random.choice(self.theatre.templates).unwrap().to_string(),
            "$task" => self.draw_task(),
            "$craft" => {
                self.pick("f16c mig29 b737 uh60 quadcopter destroyer patrol-boat container-ship")
            }
            "$work" => format!("W{}", random.u8(..4)),
            "$box" => {
                let [x, y] = [(); 2].map(|()| random.f64() * (size_m - 300.0));
                format!("{x},{y} {},{}", x + random.f64() * 280.0 + 20.0, y + 60.0)
            }
            "$order" => self.open.keys().next().unwrap_or(&1).to_string(),
            "$truth" => self.pick("true false"),
            "$switch" => self.pick("on off"),
            "$mission" => self.pick("move march attack bound occupy recon withdraw"),
            "$damage" => self.pick("none mobility firepower destroyed"),
            "$force" => self.pick("friendly opposing"),
            "$place" => format!("{},{}", random.f64() * size_m, random.f64() * size_m),
            "$angle" => random.i32(-360..720).to_string(),
            "$speed" => random.u8(3..25).to_string(),
            word => word.to_owned(),
        }
    }

    /// Any mission, with a value for each parameter that needs one.
    fn draw_task(&mut self) -> String {
        let missions = self.rig.ask("missions");
        let mission = self.random.choice(missions.as_array().unwrap()).unwrap();
        let mut task = mission["name"].as_str().unwrap().to_owned();
        let parameters = mission["parameters"].as_array().unwrap().iter();
        for parameter in parameters.filter(|it| it["required"] == true) {
            let value = match parameter["type"].as_str().unwrap() {
                "position" | "area" => self.draw("$place"),
                "path" => format!("{};{}", self.draw("$place"), self.draw("$place")),
                "entity" | "text" => self.draw("$name"),
                _ => "300".to_owned(),
            };
            task += &format!(" {}={value}", parameter["name"].as_str().unwrap());
        }
        task
    }

    /// Gives a command, and says whether it was accepted.
    pub fn command(&mut self, pattern: &str) -> bool {
        let words: Vec<_> = pattern.split(' ').map(|word| self.draw(word)).collect();
        let line = words.join(" ").replace("$same", &words[1 % words.len()]);
        let ticket = self.rig.send(&line);
        match self.rig.reply(ticket) {
            Some(Ok(result)) => {
                println!("{} s: {line}", self.rig.now_s());
                let order = result["order"]
                    .as_u64()
                    .filter(|it| !self.ended.contains(it));
                order.map(|order| self.open.entry(order).or_insert(line));
            }
            Some(Err(refusal)) => {
                assert!(!refusal.code.ends_with("_command"), "{line}: {refusal}");
                return false;
            }
            None => {
                assert!(WAITING.contains(&words[0].as_str()), "no reply to {line}");
                // A checkpoint holds no client's wait, and time that is stepped is not on the wire.
                while self.rig.reply(ticket).is_none() && !line.starts_with("wait") {
                    self.rig.run(0.5);
                }
                self.rig.simulation.handle_hangup(ticket);
            }
        }
        true
    }

    pub fn disturb(&mut self) {
        match self.random.u8(..100) {
            0..60 => {
                let pattern = *self.random.choice(self.theatre.commands).unwrap();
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
            80 => _ = self.command("pause"),
            81..90 => _ = self.command("resume"),
            90 => {
                let to =
                    self.rig.simulation.link_time() + Duration::from_secs(self.random.u64(1..30));
                self.rig.simulation.handle_relief(Relief::Skip(to));
            }
            91 => {
                self.check_replay();
                let saved = serde_json::to_string(&self.rig.simulation.save()).unwrap();
                let saved = serde_json::from_str(&saved).unwrap();
                self.rig.simulation = Simulation::restore(saved, self.fresh_terrain()).unwrap();
                self.rig.simulation.start_journal();
            }
            92 if self.random.u8(..4) == 0 => {
                let behaviors = Behaviors::check(&[], &Scenario::default()).unwrap();
                self.rig.simulation.handle_reload(behaviors).unwrap();
            }
            _ => {}
        }
    }

    /// Runs from one instant to the next, and then checks everything.
    pub fn run(&mut self, seconds: f64) {
        let simulation = &mut self.rig.simulation;
        let end = simulation.link_time() + Duration::from_secs_f64(seconds);
        let mut instants = 0;
        while let Some(due) = simulation.next_due().filter(|due| *due < end) {
            simulation.advance(due);
            instants += 1;
        }
        while !simulation.advance(end) {}
        self.journal.extend(simulation.poll_journal());
        self.rig.collect();
        self.check_wire();
        self.check_ends();
        let entities = self.rig.ask("list local");
        let entities = entities.as_array().unwrap();
        self.check_effort(instants, seconds, entities);
        for entity in entities {
            self.check_entity(entity);
            self.check_progress(entity);
        }
        self.rig.replies.clear();
    }
}

impl Drop for Trial {
    /// Keeps the journal of a trial that fails, for `cgf-node simulate --journal`.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.journal.extend(self.rig.simulation.poll_journal());
            let file = tempfile::Builder::new().suffix(".cgfj").tempfile();
            let (_, path) = file.unwrap().keep().unwrap();
            std::fs::write(&path, &self.journal).unwrap();
            println!("the journal is {}", path.display());
        }
    }
}
