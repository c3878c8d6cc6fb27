//! The six PDUs of resupply and repair. They share one body.

use bytes::BufMut;

use super::header::{Header, body};
use super::layout::Layout;
use crate::field::{Field, get, record};
use crate::malformed::Malformed;
use crate::values::entity_type::EntityType;
use crate::values::id::EntityId;
use crate::values::pdu_type::PduType;

const CANCEL_SIZE: usize = 24;
const SIZE: usize = 28;

/// An amount of one kind of supply: litres of a fuel, or rounds of a munition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Supply {
    /// What it is.
    pub kind: EntityType,
    /// How much of it there is.
    pub amount: f32,
}

record!(Supply { kind, amount });

impl Supply {
    /// The record for the wire.
    pub fn to_record(self) -> [u8; 12] {
        let mut record = [0; 12];
        self.put(&mut &mut record[..]);
        record
    }
}

/// One step of a resupply or a repair.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Service<'a> {
    /// The entity that is served.
    pub receiver: EntityId,
    /// The entity that supplies or repairs it.
    pub supplier: EntityId,
    /// The service in a Service Request, the repair in a Repair Complete, and the result in a Repair
    /// Response.
    pub code: u16,
    /// The supplies of a request, an offer or a receipt. Only the first 255 are encoded.
    pub records: &'a [[u8; 12]],
}

impl Service<'_> {
    /// The service of a request for supplies.
    pub const RESUPPLY: u16 = 1;
    /// The service of a request for repair.
    pub const REPAIR: u16 = 2;

    /// The supplies, in order.
    pub fn supplies(&self) -> impl Iterator<Item = Supply> {
        self.records.iter().map(|record| get(&mut &record[..]))
    }
}

impl<'a> Layout<'a> for Service<'a> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let is_cancel = pdu_type == PduType::RESUPPLY_CANCEL;
        let from = &mut body(pdu, pdu_type, if is_cancel { CANCEL_SIZE } else { SIZE })?;
        let (receiver, supplier) = (get(from), get(from));
        let (code, count) = match pdu_type {
            PduType::RESUPPLY_CANCEL => (0, 0),
            PduType::SERVICE_REQUEST => (from[0].into(), from[1]),
            PduType::REPAIR_COMPLETE => (get(from), 0),
            PduType::REPAIR_RESPONSE => (from[0].into(), 0),
            _ => (0, from[0]),
        };
        let end = SIZE + 12 * usize::from(count);
        let mut records = &[][..];
        if count > 0 {
            body(pdu, pdu_type, end)?;
            records = pdu[SIZE..end].as_chunks().0;
        }
        Ok(Self {
            receiver,
            supplier,
            code,
            records,
        })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let count = u8::try_from(self.records.len()).unwrap_or(u8::MAX);
        let [high, low] = self.code.to_be_bytes();
        let (word, count): (&[u8], _) = match pdu_type {
            PduType::RESUPPLY_CANCEL => (&[], 0),
            PduType::SERVICE_REQUEST => (&[low, count, 0, 0], count),
            PduType::REPAIR_COMPLETE => (&[high, low, 0, 0], 0),
            PduType::REPAIR_RESPONSE => (&[low, 0, 0, 0], 0),
            _ => (&[count, 0, 0, 0], count),
        };
        let records = self.records[..count.into()].as_flattened();
        header.put(pdu_type, CANCEL_SIZE + word.len() + records.len(), out);
        self.receiver.put(out);
        self.supplier.put(out);
        out.put_slice(word);
        out.put_slice(records);
    }
}
