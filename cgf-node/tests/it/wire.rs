//! For tests of the wire: PDUs, captures built byte by byte, and loopback sockets.

use std::net::{Ipv4Addr, UdpSocket};
use std::time::Duration;

use cgf_pdu::{
    Algorithm, Attitude, BodyAxes, EntityId, EntityState, Force, Frames, Header, Kinematics,
    Marking, Pdu, Timestamp,
};
use cgf_terrain::Geodetic;
use serde_json::Value;

use crate::harness::{PATIENCE, Running, eventually, free_port};

pub const PLACE: Geodetic = Geodetic::new(50.05, 11.6, 400.0);
/// A scenario with flat ground around [`PLACE`].
pub const ARENA: &str =
    "[terrain]\nkind = 'flat'\norigin = '50.0N,11.5E'\nsize = 20000\nheight = 300\n";

/// A friendly tank, `east_m` from [`PLACE`], driving east at 10 m/s.
pub fn tank(number: u16, east_m: f64) -> EntityState<'static> {
    let (origin, axes) = (PLACE.to_geocentric(), PLACE.axes());
    let east = Attitude {
        heading_rad: 90_f64.to_radians(),
        ..Attitude::default()
    };
    EntityState {
        id: EntityId::new(7, 8, number),
        force: Force::FRIENDLY,
        entity_type: "1.1.225.1.1.2.0".parse().unwrap(),
        marking: Marking::new(&format!("W{number}")),
        kinematics: Kinematics {
            position_m: [0, 1, 2].map(|axis| origin[axis] + axes.east[axis] * east_m),
            velocity_mps: axes.east.map(|part| part as f32 * 10.0),
            angles_rad: BodyAxes::from_attitude(east, [axes.east, axes.north, axes.up]).angles(),
            algorithm: Algorithm::FPW,
            ..Kinematics::default()
        },
        ..EntityState::default()
    }
}

/// Version 7, exercise 1, stamped `time_s` after a hundred seconds past the hour.
pub fn header(time_s: f64) -> Header {
    Header::new(
        7,
        1,
        Timestamp::from_micros(((100.0 + time_s) * 1e6) as i64, false),
    )
}

pub fn encode(header: Header, pdu: Pdu<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdu.encode(header, &mut bytes);
    bytes
}

pub fn state_at(time_s: f64, state: EntityState<'_>) -> Vec<u8> {
    encode(header(time_s), Pdu::EntityState(state))
}

#[track_caller]
pub fn decode_state(datagram: &[u8]) -> (Header, EntityState<'_>) {
    let frame = Frames::new(datagram).next().unwrap().unwrap();
    match frame.decode().unwrap() {
        Pdu::EntityState(state) => (frame.header, state),
        other => panic!("not an Entity State: {other:?}"),
    }
}

pub fn distance_m(a: [f64; 3], b: [f64; 3]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}

pub fn udp(port: u16, payload: &[u8]) -> Vec<u8> {
    let header = [40_000, port, payload.len() as u16 + 8, 0].map(u16::to_be_bytes);
    [header.as_flattened(), payload].concat()
}

/// A packet from 10.0.0.1. `fragment` is the field of flags and offset.
pub fn ipv4(protocol: u8, id: u16, fragment: u16, segment: &[u8]) -> Vec<u8> {
    let length = segment.len() as u16 + 20;
    let words = [
        0x4500,
        length,
        id,
        fragment,
        0x4000 | u16::from(protocol),
        0,
        0x0A00,
        1,
        0x0A00,
        0xFF,
    ];
    [words.map(u16::to_be_bytes).as_flattened(), segment].concat()
}

pub fn ethernet(ether_type: u16, payload: &[u8]) -> Vec<u8> {
    [
        &[0xFF; 6][..],
        &[2, 0, 0, 0, 0, 9],
        &ether_type.to_be_bytes(),
        payload,
    ]
    .concat()
}

/// A big-endian pcap file of frames, each at its time in seconds.
pub fn pcap(link: u32, frames: impl IntoIterator<Item = (f64, Vec<u8>)>) -> Vec<u8> {
    let mut file = [0xA1B2_C3D4, 0x0002_0004, 0, 0, 65_535, link]
        .map(u32::to_be_bytes)
        .concat();
    for (time_s, frame) in frames {
        let (time_us, length) = ((time_s * 1e6).round() as u64, frame.len() as u32);
        let words = [
            (time_us / 1_000_000) as u32,
            (time_us % 1_000_000) as u32,
            length,
            length,
        ];
        file.extend(words.map(u32::to_be_bytes).concat());
        file.extend(frame);
    }
    file
}

/// An Ethernet capture of datagrams to port 3000.
pub fn capture(datagrams: impl IntoIterator<Item = (f64, Vec<u8>)>) -> Vec<u8> {
    let frame = |payload: Vec<u8>| ethernet(0x0800, &ipv4(17, 0, 0, &udp(3000, &payload)));
    pcap(
        1,
        datagrams
            .into_iter()
            .map(|(time_s, payload)| (time_s, frame(payload))),
    )
}

/// A capture of `tanks` tanks that each report once a second.
pub fn convoy(tanks: u16, seconds: u16) -> Vec<u8> {
    let report = |time_s: f64, number: u16| {
        (
            time_s,
            state_at(
                time_s,
                tank(number, 10.0 * time_s + 50.0 * f64::from(number)),
            ),
        )
    };
    capture(
        (0..seconds)
            .flat_map(|second| (1..=tanks).map(move |number| report(second.into(), number))),
    )
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!(
        (value.as_f64().unwrap() - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}

pub fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

pub fn wait_for_log(process: &Running, phrase: &str) {
    eventually(phrase, || process.log().contains(phrase).then_some(()));
}

/// A socket on a loopback port of its own.
pub struct Peer {
    pub socket: UdpSocket,
    pub port: u16,
}

impl Peer {
    pub fn new() -> Self {
        let port = free_port();
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).unwrap();
        socket.set_broadcast(true).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { socket, port }
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    /// Broadcasts on loopback.
    pub fn send(&self, port: u16, datagram: &[u8]) {
        self.socket
            .send_to(datagram, (Ipv4Addr::new(127, 255, 255, 255), port))
            .unwrap();
    }

    #[track_caller]
    pub fn receive(&self) -> Vec<u8> {
        self.receive_within(PATIENCE).expect("a datagram")
    }

    pub fn receive_within(&self, patience: Duration) -> Option<Vec<u8>> {
        self.socket.set_read_timeout(Some(patience)).unwrap();
        let mut buffer = vec![0; 65_536];
        loop {
            match self.socket.recv(&mut buffer) {
                Ok(length) => return Some(buffer[..length].to_vec()),
                // A read with a timeout is never restarted, and other tests' children send SIGCHLD.
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                Err(_) => return None,
            }
        }
    }

    /// What a program that has ended had sent.
    pub fn drain(&self) -> Vec<Vec<u8>> {
        std::iter::from_fn(|| self.receive_within(Duration::from_millis(200))).collect()
    }
}
