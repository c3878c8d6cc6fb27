//! A PDU of any type.

use super::entity_state::{EntityState, EntityStateUpdate};
use super::header::Header;
use super::layout::{Layout, put_whole};
use super::management::{
    Acknowledge, Comment, Data, DataQuery, EntityRequest, EventReport, StartResume, StopFreeze,
};
use super::table::Body;
use super::warfare::{Collision, Detonation, Fire};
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

/// The methods that pair each variant with its type. The list does not grow: a type that was
/// released as [`Pdu::Other`] stays so, and [`Pdu::body`] reads it further.
macro_rules! variants {
    ($($constant:ident $variant:ident,)*) => {
        impl<'a> Pdu<'a> {
            /// The PDU's type.
            pub fn pdu_type(&self) -> PduType {
                match self {
                    $(Self::$variant(_) => PduType::$constant,)*
                    Self::Other(bytes) => PduType(bytes.get(2).copied().unwrap_or(0)),
                }
            }

            /// Appends the PDU to `out`, with its true length in the header.
            #[inline]
            pub fn encode(&self, header: Header, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant(body) => body.write(header, PduType::$constant, out),)*
                    Self::Other(bytes) => put_whole(bytes, header, out),
                }
            }

            /// The PDU's body, read further if the PDU is [`Other`](Self::Other) and the table has
            /// a body for its type. Only that further reading can fail.
            #[doc(hidden)]
            #[inline]
            pub fn body(&self) -> Result<Body<'a>, Malformed> {
                match *self {
                    $(Self::$variant(body) => Ok(Body::$variant(body)),)*
                    Self::Other(bytes) => Body::decode(self.pdu_type(), bytes),
                }
            }

            /// Kept out of line, so that the path of an Entity State is small enough to be inlined.
            fn decode_rarer(pdu_type: PduType, pdu: &'a [u8]) -> Result<Self, Malformed> {
                match pdu_type {
                    $(PduType::$constant => Layout::read(pdu, pdu_type).map(Self::$variant),)*
                    _ => Ok(Self::Other(pdu)),
                }
            }
        }
    };
}

variants! {
    ENTITY_STATE EntityState,
    FIRE Fire,
    DETONATION Detonation,
    COLLISION Collision,
    CREATE_ENTITY CreateEntity,
    REMOVE_ENTITY RemoveEntity,
    START_RESUME StartResume,
    STOP_FREEZE StopFreeze,
    ACKNOWLEDGE Acknowledge,
    DATA_QUERY DataQuery,
    SET_DATA SetData,
    DATA Data,
    EVENT_REPORT EventReport,
    COMMENT Comment,
    ENTITY_STATE_UPDATE EntityStateUpdate,
}

impl<'a> Pdu<'a> {
    #[inline]
    pub(crate) fn decode(pdu_type: PduType, pdu: &'a [u8]) -> Result<Self, Malformed> {
        match pdu_type {
            PduType::ENTITY_STATE => Ok(Self::EntityState(EntityState::read(pdu, pdu_type)?)),
            _ => Self::decode_rarer(pdu_type, pdu),
        }
    }
}
