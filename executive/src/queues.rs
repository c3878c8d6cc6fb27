//! The priority queues: the messages of the present instant.

use std::collections::VecDeque;

use crate::message::{Envelope, Timer};
use crate::time::Clock;

/// The most messages that an empty queue keeps room for.
const ROOM_KEPT: usize = 16_384;

/// One queue for each priority, each in order of sending.
#[derive(Debug)]
pub(crate) struct Queues<M>([VecDeque<Envelope<M>>; 4]);

impl<M> Queues<M> {
    pub(crate) fn new() -> Self {
        Self(Default::default())
    }

    /// Adds an envelope, which must have been sent after every envelope that is waiting.
    pub(crate) fn push(&mut self, envelope: Envelope<M>) {
        self.0[envelope.timer.priority as usize].push_back(envelope);
    }

    pub(crate) fn pop(&mut self) -> Option<Envelope<M>> {
        let queue = self.0.iter_mut().find(|queue| !queue.is_empty())?;
        // A burst, as when every entity starts in one instant, must not keep its memory for ever.
        if queue.len() == 1 && queue.capacity() > ROOM_KEPT {
            queue.shrink_to(ROOM_KEPT / 2);
        }
        queue.pop_front()
    }

    pub(crate) fn cancel(&mut self, timer: Timer) -> Option<M> {
        let queue = &mut self.0[timer.priority as usize];
        let found = queue.binary_search_by_key(&timer.sequence, |e| e.timer.sequence);
        queue[found.ok()?].message.take()
    }

    pub(crate) fn discard(&mut self, clock: Clock) {
        for queue in &mut self.0 {
            queue.retain(|envelope| envelope.timer.clock != clock);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(VecDeque::is_empty)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Envelope<M>> {
        self.0.iter().flatten()
    }
}
