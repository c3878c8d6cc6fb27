//! Sample PDUs in which no two fields are alike, and other shared pieces.

use std::sync::LazyLock;

use cgf_pdu::*;

pub const US: EntityId = EntityId::new(11, 12, 13);
pub const THEM: EntityId = EntityId::new(21, 22, 23);
pub const ROUND: EntityId = EntityId::new(31, 32, 33);
pub const EVENT: EventId = EventId {
    site: 41,
    application: 42,
    number: 43,
};
pub const POSITION_M: [f64; 3] = [4_025_000.25, 819_000.5, 4_863_000.75];
pub const VELOCITY_MPS: [f32; 3] = [1.5, -2.5, 3.5];

static PARTS: LazyLock<[Parameter; 2]> = LazyLock::new(|| {
    let turret = Articulation {
        change: 9,
        ..Articulation::new(Articulation::TURRET_AZIMUTH, 0, 0.5)
    };
    [
        turret,
        Articulation::new(Articulation::GUN_ELEVATION, 1, 0.125),
    ]
    .map(Articulation::to_parameter)
});

/// Exercise 5, at half past the hour.
pub fn header(version: u8) -> Header {
    Header::new(version, 5, Timestamp::from_micros(1_800_000_000, false))
}

pub fn tank() -> EntityState<'static> {
    EntityState {
        id: US,
        force: Force::OPPOSING,
        entity_type: "1.1.222.1.2.1.0".parse().unwrap(),
        alternative_type: "1.1.225.1.1.2.0".parse().unwrap(),
        kinematics: Kinematics {
            position_m: POSITION_M,
            velocity_mps: VELOCITY_MPS,
            acceleration_mps2: [0.25, 0.5, 0.75],
            angles_rad: [1.25, -0.5, 2.75],
            rates_radps: [0.0625, 0.125, 0.375],
            algorithm: Algorithm::RVW,
        },
        appearance: Appearance::POWER_PLANT
            .with(Appearance::FROZEN, true)
            .with_damage(2),
        marking: Marking::new("Red 7"),
        parameters: &*PARTS,
        ..Default::default()
    }
}

/// One PDU of each type that is encoded.
pub fn samples() -> Vec<Pdu<'static>> {
    let (originator, receiver, request) = (US, THEM, 77);
    let (shooter, target, munition, event) = (US, THEM, ROUND, EVENT);
    let (position_m, velocity_mps, offset_m) = (POSITION_M, VELOCITY_MPS, [4.5, 5.5, 6.5]);
    let shell = "2.2.225.2.13.2.0".parse().unwrap();
    let descriptor = Descriptor {
        munition: shell,
        warhead: 1000,
        fuse: 1100,
        quantity: 3,
        rate: 60,
    };
    let real_time = ClockTime {
        hour: 480_000,
        past_hour: Timestamp(0x4000_0001),
    };
    let simulation_time = ClockTime {
        hour: 12,
        past_hour: Timestamp(0x2000_0000),
    };
    let datums =
        |fixed| Datums::build(fixed, &[(240_000, b"hello")], Box::leak(Box::default())).unwrap();
    let data = Data {
        originator,
        receiver,
        request,
        datums: datums(&[(11_000, 99)]),
    };
    let EntityState {
        id,
        appearance,
        parameters,
        kinematics,
        ..
    } = tank();
    let angles_rad = kinematics.angles_rad;
    vec![
        Pdu::EntityState(tank()),
        Pdu::Fire(Fire {
            shooter,
            target,
            munition,
            event,
            fire_mission: 55,
            position_m,
            descriptor,
            velocity_mps,
            range_m: 1500.0,
        }),
        Pdu::Detonation(Detonation {
            shooter,
            target,
            munition,
            event,
            velocity_mps,
            position_m,
            descriptor,
            target_offset_m: offset_m,
            result: 3,
            padding: [0; 2],
            parameters,
        }),
        Pdu::Collision(Collision {
            issuer: US,
            other: THEM,
            event,
            collision_type: 1,
            velocity_mps,
            mass_kg: 41_000.0,
            offset_m,
        }),
        Pdu::CreateEntity(EntityRequest {
            originator,
            receiver,
            request,
        }),
        Pdu::RemoveEntity(EntityRequest {
            originator,
            receiver,
            request,
        }),
        Pdu::StartResume(StartResume {
            originator,
            receiver,
            real_time,
            simulation_time,
            request,
        }),
        Pdu::StopFreeze(StopFreeze {
            originator,
            receiver,
            real_time,
            reason: 1,
            frozen_behavior: 6,
            request,
        }),
        Pdu::Acknowledge(Acknowledge {
            originator,
            receiver,
            acknowledged: Acknowledge::STOP_FREEZE,
            response: Acknowledge::ABLE,
            request,
        }),
        Pdu::DataQuery(DataQuery {
            originator,
            receiver,
            request,
            interval: Timestamp(0x1000_0000),
            fixed_ids: &[[0, 0, 0x2A, 0xF8]],
            variable_ids: &[[0, 3, 0xA9, 0x80]],
        }),
        Pdu::SetData(data),
        Pdu::Data(data),
        Pdu::EventReport(EventReport {
            originator,
            receiver,
            event_type: 2,
            datums: data.datums,
        }),
        Pdu::Comment(Comment {
            originator,
            receiver,
            datums: datums(&[]),
        }),
        Pdu::EntityStateUpdate(EntityStateUpdate {
            id,
            velocity_mps,
            position_m,
            angles_rad,
            appearance,
            parameters,
        }),
    ]
}

pub fn sample(pdu_type: PduType) -> Pdu<'static> {
    samples()
        .into_iter()
        .find(|pdu| pdu.pdu_type() == pdu_type)
        .unwrap()
}

pub fn encoded(pdu: &Pdu<'_>, header: Header) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdu.encode(header, &mut bytes);
    bytes
}

/// Every PDU and fault of a DIS datagram.
pub fn read(datagram: &[u8]) -> Vec<Result<Pdu<'_>, Malformed>> {
    Frames::new(datagram).map(|frame| frame?.decode()).collect()
}

/// East, north and up at a place.
pub fn horizon(lat_deg: f64, lon_deg: f64) -> [[f64; 3]; 3] {
    let (sin_lat, cos_lat) = lat_deg.to_radians().sin_cos();
    let (sin_lon, cos_lon) = lon_deg.to_radians().sin_cos();
    [
        [-sin_lon, cos_lon, 0.0],
        [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat],
        [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat],
    ]
}

pub fn attitude(degrees: [f64; 3]) -> Attitude {
    let [heading_rad, pitch_rad, roll_rad] = degrees.map(f64::to_radians);
    Attitude {
        heading_rad,
        pitch_rad,
        roll_rad,
    }
}

pub fn degrees(angles_rad: [f32; 3]) -> [f64; 3] {
    angles_rad.map(|angle| f64::from(angle).to_degrees())
}

#[track_caller]
pub fn assert_near(actual: [f64; 3], expected: [f64; 3], tolerance: f64) {
    let near = actual
        .iter()
        .zip(expected)
        .all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near, "{actual:?} is not within {tolerance} of {expected:?}");
}
