//! Firing, and being fired on.

use cgf_pdu::{Descriptor, Detonation, EntityId, EventId, Force, Pdu};
use serde_json::{Value, json};

use crate::harness::{EARTH_M, EQUATOR, HILLS, Rig, remote};

fn shooters(rig: &Rig) -> Vec<&str> {
    let mut names: Vec<_> = rig
        .events_of("fired")
        .iter()
        .filter_map(|it| it["shooter"].as_str())
        .collect();
    names.dedup();
    names
}

#[test]
fn a_shot_is_a_fire_and_a_detonation_a_flight_time_apart() {
    let (mut rig, mut target) = (Rig::tank(&[]), remote(1_600.0, 0.0));
    target.force = Force::OPPOSING;
    rig.hear(1.0, Pdu::EntityState(target));
    rig.ask("roe A free");
    rig.run(60.0);
    let fires: Vec<_> = rig
        .pdus()
        .filter_map(|(time, pdu)| {
            if let Pdu::Fire(it) = pdu {
                Some((time, it))
            } else {
                None
            }
        })
        .collect();
    let bursts: Vec<_> = rig
        .pdus()
        .filter_map(|(time, pdu)| {
            if let Pdu::Detonation(it) = pdu {
                Some((time, it))
            } else {
                None
            }
        })
        .collect();
    assert!(bursts.len() >= 5 && fires.len() - bursts.len() <= 1);
    for ((fired, fire), (landed, burst)) in fires.iter().zip(&bursts) {
        assert!(
            fire.event == burst.event
                && fire.target == target.id
                && (landed - fired - 1.0).abs() < 0.01
        );
        assert_eq!(burst.descriptor.munition.to_string(), "2.2.225.2.13.2.0");
        let miss_m = (burst.position_m[1] - 1_600.0).hypot(burst.position_m[2]);
        assert!(matches!(
            (burst.result, burst.target == target.id, miss_m < 4.0),
            (1, true, true) | (3, false, false)
        ));
    }
    assert!(
        fires.windows(2).all(|it| it[1].0 - it[0].0 >= 7.0),
        "it reloads"
    );
    // Its owner has not said that it is harmed, so it is not.
    let rounds = 40 - fires.len();
    assert_eq!(rig.ask("show R")["damage"], "none");
    assert_eq!(
        rig.ask("show A")["ammunition"],
        json!({"120mm": rounds, "7.62mm": 2800})
    );
    rig.expect("A", &[("turret", 90.0)], 3.0);
}

#[test]
fn rules_of_engagement_say_who_fires() {
    let tough = "[[munition]]\nname = \"120mm\"\nhit = [0, 0]\n";
    for (ours, theirs, expected) in [
        ("hold", "hold", 0),
        ("return", "return", 0),
        ("free", "hold", 1),
        ("free", "return", 2),
    ] {
        let mut rig = Rig::new(&format!(
            "{EQUATOR}{}",
            tough.replace("[0, 0]", "[0.02, 0.02]")
        ));
        rig.tell(&[
            "create A m1a1 5000,5000",
            "create T t72 5000,6000 force opposing",
            "create N truck 5300,5300 force neutral",
        ]);
        rig.tell(&[&format!("roe A {ours}"), &format!("roe T {theirs}")]);
        rig.run(25.0);
        assert_eq!(shooters(&rig).len().min(2), expected, "{ours} {theirs}");
        assert!(rig.events_of("fired").iter().all(|it| it["target"] != "N"));
    }
}

#[test]
fn nobody_fires_through_a_friend() {
    let mut rig = Rig::tank(&[
        "create F truck 5000,5400",
        "create T t72 5000,6000 force opposing",
        "roe A free",
        "fire A T",
    ]);
    rig.run(30.0);
    assert!(shooters(&rig).is_empty() && rig.end_of(1)["code"] == "friend_in_line");
    rig.ask("place F 5030,5400");
    rig.run(15.0);
    assert_eq!(shooters(&rig)[0], "A");
}

