//! PDUs on their way out, packed into datagrams.

use std::ops::Range;
use std::sync::Arc;

use cgf_executive::Time;
use cgf_pdu::{
    Appearance, Body, Codec, Collision, EventId, Fire, Header, Pdu, Protocol, Timestamp,
};
use serde::{Deserialize, Serialize};

use super::frame::ArenaFrame;
use crate::catalog::Catalog;
use crate::kernel::LinkSettings;
use crate::messages::Impact;
use crate::world::World;

/// A bundle stays within this, so that no Ethernet splits it.
const BUNDLE_BYTES_MAX: usize = 1_400;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outbox {
    pub(crate) link: LinkSettings,
    pub(super) codec: Arc<Codec>,
    /// How many PDUs have been sent.
    pub(crate) pdus: u64,
    /// The number of our latest event on the network.
    event: u16,
    /// The number of our latest request to other nodes.
    pub(super) request: u32,
    /// The link time from which a Stop has forbidden us to send states.
    #[serde(default)]
    pub(crate) silent_from: Option<Time>,
    /// The datagrams that wait to be polled, end to end.
    bytes: Vec<u8>,
    /// When each datagram was sent, and where it is in `bytes`.
    datagrams: Vec<(Time, Range<usize>)>,
    /// How many of them have been polled.
    polled: usize,
    /// Whether the last of them may take more PDUs.
    open: bool,
}

impl Outbox {
    pub(crate) fn new(link: LinkSettings, catalog: &Catalog) -> Self {
        let mut codec = Codec::new(link.protocol);
        for kind in catalog.iter() {
            kind.guise
                .inspect(|&guise| codec.guises.insert(kind.dis, guise));
        }
        Self {
            link,
            codec: Arc::new(codec),
            pdus: 0,
            event: 0,
            request: 0,
            silent_from: None,
            bytes: Vec::new(),
            datagrams: Vec::new(),
            polled: 0,
            open: false,
        }
    }

    /// Goes on sending for an exercise that was saved with that outbox.
    pub(crate) fn carry_on_from(&mut self, saved: &Self, catalog: &Catalog) {
        /// Another run may have sent so many events after it was saved.
        const EVENTS_SKIPPED: u16 = 10_000;
        self.codec = Self::new(self.link.clone(), catalog).codec;
        if self.link.epoch != saved.link.epoch || self.pdus < saved.pdus {
            self.event = self.event.max(saved.event).wrapping_add(EVENTS_SKIPPED);
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let is_inside = |(_, range): &(Time, Range<usize>)| self.bytes.get(range.clone()).is_some();
        self.datagrams.iter().all(is_inside) && self.link.epoch.as_secs() < 1 << 40
    }

    pub(crate) fn protocol(&self) -> Protocol {
        self.link.protocol
    }

    /// Whether a Stop has forbidden us to send states.
    pub(crate) fn is_silent(&self, world: &World) -> bool {
        self.silent_from
            .is_some_and(|from| from <= world.link_now())
    }

    /// Sends a PDU, stamped with the present, and says whether it went. It does not if the protocol
    /// has no form for it, or if it is an active entity's state and the node is silent.
    pub(crate) fn send(&mut self, world: &World, pdu: &Pdu) -> bool {
        let is_withheld = self.is_silent(world)
            && matches!(pdu, Pdu::EntityState(state) if !state.appearance.has(Appearance::DEACTIVATED));
        !is_withheld
            && self.pack(world, |codec, header, frame, out| {
                codec.encode(header, pdu, frame, out)
            })
    }

    /// The same for any body in the table of PDUs.
    pub(crate) fn send_body(&mut self, world: &World, body: &Body) -> bool {
        self.pack(world, |codec, header, frame, out| {
            codec.encode_body(header, body, frame, out)
        })
    }

    /// Sends the Fire of a flare or of chaff, which version 7 marks in its header.
    pub(crate) fn send_expendable(&mut self, world: &World, fire: Fire) {
        self.pack(world, |codec, mut header, frame, out| {
            header.status |= u8::from(header.version >= 7) << 4;
            header.version >= 5 && codec.encode(header, &Pdu::Fire(fire), frame, out)
        });
    }

    /// The protocol version of what is sent.
    pub(crate) fn version(&self) -> u8 {
        self.link.protocol.header(0, Timestamp(0)).version
    }

    /// Sends the state of a cloud or an object, unless the node is silent or its version has no such PDU.
    pub(crate) fn send_environment(&mut self, world: &World, body: &Body) {
        if !self.is_silent(world) && self.version() >= 6 {
            self.send_body(world, body);
        }
    }

    fn pack(
        &mut self,
        world: &World,
        encode: impl FnOnce(&Codec, Header, &ArenaFrame, &mut Vec<u8>) -> bool,
    ) -> bool {
        let time_us = self.link.unix_micros(world.link_now());
        let stamp = Timestamp::from_micros(time_us, self.link.absolute_timestamps);
        let header = self.link.protocol.header(self.link.exercise, stamp);
        // In a bundle, each PDU starts on an 8-byte boundary.
        let start = self.bytes.len().next_multiple_of(8);
        self.bytes.resize(start, 0);
        let frame = ArenaFrame(world.terrain.arena());
        if !encode(&self.codec, header, &frame, &mut self.bytes) {
            return false;
        }
        let end = self.bytes.len();
        match self.datagrams.last_mut() {
            Some((_, last)) if self.open && end - last.start <= BUNDLE_BYTES_MAX => last.end = end,
            _ => self.datagrams.push((world.link_now(), start..end)),
        }
        self.open = self.link.bundle;
        self.pdus += 1;
        true
    }

    /// Numbers a collision or a shot.
    pub(crate) fn next_event(&mut self) -> EventId {
        self.event = self.event % u16::MAX + 1;
        EventId {
            site: self.link.site,
            application: self.link.application,
            number: self.event,
        }
    }

    pub(crate) fn send_collision(&mut self, world: &World, impact: &Impact) {
        let Some(body) = world.bodies.get(impact.entity) else {
            return;
        };
        let position_m = world.pose(body.id).position_m();
        let (_, axes) = world.terrain.arena().to_geocentric(position_m.into());
        let collision = Collision {
            issuer: world.roster[body.id].id,
            other: impact.other,
            event: impact.answers.unwrap_or_else(|| self.next_event()),
            collision_type: 0,
            velocity_mps: axes
                .to_geocentric(impact.velocity_mps)
                .map(|part| part as f32),
            mass_kg: world.kind(body.id).mass_kg as f32,
            offset_m: impact.offset_m.map(|part| part as f32),
        };
        self.send(world, &Pdu::Collision(collision));
    }

    /// Ends the bundle. Called after each instant, so bundles do not depend on when they are polled.
    pub(crate) fn seal(&mut self) {
        self.open = false;
    }

    pub(crate) fn poll(&mut self) -> Option<(Time, &[u8])> {
        self.seal();
        let Some((time, range)) = self.datagrams.get(self.polled) else {
            self.bytes.clear();
            self.datagrams.clear();
            self.polled = 0;
            return None;
        };
        self.polled += 1;
        Some((*time, &self.bytes[range.clone()]))
    }
}
