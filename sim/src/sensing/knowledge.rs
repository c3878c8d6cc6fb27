//! One entity's memory of others.

use cgf_executive::{BlockId, Time};
use cgf_pdu::EntityId;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::messages::{Contact, Source};

/// The most contacts that one entity remembers.
const CONTACTS_MAX: usize = 32;
/// When memory is full, hearsay takes the place only of a contact that is older than this.
const STALE_S: f64 = 15.0;

/// What one entity knows. An entity gets this record when it first meets something.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Knowledge {
    pub(super) entity: BlockId,
    pub(super) contacts: Vec<Contact>,
    /// When the entity last sent a report.
    pub(super) reported: Option<Time>,
    /// When the entity was last fired on, or had a burst nearby.
    pub(super) fired_on: Option<Time>,
    /// The enemies that stood still when their contacts ran out, the oldest first.
    #[serde(default)]
    pub(super) remembered: Vec<Contact>,
    /// When and where a shell last burst nearby.
    #[serde(default)]
    pub(super) shelled: Option<(Time, DVec2)>,
}

impl Knowledge {
    pub(super) fn find(&self, id: EntityId) -> Option<&Contact> {
        self.contacts.iter().find(|contact| contact.id == id)
    }

    /// Takes in news of a contact, and says whether that told it anything but a new place.
    pub(super) fn learn(&mut self, news: &Contact, now: Time) -> bool {
        let Some(known) = self
            .contacts
            .iter_mut()
            .find(|contact| contact.id == news.id)
        else {
            return self.add(news, now);
        };
        let before = *known;
        let replaces = match news.source {
            Source::Seen => true,
            Source::Reported => news.time > known.time && !known.is_in_sight(now),
            Source::Heard => now.seconds_since(known.time) > STALE_S,
        };
        if replaces {
            *known = *news;
        }
        known.identity = news.identity.or(before.identity);
        known.attacker = news.attacker || before.attacker;
        known.sight_until = news.sight_until.max(before.sight_until);
        let state = |contact: &Contact| {
            let is_current = !contact.is_forgotten(now);
            (
                contact.identity,
                contact.attacker,
                contact.destroyed,
                contact.is_in_sight(now),
                is_current,
            )
        };
        state(known) != state(&before)
    }

    fn add(&mut self, news: &Contact, now: Time) -> bool {
        if self.contacts.len() < CONTACTS_MAX {
            self.contacts.push(*news);
            return true;
        }
        let worth =
            |contact: &&mut Contact| (!contact.destroyed, contact.is_in_sight(now), contact.time);
        let least = self
            .contacts
            .iter_mut()
            .min_by_key(worth)
            .filter(|contact| {
                news.source == Source::Seen
                    || contact.destroyed
                    || now.seconds_since(contact.time) > STALE_S
            });
        least.map(|contact| *contact = *news).is_some()
    }
}
