//! Going back to a saved state while the network goes on.
//!
//! The exercise comes from the checkpoint. All that faces the network stays as it is: link time,
//! the tracks, the settings, and every counter that others must never see turned back.

use std::mem::{swap, take};

use serde_json::{Value, json};

use super::Simulation;
use crate::events::EventData;
use crate::exercise::Exercise;
use crate::kernel::{Identity, Roster};
use crate::store::journal::Input;
use crate::store::{RestoreError, Saved};

impl Simulation {
    /// Takes in a saved state, as [`Request::Restore`](crate::Request::Restore) asks, and gives the
    /// result to reply with. After an error nothing has changed.
    pub fn handle_restore(&mut self, saved: Saved) -> Result<Value, RestoreError> {
        let (ours, theirs) = (self.exercise.outbox.link.node(), saved.node());
        if ours != theirs {
            return Err(RestoreError::Node(theirs.site, theirs.application));
        }
        let checkpoint = self.journal.as_ref().map(|_| saved.encode());
        let (mut next, console) = saved.restore(self.exercise.world.terrain.clone())?;
        self.note(|| Input::Restore, &checkpoint.unwrap_or_default());

        self.console.cut_step_short();
        let live = &mut self.exercise;
        let newcomers = next.world.roster.iter();
        let newcomers = newcomers.filter(|it| !holds(&live.world.roster, it));
        let newcomers: Vec<_> = newcomers.map(|it| (it.block, it.id)).collect();
        let reopens = |order| console.ledger.reopens(&self.console.ledger, order);
        take_leave(live, &next.world.roster, reopens);
        self.console.notice_ends(&mut live.world);
        hand_over_link(live, &mut next);
        self.exercise = next;

        let world = &mut self.exercise.world;
        self.console.ledger.go_back_to(console.ledger, world);
        for (entity, id) in newcomers {
            world.emit(entity, EventData::Created { id: id.to_string() });
        }
        world.announce(EventData::Restored);
        let result = json!({"time": world.now().seconds(), "entities": world.roster.len()});
        self.finish_instant();
        Ok(result)
    }
}

/// Whether a roster has the same entity.
fn holds(roster: &Roster, identity: &Identity) -> bool {
    let same_id = roster.by_id(identity.id);
    same_id.is_some_and(|block| roster[block].name == identity.name)
}

/// Empties the running exercise, and tells of the entities and orders that will not be back.
fn take_leave(live: &mut Exercise, roster: &Roster, reopens: impl Fn(u64) -> bool) {
    let mut events = take(&mut live.world.events);
    live.stand_all_down();
    while let Some(event) = live.world.events.poll() {
        if event.order.is_some_and(|order| !reopens(order)) {
            events.push(event);
        }
    }
    for entity in live.entities() {
        let identity = &live.world.roster[entity];
        let stays = holds(roster, identity);
        if roster.by_id(identity.id).is_none() {
            live.updates
                .deactivate(&live.world, &mut live.outbox, entity);
        }
        live.discard(entity);
        while let Some(event) = live.world.events.poll() {
            if event.order.map_or(!stays, |order| !reopens(order)) {
                events.push(event);
            }
        }
    }
    live.world.events = events;
}

/// Moves all that faces the network from the emptied exercise to the next.
fn hand_over_link(live: &mut Exercise, next: &mut Exercise) {
    live.end_stop();
    let (old, new) = (&mut live.world, &mut next.world);
    new.executive.adopt_link(&mut old.executive);
    // The same ground, but with its cache filled.
    swap(&mut new.terrain, &mut old.terrain);
    new.adopt_terrain();
    swap(&mut new.type_names, &mut old.type_names);
    swap(&mut new.tracker, &mut old.tracker);
    old.events.skip_to(new.events.count());
    swap(&mut new.events, &mut old.events);
    new.height_offset_m = old.height_offset_m;
    live.outbox.carry_on_from(&next.outbox, &new.catalog);
    swap(&mut next.outbox, &mut live.outbox);
    swap(&mut next.inbox, &mut live.inbox);
    swap(&mut next.updates, &mut live.updates);
    next.display.camera = live.display.camera.clone();
    next.display.restores = live.display.restores + 1;
    next.expiry = live.expiry;

    next.set_truth_period(live.truth_period);
    next.set_paused(next.world.executive.is_paused());
    for (nth, entity) in next.entities().into_iter().enumerate() {
        next.updates.add(&mut next.world, entity, nth);
    }
}
