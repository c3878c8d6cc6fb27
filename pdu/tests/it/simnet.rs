//! SIMNET's layout, byte by byte, and its translation.

use cgf_pdu::simnet::{FlatFrame, Guises};
use cgf_pdu::*;

use crate::harness::*;
use crate::invariants::Equator;

fn sent(pdu: &Pdu<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let written = Codec::new(Protocol::Simnet).encode(header(7), pdu, &Equator, &mut bytes);
    assert_eq!(written, !bytes.is_empty());
    bytes
}

/// The type of each PDU, or its fault.
fn types(protocol: Protocol, datagram: &[u8]) -> Vec<Result<u8, Malformed>> {
    let mut all = Vec::new();
    Codec::new(protocol).decode(datagram, &Equator, |one| {
        all.push(one.map(|one| one.pdu.pdu_type().0))
    });
    all
}

fn with_state(datagram: &[u8], check: impl Fn(EntityState<'_>, Received<'_>)) {
    assert_eq!(types(Protocol::Simnet, datagram), [Ok(1)]);
    Codec::new(Protocol::Simnet).decode(datagram, &Equator, |received| {
        if let Ok(
            received @ Received {
                pdu: Pdu::EntityState(state),
                ..
            },
        ) = received
        {
            check(state, received);
        }
    });
}

fn climbing_tank() -> EntityState<'static> {
    let kinematics = Kinematics {
        position_m: Equator.to_geocentric([1200.0, 800.0, 50.0]),
        angles_rad: BodyAxes::from_attitude(attitude([30.0, 10.0, 5.0]), horizon(0.0, 0.0))
            .angles(),
        ..tank().kinematics
    };
    let appearance = Appearance::DESTROYED.with(Appearance::FLAMES, true);
    EntityState {
        kinematics,
        appearance,
        ..tank()
    }
}

#[test]
fn a_vehicle_appearance_has_each_field_in_its_place() {
    let bytes = sent(&Pdu::EntityState(climbing_tank()));
    let word = |at: usize| u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap());
    let triple = |at: usize| [0, 4, 8].map(|step| f64::from(f32::from_bits(word(at + step))));
    assert_eq!(bytes.len(), 8 + 136);
    assert_eq!(bytes[..8], [0x21, 17, 5, 1, 0, 11, 0, 12]);
    assert_eq!(
        bytes[8..24],
        [2, 5, 5, 0, 0, 0, 0, 0, 0, 11, 0, 12, 0, 13, 3, 2]
    );
    assert_eq!([word(24), word(28)], [0x2884_080C, 0x2882_080C]);
    assert_eq!(
        bytes[32..56],
        [1200.0, 800.0, 50.0].map(f64::to_be_bytes).concat()
    );
    assert_near(triple(56), [0.870_297, -0.484_991, -0.085_832], 1e-6);
    assert_near(triple(68), [0.492_404, 0.852_869, 0.173_648], 1e-6);
    assert_near(triple(80), [-0.011_015, -0.193_389, 0.981_060], 1e-6);
    assert_eq!(word(92), 0b101);
    assert_eq!(&bytes[96..108], b"\x01Red 7\0\0\0\0\0\0");
    assert_eq!([word(108), word(116)], [1_800_000, 0]);
    assert_near(triple(120), [-2.5, 3.5, 1.5], 1e-6);
    // Half a radian clockwise is 0.9204 of a turn anticlockwise; an eighth of one is 0.0199.
    let turns = |at| f64::from(word(at)) / 2_f64.powi(32);
    assert_near(
        [turns(132), turns(136), turns(140)],
        [0.920_422_5, 0.019_894_4, 0.0],
        1e-7,
    );
}

