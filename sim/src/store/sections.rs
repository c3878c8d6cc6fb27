//! The table of sections: all that a checkpoint holds, and how it becomes an exercise again.

use std::time::Duration;

use cgf_executive::{Executive, SavedExecutive, Timer};
use cgf_terrain::Terrain;
use serde::{Deserialize, Serialize};

use super::GRAMMAR_VERSION;
use super::sectioned::sections;
use crate::agents::{Agents, SavedAgents};
use crate::artillery::Artillery;
use crate::avionics::Avionics;
use crate::catalog::{Definitions, SavedCatalog};
use crate::combat::{Combat, SavedCombat};
use crate::console::{Console, Ledger};
use crate::display::Display;
use crate::driving::{Driving, SavedDriving};
use crate::engineering::SavedEngineering;
use crate::events::EventLog;
use crate::exercise::Exercise;
use crate::kernel::{DateTime, Identity, Roster};
use crate::link::{Inbox, Outbox, SavedUpdates, Updates};
use crate::logistics::Logistics;
use crate::messages::Message;
use crate::motion::{Bodies, Body};
use crate::mounting::Mounting;
use crate::scenario::Scenario;
use crate::sensing::{SavedSensing, Sensing};
use crate::smoke::SavedSmoke;
use crate::tactics::Tactics;
use crate::text::KeyError;
use crate::tracker::{SavedTracker, Tracker};
use crate::units::Units;
use crate::world::{Fieldworks, Managers, Sky, World};

/// What is saved.
pub(crate) struct Running<'a> {
    pub(crate) ex: &'a Exercise,
    pub(crate) console: &'a Console,
}

sections! {
    /// A simulation's state as plain data.
    struct Sections from Running<'_>;

    exercise: SavedExercise = "v1" [required], hash: Never, save: |run, _| SavedExercise::of(run.ex);
    ground: SavedGround = "v1" [required], hash: Never, save: |run, _| SavedGround::of(&run.ex.world);
    catalog: SavedCatalog = "v1" [required], hash: Never, save: |run, _| run.ex.world.catalog.save();
    executive: SavedMessages = "v1" [required], hash: Never, save: |run, _| SavedMessages::of(run.ex);
    outbox: Outbox = "v1" [required], hash: Never, save: |run, _| run.ex.outbox.clone();

    roster: SavedRoster = "v1", hash: ByPortion, save: |run, portion| SavedRoster {
        identities: portion.of(run.ex.world.roster.iter()).cloned().collect(),
        next_number: run.ex.world.roster.next_number,
    };
    motion: SavedMotion = "v1", hash: ByPortion, save: |run, portion| SavedMotion {
        bodies: portion.of(run.ex.world.bodies.iter()).cloned().collect(),
    };
    driving: SavedDriving = "v1", hash: ByPortion, save: |run, portion| run.ex.driving.save(portion);
    sensing: SavedSensing = "v1", hash: ByPortion, save: |run, portion| run.ex.sensing.save(portion);
    combat: SavedCombat = "v1", hash: ByPortion, save: |run, portion| run.ex.combat.save(portion);
    tactics: Tactics = "v1", hash: ByPortion, save: |run, portion| run.ex.tactics.save(portion);
    units: Units = "v1", hash: ByPortion, save: |run, portion| run.ex.units.save(portion);
    smoke: SavedSmoke = "v1", hash: Whole, save: |run, _| SavedSmoke {
        clouds: run.ex.world.clouds.clone(),
        launchers: run.ex.smoke.clone(),
    };
    artillery: Artillery = "v1", hash: ByPortion, save: |run, portion| portion.unsplit(&run.ex.artillery);
    engineering: SavedEngineering = "v1", hash: Whole, save: |run, _| SavedEngineering {
        fieldworks: run.ex.world.fieldworks.list.clone(),
        engineers: run.ex.engineering.clone(),
    };
    logistics: Logistics = "v1", hash: ByPortion, save: |run, portion| portion.unsplit(&run.ex.logistics);
    mounting: Mounting = "v1", hash: ByPortion, save: |run, portion| portion.unsplit(&run.ex.mounting);
    sky: Sky = "v1", hash: Whole, save: |run, _| run.ex.world.sky.clone();
    avionics: Avionics = "v1", hash: ByPortion, save: |run, portion| portion.unsplit(&run.ex.avionics);
    agents: SavedAgents = "v1", hash: ByPortion, save: |run, portion| run.ex.agents.save(portion);
    updates: SavedUpdates = "v1", hash: ByPortion, save: |run, portion| run.ex.updates.save(portion);
    tracker: SavedTracks = "v1", hash: ByPortion, save: |run, portion| SavedTracks {
        table: run.ex.world.tracker.save(portion),
        expiry: run.ex.expiry,
    };
    inbox: Inbox = "v1", hash: ByPortion, save: |run, _| run.ex.inbox.save();
    orders: Ledger = "v1", hash: Whole, save: |run, _| run.console.ledger.clone();
    events: EventLog = "v1", hash: Never, save: |run, _| run.ex.world.events.clone();
    display: Display = "v1", hash: Never, save: |run, _| run.ex.display.clone();
}

