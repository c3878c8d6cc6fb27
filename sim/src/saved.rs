//! A simulation's state as plain data with named fields, apart from how it is packed in memory.

use std::time::Duration;

use cgf_executive::{Executive, SavedExecutive, Timer};
use cgf_terrain::Terrain;
use serde::{Deserialize, Serialize};

use crate::console::{Console, Ledger};
use crate::driving::{Driving, SavedDriving};
use crate::events::EventLog;
use crate::exercise::Exercise;
use crate::message::Message;
use crate::motion::{Bodies, Body};
use crate::network::{Inbox, Outbox};
use crate::roster::{Identity, Roster};
use crate::scenario::Scenario;
use crate::text::KeyError;
use crate::tracker::{SavedTracker, Tracker};
use crate::types::Catalog;
use crate::update::{SavedUpdates, Updates};
use crate::vocabulary::{Minds, SavedMinds};
use crate::world::{Managers, World};

const VERSION: u32 = 1;

/// Everything needed to go on with a run. Use a serde format that names fields and keeps every bit
/// of a float. Its fields are trusted: it is not a format for files from strangers.
#[derive(Debug, Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    terrain_fingerprint: u64,
    scenario: Scenario,
    seed: u64,

    truth_period: Option<Duration>,
    height_offset_m: f64,
    executive: SavedExecutive<Message>,
    managers: Managers,
    identities: Vec<Identity>,
    next_number: u32,
    bodies: Vec<Body>,
    driving: SavedDriving,
    minds: SavedMinds,
    updates: SavedUpdates,
    tracker: SavedTracker,
    expiry: Option<Timer>,
    inbox: Inbox,
    outbox: Outbox,
    events: EventLog,
    orders: Ledger,
}

/// Why a saved state cannot be gone on with.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// It was saved by a later build.
    #[error("the state is of version {0}, and this build reads version {VERSION}")]
    Version(u32),
    /// It was saved on other ground.
    #[error("the state was saved on other terrain")]
    Terrain,
    /// Its scenario is not acceptable.
    #[error(transparent)]
    Scenario(#[from] KeyError),
}

impl Saved {
    pub(crate) fn of(exercise: &Exercise, console: &Console) -> Self {
        let world = &exercise.world;
        Self {
            version: VERSION,
            terrain_fingerprint: world.terrain.fingerprint(),
            scenario: exercise.scenario.clone(),
            seed: exercise.seed,

            truth_period: exercise.truth_period,
            height_offset_m: world.height_offset_m,
            executive: world.executive.save(),
            managers: world.managers,
            identities: world.roster.iter().cloned().collect(),
            next_number: world.roster.next_number,
            bodies: world.bodies.iter().cloned().collect(),
            driving: exercise.driving.save(),
            minds: exercise.minds.save(),
            updates: exercise.updates.save(),
            tracker: world.tracker.save(),
            expiry: exercise.expiry,
            inbox: exercise.inbox.save(),
            outbox: exercise.outbox.clone(),
            events: world.events.clone(),
            orders: console.ledger.clone(),
        }
    }

    pub(crate) fn restore(self, terrain: Terrain) -> Result<(Exercise, Console), RestoreError> {
        if self.version != VERSION {
            return Err(RestoreError::Version(self.version));
        }
        if self.terrain_fingerprint != terrain.fingerprint() {
            return Err(RestoreError::Terrain);
        }
        let mut roster = Roster::new(self.outbox.link.node());
        roster.next_number = self.next_number;
        self.identities
            .into_iter()
            .for_each(|identity| roster.insert(identity));
        let mut bodies = Bodies::new(terrain.arena().size_m().into());
        self.bodies.into_iter().for_each(|body| bodies.insert(body));

        let mut world = World {
            executive: Executive::restore(self.executive),
            managers: self.managers,
            terrain,
            catalog: Catalog::new(&self.scenario.types)?,
            roster,
            bodies,
            tracker: Tracker::restore(self.tracker),
            events: self.events,
            height_offset_m: self.height_offset_m,
        };
        let exercise = Exercise {
            minds: Minds::restore(self.minds, &mut world)?,
            world,
            scenario: self.scenario,
            seed: self.seed,

            truth_period: self.truth_period,
            driving: Driving::restore(self.driving),

            updates: Updates::restore(self.updates),
            expiry: self.expiry,
            inbox: self.inbox,
            outbox: self.outbox,
        };
        Ok((exercise, Console::resume(self.orders)))
    }
}
