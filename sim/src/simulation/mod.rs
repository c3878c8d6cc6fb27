//! The simulation's inputs and outputs.

#[cfg(test)]
mod decision_rate;
mod dispatch;
mod journaling;
mod measuring;
mod observing;
mod perceiving;
mod restoring;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::Duration;

use cgf_executive::{Priority, Time};
use cgf_pdu::EntityId;
use cgf_terrain::{RouteRequest, Terrain};

use crate::catalog::TypeNames;
use crate::console::{
    Console, Laydown, LinkReport, Reply, Status, check_orders, reload, side_events, snapshot,
};
use crate::display::{Snapshot, Viewer, Viewport};
use crate::events::Event;
use crate::exercise::{Exercise, OverloadAction};
use crate::kernel::{Refusal, Settings, to_json};
use crate::messages::{ConsoleMessage, Message};
use crate::scenario::{Behaviors, Scenario};
use crate::store::journal::Input;
use crate::store::{RestoreError, Saved};
use crate::text::KeyError;
use crate::world::{BATCH, Sample};

pub use journaling::{Journal, Played};
pub use observing::{EntityRecord, KnownContact};
pub use perceiving::Perception;

/// One call of `advance` returns after about this many messages: a millisecond's work or two.
const WORK_MAX: usize = 1_000;

/// A node with no socket, clock or thread. Time, datagrams and commands go in through
/// [`advance`](Self::advance) and the `handle_*` methods; the `poll_*` methods give what comes out,
/// and should each be called until they give nothing.
pub struct Simulation {
    exercise: Exercise,
    console: Console,
    samples: VecDeque<Sample>,
    /// The samples with all that is known of each entity, if those are wanted.
    records: Option<VecDeque<EntityRecord>>,
    /// The exercise time that the simulation does not run past.
    hold: Time,
    /// The exercise times for which entities have been read ahead.
    prefetched: RangeInclusive<Time>,
    /// The inputs that have been noted and not yet polled, if they are being noted.
    journal: Option<journaling::Recording>,
}

impl Simulation {
    /// Starts a scenario on the ground that [`Scenario::terrain`] gave for it. An error names the
    /// key of the scenario that is at fault.
    pub fn new(scenario: Scenario, terrain: Terrain, settings: Settings) -> Result<Self, KeyError> {
        settings.update.validate()?;
        settings.tracker.validate()?;
        let mut exercise = Exercise::new(scenario, terrain, settings)?;
        let specs = exercise.entity_specs(exercise.seed)?;
        check_orders(&exercise, &specs)?;
        let (mut console, seed) = (Console::default(), exercise.seed);
        console.start(&mut exercise, seed, specs);
        Ok(Self::assemble(exercise, console))
    }

    fn assemble(exercise: Exercise, console: Console) -> Self {
        Self {
            exercise,
            console,
            samples: VecDeque::new(),
            records: None,
            hold: Time::NEVER,
            prefetched: Time::ZERO..=Time::ZERO,
            journal: None,
        }
    }

    /// Sets the time since 1970 at which link time is zero, once the real start is known.
    pub fn set_epoch(&mut self, epoch: Duration) {
        self.note(|| Input::Epoch(epoch), &[]);
        self.exercise.outbox.link.epoch = epoch;
    }

    /// Changes [`Settings::truth_period`], as for a state that was saved with another.
    pub fn set_truth_period(&mut self, period: Option<Duration>) {
        self.exercise.set_truth_period(period);
    }

    /// Gives further words for DIS types. They change only how types are shown.
    #[doc(hidden)]
    pub fn set_type_names(&mut self, names: TypeNames) {
        self.exercise.world.type_names = names;
    }

    /// Runs towards a link time. Returns false if it has done a batch of work and is not yet there,
    /// or a `step` is under way: poll, hand in any input, and call it again.
    pub fn advance(&mut self, link_time: Duration) -> bool {
        let was_stepping = self.console.step.is_some();
        let arrived = self.run(Time::ZERO + link_time, Time::NEVER);
        if was_stepping {
            self.note_step();
        }
        arrived
    }

    /// Like `advance`, but a step is held, unfinished, at an exercise time.
    fn run(&mut self, link_time: Time, step_limit: Time) -> bool {
        let mut work = 0;
        while work < WORK_MAX {
            let limit = self.link_limit(link_time);
            let executive = &mut self.exercise.world.executive;
            let due = executive.advance(limit);
            match self.console.step {
                _ if due => {}
                None => return limit == link_time,
                Some(step) if executive.step(step.end.min(step_limit).min(self.hold)) => {}
                Some(_) if self.is_held() => return false,
                Some(_) if step_limit != Time::NEVER => return true,
                Some(_) => self.console.finish_step(&mut self.exercise),
            }
            if !self.prefetched.contains(&self.exercise.world.now()) {
                self.prefetch();
            }
            work += self.finish_instant();
            // A request must be seen at its own instant: it may be to end the run.
            if self
                .console
                .replies
                .back()
                .is_some_and(|reply| reply.request.is_some())
            {
                break;
            }
        }
        false
    }

