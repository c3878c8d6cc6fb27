//! What must hold for any datagram at all. The fuzz targets use this file too.

use cgf_pdu::simnet::FlatFrame;
use cgf_pdu::{Body, Codec, ContactReport, Frames, Header, Kinematics, Pdu, PduType, Protocol};

/// The plane that touches the earth at 0 N 0 E.
pub struct Equator;

impl FlatFrame for Equator {
    fn to_geocentric(&self, [east, north, up]: [f64; 3]) -> [f64; 3] {
        [6_378_137.0 + up, east, north]
    }

    fn to_flat(&self, [x, y, z]: [f64; 3]) -> Option<[f64; 3]> {
        (x > 6.3e6).then_some([y, z, x - 6_378_137.0])
    }

    fn axes(&self, _: [f64; 3]) -> [[f64; 3]; 3] {
        [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]
    }
}

/// Whatever is read encodes to a PDU that reads the same, and for some types to the same bytes.
pub fn reencodes(datagram: &[u8]) {
    for frame in Frames::new(datagram).flatten() {
        let Ok(pdu) = frame.decode() else { continue };
        let (mut once, mut twice) = (Vec::new(), Vec::new());
        pdu.encode(frame.header, &mut once);
        let again = Frames::new(&once).next().unwrap().unwrap();
        assert_eq!(
            (again.header, again.pdu_type, again.bytes),
            (frame.header, frame.pdu_type, &once[..])
        );
        again.decode().unwrap().encode(again.header, &mut twice);
        assert_eq!(once, twice);
        if let (Pdu::Other(_), Ok(body)) = (pdu, pdu.body()) {
            body_reencodes(frame.header, &body);
        }
        match pdu {
            Pdu::EntityState(_) | Pdu::Fire(_) | Pdu::Detonation(_) | Pdu::Other(_) => {
                assert_eq!(once[10..], frame.bytes[10..once.len()]);
            }
            Pdu::Data(data) => {
                let values: usize = data
                    .datums
                    .variable()
                    .map(|datum| 8 + datum.value.len())
                    .sum();
                assert!(40 + 8 * data.datums.fixed().count() + values <= once.len());
            }
            _ => {}
        }
    }
}

/// A body that is read further encodes in both versions, to a PDU that reads the same.
fn body_reencodes(header: Header, body: &Body<'_>) {
    for version in [6, 7] {
        let header = Header { version, ..header };
        let (mut once, mut twice) = (Vec::new(), Vec::new());
        body.encode(header, &mut once);
        if !once.is_empty() {
            assert_eq!(
                usize::from(u16::from_be_bytes([once[8], once[9]])),
                once.len()
            );
            Pdu::Other(&once).body().unwrap().encode(header, &mut twice);
        }
        assert_eq!(once, twice);
    }
    match body {
        Body::Signal(signal) => {
            if let Ok(Some((report, contacts))) = ContactReport::read(signal) {
                assert!(56 * contacts.count() + report.net.len() < signal.data.len());
            }
        }
        Body::AggregateState(unit) => assert!(!unit.marking.text().contains(char::is_control)),
        _ => {}
    }
}

/// A state that passes the check extrapolates to numbers, and translates to well-formed SIMNET.
pub fn translates(protocol: Protocol, datagram: &[u8]) {
    let simnet = Codec::new(Protocol::Simnet);
    Codec::new(protocol).decode(datagram, &Equator, |received| {
        let Ok(received) = received else { return };
        if let Pdu::EntityState(state) = received.pdu {
            stays_finite(&state.kinematics);
            assert!(!state.marking.to_string().contains(char::is_control));
        }
        let mut bytes = Vec::new();
        if simnet.encode(received.header, &received.pdu, &Equator, &mut bytes) {
            // SIMNET has one kind of collision.
            let sent = match received.pdu.pdu_type() {
                PduType::COLLISION_ELASTIC => PduType::COLLISION,
                other => other,
            };
            simnet.decode(&bytes, &Equator, |back| {
                assert_eq!(back.unwrap().pdu.pdu_type(), sent);
            });
        }
    });
}

fn stays_finite(motion: &Kinematics) {
    for dt_s in [0.0, 0.1, 86_400.0] {
        let (later, velocity) = (motion.after(dt_s), motion.velocity_after(dt_s));
        let numbers = [later.position_m, later.angles_rad.map(f64::from), velocity];
        assert!(motion.check().is_err() || numbers.as_flattened().iter().all(|x| x.is_finite()));
    }
}
