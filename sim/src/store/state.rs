//! A simulation's state as plain data with named fields, apart from how it is packed in memory.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use cgf_executive::{Executive, SavedExecutive, Timer};
use cgf_pdu::EntityId;
use cgf_terrain::Terrain;
use serde::{Deserialize, Serialize};

use crate::agents::{Agents, SavedAgents};
use crate::catalog::Definitions;
use crate::console::{Console, Ledger};
use crate::display::Display;
use crate::driving::{Driving, SavedDriving};
use crate::events::EventLog;
use crate::exercise::Exercise;
use crate::kernel::{Identity, Roster};
use crate::link::{Inbox, Outbox, SavedUpdates, Updates};
use crate::messages::Message;
use crate::motion::{Bodies, Body};
use crate::scenario::{Behaviors, Scenario};
use crate::text::KeyError;
use crate::tracker::{SavedTracker, Tracker};
use crate::world::{Managers, World};

/// Everything needed to go on with a run. [`encode`](Self::encode) makes it a checkpoint.
#[derive(Debug, Serialize, Deserialize)]
pub struct Saved {
    pub(super) terrain_fingerprint: u64,
    pub(super) scenario: Scenario,
    /// What the scenario's files of definitions held.
    pub(super) definitions: Vec<Definitions>,
    pub(super) seed: u64,
    /// The entity types, in the order that their indices count in.
    pub(super) type_names: Vec<String>,
    pub(super) munition_names: Vec<String>,

    pub(super) truth_period: Option<Duration>,
    pub(super) height_offset_m: f64,
    pub(super) executive: SavedExecutive<Message>,
    pub(super) managers: Managers,
    pub(super) identities: Vec<Identity>,
    pub(super) next_number: u32,
    pub(super) bodies: Vec<Body>,
    pub(super) driving: SavedDriving,
    pub(super) forces: SavedForces,
    #[serde(rename = "minds")] // v1 shape
    pub(super) agents: SavedAgents,
    pub(super) updates: SavedUpdates,
    pub(super) tracker: SavedTracker,
    pub(super) expiry: Option<Timer>,
    pub(super) inbox: Inbox,
    pub(super) outbox: Outbox,
    pub(super) events: EventLog,
    pub(super) orders: Ledger,
    #[serde(default)]
    pub(super) display: Display,
}

// v1 shape
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedForces {
    pub(super) sensing: crate::sensing::SavedSensing,
    pub(super) combat: crate::combat::SavedCombat,
    pub(super) units: crate::units::Units,
}

/// Why a saved state cannot be gone on with.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The bytes do not start as a checkpoint does.
    #[error("this is not a checkpoint")]
    NotACheckpoint,
    /// They are not as they were written.
    #[error("the checkpoint is damaged: {0}")]
    Damaged(String),
    /// It holds the entities of this other site and application.
    #[error("it was saved by node {0}:{1}; give this node that site and application")]
    Node(u16, u16),
    /// It was saved by a later build.
    #[error(
        "the checkpoint is of format {0}, from a newer build; this one reads format {VERSION}",
        VERSION = super::container::VERSION
    )]
    Version(u32),
    /// It was saved on other ground.
    #[error("it was saved on other terrain, or with other obstacles")]
    Terrain,
    /// Its scenario is not acceptable.
    #[error(transparent)]
    Scenario(#[from] KeyError),
}

impl Saved {
    pub(crate) fn of(exercise: &Exercise, console: &Console) -> Self {
        let world = &exercise.world;
        Self {
            terrain_fingerprint: world.terrain.fingerprint(),
            scenario: exercise.scenario.clone(),
            definitions: exercise.scenario.defined.clone(),
            seed: exercise.seed,
            munition_names: world.catalog.munition_names(),
            type_names: world.catalog.iter().map(|it| it.name.clone()).collect(),

            truth_period: exercise.truth_period,
            height_offset_m: world.height_offset_m,
            executive: world.executive.save(),
            managers: world.managers,
            identities: world.roster.iter().cloned().collect(),
            next_number: world.roster.next_number,
            bodies: world.bodies.iter().cloned().collect(),
            driving: exercise.driving.save(),
            forces: SavedForces {
                sensing: exercise.sensing.save(),
                combat: exercise.combat.save(),
                units: exercise.units.clone(),
            },
            agents: exercise.agents.save(),
            updates: exercise.updates.save(),
            tracker: world.tracker.save(),
            expiry: exercise.expiry,
            inbox: exercise.inbox.save(),
            outbox: exercise.outbox.clone(),
            events: world.events.clone(),
            orders: console.ledger.clone(),
            display: exercise.display.clone(),
        }
    }

    /// The scenario that the run started from, for its terrain and its behaviour files.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Whether these are the behaviour files that it runs, to the letter.
    pub fn runs(&self, behaviors: &Behaviors) -> bool {
        let theirs = behaviors.sources.iter().map(|it| it.text());
        theirs.eq(self.agents.texts())
    }

    pub(crate) fn node(&self) -> EntityId {
        self.outbox.link.node()
    }

    pub(crate) fn restore(self, terrain: Terrain) -> Result<(Exercise, Console), RestoreError> {
        if self.terrain_fingerprint != terrain.fingerprint() {
            return Err(RestoreError::Terrain);
        }
        let unsound = |part| RestoreError::Damaged(format!("there is a fault in its {part}"));
        self.check().map_err(unsound)?;
        // A fault that the checks miss must not end the node that is running.
        catch_unwind(AssertUnwindSafe(|| self.assemble(terrain))).map_err(|_| unsound("state"))?
    }

    fn assemble(mut self, terrain: Terrain) -> Result<(Exercise, Console), RestoreError> {
        let mut roster = Roster::new(self.outbox.link.node());
        roster.next_number = self.next_number;
        self.identities
            .into_iter()
            .for_each(|identity| roster.insert(identity));
        let mut bodies = Bodies::new(terrain.arena().size_m().into());
        self.bodies.into_iter().for_each(|body| bodies.insert(body));

        self.scenario.defined = self.definitions;
        let catalog = self.scenario.catalog()?;
        let mut world = World {
            executive: Executive::restore(self.executive),
            managers: self.managers,
            terrain,
            catalog: catalog.ordered_as(&self.type_names, &self.munition_names)?,
            roster,
            bodies,
            tracker: Tracker::restore(self.tracker),
            events: self.events,
            height_offset_m: self.height_offset_m,
        };
        let exercise = Exercise {
            sensing: crate::sensing::Sensing::restore(self.forces.sensing, &world),
            combat: crate::combat::Combat::restore(self.forces.combat),
            units: self.forces.units,
            agents: Agents::restore(self.agents, &mut world)?,
            world,
            scenario: self.scenario,
            seed: self.seed,

            truth_period: self.truth_period,
            driving: Driving::restore(self.driving),

            updates: Updates::restore(self.updates),
            expiry: self.expiry,
            inbox: self.inbox,
            outbox: self.outbox,
            display: self.display,
        };
        Ok((exercise, Console::resume(self.orders)))
    }
}
