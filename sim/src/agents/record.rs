//! The agents as they are saved, with the files that they run.

use std::collections::BTreeSet;

use cgf_behavior::{SavedAgent, Source};
use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

use super::host::Commons;
use super::library::{Areas, load};
use super::state::{AgentSlot, Agents};
use super::words::AgentMemory;
use crate::kernel::Portion;
use crate::text::KeyError;
use crate::world::World;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedAgents {
    sources: Vec<Source>,
    areas: Areas,
    /// Of the library. It differs in a build with other built-in behaviours.
    fingerprint: u64,
    seed: u64,
    slots: Vec<AgentSlot<SavedAgent>>,
    memory: AgentMemory,
    commons: Commons,
    readers: BTreeSet<BlockId>,
    held: BTreeSet<BlockId>,
}

impl SavedAgents {
    /// What the user's files hold.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().map(Source::text)
    }

    pub(crate) fn has(&self, entity: BlockId) -> bool {
        let found = self.slots.binary_search_by_key(&entity, |slot| slot.entity);
        found.is_ok()
    }

    /// Whether all that it refers to is there.
    pub(crate) fn is_valid(&self, is_entity: impl Fn(BlockId) -> bool) -> bool {
        let entities = || self.slots.iter().map(|slot| slot.entity);
        let breakpoints = self.commons.breakpoints.iter().filter_map(|it| it.entity);
        entities().is_sorted_by(|a, b| a < b)
            && entities().chain(breakpoints).all(is_entity)
            && self.readers.union(&self.held).all(|it| self.has(*it))
    }
}

impl<A> AgentSlot<A> {
    fn with<B>(&self, agent: B) -> AgentSlot<B> {
        AgentSlot {
            entity: self.entity,
            agent,
            memory: self.memory.clone(),
            timer: self.timer,
            pending: self.pending.clone(),
        }
    }
}

impl Agents {
    pub(crate) fn save(&self, portion: Portion) -> SavedAgents {
        SavedAgents {
            sources: self.sources.clone(),
            areas: self.areas.clone(),
            fingerprint: self.library.fingerprint(),
            seed: self.seed,
            slots: portion
                .of(self.slots.iter())
                .map(|slot| slot.with(slot.agent.save(&self.library)))
                .collect(),
            memory: self.memory.clone(),
            commons: portion.unsplit(&self.commons),
            readers: portion.unsplit(&self.readers),
            held: portion.unsplit(&self.held),
        }
    }

    pub(crate) fn restore(saved: SavedAgents, world: &mut World) -> Result<Self, KeyError> {
        let (library, _) = load(&saved.sources, &saved.areas)
            .map_err(|it| KeyError::new("behaviors", &it.mistakes[0]))?;
        let changed = library.fingerprint() != saved.fingerprint;
        let mut agents = Self {
            seed: saved.seed,
            memory: saved.memory,
            commons: saved.commons,
            readers: saved.readers,
            held: saved.held,
            ..Self::new(library, saved.sources, saved.areas)
        };
        for slot in saved.slots {
            let agent = slot
                .agent
                .restore(&agents.library)
                .map_err(|it| KeyError::new("behaviors", it))?;
            agents.slots.insert(slot.entity, slot.with(agent));
            if changed {
                agents.wake_at(world, slot.entity, Some(world.now()));
            }
        }
        Ok(agents)
    }
}
