//! Somebody who sees nothing is told the likely cause.

use cgf_pdu::{EntityId, Pdu};
use cgf_sim::LinkReport;
use serde_json::json;

use crate::harness::{EARTH_M, EQUATOR, Rig, encode, remote};

/// The advice under a code, if there is any.
fn advice(rig: &mut Rig, code: &str) -> Option<String> {
    let doctor = rig.ask("doctor");
    let finding = doctor["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|f| f["code"] == code)?;
    Some(finding["advice"].as_str().unwrap().to_owned())
}

#[test]
fn a_healthy_node_has_no_findings() {
    let mut rig = Rig::tank(&[]);
    rig.hear(1.0, Pdu::EntityState(remote(100.0, 0.0)));
    assert_eq!(rig.ask("doctor")["findings"], json!([]));
}

#[test]
fn trouble_on_our_side_is_named() {
    let mut rig = Rig::new(EQUATOR);
    let mut report = LinkReport::default();
    (report.loopback, report.send_errors, report.overflows) = (true, 3, 5);
    report.last_send_error = Some("Network is unreachable".into());
    rig.simulation.handle_link_report(report);
    rig.ask("pause");
    for (code, phrase) in [
        ("loopback", "network.interface"),
        ("send_errors", "unreachable"),
        ("overflows", "5 datagrams"),
        ("silence", "network.port"),
        ("no_entities", "no entities"),
        ("paused", "resume"),
    ] {
        assert!(advice(&mut rig, code).unwrap().contains(phrase), "{code}");
    }
}

#[test]
fn trouble_on_their_side_is_named() {
    let edited = |place: usize, value| {
        let mut datagram = encode(1.0, Pdu::EntityState(remote(0.0, 0.0)));
        datagram[place] = value;
        datagram
    };
    let at = |position_m| {
        let mut state = remote(0.0, 0.0);
        state.kinematics.position_m = position_m;
        encode(1.0, Pdu::EntityState(state))
    };
    let mut clash = remote(0.0, 0.0);
    clash.id = EntityId::new(1, 1990, 9);
    for (datagram, code, phrase) in [
        (edited(1, 4), "other_exercise", "exercise 4"),
        (edited(0, 6), "other_version", "dis6"),
        (edited(0, 99), "malformed", "version 99"),
        (at([36.0, -123.0, 5.0]), "implausible", "degrees"),
        (at([0.0, EARTH_M, 0.0]), "far_away", "90"),
        (
            at([EARTH_M + 47.3, 0.0, 0.0]),
            "height",
            "terrain.height_offset 47.3",
        ),
        (
            encode(1.0, Pdu::EntityState(clash)),
            "same_application",
            "network.application",
        ),
    ] {
        let mut rig = Rig::new(EQUATOR);
        rig.hear_bytes(&datagram);
        let advice = advice(&mut rig, code).expect(code);
        assert!(advice.contains(phrase), "{advice}");
    }
}

#[test]
fn peers_gives_each_senders_rate_clock_and_faults() {
    let mut rig = Rig::new(EQUATOR);
    for _ in 0..200 {
        rig.run(0.1);
        rig.hear(rig.now_s() + 30.0, Pdu::EntityState(remote(0.0, 0.0)));
    }
    rig.hear_bytes(b"junk");
    let peer = rig.ask("peers")[0].take();
    assert!((peer["rate"].as_f64().unwrap() - 10.0).abs() < 0.2);
    let fields = [
        "address",
        "version",
        "exercise",
        "clock_offset",
        "applications",
        "faults",
    ];
    let expected = json!(["127.0.0.2:3000", 7, 1, 30.0, ["2:3"], {"malformed": 1}]);
    assert_eq!(json!(fields.map(|field| &peer[field])), expected);
}
