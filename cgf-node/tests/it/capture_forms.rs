//! Captures as people have them.

use std::io::Write;
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cgf_pdu::{Comment, Data, Datums, Pdu};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;

use crate::harness::{Finished, Folder, data};
use crate::wire::*;

fn summary(file: &[u8]) -> Finished {
    let folder = Folder::new();
    folder.write("in", file);
    folder.run(&["inspect", "in", "--summary", "--json"])
}

/// Datagrams, PDUs, malformed and entities.
fn counts(summary: Finished) -> [u64; 4] {
    let totals = summary.json();
    ["datagrams", "pdus", "malformed", "entities"].map(|key| totals[key].as_u64().unwrap())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn ipv6(next: u8, payload: &[u8]) -> Vec<u8> {
    let address = [&[0xFD][..], &[0; 14], &[1]].concat();
    [
        &[0x60, 0, 0, 0][..],
        &(payload.len() as u16).to_be_bytes(),
        &[next, 64],
        &address,
        &address,
        payload,
    ]
    .concat()
}

/// A pcapng file in either byte order, with times in nanoseconds.
fn pcapng(word: fn(u32) -> [u8; 4], frame: &[u8]) -> Vec<u8> {
    let halves = |first: u32, second: u32| {
        if word(1)[0] == 1 {
            second << 16 | first
        } else {
            first << 16 | second
        }
    };
    let block = |kind: u32, words: &[u32], bytes: &[u8]| {
        let mut body: Vec<u8> = words
            .iter()
            .flat_map(|&value| word(value))
            .chain(bytes.iter().copied())
            .collect();
        body.resize(body.len().next_multiple_of(4), 0);
        let length = word(body.len() as u32 + 12);
        [&word(kind)[..], &length, &body, &length].concat()
    };
    let length = frame.len() as u32;
    [
        block(
            0x0A0D_0D0A,
            &[0x1A2B_3C4D, halves(1, 0), u32::MAX, u32::MAX],
            &[],
        ),
        block(
            1,
            &[halves(1, 0), 0, halves(9, 1)],
            &[9, 0, 0, 0, 0, 0, 0, 0],
        ),
        block(0x7777, &[1, 2], &[]),
        block(6, &[0, 0, 2_500_000_000, length, length], frame),
    ]
    .concat()
}

#[test]
fn every_form_gives_the_same_pdu() {
    let pdu = state_at(0.0, tank(1, 0.0));
    let (v4, v6) = (ipv4(17, 0, 0, &udp(3000, &pdu)), ipv6(17, &udp(3000, &pdu)));
    let one = |link, header: &[u8], packet: &[u8]| pcap(link, [(2.5, [header, packet].concat())]);
    let frame = ethernet(0x0800, &v4);
    let length = frame.len() as u32;
    let little_nano = [
        0xA1B2_3C4D,
        0x0004_0002,
        0,
        0,
        65_535,
        1,
        2,
        500_000_000,
        length,
        length,
    ]
    .map(u32::to_le_bytes);
    let time = 2_500_000_000_u64.to_be_bytes();
    let decimal = |bytes: &[u8]| {
        format!(
            "{:?}",
            bytes.iter().map(|&byte| byte as i8).collect::<Vec<_>>()
        )
    };
    let forms = [
        ("Ethernet", one(1, &[], &frame)),
        ("with a checksum", one(0x4400_0001, &frame, &[1, 2, 3, 4])),
        (
            "little-endian nanoseconds",
            [little_nano.as_flattened(), &frame].concat(),
        ),
        ("pcapng big", pcapng(u32::to_be_bytes, &frame)),
        ("pcapng little", pcapng(u32::to_le_bytes, &frame)),
        (
            "two VLAN tags",
            one(1, &ethernet(0x88A8, &[0, 5, 0x81, 0, 0, 6, 8, 0]), &v4),
        ),
        (
            "cooked",
            one(113, &[0, 0, 0, 1, 0, 6, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0], &v4),
        ),
        (
            "cooked 2",
            one(276, &[&[0x86, 0xDD][..], &[0; 18]].concat(), &v6),
        ),
        ("BSD loopback", one(0, &[30, 0, 0, 0], &v6)),
        ("OpenBSD loopback", one(108, &[0, 0, 0, 2], &v4)),
        ("raw IP", one(101, &[], &v4)),
        (
            "IPv6 options",
            one(
                229,
                &[],
                &ipv6(
                    0,
                    &[&[17, 0, 1, 4, 0, 0, 0, 0][..], &udp(3000, &pdu)].concat(),
                ),
            ),
        ),
        ("gzip", gzip(&one(1, &[], &frame))),
        (
            "Base64",
            format!(
                "# Start\r\n{},{}\r\n# Finish",
                STANDARD.encode(time),
                STANDARD.encode(&pdu)
            )
            .into_bytes(),
        ),
        (
            "decimal",
            format!(
                "\u{FEFF}\n{},{} # Entity State\n\n",
                decimal(&time),
                decimal(&pdu)
            )
            .into_bytes(),
        ),
    ];
    let folder = Folder::new();
    for (name, file) in forms {
        folder.write("in", file);
        let listed = json_lines(&folder.run(&["inspect", "in", "--json"]).ok());
        let brief: Vec<_> = listed
            .iter()
            .map(|pdu| (pdu["time"].as_f64(), pdu["marking"].as_str()))
            .collect();
        assert_eq!(brief, [(Some(2.5), Some("W1"))], "{name}");
    }
}

#[test]
fn a_raw_file_of_any_length_is_read() {
    let pdu = state_at(0.0, tank(1, 0.0));
    assert_eq!(counts(summary(&pdu)), [1, 1, 0, 1]);
    assert_eq!(counts(summary(&pdu.repeat(1000)))[1..], [1000, 0, 1]);
    let no_length = [&pdu[..8], &[0, 0], &pdu[10..]].concat();
    assert_eq!(counts(summary(&no_length.repeat(1000)))[1..], [1000, 0, 1]);
}

#[test]
fn json_holds_no_control_character() {
    let (folder, mut storage, text) = (Folder::new(), Vec::new(), "a\u{9b}2J\u{7f}");
    let datums = Datums::build(&[], &[(1, text.as_bytes())], &mut storage).unwrap();
    let comment = Comment {
        datums,
        ..Comment::default()
    };
    folder.write("in", encode(header(0.0), Pdu::Comment(comment)));
    let line = folder.run(&words("inspect in --json")).ok();
    assert!(line.contains(r"a\u009b2J\u007f"), "{line}");
}

#[test]
fn fragments_are_joined_in_any_order() {
    let mut storage = Vec::new();
    let datums = Datums::build(&[], &[(1, &[7; 14_016])], &mut storage).unwrap();
    let segment = udp(
        3000,
        &encode(
            header(0.0),
            Pdu::Data(Data {
                datums,
                ..Data::default()
            }),
        ),
    );
    assert_eq!(segment.len(), 8 + 14_064);
    let pieces = || {
        segment
            .chunks(1480)
            .enumerate()
            .map(|(index, bytes)| (index as u16 * 185, u16::from(index < 9), bytes))
    };
    let v4 = |id| pieces().map(move |(units, more, bytes)| ipv4(17, id, more << 13 | units, bytes));
    let v6 = pieces().map(|(units, more, bytes)| {
        ipv6(
            44,
            &[
                &[17, 0][..],
                &(units << 3 | more).to_be_bytes(),
                &[0, 0, 0, 1],
                bytes,
            ]
            .concat(),
        )
    });
    let packets = v4(1).rev().chain(v4(2).skip(1)).chain(v6);
    let result = summary(&pcap(101, packets.map(|packet| (0.0, packet))));
    assert!(
        result
            .stderr
            .contains("1 UDP datagrams lack some of their IP fragments"),
        "{result:?}"
    );
    assert_eq!(counts(result), [2, 2, 0, 0]);
}

#[test]
fn dis_on_another_port_is_found_among_other_traffic() {
    let pdu = state_at(0.0, tank(1, 0.0));
    // A DNS query whose id and flags read as version 7, type 1.
    let query = [&[7, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0][..], &[0; 140]].concat();
    let datagram = |port, payload: &[u8]| ethernet(0x0800, &ipv4(17, 0, 0, &udp(port, payload)));
    let frames = [
        ethernet(0x0806, &[0; 28]),
        ethernet(0x0800, &ipv4(6, 0, 0, &udp(3000, &pdu))),
        datagram(53, &query),
        datagram(5000, b"!hello, this is not SIMNET"),
        datagram(62_040, &pdu),
        datagram(62_040, &pdu[..100]),
    ];
    assert_eq!(
        counts(summary(&pcap(1, frames.map(|frame| (0.0, frame))))),
        [2, 1, 1, 1]
    );
}

#[test]
fn simnet_frames_are_read_in_both_wrappings() {
    let deactivate = [
        0x21, 2, 1, 1, 0, 7, 0, 8, 2, 3, 1, 0, 0, 0, 0, 0, 0, 7, 0, 8, 0, 9, 0, 0,
    ];
    let snap = [
        &[0xAA, 0xAA, 3, 8, 0, 8, 0x52, 8][..],
        &deactivate,
        &[0xEE; 14],
    ]
    .concat();
    let frames = [
        ethernet(0x5208, &[&deactivate[..], &[0; 22]].concat()),
        ethernet(32, &snap),
    ];
    assert_eq!(
        counts(summary(&pcap(1, frames.map(|frame| (0.0, frame))))),
        [2, 2, 0, 1]
    );
}

#[test]
fn what_is_whole_is_used_with_a_warning() {
    let bundle = [state_at(0.0, tank(1, 0.0)), state_at(0.0, tank(2, 0.0))].concat();
    let packet = ipv4(17, 0, 0, &udp(3000, &bundle));
    let snapped = summary(&pcap(
        101,
        [200, 96].map(|snap| (0.0, packet[..snap].to_vec())),
    ));
    assert!(
        snapped.stderr.contains("snap length cut 2 datagrams"),
        "{snapped:?}"
    );
    assert_eq!(counts(snapped), [1, 1, 0, 1]);

    let file = convoy(1, 3);
    let packed = gzip(&file);
    for (cut, whole) in [
        (&file[..file.len() - 10], 2),
        (&packed[..packed.len() - 4], 3),
    ] {
        let result = summary(cut);
        assert!(result.stderr.contains("is cut off"), "{result:?}");
        assert_eq!(counts(result), [whole, whole, 0, 1]);
    }
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let mut oversized = convoy(100, 200);
    oversized[32..36].copy_from_slice(&[0x7F; 4]);
    for (file, phrase) in [
        (&b""[..], "it is empty"),
        (b"\x89PNG\r\n\x1a\n", "not pcap, pcapng"),
        (b"\x28\xB5\x2F\xFD....", "not with gzip"),
        (&convoy(1, 1)[..10], "header is cut"),
        (
            b"# Start\n[0,0,0,0,0,0,0,0],[7,1,300]\n",
            "line 2 is not a record of an Open-DIS log: value 11",
        ),
        (b"# Start\rAAAA,AAAA\r", "CR alone"),
        (&oversized, "record 1 is damaged"),
    ] {
        summary(file).fails(1, &["cannot read in", phrase]);
    }
    let radio = summary(&pcap(105, [(0.0, vec![0; 50])]));
    assert!(
        radio.stderr.contains("IEEE802_11") && radio.stderr.contains("none of its 1 records"),
        "{radio:?}"
    );
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let frame = ethernet(
        0x0800,
        &ipv4(17, 0, 0, &udp(3000, &state_at(0.0, tank(1, 0.0)))),
    );
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(3));
    for original in [convoy(2, 1), pcapng(u32::to_le_bytes, &frame)] {
        for round in 0..100 {
            let mut file = original.clone();
            for _ in 0..3 {
                file[random.usize(4..original.len().min(240))] =
                    [random.u8(..), 0, 0xFF][random.usize(..3)];
            }
            folder.write("in", file);
            let status = folder.command(&["inspect", "in"]).output().unwrap().status;
            assert!(
                matches!(status.code(), Some(0 | 1)),
                "round {round}: {status}"
            );
        }
    }
}

