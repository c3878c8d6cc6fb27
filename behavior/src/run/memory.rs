//! What an agent keeps apart from its stacks. Most agents have none of it.

use crate::fault::Fault;
use crate::limits::INBOX;
use crate::program::Library;
use crate::sharing::Message;
use crate::value::Value;

#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    /// The variables that were set, with their positions in the library.
    pub variables: Vec<(usize, Value)>,
    /// A node for each of the library's trees; 0 where there is none.
    pub descriptors: Vec<u16>,
    /// In order of due time, then of sender.
    pub inbox: Vec<Message>,
    /// The last message of each name that a condition took.
    pub taken: Vec<Message>,
    /// What a restore left for the next step to do.
    pub repairs: Vec<Repair>,
}

/// Something that needs the host, after the files have changed under an agent.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Repair {
    /// End this order: its frame is gone.
    Cancel(u64),
    /// Say what began again.
    Tell(String),
    /// The agent cannot go on.
    Fail(Fault),
}

/// The memory of an agent that has none.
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
