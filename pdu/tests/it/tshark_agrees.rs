//! What we send, as Wireshark reads it.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::harness::{encoded, header, samples};

/// A pcap file of raw IP, with each PDU in a datagram to port 3000.
fn capture(pdus: &[Vec<u8>]) -> Vec<u8> {
    let mut file = [0xA1B2_C3D4, 0x0002_0004, 0, 0, 65_535, 101]
        .map(u32::to_be_bytes)
        .concat();
    for pdu in pdus {
        let length = pdu.len() as u32 + 28;
        let ip = [
            0x4500_0000 | length,
            0,
            0x4011_0000,
            0x7F00_0001,
            0x7F00_0001,
        ];
        let udp = [3000 << 16 | 3000, (length - 20) << 16];
        let words = [0, 0, length, length].into_iter().chain(ip).chain(udp);
        file.extend(words.flat_map(u32::to_be_bytes).chain(pdu.iter().copied()));
    }
    file
}

/// The DIS fields of each PDU, in order, as `name=value`.
pub fn dissect(pdus: &[Vec<u8>]) -> Vec<Vec<String>> {
    let mut tshark = Command::new("tshark")
        .args(["-r", "-", "-T", "pdml"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("tshark is installed");
    tshark
        .stdin
        .take()
        .unwrap()
        .write_all(&capture(pdus))
        .unwrap();
    let text = String::from_utf8(tshark.wait_with_output().unwrap().stdout).unwrap();
    assert!(!text.contains("_ws.malformed"), "{text}");
    let field = |line: &str| {
        let name = line.split_once("<field name=\"dis.")?.1.split('"').next()?;
        Some(format!(
            "{name}={}",
            line.split_once(" show=\"")?.1.split('"').next()?
        ))
    };
    text.split("<packet>")
        .skip(1)
        .map(|packet| packet.lines().filter_map(field).collect())
        .collect()
}

/// The values of a PDU's fields, without padding, or the second readings that `tshark` adds.
pub fn values(fields: &[String]) -> String {
    let extra = [
        "padding",
        "status",
        "landform",
        "other_parameters",
        "_value_as_",
        "pdu_length",
    ];
    let pairs = fields.iter().filter_map(|field| field.split_once('='));
    let kept = pairs.filter(|(name, _)| !extra.iter().any(|word| name.contains(word)));
    kept.map(|(_, value)| value.trim_end_matches(".000000000"))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The type, family and body of each sample, in the order of the standard's tables.
fn expected() -> [(u8, u8, String); 15] {
    let (ids, event) = ("11 12 13 21 22 23", "41 42 43");
    let (position, velocity) = ("4025000.25 819000.5 4863000.75", "1.5 -2.5 3.5");
    let motion = format!("{velocity} {position} 1.25 -0.5 2.75 0x00600010");
    let (shot, shell) = (
        format!("{ids} 31 32 33 {event}"),
        "2 2 225 2 13 2 0 1000 1100 3 60",
    );
    let (types, parts) = (
        "1 1 222 1 2 1 0 1 1 225 1 1 2 0",
        "0 9 0 4107 0.5 0 0 1 4429 0.125",
    );
    let (reckoning, offset) = ("4 0.25 0.5 0.75 0.0625 0.125 0.375", "4.5 5.5 6.5");
    let hello = "240000 40 68:65:6c:6c:6f";
    let datums = format!("1 1 11000 00:00:00:63 {hello}");
    [
        (
            1,
            1,
            format!("11 12 13 2 2 {types} {motion} {reckoning} 1 Red 7 0 {parts}"),
        ),
        (
            2,
            2,
            format!("{shot} 55 {position} {shell} {velocity} 1500"),
        ),
        (
            3,
            2,
            format!("{shot} {velocity} {position} {shell} {offset} 3 2 {parts}"),
        ),
        (4, 1, format!("{ids} {event} 1 {velocity} 41000 {offset}")),
        (11, 5, format!("{ids} 77")),
        (12, 5, format!("{ids} 77")),
        (13, 5, format!("{ids} 1728000900 43650 77")),
        (14, 5, format!("{ids} 1728000900 1 6 77")),
        (15, 5, format!("{ids} 4 1 77")),
        (18, 5, format!("{ids} 77 268435456 1 1 11000 240000")),
        (19, 5, format!("{ids} 77 {datums}")),
        (20, 5, format!("{ids} 77 {datums}")),
        (21, 5, format!("{ids} 2 {datums}")),
        (22, 5, format!("{ids} 0 1 {hello}")),
        (67, 1, format!("11 12 13 2 {motion} {parts}")),
    ]
}

#[test]
#[ignore = "needs tshark"]
fn every_field_of_every_type_in_both_versions() {
    for version in [6, 7] {
        let pdus: Vec<_> = samples()
            .iter()
            .map(|pdu| encoded(pdu, header(version)))
            .collect();
        let dissected = dissect(&pdus);
        assert_eq!(dissected.len(), pdus.len());
        for ((fields, pdu), (pdu_type, family, body)) in dissected.iter().zip(&pdus).zip(expected())
        {
            assert_eq!(
                values(fields),
                format!("{version} 5 {pdu_type} {family} 1800 {body}")
            );
            assert!(
                fields.contains(&format!("pdu_length={}", pdu.len())),
                "{fields:?}"
            );
        }
        for bits in [
            "damage=2",
            "frozen_status=1",
            "power_plant_status=1",
            "state=0",
        ] {
            assert!(
                dissected[0].contains(&format!("appearance.landform.{bits}")),
                "{bits}"
            );
        }
    }
}
