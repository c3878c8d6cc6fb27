//! Simulation management: Start and Stop, both ways.

use cgf_executive::Time;
use cgf_pdu::{Acknowledge, ClockTime, EntityId, Header, Pdu, StartResume, StopFreeze};

use super::outbox::Outbox;
use crate::messages::ConsoleMessage;
use crate::world::World;

/// A request for a later time than this is refused.
const NOTICE_MAX_US: i64 = 24 * 3_600_000_000;
/// The most requests that may wait for their time.
const WAITING_MAX: usize = 64;

/// A Start or a Stop.
pub(super) struct Request {
    pub(super) freeze: bool,
    pub(super) originator: EntityId,
    pub(super) receiver: EntityId,
    pub(super) time: ClockTime,
    pub(super) number: u32,
}

impl Request {
    /// Acknowledges a request that is for this node, and carries it out at its time if it can.
    /// `waiting` holds the link times of the requests that have yet to be carried out.
    pub(super) fn obey(
        &self,
        header: Header,
        world: &mut World,
        outbox: &mut Outbox,
        waiting: &mut Vec<Time>,
    ) {
        let (link, now) = (&outbox.link, world.link_now());
        if !self.receiver.addresses(link.site, link.application) {
            return;
        }
        let notice_us = match (self.time.hour, self.time.past_hour.micros()) {
            (0, 0) => 0,
            // A sender with no calendar gives a time on the clock that it stamps its PDUs by.
            (0, _) => self.time.past_hour.micros_since(header.timestamp),
            _ => self
                .time
                .unix_micros()
                .saturating_sub(link.unix_micros(now)),
        };
        waiting.retain(|due| *due > now);
        // One entity cannot be frozen by itself.
        let whole_node = [0, EntityId::ALL.entity].contains(&self.receiver.entity);
        let has_room = notice_us <= 0 || notice_us <= NOTICE_MAX_US && waiting.len() < WAITING_MAX;
        let able = link.obey && whole_node && has_room;
        let acknowledge = Acknowledge {
            originator: link.node(),
            receiver: self.originator,
            acknowledged: if self.freeze {
                Acknowledge::STOP_FREEZE
            } else {
                Acknowledge::START_RESUME
            },
            response: if able {
                Acknowledge::ABLE
            } else {
                Acknowledge::UNABLE
            },
            request: self.number,
        };
        outbox.send(world, &Pdu::Acknowledge(acknowledge));
        if able {
            let due = Time::from_micros(now.micros() + notice_us.max(0) as u64);
            waiting.push(due);
            world.send_at_link(
                world.managers.initialization,
                due,
                ConsoleMessage::Freeze(self.freeze),
            );
        }
    }
}

/// Tells every node to freeze or to start, now. Gives the request's number, unless the protocol has
/// no such PDU.
pub(crate) fn send_freeze(world: &World, outbox: &mut Outbox, freeze: bool) -> Option<u32> {
    /// SISO-REF-010's reason "recess", and its bits for going on sending and receiving PDUs.
    const RECESS: u8 = 1;
    const TRANSMIT_AND_RECEIVE: u8 = 0b110;
    outbox.request = outbox.request.wrapping_add(1);
    let (originator, receiver, request) = (outbox.link.node(), EntityId::ALL, outbox.request);
    // A time of zero is "now" whatever the receiver's clock says.
    let real_time = ClockTime::default();
    let pdu = if freeze {
        Pdu::StopFreeze(StopFreeze {
            originator,
            receiver,
            real_time,
            reason: RECESS,
            frozen_behavior: TRANSMIT_AND_RECEIVE,
            request,
        })
    } else {
        Pdu::StartResume(StartResume {
            originator,
            receiver,
            real_time,
            simulation_time: ClockTime::from_unix_micros(world.now().micros() as i64, false),
            request,
        })
    };
    outbox.send(world, &pdu).then_some(request)
}
