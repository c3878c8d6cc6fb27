//! Seeded random input.

use cgf_pdu::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::further_samples::{bodies, bytes_of};
use crate::harness::{encoded, header, read, samples, tank};
use crate::invariants::{Equator, reencodes, translates};

fn config() -> Config {
    let full = std::env::var("CGF_TEST_FULL").is_ok_and(|value| value == "1");
    let cases = if full { 200_000 } else { 4000 };
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1278),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Well-formed PDUs of a protocol, bundled, then overwritten in places and perhaps cut.
fn damaged(protocol: Protocol) -> impl Strategy<Value = Vec<u8>> {
    let mut pdus = samples();
    let kinematics = Kinematics {
        position_m: [6_378_200.0, 10.0, 20.0],
        ..tank().kinematics
    };
    pdus.push(Pdu::EntityState(EntityState {
        kinematics,
        ..tank()
    }));
    let pieces: Vec<_> = pdus
        .iter()
        .filter_map(|pdu| {
            let mut bytes = Vec::new();
            Codec::new(protocol)
                .encode(header(7), pdu, &Equator, &mut bytes)
                .then_some(bytes)
        })
        .collect();
    damaged_bundle(pieces)
}

/// The same for the PDUs that are read further, in both versions.
fn damaged_further() -> impl Strategy<Value = Vec<u8>> {
    let pdus = [6, 7].map(|version| bodies().into_iter().map(move |it| bytes_of(&it, version)));
    damaged_bundle(pdus.into_iter().flatten().collect())
}

fn damaged_bundle(pieces: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let bundle = vec(prop::sample::select(pieces), 1..4);
    (
        bundle,
        vec(any::<(Index, u8)>(), 0..12),
        any::<Option<Index>>(),
    )
        .prop_map(|(bundle, edits, cut)| {
            let mut datagram = bundle.concat();
            for (place, byte) in edits {
                *place.get_mut(&mut datagram) = byte;
            }
            datagram.truncate(cut.map_or(usize::MAX, |cut| cut.index(datagram.len())));
            datagram
        })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn damaged_dis_is_read_or_refused(datagram in damaged(Protocol::Dis7)) {
        reencodes(&datagram);
        translates(Protocol::Dis7, &datagram);
    }

    #[test]
    fn damaged_radios_aggregates_and_reliable_requests_are_read_or_refused(datagram in damaged_further()) {
        reencodes(&datagram);
        translates(Protocol::Dis7, &datagram);
    }

    #[test]
    fn damaged_simnet_is_read_or_refused(datagram in damaged(Protocol::Simnet)) {
        translates(Protocol::Simnet, &datagram);
    }

    #[test]
    fn any_entity_state_keeps_every_bit(body in vec(any::<u8>(), 132), parts in vec(any::<Parameter>(), 0..5)) {
        let mut bytes = encoded(&Pdu::EntityState(EntityState { parameters: &parts, ..tank() }), header(6));
        bytes[12..144].copy_from_slice(&body);
        bytes[19] = parts.len() as u8;
        prop_assert_eq!(&encoded(&read(&bytes)[0].unwrap(), header(6)), &bytes);
    }

    #[test]
    fn datums_come_back(fixed in vec(any::<(u32, u32)>(), 0..4), values in vec(vec(any::<u8>(), 0..20), 0..4)) {
        let variable: Vec<_> = (1..).zip(values.iter().map(Vec::as_slice)).collect();
        let mut storage = Vec::new();
        let datums = Datums::build(&fixed, &variable, &mut storage).unwrap();
        let bytes = encoded(&Pdu::Data(Data { datums, ..Default::default() }), header(7));
        let Ok(Pdu::Data(data)) = read(&bytes)[0] else { panic!("not a Data PDU") };
        prop_assert_eq!(data.datums.fixed().collect::<Vec<_>>(), fixed);
        prop_assert_eq!(data.datums.variable().map(|datum| (datum.id, datum.value)).collect::<Vec<_>>(), variable);
    }

    #[test]
    fn angles_and_axes_are_the_same_rotation(angles in prop::array::uniform3(-7_f32..7.0)) {
        let axes = BodyAxes::from_angles(angles);
        prop_assert!(axes.angle_to_rad(&BodyAxes::from_angles(axes.angles())) < 3e-6);
    }

    #[test]
    fn timestamps_measure_any_interval(start in any::<i32>(), interval in -1_799_000_000..1_799_000_000_i64) {
        let at = |time_us| Timestamp::from_micros(i64::from(start) * 1000 + time_us, false);
        prop_assert!((at(interval).micros_since(at(0)) - interval).abs() <= 2);
    }
}
