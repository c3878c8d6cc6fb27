//! Radios, aggregates, actions and reliable management, against `dis-rs` and `tshark`.

use bytes::BytesMut;
use cgf_pdu::{Body, ContactReport, Pdu, Signal};
use dis_rs::model::PduBody;

use crate::further_samples::{RADIO, bodies, bytes_of, report};
use crate::tshark_agrees::{dissect, values};

fn sample_bytes(pdu_type: u8, version: u8) -> Vec<u8> {
    let mut all = bodies().into_iter().map(|body| bytes_of(&body, version));
    all.find(|bytes| bytes[2] == pdu_type).unwrap()
}

#[test]
fn every_body_comes_back_and_every_cut_is_refused() {
    for body in bodies() {
        let bytes = bytes_of(&body, 7);
        assert_eq!(Pdu::Other(&bytes).body(), Ok(body));
        // The last seven bytes may be padding, which senders leave out.
        for length in 12..bytes.len() - 7 {
            let cut = Pdu::Other(&bytes[..length]).body();
            let is_shorter_form = bytes[2] == 56 && length % 8 == 4;
            assert!(
                cut.is_err() || is_shorter_form,
                "type {} cut to {length}",
                bytes[2]
            );
        }
    }
}

#[test]
fn dis_rs_writes_back_the_bytes_that_we_wrote() {
    // dis-rs gives Record-R an event type of four bytes, where KDIS and we have two.
    for body in bodies()
        .iter()
        .filter(|body| !matches!(body, Body::RecordR(_)))
    {
        let bytes = bytes_of(body, 7);
        let theirs = dis_rs::parse(&bytes).unwrap().remove(0);
        assert!(
            !matches!(theirs.body, PduBody::Other(_)),
            "type {}",
            bytes[2]
        );
        let mut again = BytesMut::with_capacity(2_048);
        theirs.serialize(&mut again).unwrap();
        if matches!(body, Body::AggregateState(_)) {
            // dis-rs fills the marking up with spaces, where we and tshark have zeros.
            let filling = again[21 + 12..64]
                .iter_mut()
                .rev()
                .take_while(|it| **it == b' ');
            filling.for_each(|it| *it = 0);
        }
        assert_eq!(again[12..], bytes[12..], "type {}", bytes[2]);
    }
}

#[test]
fn dis_rs_finds_each_request_number_and_reliability_service() {
    macro_rules! check {
        ($($number:literal $variant:ident,)*) => {$(
            let theirs = dis_rs::parse(&sample_bytes($number, 7)).unwrap().remove(0);
            let PduBody::$variant(pdu) = theirs.body else { panic!("type {}", $number) };
            let service = u8::from(pdu.required_reliability_service);
            assert_eq!((pdu.request_id, service), (77, 1), "type {}", $number);
        )*};
    }
    check! {
        51 CreateEntityR, 52 RemoveEntityR, 53 StartResumeR, 54 StopFreezeR, 56 ActionRequestR,
        58 DataQueryR, 59 SetDataR, 60 DataR, 64 SetRecordR, 65 RecordQueryR,
    }
}

#[test]
fn an_action_request_r_is_read_with_its_padding_or_without() {
    let [mut short, mut long] = [6, 7].map(|version| sample_bytes(56, version));
    assert_eq!(short.len() + 4, long.len());
    let expected = Pdu::Other(&sample_bytes(56, 7).leak()[..]).body().unwrap();
    for version in [6, 7] {
        (short[0], long[0]) = (version, version);
        assert_eq!(Pdu::Other(&short).body(), Ok(expected));
        assert_eq!(Pdu::Other(&long).body(), Ok(expected));
    }
}

#[test]
fn a_contact_report_comes_back_and_its_counts_are_checked() {
    let ((report, contact), mut storage) = (report(), Vec::new());
    assert!(report.signal(RADIO, &[contact; 17], &mut storage).is_none());
    let signal = report.signal(RADIO, &[contact; 16], &mut storage).unwrap();
    let (head, contacts) = ContactReport::read(&signal).unwrap().unwrap();
    assert_eq!(
        (head, Vec::from_iter(contacts)),
        (report, vec![contact; 16])
    );
    for length in 4..signal.data.len() {
        let data = &signal.data[..length];
        assert!(ContactReport::read(&Signal { data, ..signal }).is_err());
    }
    let voice = Signal {
        encoding: 4,
        ..signal
    };
    assert!(ContactReport::read(&voice).unwrap().is_none());
}

#[test]
#[ignore = "needs tshark"]
fn tshark_reads_the_same_fields_in_both_versions() {
    const IDS: &str = "11 12 13 21 22 23";
    const PLACE: &str = "4025000.25 819000.5 4863000.75";
    for version in [6, 7] {
        let mut pdus: Vec<_> = bodies().iter().map(|it| bytes_of(it, version)).collect();
        // tshark knows Action Request-R only without the padding of version 7, which dis-rs has.
        pdus.retain(|pdu| pdu[2] != 56 || version == 6);
        for (fields, pdu) in dissect(&pdus).iter().zip(&pdus) {
            let expected = match pdu[2] {
                25 => format!("2 8 {PLACE} 4.5 5.5 6.5 0 0 51025000 25000 47"),
                26 => "11 12 13 2 0x8000 2 0 0 16000 704 0 43:47:46:31".into(),
                27 => "11 12 13 2 2 -70 21 22 23 3".into(),
                33 => format!(
                    "Red platoon 7 4.5 5.5 6.5 1.25 -0.5 2.75 {PLACE} 1.5 -2.5 3.5 1 2 0 0 31 32 33"
                ),
                51 | 52 | 58 | 59 => format!("{IDS} 1 77"),
                53 => format!("{IDS} 1728000900 43650 1 77"),
                54 => format!("{IDS} 1728000900 1 6 1 77"),
                55 => format!("{IDS} 4 1 77"),
                16 | 17 | 57 => format!("{IDS} 77"),
                // tshark reads Data-R as Set Data-R, and only the head of the others.
                _ => continue,
            };
            let read = values(fields);
            assert!(read.contains(&expected), "type {}: {read}", pdu[2]);
        }
    }
}
