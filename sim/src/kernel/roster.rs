//! Who our entities are: their names, and their numbers on the network.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::ops::Index;

use cgf_executive::BlockId;
use cgf_pdu::{EntityId, Force, Marking};
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

use crate::kernel::Slots;

/// The most entities that one node simulates.
pub(crate) const ENTITIES_MAX: usize = 1_000_000;
/// Entity numbers in one application.
const NUMBERS: u32 = EntityId::MAX_NUMBER as u32;
/// The next application number is taken once so many are in use, so a free one is always near.
const NUMBERS_USED_MAX: usize = 64_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) block: BlockId,
    pub(crate) name: Box<str>,
    pub(crate) id: EntityId,
    pub(crate) force: Force,
    pub(crate) marking: Marking,
}

#[derive(Debug)]
pub(crate) struct Roster {
    /// The node's own address, with entity number 0.
    node: EntityId,
    identities: Slots<Identity>,
    /// By name in lower case. It holds no copy of the names.
    by_name: HashTable<BlockId>,
    hasher: RandomState,
    by_id: HashTable<BlockId>,
    /// Where the search for a free id goes on, counted from 0 across applications.
    pub(crate) next_number: u32,
}

impl Roster {
    pub(crate) fn new(node: EntityId) -> Self {
        Self {
            node,
            identities: Slots::default(),
            by_name: HashTable::new(),
            hasher: RandomState::default(),
            by_id: HashTable::new(),
            next_number: 0,
        }
    }

    /// The most entities that this node's application number leaves room for.
    pub(crate) fn capacity(&self) -> usize {
        let applications = usize::from(EntityId::MAX_NUMBER.saturating_sub(self.node.application));
        ENTITIES_MAX.min((applications + 1) * NUMBERS_USED_MAX)
    }

    /// The id with this place among all that the node could use.
    fn nth_id(&self, place: u32) -> EntityId {
        let application = self.node.application + (place / NUMBERS) as u16;
        EntityId::new(self.node.site, application, (place % NUMBERS) as u16 + 1)
    }

    /// Ids for a whole scenario's entities, of which some have chosen their numbers.
    pub(crate) fn number(
        &self,
        chosen: impl Iterator<Item = Option<u16>> + Clone,
    ) -> Vec<EntityId> {
        let own = |entity| EntityId {
            entity,
            ..self.node
        };
        let taken: HashSet<_> = chosen.clone().flatten().map(own).collect();
        let mut free = (0..)
            .map(|place| self.nth_id(place))
            .filter(|id| !taken.contains(id));
        chosen
            .filter_map(|number| number.map(own).or_else(|| free.next()))
            .collect()
    }

    /// An id that is not in use. Ids come round again only after all others have had their turn,
    /// so that other nodes do not take a new entity for an old one.
    pub(crate) fn allocate(&mut self) -> EntityId {
        // There are more ids in this span than entities, so the search ends.
        let span = self.applications() as u32 * NUMBERS;
        loop {
            let place = self.next_number % span;
            self.next_number = place + 1;
            if self.by_id(self.nth_id(place)).is_none() {
                return self.nth_id(place);
            }
        }
    }

    /// How many application numbers the node takes.
    fn applications(&self) -> usize {
        self.len() / NUMBERS_USED_MAX + 1
    }

    /// Whether an id is of a site and application that this node takes.
    pub(crate) fn claims(&self, id: EntityId) -> bool {
        let offset = id.application.wrapping_sub(self.node.application);
        id.site == self.node.site && usize::from(offset) < self.applications()
    }

    pub(crate) fn insert(&mut self, identity: Identity) {
        let block = identity.block;
        self.identities.insert(block, identity);
        let hash = |block: &BlockId| {
            self.hasher
                .hash_one(self.identities[*block].name.to_lowercase())
        };
        self.by_name.insert_unique(hash(&block), block, hash);
        let hash = |block: &BlockId| self.hasher.hash_one(self.identities[*block].id);
        self.by_id.insert_unique(hash(&block), block, hash);
    }

    pub(crate) fn remove(&mut self, block: BlockId) {
        if let Some(identity) = self.identities.remove(block) {
            let hash = self.hasher.hash_one(identity.name.to_lowercase());
            if let Ok(entry) = self
                .by_name
                .find_entry(hash, |block| *block == identity.block)
            {
                entry.remove();
            }
            let hash = self.hasher.hash_one(identity.id);
            if let Ok(entry) = self
                .by_id
                .find_entry(hash, |block| *block == identity.block)
            {
                entry.remove();
            }
        }
    }

    pub(crate) fn by_id(&self, id: EntityId) -> Option<BlockId> {
        let has_it = |block: &BlockId| self[*block].id == id;
        self.by_id.find(self.hasher.hash_one(id), has_it).copied()
    }

    /// The entity with this name, in any letter case, or this id.
    pub(crate) fn find(&self, word: &str) -> Option<BlockId> {
        let name = word.to_lowercase();
        let is_named = |block: &BlockId| self[*block].name.to_lowercase() == name;
        let by_name = self
            .by_name
            .find(self.hasher.hash_one(&name), is_named)
            .copied();
        by_name.or_else(|| self.by_id(word.parse().ok()?))
    }

    pub(crate) fn len(&self) -> usize {
        self.by_id.len()
    }

    /// In order of their control blocks.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Identity> {
        self.identities.iter()
    }
}

impl Index<BlockId> for Roster {
    type Output = Identity;

    fn index(&self, block: BlockId) -> &Identity {
        &self.identities[block]
    }
}
