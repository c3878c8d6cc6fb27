//! The simulation-management PDUs. Each starts with who sent it and whom it is for.

use super::datums::Datums;
use super::header::{Header, body};
use super::layout::{Fixed, Layout};
use crate::field::{Field, get, record};
use crate::malformed::{Malformed, require};
use crate::values::id::EntityId;
use crate::values::pdu_type::PduType;
use crate::values::time::{ClockTime, Timestamp};

/// The size of the header and the two addresses.
const ADDRESSED: usize = Header::SIZE + 12;

/// The body of Create Entity and of Remove Entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EntityRequest {
    /// The sender.
    pub originator: EntityId,
    /// The entity to create or remove.
    pub receiver: EntityId,
    /// Repeated in the Acknowledge.
    pub request: u32,
}

impl Fixed for EntityRequest {
    const SIZE: usize = 28;
}

record!(EntityRequest {
    originator,
    receiver,
    request
});

/// An order to start, or to go on after a freeze.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StartResume {
    /// The sender.
    pub originator: EntityId,
    /// Who is to start.
    pub receiver: EntityId,
    /// When to start.
    pub real_time: ClockTime,
    /// The time of day in the simulated world at that moment.
    pub simulation_time: ClockTime,
    /// Repeated in the Acknowledge.
    pub request: u32,
}

impl Fixed for StartResume {
    const SIZE: usize = 44;
}

record!(StartResume {
    originator,
    receiver,
    real_time,
    simulation_time,
    request
});

/// An order to stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StopFreeze {
    /// The sender.
    pub originator: EntityId,
    /// Who is to stop.
    pub receiver: EntityId,
    /// When to stop.
    pub real_time: ClockTime,
    /// 1 is a recess, 2 the end of the exercise; the standard lists the rest.
    pub reason: u8,
    /// What goes on while frozen: bit 0 the clock, bit 1 sending, bit 2 receiving.
    pub frozen_behavior: u8,
    /// Repeated in the Acknowledge.
    pub request: u32,
}

impl Fixed for StopFreeze {
    const SIZE: usize = 40;
}

record!(StopFreeze { originator, receiver, real_time, reason, frozen_behavior + 2, request });

/// The answer to a Create, Remove, Start or Stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Acknowledge {
    /// The sender.
    pub originator: EntityId,
    /// Who made the request.
    pub receiver: EntityId,
    /// The kind of request, such as [`Self::START_RESUME`].
    pub acknowledged: u16,
    /// [`Self::ABLE`] or [`Self::UNABLE`].
    pub response: u16,
    /// The request's number.
    pub request: u32,
}

impl Acknowledge {
    /// The request was a Create Entity.
    pub const CREATE_ENTITY: u16 = 1;
    /// The request was a Remove Entity.
    pub const REMOVE_ENTITY: u16 = 2;
    /// The request was a Start/Resume.
    pub const START_RESUME: u16 = 3;
    /// The request was a Stop/Freeze.
    pub const STOP_FREEZE: u16 = 4;
    /// The response "able to comply".
    pub const ABLE: u16 = 1;
    /// The response "unable to comply".
    pub const UNABLE: u16 = 2;
}

impl Fixed for Acknowledge {
    const SIZE: usize = 32;
}

record!(Acknowledge {
    originator,
    receiver,
    acknowledged,
    response,
    request
});

/// Free text, in variable datums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comment<'a> {
    /// The sender.
    pub originator: EntityId,
    /// Whom it is for.
    pub receiver: EntityId,
    /// The text.
    pub datums: Datums<'a>,
}

impl<'a> Layout<'a> for Comment<'a> {
    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        header.put(pdu_type, ADDRESSED + self.datums.bytes().len(), out);
        self.originator.put(out);
        self.receiver.put(out);
        out.extend_from_slice(self.datums.bytes());
    }

    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let datums = Datums::read(pdu, pdu_type, ADDRESSED)?;
        let from = &mut &pdu[Header::SIZE..];
        Ok(Self {
            originator: get(from),
            receiver: get(from),
            datums,
        })
    }
}

/// The body of Data and of Set Data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Data<'a> {
    /// The sender.
    pub originator: EntityId,
    /// Whom it is for.
    pub receiver: EntityId,
    /// Ties an answer to its Data Query or Set Data.
    pub request: u32,
    /// The values.
    pub datums: Datums<'a>,
}