    /// The link time that has been reached.
    pub fn link_time(&self) -> Duration {
        Duration::from_micros(self.exercise.world.link_now().micros())
    }

    /// The link time before which there is nothing to do, unless there is input.
    pub fn next_due(&self) -> Option<Duration> {
        if self.console.step.is_some() {
            return Some(self.link_time());
        }
        let due = self.exercise.world.executive.next_due()?;
        Some(Duration::from_micros(due.micros()))
    }

    /// Takes in a datagram from someone else. `source` is how `peers` names its sender.
    pub fn handle_datagram(&mut self, source: &str, datagram: &[u8]) {
        self.note(
            || Input::Datagram {
                source: source.to_owned(),
            },
            datagram,
        );
        self.exercise.receive(source, datagram);
        for answer in self.exercise.inbox.answers.drain(..) {
            self.console.notice_answer(answer);
        }
        for (request, ask) in std::mem::take(&mut self.exercise.inbox.requests) {
            self.console.serve(&mut self.exercise, request, &ask);
            let Exercise { world, updates, .. } = &mut self.exercise;
            updates.notice_changes(world);
            self.console.notice_ends(world);
            self.finish_instant();
        }
        self.finish_instant();
    }

    /// Takes in a console command. It gets one reply with the same ticket, now or later; no two
    /// commands that await their replies may share one. `u64::MAX` is the scenario's own ticket.
    pub fn handle_command(&mut self, ticket: u64, line: &str) {
        self.note(
            || Input::Command {
                ticket,
                line: line.to_owned(),
            },
            &[],
        );
        let world = &mut self.exercise.world;
        let line = line.into();
        world.send(
            world.managers.console,
            Priority::Low,
            ConsoleMessage::Command { ticket, line },
        );
        self.finish_instant();
    }

    /// Takes in changed behaviour files, as [`Request::Reload`](crate::Request::Reload) asks, and
    /// gives the result to reply with. Running behaviours go on where they can.
    pub fn handle_reload(&mut self, behaviors: Behaviors) -> Result<serde_json::Value, Refusal> {
        self.note(
            || Input::Reload {
                sources: behaviors.sources.clone(),
            },
            &[],
        );
        let result = reload(&mut self.exercise, behaviors);
        self.finish_instant();
        self.console.notice_ends(&mut self.exercise.world);
        result.map(|reloaded| to_json(&reloaded))
    }

    /// Gives up waiting on behalf of a client that has gone.
    pub fn handle_hangup(&mut self, ticket: u64) {
        self.note(|| Input::Hangup { ticket }, &[]);
        self.console.hang_up(&mut self.exercise, ticket);
        self.finish_instant();
    }

    /// Takes in what `status` and `doctor` should say about the network.
    pub fn handle_link_report(&mut self, report: LinkReport) {
        self.console.report = report;
    }

    /// Takes in a measure against overload.
    pub fn handle_relief(&mut self, relief: OverloadAction) {
        self.note(|| Input::Overload(relief), &[]);
        relief.apply(&mut self.exercise);
        self.finish_instant();
    }

    /// The least time between two updates of one entity.
    #[doc(hidden)]
    pub fn update_period(&self) -> Duration {
        self.exercise.updates.settings().period
    }

    /// The stage of the latest [`OverloadAction::Shed`].
    pub fn shedding(&self) -> u8 {
        self.exercise.updates.shedding
    }

    /// Removes every entity, and tells other nodes.
    pub fn handle_shutdown(&mut self) {
        self.note_hashes();
        self.note(|| Input::Shutdown, &[]);
        self.exercise.stand_all_down();
        self.exercise.remove_all(&self.exercise.entities());
        self.console.notice_ends(&mut self.exercise.world);
    }

    /// The next datagram to send, and the link time at which it was made.
    pub fn poll_datagram(&mut self) -> Option<(Duration, &[u8])> {
        let (time, datagram) = self.exercise.outbox.poll()?;
        Some((Duration::from_micros(time.micros()), datagram))
    }

    /// The next reply to a command.
    pub fn poll_reply(&mut self) -> Option<Reply> {
        self.console.replies.pop_front()
    }

