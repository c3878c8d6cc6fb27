//! The behaviours and missions that a scenario's entities and units start with.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use cgf_executive::BlockId;

use super::lifecycle::Exercise;
use crate::assignment::Assignment;
use crate::refusal::Refusal;
use crate::scenario::{Recruit, muster};
use crate::text::KeyError;
use crate::world::World;

/// So many of a scenario's behaviours start at time 0. Each further one starts a gap later.
const STARTING_TOGETHER_MAX: usize = 4_096;
const STARTING_GAP: Duration = Duration::from_micros(20);

impl Exercise {
    /// The entities that the scenario starts with under a seed.
    pub(crate) fn muster(&self, seed: u64) -> Result<Vec<Recruit>, KeyError> {
        let World {
            terrain,
            catalog,
            roster,
            ..
        } = &self.world;
        let recruits = muster(&self.scenario, (terrain, catalog), seed, roster.capacity())?;
        self.check_behaviors(&recruits)?;
        self.check_units(&recruits)?;
        Ok(recruits)
    }

    fn check_behaviors(&self, recruits: &[Recruit]) -> Result<(), KeyError> {
        let expected = |name: &str| recruits.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        let entities = (0..self.scenario.entities.len()).map(|index| ("entity", index, 1));
        let crowds = self
            .scenario
            .crowds
            .iter()
            .enumerate()
            .map(|(index, it)| ("crowd", index, it.count));
        let mut first = 0;
        for (table, index, count) in entities.chain(crowds) {
            if let Some(assignment) = recruits[first..first + count]
                .first()
                .and_then(|it| it.behavior.as_ref())
            {
                let checked = self.minds.brief(&self.world, assignment, None, &expected);
                checked.map_err(|refusal| {
                    KeyError::new(format!("{table}[{index}].behavior"), refusal)
                })?;
            }
            first += count;
        }
        Ok(())
    }

    fn check_units(&self, recruits: &[Recruit]) -> Result<(), KeyError> {
        let expected = |name: &str| recruits.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        let charters = recruits
            .iter()
            .flat_map(|it| &it.unit)
            .flat_map(|it| it.chain());
        let mut checked = HashSet::new();
        // Only the unit of a table itself, and not a subunit of its template, has any of these.
        let charters = charters.filter(|it| {
            it.mission.is_some() || it.standing.is_some() || !it.descriptors.is_empty()
        });
        for charter in charters.filter(|it| checked.insert(it.index)) {
            let standing = Assignment {
                descriptors: charter.descriptors.clone(),
                ..Assignment::named("standing_orders")
            };
            let given = [
                ("expertise", Some(&standing)),
                ("standing", charter.standing.as_ref()),
                ("mission", charter.mission.as_ref()),
            ];
            for (key, assignment) in given {
                let result = assignment.map_or(Ok(()), |it| match key {
                    "mission" => self.check_mission(it, &expected),
                    _ => self.minds.brief(&self.world, it, None, &expected).map(drop),
                });
                result.map_err(|refusal| {
                    KeyError::new(format!("unit[{}].{key}", charter.index), refusal)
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
        let assignment = self.minds.name_arguments(given)?;
        match self.minds.brief(&self.world, &assignment, None, expected) {
            Err(refusal) if refusal.code != "no_variant" => Err(refusal),
            _ => Ok(()),
        }
    }

    /// Gives new entities their behaviours, now that all those that the arguments name exist.
    pub(super) fn assign(&mut self, assignments: &[(BlockId, Arc<Assignment>)]) {
        let (minds, (world, driving, forces)) = self.lend();
        for group in assignments.chunk_by(|a, b| Arc::ptr_eq(&a.1, &b.1)) {
            match minds.brief(world, &group[0].1, None, &|_| false) {
                Ok(briefing) => group
                    .iter()
                    .for_each(|it| minds.behave((world, driving, forces), it.0, &briefing, None)),
                // At a reset, an argument can name an entity that was created since and is now gone.
                Err(refusal) => {
                    world
                        .emit(group[0].0, "failed")
                        .with("code", refusal.code)
                        .with("reason", refusal.reason);
                }
            }
        }
        // In a large crowd they start in turn, or all would go on deciding at the same instants.
        for (nth, (entity, _)) in (1..).zip(assignments.iter().skip(STARTING_TOGETHER_MAX)) {
            minds.put_off(world, *entity, world.now() + STARTING_GAP * nth);
        }
    }

    /// Gives new units their missions, by name.
    pub(super) fn task_all(&mut self, missions: &[(String, Assignment)]) {
        let (minds, (world, driving, forces)) = self.lend();
        for (name, given) in missions {
            let tasked = forces.units.find(name).map(|unit| {
                let assignment = minds.name_arguments(given)?;
                forces
                    .units
                    .task((world, driving), unit, (None, assignment), false)
            });
            if let Some(Err(refusal)) = tasked {
                let event = world.events.emit(world.now(), "failed", Some(name));
                event
                    .with("code", refusal.code)
                    .with("reason", refusal.reason);
            }
        }
    }
}
