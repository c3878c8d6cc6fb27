//! The table of PDUs: each standard type's name, family and first version, and its body if this
//! crate reads one.
//!
//! To add a body, implement [`Layout`] for it in a file of its own, and name it in its type's row.
//! The compiler then points to every `match` on [`Body`] that has to say what to do with it.

use super::header::Header;
use super::layout::{Layout, put_whole};
use super::reliable::{Records, Reliable};
use super::{
    action, aggregate, emission, entity_state, environment, logistics, management, objects, radio,
    warfare,
};
use crate::malformed::Malformed;
use crate::values::family::Family;
use crate::values::pdu_type::PduType;

/// What the standard says about one type of PDU.
pub(crate) struct Row {
    pub name: &'static str,
    pub family: Family,
    /// The first of the protocol versions 4 to 7 that has this type.
    pub first_version: u8,
}

macro_rules! table {
    ($(
        $number:literal $name:literal $family:ident $version:literal
        $(=> $constant:ident, $variant:ident($body:ty))?;
    )*) => {
        impl PduType {
            $($(
                #[doc = concat!($name, ".")]
                pub const $constant: Self = Self($number);
            )?)*

            /// The type's row, if it is a standard type.
            #[inline]
            pub(crate) const fn row(self) -> Option<Row> {
                match self.0 {
                    $($number => Some(Row {
                        name: $name,
                        family: Family::$family,
                        first_version: $version,
                    }),)*
                    _ => None,
                }
            }
        }

        /// Every body that this crate reads. [`Pdu::body`](crate::Pdu::body) gives one.
        ///
        /// This is for the crates of cgf-node, and is not part of the stable interface. It is
        /// exhaustive on purpose: match it without a wildcard arm, so that a new body cannot be
        /// overlooked.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Body<'a> {
            $($(
                #[doc = concat!($name, ".")]
                $variant($body),
            )?)*
            /// A type with no body in the table: the whole PDU, header included.
            Other(&'a [u8]),
        }

        impl<'a> Body<'a> {
            /// Appends the PDU to `out`, with its true length in the header.
            pub fn encode(&self, header: Header, out: &mut Vec<u8>) {
                match self {
                    $($(Self::$variant(body) => body.write(header, PduType::$constant, out),)?)*
                    Self::Other(pdu) => put_whole(pdu, header, out),
                }
            }

            /// Reads a whole PDU, header included.
            pub(crate) fn decode(pdu_type: PduType, pdu: &'a [u8]) -> Result<Self, Malformed> {
                match pdu_type {
                    $($(PduType::$constant => Layout::read(pdu, pdu_type).map(Self::$variant),)?)*
                    _ => Ok(Self::Other(pdu)),
                }
            }
        }
    };
}

