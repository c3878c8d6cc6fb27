//! Datagrams coming in: each PDU is counted, judged, and handed to whoever it concerns.

use std::sync::Arc;

use cgf_pdu::{
    Acknowledge, AggregateState, Body, ContactReport, EntityId, EntityState, Malformed, RadioId,
    Received, Signal, Timestamp, any_environment, any_logistics, any_management,
};
use serde::{Deserialize, Serialize};

use super::aggregates::RemoteAggregates;
use super::frame::ArenaFrame;
use super::management::{Ask, Management, Request};
use super::outbox::Outbox;
use super::peers::{Fault, Peer, Peers};
use super::radio::{RemoteRadio, RemoteRadios, RemoteReport};
use super::warfare;
use super::witness::Witness;
use crate::tracker::{Outcome, Report, Sent};
use crate::world::World;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Counts {
    /// Well-formed PDUs, of any exercise.
    pub(crate) pdus: u64,
    pub(crate) malformed: u64,
    pub(crate) other_exercise: u64,
    pub(crate) implausible: u64,
    /// Duplicates, and states older than the one known.
    pub(crate) stale: u64,
    /// States for which the tracker had no room.
    pub(crate) dropped: u64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Inbox {
    pub(crate) counts: Counts,
    pub(crate) management: Management,
    #[serde(skip)]
    pub(crate) radios: RemoteRadios,
    #[serde(skip)]
    pub(crate) aggregates: RemoteAggregates,
    /// The requests that are for this node, for the caller to take.
    #[serde(skip)]
    pub(crate) requests: Vec<(Request, Ask)>,
    /// Other nodes' contact reports, for the caller to take.
    #[serde(skip)]
    pub(crate) reports: Vec<RemoteReport>,
    #[serde(skip)]
    pub(crate) peers: Peers,
    #[serde(skip)]
    pub(crate) witness: Witness,
    /// The entities that have a new fix, for the caller to take.
    #[serde(skip)]
    pub(crate) fixed: Vec<EntityId>,
    /// Each Detonation's shooter and geocentric place, for the caller to take.
    #[serde(skip)]
    pub(crate) bursts: Vec<(EntityId, [f64; 3])>,
    /// The entities that say that they supply or repair, with their capabilities, for the caller to take.
    #[serde(skip)]
    pub(crate) suppliers: Vec<(EntityId, u32)>,
    /// The PDUs of logistics, emissions and the environment, with their timestamps, for the caller to take.
    #[serde(skip)]
    pub(crate) services: Vec<(Timestamp, Vec<u8>)>,
    /// Answers to our own requests, for the caller to take.
    #[serde(skip)]
    pub(crate) answers: Vec<Acknowledge>,
}

impl Inbox {
    pub(crate) fn receive(
        &mut self,
        world: &mut World,
        outbox: &mut Outbox,
        source: &str,
        datagram: &[u8],
    ) {
        // The codec and the arena are lent out while the PDUs change everything else.
        let (codec, arena) = (Arc::clone(&outbox.codec), world.terrain.arena().clone());
        let mut peers = std::mem::take(&mut self.peers);
        peers.update(source, world.link_now(), |peer| {
            codec.decode(datagram, &ArenaFrame(&arena), |received| match received {
                Ok(received) => self.take(world, outbox, peer, source, &received),
                Err(fault) => self.reject(peer, &fault),
            });
        });
        self.peers = peers;
    }

    fn reject(&mut self, peer: &mut Peer, fault: &Malformed) {
        self.counts.malformed += 1;
        peer.fault(Fault::Malformed, format_args!("malformed: {fault}"));
    }

    fn take(
        &mut self,
        world: &mut World,
        outbox: &mut Outbox,
        peer: &mut Peer,
        source: &str,
        received: &Received,
    ) {
        let body = match received.pdu.body() {
            Ok(body) => body,
            Err(fault) => return self.reject(peer, &fault),
        };
        let (header, link) = (received.header, &outbox.link);
        self.counts.pdus += 1;
        peer.pdus += 1;
        (peer.version, peer.exercise) = (Some(header.version), Some(header.exercise));
        let stamp = received.timed.then_some(header.timestamp);
        if let Some(stamp) = stamp.filter(|stamp| stamp.micros() != 0) {
            let ours = Timestamp::from_micros(link.unix_micros(world.link_now()), false);
            peer.clock_offset_us = Some(stamp.micros_since(ours));
        }
        if received.zero_length {
            peer.fault(
                Fault::ZeroLength,
                "a length field is 0; the PDU was read all the same",
            );
        }
        if header.exercise != link.exercise {
            self.counts.other_exercise += 1;
            let (theirs, ours) = (header.exercise, link.exercise);
            let cause = format_args!("exercise {theirs} is ignored, as network.exercise is {ours}");
            return peer.fault(Fault::OtherExercise, cause);
        }
        let utc = || Timestamp::from_micros(link.unix_micros(world.link_now()), true);
        let sent = Sent {
            version: header.version,
            stamp,
            arrival: link.absolute_timestamps.then(utc),
        };
        match &body {
            Body::EntityState(state) => self.track(world, peer, &Report { state, sent }),
            Body::EntityStateUpdate(update) => {
                // An update says too little to start a track.
                let Some(track) = world.tracker.get(update.id) else {
                    return;
                };
                let state = &EntityState {
                    id: track.id,
                    force: track.force,
                    entity_type: track.entity_type,
                    alternative_type: track.alternative_type,
                    marking: track.marking,
                    kinematics: update.applied_to(&track.fix),
                    appearance: update.appearance,
                    parameters: update.parameters,
                    ..EntityState::default()
                };
                self.track(world, peer, &Report { state, sent });
            }
            Body::Collision(collision) => warfare::collided(world, collision),
            Body::CollisionElastic(collision) => warfare::collided(world, &collision.plain()),
            Body::Fire(fire) => {
                self.witness.hear_fire(world, fire, received);
                warfare::fired(world, fire);
            }
            Body::Detonation(pdu) => {
                self.bursts.push((pdu.shooter, pdu.position_m));
                self.witness.hear_detonation(world, pdu, received);
                warfare::detonated(world, pdu, header);
            }
            Body::Transmitter(pdu) => {
                if let Some(radio) = self.radio(world, peer, source, pdu.radio) {
                    radio.tune(pdu);
                }
            }
            Body::Receiver(pdu) => {
                if let Some(radio) = self.radio(world, peer, source, pdu.radio) {
                    radio.receiver = Some(*pdu);
                }
            }
            Body::Signal(pdu) => {
                if let Some(radio) = self.radio(world, peer, source, pdu.radio) {
                    radio.signals += 1;
                }
                self.listen(world, peer, pdu);
            }
            Body::AggregateState(pdu) => self.note_aggregate(world, peer, pdu),
            Body::Acknowledge(answer) if answer.receiver.addresses(link.site, link.application) => {
                self.answers.push(*answer);
            }
            any_management!() => self
                .requests
                .extend(Request::read(received, &body, world, link)),
            any_logistics!(_) | any_environment!() | Body::Emission(_) | Body::Iff(_) => {
                let mut bytes = Vec::new();
                body.encode(header, &mut bytes);
                self.services.push((header.timestamp, bytes));
            }
            Body::Other(_) => {}
        }
    }

    fn radio(
        &mut self,
        world: &World,
        peer: &mut Peer,
        source: &str,
        id: RadioId,
    ) -> Option<&mut RemoteRadio> {
        peer.add_application(id.entity.site, id.entity.application);
        let radio = self.radios.radio(id, source, world.link_now());
        if radio.is_none() {
            peer.fault(
                Fault::TableFull,
                "the list of radios is full, and new ones are left out",
            );
        }
        radio
    }

    /// Takes the contact report from a Signal that has one.
    fn listen(&mut self, world: &World, peer: &mut Peer, signal: &Signal) {
        let (sender, (report, contacts)) = match ContactReport::read(signal) {
            Ok(Some(report)) => (signal.radio.entity, report),
            Ok(None) => return,
            Err(fault) => return self.reject(peer, &fault),
        };
        match RemoteReport::new(world, sender, report, contacts) {
            Ok(report) => self.reports.push(report),
            Err(fault) => {
                self.counts.implausible += 1;
                let cause = format_args!("a report by {sender} is ignored: {fault}");
                peer.fault(Fault::Implausible, cause);
            }
        }
    }

    fn note_aggregate(&mut self, world: &World, peer: &mut Peer, pdu: &AggregateState) {
        peer.add_application(pdu.id.site, pdu.id.application);
        if let Err(fault) = pdu.kinematics().check() {
            self.counts.implausible += 1;
            let cause = format_args!("aggregate {} is not listed: {fault}", pdu.id);
            peer.fault(Fault::Implausible, cause);
        } else if !self.aggregates.observe(pdu, world.link_now()) {
            peer.fault(
                Fault::TableFull,
                "the list of aggregates is full, and new ones are left out",
            );
        }
    }

    fn track(&mut self, world: &mut World, peer: &mut Peer, report: &Report) {
        let id = report.state.id;
        peer.add_application(id.site, id.application);
        if world.roster.claims(id) {
            let cause = format_args!(
                "entity {id} has our site and application; give each node its own network.application"
            );
            peer.fault(Fault::SameApplication, cause);
        }
        if report.state.capabilities != 0 && world.roster.len() > 0 {
            self.suppliers.push((id, report.state.capabilities));
        }
        let now = world.link_now();
        match world.tracker.observe(report, now) {
            Outcome::Fixed => self.fixed.push(id),
            Outcome::Deactivated => {}
            Outcome::Stale => self.counts.stale += 1,
            Outcome::Implausible(fault) => {
                self.counts.implausible += 1;
                peer.fault(
                    Fault::Implausible,
                    format_args!("entity {id} is not tracked: {fault}"),
                );
            }
            Outcome::Full => {
                self.counts.dropped += 1;
                peer.fault(
                    Fault::TrackerFull,
                    "the tracker is full, and new entities are dropped",
                );
            }
        }
        self.witness.report_tracks(world);
    }

    /// A copy of what the simulation depends on.
    pub(crate) fn save(&self) -> Self {
        Self {
            counts: self.counts.clone(),
            management: self.management.clone(),
            ..Self::default()
        }
    }
}
