//! Addresses of control blocks.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// The address of a control block. A removed block's index is reused with a new generation, so a
/// message to the old address never reaches the new block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BlockId {
    index: u32,
    generation: u32,
}

impl BlockId {
    /// A small number, unique among live blocks, by which the owner can store the block's state.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// Hands out addresses and knows which are live.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Blocks {
    /// For each index, the generation of its live block, or of the next one to get the index.
    generations: Vec<u32>,
    /// Indices with no live block. The lowest index is reused first, whatever the order of freeing.
    free: BTreeSet<u32>,
}

impl Blocks {
    pub(crate) fn register(&mut self) -> BlockId {
        let index = self.free.pop_first().unwrap_or_else(|| {
            self.generations.push(0);
            u32::try_from(self.generations.len() - 1).expect("memory ends before 2^32 blocks")
        });
        let generation = self.generations[index as usize];
        BlockId { index, generation }
    }

    pub(crate) fn remove(&mut self, id: BlockId) {
        if self.is_live(id) {
            self.generations[id.index()] = id.generation.wrapping_add(1);
            self.free.insert(id.index);
        }
    }

    pub(crate) fn is_free(&self, id: BlockId) -> bool {
        self.free.contains(&id.index)
    }

    /// Whether the number of indices is within bounds, and every free index is one that was handed
    /// out. Owners size their tables by these indices.
    pub(crate) fn is_sound(&self) -> bool {
        const COUNT_MAX: usize = 1 << 22;
        let count = self.generations.len();
        count <= COUNT_MAX && self.free.last().is_none_or(|it| (*it as usize) < count)
    }

    #[inline]
    pub(crate) fn is_live(&self, id: BlockId) -> bool {
        self.generations.get(id.index()) == Some(&id.generation)
    }
}
