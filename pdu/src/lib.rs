//! DIS and SIMNET on the wire, and the dead-reckoning formulas.
//!
//! [`Frames`] splits a DIS datagram, and [`Frame::decode`] reads each [`Pdu`] without allocating.
//! [`Codec`] does the same for any [`Protocol`], and presents SIMNET as the DIS types.
//!
//! ```
//! use cgf_pdu::{EntityState, Frames, Header, Marking, Pdu, Timestamp};
//!
//! let state = EntityState { marking: Marking::new("A11"), ..Default::default() };
//! let mut datagram = Vec::new();
//! state.encode(Header::new(7, 1, Timestamp::default()), &mut datagram);
//!
//! for frame in Frames::new(&datagram) {
//!     assert_eq!(frame?.decode()?, Pdu::EntityState(state));
//! }
//! # Ok::<(), cgf_pdu::Malformed>(())
//! ```

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod codec;
mod dead_reckoning;
mod dis;
mod field;
mod malformed;
mod orientation;
pub mod simnet;
mod values;

pub use codec::{Codec, Protocol, Received};
pub use dead_reckoning::{Algorithm, Implausible, Kinematics};
pub use dis::datums::{Datums, VariableDatum};
pub use dis::entity_state::{EntityState, EntityStateUpdate};
pub use dis::frames::{Frame, Frames};
pub use dis::header::Header;
pub use dis::management::{
    Acknowledge, Comment, Data, DataQuery, EntityRequest, EventReport, StartResume, StopFreeze,
};
pub use dis::parameter::{Articulation, Parameter};
pub use dis::pdu::Pdu;
#[doc(hidden)]
pub use dis::table::Body;
pub use dis::warfare::{Collision, Descriptor, Detonation, Fire};
#[doc(hidden)]
pub use dis::{
    action::Action,
    aggregate::{AggregateMarking, AggregateState, IdList, SilentSystems},
    contact_report::{ContactReport, ReportedContact},
    emission::{Beam, Emission, EmitterSystem, Iff},
    environment::EnvironmentalProcess,
    logistics::{Service, Supply},
    objects::{ArealObject, LinearObject, LinearSegment, ObjectHead},
    radio::{Modulation, RadioId, RadioState, Receiver, Signal, Transmitter},
    reliable::{Records, Reliable},
};
pub use malformed::Malformed;
pub use orientation::{Attitude, BodyAxes};
pub use values::appearance::Appearance;
pub use values::entity_type::EntityType;
pub use values::family::Family;
pub use values::force::Force;
pub use values::id::{EntityId, EventId};
pub use values::marking::Marking;
pub use values::pdu_type::PduType;
pub use values::text::ParseError;
pub use values::time::{ClockTime, Timestamp};
