//! Following other nodes' entities, whatever real senders do.

use cgf_pdu::{Appearance, EntityId, EntityState, EntityStateUpdate, Marking, Pdu};
use serde_json::json;

use crate::harness::{EQUATOR, Rig, encode, remote};

fn state(east_m: f64, speed_mps: f32) -> Pdu<'static> {
    Pdu::EntityState(remote(east_m, speed_mps))
}

fn tracked(rig: &Rig) -> usize {
    rig.simulation.status().remote_entities
}

#[test]
fn a_track_is_extrapolated_on_demand() {
    let mut rig = Rig::new(EQUATOR);
    rig.hear(600.0, state(0.0, 10.0));
    rig.run(2.5);
    let fields = [
        ("x", 5025.0),
        ("y", 5000.0),
        ("z", 0.0),
        ("heading", 90.0),
        ("roll", 0.0),
        ("speed", 10.0),
    ];
    rig.expect("r", &fields, 1e-3);
    assert_eq!(rig.ask("show 2:3:4")["type"], "t72");
    assert_eq!(rig.ask("near 5100,5000 76").as_array().unwrap().len(), 1);
    assert_eq!(rig.ask("near 5100,5000 74"), json!([]));
    assert_eq!(rig.refusal("halt R").code, "remote_entity");
}

#[test]
fn a_delayed_pdu_counts_from_the_senders_time_even_across_the_hour() {
    let mut rig = Rig::new(EQUATOR);
    rig.hear(3598.0, state(0.0, 10.0));
    rig.run(4.4);
    rig.hear(2.0, state(40.0, 10.0));
    rig.expect("R", &[("x", 5044.0)], 0.05);
}

#[test]
fn a_late_duplicate_moves_nothing_back() {
    let mut rig = Rig::new(EQUATOR);
    rig.hear(10.0, state(0.0, 10.0));
    rig.run(5.0);
    rig.hear(15.0, state(60.0, 10.0));
    rig.run(2.0);
    rig.hear(10.0, state(0.0, 10.0));
    rig.hear(15.0, state(60.0, 10.0));
    rig.expect("R", &[("x", 5080.0)], 1e-3);
    assert_eq!(rig.simulation.status().stale, 2);
}

#[test]
fn a_sender_with_a_stopped_or_restarted_clock_is_followed() {
    for stamps in [[0.0; 3], [77.0; 3], [900.0, 1.0, 3.0], [9.0, 1.0, 3.0]] {
        let mut rig = Rig::new(EQUATOR);
        for (stamp, east_m) in stamps.into_iter().zip([0.0, 300.0, 700.0]) {
            rig.run(2.0);
            rig.hear(stamp, state(east_m, 10.0));
        }
        rig.run(1.0);
        rig.expect("R", &[("x", 5710.0)], 0.05);
    }
}

#[test]
fn a_silent_entity_is_dropped_and_a_still_one_later() {
    for (speed_mps, timeout_s) in [(10.0, 12.0), (0.0, 144.0)] {
        let mut rig = Rig::new(EQUATOR);
        rig.hear(1.0, state(0.0, speed_mps));
        rig.run(timeout_s - 0.01);
        assert_eq!(tracked(&rig), 1);
        rig.run(1.01);
        assert_eq!(tracked(&rig), 0);
    }
}

#[test]
fn a_deactivation_with_no_location_removes_the_track_for_good() {
    let mut rig = Rig::new(EQUATOR);
    rig.hear(1.0, state(0.0, 10.0));
    let last = EntityState {
        id: EntityId::new(2, 3, 4),
        appearance: Appearance::DEACTIVATED,
        ..EntityState::default()
    };
    rig.hear(2.0, Pdu::EntityState(last));
    rig.hear(1.0, state(0.0, 10.0));
    assert_eq!(
        (tracked(&rig), rig.ask("near 5000,5000 50")),
        (0, json!([]))
    );
    rig.hear(3.0, state(0.0, 10.0));
    assert_eq!(tracked(&rig), 1);
}

