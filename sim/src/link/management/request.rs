//! A request that is addressed to this node, whichever PDU it came in.

use cgf_executive::BlockId;
use cgf_pdu::{Body, ClockTime, Datums, EntityId, Family, Header, Received, Reliable};
use serde::{Deserialize, Serialize};

use super::datums::{self, Wanted};
use crate::kernel::{DateTime, LinkSettings};
use crate::messages::Transition;
use crate::world::World;

/// Who asks, whom, and under which number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) originator: EntityId,
    /// As the sender wrote it, so any of its numbers may be "all".
    pub(crate) receiver: EntityId,
    pub(crate) number: u32,
    /// For a reliable request, a checksum of its type and body. It tells a repeat from a new request.
    pub(super) reliable: Option<u32>,
}

/// What a request asks for.
#[derive(Clone, Debug)]
pub(crate) enum Ask {
    Create,
    Remove,
    /// A Start or a Stop, so many microseconds from now.
    Transition(Transition, i64),
    /// An action of SISO-REF-010, and the geocentric place among its datums.
    Action(u32, Option<[f64; 3]>),
    /// Datums, and the seconds between answers, or 0 for one answer.
    Query(Wanted, f64),
    /// A Set Data, and the geocentric place among its datums.
    Set(Option<[f64; 3]>),
    /// A Set Record-R or a Record Query-R.
    Records,
}

impl Request {
    /// The request in a PDU, if the PDU is a request and is for this node.
    pub(in crate::link) fn read(
        received: &Received,
        body: &Body,
        world: &World,
        link: &LinkSettings,
    ) -> Option<(Self, Ask)> {
        let notice_us = |time| notice_us(time, received.header, link.unix_micros(world.link_now()));
        let place = |datums: Datums| datums::place(&datums);
        let (originator, receiver, number, ask) = match *body {
            Body::CreateEntity(pdu) | Body::CreateEntityR(Reliable { plain: pdu, .. }) => {
                (pdu.originator, pdu.receiver, pdu.request, Ask::Create)
            }
            Body::RemoveEntity(pdu) | Body::RemoveEntityR(Reliable { plain: pdu, .. }) => {
                (pdu.originator, pdu.receiver, pdu.request, Ask::Remove)
            }
            Body::StartResume(pdu) | Body::StartResumeR(Reliable { plain: pdu, .. }) => {
                // A sender with no calendar leaves the hour 0.
                let date = Some(pdu.simulation_time).filter(|time| time.hour > 0);
                let date = date.and_then(|time| DateTime::from_unix_micros(time.unix_micros()));
                let ask = Ask::Transition(Transition::Start(date), notice_us(pdu.real_time));
                (pdu.originator, pdu.receiver, pdu.request, ask)
            }
            Body::StopFreeze(pdu) | Body::StopFreezeR(Reliable { plain: pdu, .. }) => {
                let stop = Transition::Stop {
                    reason: pdu.reason,
                    behavior: pdu.frozen_behavior,
                };
                let ask = Ask::Transition(stop, notice_us(pdu.real_time));
                (pdu.originator, pdu.receiver, pdu.request, ask)
            }
            Body::ActionRequest(pdu) | Body::ActionRequestR(Reliable { plain: pdu, .. }) => {
                let ask = Ask::Action(pdu.code, place(pdu.datums));
                (pdu.originator, pdu.receiver, pdu.request, ask)
            }
            Body::DataQuery(pdu) | Body::DataQueryR(Reliable { plain: pdu, .. }) => {
                let ask = Ask::Query(Wanted::by(&pdu), pdu.interval.micros() as f64 / 1e6);
                (pdu.originator, pdu.receiver, pdu.request, ask)
            }
            Body::SetData(pdu) | Body::SetDataR(Reliable { plain: pdu, .. }) => (
                pdu.originator,
                pdu.receiver,
                pdu.request,
                Ask::Set(place(pdu.datums)),
            ),
            Body::SetRecordR(pdu) | Body::RecordQueryR(pdu) => {
                (pdu.originator, pdu.receiver, pdu.request, Ask::Records)
            }
            _ => return None,
        };
        let pdu_type = received.pdu.pdu_type();
        let checksum = || crc32fast::hash(&received.bytes[Header::SIZE..]) ^ u32::from(pdu_type.0);
        let request = Self {
            originator,
            receiver,
            number,
            reliable: (pdu_type.family() == Some(Family::ReliableManagement)).then(checksum),
        };
        let is_ours =
            world.roster.claims(request.responder(link)) || request.entity(world, link).is_some();
        is_ours.then_some((request, ask))
    }

    /// Who answers: the receiver, with this node's numbers in place of "all".
    pub(super) fn responder(&self, link: &LinkSettings) -> EntityId {
        let or_ours = |number, ours| if number == u16::MAX { ours } else { number };
        EntityId::new(
            or_ours(self.receiver.site, link.site),
            or_ours(self.receiver.application, link.application),
            or_ours(self.receiver.entity, 0),
        )
    }

    /// Whether the request is for the node as a whole, and not for one entity.
    pub(crate) fn is_for_node(&self) -> bool {
        [0, EntityId::ALL.entity].contains(&self.receiver.entity)
    }

    /// The one entity that the request names, if it is there.
    pub(crate) fn entity(&self, world: &World, link: &LinkSettings) -> Option<BlockId> {
        world.roster.by_id(self.responder(link))
    }

    /// The entities that the request is for: one, or all of an application or of the node.
    pub(crate) fn entities(&self, world: &World, link: &LinkSettings) -> Vec<BlockId> {
        if self.receiver.entity != EntityId::ALL.entity {
            return Vec::from_iter(self.entity(world, link));
        }
        let all = world.roster.iter();
        all.filter(|it| self.receiver.addresses(it.id.site, it.id.application))
            .map(|identity| identity.block)
            .collect()
    }
}

/// How long it is until the real-world time of a Start or a Stop.
fn notice_us(time: ClockTime, header: Header, now_unix_us: i64) -> i64 {
    match (time.hour, time.past_hour.micros()) {
        (0, 0) => 0,
        // A sender with no calendar gives a time on the clock that it stamps its PDUs by.
        (0, _) => time.past_hour.micros_since(header.timestamp),
        _ => time.unix_micros().saturating_sub(now_unix_us),
    }
}
