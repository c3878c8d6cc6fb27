//! The table of PDUs.

use cgf_pdu::{Body, Frames, Pdu, PduType};
use dis_rs::enumerations::{self, ProtocolFamily};

use crate::harness::{encoded, header, samples};

#[test]
fn every_standard_type_has_the_family_that_dis_rs_gives_it() {
    for number in 0..=72 {
        let theirs = ProtocolFamily::from(enumerations::PduType::from(number));
        let ours = PduType(number).family().map(|family| family as u8);
        assert_eq!(ours, Some(theirs.into()), "type {number}");
    }
    assert!((73..=u8::MAX).all(|number| PduType(number).family().is_none()));
}

#[test]
fn each_version_adds_types_after_the_last_of_the_one_before() {
    let last_of = |version| {
        let has = |number: &u8| {
            PduType(*number)
                .first_version()
                .is_some_and(|it| it <= version)
        };
        (0..=u8::MAX).take_while(has).last()
    };
    assert_eq!([5, 6, 7].map(last_of), [27, 67, 72].map(Some));
}

/// Programs match on `Pdu::Other` to read further types themselves, so it must keep them.
#[test]
fn only_the_released_types_decode_as_anything_but_other() {
    let released = [1, 2, 3, 4, 11, 12, 13, 14, 15, 18, 19, 20, 21, 22, 67];
    for number in 0..=u8::MAX {
        // A bare header is too short for any body.
        let pdu = [7, 1, number, 0, 0, 0, 0, 0, 0, 12, 0, 0];
        let decoded = Frames::new(&pdu).next().unwrap().unwrap().decode();
        let is_other = decoded == Ok(Pdu::Other(&pdu));
        assert_eq!(is_other, !released.contains(&number), "type {number}");
    }
}

#[test]
fn an_undecoded_pdu_is_read_further_into_its_body() {
    for pdu in samples() {
        let bytes = encoded(&pdu, header(7));
        let body = Pdu::Other(&bytes).body().unwrap();
        assert_eq!(Ok(body), pdu.body());
        assert!(!matches!(body, Body::Other(_)), "{}", pdu.pdu_type());
        let mut again = Vec::new();
        body.encode(header(7), &mut again);
        assert_eq!(again, bytes);
        assert!(Pdu::Other(&bytes[..16]).body().is_err());
    }
}
