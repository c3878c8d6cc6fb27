//! State stored by the index of its control block.

use std::ops::{Index, IndexMut};

use cgf_executive::BlockId;

use super::roster::ENTITIES_MAX;

/// Beyond so many entities, room is reserved for the most that there can be.
const FEW: usize = 8_192;

/// One value for each live entity. Each layer keeps its own, so that its hot data lie together.
#[derive(Debug)]
pub(crate) struct Slots<T>(Vec<Option<T>>);

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Slots<T> {
    pub(crate) fn insert(&mut self, id: BlockId, value: T) {
        if self.0.len() <= id.index() {
            // Room that is never written takes no memory, while each move to a larger block leaves a hole.
            if id.index() >= FEW && self.0.capacity() < ENTITIES_MAX {
                let _ = self.0.try_reserve_exact(ENTITIES_MAX - self.0.len());
            }
            self.0.resize_with(id.index() + 1, || None);
        }
        self.0[id.index()] = Some(value);
    }

    pub(crate) fn remove(&mut self, id: BlockId) -> Option<T> {
        self.0.get_mut(id.index())?.take()
    }

    /// The value at this block's index, which may belong to a later block with that index.
    pub(crate) fn get(&self, id: BlockId) -> Option<&T> {
        self.0.get(id.index())?.as_ref()
    }

    /// In order of index.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten()
    }
}

impl<T> Index<BlockId> for Slots<T> {
    type Output = T;

    fn index(&self, id: BlockId) -> &T {
        self.get(id).expect("every layer holds every live entity")
    }
}

impl<T> IndexMut<BlockId> for Slots<T> {
    fn index_mut(&mut self, id: BlockId) -> &mut T {
        let slot = self.0[id.index()].as_mut();
        slot.expect("every layer holds every live entity")
    }
}
