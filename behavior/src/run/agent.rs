//! An agent: plain data, which a library and a host bring to life.

use super::frame::{Activity, Stack};
use super::memory::{BLANK, Memory};
use crate::fault::Fault;
use crate::program::{Call, Library};
use crate::sharing::Message;
use crate::vocabulary::Event;

/// One entity's mind. It belongs to one [`Library`], which every method must be given, until
/// [`reload`](Self::reload) moves it to another.
///
/// Call [`step`](Self::step) after [`start`](Self::start), at the time that the last step asked
/// for, and when [`order_ended`](Self::order_ended) or [`awaits`](Self::awaits) is true or a
/// delivered message is due. In between it costs nothing.
#[derive(Clone, Debug, Default)]
pub struct Agent {
    /// The first runs its behaviour; the others, parallel tasks. None while it is idle.
    pub(super) stacks: Vec<Stack>,
    /// Absent until it is needed.
    pub(super) memory: Option<Box<Memory>>,
    /// The bits of the events that could change one of its conditions.
    pub(super) awaited: u64,
    /// The time of its last step.
    pub(super) instant_us: u64,
    /// Its moves in that instant, over all the steps that it took then.
    pub(super) moves: u16,
    /// The behaviour that the next step begins, with the first stack's values as arguments.
    pub(super) beginning: Option<u16>,
}

/// How a step left an agent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// It has no behaviour.
    Idle,
    /// It can do no more for now.
    Waiting {
        /// When to step it again, if nothing wakes it before. Replaces any earlier request.
        until_us: Option<u64>,
    },
    /// The host asked to break. Step it again to go on.
    Break,
    /// Its behaviour has just ended.
    Completed,
    /// Its behaviour has just been stopped by an error that nothing caught.
    Failed(Fault),
}

impl Agent {
    /// Gives an idle agent a behaviour, which its next step begins. It keeps its variables,
    /// descriptors and messages.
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

    /// Whether it has a behaviour.
    pub fn is_running(&self) -> bool {
        !self.stacks.is_empty()
    }

    /// Gives it a value of a descriptor, such as `low` of `expertise`. Running frames keep their
    /// variants.
    pub fn describe(&mut self, library: &Library, tree: &str, value: &str) -> Result<(), Fault> {
        let tree = library.find_tree(tree).map_err(Fault::bad_value)?;
        let node = library.trees[tree].find(value).map_err(Fault::bad_value)?;
        self.memory_mut().set_descriptor(tree, node);
        Ok(())
    }

    /// A new, idle agent with only this one's descriptors.
    pub fn twin(&self) -> Self {
        let mut twin = Self::default();
        if !self.memory().descriptors.is_empty() {
            twin.memory_mut().descriptors = self.memory().descriptors.clone();
        }
        twin
    }

    /// Tells it how one of the host's orders ended. Returns whether it was waiting for that order.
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

    /// Whether the event could change one of the conditions that it waits on.
    pub fn awaits(&self, event: Event) -> bool {
        self.awaited & event.bit != 0
    }

    /// Hands it a message; step it when that is due. Returns false if its oldest message had to be
    /// dropped to make room.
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
