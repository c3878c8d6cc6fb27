//! The minds as they are saved, with the files that they run.

use std::collections::BTreeSet;

use cgf_behavior::{SavedAgent, Source};
use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

use super::host::Commons;
use super::library::{Areas, load};
use super::minds::{Mind, Minds};
use super::seat::Habits;
use crate::text::KeyError;
use crate::world::World;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedMinds {
    sources: Vec<Source>,
    areas: Areas,
    /// Of the library. It differs in a build with other built-in behaviours.
    fingerprint: u64,
    seed: u64,
    minds: Vec<Mind<SavedAgent>>,
    habits: Habits,
    commons: Commons,
    readers: BTreeSet<BlockId>,
    held: BTreeSet<BlockId>,
}

impl SavedMinds {
    /// What the user's files hold.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().map(Source::text)
    }

    pub(crate) fn has(&self, entity: BlockId) -> bool {
        let found = self.minds.binary_search_by_key(&entity, |mind| mind.entity);
        found.is_ok()
    }

    /// Whether all that it refers to is there.
    pub(crate) fn is_sound(&self, is_entity: impl Fn(BlockId) -> bool) -> bool {
        let entities = || self.minds.iter().map(|mind| mind.entity);
        let breakpoints = self.commons.breakpoints.iter().filter_map(|it| it.entity);
        entities().is_sorted_by(|a, b| a < b)
            && entities().chain(breakpoints).all(is_entity)
            && self.readers.union(&self.held).all(|it| self.has(*it))
    }
}

impl<A> Mind<A> {
    fn with<B>(&self, agent: B) -> Mind<B> {
        Mind {
            entity: self.entity,
            agent,
            habits: self.habits.clone(),
            timer: self.timer,
            duties: self.duties.clone(),
        }
    }
}

impl Minds {
    pub(crate) fn save(&self) -> SavedMinds {
        SavedMinds {
            sources: self.sources.clone(),
            areas: self.areas.clone(),
            fingerprint: self.library.fingerprint(),
            seed: self.seed,
            minds: self
                .minds
                .iter()
                .map(|mind| mind.with(mind.agent.save(&self.library)))
                .collect(),
            habits: self.habits.clone(),
            commons: self.commons.clone(),
            readers: self.readers.clone(),
            held: self.held.clone(),
        }
    }

    pub(crate) fn restore(saved: SavedMinds, world: &mut World) -> Result<Self, KeyError> {
        let (library, _) = load(&saved.sources, &saved.areas)
            .map_err(|it| KeyError::new("behaviors", &it.mistakes[0]))?;
        let changed = library.fingerprint() != saved.fingerprint;
        let mut minds = Self {
            seed: saved.seed,
            habits: saved.habits,
            commons: saved.commons,
            readers: saved.readers,
            held: saved.held,
            ..Self::new(library, saved.sources, saved.areas)
        };
        for mind in saved.minds {
            let agent = mind
                .agent
                .restore(&minds.library)
                .map_err(|it| KeyError::new("behaviors", it))?;
            minds.minds.insert(mind.entity, mind.with(agent));
            if changed {
                minds.wake_at(world, mind.entity, Some(world.now()));
            }
        }
        Ok(minds)
    }
}