// Type, name, family and first version; then the type's constant, and its variant of `Body`.
table! {
    0 "Other" Other 4;
    1 "Entity State" EntityInformation 4 => ENTITY_STATE, EntityState(entity_state::EntityState<'a>);
    2 "Fire" Warfare 4 => FIRE, Fire(warfare::Fire);
    3 "Detonation" Warfare 4 => DETONATION, Detonation(warfare::Detonation<'a>);
    4 "Collision" EntityInformation 4 => COLLISION, Collision(warfare::Collision);
    5 "Service Request" Logistics 4 => SERVICE_REQUEST, ServiceRequest(logistics::Service<'a>);
    6 "Resupply Offer" Logistics 4 => RESUPPLY_OFFER, ResupplyOffer(logistics::Service<'a>);
    7 "Resupply Received" Logistics 4 => RESUPPLY_RECEIVED, ResupplyReceived(logistics::Service<'a>);
    8 "Resupply Cancel" Logistics 4 => RESUPPLY_CANCEL, ResupplyCancel(logistics::Service<'a>);
    9 "Repair Complete" Logistics 4 => REPAIR_COMPLETE, RepairComplete(logistics::Service<'a>);
    10 "Repair Response" Logistics 4 => REPAIR_RESPONSE, RepairResponse(logistics::Service<'a>);
    11 "Create Entity" Management 4 => CREATE_ENTITY, CreateEntity(management::EntityRequest);
    12 "Remove Entity" Management 4 => REMOVE_ENTITY, RemoveEntity(management::EntityRequest);
    13 "Start/Resume" Management 4 => START_RESUME, StartResume(management::StartResume);
    14 "Stop/Freeze" Management 4 => STOP_FREEZE, StopFreeze(management::StopFreeze);
    15 "Acknowledge" Management 4 => ACKNOWLEDGE, Acknowledge(management::Acknowledge);
    16 "Action Request" Management 4 => ACTION_REQUEST, ActionRequest(action::Action<'a>);
    17 "Action Response" Management 4 => ACTION_RESPONSE, ActionResponse(action::Action<'a>);
    18 "Data Query" Management 4 => DATA_QUERY, DataQuery(management::DataQuery<'a>);
    19 "Set Data" Management 4 => SET_DATA, SetData(management::Data<'a>);
    20 "Data" Management 4 => DATA, Data(management::Data<'a>);
    21 "Event Report" Management 4 => EVENT_REPORT, EventReport(management::EventReport<'a>);
    22 "Comment" Management 4 => COMMENT, Comment(management::Comment<'a>);
    23 "Electromagnetic Emission" Emission 4 => EMISSION, Emission(emission::Emission<'a>);
    24 "Designator" Emission 4;
    25 "Transmitter" Radio 4 => TRANSMITTER, Transmitter(radio::Transmitter<'a>);
    26 "Signal" Radio 4 => SIGNAL, Signal(radio::Signal<'a>);
    27 "Receiver" Radio 4 => RECEIVER, Receiver(radio::Receiver);
    28 "IFF" Emission 6 => IFF, Iff(emission::Iff<'a>);
    29 "Underwater Acoustic" Emission 6;
    30 "Supplemental Emission/Entity State" Emission 6;
    31 "Intercom Signal" Radio 6;
    32 "Intercom Control" Radio 6;
    33 "Aggregate State" EntityManagement 6 => AGGREGATE_STATE, AggregateState(aggregate::AggregateState<'a>);
    34 "IsGroupOf" EntityManagement 6;
    35 "Transfer Ownership" EntityManagement 6;
    36 "IsPartOf" EntityManagement 6;
    37 "Minefield State" Minefield 6;
    38 "Minefield Query" Minefield 6;
    39 "Minefield Data" Minefield 6;
    40 "Minefield Response NACK" Minefield 6;
    41 "Environmental Process" Environment 6 => ENVIRONMENTAL_PROCESS, EnvironmentalProcess(environment::EnvironmentalProcess<'a>);
    42 "Gridded Data" Environment 6;
    43 "Point Object State" Environment 6;
    44 "Linear Object State" Environment 6 => LINEAR_OBJECT, LinearObject(objects::LinearObject<'a>);
    45 "Areal Object State" Environment 6 => AREAL_OBJECT, ArealObject(objects::ArealObject<'a>);
    46 "TSPI" LiveEntity 6;
    47 "Appearance" LiveEntity 6;
    48 "Articulated Parts" LiveEntity 6;
    49 "LE Fire" LiveEntity 6;
    50 "LE Detonation" LiveEntity 6;
    51 "Create Entity-R" ReliableManagement 6 => CREATE_ENTITY_R, CreateEntityR(Reliable<management::EntityRequest>);
    52 "Remove Entity-R" ReliableManagement 6 => REMOVE_ENTITY_R, RemoveEntityR(Reliable<management::EntityRequest>);
    53 "Start/Resume-R" ReliableManagement 6 => START_RESUME_R, StartResumeR(Reliable<management::StartResume>);
    54 "Stop/Freeze-R" ReliableManagement 6 => STOP_FREEZE_R, StopFreezeR(Reliable<management::StopFreeze>);
    55 "Acknowledge-R" ReliableManagement 6 => ACKNOWLEDGE_R, AcknowledgeR(management::Acknowledge);
    56 "Action Request-R" ReliableManagement 6 => ACTION_REQUEST_R, ActionRequestR(Reliable<action::Action<'a>>);
    57 "Action Response-R" ReliableManagement 6 => ACTION_RESPONSE_R, ActionResponseR(action::Action<'a>);
    58 "Data Query-R" ReliableManagement 6 => DATA_QUERY_R, DataQueryR(Reliable<management::DataQuery<'a>>);
    59 "Set Data-R" ReliableManagement 6 => SET_DATA_R, SetDataR(Reliable<management::Data<'a>>);
    60 "Data-R" ReliableManagement 6 => DATA_R, DataR(Reliable<management::Data<'a>>);
    61 "Event Report-R" ReliableManagement 6 => EVENT_REPORT_R, EventReportR(management::EventReport<'a>);
    62 "Comment-R" ReliableManagement 6 => COMMENT_R, CommentR(management::Comment<'a>);
    63 "Record-R" ReliableManagement 6 => RECORD_R, RecordR(Records<'a>);
    64 "Set Record-R" ReliableManagement 6 => SET_RECORD_R, SetRecordR(Records<'a>);
    65 "Record Query-R" ReliableManagement 6 => RECORD_QUERY_R, RecordQueryR(Records<'a>);
    66 "Collision-Elastic" EntityInformation 6 => COLLISION_ELASTIC, CollisionElastic(super::collision_elastic::CollisionElastic);
    67 "Entity State Update" EntityInformation 6 => ENTITY_STATE_UPDATE, EntityStateUpdate(entity_state::EntityStateUpdate<'a>);
    68 "Directed Energy Fire" Warfare 7;
    69 "Entity Damage Status" Warfare 7;
    70 "Information Operations Action" InformationOperations 7;
    71 "Information Operations Report" InformationOperations 7;
    72 "Attribute" EntityInformation 7;
}

/// The pattern that matches every [`Body`] of the two simulation-management families, for code that
/// treats them all alike.
#[doc(hidden)]
#[macro_export]
macro_rules! any_management {
    () => {
        $crate::Body::CreateEntity(_)
            | $crate::Body::RemoveEntity(_)
            | $crate::Body::StartResume(_)
            | $crate::Body::StopFreeze(_)
            | $crate::Body::Acknowledge(_)
            | $crate::Body::ActionRequest(_)
            | $crate::Body::ActionResponse(_)
            | $crate::Body::DataQuery(_)
            | $crate::Body::SetData(_)
            | $crate::Body::Data(_)
            | $crate::Body::EventReport(_)
            | $crate::Body::Comment(_)
            | $crate::Body::CreateEntityR(_)
            | $crate::Body::RemoveEntityR(_)
            | $crate::Body::StartResumeR(_)
            | $crate::Body::StopFreezeR(_)
            | $crate::Body::AcknowledgeR(_)
            | $crate::Body::ActionRequestR(_)
            | $crate::Body::ActionResponseR(_)
            | $crate::Body::DataQueryR(_)
            | $crate::Body::SetDataR(_)
            | $crate::Body::DataR(_)
            | $crate::Body::EventReportR(_)
            | $crate::Body::CommentR(_)
            | $crate::Body::RecordR(_)
            | $crate::Body::SetRecordR(_)
            | $crate::Body::RecordQueryR(_)
    };
}

/// The pattern that matches every [`Body`] of the logistics family, and binds its body.
#[doc(hidden)]
#[macro_export]
macro_rules! any_logistics {
    ($service:pat) => {
        $crate::Body::ServiceRequest($service)
            | $crate::Body::ResupplyOffer($service)
            | $crate::Body::ResupplyReceived($service)
            | $crate::Body::ResupplyCancel($service)
            | $crate::Body::RepairComplete($service)
            | $crate::Body::RepairResponse($service)
    };
}

/// The pattern that matches every [`Body`] of the synthetic-environment family.
#[doc(hidden)]
#[macro_export]
macro_rules! any_environment {
    () => {
        $crate::Body::EnvironmentalProcess(_)
            | $crate::Body::LinearObject(_)
            | $crate::Body::ArealObject(_)
    };
}
