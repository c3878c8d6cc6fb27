//! Sending, the passing of time, and dispatch.

use serde::{Deserialize, Serialize};

use crate::blocks::{BlockId, Blocks};
use crate::chain::Chain;
use crate::message::{Envelope, Priority, Timer};
use crate::queues::Queues;
use crate::time::{Clock, Time};

/// Carries messages of type `M` to control blocks, by time and priority.
///
/// Time stands still until every message of the present instant has been taken, so a handler
/// always sees its message's due time, however late the owner is running.
#[derive(Debug)]
pub struct Executive<M> {
    /// The present on each clock, indexed by [`Clock`].
    now: [Time; 2],
    /// Whether the exercise clock stands still while the link clock runs.
    paused: bool,
    /// The delayed messages of each clock, indexed by [`Clock`].
    chains: [Chain<M>; 2],
    /// The messages of the present instant.
    queues: Queues<M>,
    /// Which addresses are live.
    blocks: Blocks,
    /// How many messages have been sent.
    sent: u64,
    /// How many messages were dropped because their block had been removed.
    undeliverable: u64,
    /// A buffer for the messages that come due, kept to avoid an allocation at every instant.
    due: Vec<Envelope<M>>,
}

impl<M> Default for Executive<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M> Executive<M> {
    /// An executive with no blocks, with both clocks running from zero.
    pub fn new() -> Self {
        Self {
            now: [Time::ZERO; 2],
            paused: false,
            chains: [Chain::new(), Chain::new()],
            queues: Queues::new(),
            blocks: Blocks::default(),
            sent: 0,
            undeliverable: 0,
            due: Vec::new(),
        }
    }

    /// Registers a new control block, and returns its address.
    pub fn register(&mut self) -> BlockId {
        self.blocks.register()
    }

    /// Removes a control block. From now on, messages to the block are dropped and counted.
    pub fn remove(&mut self, block: BlockId) {
        self.blocks.remove(block);
    }

    /// How many messages were dropped because their block had been removed.
    pub fn undeliverable(&self) -> u64 {
        self.undeliverable
    }

    /// The present time on a clock.
    #[inline]
    pub fn now(&self, clock: Clock) -> Time {
        self.now[clock as usize]
    }

    /// Whether the exercise clock is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Pauses or resumes the exercise clock.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Turns the exercise clock back to zero, and discards every message that was timed by that
    /// clock, including those of the present instant.
    pub fn restart_exercise(&mut self) {
        self.queues.discard(Clock::Exercise);
        self.now[Clock::Exercise as usize] = Time::ZERO;
        self.chains[Clock::Exercise as usize] = Chain::new();
    }

    /// Takes over another executive's link clock, its delayed link messages and its paused state.
    /// This executive keeps its exercise clock and its blocks. Timers for the messages that remain
    /// on either clock stay valid.
    pub fn adopt_link(&mut self, other: &mut Self) {
        let link = Clock::Link as usize;
        self.now[link] = other.now[link];
        self.chains[link] = std::mem::replace(&mut other.chains[link], Chain::new());
        self.sent = self.sent.max(other.sent);
        (self.paused, self.undeliverable) = (other.paused, other.undeliverable);
    }

    /// Cancels every waiting message for which `unwanted` is true.
    pub fn cancel_where(&mut self, unwanted: impl Fn(&M) -> bool) {
        let delayed = self.chains.iter().flat_map(Chain::iter);
        let all = self.queues.iter().chain(delayed);
        let found = all.filter(|envelope| envelope.message.as_ref().is_some_and(&unwanted));
        for timer in found.map(|envelope| envelope.timer).collect::<Vec<_>>() {
            self.cancel(timer);
        }
    }

    /// Queues a message for the present instant.
    pub fn send(&mut self, to: BlockId, priority: Priority, message: M) -> Timer {
        self.send_at(to, priority, Clock::Link, Time::ZERO, message)
    }

    /// Queues a message for when `clock` reaches `due`. If `due` has passed, the message is due
    /// now.
    pub fn send_at(
        &mut self,
        to: BlockId,
        priority: Priority,
        clock: Clock,
        due: Time,
        message: M,
    ) -> Timer {
        let timer = Timer {
            clock,
            due: due.max(self.now(clock)),
            priority,
            sequence: self.sent,
        };
        self.sent += 1;
        let message = Some(message);
        self.file(Envelope { timer, to, message });
        timer
    }

    fn file(&mut self, envelope: Envelope<M>) {
        let Timer { clock, due, .. } = envelope.timer;
        if due <= self.now(clock) {
            self.queues.push(envelope);
        } else {
            self.chains[clock as usize].insert(envelope);
        }
    }

    /// Cancels a message and returns it, unless it has been delivered.
    pub fn cancel(&mut self, timer: Timer) -> Option<M> {
        if timer.due <= self.now(timer.clock) {
            self.queues.cancel(timer)
        } else {
            self.chains[timer.clock as usize].cancel(timer)
        }
    }

    /// The next message of the present instant, and the block that it is for.
    pub fn poll(&mut self) -> Option<(BlockId, M)> {
        loop {
            let Envelope { to, message, .. } = self.queues.pop()?;
            match message {
                Some(message) if self.blocks.is_live(to) => return Some((to, message)),
                Some(_) => self.undeliverable += 1,
                None => {}
            }
        }
    }

