//! What the update manager sends, as another node sees it.

use std::collections::HashMap;

use cgf_pdu::{Algorithm, Appearance, Articulation, EntityState, Protocol};
use cgf_sim::Relief;
use cgf_terrain::Geodetic;

use crate::harness::{EQUATOR, HILLS, Rig, crowd, sampling};

/// The largest errors in position and heading of an observer who dead-reckons the PDUs.
fn worst_errors(rig: &Rig) -> (f64, f64) {
    let states = rig.states();
    let mut states = states.iter().peekable();
    let mut latest: HashMap<String, &(f64, EntityState)> = HashMap::new();
    let mut worst = (0.0_f64, 0.0_f64);
    for sample in &rig.samples {
        while let Some(next) = states.next_if(|(time, _)| *time <= sample.time + 1e-9) {
            latest.insert(next.1.marking.to_string(), next);
        }
        let Some((sent, state)) = latest.get(&sample.name) else {
            continue;
        };
        let (fix, t) = (&state.kinematics, sample.time - sent);
        let place = Geodetic::new(sample.lat, sample.lon, sample.alt);
        let (moves, accelerates) = (
            f64::from(fix.algorithm.0 > 1),
            f64::from(fix.algorithm.0 == 4),
        );
        let error = [0, 1, 2].map(|axis| {
            let (v, a) = (
                f64::from(fix.velocity_mps[axis]),
                f64::from(fix.acceleration_mps2[axis]),
            );
            fix.position_m[axis] + moves * v * t + accelerates * a * t * t / 2.0
                - place.to_geocentric()[axis]
        });
        let axes = place.axes();
        let heading = fix
            .axes_after(t)
            .attitude([axes.east, axes.north, axes.up])
            .heading_rad;
        let turn = (heading.to_degrees() - sample.heading + 540.0) % 360.0 - 180.0;
        worst = (
            worst.0.max(error[0].hypot(error[1]).hypot(error[2])),
            worst.1.max(turn.abs()),
        );
    }
    worst
}

