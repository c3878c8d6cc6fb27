//! Start and Stop from other nodes, and to them.

use std::time::Duration;

use cgf_pdu::{Acknowledge, ClockTime, EntityId, Pdu, StartResume, StopFreeze};
use serde_json::json;

use crate::harness::{EQUATOR, Rig};

const MANAGER: EntityId = EntityId::new(9, 9, 0);

fn stop(receiver: EntityId, real_time: ClockTime) -> Pdu<'static> {
    Pdu::StopFreeze(StopFreeze {
        originator: MANAGER,
        receiver,
        real_time,
        request: 41,
        ..StopFreeze::default()
    })
}

/// The flag and the response of each Acknowledge.
fn answers(rig: &Rig) -> Vec<(u16, u16)> {
    let answers = rig.pdus().filter_map(|(_, pdu)| match pdu {
        Pdu::Acknowledge(answer) if (answer.receiver, answer.request) == (MANAGER, 41) => {
            Some((answer.acknowledged, answer.response))
        }
        _ => None,
    });
    answers.collect()
}

#[test]
fn stop_and_start_are_obeyed_at_the_time_that_they_name() {
    const EPOCH_S: i64 = 1_800_000_000;
    let mut rig = Rig::new(EQUATOR);
    rig.simulation
        .set_epoch(Duration::from_secs(EPOCH_S as u64));
    rig.hear(
        0.5,
        stop(
            EntityId::ALL,
            ClockTime::from_unix_micros((EPOCH_S + 4) * 1_000_000, true),
        ),
    );
    rig.run(10.0);
    assert!((rig.simulation.status().time - 4.0).abs() < 1e-5);
    // With no hour, the time is on the clock of the sender's timestamps.
    let start = StartResume {
        originator: MANAGER,
        receiver: EntityId::new(1, 1990, 0xFFFF),
        real_time: ClockTime::from_unix_micros(503_000_000, false),
        request: 41,
        ..StartResume::default()
    };
    rig.hear(500.0, Pdu::StartResume(start));
    rig.run(10.0);
    assert!((rig.simulation.status().time - 11.0).abs() < 1e-5);
    assert_eq!(answers(&rig), [(4, 1), (3, 1)]);
}

#[test]
fn a_stop_for_another_node_is_ignored_and_obeying_can_be_switched_off() {
    let mut rig = Rig::new(EQUATOR);
    rig.hear(1.0, stop(EntityId::new(1, 7, 0), ClockTime::default()));
    rig.ask("set network.obey false");
    rig.hear(1.0, stop(EntityId::ALL, ClockTime::default()));
    assert!(!rig.simulation.status().paused);
    assert_eq!(
        answers(&rig),
        [(Acknowledge::STOP_FREEZE, Acknowledge::UNABLE)]
    );
}

#[test]
fn exercise_freeze_pauses_both_nodes_and_lists_who_answered() {
    let mut settings = cgf_sim::Settings::default();
    settings.link.application = 7;
    let (mut ours, mut theirs) = (Rig::new(EQUATOR), Rig::with(EQUATOR, settings));
    for (command, paused) in [("exercise freeze", true), ("exercise start", false)] {
        let ticket = ours.send(command);
        theirs.hear_bytes(&ours.datagrams.pop().unwrap().1);
        ours.hear_bytes(&theirs.datagrams.pop().unwrap().1);
        ours.run(1.0);
        assert_eq!(
            ours.reply(ticket).unwrap().unwrap(),
            json!({"acknowledged": ["1:7"], "unable": []})
        );
        assert_eq!(
            [&ours, &theirs].map(|rig| rig.simulation.status().paused),
            [paused; 2]
        );
    }
}
