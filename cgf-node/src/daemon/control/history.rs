//! The latest events, which every watcher reads at its own pace.

use std::collections::VecDeque;

use cgf_sim::Event;
use serde_json::json;

/// A watcher that falls further behind than this gets a `gap`.
const EVENTS_MAX: usize = 20_000;
/// The most events that are written in one go.
const BATCH_MAX: usize = 256;

#[derive(Default)]
pub struct History(VecDeque<Event>);

impl History {
    pub(super) fn push(&mut self, event: Event) {
        if self.0.len() == EVENTS_MAX {
            self.0.pop_front();
        }
        self.0.push_back(event);
    }

    /// The number of the latest event.
    pub(super) fn latest(&self) -> u64 {
        self.0.back().map_or(0, |event| event.seq)
    }

    /// The newest events after number `seen`, and no more than `most` of them.
    pub fn latest_after(&self, seen: u64, most: usize) -> Vec<Event> {
        let start = self.0.partition_point(|event| event.seq <= seen);
        let start = start.max(self.0.len().saturating_sub(most));
        self.0.range(start..).cloned().collect()
    }

    /// The JSON lines for a batch of the events after number `seen`. Moves `seen` past those
    /// events.
    pub(super) fn lines_after(&self, seen: &mut u64) -> String {
        let start = self.0.partition_point(|event| event.seq <= *seen);
        let mut lines = String::new();
        for event in self.0.range(start..).take(BATCH_MAX) {
            let missed = event.seq - *seen - 1;
            if missed > 0 {
                let (seq, time) = (event.seq - 1, event.time);
                let gap = json!({"seq": seq, "time": time, "event": "gap", "entity": null, "missed": missed});
                lines += &format!("{gap}\n");
            }
            lines += &format!("{}\n", json!(event));
            *seen = event.seq;
        }
        lines
    }
}
