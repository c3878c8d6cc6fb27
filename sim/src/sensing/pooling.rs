//! What several entities know together.

use cgf_executive::BlockId;

use super::state::Sensing;
use crate::catalog::Damage;
use crate::messages::Contact;
use crate::world::World;

impl Sensing {
    /// The freshest news that any of these observers has of each other entity, in order of id.
    pub(crate) fn pooled(
        &self,
        world: &World,
        observers: impl Iterator<Item = BlockId>,
    ) -> Vec<Contact> {
        let mut freshest = foldhash::HashMap::default();
        let alive = observers.filter(|it| world.bodies[*it].damage != Damage::Destroyed);
        for contact in alive.flat_map(|observer| self.contacts(observer, world.now())) {
            let known = freshest.entry(contact.id).or_insert(*contact);
            *known = Contact {
                identity: known.identity.or(contact.identity),
                destroyed: known.destroyed || contact.destroyed,
                sight_until: known.sight_until.max(contact.sight_until),
                ..*std::cmp::max_by_key(contact, &*known, |it| it.time)
            };
        }
        let mut contacts: Vec<_> = freshest.into_values().collect();
        contacts.sort_unstable_by_key(|contact| contact.id);
        contacts
    }
}
