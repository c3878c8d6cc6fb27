//! Commands for every entity of a very large unit. They are carried out a batch at a time, so that
//! heartbeats and other clients are not held up.

use std::time::Duration;

use cgf_executive::BlockId;

use super::call::{Answer, Call};
use super::execute::SCENARIO_TICKET;
use super::state::{Awaited, Console};
use crate::exercise::Exercise;

/// So many entities are changed at one instant, and the next batch follows after this much link time.
const BATCH: usize = 4_096;
const GAP: Duration = Duration::from_millis(20);

/// What is left of such a command.
pub(super) struct Batches {
    entities: std::vec::IntoIter<BlockId>,
    change: Change,
}

type Change = Box<dyn Fn(&mut Exercise, BlockId) + Send>;

impl std::fmt::Debug for Batches {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} entities", self.entities.len())
    }
}

impl Batches {
    /// Changes up to so many more entities, and says whether that was all.
    pub(super) fn work(&mut self, exercise: &mut Exercise, count: usize) -> bool {
        for entity in self.entities.by_ref().take(count) {
            if exercise.world.bodies.get(entity).is_some() {
                (self.change)(exercise, entity);
            }
        }
        self.entities.len() == 0
    }
}

impl Call<'_> {
    /// Makes a change to each entity. The reply comes after the last. A scenario's order has no client
    /// that could wait, so it is carried out whole.
    pub(super) fn change_each(
        &mut self,
        entities: Vec<BlockId>,
        change: impl Fn(&mut Exercise, BlockId) + Send + 'static,
    ) -> Answer {
        let mut batches = Batches {
            entities: entities.into_iter(),
            change: Box::new(change),
        };
        let count = if self.ticket == SCENARIO_TICKET {
            usize::MAX
        } else {
            BATCH
        };
        if batches.work(self.exercise, count) {
            return ().into();
        }
        let awaited = Awaited::Batches(batches);
        self.console
            .hold(&mut self.exercise.world, self.ticket, awaited, Some(GAP));
        Answer::Later
    }
}

impl Console {
    pub(super) fn next_batch(
        &mut self,
        exercise: &mut Exercise,
        ticket: u64,
        mut batches: Batches,
    ) {
        match batches.work(exercise, BATCH) {
            true => self.reply(ticket, &()),
            false => self.hold(
                &mut exercise.world,
                ticket,
                Awaited::Batches(batches),
                Some(GAP),
            ),
        }
    }
}
