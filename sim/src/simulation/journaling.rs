//! Noting a simulation's inputs, and giving them to another.

use std::io::Read;
use std::time::Duration;

use cgf_executive::Time;

use super::Simulation;
use crate::exercise::OverloadAction;
use crate::kernel::Portion;
use crate::scenario::Behaviors;
use crate::store::journal::{Entry, Input, JournalError, Reader, Writer};
use crate::store::{Hashes, Running, Saved, Sections};

/// A thousand years: no sum of link times overflows before it.
const SKIP_MAX: Duration = Duration::from_hours(8_760_000);
/// The state is hashed when link time has gone on this far,
const HASH_PERIOD: Duration = Duration::from_secs(5);
/// or, within a `step`, exercise time this far.
const HASH_STEP_PERIOD: Duration = Duration::from_secs(60);

/// A journal that is being written.
pub(super) struct Recording {
    writer: Writer,
    /// How many times the state has been hashed.
    hashes: usize,
    /// The link time and the exercise time, at either of which it is hashed again.
    hash_due: (Time, Time),
}

impl Simulation {
    /// From now on, notes every input for [`poll_journal`](Self::poll_journal). Call it before any
    /// command: a journal starts with the saved state, which holds no client's wait.
    pub fn start_journal(&mut self) {
        let now = self.exercise.world.link_now();
        self.journal = Some(Recording {
            writer: Writer::start(now, &self.save().encode()),
            hashes: 0,
            hash_due: (Time::ZERO, Time::ZERO),
        });
    }

    /// The journal's next bytes, which bring it up to the present; none if there is no journal.
    pub fn poll_journal(&mut self) -> Vec<u8> {
        if self.is_comparable() {
            let world = &self.exercise.world;
            let (events, link_now, now) = (world.events.count(), world.link_now(), world.now());
            self.note(|| Input::Tick { events }, &[]);
            let due = self.journal.as_ref().map(|journal| journal.hash_due);
            if due.is_some_and(|(link_due, step_due)| link_now >= link_due || now >= step_due) {
                self.note_hashes();
            }
        }
        let journal = self.journal.as_mut();
        journal.map_or_else(Vec::new, |journal| std::mem::take(&mut journal.writer.0))
    }

    /// A replay finishes each instant, so it cannot be compared with an instant that has not begun.
    fn is_comparable(&self) -> bool {
        let world = &self.exercise.world;
        world.executive.next_due() != Some(world.link_now())
    }

    /// Notes the hashes of the present state, if there is a journal.
    pub(super) fn note_hashes(&mut self) {
        let (is_comparable, world) = (self.is_comparable(), &self.exercise.world);
        let Some(journal) = self.journal.as_mut().filter(|_| is_comparable) else {
            return;
        };
        let portion =
            Portion::for_turn(journal.hashes, world.roster.len().max(world.tracker.len()));
        journal.hashes += 1;
        journal.hash_due = (
            world.link_now() + HASH_PERIOD,
            world.now() + HASH_STEP_PERIOD,
        );
        let sections = self.hashes(portion);
        self.note(|| Input::Hashes { portion, sections }, &[]);
    }

    fn hashes(&self, portion: Portion) -> Hashes {
        let (ex, console) = (&self.exercise, &self.console);
        Sections::hashes(&Running { ex, console }, portion)
    }

    /// How many bytes of the journal wait to be polled.
    pub fn journal_backlog(&self) -> usize {
        self.journal
            .as_ref()
            .map_or(0, |journal| journal.writer.0.len())
    }

    /// Takes no more notes.
    pub fn stop_journal(&mut self) {
        self.journal = None;
    }

    pub(super) fn note(&mut self, input: impl FnOnce() -> Input, payload: &[u8]) {
        if let Some(Recording { writer, .. }) = &mut self.journal {
            let (at, input) = (self.exercise.world.link_now(), input());
            writer.append(&Entry { at, input }, payload);
        }
    }

    /// Notes how far a step has got. Its two clocks run apart, as fast as the machine happens to be.
    pub(super) fn note_step(&mut self) {
        let to = self.console.step.map(|_| self.exercise.world.now());
        self.note(|| Input::Stepped { to }, &[]);
    }
}

/// A journal that is being read.
pub struct Journal<R> {
    reader: Reader<R>,
    /// The entry whose time has yet to be reached.
    waiting: Option<(Entry, Vec<u8>)>,
    /// Whether the node that wrote it has been seen to end.
    shut_down: bool,
    diverged: Option<Duration>,
    /// The first hashes that did not match: their link time, and the sections.
    differing: Option<(Duration, Vec<String>)>,
}