#[test]
fn a_frozen_entity_is_not_extrapolated_and_an_update_moves_a_known_one() {
    let mut rig = Rig::new(EQUATOR);
    let frozen = EntityState {
        appearance: Appearance::FROZEN,
        ..remote(0.0, 10.0)
    };
    rig.hear(1.0, Pdu::EntityState(frozen));
    rig.run(2.0);
    rig.expect("R", &[("x", 5000.0), ("speed", 0.0)], 1e-3);
    let fix = remote(50.0, 4.0).kinematics;
    let update = EntityStateUpdate {
        id: frozen.id,
        position_m: fix.position_m,
        velocity_mps: fix.velocity_mps,
        angles_rad: fix.angles_rad,
        appearance: Appearance::DESTROYED,
        parameters: &[],
    };
    rig.hear(3.0, Pdu::EntityStateUpdate(update));
    rig.run(1.0);
    rig.expect("R", &[("x", 5054.0)], 1e-3);
    assert_eq!(rig.ask("show R")["damage"], "destroyed");
}

/// The vector is from Koks, DSTO-TN-0640.
#[test]
fn an_entity_far_away_has_no_arena_position_and_a_true_heading() {
    let mut far = remote(0.0, 0.0);
    far.kinematics.position_m = [-3_928_260.52, 3_475_431.33, -3_634_495.17];
    far.kinematics.angles_rad = [-122.97_f32, 47.79, -29.67].map(f32::to_radians);
    let mut rig = Rig::new(EQUATOR);
    rig.hear(1.0, Pdu::EntityState(far));
    let fields = [
        ("lat", -34.9),
        ("lon", 138.5),
        ("alt", 1e4),
        ("heading", 135.0),
        ("pitch", 20.0),
        ("roll", 30.0),
    ];
    rig.expect("R", &fields, 0.02);
    assert!(
        ["x", "y", "z"]
            .iter()
            .all(|field| rig.ask("show R")[field].is_null())
    );
}

#[test]
fn impossible_states_and_other_exercises_are_counted_and_not_tracked() {
    let mut rig = Rig::new(EQUATOR);
    for position_m in [[f64::NAN, 0.0, 0.0], [50.0, 11.5, 400.0]] {
        let mut wrong = remote(0.0, 0.0);
        wrong.kinematics.position_m = position_m;
        rig.hear(1.0, Pdu::EntityState(wrong));
    }
    let mut other = encode(1.0, state(0.0, 0.0));
    other[1] = 9;
    rig.hear_bytes(&other);
    let status = rig.simulation.status();
    assert_eq!(
        (
            status.remote_entities,
            status.implausible,
            status.other_exercise
        ),
        (0, 2, 1)
    );
}

#[test]
fn a_cut_bundle_keeps_its_whole_pdus_and_a_zero_length_is_read() {
    let mut rig = Rig::new(EQUATOR);
    let mut whole = encode(1.0, state(0.0, 0.0));
    rig.hear_bytes(&[&whole[..], &whole[..100]].concat());
    whole[8..10].fill(0);
    whole[17] = 5;
    rig.hear_bytes(&whole);
    let status = rig.simulation.status();
    assert_eq!(
        (status.remote_entities, status.pdus_in, status.malformed),
        (2, 2, 1)
    );
    assert_eq!(rig.refusal("show R").code, "ambiguous_entity");
}

#[test]
fn nearby_queries_agree_with_the_list_as_tracks_come_and_go() {
    let (mut rig, mut random) = (Rig::new(EQUATOR), fastrand::Rng::with_seed(5));
    for _ in 0..4_000 {
        rig.run(0.02);
        let mut one = remote(random.f64() * 4e3 - 2e3, random.i8(-30..30).into());
        (one.id.entity, one.marking) = (random.u16(1..600), Marking::default());
        rig.hear(rig.now_s(), Pdu::EntityState(one));
    }
    rig.run(6.0);
    let mut listed = rig.ask("list remote").as_array().unwrap().clone();
    listed.retain(|row| (row["x"].as_f64().unwrap() - 5500.0).abs() <= 700.0);
    assert!(listed.len() > 50);
    assert_eq!(rig.ask("near 5500,5000 700"), json!(listed));
}

#[test]
#[ignore = "needs a gigabyte of memory"]
fn the_tracker_is_bounded_and_counts_what_it_turns_away() {
    let mut rig = Rig::new(EQUATOR);
    for number in 0..2_000_010_u32 {
        let id = EntityId::new(
            2,
            1 + (number / 50_000) as u16,
            1 + (number % 50_000) as u16,
        );
        let state = EntityState {
            id,
            ..remote(f64::from(number % 5_000), 0.0)
        };
        rig.hear(1.0, Pdu::EntityState(state));
    }
    let status = rig.simulation.status();
    assert_eq!((status.remote_entities, status.dropped), (2_000_000, 10));
}
