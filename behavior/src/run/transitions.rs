//! Tries a stack's transitions, from the bottom frame up, and takes the first that holds.

use super::frame::{Activity, Frame, Role};
use super::step::{Flow, Step};
use crate::fault::Fault;
use crate::limits::POLL_US;
use crate::program::{Condition, Target, Transition};

/// The result of testing a condition.
#[derive(Default)]
pub(super) struct Verdict {
    /// Whether it is true.
    pub holds: bool,
    /// The waiting message that made the condition true.
    message: Option<usize>,
    /// The values that the condition read, if tracing is on.
    seen: Option<Vec<String>>,
}

impl Step<'_> {
    /// Tries a stack's transitions, and returns whether the stack changed.
    pub fn try_transitions(&mut self, stack: usize) -> Flow<bool> {
        let library = self.library;
        let frames = &self.agent.stacks[stack].frames;
        let is_barrier =
            |frame: &Frame| frame.role != Role::Call || frame.variant(library).shielded;
        let (lowest, count) = (
            frames.iter().rposition(is_barrier).unwrap_or(0),
            frames.len(),
        );
        for depth in 0..lowest {
            self.rearm(stack, depth);
        }
        for depth in lowest..count {
            let frame = self.frame(stack, depth);
            let (variant, state) = (frame.variant(library), usize::from(frame.state));
            if frame.role == Role::Call {
                // Skip a transition to the present state, which would restart that state for ever.
                let elsewhere = |it: &&Transition| it.target != Target::State(state);
                for transition in variant.transitions.iter().filter(elsewhere) {
                    if self.try_transition(stack, depth, transition)? {
                        return Ok(true);
                    }
                }
            }
            for transition in &variant.states[state].transitions {
                if self.try_transition(stack, depth, transition)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    #[inline]
    fn try_transition(&mut self, stack: usize, depth: usize, it: &Transition) -> Flow<bool> {
        let Some(condition) = &it.condition else {
            let done = self.frame(stack, depth).activity == Activity::Done;
            if done {
                self.follow(stack, depth, it.target)?;
            }
            return Ok(done);
        };
        let verdict = match self.test(stack, depth, condition) {
            Ok(verdict) => verdict,
            Err(_) if self.frame(stack, depth).lenient => {
                self.wake.poll(POLL_US);
                return Ok(false);
            }
            Err(mut fault) => {
                fault.arose_in(|| self.backtrace(stack, depth, Some(condition)));
                return self.raise(stack, depth, fault, true).map(|()| true);
            }
        };
        // An interrupt that takes a message fires for every message, even if its condition was
        // never false in between.
        if let (Target::Interrupt { latch, .. }, None) = (it.target, verdict.message) {
            let latches = &mut self.frame(stack, depth).latches;
            let has_fired = *latches & latch != 0;
            *latches = if verdict.holds {
                *latches | latch
            } else {
                *latches & !latch
            };
            if has_fired {
                return Ok(false);
            }
        }
        if !verdict.holds {
            return Ok(false);
        }
        self.accept(stack, depth, condition, verdict);
        self.follow(stack, depth, it.target).map(|()| true)
    }

    /// Re-arms each fired interrupt whose condition is now false, in a frame whose transitions are
    /// not being tried. Otherwise the interrupt would miss that moment, and stay latched.
    fn rearm(&mut self, stack: usize, depth: usize) {
        let library = self.library;
        let frame = self.frame(stack, depth);
        let latches = frame.latches;
        for (latch, condition) in frame.variant(library).interrupts(frame.state.into()) {
            if latches & latch != 0 && self.test(stack, depth, condition).is_ok_and(|it| !it.holds)
            {
                self.frame(stack, depth).latches &= !latch;
            }
        }
    }

    /// Evaluates a condition, and notes what could change its value.
    #[inline(always)]
    pub fn test(&mut self, stack: usize, depth: usize, it: &Condition) -> Result<Verdict, Fault> {
        let (wake, tracing, now_us) = (self.wake, self.tracing, self.now_us);
        let mut scope = self.scope(stack, depth);
        (scope.wake, scope.seen) = (wake, tracing.then(Vec::new));
        let (mut holds, mut message) = (Ok(false), None);
        let inbox = &scope.memory.inbox;
        if it.reads_messages && inbox.first().is_some_and(|it| it.due_us <= now_us) {
            let due = inbox.iter().take_while(|it| it.due_us <= now_us);
            for (index, waiting) in due.enumerate() {
                (scope.message, scope.recognised) = (Some(waiting), false);
                holds = scope.truth(&it.expr);
                if holds != Ok(false) {
                    message = scope.recognised.then_some(index);
                    break;
                }
            }
        } else {
            holds = scope.truth(&it.expr);
        }
        let (wake, seen) = (scope.wake, scope.seen);
        self.wake = wake;
        Ok(Verdict {
            holds: holds?,
            message,
            seen,
        })
    }

    /// Acts on a true condition: takes the message that made it true, and traces the condition.
    pub fn accept(&mut self, stack: usize, depth: usize, condition: &Condition, verdict: Verdict) {
        if let Some(index) = verdict.message {
            self.agent.memory_mut().take(index);
        }
        self.trace(stack, depth, || {
            let seen = verdict.seen.unwrap_or_default().join(", ");
            let colon = if seen.is_empty() { "" } else { ": " };
            format!("`{}` is {}{colon}{seen}", condition.text, verdict.holds)
        });
    }

    fn follow(&mut self, stack: usize, depth: usize, target: Target) -> Flow {
        let (library, now_us) = (self.library, self.now_us);
        match target {
            Target::End => return self.end(stack, depth),
            Target::Interrupt { state, .. } => {
                self.overlay(stack, depth, state, Role::Interrupt { owner: depth as u8 })?;
            }
            Target::State(state) => {
                if let Some(fault) = self.unwind(stack, depth + 1) {
                    return self.raise(stack, depth, fault, false);
                }
                self.cancel_order(stack);
                let frame = self.frame(stack, depth);
                if frame.latches != 0 {
                    let kept = frame.variant(library).interrupts(state);
                    frame.latches &= kept.fold(0, |bits, (latch, _)| bits | latch);
                }
                (frame.state, frame.statement, frame.retries) = (state as u16, 0, 0);
                (frame.activity, frame.entered_us) = (Activity::Entered, now_us);
            }
        }
        self.announce(stack)
    }
}