impl Sections {
    pub(super) fn assemble(self, terrain: Terrain) -> Result<(Exercise, Console), KeyError> {
        let mut roster = Roster::new(self.outbox.link.node());
        roster.next_number = self.roster.next_number;
        for identity in self.roster.identities {
            roster.insert(identity);
        }
        let mut bodies = Bodies::new(terrain.arena().size_m().into());
        for body in self.motion.bodies {
            bodies.insert(body);
        }
        let mut scenario = self.exercise.scenario;
        scenario.defined = self.exercise.definitions;
        let mut world = World {
            executive: Executive::restore(self.executive.queue),
            managers: self.executive.managers,
            terrain,
            catalog: scenario.catalog()?.restore(self.catalog),
            type_names: Default::default(),
            roster,
            bodies,
            tracker: Tracker::restore(self.tracker.table),
            clouds: self.smoke.clouds,
            sky: self.sky,
            fieldworks: Fieldworks::of(self.engineering.fieldworks),
            events: self.events,
            height_offset_m: self.ground.height_offset_m,
        };
        world.adopt_terrain();
        let mut artillery = self.artillery;
        world
            .roster
            .iter()
            .for_each(|it| artillery.add(&world, it.block));
        let exercise = Exercise {
            smoke: self.smoke.launchers,
            artillery,
            avionics: self.avionics,
            engineering: self.engineering.engineers,
            logistics: self.logistics,
            mounting: self.mounting,
            scenario,
            seed: self.exercise.seed,
            start_time: self.exercise.start_time,
            truth_period: self.exercise.truth_period,
            driving: Driving::restore(self.driving, &mut world),
            sensing: Sensing::restore(self.sensing, &world),
            combat: Combat::restore(self.combat),
            tactics: self.tactics,
            units: self.units,
            agents: Agents::restore(self.agents, &mut world)?,
            updates: Updates::restore(self.updates),
            expiry: self.tracker.expiry,
            inbox: self.inbox,
            outbox: self.outbox,
            display: self.display,
            world,
        };
        Ok((exercise, Console::resume(self.orders)))
    }
}

/// What the run started from.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedExercise {
    pub(super) scenario: Scenario,
    /// What the scenario's files of definitions held.
    pub(super) definitions: Vec<Definitions>,
    pub(super) seed: u64,
    /// The date at exercise time 0, which a Start may have changed from the scenario's.
    pub(super) start_time: Option<DateTime>,
    pub(super) truth_period: Option<Duration>,
    /// The version of the language of all the commands in the checkpoint.
    pub(super) grammar: u32,
}

impl SavedExercise {
    fn of(exercise: &Exercise) -> Self {
        Self {
            scenario: exercise.scenario.clone(),
            definitions: exercise.scenario.defined.clone(),
            seed: exercise.seed,
            start_time: exercise.start_time,
            truth_period: exercise.truth_period,
            grammar: GRAMMAR_VERSION,
        }
    }
}

/// What tells the ground, which is not stored, from any other.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedGround {
    pub(super) fingerprint: u64,
    /// The version of the generator that made it, if it was generated.
    pub(super) generator: Option<u64>,
    pub(super) height_offset_m: f64,
}

impl SavedGround {
    fn of(world: &World) -> Self {
        Self {
            fingerprint: world.terrain.fingerprint(),
            generator: world.terrain.generator_version(),
            height_offset_m: world.height_offset_m,
        }
    }
}

/// The clocks, and the messages that wait.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedMessages {
    pub(super) queue: SavedExecutive<Message>,
    pub(super) managers: Managers,
}

impl SavedMessages {
    fn of(exercise: &Exercise) -> Self {
        Self {
            queue: exercise.world.executive.save(),
            managers: exercise.world.managers,
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedRoster {
    pub(super) identities: Vec<Identity>,
    pub(super) next_number: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedMotion {
    pub(super) bodies: Vec<Body>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedTracks {
    pub(super) table: SavedTracker,
    /// The tracker's next `Expire` message.
    pub(super) expiry: Option<Timer>,
}