#[test]
fn an_order_that_cannot_be_carried_out_says_why() {
    let one = "[[type]]\nname = \"one\"\nlike = \"t72\"\nweapons = [{ munition = \"125mm\", rounds = 1, reload = \"1s\" }]\n";
    let mut rig = Rig::new(&format!("{EQUATOR}{one}"));
    rig.tell(&[
        "create A one 5000,5000",
        "create U truck 4000,5000",
        "create Far t72 5000,9000",
        "create H ah64 5500,5000",
    ]);
    rig.tell(&[
        "fire A Far",
        "fire A H",
        "goto A 5000,5010",
        "then fire A U",
        "then fire A H",
    ]);
    rig.run(40.0);
    assert_eq!(
        [1, 2, 5].map(|it| rig.end_of(it)["code"].clone()),
        ["out_of_range", "no_weapon", "no_ammunition"]
    );
    assert_eq!(rig.end_of(4)["event"], "completed");
    rig.tell(&["repair U", "damage Far mobility", "damage H firepower"]);
    for (command, code) in [
        ("fire A U", "no_ammunition"),
        ("fire U A", "no_weapon"),
        ("fire H A", "cannot_fire"),
        ("fire Far Nobody", "no_such_entity"),
        ("goto Far 1,1", "immobile"),
        ("altitude A 100", "cannot_fly"),
        ("task Nobody move 1,1", "no_such_unit"),
        ("release A", "no_unit"),
    ] {
        assert_eq!(rig.refusal(command).code, code, "{command}");
    }
    rig.tell(&["resupply A", "behave A wander", "damage A destroyed"]);
    assert_eq!(rig.end_of(6)["code"], "destroyed");
    assert_eq!(rig.ask("show A")["ammunition"]["125mm"], 1);
    for command in [
        "goto A 1,1",
        "turret A 10",
        "fire A U",
        "behave A wander",
        "halt A",
    ] {
        assert_eq!(rig.refusal(command).code, "destroyed", "{command}");
    }
}

#[test]
fn damage_shows_in_the_appearance_bits() {
    let mut rig = Rig::tank(&["speed A 10"]);
    // IEEE 1278.1: bit 1 is mobility, bit 2 firepower, and bits 3 and 4 the damage.
    for (level, bits) in [
        ("firepower", 0b10100),
        ("mobility", 0b10010),
        ("destroyed", 0b11110),
        ("none", 0),
    ] {
        rig.ask(&format!("damage A {level}"));
        rig.run(6.0);
        assert_eq!(
            rig.states().last().unwrap().1.appearance.0 & 0b11110,
            bits,
            "{level}"
        );
        assert_eq!(rig.ask("show A")["speed"] == 0.0, level != "firepower");
    }
}

/// A burst so many metres east of the centre of [`EQUATOR`], coming from the east.
fn burst(number: u16, munition: &str, target: EntityId, east_m: f64) -> Pdu<'static> {
    Pdu::Detonation(Detonation {
        shooter: EntityId::new(2, 3, 4),
        target,
        event: EventId {
            site: 2,
            application: 3,
            number,
        },
        position_m: [EARTH_M, east_m, 0.0],
        velocity_mps: [0.0, -900.0, 0.0],
        descriptor: Descriptor {
            munition: munition.parse().unwrap(),
            ..Descriptor::default()
        },
        result: if target == EntityId::NONE { 3 } else { 1 },
        ..Detonation::default()
    })
}

#[test]
fn remote_hits_follow_the_table_by_aspect_and_by_class_of_munition() {
    // The second is a German tank round, and the last a German rifle bullet.
    for (munition, heading, aspect, expected) in [
        ("2.2.222.2.11.0.0", 90, "front", 0.45),
        ("2.2.78.2.2.0.0", 0, "side", 0.75),
        ("2.2.222.2.11.0.0", 270, "rear", 0.9),
        ("2.8.78.2.1.0.0", 270, "rear", 0.0),
    ] {
        let mut rig = Rig::tank(&[&format!("place A 5000,5000 heading {heading}")]);
        for number in 1..=400 {
            for _ in 0..2 {
                rig.hear(1.0, burst(number, munition, EntityId::new(1, 1990, 1), 0.0));
            }
            rig.ask("repair A");
        }
        let hits = rig.events_of("hit");
        assert!(
            hits.len() == 400
                && hits
                    .iter()
                    .all(|it| it["aspect"] == aspect && it["shooter"] == "2:3:4")
        );
        let destroyed = rig.events_of("destroyed").len() as f64 / 400.0;
        assert!(
            (destroyed - expected).abs() < 0.08,
            "{munition} {aspect}: {destroyed}"
        );
    }
}

#[test]
fn a_near_burst_harms_less_with_distance() {
    let dead = [5.0, 35.0, 60.0].map(|east_m| {
        let mut rig = Rig::new(EQUATOR);
        rig.ask("create P rifleman-us 5000,5000");
        for number in 1..=200 {
            rig.hear(
                1.0,
                burst(number, "2.9.222.2.19.0.0", EntityId::NONE, east_m),
            );
            rig.ask("repair P");
        }
        rig.events_of("destroyed").len()
    });
    assert!(
        dead[0] > 165 && (40..85).contains(&dead[1]) && dead[2] == 0,
        "{dead:?}"
    );
}

