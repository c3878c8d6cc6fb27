//! An agent: plain data, which runs only when it is given a library and a host.

use std::hint::black_box;

use super::frame::{Activity, Stack};
use super::memory::{BLANK, Memory};
use crate::fault::Fault;
use crate::program::{Call, Library};
use crate::sharing::Message;
use crate::vocabulary::Event;

/// The running behaviour of one entity. An agent belongs to one [`Library`], and every method must
/// be given that library until [`reload`](Self::reload) moves the agent to another.
///
/// Call [`step`](Self::step) after [`start`](Self::start), and at the time that the last step asked
/// for. Also call it when [`order_ended`](Self::order_ended) or [`awaits`](Self::awaits) returns
/// true, and when a delivered message is due. Between steps, an agent costs no CPU time.
#[derive(Clone, Debug, Default)]
pub struct Agent {
    /// The first stack runs the behaviour, and the others run parallel tasks. Empty while idle.
    pub(super) stacks: Vec<Stack>,
    /// The variables, descriptors and messages. `None` until the agent needs any of them.
    pub(super) memory: Option<Box<Memory>>,
    /// The bits of the events that could change one of the agent's conditions.
    pub(super) awaited: u64,
    /// The time of its last step.
    pub(super) instant_us: u64,
    /// The transitions, calls and returns made at `instant_us`, over all the steps of that instant.
    pub(super) moves: u16,
    /// The behaviour that the next step begins, with the first stack's values as arguments.
    pub(super) beginning: Option<u16>,
}

/// The state of an agent after a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// The agent has no behaviour.
    Idle,
    /// The agent can do nothing more for now.
    Waiting {
        /// When to step the agent again, unless it is woken sooner. Replaces any earlier request.
        until_us: Option<u64>,
    },
    /// The agent stopped at the host's breakpoint. Step it again to go on.
    Break,
    /// The agent's behaviour has just ended.
    Completed,
    /// The agent's behaviour has just been stopped by an error that nothing caught.
    Failed(Fault),
}

impl Agent {
    /// Reads the agent's state into the processor's caches, as far as `depth` pointers away from it.
    #[doc(hidden)]
    pub fn prefetch(&self, depth: u8) {
        black_box((self.stacks.len(), self.instant_us));
        for stack in self.stacks.iter().take_while(|_| depth > 0) {
            black_box(stack.frames.len());
            if depth > 1 {
                black_box(stack.frames.iter().fold(0, |all, it| all ^ it.variant));
                black_box(stack.values.last().map(std::mem::discriminant));
            }
        }
    }

    /// Gives an idle agent a behaviour, which begins at the next step. The agent keeps its
    /// variables, descriptors and messages.
    pub fn start(&mut self, library: &Library, call: &Call) -> Result<(), Fault> {
        if self.is_running() {
            return Err(Fault::new(
                "busy",
                "the agent has a behaviour; stop that first",
            ));
        }
        library.choose(call.behavior, &self.memory().descriptors)?;
        self.stacks = vec![Stack {
            values: call.arguments.clone(),
            ..Stack::default()
        }];
        self.beginning = Some(call.behavior as u16);
        self.moves = 0;
        Ok(())
    }

    /// Whether the agent has a behaviour.
    pub fn is_running(&self) -> bool {
        !self.stacks.is_empty()
    }

    /// Sets one of the agent's descriptors, such as `expertise` to `low`. Running frames keep their
    /// variants.
    pub fn describe(&mut self, library: &Library, tree: &str, value: &str) -> Result<(), Fault> {
        let tree = library.find_tree(tree).map_err(Fault::bad_value)?;
        let node = library.trees[tree].find(value).map_err(Fault::bad_value)?;
        self.memory_mut().set_descriptor(tree, node);
        Ok(())
    }

    /// A new, idle agent that has this agent's descriptors and nothing else.
    pub fn twin(&self) -> Self {
        let mut twin = Self::default();
        if !self.memory().descriptors.is_empty() {
            twin.memory_mut().descriptors = self.memory().descriptors.clone();
        }
        twin
    }

    /// Tells the agent how one of the host's orders ended. Returns whether the agent was waiting
    /// for that order.
    pub fn order_ended(&mut self, library: &Library, order: u64, end: Result<(), Fault>) -> bool {
        for stack in &mut self.stacks {
            let Some(top) = stack.frames.last_mut() else {
                continue;
            };
            if top.activity == Activity::Order(order) {
                stack.values.truncate(top.arguments(library));
                match end {
                    Ok(()) => top.proceed(library),
                    Err(fault) => (top.activity, top.fault) = (Activity::Failed, Some(fault)),
                }
                return true;
            }
        }
        false
    }

    /// Whether the event could change one of the conditions that the agent waits on.
    pub fn awaits(&self, event: Event) -> bool {
        self.awaited & event.bit != 0
    }

    /// Gives the agent a message. Step the agent when the message is due. Returns false if the
    /// agent's oldest message had to be dropped to make room.
    pub fn deliver(&mut self, message: Message) -> bool {
        self.memory_mut().receive(message)
    }

    pub(super) fn memory(&self) -> &Memory {
        self.memory.as_deref().unwrap_or(&BLANK)
    }

    pub(super) fn memory_mut(&mut self) -> &mut Memory {
        self.memory.get_or_insert_default()
    }
}
