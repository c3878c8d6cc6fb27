//! Sockets and PDUs for the other end of the wire.

use std::net::UdpSocket;
use std::time::{Duration, SystemTime};

use cgf_pdu::{Algorithm, EntityId, EntityState, EntityType, Force, Header, Kinematics, Timestamp};
use cgf_terrain::{Arena, Geodetic};
use rustix::net::sockopt::{set_socket_recv_buffer_size, set_socket_recv_buffer_size_force};

/// A loopback socket that holds as much as a node's does, and its port.
pub fn socket() -> anyhow::Result<(UdpSocket, u16)> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    set_socket_recv_buffer_size_force(&socket, 16 << 20)
        .or_else(|_| set_socket_recv_buffer_size(&socket, 16 << 20))?;
    socket.set_read_timeout(Some(Duration::from_millis(100)))?;
    let port = socket.local_addr()?.port();
    Ok((socket, port))
}

/// The present, as a node stamps it.
pub fn stamp_now() -> Timestamp {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Timestamp::from_micros(since_1970.as_micros() as i64, false)
}

/// Another node's tanks, 25 to the km², each driving straight at 10 m/s.
pub struct Fleet(Vec<([f64; 3], [f64; 3])>, EntityType);

impl Fleet {
    pub fn new(count: usize) -> anyhow::Result<Self> {
        let size_m = (count as f64 / 25.0).sqrt() * 1e3;
        let arena = Arena::from_center(Geodetic::new(50.0, 11.5, 0.0), [size_m; 2])?;
        let mut random = fastrand::Rng::with_seed(7);
        let tank = |_| {
            let (at, axes) = arena.to_geocentric([size_m, size_m, 0.0].map(|m| m * random.f64()));
            let (sin, cos) = (random.f64() * std::f64::consts::TAU).sin_cos();
            (at, axes.to_geocentric([10.0 * sin, 10.0 * cos, 0.0]))
        };
        Ok(Self(
            (0..count).map(tank).collect(),
            "1.1.222.1.2.1.0".parse()?,
        ))
    }

    /// Appends the Entity State of the `nth` report, which is made at `time_s`.
    pub fn report(&self, nth: usize, time_s: f64, datagram: &mut Vec<u8>) {
        let index = nth % self.0.len();
        let (start, velocity) = self.0[index];
        let state = EntityState {
            id: EntityId::new(2, (index / 50_000) as u16 + 1, (index % 50_000) as u16 + 1),
            force: Force::OPPOSING,
            entity_type: self.1,
            kinematics: Kinematics {
                position_m: [0, 1, 2].map(|axis| start[axis] + velocity[axis] * time_s),
                velocity_mps: velocity.map(|part| part as f32),
                algorithm: Algorithm::FPW,
                ..Kinematics::default()
            },
            ..EntityState::default()
        };
        let stamp = Timestamp::from_micros((time_s * 1e6) as i64 + 1_000, false);
        state.encode(Header::new(7, 1, stamp), datagram);
    }
}