#[test]
fn a_barrage_falls_on_its_point_and_ends_once() {
    let mut rig = Rig::new(EQUATOR);
    rig.tell(&[
        "unit S us-squad 5000,5000",
        "create Far truck 5300,5000",
        "barrage 5000,4990 rounds 5 radius 20",
    ]);
    rig.run(30.0);
    let kinds = rig.pdus().map(|it| {
        (
            matches!(it.1, Pdu::Fire(_)),
            matches!(it.1, Pdu::Detonation(_)),
        )
    });
    assert_eq!(
        kinds.fold((0, 0), |sum, it| (
            sum.0 + u8::from(it.0),
            sum.1 + u8::from(it.1)
        )),
        (5, 5)
    );
    assert!(rig.end_of(1)["event"] == "completed" && rig.events_of("destroyed").len() >= 6);
    assert_eq!(rig.ask("show Far")["damage"], "none");
    rig.tell(&["barrage 100,100", "reset"]);
    assert_eq!(rig.end_of(2)["event"], "cancelled");
}

#[test]
fn air_defence_brings_a_helicopter_down() {
    let mut rig = Rig::new(EQUATOR);
    rig.tell(&[
        "create H ah64 2000,5000",
        "create S sa8 9000,5000 force opposing",
        "roe S free",
        "roe H hold",
    ]);
    rig.run(200.0);
    assert_eq!(rig.events_of("destroyed")[0]["munition"], "9m33");
    rig.expect("H", &[("z", 0.0)], 0.0);
}

/// The share of the decided fights that `Blue` wins, of so many seeds.
fn blue_wins(mut scenario: impl FnMut() -> String, seeds: u32) -> f64 {
    let mut wins = [0.0; 2];
    for seed in 1..=seeds {
        let mut rig = Rig::new(&scenario());
        rig.ask(&format!("reset seed {seed}"));
        let fit = |rig: &mut Rig, unit: &str| {
            let all = rig.ask("list local");
            let fights = |it: &&Value| {
                it["unit"] == unit && (it["damage"] == "none" || it["damage"] == "mobility")
            };
            all.as_array().unwrap().iter().filter(fights).count()
        };
        for _ in 0..20 {
            rig.run(30.0);
            if fit(&mut rig, "Blue") * fit(&mut rig, "Red") == 0 {
                break;
            }
        }
        let (blue, red) = (fit(&mut rig, "Blue"), fit(&mut rig, "Red"));
        wins[usize::from(red > blue)] += f64::from(red != blue);
    }
    println!("blue {} red {} of {seeds}", wins[0], wins[1]);
    assert!(wins[0] + wins[1] > 0.9 * f64::from(seeds), "{wins:?}");
    wins[0] / (wins[0] + wins[1])
}

fn platoon(name: &str, force: &str, at: &str, heading: u32, mission: &str) -> String {
    format!(
        "[[unit]]\nname = \"{name}\"\ntemplate = \"t72-platoon\"\nforce = \"{force}\"\nat = \"{at}\"\nheading = {heading}\nformation = \"line\"\nmission = \"{mission}\"\n"
    )
}

#[test]
fn a_mirrored_fight_is_even() {
    // At any one distance, the side whose scans fall just after it comes into range has an edge.
    let mut random = fastrand::Rng::with_seed(1);
    let scenario = || {
        let half_m = random.i32(1_900..2_300);
        let [south, north] = [-half_m, half_m].map(|m| format!("5000,{}", 5_000 + m));
        let attack = |at: &str| format!("attack {at} losses=1");
        let blue = platoon("Blue", "friendly", &south, 0, &attack(&north));
        let red = platoon("Red", "opposing", &north, 180, &attack(&south));
        format!("{EQUATOR}{blue}{red}")
    };
    let share = blue_wins(scenario, 200);
    assert!((0.4..=0.6).contains(&share), "{share}");
}

#[test]
fn a_defender_in_cover_beats_an_equal_attacker_in_the_open() {
    let ground = HILLS
        .replace("seed = 7", "seed = 1990")
        .replace("6000", "8000");
    // The defenders are among bushes above the valley, which the attackers come along.
    let blue = platoon(
        "Blue",
        "friendly",
        "4950,4850",
        200,
        "occupy 4950,4850 4500,3500",
    );
    let red = platoon(
        "Red",
        "opposing",
        "4450,1800",
        0,
        "attack 4950,4850 losses=1",
    );
    let share = blue_wins(|| format!("{ground}{blue}{red}"), 100);
    assert!(share > 0.7, "{share}");
}
