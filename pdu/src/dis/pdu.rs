//! A PDU of any type.

use super::entity_state::{EntityState, EntityStateUpdate};
use super::header::{Header, body};
use super::management::{
    Acknowledge, Comment, Data, DataQuery, EntityRequest, EventReport, StartResume, StopFreeze,
};
use super::warfare::{Collision, Detonation, Fire};
use crate::field::{Field, get};
use crate::malformed::Malformed;
use crate::values::pdu_type::PduType;

/// The body of a PDU. Bytes after the last field of a known type are ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pdu<'a> {
    /// Type 1.
    EntityState(EntityState<'a>),
    /// Type 2.
    Fire(Fire),
    /// Type 3.
    Detonation(Detonation<'a>),
    /// Type 4.
    Collision(Collision),
    /// Type 11.
    CreateEntity(EntityRequest),
    /// Type 12.
    RemoveEntity(EntityRequest),
    /// Type 13.
    StartResume(StartResume),
    /// Type 14.
    StopFreeze(StopFreeze),
    /// Type 15.
    Acknowledge(Acknowledge),
    /// Type 18.
    DataQuery(DataQuery<'a>),
    /// Type 19.
    SetData(Data<'a>),
    /// Type 20.
    Data(Data<'a>),
    /// Type 21.
    EventReport(EventReport<'a>),
    /// Type 22.
    Comment(Comment<'a>),
    /// Type 67.
    EntityStateUpdate(EntityStateUpdate<'a>),
    /// Any other type: the whole PDU, header included. It is empty for a SIMNET PDU of a kind that
    /// has no DIS form here.
    Other(&'a [u8]),
}

impl<'a> Pdu<'a> {
    /// The PDU's type.
    pub fn pdu_type(&self) -> PduType {
        match self {
            Self::EntityState(_) => PduType::ENTITY_STATE,
            Self::Fire(_) => PduType::FIRE,
            Self::Detonation(_) => PduType::DETONATION,
            Self::Collision(_) => PduType::COLLISION,
            Self::CreateEntity(_) => PduType::CREATE_ENTITY,
            Self::RemoveEntity(_) => PduType::REMOVE_ENTITY,
            Self::StartResume(_) => PduType::START_RESUME,
            Self::StopFreeze(_) => PduType::STOP_FREEZE,
            Self::Acknowledge(_) => PduType::ACKNOWLEDGE,
            Self::DataQuery(_) => PduType::DATA_QUERY,
            Self::SetData(_) => PduType::SET_DATA,
            Self::Data(_) => PduType::DATA,
            Self::EventReport(_) => PduType::EVENT_REPORT,
            Self::Comment(_) => PduType::COMMENT,
            Self::EntityStateUpdate(_) => PduType::ENTITY_STATE_UPDATE,
            Self::Other(bytes) => PduType(bytes.get(2).copied().unwrap_or(0)),
        }
    }

    /// Appends the PDU to `out`, with its true length in the header.
    #[inline]
    pub fn encode(&self, header: Header, out: &mut Vec<u8>) {
        let pdu_type = self.pdu_type();
        let to = (header, pdu_type);
        match self {
            Self::EntityState(state) => state.encode(header, out),
            Self::Fire(fire) => put_fixed(*fire, Fire::SIZE, to, out),
            Self::Detonation(detonation) => detonation.encode(header, out),
            Self::Collision(collision) => put_fixed(*collision, Collision::SIZE, to, out),
            Self::CreateEntity(request) | Self::RemoveEntity(request) => {
                put_fixed(*request, EntityRequest::SIZE, to, out);
            }
            Self::StartResume(start) => put_fixed(*start, StartResume::SIZE, to, out),
            Self::StopFreeze(stop) => put_fixed(*stop, StopFreeze::SIZE, to, out),
            Self::Acknowledge(answer) => put_fixed(*answer, Acknowledge::SIZE, to, out),
            Self::DataQuery(query) => query.encode(header, out),
            Self::SetData(data) | Self::Data(data) => data.encode(header, pdu_type, out),
            Self::EventReport(report) => report.encode(header, out),
            Self::Comment(comment) => comment.encode(header, out),
            Self::EntityStateUpdate(update) => update.encode(header, out),
            Self::Other(bytes) => put_other(bytes, header, out),
        }
    }

    #[inline]
    pub(crate) fn decode(pdu_type: PduType, pdu: &'a [u8]) -> Result<Self, Malformed> {
        match pdu_type {
            PduType::ENTITY_STATE => Ok(Self::EntityState(EntityState::decode(pdu)?)),
            _ => Self::decode_rarer(pdu_type, pdu),
        }
    }

    /// Kept out of line, so that the path of an Entity State is small enough to be inlined.
    fn decode_rarer(pdu_type: PduType, pdu: &'a [u8]) -> Result<Self, Malformed> {
        let sized = |size| body(pdu, pdu_type, size);
        Ok(match pdu_type {
            PduType::FIRE => Self::Fire(get(&mut sized(Fire::SIZE)?)),
            PduType::DETONATION => Self::Detonation(Detonation::decode(pdu)?),
            PduType::COLLISION => Self::Collision(get(&mut sized(Collision::SIZE)?)),
            PduType::CREATE_ENTITY => Self::CreateEntity(get(&mut sized(EntityRequest::SIZE)?)),
            PduType::REMOVE_ENTITY => Self::RemoveEntity(get(&mut sized(EntityRequest::SIZE)?)),
            PduType::START_RESUME => Self::StartResume(get(&mut sized(StartResume::SIZE)?)),
            PduType::STOP_FREEZE => Self::StopFreeze(get(&mut sized(StopFreeze::SIZE)?)),
            PduType::ACKNOWLEDGE => Self::Acknowledge(get(&mut sized(Acknowledge::SIZE)?)),
            PduType::DATA_QUERY => Self::DataQuery(DataQuery::decode(pdu)?),
            PduType::SET_DATA => Self::SetData(Data::decode(pdu, pdu_type)?),
            PduType::DATA => Self::Data(Data::decode(pdu, pdu_type)?),
            PduType::EVENT_REPORT => Self::EventReport(EventReport::decode(pdu)?),
            PduType::COMMENT => Self::Comment(Comment::decode(pdu)?),
            PduType::ENTITY_STATE_UPDATE => {
                Self::EntityStateUpdate(EntityStateUpdate::decode(pdu)?)
            }
            _ => Self::Other(pdu),
        })
    }
}

fn put_fixed(
    body: impl Field,
    size: usize,
    (header, pdu_type): (Header, PduType),
    out: &mut Vec<u8>,
) {
    header.put(pdu_type, size, out);
    body.put(out);
}

/// Bytes that are not a whole PDU add nothing.
fn put_other(pdu: &[u8], header: Header, out: &mut Vec<u8>) {
    let (Some((&start, body)), Ok(length)) = (pdu.split_first_chunk(), u16::try_from(pdu.len()))
    else {
        return;
    };
    let mut start: [u8; Header::SIZE] = start;
    header.overwrite(&mut start);
    length.put(&mut &mut start[8..]);
    out.extend_from_slice(&start);
    out.extend_from_slice(body);
}