#[test]
fn a_vehicle_comes_back_as_it_went() {
    let tank = climbing_tank();
    with_state(&sent(&Pdu::EntityState(tank)), |state, received| {
        assert_eq!(
            (received.header.exercise, received.header.timestamp),
            (5, header(7).timestamp)
        );
        assert_eq!(
            EntityState {
                kinematics: tank.kinematics,
                parameters: tank.parameters,
                ..state
            },
            tank
        );
        assert_eq!(state.kinematics.algorithm, Algorithm::FPW);
        assert_eq!(state.kinematics.position_m, tank.kinematics.position_m);
        assert_eq!(state.kinematics.velocity_mps, tank.kinematics.velocity_mps);
        assert_near(
            degrees(state.kinematics.angles_rad),
            degrees(tank.kinematics.angles_rad),
            1e-4,
        );
        assert_eq!(
            Articulation::find(state.parameters, Articulation::TURRET_AZIMUTH),
            Some(0.5)
        );
        assert_eq!(
            Articulation::find(state.parameters, Articulation::GUN_ELEVATION),
            Some(0.125)
        );
    });
}

#[test]
fn simple_and_static_vehicles_are_shorter() {
    let mut bytes = sent(&Pdu::EntityState(EntityState {
        parameters: &[],
        ..climbing_tank()
    }));
    assert_eq!((bytes.len(), bytes[22]), (8 + 128, 2));
    bytes.truncate(8 + 112);
    bytes[1] = 14;
    assert!(matches!(
        types(Protocol::Simnet, &bytes)[..],
        [Err(Malformed::ShortBody { .. })]
    ));
    bytes[22] = 1;
    with_state(&bytes, |state, _| assert!(state.kinematics.is_stationary()));
}

#[test]
fn deactivation_and_collision_cross_over() {
    let bytes = sent(&Pdu::EntityState(EntityState {
        appearance: Appearance::DEACTIVATED,
        ..tank()
    }));
    assert_eq!(
        bytes[8..],
        [2, 3, 5, 0, 0, 0, 0, 0, 0, 11, 0, 12, 0, 13, 0, 0]
    );
    with_state(&bytes, |state, received| {
        assert_eq!(
            (state.id, state.appearance, received.timed),
            (US, Appearance::DEACTIVATED, false)
        );
    });

    let bytes = sent(&sample(PduType::COLLISION));
    assert_eq!(
        (bytes[9], &bytes[16..]),
        (
            10,
            &[0, 11, 0, 12, 0, 13, 0, 43, 0, 21, 0, 22, 0, 23, 0, 0][..]
        )
    );
    assert_eq!(types(Protocol::Simnet, &bytes), [Ok(4)]);
}

#[test]
fn what_has_no_counterpart_is_skipped() {
    assert_eq!(sent(&sample(PduType::FIRE)), b"");
    assert_eq!(
        sent(&Pdu::EntityState(tank())),
        b"",
        "it is far from the frame"
    );

    let known = sent(&sample(PduType::COLLISION));
    let mut unknown = known.clone();
    unknown[9] = 99;
    assert_eq!(
        types(Protocol::Simnet, &[unknown, known, vec![0; 14]].concat()),
        [Ok(0), Ok(4)]
    );
}

#[test]
fn the_other_protocol_is_named() {
    let collision = sample(PduType::COLLISION);
    assert_eq!(
        types(Protocol::Dis7, &sent(&collision)),
        [Err(Malformed::SimnetNotDis)]
    );
    assert_eq!(
        types(Protocol::Simnet, &encoded(&collision, header(6))),
        [Err(Malformed::DisNotSimnet)]
    );
}

#[test]
fn guises_are_set_per_type_and_shared_by_a_family() {
    let [m1a2, leopard] = ["1.1.225.1.1.3.0", "1.1.78.1.1.0.0"].map(|text| text.parse().unwrap());
    let mut guises = Guises::default();
    assert_eq!(
        [guises.guise(m1a2), guises.guise(leopard)],
        [0x2882_080C, 0]
    );
    guises.insert(leopard, 7);
    assert_eq!((guises.guise(leopard), guises.entity_type(7)), (7, leopard));

    let unknown = guises.entity_type(0x0102_0304);
    assert_eq!(
        (unknown.to_string(), guises.guise(unknown)),
        ("1.0.0.1.2.3.4".into(), 0x0102_0304)
    );
}
