//! The reconstructed byte layout: big-endian, each PDU padded to eight bytes.

use bytes::BufMut;

use crate::field::{Field, get, record};
use crate::malformed::{Malformed, require};
use crate::values::force::Force;
use crate::values::id::EntityId;
use crate::values::marking::Marking;

/// SIMNET's type on raw Ethernet.
pub const ETHER_TYPE: u16 = 0x5208;
/// What stands before the data in an IEEE 802.3 frame: LLC, BBN's OUI, and the type.
pub const SNAP_HEADER: [u8; 8] = [0xAA, 0xAA, 0x03, 0x08, 0x00, 0x08, 0x52, 0x08];

/// The first byte: association protocol version 2, kind 1 (datagram).
pub(crate) const DATAGRAM: u8 = 0x21;
/// The unit of lengths and padding, and the size of each of the two headers.
const UNIT: usize = 8;
/// The association header's number for the simulation protocol.
const SIMULATION: u8 = 1;
/// The simulation protocol version that is sent.
const VERSION: u8 = 2;

const DEACTIVATE_REQUEST: u8 = 3;
const VEHICLE_APPEARANCE: u8 = 5;
const COLLISION: u8 = 10;

const CLASS_STATIC: u8 = 1;
const CLASS_SIMPLE: u8 = 2;
const CLASS_TANK: u8 = 3;

pub(crate) const DESTROYED: u32 = 1;
pub(crate) const SMOKE: u32 = 1 << 1;
pub(crate) const FLAMES: u32 = 1 << 2;
pub(crate) const STATIONARY: u16 = 1 << 15;

/// The part of a Vehicle Appearance that every class has, after the id and class.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vehicle {
    /// Its side.
    pub force: Force,
    /// What its own side sees.
    pub guise: u32,
    /// What other sides see.
    pub other_guise: u32,
    /// East, north and up in the flat frame.
    pub position_m: [f64; 3],
    /// The hull's right, forward and up axes in the flat frame.
    pub rotation: [[f32; 3]; 3],
    /// [`DESTROYED`], [`SMOKE`] and [`FLAMES`].
    pub appearance: u32,
    /// Its name.
    pub marking: Marking,
    /// The sender's clock.
    pub time_ms: u32,
    /// What it can supply or repair.
    pub capabilities: u32,
    /// Unused: DIS has nothing like it.
    pub engine_speed: u16,
    /// [`STATIONARY`].
    pub flags: u16,
}

record!(Vehicle {
    force,
    guise,
    other_guise,
    position_m,
    rotation,
    appearance,
    marking,
    time_ms,
    capabilities,
    engine_speed,
    flags
});

/// A tank's angles, in 2³²ths of a turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turret {
    /// Anticlockwise from the hull's heading.
    pub azimuth: u32,
    /// The gun's elevation.
    pub elevation: u32,
}

record!(Turret { azimuth, elevation });

/// What a PDU says about the vehicle that it names.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Body {
    Appearance {
        vehicle: Vehicle,
        velocity_mps: [f32; 3],
        turret: Option<Turret>,
    },
    Deactivate,
    Collision {
        event: u16,
        other: EntityId,
    },
}

/// One PDU.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Message {
    /// The simulation protocol's version, or 0 for another protocol.
    pub version: u8,
    /// The exercise.
    pub exercise: u8,
    /// The vehicle and the news; `None` for a kind that is skipped.
    pub content: Option<(EntityId, Body)>,
}

/// Splits the first PDU from `bytes`.
pub(crate) fn split(bytes: &[u8]) -> Result<(&[u8], &[u8]), Malformed> {
    let available = bytes.len();
    let &[first, units, ..] = bytes
        .first_chunk::<UNIT>()
        .ok_or(Malformed::ShortHeader { available })?;
    if first != DATAGRAM {
        return Err(Malformed::SimnetField {
            field: "association version and kind",
            value: first,
        });
    }
    let length = UNIT * (1 + usize::from(units));
    bytes
        .split_at_checked(length)
        .ok_or(Malformed::LengthBeyondDatagram { length, available })
}

/// Reads a PDU that came from [`split`].
pub(crate) fn read(pdu: &[u8]) -> Result<Message, Malformed> {
    let from = &mut &pdu[..];
    let [_, _, group, protocol, ..]: [u8; UNIT] = get(from);
    if protocol != SIMULATION {
        return Ok(Message {
            version: 0,
            exercise: group,
            content: None,
        });
    }
    require(pdu, 2 * UNIT, "a simulation header")?;
    let [version, kind, exercise, ..]: [u8; UNIT] = get(from);
    if !(1..=3).contains(&version) {
        return Err(Malformed::SimnetField {
            field: "simulation protocol version",
            value: version,
        });
    }
    let content = match kind {
        VEHICLE_APPEARANCE => Some(read_appearance(pdu)?),
        DEACTIVATE_REQUEST => {
            require(pdu, 2 * UNIT + 8, "Deactivate Request")?;
            Some((get(from), Body::Deactivate))
        }
        COLLISION => {
            require(pdu, 2 * UNIT + 16, "Collision")?;
            Some((
                get(from),
                Body::Collision {
                    event: get(from),
                    other: get(from),
                },
            ))
        }
        _ => None,
    };
    Ok(Message {
        version,
        exercise,
        content,
    })
}

fn read_appearance(pdu: &[u8]) -> Result<(EntityId, Body), Malformed> {
    let need = |size| require(pdu, UNIT + size, "Vehicle Appearance");
    need(112)?;
    let from = &mut &pdu[2 * UNIT..];
    let (id, class, vehicle) = (get(from), get(from), get(from));
    let (velocity_mps, turret) = match class {
        CLASS_STATIC => ([0.0; 3], None),
        CLASS_SIMPLE => need(124).map(|()| (get(from), None))?,
        CLASS_TANK => need(132).map(|()| (get(from), Some(get(from))))?,
        value => {
            return Err(Malformed::SimnetField {
                field: "vehicle class",
                value,
            });
        }
    };
    Ok((
        id,
        Body::Appearance {
            vehicle,
            velocity_mps,
            turret,
        },
    ))
}

/// Appends a PDU from the simulator that owns vehicle `id`.
pub(crate) fn write(exercise: u8, id: EntityId, body: Body, out: &mut Vec<u8>) {
    let kind = match body {
        Body::Appearance { .. } => VEHICLE_APPEARANCE,
        Body::Deactivate => DEACTIVATE_REQUEST,
        Body::Collision { .. } => COLLISION,
    };
    let start = out.len();
    [DATAGRAM, 0, exercise, SIMULATION].put(out);
    id.site.put(out);
    id.application.put(out);
    [VERSION, kind, exercise, 0, 0, 0, 0, 0].put(out);
    id.put(out);
    match body {
        Body::Appearance {
            vehicle,
            velocity_mps,
            turret,
        } => {
            out.put_u8(if turret.is_some() {
                CLASS_TANK
            } else {
                CLASS_SIMPLE
            });
            vehicle.put(out);
            velocity_mps.put(out);
            if let Some(turret) = turret {
                turret.put(out);
            }
        }
        Body::Deactivate => out.put_u8(0),
        Body::Collision { event, other } => {
            event.put(out);
            other.put(out);
        }
    }
    let units = (out.len() - start).div_ceil(UNIT);
    out.resize(start + units * UNIT, 0);
    out[start + 1] = (units - 1) as u8;
}
