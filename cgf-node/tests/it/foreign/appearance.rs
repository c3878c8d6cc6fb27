//! How our entities look in another simulator's viewer.

use super::packing::State;
use super::{Exercise, entity};
use crate::harness::Folder;

const HERE: [f64; 2] = [5000.0, 5000.0];
const GUN_ELEVATION: u32 = 4429;
const GUN_ELEVATION_RATE: u32 = 4430;

#[test]
fn a_rifleman_carries_his_weapon_and_kneels_to_fire_it() {
    let folder = Folder::new();
    let tables = entity("R", "rifleman-us", HERE, "roe = 'free'")
        + &entity("C", "civilian", [9000.0; 2], "");
    let exercise = Exercise::start(&folder, &tables, "--set update.heartbeat=500ms");
    let [rifleman, civilian] = ["R", "C"].map(|name| exercise.id(name));
    assert_eq!(
        exercise.expect(1, |it| it.is_state_of(rifleman)).long(84),
        0x0201_0000
    );
    assert_eq!(
        exercise.expect(1, |it| it.is_state_of(civilian)).long(84),
        0x0001_0000
    );

    exercise
        .send(&[State::opposing(1, "3.1.222.1.206.1", exercise.at([4900.0, 5000.0], 0.0)).pdu()]);
    let firing = exercise.expect(1, |it| it.is_state_of(rifleman) && it.bits(24, 2) == 3);
    assert_eq!(firing.bits(16, 4), 4);
}

#[test]
fn a_banked_aircraft_turns_about_the_vertical() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, &entity("U", "rq7", HERE, ""), "");
    let drone = exercise.id("U");
    exercise.node.ask("halt U");
    let state = exercise.expect(1, |it| it.is_state_of(drone) && it.float(124).abs() > 0.05);
    let ([roll, pitch, yaw], [psi, theta, phi]) = (state.vector(116), state.vector(72));
    // The geocentric x axis is up, and these are its parts along the right and down axes of the body.
    let right = psi.cos() * theta.sin() * phi.sin() - psi.sin() * phi.cos();
    let down = psi.cos() * theta.sin() * phi.cos() + psi.sin() * phi.sin();
    let upward = pitch * right + yaw * down;
    assert!(right.abs() > 0.2, "it does not bank: {right}");
    assert!(
        roll.abs() < 0.01 && upward.abs() > 0.995 * pitch.hypot(yaw),
        "{roll} {pitch} {yaw}"
    );
}

#[test]
fn an_entitys_origin_is_on_the_ground() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, &entity("T", "m1a1", [200.0, 200.0], ""), "");
    let tank = exercise.id("T");
    let sent_m = exercise.expect(1, |it| it.is_state_of(tank)).world(48);
    assert!(crate::wire::distance_m(sent_m, exercise.at([200.0, 200.0], 0.0)) < 0.1);
}

#[test]
fn damage_dust_and_launchers_have_the_bits_of_their_domain() {
    let folder = Folder::new();
    let kinds = [("H", "ah64"), ("T", "m1a1"), ("S", "sa8"), ("W", "t72")];
    let table = |(nth, (name, kind))| entity(name, kind, [5000.0, 1000.0 * f64::from(nth)], "");
    let tables: String = (1..).zip(kinds).map(table).collect();
    let exercise = Exercise::start(&folder, &tables, "--set update.heartbeat=500ms");
    let state = |name, is_it: &dyn Fn(&super::Heard) -> bool| {
        let id = exercise.id(name);
        exercise.expect(1, |it| it.is_state_of(id) && is_it(it))
    };
    assert_eq!(state("S", &|_| true).bits(16, 1), 1);
    let parked = state("T", &|_| true);
    assert_eq!([parked.bits(7, 2), parked.bits(16, 1)], [0, 0]);
    exercise.node.ask("speed T 8");
    assert!(state("T", &|it| it.bits(7, 2) > 0).float(40) < -1.9);

    for (name, firepower_bit) in [("H", 0), ("T", 1)] {
        exercise.node.ask(&format!("damage {name} firepower"));
        assert_eq!(
            state(name, &|it| it.bits(3, 2) > 0).bits(2, 1),
            firepower_bit
        );
    }

    exercise.node.ask("damage W destroyed");
    let (wreck, id) = (state("W", &|it| it.bits(3, 2) == 3), exercise.id("W"));
    exercise.node.ask("remove W");
    let last = exercise.expect(1, |it| it.is_state_of(id) && it.bits(23, 1) == 1);
    assert_eq!(last.long(84), wreck.long(84) | 1 << 23);
}

#[test]
fn a_gun_is_raised_before_it_fires_and_each_change_is_counted() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, &entity("B", "m2a2", HERE, ""), "");
    let carrier = exercise.id("B");
    let helicopter = State::opposing(1, "1.2.222.20.2", exercise.at([4000.0, 5000.0], 300.0));
    exercise.send(&[helicopter.pdu()]);
    exercise.node.ask("fire B X1");
    let mut states = Vec::new();
    let fire = loop {
        match exercise
            .heard
            .recv_timeout(crate::harness::PATIENCE)
            .unwrap()
        {
            pdu if pdu.pdu_type() == 2 => break pdu,
            pdu if pdu.is_state_of(carrier) => states.push(pdu),
            _ => {}
        }
    };
    let [up, east, north] = fire.vector(80);
    let guns: Vec<_> = states
        .iter()
        .filter_map(|it| it.part(GUN_ELEVATION))
        .collect();
    let (climb_rad, gun_rad) = (up.atan2(east.hypot(north)), guns[guns.len() - 1].1);
    assert!(
        climb_rad > 0.25 && (climb_rad - gun_rad).abs() < 0.06,
        "{climb_rad} {guns:?}"
    );
    for pair in guns.windows(2) {
        assert_eq!(pair[0].0 == pair[1].0, pair[0].1 == pair[1].1, "{guns:?}");
    }
    let mut rates = states.iter().filter_map(|it| it.part(GUN_ELEVATION_RATE));
    assert!(rates.any(|(_, radps)| radps > 0.0));
}