/// What one call of [`Journal::play`] did.
#[derive(Debug)]
#[non_exhaustive]
pub enum Played {
    /// Some work.
    Some,
    /// It handed in this datagram, from this source.
    Datagram(String, Vec<u8>),
    /// It reached the time that was asked for, or the end of the run.
    All,
    /// The journal ends, though its run had not.
    Cut,
}

impl<R: Read> Journal<R> {
    /// Reads up to the state that the run started from, for [`Simulation::restore`].
    pub fn open(input: R) -> Result<(Self, Saved), JournalError> {
        let mut reader = Reader::open(input)?;
        let start = reader.next()?;
        let Some((_, checkpoint)) = start.filter(|it| matches!(it.0.input, Input::Start { .. }))
        else {
            return Err(reader.damaged("it ends before its starting state does"));
        };
        let journal = Self {
            reader,
            waiting: None,
            shut_down: false,
            diverged: None,
            differing: None,
        };
        Ok((journal, Saved::decode(&checkpoint)?))
    }

    /// The link time by which the replay had other events than the run, or another state, as
    /// another build's replay may.
    pub fn diverged(&self) -> Option<Duration> {
        self.diverged
    }

    /// The first link time at which a hash of the state differed from the run's, and the names of
    /// the sections that differed then. A journal of format 1 has no hashes.
    pub fn differing_sections(&self) -> Option<(Duration, &[String])> {
        let (time, sections) = self.differing.as_ref()?;
        Some((*time, sections))
    }

    /// Does one batch of work towards a link time. Poll the simulation between calls, and carry
    /// out none of its requests: what they led to is in the journal.
    pub fn play(
        &mut self,
        simulation: &mut Simulation,
        until: Duration,
    ) -> Result<Played, JournalError> {
        if self.waiting.is_none() {
            self.waiting = self.reader.next()?;
        }
        let Some((entry, _)) = &self.waiting else {
            return Ok(if self.shut_down {
                Played::All
            } else {
                Played::Cut
            });
        };
        let (due, end) = (entry.at, Time::ZERO + until);
        let step_limit = match entry.input {
            Input::Stepped { to } if due <= end => to.unwrap_or(Time::NEVER),
            _ => Time::ZERO,
        };
        // The clock was started before the first instant was handled.
        let is_start = due == Time::ZERO && matches!(entry.input, Input::Epoch(_));
        if !is_start && !simulation.run(due.min(end), step_limit) {
            return Ok(Played::Some);
        }
        match self.waiting.take_if(|_| due <= end) {
            Some((entry, payload)) => self.hand_in(simulation, entry.input, payload),
            None => Ok(Played::All),
        }
    }

    fn hand_in(
        &mut self,
        simulation: &mut Simulation,
        input: Input,
        payload: Vec<u8>,
    ) -> Result<Played, JournalError> {
        match input {
            Input::Start { .. } => return Err(self.reader.damaged("it starts a second time")),
            Input::Epoch(epoch) if epoch > SKIP_MAX => {
                return Err(self.reader.damaged("it starts later than any run does"));
            }
            Input::Epoch(epoch) => simulation.set_epoch(epoch),
            Input::Tick { events } if events != simulation.exercise.world.events.count() => {
                self.diverged.get_or_insert(simulation.link_time());
            }
            Input::Hashes { portion, sections } if self.differing.is_none() => {
                let differing = sections.differences(&simulation.hashes(portion));
                if !differing.is_empty() {
                    self.diverged.get_or_insert(simulation.link_time());
                    self.differing = Some((simulation.link_time(), differing));
                }
            }
            Input::Tick { .. } | Input::Hashes { .. } | Input::Stepped { .. } => {}
            Input::Datagram { source } => {
                simulation.handle_datagram(&source, &payload);
                return Ok(Played::Datagram(source, payload));
            }
            Input::Command { ticket, line } => simulation.handle_command(ticket, &line),
            Input::Hangup { ticket } => simulation.handle_hangup(ticket),
            Input::Reload { sources } => {
                // Files that were refused then are refused now.
                if let Ok(behaviors) = Behaviors::of(sources, &simulation.exercise.scenario) {
                    let _ = simulation.handle_reload(behaviors);
                }
            }
            Input::Restore => drop(simulation.handle_restore(Saved::decode(&payload)?)?),
            Input::Overload(OverloadAction::Skip(time)) if time > SKIP_MAX => {
                return Err(self.reader.damaged("it skips further than any run lasts"));
            }
            Input::Overload(relief) => simulation.handle_relief(relief),
            Input::Shutdown => {
                self.shut_down = true;
                simulation.handle_shutdown();
            }
        }
        Ok(Played::Some)
    }
}