#[test]
#[ignore = "needs the third-party data in CGF_TEST_DATA"]
fn real_captures_have_their_known_counts() {
    for (name, expected) in [
        ("battle-v5.pcap", [759, 759, 0, 22]),
        ("vrforces-block-v7.pcap", [320, 531, 0, 1]),
        ("vrforces-turn-v7.pcap", [197, 315, 1, 1]),
        ("mixr-v6-cooked.pcapng", [217, 217, 0, 12]),
        ("logs/vrforces-turn-base64.dislog", [197, 315, 1, 1]),
        ("logs/vrforces-straight-plain.dislog", [174, 300, 0, 1]),
    ] {
        let file = std::fs::read(data(&format!("captures/{name}"))).unwrap();
        assert_eq!(counts(summary(&file)), expected, "{name}");
    }
    for entry in std::fs::read_dir(data("pdus")).unwrap() {
        assert_eq!(
            counts(summary(&std::fs::read(entry.unwrap().path()).unwrap()))[..2],
            [1, 1]
        );
    }
}

#[test]
#[ignore = "needs editcap, which comes with tshark"]
fn what_wireshark_saves_is_read() {
    let folder = Folder::new();
    folder.write("in", convoy(2, 5));
    let listing =
        |name| -> Vec<Value> { json_lines(&folder.run(&["inspect", name, "--json"]).ok()) };
    for format in ["pcapng", "nsecpcap", "pcap"] {
        let saved = Command::new("editcap")
            .args(["-F", format])
            .args([folder.path("in"), folder.path("out")])
            .status();
        assert!(saved.expect("editcap is installed").success());
        assert_eq!(listing("out"), listing("in"), "{format}");
    }
}
