//! What real senders put in a datagram.

use cgf_pdu::{Frames, Malformed, Pdu, PduType};

use crate::harness::{encoded, header, read, sample, samples};

fn bytes_of(pdu_type: PduType) -> Vec<u8> {
    encoded(&sample(pdu_type), header(7))
}

fn with_length(mut pdu: Vec<u8>, length: u16) -> Vec<u8> {
    pdu[8..10].copy_from_slice(&length.to_be_bytes());
    pdu
}

#[test]
fn each_type_has_its_standard_size() {
    let sizes: Vec<_> = samples()
        .iter()
        .map(|pdu| encoded(pdu, header(7)).len())
        .collect();
    assert_eq!(
        sizes,
        [
            176, 96, 136, 60, 28, 28, 44, 40, 32, 48, 64, 64, 64, 48, 104
        ]
    );
}

#[test]
fn a_bundle_is_read_whether_or_not_it_is_padded() {
    let expected: Vec<_> = samples().into_iter().map(Ok).collect();
    for (alignment, filler, trailer) in [(1, 0, 0), (8, 0, 0), (8, 0xFF, 0), (1, 0, 3), (8, 0, 40)]
    {
        let mut datagram = Vec::new();
        for pdu in samples() {
            pdu.encode(header(7), &mut datagram);
            datagram.resize(datagram.len().next_multiple_of(alignment), filler);
        }
        datagram.resize(datagram.len() + trailer, 0);
        assert_eq!(read(&datagram), expected, "{alignment} {filler} {trailer}");
    }
}

#[test]
fn length_zero_on_a_whole_pdu_is_read_and_flagged() {
    for pdu_type in [PduType::ENTITY_STATE, PduType::FIRE] {
        let datagram = with_length(bytes_of(pdu_type), 0);
        assert_eq!(read(&datagram), [Ok(sample(pdu_type))]);
        assert!(Frames::new(&datagram).all(|frame| frame.unwrap().zero_length));
        assert!(matches!(
            read(&datagram[..90])[..],
            [Err(Malformed::ShortBody { available: 90, .. })]
        ));
    }
    assert_eq!(
        read(&with_length(bytes_of(PduType::ENTITY_STATE), 0).repeat(2)).len(),
        2
    );
}

#[test]
fn a_bundle_with_no_lengths_is_split_by_the_sizes_of_its_pdus() {
    let expected: Vec<_> = samples()
        .into_iter()
        .filter(|pdu| !matches!(pdu, Pdu::Other(_)))
        .collect();
    for alignment in [1, 8] {
        let mut datagram = Vec::new();
        for pdu in &expected {
            datagram.resize(datagram.len().next_multiple_of(alignment), 0);
            datagram.extend(with_length(encoded(pdu, header(7)), 0));
        }
        assert_eq!(
            read(&datagram),
            expected.iter().copied().map(Ok).collect::<Vec<_>>()
        );
    }
}

#[test]
fn pdus_with_records_and_no_length_end_where_their_counts_say() {
    type Counts = &'static [(usize, u8)];
    // A type, its size, and the bytes that count its records.
    let cases: [(u8, usize, Counts); 12] = [
        (5, 28 + 2 * 12, &[(25, 2)]),
        (6, 28 + 12, &[(24, 1)]),
        (23, 28 + 20 + 52 + 8, &[(25, 1), (29, 1), (93, 1)]),
        (24, 88, &[]),
        (25, 104 + 8, &[(100, 8)]),
        (26, 32 + 12, &[(29, 72)]),
        (28, 60 + 52, &[(46, 0b110), (63, 52)]),
        (33, 136 + 8 + 12, &[(127, 1), (129, 1)]),
        (44, 40 + 64, &[(27, 1)]),
        (45, 48 + 3 * 24, &[(39, 3)]),
        (60, 40 + 8 + 16, &[(35, 1), (39, 1), (55, 24)]),
        (67, 72 + 16, &[(19, 1)]),
    ];
    for (pdu_type, size, counts) in cases {
        let mut datagram = [
            vec![7, 1, pdu_type],
            vec![0; size - 3],
            bytes_of(PduType::FIRE),
        ]
        .concat();
        counts.iter().for_each(|&(at, count)| datagram[at] = count);
        let sizes: Vec<_> = Frames::new(&datagram)
            .map(|frame| frame.unwrap().bytes.len())
            .collect();
        assert_eq!(sizes, [size, 96], "type {pdu_type}");
    }
}

#[test]
fn a_fault_keeps_the_pdus_before_it() {
    let (good, fire) = (bytes_of(PduType::ENTITY_STATE), bytes_of(PduType::FIRE));
    for (bad, fault) in [
        (
            &fire[..50],
            Malformed::LengthBeyondDatagram {
                length: 96,
                available: 50,
            },
        ),
        (&fire[..7], Malformed::ShortHeader { available: 7 }),
        (
            &with_length(fire.clone(), 11),
            Malformed::LengthTooSmall(11),
        ),
        (b"GET / HTTP/1.1", Malformed::Version(b'G')),
    ] {
        assert_eq!(
            read(&[&good, bad].concat()),
            [Ok(sample(PduType::ENTITY_STATE)), Err(fault)]
        );
    }
    assert_eq!(read(&[]), [Err(Malformed::ShortHeader { available: 0 })]);
    assert_eq!(read(&[0; 144]), [Err(Malformed::Version(0))]);
}

#[test]
fn a_short_body_spoils_only_its_own_pdu() {
    let short = with_length(bytes_of(PduType::ENTITY_STATE)[..160].to_vec(), 160);
    let fault = Malformed::ShortBody {
        name: "Entity State",
        needed: 176,
        available: 160,
    };
    let datagram = [short, bytes_of(PduType::FIRE)].concat();
    assert_eq!(read(&datagram), [Err(fault), Ok(sample(PduType::FIRE))]);
}

#[test]
fn a_pdu_longer_than_the_standard_is_read() {
    for (pdu_type, length) in [(PduType::STOP_FREEZE, 44), (PduType::ACKNOWLEDGE, 34)] {
        let mut datagram = with_length(bytes_of(pdu_type), length);
        datagram.resize(length.into(), 0xAB);
        assert_eq!(read(&datagram), [Ok(sample(pdu_type))]);
    }
}

#[test]
fn what_is_not_understood_is_kept_as_bytes() {
    let mut large = with_length(bytes_of(PduType::FIRE), 14_064);
    large.resize(14_064, 0x5A);
    large[2] = 137;
    assert_eq!(read(&large), [Ok(Pdu::Other(&large))]);
    assert_eq!(encoded(&Pdu::Other(&large), header(7)), large);

    let mut state = bytes_of(PduType::ENTITY_STATE);
    state[160..].fill(0xEE);
    state[11] = 0x77;
    let frame = Frames::new(&state).next().unwrap().unwrap();
    assert_eq!(encoded(&frame.decode().unwrap(), frame.header), state);
}

#[test]
fn versions_four_to_seven_are_accepted() {
    for version in 0..=9 {
        let datagram = encoded(&sample(PduType::ENTITY_STATE), header(version));
        assert_eq!(read(&datagram)[0].is_ok(), (4..=7).contains(&version));
    }
}
