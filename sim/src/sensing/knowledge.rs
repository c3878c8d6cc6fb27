//! One entity's memory of others.

use cgf_executive::{BlockId, Time};
use cgf_pdu::EntityId;
use serde::{Deserialize, Serialize};

use crate::messages::{Contact, Source};

/// The most contacts that one entity remembers.
const CONTACTS_MAX: usize = 32;
/// When memory is full, hearsay takes the place only of a contact that is older than this.
const STALE_S: f64 = 15.0;

/// Only an entity that has met something has one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Knowledge {
    pub(super) entity: BlockId,
    pub(super) contacts: Vec<Contact>,
    /// When it last sent a report.
    pub(super) reported: Option<Time>,
    /// When it was last fired on, or had a burst nearby.
    pub(super) fired_on: Option<Time>,
}

impl Knowledge {
    pub(super) fn find(&self, id: EntityId) -> Option<&Contact> {
        self.contacts.iter().find(|it| it.id == id)
    }

    /// Takes in news of a contact, and says whether that told it anything but a new place.
    pub(super) fn learn(&mut self, news: &Contact, now: Time) -> bool {
        let Some(known) = self.contacts.iter_mut().find(|it| it.id == news.id) else {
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
        let state = |it: &Contact| {
            let is_current = !it.is_forgotten(now);
            (
                it.identity,
                it.attacker,
                it.destroyed,
                it.is_in_sight(now),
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
        let worth = |it: &&mut Contact| (!it.destroyed, it.is_in_sight(now), it.time);
        let least = self.contacts.iter_mut().min_by_key(worth).filter(|it| {
            news.source == Source::Seen || it.destroyed || now.seconds_since(it.time) > STALE_S
        });
        least.map(|it| *it = *news).is_some()
    }
}
