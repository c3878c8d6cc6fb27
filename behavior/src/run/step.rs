//! One step of an agent, which runs until the agent can do nothing more in this instant.
//!
//! A *move* is one transition, call or return.

use super::agent::{Agent, Status};
use super::evaluation::Scope;
use super::frame::{Activity, Frame};
use super::memory::Repair;
use super::wake::Wake;
use crate::fault::Fault;
use crate::host::{Host, Note};
use crate::limits::MOVES;
use crate::program::Library;

/// `Err` ends the step with that status.
pub(super) type Flow<T = ()> = Result<T, Status>;

/// A step in progress. Its methods take the position of a stack, and the depth of a frame in it.
pub(super) struct Step<'a> {
    /// The agent that is stepping.
    pub agent: &'a mut Agent,
    /// The agent's behaviours.
    pub library: &'a Library,
    /// The agent's world.
    pub host: &'a mut dyn Host,
    /// The time.
    pub now_us: u64,
    /// What could change the conditions that have been tried since the last move.
    pub wake: Wake,
    /// Whether the host wants a trace.
    pub tracing: bool,
    /// Messages sent so far.
    pub sends: usize,
}

impl Agent {
    /// Lets the agent do all that it can at the host's present time.
    pub fn step(&mut self, library: &Library, host: &mut dyn Host) -> Status {
        let mut step = Step::new(self, library, host);
        let status = step.run().unwrap_or_else(|status| status);
        step.agent.awaited = match status {
            Status::Waiting { .. } => step.wake.events,
            _ => 0,
        };
        status
    }

    /// Ends the agent's behaviour now. Cancels its orders, and runs each `always`, innermost first.
    pub fn stop(&mut self, library: &Library, host: &mut dyn Host) {
        Step::new(self, library, host).clear();
    }
}

impl<'a> Step<'a> {
    pub fn new(agent: &'a mut Agent, library: &'a Library, host: &'a mut dyn Host) -> Self {
        let now_us = host.now_us();
        if std::mem::replace(&mut agent.instant_us, now_us) != now_us {
            agent.moves = 0;
        }
        Self {
            agent,
            library,
            now_us,
            wake: Wake::NEVER,
            tracing: host.tracing(),
            sends: 0,
            host,
        }
    }

    fn run(&mut self) -> Flow<Status> {
        if let Some(fault) = self.repair() {
            return Err(self.fail(fault));
        }
        if !self.agent.is_running() {
            return Ok(Status::Idle);
        }
        if let Some(behavior) = self.agent.beginning.take() {
            let arguments = std::mem::take(&mut self.agent.stacks[0].values);
            match self.call(0, behavior.into(), arguments) {
                Ok(()) => self.announce(0)?,
                Err(fault) => return Err(self.fail(fault)),
            }
        }
        // A move on one stack can change another stack's conditions, so repeat until no stack
        // moves.
        loop {
            let (mut moved, mut several, mut stack) = (false, false, 0);
            self.wake = Wake::NEVER;
            while stack < self.agent.stacks.len() {
                several |= self.agent.stacks.len() > 1;
                if self.advance(stack)? {
                    self.count_move(stack)?;
                    (moved, self.wake) = (true, Wake::NEVER);
                } else {
                    stack += 1;
                }
            }
            if !(moved && several) {
                break;
            }
        }
        for frame in self.agent.stacks.iter_mut().flat_map(|it| &mut it.frames) {
            frame.lenient = false;
        }
        // Free spare capacity, or each agent of a crowd keeps room for every handler that it has
        // run.
        for stack in &mut self.agent.stacks {
            stack.frames.shrink_to_fit();
        }
        let mut inbox = self.agent.memory().inbox.iter();
        if let Some(message) = inbox.find(|it| it.due_us > self.now_us) {
            self.wake.at(message.due_us);
        }
        let until_us = self.wake.next_us(self.now_us, self.host.me());
        Ok(Status::Waiting { until_us })
    }

    /// Makes one move on a stack, if the stack can move.
    fn advance(&mut self, stack: usize) -> Flow<bool> {
        let (library, now_us) = (self.library, self.now_us);
        let depth = self.top_depth(stack);
        let top = self.top(stack);
        match top.activity {
            Activity::Entered => return self.run_statements(stack).map(|_| true),
            Activity::Failed => {
                let fault = top
                    .fault
                    .take()
                    .unwrap_or_else(|| Fault::new("failed", "it failed"));
                return self.raise(stack, depth, fault, false).map(|()| true);
            }
            Activity::Sleeping(until_us) if until_us <= now_us => top.proceed(library),
            _ => {}
        }
        if self.try_transitions(stack)? {
            return Ok(true);
        }
        let top = self.top(stack);
        match top.activity {
            Activity::Ready | Activity::Watching => return self.run_statements(stack),
            Activity::Suspended => self.take_up(stack)?,
            Activity::Done if top.state(library).transitions.is_empty() => {
                self.end(stack, depth)?
            }
            Activity::Sleeping(until_us) => {
                self.wake.at(until_us);
                return Ok(false);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn count_move(&mut self, stack: usize) -> Flow {
        self.agent.moves = self.agent.moves.saturating_add(1);
        if self.agent.moves <= MOVES {
            return Ok(());
        }
        let reason = format!("it went round in circles: over {MOVES} moves with no time passing");
        Err(self.give_up(stack.min(self.agent.stacks.len() - 1), Fault::limit(reason)))
    }

    /// Carries out the repairs that a restore left. Returns the error that stops the agent, if any.
    pub fn repair(&mut self) -> Option<Fault> {
        let mut failure = None;
        for repair in std::mem::take(&mut self.agent.memory.as_mut()?.repairs) {
            match repair {
                Repair::Cancel(order) => self.host.cancel(order),
                Repair::Tell(why) => self.host.note(Note::Restarted(why)),
                Repair::Fail(fault) => failure = Some(fault),
            }
        }
        failure
    }

    /// Tells the host which state the top frame has entered. The state may have a breakpoint.
    pub fn announce(&mut self, stack: usize) -> Flow {
        let (library, depth) = (self.library, self.top_depth(stack));
        self.trace(stack, depth, || "entered".to_owned());
        let top = self.top(stack);
        let (variant, state) = (top.variant(library), top.state(library));
        match self
            .host
            .breaks_at(&library.behaviors[variant.behavior].name, &state.name)
        {
            true => Err(Status::Break),
            false => Ok(()),
        }
    }

    #[inline]
    pub fn trace(&mut self, stack: usize, depth: usize, line: impl FnOnce() -> String) {
        if self.tracing {
            let title = self.agent.stacks[stack].frames[depth].title(self.library);
            self.host.note(Note::Trace(format!("{title}: {}", line())));
        }
    }

    #[inline(always)]
    pub fn scope(&mut self, stack: usize, depth: usize) -> Scope<'_> {
        Scope::within(self.library, self.host, self.agent, (stack, depth))
    }

    #[inline]
    pub fn frame(&mut self, stack: usize, depth: usize) -> &mut Frame {
        &mut self.agent.stacks[stack].frames[depth]
    }

    #[inline]
    pub fn top(&mut self, stack: usize) -> &mut Frame {
        self.agent.stacks[stack].top()
    }

    #[inline]
    pub fn top_depth(&self, stack: usize) -> usize {
        self.agent.stacks[stack].frames.len() - 1
    }
}
