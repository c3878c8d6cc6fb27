//! The contact report that nodes send each other in Signal PDUs. The format is this project's own.

use super::radio::{RadioId, Signal};
use crate::field::{Field, get, record};
use crate::malformed::{Malformed, require};
use crate::values::entity_type::EntityType;
use crate::values::force::Force;
use crate::values::id::EntityId;

/// The user protocol number that starts the data.
const PROTOCOL: [u8; 4] = *b"CGF1";
/// The size of the protocol number, the radio's three figures and the two counts.
const HEAD_SIZE: usize = 20;
const CONTACT_SIZE: usize = 56;
/// The data rate that the Signal claims.
const BITS_PER_SECOND: u32 = 16_000;
const NAME: &str = "a contact report";

/// One contact of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReportedContact {
    /// The entity that was seen or heard.
    pub id: EntityId,
    /// [`Self::IDENTIFIED`] and the other bits.
    pub flags: u8,
    /// The contact's side, if it is identified.
    pub force: Force,
    /// The contact's type, if it is identified.
    pub entity_type: EntityType,
    /// How long ago the contact was at `position_m`.
    pub age_s: f32,
    /// In geocentric coordinates.
    pub position_m: [f64; 3],
    /// In geocentric coordinates.
    pub velocity_mps: [f32; 3],
}

impl ReportedContact {
    /// The side and the type are known.
    pub const IDENTIFIED: u8 = 1;
    /// The contact is in the air.
    pub const AIRBORNE: u8 = 2;
    /// The contact is a wreck.
    pub const DESTROYED: u8 = 4;
    /// The contact has fired on the reporter's side.
    pub const ATTACKER: u8 = 8;
}

record!(ReportedContact {
    id,
    flags,
    force,
    entity_type,
    age_s,
    position_m,
    velocity_mps
});

/// What a report says besides its contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContactReport<'a> {
    /// How far the sender's radio carries over level ground.
    pub range_m: f32,
    /// How long the report takes to say.
    pub delay_s: f32,
    /// The chance that a listener misses the report.
    pub loss: f32,
    /// The net's full name, in UTF-8.
    pub net: &'a [u8],
}

impl<'a> ContactReport<'a> {
    /// The most contacts in one Signal, which then fits in an Ethernet frame.
    pub const CONTACTS_MAX: usize = 16;
    /// The longest name of a net, in bytes.
    pub const NET_BYTES_MAX: usize = 400;

    /// The report in a Signal, with its contacts. `None` if the Signal carries something else.
    pub fn read(
        signal: &Signal<'a>,
    ) -> Result<
        Option<(
            Self,
            impl ExactSizeIterator<Item = ReportedContact> + Clone + use<'a>,
        )>,
        Malformed,
    > {
        let data = signal.data;
        if signal.encoding != Signal::APPLICATION_DATA || !data.starts_with(&PROTOCOL) {
            return Ok(None);
        }
        require(data, HEAD_SIZE, NAME)?;
        let from = &mut &data[PROTOCOL.len()..];
        let (range_m, delay_s, loss) = (get(from), get(from), get(from));
        let (count, net_size) = (usize::from(u16::get(from)), usize::from(u16::get(from)));
        let net_start = HEAD_SIZE + count * CONTACT_SIZE;
        require(data, net_start + net_size, NAME)?;
        let report = Self {
            range_m,
            delay_s,
            loss,
            net: &data[net_start..net_start + net_size],
        };
        let records = data[HEAD_SIZE..net_start].chunks_exact(CONTACT_SIZE);
        Ok(Some((report, records.map(|mut record| get(&mut record)))))
    }

    /// The Signal that carries the report, with its data in `storage`. `None` if there are too many
    /// contacts, or the net's name is too long.
    pub fn signal<'s>(
        &self,
        radio: RadioId,
        contacts: &[ReportedContact],
        storage: &'s mut Vec<u8>,
    ) -> Option<Signal<'s>> {
        if contacts.len() > Self::CONTACTS_MAX || self.net.len() > Self::NET_BYTES_MAX {
            return None;
        }
        storage.clear();
        PROTOCOL.put(storage);
        [self.range_m, self.delay_s, self.loss].put(storage);
        (contacts.len() as u16).put(storage);
        (self.net.len() as u16).put(storage);
        contacts.iter().for_each(|contact| contact.put(storage));
        storage.extend_from_slice(self.net);
        Some(Signal {
            radio,
            encoding: Signal::APPLICATION_DATA,
            sample_rate: BITS_PER_SECOND,
            length_bits: 8 * storage.len() as u16,
            data: storage,
            ..Signal::default()
        })
    }
}
