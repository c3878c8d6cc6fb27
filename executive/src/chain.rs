//! The timeout chain: delayed messages in due order.
//!
//! Each message is appended, unsorted, to the bucket for its stretch of time. A bucket is sorted
//! only when the clock reaches it, so sending costs the same however long the chain is.

use std::collections::BTreeMap;

use crate::message::{Envelope, Timer};
use crate::time::Time;

/// A bucket spans 2^14 microseconds, about 16 ms.
const BUCKET_BITS: u32 = 14;

fn bucket_of(time: Time) -> u64 {
    time.micros() >> BUCKET_BITS
}

#[derive(Debug)]
struct Bucket<M> {
    /// In order of sending.
    envelopes: Vec<Envelope<M>>,
    /// No message in the bucket is due before this.
    earliest: Time,
    /// How many of the envelopes hold a cancelled message.
    cancelled: usize,
}

#[derive(Debug)]
pub(crate) struct Chain<M> {
    /// The latest bucket that the clock has reached.
    open: u64,
    /// Messages due in that bucket, by due time and order of sending.
    near: BTreeMap<(Time, u64), Envelope<M>>,
    /// The later buckets that hold anything.
    far: BTreeMap<u64, Bucket<M>>,
}

impl<M> Chain<M> {
    pub(crate) fn new() -> Self {
        Self {
            open: 0,
            near: BTreeMap::new(),
            far: BTreeMap::new(),
        }
    }

    /// Adds an envelope, which must have been sent after every envelope that is on the chain.
    pub(crate) fn insert(&mut self, envelope: Envelope<M>) {
        let Timer { due, sequence, .. } = envelope.timer;
        if bucket_of(due) <= self.open {
            self.near.insert((due, sequence), envelope);
            return;
        }
        let bucket = self.far.entry(bucket_of(due)).or_insert(Bucket {
            envelopes: Vec::new(),
            earliest: due,
            cancelled: 0,
        });
        bucket.earliest = bucket.earliest.min(due);
        // Every entity has a message on the chain, so a bucket grows by only an eighth at a time.
        if bucket.envelopes.len() == bucket.envelopes.capacity() {
            bucket
                .envelopes
                .reserve_exact(bucket.envelopes.len() / 8 + 4);
        }
        bucket.envelopes.push(envelope);
    }

    pub(crate) fn cancel(&mut self, timer: Timer) -> Option<M> {
        let number = bucket_of(timer.due);
        if number <= self.open {
            return self.near.remove(&(timer.due, timer.sequence))?.message;
        }
        let bucket = self.far.get_mut(&number)?;
        let envelopes = &mut bucket.envelopes;
        let found = envelopes.binary_search_by_key(&timer.sequence, |e| e.timer.sequence);
        let message = envelopes[found.ok()?].message.take()?;
        bucket.cancelled += 1;
        if bucket.cancelled == envelopes.len() {
            self.far.remove(&number);
        } else if bucket.cancelled * 2 > envelopes.len() {
            envelopes.retain(|envelope| envelope.message.is_some());
            bucket.cancelled = 0;
        }
        Some(message)
    }

    /// A time before which no message is due. After a cancellation, it may be earlier than the
    /// first message's due time.
    pub(crate) fn earliest(&self) -> Option<Time> {
        match self.near.first_key_value() {
            Some(((due, _), _)) => Some(*due),
            None => self.far.values().next().map(|bucket| bucket.earliest),
        }
    }

    /// Moves every message that is due by `now` into `due`.
    pub(crate) fn drain_due(&mut self, now: Time, due: &mut Vec<Envelope<M>>) {
        if bucket_of(now) > self.open {
            self.open = bucket_of(now);
            while let Some(bucket) = self.far.first_entry().filter(|e| *e.key() <= self.open) {
                let live = bucket.remove().envelopes.into_iter();
                let live = live.filter(|envelope| envelope.message.is_some());
                let mut sorted = live.map(|e| ((e.timer.due, e.timer.sequence), e)).collect();
                self.near.append(&mut sorted);
            }
        }
        while let Some(first) = self.near.first_entry().filter(|e| e.key().0 <= now) {
            due.push(first.remove());
        }
    }

    /// The messages that come next, in due order, as far as they have been sorted.
    pub(crate) fn upcoming(&self) -> impl Iterator<Item = &Envelope<M>> {
        self.near.values()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Envelope<M>> {
        let far = self.far.values().flat_map(|bucket| &bucket.envelopes);
        self.near.values().chain(far)
    }
}
