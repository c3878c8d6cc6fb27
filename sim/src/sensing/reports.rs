//! Sighting reports over the radio.

use cgf_executive::BlockId;

use super::state::{Sensing, alert};
use crate::catalog::Damage;
use crate::kernel::{Purpose, Random};
use crate::messages::{Contact, SensingMessage, Sighting, Source};
use crate::radio::Nets;
use crate::world::World;

/// With no news, an entity repeats what it sees this often.
const REPEAT_S: f64 = 10.0;

impl Sensing {
    /// Tells an entity's net what it sees and who fires on it, if there is news or it is time to.
    pub(super) fn report(&mut self, world: &mut World, entity: BlockId, news: bool) {
        let (now, knowledge) = (world.now(), &mut self.knowledge[entity]);
        if !news
            && knowledge
                .reported
                .is_some_and(|time| now.seconds_since(time) < REPEAT_S)
        {
            return;
        }
        let is_own = |contact: &&Contact| match contact.source {
            Source::Heard => contact.attacker && contact.time == now,
            _ => contact.is_in_sight(now),
        };
        let contacts: Vec<_> = knowledge.contacts.iter().filter(is_own).copied().collect();
        if !contacts.is_empty() {
            knowledge.reported = Some(now);
            self.transmit(world, entity, contacts, self.nets.stations(entity));
        }
    }

    /// Has a commander pass all the enemies that it knows of to one on another net.
    pub(crate) fn relay(&self, world: &mut World, from: BlockId, to: BlockId) {
        let contacts = self.threats(world, from).copied().collect();
        self.transmit(world, from, contacts, &[to]);
    }

    fn transmit(
        &self,
        world: &mut World,
        from: BlockId,
        mut contacts: Vec<Contact>,
        to: &[BlockId],
    ) {
        let mut random = Random::at(
            self.seed,
            Purpose::Radio,
            world.roster[from].id,
            world.now(),
        );
        let is_reached = |station: &BlockId| {
            *station != from && Nets::carries(world, from, *station, &mut random)
        };
        let listeners: Vec<_> = to.iter().copied().filter(is_reached).collect();
        if listeners.is_empty() {
            return;
        }
        for contact in &mut contacts {
            (contact.source, contact.sight_until) = (Source::Reported, None);
        }
        let due = world.now() + world.kind(from).radio.delay;
        let message = SensingMessage::Radio(Box::new(Sighting {
            contacts,
            listeners,
        }));
        world.send_at(world.managers.initialization, due, message);
    }

    /// Handles the message that a report has been said.
    pub(crate) fn receive(&mut self, world: &mut World, sighting: &Sighting) {
        let now = world.now();
        for &entity in &sighting.listeners {
            if world
                .bodies
                .get(entity)
                .is_none_or(|body| body.damage == Damage::Destroyed)
            {
                continue;
            }
            let (knowledge, mut news) = (self.knowledge(entity), false);
            for contact in &sighting.contacts {
                news |= knowledge.learn(contact, now);
            }
            if news {
                alert(world, entity);
            }
        }
    }
}
