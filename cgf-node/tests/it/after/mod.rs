//! After the exercise: remote events, debriefs, exports, reviews and live feeds.

mod debriefing;
mod exporting;
mod feeding;
mod remote_events;
mod reviewing;

use std::process::Command;

use cgf_pdu::{
    Appearance, Descriptor, Detonation, EntityId, EntityState, EventId, Fire, Force, Kinematics,
    Marking, Pdu,
};
use serde_json::Value;

use crate::harness::{Folder, eventually, free_port, shipped};
use crate::wire::{capture, encode, header, state_at, tank};

/// Two platoons in sight of each other, on two nodes or one, with a barrage on one of them.
const FIGHT: &str = r#"
name = "Fight"
terrain = { kind = "flat", size = 4000 }
unit = [
  { name = "Blue", template = "m1a1-platoon", at = "2000,1200", roe = "free" },
  { name = "Red", template = "t72-platoon", at = "2000,2400", heading = 180, force = "opposing", roe = "free", application = 2100 },
]
entity = [{ name = "Truck", type = "truck", at = "500,500" }]
order = [
  { command = "task Blue move 2000,2000" },
  { command = "barrage 500,500 rounds 12 radius 5" },
]
"#;

/// A marking that is markup, a formula, a separator and an escape.
const HOSTILE: &str = "=<b>\",&|\\";

/// A tank that stands still, `east_m` from the place of the tests' traffic.
fn parked(number: u16, east_m: f64, force: Force, marking: &str) -> EntityState<'static> {
    let moving = tank(number, east_m);
    EntityState {
        force,
        marking: Marking::new(marking),
        kinematics: Kinematics {
            velocity_mps: [0.0; 3],
            ..moving.kinematics
        },
        ..moving
    }
}

fn with(state: EntityState<'static>, appearance: Appearance) -> EntityState<'static> {
    EntityState {
        appearance,
        ..state
    }
}

/// The Fire and the Detonation of a 120 mm round that strikes a target, or else lands 300 m short.
fn shot(number: u16, shooter: &EntityState, target: &EntityState, hits: bool) -> [Pdu<'static>; 2] {
    let (from, to) = (shooter.kinematics.position_m, target.kinematics.position_m);
    let fire = Fire {
        shooter: shooter.id,
        target: target.id,
        event: EventId {
            site: 7,
            application: 8,
            number,
        },
        position_m: from,
        descriptor: Descriptor {
            munition: "2.2.225.2.13.0.0".parse().unwrap(),
            quantity: 1,
            ..Descriptor::default()
        },
        ..Fire::default()
    };
    let part = 300.0 / crate::wire::distance_m(from, to);
    let short = [0, 1, 2].map(|axis| to[axis] + part * (from[axis] - to[axis]));
    let detonation = Detonation {
        shooter: fire.shooter,
        target: if hits { target.id } else { EntityId::NONE },
        event: fire.event,
        position_m: if hits { to } else { short },
        descriptor: fire.descriptor,
        result: if hits { 1 } else { 3 },
        ..Detonation::default()
    };
    [Pdu::Fire(fire), Pdu::Detonation(detonation)]
}

/// Twenty seconds of another simulator. `Gunner` misses and then kills an enemy 1,500 m away, and
/// kills `Friend` 400 m away. `Lone` is lost with no shot, and `Mover` drives east at 10 m/s.
fn duel() -> Vec<(f64, Vec<u8>)> {
    let gunner = parked(1, 0.0, Force::FRIENDLY, "Gunner");
    let enemy = parked(2, 1_500.0, Force::OPPOSING, HOSTILE);
    let friend = parked(3, 400.0, Force::FRIENDLY, "Friend");
    let lone = parked(4, 3_000.0, Force::OPPOSING, "Lone");
    let mover = |time_s: f64| EntityState {
        marking: Marking::new("Mover"),
        ..tank(5, -1_000.0 + 10.0 * time_s)
    };
    let wreck = |state| with(state, Appearance::DESTROYED);
    let mut states = Vec::from([gunner, enemy, friend, lone].map(|state| (0.0, state)));
    states.extend([0.0, 5.0, 10.0, 15.0, 20.0].map(|time_s| (time_s, mover(time_s))));
    states.extend([
        (7.5, wreck(enemy)),
        (9.0, with(friend, Appearance::MOBILITY_KILL)),
        (12.5, wreck(friend)),
        (14.0, wreck(lone)),
        (18.0, with(gunner, Appearance::DEACTIVATED)),
    ]);
    let mut datagrams = Vec::from_iter(states.into_iter().map(|(at, it)| (at, state_at(at, it))));
    for (number, time_s, target, hits) in [
        (1, 2.0, enemy, false),
        (2, 6.0, enemy, true),
        (3, 11.0, friend, true),
    ] {
        let pdus = [time_s, time_s + 1.0]
            .into_iter()
            .zip(shot(number, &gunner, &target, hits));
        // A network may deliver a datagram twice.
        datagrams
            .extend(pdus.flat_map(|(at, pdu)| [(); 2].map(|()| (at, encode(header(at), pdu)))));
    }
    datagrams.sort_by(|a, b| a.0.total_cmp(&b.0));
    datagrams
}

/// A folder with the capture `duel.pcap`.
fn duel_folder() -> Folder {
    let folder = Folder::new();
    folder.write("duel.pcap", capture(duel()));
    folder
}

/// Writes `run.cgfj`, `run.jsonl` and `run.csv` for a node that is paused, and takes these commands.
fn journal(folder: &Folder, scenario: &str, commands: &[&str]) {
    folder.write("s.toml", scenario.replace(", application = 2100", ""));
    let line = "s.toml --paused --journal run.cgfj --events run.jsonl --truth run.csv";
    let node = folder.node(free_port(), 1990, &crate::wire::words(line));
    for command in commands {
        node.ctl(command).ok();
    }
    node.stop().ok();
}

/// Runs a script of this folder in the Python that has the independent readers, and gives its JSON.
fn python(folder: &Folder, script: &str, args: &[&str]) -> Value {
    let mut command = Command::new(std::env::var("CGF_TEST_PYTHON").expect("CGF_TEST_PYTHON"));
    command.arg(shipped(&format!("cgf-node/tests/it/after/{script}")));
    command.args(args).current_dir(folder.path(""));
    let output = folder.spawn(command).finish().ok();
    serde_json::from_str(output.lines().last().unwrap()).unwrap()
}

/// The rest of the first line that has a phrase, once there is one.
fn after_phrase(phrase: &str, text: impl Fn() -> String) -> String {
    eventually(phrase, || {
        let text = text();
        Some(text.split_once(phrase)?.1.split_once('\n')?.0.to_owned())
    })
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

/// Some fields of each row, as text with spaces between.
fn columns<'a>(rows: impl IntoIterator<Item = &'a Value>, keys: &[&str]) -> Vec<String> {
    let cell = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let line = |row: &Value| Vec::from_iter(keys.iter().map(|key| cell(&row[key]))).join(" ");
    rows.into_iter().map(line).collect()
}
