//! What an entity remembers for longer than a contact lasts: where enemies stood, and where shells fell.

use cgf_executive::{BlockId, Time};
use cgf_pdu::{EntityId, Force};
use glam::DVec2;

use super::knowledge::Knowledge;
use super::state::{Sensing, alert};
use crate::messages::Contact;
use crate::tracker::Track;
use crate::world::World;

/// How long an enemy that stood still is taken to be there yet.
const REMEMBERED_S: f64 = 1_200.0;
/// The most such enemies that one entity remembers.
const REMEMBERED_MAX: usize = 16;
/// How long after a shell an entity counts as shelled.
const SHELLED_S: f64 = 15.0;

impl Knowledge {
    /// Drops the contacts that have run out, but remembers the enemies among them that stood still.
    pub(super) fn age(&mut self, side: Force, now: Time) {
        let forgotten = self.contacts.extract_if(.., |it| it.is_forgotten(now));
        self.remembered.extend(forgotten.filter(|contact| {
            contact.threatens(side) && !contact.airborne && contact.velocity_mps.length() < 0.5
        }));
        let (excess, contacts) = (
            self.remembered.len().saturating_sub(REMEMBERED_MAX),
            &self.contacts,
        );
        self.remembered.drain(..excess);
        self.remembered.retain(|old| {
            let is_settled =
                |new: &Contact| new.id == old.id && (new.destroyed || new.threatens(side));
            now.seconds_since(old.time) < REMEMBERED_S && !contacts.iter().any(is_settled)
        });
    }
}

impl Sensing {
    /// The enemies that an entity has contact with, and then those that it only remembers.
    pub(crate) fn known_enemies<'a>(
        &'a self,
        world: &'a World,
        entity: BlockId,
    ) -> impl Iterator<Item = &'a Contact> + use<'a> {
        let side = world.roster[entity].force.side();
        let known = self.knowledge.get(entity).into_iter();
        let all = known.flat_map(|it| it.contacts.iter().chain(&it.remembered));
        let has_given_up = |id| world.tracker.get(id).is_some_and(Track::has_surrendered);
        all.filter(move |contact| contact.threatens(side) && !has_given_up(contact.id))
    }

    /// Has an entity forget an enemy that is no longer where it was.
    pub(crate) fn write_off(&mut self, entity: BlockId, id: EntityId) {
        if self.knowledge.get(entity).is_some() {
            let knowledge = &mut self.knowledge[entity];
            knowledge.contacts.retain(|it| it.id != id || it.destroyed);
            knowledge.remembered.retain(|it| it.id != id);
        }
    }

    /// Tells an entity that a shell which was aimed at no entity has burst nearby.
    pub(crate) fn come_under_shellfire(&mut self, world: &mut World, entity: BlockId, at: DVec2) {
        self.knowledge(entity).shelled = Some((world.now(), at));
        alert(world, entity);
    }

    /// Where the latest such shell fell, if that was a moment ago.
    pub(crate) fn shelling(&self, entity: BlockId, now: Time) -> Option<DVec2> {
        let (time, at) = self.knowledge.get(entity)?.shelled?;
        (now.seconds_since(time) < SHELLED_S).then_some(at)
    }
}
