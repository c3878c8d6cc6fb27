//! What the engine needs from the world in which an agent lives.

use crate::fault::Fault;
use crate::sharing::{Blackboard, Message};
use crate::value::Value;

/// Whether an action finished at once, or is still running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// The action has finished.
    Done,
    /// The action runs on as the order with this number, until the host calls
    /// [`Agent::order_ended`](crate::Agent::order_ended).
    Running(u64),
}

/// Something that the engine tells the host about an agent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// A line of the trace. Sent only while [`Host::tracing`] is true.
    Trace(String),
    /// A stack or a state began again because the files changed; the text says which and why.
    Restarted(String),
}

/// The world as one agent sees it, for the length of one step.
///
/// A `word` is the position of a [`Word`](crate::Word) in the vocabulary. Its `arguments` are in
/// declared order and of the declared types; only an optional one can be [`Value::Nothing`].
#[allow(unused_variables)]
pub trait Host {
    /// The time, in microseconds. It never goes back.
    fn now_us(&self) -> u64;

    /// The agent's own entity.
    fn me(&self) -> u64;

    /// The next number from the agent's seeded stream, at least 0 and below 1.
    fn random(&mut self) -> f64;

    /// Answers a question.
    fn ask(&mut self, word: usize, arguments: &[Value]) -> Result<Value, Fault>;

    /// Carries out an action, or starts one that was declared as an order.
    fn act(&mut self, word: usize, arguments: &[Value]) -> Result<Progress, Fault>;

    /// Cancels an order that the agent no longer wants. The order may have ended already.
    fn cancel(&mut self, order: u64) {}

    /// Suspends an order for an interrupt. After the interrupt, [`act`](Self::act) is called again
    /// with `arguments`, so change the arguments to describe what is left to do.
    fn suspend(&mut self, order: u64, word: usize, arguments: &mut [Value]) {
        self.cancel(order);
    }

    /// Where an entity is, for an expression that uses it as a position.
    fn locate(&mut self, entity: u64) -> Result<[f64; 2], Fault> {
        Err(Fault::new("unsupported", "entities have no position here"))
    }

    /// What to call an entity in text.
    fn name(&self, entity: u64) -> String {
        format!("#{entity}")
    }

    /// Accepts a message, which the host must pass to the receiver's
    /// [`Agent::deliver`](crate::Agent::deliver).
    fn send(&mut self, receiver: u64, message: Message) -> Result<(), Fault> {
        Err(Fault::new("unsupported", "messages cannot be sent here"))
    }

    /// The blackboard of this name that the agent shares.
    fn blackboard(&mut self, name: &str) -> Option<&mut Blackboard> {
        None
    }

    /// Asks the host to step, at `due_us`, each agent that shares this blackboard and awaits
    /// [`Event::BLACKBOARD`](crate::Event::BLACKBOARD) at that time.
    fn blackboard_written(&mut self, name: &str, due_us: u64) {}

    /// Whether to send [`Note::Trace`].
    fn tracing(&self) -> bool {
        false
    }

    /// Receives a trace line or a notice of a restart.
    fn note(&mut self, note: Note) {}

    /// Whether this state has a breakpoint, which ends the step with
    /// [`Status::Break`](crate::Status::Break). Called when the agent has entered the state, before
    /// the state does anything.
    fn breaks_at(&mut self, behavior: &str, state: &str) -> bool {
        false
    }
}
