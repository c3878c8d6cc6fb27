//! Messages and blackboards. A send or a write takes effect only after the instant that caused it,
//! so the order in which agents step does not matter.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::limits::MOMENT_US;
use crate::value::Value;

/// A message on its way from one agent to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// As declared under `[messages]`.
    pub(crate) name: String,
    /// What it carries.
    pub(crate) content: Value,
    /// The entity that sent it.
    pub(crate) sender: u64,
    /// When the receiver can first read it.
    pub(crate) due_us: u64,
}

impl Message {
    /// When the receiver can first read the message. Deliver the message by this time.
    pub fn due_us(&self) -> u64 {
        self.due_us
    }
}

/// Values that a group of agents shares. The host keeps the blackboard, and decides who is in the
/// group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Blackboard {
    entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Entry {
    /// The latest write that can be read, followed by the writes that are not due yet, oldest
    /// first.
    writes: Vec<Write>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Write {
    /// When it can first be read.
    due_us: u64,
    /// The entity that wrote it.
    writer: u64,
    /// What was written.
    value: Value,
}

impl Blackboard {
    /// The value that agents see under `key` at that time, if any was written.
    pub(crate) fn read(&self, key: &str, now_us: u64) -> Option<&Value> {
        let writes = &self.entries.get(key)?.writes;
        let newest = writes.iter().rfind(|write| write.due_us <= now_us)?;
        Some(&newest.value)
    }

    /// Writes a value, and returns when it can be read. If several entities write in one instant,
    /// the lowest entity number wins.
    pub(crate) fn write(&mut self, key: &str, value: Value, writer: u64, now_us: u64) -> u64 {
        let due_us = now_us.saturating_add(MOMENT_US);
        let writes = &mut self.entries.entry(key.to_owned()).or_default().writes;
        let readable = writes.partition_point(|write| write.due_us <= now_us);
        writes.drain(..readable.saturating_sub(1));
        let write = Write {
            due_us,
            writer,
            value,
        };
        match writes.last_mut() {
            Some(last) if last.due_us == due_us && last.writer < writer => {}
            Some(last) if last.due_us == due_us => *last = write,
            _ => writes.push(write),
        }
        due_us
    }
}
