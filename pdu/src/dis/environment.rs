//! Environmental Process: a cloud, as spheres.

use bytes::BufMut;

use super::header::{Header, body};
use super::layout::{Layout, fitting};
use crate::field::{Field, get};
use crate::malformed::Malformed;
use crate::values::entity_type::EntityType;
use crate::values::id::EntityId;
use crate::values::pdu_type::PduType;

/// The kind of the geometry record "Sphere 1".
const SPHERE: u32 = 851_968;

/// A cloud or the like.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EnvironmentalProcess<'a> {
    /// The process.
    pub id: EntityId,
    /// What it is.
    pub kind: EntityType,
    /// The sender's model of it.
    pub model: u8,
    /// Bit 0 is set in its last PDU, and bit 1 while it is active.
    pub status: u8,
    /// How many records it has.
    pub count: u16,
    /// Counts its PDUs.
    pub sequence: u16,
    /// Its records, as they are on the wire.
    pub records: &'a [u8],
}

impl EnvironmentalProcess<'_> {
    const SIZE: usize = 32;
    /// The status of a process that goes on.
    pub const ACTIVE: u8 = 2;
    /// The status of a process's last PDU.
    pub const LAST: u8 = 1;

    /// The record of a sphere around a geocentric point.
    pub fn sphere(centre_m: [f64; 3], radius_m: f32) -> [u8; 40] {
        let mut record = [0; 40];
        let to = &mut &mut record[..];
        SPHERE.put(to);
        320_u16.put(to);
        [0_u8; 2].put(to);
        centre_m.put(to);
        radius_m.put(to);
        record
    }

    /// The geocentric centre and the radius of the first of its records that is a sphere.
    pub fn first_sphere(&self) -> Option<([f64; 3], f32)> {
        let mut rest = self.records;
        while let Some(mut head) = rest.get(..8) {
            let (kind, bits): (u32, u16) = (get(&mut head), get(&mut head));
            if kind == SPHERE {
                let from = &mut rest.get(8..36)?;
                return Some((get(from), get(from)));
            }
            rest = rest.get(usize::from(bits).div_ceil(64).max(1) * 8..)?;
        }
        None
    }
}

impl<'a> Layout<'a> for EnvironmentalProcess<'a> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let from = &mut body(pdu, pdu_type, Self::SIZE)?;
        Ok(Self {
            id: get(from),
            kind: get(from),
            model: get(from),
            status: get(from),
            count: get(from),
            sequence: get(from),
            records: fitting(from, Self::SIZE),
        })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let records = fitting(self.records, Self::SIZE);
        header.put(pdu_type, Self::SIZE + records.len(), out);
        self.id.put(out);
        self.kind.put(out);
        [self.model, self.status].put(out);
        self.count.put(out);
        self.sequence.put(out);
        out.put_slice(records);
    }
}