#[test]
fn an_observer_stays_within_the_thresholds_and_one_period_of_drift() {
    for algorithm in ["auto", "2", "3", "4"] {
        let crowd = crowd("T", 25, r#"["1000,1000", "5000,5000"]"#);
        let mut rig = Rig::with(&format!("{HILLS}{crowd}"), sampling(0.03));
        rig.tell(&[
            "set update.period 20ms",
            &format!("set update.algorithm {algorithm}"),
        ]);
        rig.run(150.0);
        // In 20 ms a t72 goes 0.2 m and turns 0.6 degrees. Arena north is within 0.03 of true north.
        let (position_m, heading_deg) = worst_errors(&rig);
        assert!(
            (0.9..1.2).contains(&position_m),
            "{algorithm}: {position_m} m"
        );
        assert!(
            (2.0..3.8).contains(&heading_deg),
            "{algorithm}: {heading_deg} degrees"
        );
        let sent = |(_, state): &(f64, EntityState)| state.kinematics.algorithm.0;
        let allowed = algorithm.parse().map_or(1..=4, |forced| forced..=forced);
        assert!(
            rig.states()
                .iter()
                .all(|state| allowed.contains(&sent(state)))
        );
    }
}

#[test]
fn a_tank_that_cruises_on_flat_ground_sends_only_heartbeats() {
    let mut rig = Rig::tank(&["goto A 9000,9500 speed 15"]);
    rig.run(320.0);
    let cruising: Vec<_> = rig
        .states()
        .into_iter()
        .filter(|(time, _)| *time > 20.0)
        .collect();
    assert_eq!(cruising.len(), 60);
    assert!(
        cruising
            .windows(2)
            .all(|pair| (pair[1].0 - pair[0].0 - 5.0).abs() < 1e-9)
    );
    assert!(
        cruising
            .iter()
            .all(|(_, state)| state.kinematics.algorithm == Algorithm::FPW)
    );
}

#[test]
fn heartbeats_are_spread_even_after_a_pause() {
    let mut rig = Rig::new(&format!(
        "{EQUATOR}[[crowd]]\nprefix = \"T\"\ntype = \"t72\"\ncount = 1000\n"
    ));
    for command in ["resume", "pause"] {
        rig.ask(command);
        rig.run(5.2);
        rig.datagrams.clear();
        for _ in 0..50 {
            rig.run(0.1);
            assert!(
                (5..=35).contains(&rig.datagrams.len()),
                "{}",
                rig.datagrams.len()
            );
            rig.datagrams.clear();
        }
    }
}

#[test]
fn a_paused_entity_is_frozen_and_still_and_keeps_its_heartbeat() {
    let mut rig = Rig::tank(&["speed A 10", "turn A left 5"]);
    rig.run(10.0);
    rig.ask("pause");
    rig.datagrams.clear();
    rig.run(20.0);
    let states = rig.states();
    assert!(states.len() >= 4 && states[0].0 <= 10.1);
    for (_, state) in states {
        assert!(state.appearance.has(Appearance::FROZEN));
        assert_eq!(
            (state.kinematics.velocity_mps, state.kinematics.rates_radps),
            ([0.0; 3], [0.0; 3])
        );
    }
}

#[test]
fn a_pivot_and_a_slew_are_published_with_their_rates() {
    let mut rig = Rig::tank(&["turn A right 20", "turret A 90", "gun A 10"]);
    rig.run(8.0);
    let states = rig.states();
    let (first, last) = (states[0].1, states.last().unwrap().1);
    let part = |state: EntityState, kind| {
        Articulation::find(state.parameters, kind)
            .unwrap()
            .to_degrees()
    };
    assert!((first.kinematics.rates_radps[2].to_degrees() - 20.0).abs() < 1e-4);
    assert!((part(first, 4096 + 12) - 40.0).abs() < 1e-4);
    assert!(
        (part(last, 4096 + 11) - 90.0).abs() < 1e-4 && (part(last, 4416 + 13) - 10.0).abs() < 1e-4
    );
    assert_eq!(part(last, 4096 + 12), 0.0);
}

#[test]
fn removal_and_a_reset_deactivate_only_what_vanishes() {
    let mut rig = Rig::new(&format!(
        "{EQUATOR}[[entity]]\nname = \"A\"\ntype = \"t72\"\nat = \"9,9\"\n"
    ));
    rig.tell(&[
        "create B t72 50,50",
        "create C t72 90,90",
        "remove B",
        "reset",
    ]);
    rig.run(1.0);
    let gone = rig
        .states()
        .into_iter()
        .filter(|(_, state)| state.appearance.has(Appearance::DEACTIVATED));
    assert_eq!(
        gone.map(|(_, state)| state.marking.to_string())
            .collect::<Vec<_>>(),
        ["B", "C"]
    );
}

#[test]
fn every_protocol_bundled_or_not_is_tracked_by_another_node() {
    for (protocol, bundle) in [
        (Protocol::Dis7, true),
        (Protocol::Dis6, false),
        (Protocol::Simnet, true),
    ] {
        let mut settings = cgf_sim::Settings::default();
        (settings.link.protocol, settings.link.bundle) = (protocol, bundle);
        settings.height_offset_m = 47.0;
        let crowd = crowd("T", 200, r#"["500,500", "5500,5500"]"#);
        let mut sender = Rig::with(&format!("{HILLS}{crowd}"), settings.clone());
        settings.link.application = 7;
        let mut receiver = Rig::with(HILLS, settings);
        for _ in 0..3_000 {
            sender.run(0.01);
            receiver.run(0.01);
            for (_, datagram) in sender.datagrams.drain(..) {
                assert!(datagram.len() <= if bundle { 1_400 } else { 192 });
                receiver.hear_bytes(&datagram);
            }
        }
        assert_eq!(
            receiver.simulation.status().pdus_in,
            sender.simulation.status().pdus_out
        );
        for truth in sender.ask("list").as_array().unwrap() {
            let fields = ["x", "y", "alt"].map(|field| (field, truth[field].as_f64().unwrap()));
            receiver.expect(truth["name"].as_str().unwrap(), &fields, 2.0);
            assert!((fields[2].1 - truth["z"].as_f64().unwrap()).abs() > 1.0);
        }
    }
}

#[test]
fn an_aircraft_that_lifts_off_is_seen_to_climb() {
    let mut rig = Rig::with(EQUATOR, sampling(0.1));
    rig.tell(&["create H ah64 5000,5000", "damage H mobility"]);
    // The repair falls on each phase of the update period in turn.
    for _ in 0..10 {
        rig.run(60.01);
        rig.tell(&["repair H"]);
        rig.run(5.0);
        rig.tell(&["damage H mobility"]);
    }
    let (error_m, _) = worst_errors(&rig);
    assert!(error_m < 3.0, "{error_m} m");
}

/// The PDUs of 50 wanderers in a minute, after a command and at a stage of overload.
fn wanderers_pdus(command: &str, stage: u8) -> Vec<(f64, String)> {
    let crowd = crowd("T", 50, r#"["500,500", "5500,5500"]"#);
    let mut rig = Rig::new(&format!("{HILLS}{crowd}"));
    rig.ask(command);
    rig.simulation.handle_relief(Relief::Shed(stage));
    rig.run(6.0);
    rig.datagrams.clear();
    rig.run(60.0);
    let states = rig.states().into_iter();
    states
        .map(|(time_s, state)| (time_s, state.marking.to_string()))
        .collect()
}

#[test]
fn each_stage_of_overload_publishes_less() {
    let shortest_gap_s = |stage| {
        let mut latest = HashMap::new();
        let pdus = wanderers_pdus("set update.position_threshold 0.05", stage).into_iter();
        let gaps = pdus.filter_map(|(time_s, name)| Some(time_s - latest.insert(name, time_s)?));
        gaps.fold(f64::MAX, f64::min)
    };
    let gaps_s = [0, 1, 2].map(shortest_gap_s);
    assert!(
        gaps_s[0] < 0.2 && (0.999..2.0).contains(&gaps_s[1]) && gaps_s[2] > 4.999,
        "{gaps_s:?}"
    );
}

#[test]
fn a_tighter_threshold_publishes_more() {
    let count = |command| wanderers_pdus(command, 0).len();
    let usual = count("status");
    assert!(count("set update.position_threshold 0.05") > usual * 3 / 2);
    assert!(count("set update.orientation_threshold 0.2") > usual * 3 / 2);
}
