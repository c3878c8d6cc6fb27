//! Datagrams from other simulators.

use std::fs;
use std::path::PathBuf;

use cgf_pdu::{Frames, Pdu};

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
