//! Linear and Areal Object State: ditches, wire, lanes and minefields.

use bytes::BufMut;

use super::header::{Header, body};
use super::layout::{Layout, fitting};
use crate::field::{Field, get};
use crate::malformed::Malformed;
use crate::values::force::Force;
use crate::values::id::EntityId;
use crate::values::pdu_type::PduType;

/// The fields that objects of both shapes have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ObjectHead {
    /// The object. Objects are numbered apart from entities.
    pub id: EntityId,
    /// The object that it belongs to, if any.
    pub referenced: EntityId,
    /// Counts its changes.
    pub update: u16,
    /// Who made it.
    pub force: Force,
    /// Its domain, kind, category and subcategory.
    pub object_type: [u8; 4],
    /// The site and application of the simulator that asked for it, and of the one that is to take it.
    pub simulators: [u8; 8],
}

impl ObjectHead {
    /// The bit of a general appearance that says that the object has been taken away.
    pub const REMOVED: u16 = 1 << 11;

    /// Whether a general appearance is that of an object that has been destroyed or taken away.
    pub fn is_gone(general: u16) -> bool {
        general & Self::REMOVED != 0 || general >> 8 & 3 == 2
    }

    fn start(from: &mut &[u8]) -> Self {
        Self {
            id: get(from),
            referenced: get(from),
            update: get(from),
            force: get(from),
            ..Self::default()
        }
    }

    fn put_start(&self, out: &mut Vec<u8>) {
        self.id.put(out);
        self.referenced.put(out);
        self.update.put(out);
        self.force.put(out);
    }
}

/// An object that covers a polygon.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ArealObject<'a> {
    /// What and whose it is.
    pub head: ObjectHead,
    /// What has changed since the last PDU.
    pub changes: u8,
    /// The appearance bits of its type.
    pub specific: u32,
    /// The appearance bits of all objects.
    pub general: u16,
    /// Its geocentric corners, as they are on the wire.
    pub records: &'a [[u8; 24]],
}

impl ArealObject<'_> {
    const SIZE: usize = 48;

    /// Its geocentric corners.
    pub fn corners_m(&self) -> impl Iterator<Item = [f64; 3]> {
        self.records.iter().map(|record| get(&mut &record[..]))
    }

    /// The record of a geocentric corner.
    pub fn corner(point_m: [f64; 3]) -> [u8; 24] {
        let mut record = [0; 24];
        point_m.put(&mut &mut record[..]);
        record
    }
}

impl<'a> Layout<'a> for ArealObject<'a> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let from = &mut body(pdu, pdu_type, Self::SIZE)?;
        let (mut head, changes) = (ObjectHead::start(from), get(from));
        head.object_type = get(from);
        let (specific, general, count): (_, _, u16) = (get(from), get(from), get(from));
        head.simulators = get(from);
        let end = Self::SIZE + 24 * usize::from(count);
        body(pdu, pdu_type, end)?;
        Ok(Self {
            head,
            changes,
            specific,
            general,
            records: pdu[Self::SIZE..end].as_chunks().0,
        })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let records: &[[u8; 24]] = fitting(self.records.as_flattened(), Self::SIZE)
            .as_chunks()
            .0;
        header.put(pdu_type, Self::SIZE + size_of_val(records), out);
        self.head.put_start(out);
        self.changes.put(out);
        self.head.object_type.put(out);
        self.specific.put(out);
        self.general.put(out);
        (records.len() as u16).put(out);
        self.head.simulators.put(out);
        out.put_slice(records.as_flattened());
    }
}

/// One straight piece of a linear object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinearSegment {
    /// The appearance bits of all objects.
    pub general: u16,
    /// Where it begins, geocentric.
    pub start_m: [f64; 3],
    /// The Euler angles of the way that it runs.
    pub angles_rad: [f32; 3],
    /// How long it is.
    pub length_m: f32,
    /// How wide it is.
    pub width_m: f32,
}

/// An object that runs along a line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinearObject<'a> {
    /// What and whose it is.
    pub head: ObjectHead,
    /// How many segments it has.
    count: u8,
    /// The segments, as they are on the wire.
    records: &'a [u8],
}

impl<'a> LinearObject<'a> {
    const SIZE: usize = 40;
    /// Before version 7 a segment's four sizes are whole metres, and since then they are floats.
    const SEGMENT_SIZES: [usize; 2] = [56, 64];

    /// An object with the first 255 of these segments, in the layout of a protocol version.
    pub fn build(
        head: ObjectHead,
        segments: impl Iterator<Item = LinearSegment>,
        version: u8,
        storage: &'a mut Vec<u8>,
    ) -> Self {
        storage.clear();
        let mut count = 0;
        for (number, segment) in (1..=u8::MAX).zip(segments) {
            count = number;
            [number, 0].put(storage);
            segment.general.put(storage);
            0_u32.put(storage);
            segment.start_m.put(storage);
            segment.angles_rad.put(storage);
            for size_m in [segment.length_m, segment.width_m, 0.0, 0.0] {
                match version {
                    7.. => size_m.put(storage),
                    _ => (size_m.round() as u16).put(storage),
                }
            }
            0_u32.put(storage);
        }
        let records = storage;
        Self {
            head,
            count,
            records,
        }
    }

    /// Its segments, in order.
    pub fn segments(&self) -> impl Iterator<Item = LinearSegment> {
        let size = self.records.len().checked_div(self.count.into());
        self.records.chunks(size.unwrap_or(1)).map(|record| {
            let (general, from) = (get(&mut &record[2..]), &mut &record[8..]);
            let (start_m, angles_rad) = (get(from), get(from));
            let [length_m, width_m] = [(); 2].map(|()| match record.len() {
                64 => get(from),
                _ => get::<u16>(from).into(),
            });
            LinearSegment {
                general,
                start_m,
                angles_rad,
                length_m,
                width_m,
            }
        })
    }
}

impl<'a> Layout<'a> for LinearObject<'a> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let from = &mut body(pdu, pdu_type, Self::SIZE)?;
        let (mut head, count) = (ObjectHead::start(from), get::<u8>(from));
        (head.simulators, head.object_type) = (get(from), get(from));
        let [short, long] = Self::SEGMENT_SIZES.map(|size| Self::SIZE + size * usize::from(count));
        let end = if pdu.len() >= long { long } else { short };
        body(pdu, pdu_type, end)?;
        let records = &pdu[Self::SIZE..end];
        Ok(Self {
            head,
            count,
            records,
        })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        header.put(pdu_type, Self::SIZE + self.records.len(), out);
        self.head.put_start(out);
        self.count.put(out);
        self.head.simulators.put(out);
        self.head.object_type.put(out);
        out.put_slice(self.records);
    }
}
