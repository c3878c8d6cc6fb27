//! `reset seed N` and `restore` repeat a fight, whatever the node has done and sent in between.

use std::collections::BTreeSet;

use cgf_pdu::{Descriptor, Detonation, EntityId, EventId, Pdu};
use serde_json::{Value, json};

use crate::harness::{EARTH_M, EQUATOR, Rig, sampling};

const SEEDS: std::ops::Range<u64> = 0..8;

/// Two platoons on the move against each other, under barrages of which two fire in step.
const FIGHT: &str = r#"
terrain = { kind = "flat", size = 12000 }
unit = [
  { name = "A", template = "m1a1-platoon", at = "5000,5000", heading = 90, roe = "free", mission = "attack 7000,5000" },
  { name = "Red", template = "t72-platoon", at = "7000,5000", heading = 270, force = "opposing", roe = "free" },
  { name = "Rear", template = "bmp2-platoon", at = "7500,5600", force = "opposing", mission = "move 6000,5600" },
]
order = [
  { time = "2s", command = "barrage 7000,5000 radius 80 rounds 12" },
  { time = "2s", command = "barrage 7000,5000 radius 80 rounds 12" },
  { time = "9s", command = "create Late t72 6500,4500 force opposing" },
]
"#;

fn fight(seed: u64) -> Rig {
    let mut settings = sampling(5.0);
    settings.seed = Some(seed);
    Rig::with(FIGHT, settings)
}

/// The events and true states of the next 90 s, without the numbers that are never turned back.
fn episode(rig: &mut Rig) -> String {
    rig.run(0.5);
    rig.events.clear();
    rig.samples.clear();
    rig.run(90.0);
    assert!(!rig.events_of("hit").is_empty());
    let mut events = rig.events.clone();
    for fields in events.iter_mut().filter_map(Value::as_object_mut) {
        fields.retain(|key, _| !["seq", "order", "event_id"].contains(&key.as_str()));
    }
    format!("{events:?} {:?}", rig.samples)
}

/// Moves on all that a reset leaves alone: link time, control blocks, entity numbers, and the
/// numbers of orders, events and DIS events.
fn use_the_node(rig: &mut Rig, round: u64) {
    rig.tell(&["remove A-2", "barrage 100,100 rounds 50"]);
    for extra in 0..=round {
        rig.ask(&format!("create X{extra} truck {},200", 200 + 50 * extra));
    }
    rig.ask("pause");
    rig.run(0.777);
    rig.ask("resume");
    rig.run(3.1 + round as f64);
}

#[test]
fn a_reset_repeats_the_fight_of_a_fresh_start_with_that_seed() {
    let mut used = fight(1_000);
    let episodes = SEEDS.map(|seed| {
        let fresh = episode(&mut fight(seed));
        use_the_node(&mut used, seed);
        used.ask(&format!("reset seed {seed}"));
        assert!(episode(&mut used) == fresh, "seed {seed}");
        fresh
    });
    // The control: the seed does decide the fight.
    assert_eq!(BTreeSet::from_iter(episodes).len(), SEEDS.count());
}

#[test]
fn a_restore_repeats_the_unbroken_fight() {
    for seed in SEEDS {
        let mut rig = fight(seed);
        // Some checkpoints come before the barrages are ordered, and some while shells fly.
        rig.run(1.0 + seed as f64);
        let saved = rig.simulation.save().encode();
        let unbroken = episode(&mut rig);
        for round in 0..2 {
            use_the_node(&mut rig, round);
            let saved = cgf_sim::Saved::decode(&saved).unwrap();
            rig.simulation.handle_restore(saved).unwrap();
            assert!(episode(&mut rig) == unbroken, "seed {seed}, round {round}");
        }
    }
}

#[test]
fn barrages_that_fire_in_step_scatter_apart() {
    let mut rig = fight(1);
    rig.run(30.0);
    let mut shells = rig.events_of("fired");
    shells.retain(|shot| shot["shooter"].is_null());
    let places = BTreeSet::from_iter(shells.iter().map(|shot| shot["to"].to_string()));
    assert_eq!((shells.len(), places.len()), (24, 24));
}

#[test]
fn another_nodes_event_numbers_do_not_decide_the_damage() {
    let mut rig = Rig::new(EQUATOR);
    let mut damage = |seed: u64, number: u16| {
        rig.tell(&[&format!("reset seed {seed}"), "create A m1a1 5000,5000"]);
        let target = rig.ask("show A")["id"].as_str().unwrap().parse().unwrap();
        let hit = Detonation {
            shooter: EntityId::new(2, 3, 4),
            target,
            event: EventId {
                site: 2,
                application: 3,
                number,
            },
            position_m: [EARTH_M, 0.0, 0.0],
            velocity_mps: [0.0, 1_500.0, 0.0],
            descriptor: Descriptor {
                munition: "2.2.222.2.11.0.0".parse().unwrap(),
                ..Descriptor::default()
            },
            result: 1,
            ..Detonation::default()
        };
        rig.hear(1.0, Pdu::Detonation(hit));
        rig.ask("show A")["damage"].to_string()
    };
    let outcomes = (0..40).map(|seed| {
        let first = damage(seed, 1);
        assert_eq!(damage(seed, 2 + seed as u16), first, "seed {seed}");
        first
    });
    assert!(BTreeSet::from_iter(outcomes).len() > 1);
}

#[test]
fn combat_events_have_the_ids_that_the_pdus_have() {
    let mut rig = fight(2);
    rig.run(120.0);
    let named = |id: EntityId| (id.entity != 0).then(|| id.to_string());
    let (mut fires, mut detonations) = (Vec::new(), Vec::new());
    for (_, pdu) in rig.pdus() {
        match pdu {
            Pdu::Fire(fire) => fires.push(json!([
                named(fire.shooter),
                named(fire.target),
                fire.event.to_string()
            ])),
            Pdu::Detonation(burst) => {
                detonations.push(json!([named(burst.shooter), burst.event.to_string()]))
            }
            _ => {}
        }
    }
    let fired = rig.events_of("fired").into_iter();
    let fired = fired.map(|shot| json!([shot["shooter_id"], shot["target_id"], shot["event_id"]]));
    assert_eq!(Vec::from_iter(fired), fires);

    let created = rig.events_of("created");
    let id_of = |name: &Value| {
        &created
            .iter()
            .find(|event| event["entity"] == *name)
            .unwrap()["id"]
    };
    for kind in ["hit", "destroyed", "detected"] {
        assert!(!rig.events_of(kind).is_empty(), "{kind}");
        for event in rig.events_of(kind) {
            assert_eq!(event["target_id"], *id_of(&event["target"]), "{event}");
            if kind == "detected" {
                assert_eq!(event["observer_id"], *id_of(&event["entity"]), "{event}");
            } else {
                assert!(
                    detonations.contains(&json!([event["shooter_id"], event["event_id"]])),
                    "{event}"
                );
            }
        }
    }
}
