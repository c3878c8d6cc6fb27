//! What happened, in order, for `--events` and `watch`.

use std::collections::VecDeque;

use cgf_executive::Time;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Something that happened. It serializes as one flat JSON object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// Counts events from 1, and is never turned back.
    pub seq: u64,
    /// Exercise seconds.
    pub time: f64,
    /// What kind of thing happened, such as `arrived`.
    pub event: String,
    /// The name of the entity that it happened to, if any.
    pub entity: Option<String>,
    /// The number of the order that this ends, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<u64>,
    /// The fields that only some kinds have.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

impl Event {
    /// Adds a field.
    pub(crate) fn with(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.details.insert(key.to_owned(), value.into());
        self
    }
}

/// Numbers events, and holds them until they are polled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct EventLog {
    /// The number of the latest event.
    count: u64,
    waiting: VecDeque<Event>,
}

impl EventLog {
    /// Logs an event, and lends it to be given its details.
    pub(crate) fn emit(&mut self, time: Time, kind: &str, entity: Option<&str>) -> &mut Event {
        self.count += 1;
        self.waiting.push_back_mut(Event {
            seq: self.count,
            time: time.seconds(),
            event: kind.to_owned(),
            entity: entity.map(str::to_owned),
            order: None,
            details: Map::new(),
        })
    }

    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    /// The events after number `seq` that have not been polled.
    pub(crate) fn after(&self, seq: u64) -> impl Iterator<Item = &Event> {
        let newer = (self.count - seq) as usize;
        self.waiting
            .range(self.waiting.len().saturating_sub(newer)..)
    }

    pub(crate) fn poll(&mut self) -> Option<Event> {
        self.waiting.pop_front()
    }
}
