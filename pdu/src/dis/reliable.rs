//! Simulation management with reliability. Most of its PDUs are a plain PDU with one more field.

use bytes::BufMut;

use super::action::Action;
use super::datums::Datums;
use super::header::{Header, body};
use super::layout::{Fixed, Layout, fitting};
use super::management::{Data, DataQuery, EntityRequest, StartResume, StopFreeze};
use crate::field::{Field, get, record};
use crate::malformed::Malformed;
use crate::values::id::EntityId;
use crate::values::pdu_type::PduType;

/// The reliable form of a simulation-management PDU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reliable<T> {
    /// The service that the sender asks for: 0 is acknowledged, and 1 unacknowledged.
    pub service: u8,
    /// The fields that the plain form has too.
    pub plain: T,
}

/// The reliability service, when it is padded to four bytes.
#[derive(Clone, Copy)]
struct Service(u8);

record!(Service { 0 + 3 });

impl Fixed for Reliable<EntityRequest> {
    const SIZE: usize = 32;
}

impl Field for Reliable<EntityRequest> {
    fn get(from: &mut &[u8]) -> Self {
        let (originator, receiver, Service(service)) = (get(from), get(from), get(from));
        let plain = EntityRequest {
            originator,
            receiver,
            request: get(from),
        };
        Self { service, plain }
    }

    fn put(self, out: &mut impl BufMut) {
        self.plain.originator.put(out);
        self.plain.receiver.put(out);
        Service(self.service).put(out);
        self.plain.request.put(out);
    }
}

impl Fixed for Reliable<StartResume> {
    const SIZE: usize = 48;
}

/// The service stands where the plain form has its request number, which then follows.
impl Field for Reliable<StartResume> {
    fn get(from: &mut &[u8]) -> Self {
        let mut plain = StartResume::get(from);
        let [service, ..] = plain.request.to_be_bytes();
        plain.request = get(from);
        Self { service, plain }
    }

    fn put(self, out: &mut impl BufMut) {
        let request = u32::from_be_bytes([self.service, 0, 0, 0]);
        StartResume {
            request,
            ..self.plain
        }
        .put(out);
        self.plain.request.put(out);
    }
}

impl Reliable<StopFreeze> {
    /// The service takes the first byte of the plain form's padding.
    const SERVICE_OFFSET: usize = 34;
}

impl Layout<'_> for Reliable<StopFreeze> {
    fn read(pdu: &[u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let plain = StopFreeze::read(pdu, pdu_type)?;
        let service = pdu[Self::SERVICE_OFFSET];
        Ok(Self { service, plain })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let start = out.len();
        self.plain.write(header, pdu_type, out);
        out[start + Self::SERVICE_OFFSET] = self.service;
    }
}

impl Reliable<Action<'_>> {
    /// Where the datums start without, and with, the padding that version 7 puts before them.
    const DATUMS_OFFSETS: [usize; 2] = [36, 40];
}

impl<'a> Layout<'a> for Reliable<Action<'a>> {
    /// Some libraries leave the padding out of version 7 too, and others put it into version 6.
    /// Datums are padded to eight bytes, so the length tells the two forms apart.
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let is_padded = match pdu.len() % 8 {
            0 => true,
            4 => false,
            _ => pdu.first() == Some(&7),
        };
        let datums = Datums::read(pdu, pdu_type, Self::DATUMS_OFFSETS[usize::from(is_padded)])?;
        let from = &mut &pdu[Header::SIZE..];
        let (originator, receiver, Service(service)) = (get(from), get(from), get(from));
        let plain = Action {
            originator,
            receiver,
            request: get(from),
            code: get(from),
            datums,
        };
        Ok(Self { service, plain })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let (start, action) = (out.len(), &self.plain);
        let offset = Self::DATUMS_OFFSETS[usize::from(header.version >= 7)];
        let padded_size = |datums: &Datums| offset + datums.bytes().len().next_multiple_of(8);
        let datums = Some(action.datums).filter(|it| padded_size(it) <= u16::MAX.into());
        let datums = datums.unwrap_or_default();
        header.put(pdu_type, padded_size(&datums), out);
        action.originator.put(out);
        action.receiver.put(out);
        Service(self.service).put(out);
        action.request.put(out);
        action.code.put(out);
        out.resize(start + offset, 0);
        out.extend_from_slice(datums.bytes());
        out.resize(start + padded_size(&datums), 0);
    }
}

impl<'a> Layout<'a> for Reliable<DataQuery<'a>> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let plain = DataQuery::read_around(pdu, pdu_type, 4)?;
        let service = pdu[Header::SIZE + 12];
        Ok(Self { service, plain })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let service = [self.service, 0, 0, 0];
        self.plain.write_around(header, pdu_type, &service, out);
    }
}

/// Set Data-R has the service before the request number, and Data-R has it after. The two take
/// the place of the plain form's request number and padding.
impl<'a> Layout<'a> for Reliable<Data<'a>> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let mut plain = Data::read(pdu, pdu_type)?;
        let [service_at, request_at] = data_offsets(pdu_type);
        plain.request = get(&mut &pdu[request_at..]);
        let service = pdu[service_at];
        Ok(Self { service, plain })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let [service_at, request_at] = data_offsets(pdu_type).map(|at| out.len() + at);
        self.plain.write(header, pdu_type, out);
        Service(self.service).put(&mut &mut out[service_at..]);
        self.plain.request.put(&mut &mut out[request_at..]);
    }
}

/// Where the service and the request number are.
fn data_offsets(pdu_type: PduType) -> [usize; 2] {
    match pdu_type {
        PduType::SET_DATA_R => [24, 28],
        _ => [28, 24],
    }
}

/// The body of Record-R, Set Record-R and Record Query-R.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Records<'a> {
    /// The sender.
    pub originator: EntityId,
    /// Whom it is for.
    pub receiver: EntityId,
    /// Ties a Record-R to its request.
    pub request: u32,
    /// As in [`Reliable`].
    pub service: u8,
    /// Why the records are sent or wanted. It is padding in Set Record-R.
    pub event_type: u16,
    /// The rest of the PDU, which differs between types and versions, and is not read.
    pub rest: &'a [u8],
}

impl Records<'_> {
    /// The rest of a Record-R that has no records: its serial number, and a count of 0.
    pub const NONE: &'static [u8] = &[0; 8];
    const REST_OFFSET: usize = 32;
}

impl<'a> Layout<'a> for Records<'a> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        // Each of the three has a count, at least.
        let from = &mut body(pdu, pdu_type, Self::REST_OFFSET + 4)?;
        let (originator, receiver, request) = (get(from), get(from), get(from));
        let [service, _]: [u8; 2] = get(from);
        Ok(Self {
            originator,
            receiver,
            request,
            service,
            event_type: get(from),
            rest: from,
        })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let rest = fitting(self.rest, Self::REST_OFFSET);
        header.put(pdu_type, Self::REST_OFFSET + rest.len(), out);
        self.originator.put(out);
        self.receiver.put(out);
        self.request.put(out);
        [self.service, 0].put(out);
        self.event_type.put(out);
        out.extend_from_slice(rest);
    }
}
