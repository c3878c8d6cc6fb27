//! The exercise: the world, and the subsystems that work on it.

use crate::agents;
use crate::artillery::Artillery;
use crate::avionics::Avionics;
use crate::combat::Combat;
use crate::engineering::Engineering;
use crate::logistics::Logistics;
use crate::mounting::Mounting;
use crate::smoke::Smoke;
use crate::tactics::Tactics;
use crate::units::Units;
use std::time::Duration;

use cgf_executive::{Executive, Timer};
use cgf_terrain::Terrain;

use crate::display::Display;
use crate::driving::Driving;
use crate::events::EventLog;
use crate::link::{Inbox, Outbox, Updates};
use crate::motion::Bodies;
use crate::sensing::Sensing;

use crate::agents::{Agents, load};
use crate::kernel::{DateTime, Roster, Settings};
use crate::scenario::Scenario;
use crate::text::KeyError;
use crate::tracker::Tracker;
use crate::world::{Managers, World};

/// The world and the managers that work on it.
pub(crate) struct Exercise {
    pub(crate) scenario: Scenario,
    pub(crate) seed: u64,
    /// The date and time of day at exercise time 0, if one has been given.
    pub(crate) start_time: Option<DateTime>,
    pub(crate) truth_period: Option<Duration>,
    pub(crate) world: World,
    pub(crate) driving: Driving,
    pub(crate) sensing: Sensing,
    pub(crate) combat: Combat,
    pub(crate) tactics: Tactics,
    pub(crate) units: Units,
    pub(crate) smoke: Smoke,
    pub(crate) artillery: Artillery,
    pub(crate) avionics: Avionics,
    pub(crate) engineering: Engineering,
    pub(crate) logistics: Logistics,
    pub(crate) mounting: Mounting,
    pub(crate) agents: Agents,
    pub(crate) updates: Updates,
    pub(crate) display: Display,
    /// The tracker's next `Expire` message, while it has any tracks.
    pub(crate) expiry: Option<Timer>,
    pub(crate) inbox: Inbox,
    pub(crate) outbox: Outbox,
}

/// The agents, lent out together with the rest of the exercise that they work on.
pub(crate) struct AgentAccess<'a> {
    pub(crate) agents: &'a mut Agents,
    pub(crate) cx: agents::Context<'a>,
}

impl Exercise {
    /// An exercise with no entities yet.
    pub(crate) fn new(
        mut scenario: Scenario,
        terrain: Terrain,
        settings: Settings,
    ) -> Result<Self, KeyError> {
        scenario.check_applications(&settings.link)?;
        let catalog = scenario.catalog()?;
        let visibility = scenario
            .visibility
            .map(Sensing::check_visibility)
            .transpose();
        visibility.map_err(|cause| KeyError::new("visibility", cause))?;
        scenario.wind.velocity_mps()?;
        scenario.fieldworks(&terrain)?;
        let (sources, areas) = (
            std::mem::take(&mut scenario.sources),
            scenario.resolve_areas(&terrain)?,
        );
        if sources.len() < scenario.behavior_files().len() {
            return Err(KeyError::new("behaviors", "these files have not been read"));
        }
        let (library, _) = load(&sources, &areas)
            .map_err(|error| KeyError::new("behaviors", &error.mistakes[0]))?;
        let mut executive = Executive::new();
        executive.set_paused(settings.paused);
        let mut exercise = Self {
            seed: settings.seed.unwrap_or(scenario.seed),
            start_time: scenario.start_time,
            scenario,

            truth_period: settings.truth_period.filter(|period| !period.is_zero()),
            driving: Driving::default(),
            sensing: Sensing::default(),
            combat: Combat::default(),
            tactics: Tactics::default(),
            units: Units::default(),
            smoke: Smoke::default(),
            artillery: Artillery::default(),
            avionics: Avionics::default(),
            engineering: Engineering::default(),
            logistics: Logistics::default(),
            mounting: Mounting::default(),
            agents: Agents::new(library, sources, areas),
            updates: Updates::new(settings.update),
            display: Display::default(),
            expiry: None,
            inbox: Inbox::default(),
            outbox: Outbox::new(settings.link.clone(), &catalog),
            world: World {
                managers: Managers::register(&mut executive),
                executive,
                catalog,
                type_names: Default::default(),
                roster: Roster::new(settings.link.node()),
                bodies: Bodies::new(terrain.arena().size_m().into()),
                terrain,
                tracker: Tracker::new(settings.tracker),
                clouds: Default::default(),
                sky: Default::default(),
                fieldworks: Default::default(),
                events: EventLog::default(),
                height_offset_m: settings.height_offset_m,
            },
        };
        exercise.keep_announcing();
        Ok(exercise)
    }

    pub(crate) fn agent_access(&mut self) -> AgentAccess<'_> {
        AgentAccess {
            agents: &mut self.agents,
            cx: agents::Context {
                world: &mut self.world,
                driving: &mut self.driving,
                sensing: &mut self.sensing,
                combat: &mut self.combat,
                tactics: &mut self.tactics,
                units: &mut self.units,
                smoke: &mut self.smoke,
                artillery: &mut self.artillery,
                avionics: &self.avionics,
                engineering: &mut self.engineering,
                logistics: &mut self.logistics,
                mounting: &mut self.mounting,
                outbox: &self.outbox,
            },
        }
    }
}
