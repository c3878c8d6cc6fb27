//! The simulation-management PDUs that this node sends.

use cgf_pdu::{
    Acknowledge, Action, Body, ClockTime, Data, EntityId, Pdu, Records, Reliable, StartResume,
    StopFreeze,
};

use super::datums::Wanted;
use super::request::{Ask, Request};
use crate::link::Outbox;
use crate::messages::Transition;
use crate::world::World;

impl Request {
    /// Sends the answer that goes with what was asked. `able` says whether it is obeyed. The answer
    /// to a reliable request is reliable too.
    pub(crate) fn answer(&self, ask: &Ask, able: bool, world: &World, outbox: &mut Outbox) {
        let (originator, receiver) = (self.responder(&outbox.link), self.originator);
        let (request, is_reliable) = (self.number, self.reliable.is_some());
        let acknowledge = |acknowledged| {
            let response = if able {
                Acknowledge::ABLE
            } else {
                Acknowledge::UNABLE
            };
            let answer = Acknowledge {
                originator,
                receiver,
                acknowledged,
                response,
                request,
            };
            match is_reliable {
                true => Body::AcknowledgeR(answer),
                false => Body::Acknowledge(answer),
            }
        };
        let body = match ask {
            Ask::Create => acknowledge(Acknowledge::CREATE_ENTITY),
            Ask::Remove => acknowledge(Acknowledge::REMOVE_ENTITY),
            Ask::Transition(Transition::Start(_), _) => acknowledge(Acknowledge::START_RESUME),
            Ask::Transition(Transition::Stop { .. }, _) => acknowledge(Acknowledge::STOP_FREEZE),
            Ask::Action(..) => {
                let code = if able {
                    Action::COMPLETE
                } else {
                    Action::REJECTED
                };
                let response = Action {
                    originator,
                    receiver,
                    request,
                    code,
                    ..Action::default()
                };
                match is_reliable {
                    true => Body::ActionResponseR(response),
                    false => Body::ActionResponse(response),
                }
            }
            Ask::Query(wanted, _) => return self.send_data(wanted, world, outbox),
            // The answer holds what was set.
            Ask::Set(_) if able => return self.send_data(&Wanted::place(), world, outbox),
            Ask::Set(_) => return self.send_data(&Wanted::default(), world, outbox),
            Ask::Records => Body::RecordR(Records {
                originator,
                receiver,
                request,
                service: UNACKNOWLEDGED,
                event_type: 0,
                rest: Records::NONE,
            }),
        };
        outbox.send_body(world, &body);
    }

    pub(super) fn send_data(&self, wanted: &Wanted, world: &World, outbox: &mut Outbox) {
        let (originator, mut storage) = (self.responder(&outbox.link), Vec::new());
        let plain = Data {
            originator,
            receiver: self.originator,
            request: self.number,
            datums: wanted.values(world, originator, &mut storage),
        };
        let body = match self.reliable {
            Some(_) => Body::DataR(Reliable {
                service: UNACKNOWLEDGED,
                plain,
            }),
            None => Body::Data(plain),
        };
        outbox.send_body(world, &body);
    }
}

/// The service of our answers, which await no answer themselves.
const UNACKNOWLEDGED: u8 = 1;

/// Tells every node to freeze or to start, now. `date_us` is the time since 1970 in the simulated
/// world. Gives the request's number, unless the protocol has no such PDU.
pub(crate) fn send_freeze(
    world: &World,
    outbox: &mut Outbox,
    freeze: bool,
    date_us: i64,
) -> Option<u32> {
    outbox.request = outbox.request.wrapping_add(1);
    let (originator, receiver, request) = (outbox.link.node(), EntityId::ALL, outbox.request);
    // A time of zero is "now" whatever the receiver's clock says.
    let real_time = ClockTime::default();
    let pdu = if freeze {
        Pdu::StopFreeze(StopFreeze {
            originator,
            receiver,
            real_time,
            reason: Transition::RECESS,
            frozen_behavior: Transition::TRANSMIT | Transition::RECEIVE,
            request,
        })
    } else {
        Pdu::StartResume(StartResume {
            originator,
            receiver,
            real_time,
            simulation_time: ClockTime::from_unix_micros(date_us, false),
            request,
        })
    };
    outbox.send(world, &pdu).then_some(request)
}
