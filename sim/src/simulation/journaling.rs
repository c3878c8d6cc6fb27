//! Noting a simulation's inputs, and giving them to another.

use std::io::Read;
use std::time::Duration;

use cgf_executive::Time;

use super::Simulation;
use crate::exercise::OverloadAction;
use crate::scenario::Behaviors;
use crate::store::Saved;
use crate::store::journal::{Entry, Input, JournalError, Reader, Writer};

/// A thousand years: no sum of link times overflows before it.
const SKIP_MAX: Duration = Duration::from_hours(8_760_000);

impl Simulation {
    /// From now on, notes every input for [`poll_journal`](Self::poll_journal). Call it before any
    /// command: a journal starts with the saved state, which holds no client's wait.
    pub fn start_journal(&mut self) {
        self.journal = Some(Writer::new());
        self.note(|| Input::Start, &self.save().encode());
    }

    /// The journal's next bytes, which bring it up to the present; none if there is no journal.
    pub fn poll_journal(&mut self) -> Vec<u8> {
        let world = &self.exercise.world;
        // A replay finishes each instant, so it cannot be compared with one that has not begun.
        if world.executive.next_due() != Some(world.link_now()) {
            let events = world.events.count();
            self.note(|| Input::Tick { events }, &[]);
        }
        let writer = self.journal.as_mut();
        writer.map_or_else(Vec::new, |it| std::mem::take(&mut it.0))
    }

    /// How many bytes of the journal wait to be polled.
    pub fn journal_backlog(&self) -> usize {
        self.journal.as_ref().map_or(0, |writer| writer.0.len())
    }

    /// Takes no more notes.
    pub fn stop_journal(&mut self) {
        self.journal = None;
    }

    pub(super) fn note(&mut self, input: impl FnOnce() -> Input, payload: &[u8]) {
        if let Some(writer) = &mut self.journal {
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
        let Some((_, checkpoint)) = start.filter(|it| matches!(it.0.input, Input::Start)) else {
            return Err(reader.damaged("it ends before its starting state does"));
        };
        let journal = Self {
            reader,
            waiting: None,
            shut_down: false,
            diverged: None,
        };
        Ok((journal, Saved::decode(&checkpoint)?))
    }

    /// The link time by which the replay had other events than the run, as another build's may.
    pub fn diverged(&self) -> Option<Duration> {
        self.diverged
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
            Input::Start => return Err(self.reader.damaged("it starts a second time")),
            Input::Epoch(epoch) if epoch > SKIP_MAX => {
                return Err(self.reader.damaged("it starts later than any run does"));
            }
            Input::Epoch(epoch) => simulation.set_epoch(epoch),
            Input::Tick { events } if events != simulation.exercise.world.events.count() => {
                self.diverged.get_or_insert(simulation.link_time());
            }
            Input::Tick { .. } | Input::Stepped { .. } => {}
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
