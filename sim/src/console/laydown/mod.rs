//! The exercise as it stands, written as a scenario.
//!
//! [`Laydown::take`] only copies, as the node's loop waits for it. [`Laydown::write`] does the rest
//! on any thread. It starts the scenario that it has made, and leaves out what that start refuses.

mod forces;
mod ground;
mod losses;
mod naming;
mod orders;
mod wording;

use cgf_terrain::{CacheBudget, Terrain};
use serde::de::DeserializeOwned;
use toml::Table;

use super::state::Ledger;
use crate::exercise::Exercise;
use crate::kernel::Settings;
use crate::scenario::{OrderEntry, Scenario};
use crate::sensing::Sensing;
use crate::text::KeyError;
use forces::Forces;
use ground::Ground;
use losses::Losses;
use naming::Names;
use orders::Orders;

/// For the ground on which the new scenario is tried.
const CACHE: CacheBudget = CacheBudget::Bytes(64 << 20);

/// A copy of all that a saved scenario holds.
pub struct Laydown {
    /// The running scenario, with the present date and weather.
    scenario: Scenario,
    forces: Forces,
    ground: Ground,
    orders: Orders,
    names: Names,
    losses: Losses,
}

/// A scenario that starts from where things stood.
pub struct Written {
    /// The scenario's keys.
    pub table: Table,
    /// A sentence for each thing that the scenario lacks or has changed.
    pub dropped: Vec<String>,
    /// Why the scenario would not start, if that is known.
    pub fault: Option<KeyError>,
}

impl Laydown {
    pub(crate) fn take(exercise: &Exercise, ledger: &Ledger) -> Self {
        let mut scenario = exercise.scenario.clone();
        scenario.sources.clone_from(&exercise.agents.sources);
        scenario.start_time = exercise.date();
        scenario.night = exercise.sensing.is_night;
        let visibility_m = exercise.sensing.visibility_m;
        if visibility_m != scenario.visibility.unwrap_or(Sensing::CLEAR_M) {
            scenario.visibility = Some(visibility_m);
        }
        let mut losses = Losses::of(exercise);
        Self {
            scenario,
            forces: Forces::take(exercise),
            ground: Ground::take(exercise),
            orders: Orders::take(exercise, ledger, &mut losses),
            names: Names::of_remotes(&exercise.world, exercise.outbox.link.node()),
            losses,
        }
    }

    /// Makes the scenario. `terrain` is the exercise's ground, or a twin of it.
    pub fn write(mut self, terrain: &Terrain) -> Written {
        let mut terrain = terrain.twin(CACHE);
        terrain.set_temporary_obstacles(&[]);
        self.forces.recall(&mut self.scenario, terrain.arena());
        self.names.add_locals(self.forces.identities());
        self.ground
            .write(&mut self.scenario, &terrain, &mut self.losses);
        self.scenario.application = None;
        self.scenario.orders.clear();
        let mut table = self.scenario.to_table();
        let fault = self.rehearse(terrain, &mut table).err();
        Written {
            table,
            dropped: self.losses.sentences(),
            fault,
        }
    }

    /// Adds the forces and the orders to the table, as an exercise that starts from it takes them.
    fn rehearse(&mut self, terrain: Terrain, table: &mut Table) -> Result<(), KeyError> {
        let scenario = std::mem::take(&mut self.scenario);
        let mut exercise = Exercise::new(scenario, terrain, Settings::default())?;
        let (names, losses) = (&self.names, &mut self.losses);
        let units = self.forces.unit_rows(&exercise, names, losses);
        let entities = (self.forces).entity_rows(&exercise, names, &mut self.orders, losses);
        exercise.scenario.units = put(table, "unit", units)?;
        exercise.scenario.entities = put(table, "entity", entities)?;
        let specs = exercise.entity_specs(exercise.seed)?;
        let orders = self.orders.rows(&mut exercise, &specs, names, losses)?;
        put::<OrderEntry>(table, "order", orders)?;
        Ok(())
    }
}

/// Puts rows in a table, and reads them as a scenario does.
fn put<T: DeserializeOwned>(
    table: &mut Table,
    key: &str,
    rows: Vec<Table>,
) -> Result<Vec<T>, KeyError> {
    let entries = rows.iter().map(|row| row.clone().try_into());
    let entries = entries.collect::<Result<_, toml::de::Error>>();
    table.extend((!rows.is_empty()).then(|| (key.to_owned(), rows.into())));
    entries.map_err(|error| KeyError::new(key, error.message()))
}

/// One of a scenario's tables, which gets only the keys that have a value.
#[derive(Default)]
struct Row(Table);

impl Row {
    fn set(&mut self, key: &str, value: impl Into<toml::Value>) {
        self.0.insert(key.to_owned(), value.into());
    }

    fn set_any(&mut self, key: &str, value: Option<impl Into<toml::Value>>) {
        if let Some(value) = value {
            self.set(key, value);
        }
    }

    fn set_flag(&mut self, key: &str, is_set: bool) {
        self.set_any(key, is_set.then_some(true));
    }
}
