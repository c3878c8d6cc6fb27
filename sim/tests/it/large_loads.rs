//! What must still be right when a node cuts a large load short or into pieces.

use cgf_pdu::{EntityId, Force, Pdu};
use serde_json::Value;

use crate::harness::{Rig, obstacle, remote};

/// So many platoons in a square, under the parent `All`.
fn army(side: usize) -> Rig {
    let row = |row| {
        format!(
            "[[unit]]\nname = 'R{row}P'\ntemplate = 'm1a1-platoon'\nparent = 'All'\nat = '500,{}'\ncount = {side}\nstep = [400, 0]\n",
            500 + 400 * row
        )
    };
    Rig::new(&("[[unit]]\nname = 'All'\n".to_owned() + &(0..side).map(row).collect::<String>()))
}

#[test]
fn a_command_for_a_huge_unit_lets_others_in_and_is_never_left_half_done() {
    let mut rig = army(34);
    let ticket = rig.send("damage All mobility");
    let immobile = |rig: &mut Rig| rig.ask("show All")["immobile"].as_u64().unwrap();
    assert!(rig.reply(ticket).is_none() && (1..4_624).contains(&immobile(&mut rig)));
    rig.run(0.1);
    assert_eq!(
        (rig.reply(ticket), immobile(&mut rig)),
        (Some(Ok(Value::Null)), 4_624)
    );

    let ticket = rig.send("repair All");
    rig.simulation.handle_hangup(ticket);
    assert_eq!(immobile(&mut rig), 0);
    rig.run(0.1);
    assert!(rig.reply(ticket).is_none());
}

#[test]
fn a_huge_unit_hands_its_mission_down_in_batches_to_those_that_still_obey_it() {
    let mut rig = army(34);
    let missions = |rig: &mut Rig, name: &str| {
        let units = rig.ask("units");
        let units = units.as_array().unwrap().iter();
        units.filter(|unit| unit["mission"] == name).count()
    };
    rig.ask("task All advance 300");
    assert!((1_000..1_100).contains(&missions(&mut rig, "advance")));
    rig.tell(&["halt R33P1", "remove R33P2", "task R33P3 move 9000,14000"]);
    let saved = cgf_sim::Saved::decode(&rig.simulation.save().encode());
    rig.simulation.handle_restore(saved.unwrap()).unwrap();
    rig.run(0.3);
    assert_eq!(missions(&mut rig, "advance"), 1 + 34 * 34 - 3);
    assert_eq!(missions(&mut rig, "move"), 1);

    rig.tell(&["task All advance 300", "halt All"]);
    rig.run(0.3);
    assert_eq!(missions(&mut rig, "advance"), 0);
}

#[test]
fn a_large_unit_is_led_by_a_fit_member_whatever_befalls_its_subunits() {
    let mut changes = 0;
    for seed in 0..20 {
        let (mut random, mut rig) = (fastrand::Rng::with_seed(seed), army(4));
        rig.ask(["damage All mobility", "damage All destroyed", "status"][seed as usize % 3]);
        for _ in 0..20 {
            let before = rig.ask("show All")["leader"].clone();
            let platoon = format!("R{}P{}", random.usize(..4), random.usize(1..=4));
            let name = before
                .as_str()
                .filter(|_| random.bool())
                .unwrap_or(&platoon);
            let level = ["none", "mobility", "destroyed"][random.usize(..3)];
            rig.ask(&format!("damage {name} {level}"));
            rig.run(11.0);
            let all = rig.ask("show All");
            let [alive, immobile] = ["strength", "immobile"].map(|key| all[key].as_u64().unwrap());
            let damage = all["leader"]
                .as_str()
                .map(|it| rig.ask(&format!("show {it}"))["damage"].clone());
            let wanted =
                (alive > 0).then(|| if alive > immobile { "none" } else { "mobility" }.into());
            assert_eq!(damage, wanted, "seed {seed}: {all}");
            changes += usize::from(all["leader"] != before);
        }
    }
    assert!(changes > 50, "{changes}");
}

#[test]
fn a_short_route_does_not_wait_for_unreachable_ones() {
    // A wall cuts the arena in two, so each search across it tries a whole half.
    let mut rig = Rig::new(&obstacle([10_000.0, 0.0], [10_020.0, 20_000.0]));
    for nth in 1..=13 {
        rig.ask(&format!(
            "create T{nth} m1a1 5000,{} heading 90",
            1_000 * nth
        ));
        rig.ask(&format!(
            "route T{nth} {},13000",
            if nth < 13 { 15_000 } else { 5_500 }
        ));
    }
    rig.run(1.0);
    assert!(
        rig.events_of("failed").is_empty(),
        "the other searches go on"
    );
    assert!(rig.ask("show T13")["speed"].as_f64().unwrap() > 0.0);
}

#[test]
fn sensors_far_apart_find_the_remote_enemies_near_each_and_no_others() {
    for seed in 0..10 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rig = Rig::new("[terrain]\ncenter = '0N,0E'\nsize = 60000\n");
        let easts_m = [-1.0, 1.0].map(|side| side * (12_000.0 + 15_000.0 * random.f64()));
        for (name, east_m) in ["West", "East"].iter().zip(easts_m) {
            rig.ask(&format!(
                "create {name} m1a1 {:.0},30000 heading 90",
                30_000.0 + east_m
            ));
            rig.ask(&format!("roe {name} hold"));
        }
        let near_m = easts_m.map(|east_m| east_m + 500.0 + 1_500.0 * random.f64());
        for (number, east_m) in (1..).zip([near_m[0], near_m[1], 0.0]) {
            let mut state = remote(east_m, 0.0);
            // The ground falls away from the plane at the centre.
            state.kinematics.position_m[0] -=
                east_m * east_m / (2.0 * state.kinematics.position_m[0]);
            (state.id, state.force) = (EntityId::new(2, 3, number), Force::OPPOSING);
            rig.hear(0.0, Pdu::EntityState(state));
        }
        rig.run(10.0);
        let mut found: Vec<_> = rig
            .events_of("detected")
            .iter()
            .map(|it| format!("{} {}", it["entity"], it["target_id"]))
            .collect();
        found.sort();
        assert_eq!(
            found,
            [r#""East" "2:3:2""#, r#""West" "2:3:1""#],
            "seed {seed}"
        );
    }
}
