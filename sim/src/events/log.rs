//! What happened, in order, for `--events` and `watch`.

use std::collections::VecDeque;
use std::ops::Range;

use cgf_executive::Time;
use cgf_pdu::EntityId;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::kinds::{EventData, EventKind};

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
    fn new(seq: u64, time: Time, kind: &str, entity: Option<String>) -> Self {
        Self {
            seq,
            time: time.seconds(),
            event: kind.to_owned(),
            entity,
            order: None,
            details: Map::new(),
        }
    }

    fn of(seq: u64, time: Time, entity: Option<String>, data: EventData) -> Self {
        let mut event = Self::new(seq, time, data.kind().name(), entity);
        data.write(&mut event);
        event
    }

    /// The kind of event, unless a later version wrote it.
    #[doc(hidden)]
    pub fn kind(&self) -> Option<EventKind> {
        EventKind::named(&self.event)
    }
}

/// A `created` or `removed` event that has not been polled. There can be a million at once, and
/// this takes a tenth of the room.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct RollCall {
    seq: u64,
    time: Time,
    /// Where the entity's name is among the log's.
    name: Range<usize>,
    /// The id that it was created with; none if it was removed.
    id: Option<EntityId>,
}

/// Numbers events, and holds them until they are polled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct EventLog {
    /// The number of the latest event.
    count: u64,
    waiting: VecDeque<Event>,
    roll: VecDeque<RollCall>,
    /// The names in the roll, end to end.
    names: String,
}

impl EventLog {
    /// Logs an event, about the entity or unit with a name or about none.
    pub(crate) fn log(&mut self, time: Time, entity: Option<&str>, data: EventData) {
        self.count += 1;
        let event = Event::of(self.count, time, entity.map(str::to_owned), data);
        self.waiting.push_back(event);
    }

    /// Logs that an entity was created with an id, or with none that it was removed.
    pub(crate) fn roll_call(&mut self, time: Time, entity: &str, id: Option<EntityId>) {
        self.count += 1;
        self.roll.push_back(RollCall {
            seq: self.count,
            time,
            name: self.names.len()..self.names.len() + entity.len(),
            id,
        });
        self.names += entity;
    }

    /// Logs an event from another log, under a new number.
    pub(crate) fn push(&mut self, event: Event) {
        self.count += 1;
        let seq = self.count;
        self.waiting.push_back(Event { seq, ..event });
    }

    /// Has the next event numbered above `seq`.
    pub(crate) fn skip_to(&mut self, seq: u64) {
        self.count = self.count.max(seq);
    }

    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    /// The events after number `seq` that have not been polled, but for `created` and `removed`.
    pub(crate) fn after(&self, seq: u64) -> impl Iterator<Item = &Event> {
        let older = self.waiting.partition_point(|event| event.seq <= seq);
        self.waiting.range(older..)
    }

    pub(crate) fn poll(&mut self) -> Option<Event> {
        let next = self.waiting.front().map_or(u64::MAX, |event| event.seq);
        let Some(call) = self.roll.pop_front_if(|call| call.seq < next) else {
            return self.waiting.pop_front();
        };
        let name = self.names.get(call.name).map(str::to_owned);
        if self.roll.is_empty() {
            (self.roll, self.names) = Default::default();
        }
        let data = match call.id {
            Some(id) => EventData::Created { id: id.to_string() },
            None => EventData::Removed,
        };
        Some(Event::of(call.seq, call.time, name, data))
    }
}
