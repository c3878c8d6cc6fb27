//! What could change the conditions that were just tried.

/// The timers, polls and events that should wake an agent. They are gathered while conditions are
/// evaluated, so only what the conditions really read is included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wake {
    /// The earliest timer; `u64::MAX` for none.
    pub at_us: u64,
    /// The shortest period of a polled question; `u64::MAX` for none.
    pub poll_us: u64,
    /// The bits of the events.
    pub events: u64,
}

impl Wake {
    pub const NEVER: Self = Self {
        at_us: u64::MAX,
        poll_us: u64::MAX,
        events: 0,
    };

    pub fn at(&mut self, time_us: u64) {
        self.at_us = self.at_us.min(time_us);
    }

    pub fn poll(&mut self, period_us: u64) {
        self.poll_us = self.poll_us.min(period_us);
    }

    /// The time of the next timer or poll. Each entity polls at its own phase, so that a crowd does
    /// not wake all at once.
    pub fn next_us(&self, now_us: u64, entity: u64) -> Option<u64> {
        let mut next_us = self.at_us;
        if self.poll_us != u64::MAX {
            let phase_us = entity.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 24;
            let since_us = now_us.wrapping_add(phase_us) % self.poll_us;
            next_us = next_us.min(now_us.saturating_add(self.poll_us - since_us));
        }
        (next_us != u64::MAX).then_some(next_us)
    }
}