    /// A link time before which no message can be due; `None` if no message is pending.
    pub fn next_due(&self) -> Option<Time> {
        let [exercise, link] = self.now;
        if !self.queues.is_empty() {
            return Some(link);
        }
        let on_link = self.chains[Clock::Link as usize].earliest();
        let on_exercise = self.chains[Clock::Exercise as usize].earliest();
        let on_exercise = on_exercise.filter(|_| !self.paused).map(|due| {
            let wait = due.micros() - exercise.micros();
            Time::from_micros(link.micros().saturating_add(wait))
        });
        on_link.into_iter().chain(on_exercise).min()
    }

    /// The blocks whose messages come due in the next few milliseconds of exercise time, with the
    /// due times, in order. The list is only a hint, for prefetching.
    pub fn upcoming(&self) -> impl Iterator<Item = (BlockId, Time)> {
        let envelopes = self.chains[Clock::Exercise as usize].upcoming();
        envelopes.map(|envelope| (envelope.to, envelope.timer.due))
    }

    /// The same, with the messages.
    #[doc(hidden)]
    pub fn upcoming_messages(&self) -> impl Iterator<Item = (BlockId, Time, &M)> {
        let envelopes = self.chains[Clock::Exercise as usize].upcoming();
        envelopes.filter_map(|it| Some((it.to, it.timer.due, it.message.as_ref()?)))
    }

    /// Advances the clocks to the next instant that has messages, and returns true. If no message
    /// is due by link time `limit`, advances the clocks to `limit` and returns false.
    pub fn advance(&mut self, limit: Time) -> bool {
        while self.queues.is_empty() {
            let [exercise, link] = self.now;
            if link >= limit {
                return false;
            }
            let next = self.next_due().map_or(limit, |due| due.min(limit));
            let passed = next.micros() - link.micros();
            let passed = if self.paused { 0 } else { passed };
            self.move_to([Time::from_micros(exercise.micros() + passed), next]);
        }
        true
    }

    /// Like [`Self::advance`], but moves only the exercise clock, paused or not, up to `limit`.
    pub fn step(&mut self, limit: Time) -> bool {
        while self.queues.is_empty() {
            let [exercise, link] = self.now;
            if exercise >= limit {
                return false;
            }
            let due = self.chains[Clock::Exercise as usize].earliest();
            self.move_to([due.map_or(limit, |due| due.min(limit)), link]);
        }
        true
    }

    /// Moves only the link clock, straight to `time`. Every link message that was due before `time`
    /// becomes due at `time`.
    pub fn skip(&mut self, time: Time) {
        let [exercise, link] = self.now;
        self.move_to([exercise, link.max(time)]);
    }

    fn move_to(&mut self, now: [Time; 2]) {
        self.now = now;
        for (chain, now) in self.chains.iter_mut().zip(now) {
            chain.drain_due(now, &mut self.due);
        }
        self.due.sort_by_key(|envelope| envelope.timer.sequence);
        for envelope in self.due.drain(..) {
            self.queues.push(envelope);
        }
    }
}

/// Everything that an executive holds, as plain data with named fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedExecutive<M> {
    exercise_time: Time,
    link_time: Time,
    paused: bool,
    blocks: Blocks,
    sent: u64,
    undeliverable: u64,
    /// In order of sending.
    messages: Vec<Envelope<M>>,
}

impl<M> SavedExecutive<M> {
    /// Whether this state is consistent, so that a real executive could have saved it.
    pub fn is_sound(&self) -> bool {
        /// A bound on counters that is far above any real run, and far below overflow.
        const COUNT_MAX: u64 = 1 << 60;
        let counts = [
            self.exercise_time.micros(),
            self.link_time.micros(),
            self.sent,
            self.undeliverable,
        ];
        let sequences = self.messages.iter().map(|it| it.timer.sequence);
        counts.iter().all(|count| *count < COUNT_MAX)
            && sequences.chain([self.sent]).is_sorted_by(|a, b| a < b)
            && self.blocks.is_sound()
    }

    /// Whether an address is in use.
    pub fn is_live(&self, block: BlockId) -> bool {
        self.blocks.is_live(block) && !self.blocks.is_free(block)
    }

    /// The waiting messages, each with the block that it is for.
    pub fn messages(&self) -> impl Iterator<Item = (BlockId, &M)> {
        let envelopes = self.messages.iter();
        envelopes.filter_map(|it| Some((it.to, it.message.as_ref()?)))
    }
}

impl<M: Clone> Executive<M> {
    /// A copy of the whole state. Timers stay valid for the executive restored from it.
    pub fn save(&self) -> SavedExecutive<M> {
        let delayed = self.chains.iter().flat_map(Chain::iter);
        let all = self.queues.iter().chain(delayed);
        let mut messages: Vec<_> = all.filter(|e| e.message.is_some()).cloned().collect();
        messages.sort_by_key(|envelope| envelope.timer.sequence);
        SavedExecutive {
            exercise_time: self.now(Clock::Exercise),
            link_time: self.now(Clock::Link),
            paused: self.paused,
            blocks: self.blocks.clone(),
            sent: self.sent,
            undeliverable: self.undeliverable,
            messages,
        }
    }

    /// Rebuilds an executive from its saved state.
    pub fn restore(saved: SavedExecutive<M>) -> Self {
        let mut executive = Self {
            paused: saved.paused,
            blocks: saved.blocks,
            sent: saved.sent,
            undeliverable: saved.undeliverable,
            ..Self::new()
        };
        executive.move_to([saved.exercise_time, saved.link_time]);
        for envelope in saved.messages {
            executive.file(envelope);
        }
        executive
    }
}
