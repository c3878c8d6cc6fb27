//! What a saved scenario lacks, in sentences.

use cgf_executive::BlockId;

use crate::exercise::Exercise;

/// The most sentences. One more counts the rest.
const SENTENCES_MAX: usize = 100;

#[derive(Default)]
pub(super) struct Losses {
    sentences: Vec<String>,
    unsaid: usize,
}

impl Losses {
    /// What the exercise holds and no scenario can.
    pub(super) fn of(exercise: &Exercise) -> Self {
        let Exercise {
            world,
            agents,
            sensing,
            ..
        } = exercise;
        let any = |has: &dyn Fn(BlockId) -> bool| world.roster.iter().any(|it| has(it.block));
        let mut works = world.fieldworks.list.iter();
        let findings = [
            (
                any(&|entity| agents.behavior(entity).is_some()),
                "missions and behaviours start again from their first state",
            ),
            (
                any(&|entity| sensing.contacts(entity, world.now()).next().is_some()),
                "crews forget their contacts",
            ),
            (
                any(&|entity| has_used_stores(exercise, entity)),
                "ammunition, smoke, decoys and cargo are full again",
            ),
            (
                !world.sky.missiles.is_empty(),
                "missiles and bombs in flight are left out",
            ),
            (!world.clouds.list.is_empty(), "smoke is left out"),
            (
                world.tracker.len() > 0 || works.any(|work| !work.is_ours),
                "other nodes' entities, minefields and obstacles are left out",
            ),
            (
                exercise.seed != exercise.scenario.seed,
                "the seed is the scenario's own again, as the ground depends on it",
            ),
        ];
        let found = findings.into_iter().filter(|(is_so, _)| *is_so);
        let mut losses = Self::default();
        found.for_each(|(_, clause)| losses.add(clause.to_owned()));
        losses
    }

    /// Makes a sentence of a clause.
    pub(super) fn add(&mut self, mut clause: String) {
        if self.sentences.len() == SENTENCES_MAX {
            return self.unsaid += 1;
        }
        if let Some(initial) = clause.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        self.sentences.push(clause + ".");
    }

    pub(super) fn sentences(mut self) -> Vec<String> {
        let rest = (self.unsaid > 0).then(|| format!("There are {} more.", self.unsaid));
        self.sentences.extend(rest);
        self.sentences
    }
}

fn has_used_stores(exercise: &Exercise, entity: BlockId) -> bool {
    let (world, kind) = (&exercise.world, exercise.world.kind(entity));
    let mut weapons = (exercise.combat.rounds(world, entity)).zip(&kind.weapons);
    let decoys = exercise.avionics.decoys(world, entity).zip(kind.flight);
    let cargo = exercise.logistics.cargo(world, entity);
    weapons.any(|(left, weapon)| left < weapon.rounds)
        || exercise.smoke.salvos(world, entity) < kind.smoke_salvos
        || decoys.is_some_and(|(left, flight)| left < flight.decoys)
        || cargo.is_some_and(|left| left != [kind.cargo.fuel, kind.cargo.ammunition])
}
