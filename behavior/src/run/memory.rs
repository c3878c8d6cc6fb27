//! An agent's variables, descriptors and messages. Most agents have none of these.

use crate::fault::Fault;
use crate::limits::INBOX;
use crate::program::Library;
use crate::sharing::Message;
use crate::value::Value;

#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    /// The variables that were set, with their positions in the library.
    pub variables: Vec<(usize, Value)>,
    /// The agent's node in each of the library's descriptor trees; 0 where the agent has no value.
    pub descriptors: Vec<u16>,
    /// The waiting messages, in order of due time and then of sender.
    pub inbox: Vec<Message>,
    /// The last message of each name that a condition took.
    pub taken: Vec<Message>,
    /// What a restore left for the next step to do.
    pub repairs: Vec<Repair>,
}

/// Work that a restore into changed files leaves for the next step, because it needs the host.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Repair {
    /// Cancel this order, whose frame is gone.
    Cancel(u64),
    /// Tell the host which stack or state began again.
    Tell(String),
    /// Stop the agent with this error.
    Fail(Fault),
}

/// The empty memory, which stands in for an agent that has allocated none.
pub(super) static BLANK: Memory = Memory {
    variables: Vec::new(),
    descriptors: Vec::new(),
    inbox: Vec::new(),
    taken: Vec::new(),
    repairs: Vec::new(),
};

impl Memory {
    pub fn variable<'a>(&'a self, variable: usize, library: &'a Library) -> &'a Value {
        let set = self.variables.iter().find(|it| it.0 == variable);
        set.map_or(&library.variables[variable].initial, |it| &it.1)
    }

    pub fn set_variable(&mut self, variable: usize, value: Value) {
        match self.variables.iter_mut().find(|it| it.0 == variable) {
            Some(entry) => entry.1 = value,
            None => self.variables.push((variable, value)),
        }
    }

    pub fn descriptor(&self, tree: usize) -> u16 {
        self.descriptors.get(tree).copied().unwrap_or(0)
    }

    pub fn set_descriptor(&mut self, tree: usize, node: u16) {
        if self.descriptors.len() <= tree {
            self.descriptors.resize(tree + 1, 0);
        }
        self.descriptors[tree] = node;
    }

    /// Adds a message, and says whether there was room without dropping the oldest.
    pub fn receive(&mut self, message: Message) -> bool {
        let order = |it: &Message| (it.due_us, it.sender);
        let place = self
            .inbox
            .partition_point(|it| order(it) <= order(&message));
        self.inbox.insert(place, message);
        let full = self.inbox.len() > INBOX;
        if full {
            self.inbox.remove(0);
        }
        !full
    }

    pub fn take(&mut self, index: usize) {
        let message = self.inbox.remove(index);
        self.taken.retain(|it| it.name != message.name);
        self.taken.push(message);
    }
}