    /// The next event.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.exercise.world.events.poll()
    }

    /// The next true state, if [`Settings::truth_period`] asks for them.
    pub fn poll_sample(&mut self) -> Option<Sample> {
        self.samples.pop_front()
    }

    /// The time and the counters.
    pub fn status(&self) -> Status {
        self.console.status(&self.exercise)
    }

    /// The counters in Prometheus's text format, as `metrics` gives them.
    #[doc(hidden)]
    pub fn metrics_text(&self) -> String {
        self.console.metrics(&self.exercise)
    }

    /// What has changed in a viewport since this viewer's last frame, as JSON. It is no input:
    /// the run is the same however often it is asked for.
    pub fn frame(
        &self,
        viewer: &mut Viewer,
        port: &Viewport,
    ) -> Result<serde_json::Value, Refusal> {
        port.check()?;
        match &port.side {
            Some(side) => (self.console).side_frame(&self.exercise, side, (viewer, port)),
            None => Ok(self.console.frame(&self.exercise, viewer, port)),
        }
    }

    /// The last `most` of those events that a force or a unit may know of, with what it may know of each.
    #[doc(hidden)]
    pub fn side_events(
        &self,
        side: &str,
        events: Vec<Event>,
        most: usize,
    ) -> Result<Vec<Event>, Refusal> {
        side_events(&self.exercise, side, events, most)
    }

    /// All that is in a viewport, for a picture. Like a frame, a snapshot is no input.
    #[doc(hidden)]
    pub fn snapshot(&self, port: &Viewport) -> Result<Snapshot, Refusal> {
        port.check()?;
        Ok(snapshot(&self.exercise, port))
    }

    /// What the `view` commands have chosen to look at.
    pub fn viewport(&self) -> Viewport {
        Viewport::of(&self.exercise.display.camera, self.terrain().arena())
    }

    /// The ground.
    pub fn terrain(&self) -> &Terrain {
        &self.exercise.world.terrain
    }

    /// What the planner would judge the ground by for one of our entities, from where it is.
    pub fn planning_rules(&self, entity: &str) -> Option<RouteRequest> {
        let Exercise { world, driving, .. } = &self.exercise;
        Some(driving.planning_rules(world, world.roster.find(entity)?))
    }

    /// The scenario with its forces where they are now, the orders that they have, and those that
    /// are still to come.
    pub fn laydown(&self) -> toml::Table {
        self.take_laydown().write(self.terrain()).table
    }

    /// A quick copy of what [`laydown`](Self::laydown) needs, for another thread to write.
    #[doc(hidden)]
    pub fn take_laydown(&self) -> Laydown {
        Laydown::take(&self.exercise, &self.console.ledger)
    }

    /// The ids of the entities that are being tracked, in no particular order.
    pub fn remote_ids(&self) -> impl Iterator<Item = EntityId> {
        self.exercise.world.tracker.iter().map(|track| track.id)
    }

    /// The whole state as plain data, apart from the terrain, clients' waits and unpolled samples.
    pub fn save(&self) -> Saved {
        Saved::of(&self.exercise, &self.console)
    }

    /// Gives the ground back, with its cache filled, for another run.
    pub fn into_terrain(self) -> Terrain {
        self.exercise.world.terrain
    }

    /// The simulation that was saved, on the same ground, with its link time, tracks and settings.
    pub fn restore(saved: Saved, terrain: Terrain) -> Result<Self, RestoreError> {
        let (exercise, console) = saved.restore(terrain)?;
        Ok(Self::assemble(exercise, console))
    }

    /// Reads ahead for the entities whose drivers and behaviours decide next.
    fn prefetch(&mut self) {
        let Exercise {
            world,
            driving,
            updates,
            agents,
            ..
        } = &self.exercise;
        if !world.is_crowded() {
            return;
        }
        let [mut steering, mut waking] = [(); 2].map(|()| Vec::with_capacity(BATCH));
        for (entity, due, message) in world.executive.upcoming_messages().take(BATCH) {
            match message {
                Message::Driving(_) => steering.push(entity),
                Message::Agents(_) => waking.push(entity),
                _ => {}
            }
            self.prefetched = world.now()..=due;
        }
        driving.prefetch(&steering);
        updates.prefetch(&steering);
        world.prefetch(&steering);
        world.bodies.prefetch_neighbours(&steering);
        agents.prefetch(&waking);
    }

    /// Handles every message of the present instant, and says how much work that was.
    fn finish_instant(&mut self) -> usize {
        let mut work = 0;
        while let Some((to, message)) = self.exercise.world.executive.poll() {
            let time = self.exercise.world.now().seconds();
            tracing::trace!(target: "executive", time, to = to.index(), "{message:?}");
            self.witness(&message);
            work += self.dispatch(to, message);
            if let Some(entity) = self.exercise.agents.broke.take() {
                self.console.stop_at_break(&mut self.exercise, entity);
            }
            self.exercise
                .updates
                .notice_changes(&mut self.exercise.world);
            self.console.notice_ends(&mut self.exercise.world);
        }
        self.exercise.agents.briefed = 0;
        self.exercise.outbox.seal();
        if work > 0 {
            self.exercise.report_damaged_ground();
        }
        work
    }
}
