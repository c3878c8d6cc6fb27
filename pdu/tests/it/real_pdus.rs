//! Datagrams from other simulators.

use std::fs;
use std::path::PathBuf;

use cgf_pdu::{Body, Frames, Pdu, RadioState};

use crate::harness::{encoded, read};

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var("CGF_TEST_DATA").expect("CGF_TEST_DATA names the test data"))
        .join(name)
}

#[test]
#[ignore = "needs the third-party data in CGF_TEST_DATA"]
fn every_single_pdu_reencodes_to_the_same_bytes() {
    let mut decoded = 0;
    for entry in fs::read_dir(data("pdus")).unwrap() {
        let path = entry.unwrap().path();
        let bytes = fs::read(&path).unwrap();
        let frame = Frames::new(&bytes).next().unwrap().unwrap();
        let pdu = frame.decode().unwrap();
        assert_eq!(
            encoded(&pdu, frame.header),
            frame.bytes,
            "{}",
            path.display()
        );
        decoded += usize::from(!matches!(pdu, Pdu::Other(_)));
    }
    assert_eq!(decoded, 13);
}

#[test]
#[ignore = "needs the third-party data in CGF_TEST_DATA"]
fn variable_datums_are_measured_in_bits() {
    let bytes = fs::read(data("pdus/SetDataPdu-multi-variable-datums.raw")).unwrap();
    let [Ok(Pdu::SetData(data))] = read(&bytes)[..] else {
        panic!("not one Set Data")
    };
    let values: Vec<_> = data.datums.variable().map(|datum| datum.value).collect();
    assert_eq!(values, [b"versionNumber"; 3]);
}

/// The body of the first PDU in a file.
fn body(name: &str) -> Body<'static> {
    let bytes = fs::read(data("pdus").join(name)).unwrap().leak();
    read(bytes)[0].unwrap().body().unwrap()
}

#[test]
#[ignore = "needs the third-party data in CGF_TEST_DATA"]
fn radios_and_aggregates_reencode_from_their_fields() {
    let mut count = 0;
    for entry in fs::read_dir(data("pdus")).unwrap() {
        let path = entry.unwrap().path();
        let bytes = fs::read(&path).unwrap();
        let frame = Frames::new(&bytes).next().unwrap().unwrap();
        if [25, 26, 27, 33].contains(&frame.pdu_type.0) {
            let mut again = Vec::new();
            let body = frame.decode().unwrap().body().unwrap();
            body.encode(frame.header, &mut again);
            assert_eq!(again, frame.bytes, "{}", path.display());
            count += 1;
        }
    }
    assert_eq!(count, 16);
}

#[test]
#[ignore = "needs the third-party data in CGF_TEST_DATA"]
fn real_radios_have_their_known_values() {
    let Body::Signal(voice) = body("SignalPdu.raw") else {
        panic!("not a Signal")
    };
    assert_eq!(
        (
            voice.class(),
            voice.encoding,
            voice.samples,
            voice.sample_rate,
            voice.data.len()
        ),
        ("audio", 4, 512, 22_050, 1024)
    );
    let Body::Signal(text) = body("dis7_SignalPdu.raw") else {
        panic!("not a Signal")
    };
    assert_eq!((text.class(), text.data), ("binary", &b"Success!"[..]));
    let Body::Transmitter(plain) = body("TransmitterPdu.raw") else {
        panic!("not a Transmitter")
    };
    assert_eq!(
        (
            plain.state,
            plain.frequency_hz,
            plain.bandwidth_hz,
            plain.power_dbm
        ),
        (RadioState::ACTIVE, 10_000_000_000, 20_000.0, 35.0)
    );
    let Body::Transmitter(full) = body("dis7_TransmitterPdu_VariableTransmitterParameters.raw")
    else {
        panic!("not a Transmitter")
    };
    let parts = [full.modulation_parameters, full.pattern, full.records.1];
    assert_eq!((full.records.0, parts.map(<[u8]>::len)), (3, [8, 40, 56]));
    let Body::Receiver(receiver) = body("dis7_ReceiverPdu.raw") else {
        panic!("not a Receiver")
    };
    assert_eq!((receiver.state_word(), receiver.power_dbm), ("on", 55.0));
}

#[test]
#[ignore = "needs the third-party data in CGF_TEST_DATA"]
fn real_aggregates_are_read_although_two_have_wrong_lengths() {
    for (file, name, formation, numbers) in [
        (
            "AggregateStatePduVrForces.raw",
            "FW 1",
            "line",
            &[7, 12, 17][..],
        ),
        (
            "AggregateStatePduJCATS.raw",
            "535",
            "wedge",
            &[536, 552, 606, 660],
        ),
        (
            "dis7_AggregateStatePdu.raw",
            "Demo-Aggregate",
            "line",
            &[1, 3, 1, 3],
        ),
    ] {
        let Body::AggregateState(unit) = body(file) else {
            panic!("{file} is no aggregate")
        };
        assert_eq!(
            (&*unit.marking.text(), unit.formation_word()),
            (name, formation)
        );
        assert_eq!(
            Vec::from_iter(
                unit.entities
                    .iter()
                    .chain(unit.aggregates.iter())
                    .map(|id| id.entity)
            ),
            numbers
        );
        assert_eq!(unit.kinematics().check(), Ok(()));
    }
}
