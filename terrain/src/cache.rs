//! The least-recently-used cache of patches.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;

use crate::patch::Patch;

/// How much a terrain may keep in memory. The budget changes how long queries take, never their
/// results.
///
/// The patch in use is kept even if that patch alone is over the budget.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CacheBudget {
    /// This many bytes.
    Bytes(usize),
    /// This many patches, whatever their size.
    Patches(usize),
}

impl Default for CacheBudget {
    fn default() -> Self {
        Self::Bytes(256 << 20)
    }
}

/// What the patch cache holds, and what it has done.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CacheStats {
    /// The patches in memory.
    pub patches: usize,
    /// The memory that those patches take up.
    pub bytes: usize,
    /// Requests for a patch that was in memory.
    pub hits: u64,
    /// Patches read or generated.
    pub misses: u64,
    /// Patches dropped to make room.
    pub evictions: u64,
}

/// Patches by number. A hit only stamps the patch with a counter. The patches are sorted by their
/// stamps when room is needed.
pub(crate) struct Cache {
    /// A slot for every patch of the arena.
    slots: Vec<Option<Arc<Patch>>>,
    /// The numbers of the patches in memory. It may also list patches that have since been evicted.
    loaded: Vec<u32>,
    /// The next patches to evict, as stamp and number, oldest last. An entry is skipped if its
    /// patch has been used since the list was made.
    victims: Vec<(u64, u32)>,
    /// The limit.
    budget: CacheBudget,
    /// The counters. The sum of hits and misses serves as the stamp.
    pub stats: CacheStats,
}

impl Cache {
    pub fn new(patch_count: usize, budget: CacheBudget) -> Self {
        let slots = vec![None; patch_count];
        Self {
            slots,
            loaded: Vec::new(),
            victims: Vec::new(),
            budget,
            stats: CacheStats::default(),
        }
    }

    /// Returns a patch. If the patch is not in memory, `load` makes it.
    #[inline]
    pub fn get(&mut self, number: usize, load: impl FnOnce() -> Patch) -> &Arc<Patch> {
        if self.slots[number].is_some() {
            self.stats.hits += 1;
        } else {
            self.admit(number, load);
        }
        let patch = self.slots[number]
            .as_ref()
            .expect("the slot was just filled");
        patch
            .used
            .store(self.stats.hits + self.stats.misses, Relaxed);
        patch
    }

    /// A patch, if it is in memory. This does not count as a use.
    #[inline]
    pub fn peek(&self, number: usize) -> Option<&Patch> {
        self.slots[number].as_deref()
    }

    /// Whether the cache has had to drop patches and holds fewer than this many.
    pub fn holds_fewer_than(&self, patches: usize) -> bool {
        self.stats.evictions > 0 && self.stats.patches < patches
    }

    #[cold]
    fn admit(&mut self, number: usize, load: impl FnOnce() -> Patch) {
        let patch = load();
        while self.stats.patches > 0 && !self.has_room_for(&patch) {
            self.evict();
        }
        self.stats.misses += 1;
        self.stats.patches += 1;
        self.stats.bytes += patch.bytes;
        self.loaded.push(number as u32);
        self.slots[number] = Some(Arc::new(patch));
    }

    fn has_room_for(&self, patch: &Patch) -> bool {
        match self.budget {
            CacheBudget::Bytes(bytes) => self.stats.bytes + patch.bytes <= bytes,
            CacheBudget::Patches(patches) => self.stats.patches < patches,
        }
    }

    /// Takes one step of eviction: drops the least recently used patch, skips a stale entry of
    /// `victims`, or refills `victims`.
    fn evict(&mut self) {
        let Some((stamp, number)) = self.victims.pop() else {
            let stamped = |&number: &u32| {
                Some((
                    self.slots[number as usize].as_ref()?.used.load(Relaxed),
                    number,
                ))
            };
            self.victims.extend(self.loaded.iter().filter_map(stamped));
            self.victims.sort_unstable_by(|a, b| b.cmp(a));
            self.victims.dedup();
            self.loaded = self.victims.iter().map(|victim| victim.1).collect();
            return;
        };
        if let Some(patch) =
            self.slots[number as usize].take_if(|patch| patch.used.load(Relaxed) == stamp)
        {
            self.stats.evictions += 1;
            self.stats.patches -= 1;
            self.stats.bytes -= patch.bytes;
        }
    }
}