impl Data<'_> {
    const DATUMS_OFFSET: usize = ADDRESSED + 8;
}

impl<'a> Layout<'a> for Data<'a> {
    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        header.put(
            pdu_type,
            Self::DATUMS_OFFSET + self.datums.bytes().len(),
            out,
        );
        self.originator.put(out);
        self.receiver.put(out);
        self.request.put(out);
        0_u32.put(out);
        out.extend_from_slice(self.datums.bytes());
    }

    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let datums = Datums::read(pdu, pdu_type, Self::DATUMS_OFFSET)?;
        let from = &mut &pdu[Header::SIZE..];
        Ok(Self {
            originator: get(from),
            receiver: get(from),
            request: get(from),
            datums,
        })
    }
}

/// Something of note happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EventReport<'a> {
    /// The sender.
    pub originator: EntityId,
    /// Whom it is for.
    pub receiver: EntityId,
    /// What happened.
    pub event_type: u32,
    /// The details.
    pub datums: Datums<'a>,
}

/// The layout is that of [`Data`], with the event type in place of the request.
impl<'a> Layout<'a> for EventReport<'a> {
    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let Self {
            originator,
            receiver,
            event_type: request,
            datums,
        } = *self;
        Data {
            originator,
            receiver,
            request,
            datums,
        }
        .write(header, pdu_type, out);
    }

    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let Data {
            originator,
            receiver,
            request,
            datums,
        } = Data::read(pdu, pdu_type)?;
        Ok(Self {
            originator,
            receiver,
            event_type: request,
            datums,
        })
    }
}

/// A request for values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DataQuery<'a> {
    /// The sender.
    pub originator: EntityId,
    /// Who is asked.
    pub receiver: EntityId,
    /// Repeated in the Data that answers.
    pub request: u32,
    /// How often to answer; 0 for once.
    pub interval: Timestamp,
    /// The big-endian ids of the fixed datums wanted. They are encoded as far as they fit.
    pub fixed_ids: &'a [[u8; 4]],
    /// The same for variable datums.
    pub variable_ids: &'a [[u8; 4]],
}

impl<'a> DataQuery<'a> {
    const SIZE: usize = 40;

    /// Writes the PDU with `extra` after the addresses, where the reliable form has its service.
    pub(super) fn write_around(
        &self,
        header: Header,
        pdu_type: PduType,
        extra: &[u8],
        out: &mut Vec<u8>,
    ) {
        let size = Self::SIZE + extra.len();
        let room = (usize::from(u16::MAX) - size) / 4;
        let fixed = self.fixed_ids.len().min(room);
        let variable = self.variable_ids.len().min(room - fixed);
        header.put(pdu_type, size + 4 * (fixed + variable), out);
        self.originator.put(out);
        self.receiver.put(out);
        out.extend_from_slice(extra);
        self.request.put(out);
        self.interval.put(out);
        (fixed as u32).put(out);
        (variable as u32).put(out);
        out.extend_from_slice(self.fixed_ids[..fixed].as_flattened());
        out.extend_from_slice(self.variable_ids[..variable].as_flattened());
    }

    /// Reads a PDU that has `extra` bytes after the addresses.
    pub(super) fn read_around(
        pdu: &'a [u8],
        pdu_type: PduType,
        extra: usize,
    ) -> Result<Self, Malformed> {
        let start = Self::SIZE + extra;
        let from = &mut body(pdu, pdu_type, start)?;
        let (originator, receiver) = (get(from), get(from));
        *from = &from[extra..];
        let (request, interval) = (get(from), get(from));
        let (fixed, variable) = (u32::get(from) as usize, u32::get(from) as usize);
        let size = fixed
            .saturating_add(variable)
            .saturating_mul(4)
            .saturating_add(start);
        require(pdu, size, pdu_type.label())?;
        let (fixed_ids, variable_ids) = pdu[start..size].as_chunks().0.split_at(fixed);
        Ok(Self {
            originator,
            receiver,
            request,
            interval,
            fixed_ids,
            variable_ids,
        })
    }
}

impl<'a> Layout<'a> for DataQuery<'a> {
    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        self.write_around(header, pdu_type, &[], out);
    }

    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        Self::read_around(pdu, pdu_type, 0)
    }
}
