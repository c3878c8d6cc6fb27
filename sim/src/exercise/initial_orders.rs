//! The behaviours and missions that a scenario's entities and units start with.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use cgf_executive::BlockId;

use super::state::{AgentAccess, Exercise};
use crate::events::{EventData, OrderEnd};
use crate::kernel::{Code, Refusal};
use crate::messages::Assignment;
use crate::scenario::{EntitySpec, spawn_all};
use crate::text::KeyError;
use crate::units;
use crate::world::World;

/// So many of a scenario's behaviours start at time 0. Each further one starts a gap later.
const STARTING_TOGETHER_MAX: usize = 4_096;
const STARTING_GAP: Duration = Duration::from_micros(20);

impl Exercise {
    /// The entities that the scenario starts with under a seed.
    pub(crate) fn entity_specs(&self, seed: u64) -> Result<Vec<EntitySpec>, KeyError> {
        let World {
            terrain,
            catalog,
            roster,
            ..
        } = &self.world;
        let entity_specs = spawn_all(&self.scenario, terrain, catalog, seed, roster.capacity())?;
        self.check_behaviors(&entity_specs)?;
        self.check_units(&entity_specs)?;
        Ok(entity_specs)
    }

    fn check_behaviors(&self, entity_specs: &[EntitySpec]) -> Result<(), KeyError> {
        let expected = |name: &str| {
            entity_specs
                .iter()
                .any(|spec| spec.name.eq_ignore_ascii_case(name))
        };
        let entities = (0..self.scenario.entities.len()).map(|index| ("entity", index, 1));
        let crowds = self
            .scenario
            .crowds
            .iter()
            .enumerate()
            .map(|(index, crowd)| ("crowd", index, crowd.count));
        let mut first = 0;
        for (table, index, count) in entities.chain(crowds) {
            if let Some(assignment) = entity_specs[first..first + count]
                .first()
                .and_then(|spec| spec.behavior.as_ref())
            {
                let checked = self.agents.brief(&self.world, assignment, None, &expected);
                checked.map_err(|refusal| {
                    KeyError::new(format!("{table}[{index}].behavior"), refusal)
                })?;
            }
            first += count;
        }
        Ok(())
    }

    fn check_units(&self, entity_specs: &[EntitySpec]) -> Result<(), KeyError> {
        let expected = |name: &str| {
            entity_specs
                .iter()
                .any(|spec| spec.name.eq_ignore_ascii_case(name))
        };
        let unit_specs = entity_specs
            .iter()
            .flat_map(|spec| &spec.unit)
            .flat_map(|unit| unit.chain());
        let mut checked = HashSet::new();
        // Only the unit of a table itself, and not a subunit of its template, has any of these.
        let unit_specs = unit_specs.filter(|spec| {
            spec.mission.is_some() || spec.standing.is_some() || !spec.descriptors.is_empty()
        });
        for spec in unit_specs.filter(|spec| checked.insert(spec.index)) {
            let standing = Assignment {
                descriptors: spec.descriptors.clone(),
                ..Assignment::named("standing_orders")
            };
            let given = [
                ("expertise", Some(&standing)),
                ("standing", spec.standing.as_ref()),
                ("mission", spec.mission.as_ref()),
            ];
            for (key, assignment) in given {
                let result = assignment.map_or(Ok(()), |given| match key {
                    "mission" => self.check_mission(given, &expected),
                    _ => self
                        .agents
                        .brief(&self.world, given, None, &expected)
                        .map(drop),
                });
                result.map_err(|refusal| {
                    KeyError::new(format!("unit[{}].{key}", spec.index), refusal)
                })?;
            }
        }
        Ok(())
    }

    /// Refuses a mission that could not be given. `expected` knows the entities that are to come.
    pub(crate) fn check_mission(
        &self,
        given: &Assignment,
        expected: &dyn Fn(&str) -> bool,
    ) -> Result<(), Refusal> {
        let assignment = self.agents.name_arguments(given)?;
        match self.agents.brief(&self.world, &assignment, None, expected) {
            Err(refusal) if !refusal.is(Code::NoVariant) => Err(refusal),
            _ => Ok(()),
        }
    }

    /// Gives new entities their behaviours, now that every entity that an argument names exists.
    pub(super) fn assign(&mut self, assignments: &[(BlockId, Arc<Assignment>)]) {
        let AgentAccess { agents, mut cx } = self.agent_access();
        for group in assignments.chunk_by(|a, b| Arc::ptr_eq(&a.1, &b.1)) {
            match agents.brief(cx.world, &group[0].1, None, &|_| false) {
                Ok(briefing) => group
                    .iter()
                    .for_each(|(entity, _)| agents.behave(&mut cx, *entity, &briefing, None)),
                // At a reset, an argument can name an entity that was created since and is now gone.
                Err(refusal) => {
                    cx.world
                        .emit(group[0].0, EventData::Failed(OrderEnd::refused(refusal)));
                }
            }
        }
        // In a large crowd they start in turn, or all would go on deciding at the same instants.
        for (nth, (entity, _)) in (1..).zip(assignments.iter().skip(STARTING_TOGETHER_MAX)) {
            agents.put_off(cx.world, *entity, cx.world.now() + STARTING_GAP * nth);
        }
    }

    /// Gives new units their missions, by name.
    pub(super) fn task_all(&mut self, missions: &[(String, Assignment)]) {
        let AgentAccess { agents, cx } = self.agent_access();
        for (name, given) in missions {
            let tasked = cx.units.find(name).map(|unit| {
                let assignment = agents.name_arguments(given)?;
                cx.units.task(
                    &mut units::Context::new(cx.world, cx.driving),
                    unit,
                    (None, assignment),
                    false,
                )
            });
            if let Some(Err(refusal)) = tasked {
                cx.world
                    .emit_named(name, EventData::Failed(OrderEnd::refused(refusal)));
            }
        }
    }
}
