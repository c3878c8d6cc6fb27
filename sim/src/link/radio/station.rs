//! One of our radios, and the Transmitter and Signal PDUs that it sends.

use cgf_executive::BlockId;
use cgf_pdu::{
    Body, ContactReport, EntityType, Modulation, RadioId, RadioState, ReportedContact, Transmitter,
};
use glam::DVec3;

use crate::link::Outbox;
use crate::messages::Contact;
use crate::radio::{Nets, antenna};
use crate::world::{EntityView, World};

/// The numbers of the radio on an entity's own net, and of the one that a commander reports on.
const OWN_RADIO: u16 = 1;
const COMMAND_RADIO: u16 = 2;
/// The military VHF band, from 30 to 88 MHz.
const LOWEST_HZ: u64 = 30_000_000;
const CHANNEL_HZ: u64 = 25_000;
const CHANNELS: u64 = 2_320;
/// A radio of 50 W is taken to carry 15 km, and the power to go with the fourth power of the range.
const POWER_DBM: f64 = 47.0;
const POWER_RANGE_M: f64 = 15_000.0;

/// An entity's radio, tuned to a net.
pub(crate) struct Station<'a> {
    entity: BlockId,
    number: u16,
    /// The net's full name.
    net: &'a str,
}

impl<'a> Station<'a> {
    /// `None` if the entity's type has no radio.
    pub(crate) fn on_own_net(world: &World, nets: &'a Nets, entity: BlockId) -> Option<Self> {
        let net = nets
            .name(entity)
            .filter(|_| world.kind(entity).radio.range > 0.0)?;
        Some(Self {
            entity,
            number: OWN_RADIO,
            net,
        })
    }

    pub(crate) fn on_command_net(entity: BlockId, net: &'a str) -> Self {
        Self {
            entity,
            number: COMMAND_RADIO,
            net,
        }
    }

    fn id(&self, world: &World) -> RadioId {
        RadioId {
            entity: world.roster[self.entity].id,
            number: self.number,
        }
    }

    /// Sends a Transmitter PDU. The frequency follows from the net's name, so it is the same on
    /// every node.
    pub(crate) fn send_state(&self, world: &World, outbox: &mut Outbox, state: RadioState) {
        const RADIO: u8 = 7;
        const VOICE_AND_DATA: u8 = 3;
        const DATA_DEVICE: u8 = 8;
        /// Frequency-shift keying, on a generic radio.
        const FSK: Modulation = Modulation {
            spread_spectrum: 0,
            major: 3,
            detail: 2,
            system: 1,
        };
        let view = EntityView::local(world, self.entity);
        let (at, range_m) = (antenna(&view), world.kind(self.entity).radio.range);
        let channel = u64::from(crc32fast::hash(self.net.as_bytes())) % CHANNELS;
        let transmitter = Transmitter {
            radio: self.id(world),
            radio_type: EntityType {
                kind: RADIO,
                domain: view.dis.domain,
                country: view.dis.country,
                category: VOICE_AND_DATA,
                ..EntityType::default()
            },
            state,
            input_source: DATA_DEVICE,
            antenna_m: geocentric(world, at, DVec3::ZERO).0,
            antenna_offset_m: [0.0, 0.0, (view.foot.z - at.z) as f32],
            frequency_hz: LOWEST_HZ + channel * CHANNEL_HZ,
            bandwidth_hz: CHANNEL_HZ as f32,
            power_dbm: (POWER_DBM + 40.0 * libm::log10(range_m / POWER_RANGE_M)) as f32,
            modulation: FSK,
            ..Transmitter::default()
        };
        outbox.send_body(world, &Body::Transmitter(transmitter));
    }

    /// Keys the transmitter, sends the contacts in Signal PDUs, and lets go of the key.
    pub(crate) fn send_report(&self, world: &World, outbox: &mut Outbox, contacts: &[Contact]) {
        let radio = world.kind(self.entity).radio;
        let report = ContactReport {
            range_m: radio.range as f32,
            delay_s: radio.delay.as_secs_f32(),
            loss: radio.loss as f32,
            net: self.net.as_bytes(),
        };
        let contacts: Vec<_> = contacts.iter().map(|it| reported(world, it)).collect();
        self.send_state(world, outbox, RadioState::ACTIVE);
        let mut storage = Vec::new();
        for part in contacts.chunks(ContactReport::CONTACTS_MAX) {
            if let Some(signal) = report.signal(self.id(world), part, &mut storage) {
                outbox.send_body(world, &Body::Signal(signal));
            }
        }
        // The command radio sends no heartbeats, so it is off between reports.
        let idle = if self.number == OWN_RADIO {
            RadioState::ON
        } else {
            RadioState::OFF
        };
        self.send_state(world, outbox, idle);
    }
}

/// A point in the terrain's datum and a velocity there, as other nodes are told them.
fn geocentric(world: &World, at: DVec3, velocity_mps: DVec3) -> ([f64; 3], [f32; 3]) {
    let alt_m = at.z + world.terrain.ground([at.x, at.y]).geoid_m + world.height_offset_m;
    let (position_m, axes) = world.terrain.arena().to_geocentric([at.x, at.y, alt_m]);
    (
        position_m,
        axes.to_geocentric(velocity_mps.into())
            .map(|part| part as f32),
    )
}

fn reported(world: &World, contact: &Contact) -> ReportedContact {
    let (position_m, velocity_mps) =
        geocentric(world, contact.at, contact.velocity_mps.extend(0.0));
    let (force, entity_type) = contact.identity.unwrap_or_default();
    let flags = [
        (ReportedContact::IDENTIFIED, contact.identity.is_some()),
        (ReportedContact::AIRBORNE, contact.airborne),
        (ReportedContact::DESTROYED, contact.destroyed),
        (ReportedContact::ATTACKER, contact.attacker),
    ];
    ReportedContact {
        id: contact.id,
        flags: flags
            .iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(bit, _)| bit)
            .sum(),
        force,
        entity_type,
        age_s: world.now().seconds_since(contact.time) as f32,
        position_m,
        velocity_mps,
    }
}
