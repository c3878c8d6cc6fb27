//! How a sender's clock relates to ours.

use cgf_executive::Time;
use cgf_pdu::Timestamp;
use serde::{Deserialize, Serialize};

/// A PDU that seems later than this was not delayed: its sender's clock has jumped.
pub(super) const DELAY_MAX_US: i64 = 3_000_000;
/// The estimate gives way by one part in this many of the time that passes, to follow drift.
const DRIFT_PARTS: u64 = 1_000;

/// The estimate rests on the PDU that came fastest: all others were late by the difference.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct SenderClock {
    /// What the sender's clock read when ours read zero.
    origin_us: i64,
    /// When the estimate was last used.
    pub(super) heard: Time,
}

impl SenderClock {
    pub(super) fn new(stamp: Timestamp, now: Time) -> Self {
        Self {
            origin_us: stamp.micros() - now.micros() as i64,
            heard: now,
        }
    }

    /// How long ago a PDU that arrives now was stamped.
    pub(super) fn delay_us(&mut self, stamp: Timestamp, now: Time) -> u64 {
        let expected = Timestamp::from_micros(self.origin_us + now.micros() as i64, false);
        let delay_us = expected.micros_since(stamp);
        if !(0..=DELAY_MAX_US).contains(&delay_us) {
            *self = Self::new(stamp, now);
            return 0;
        }
        let slack_us = (now.micros() - self.heard.micros()) / DRIFT_PARTS;
        let given_us = delay_us.min(slack_us as i64);
        self.origin_us -= given_us;
        // The time that earned no whole microsecond of slack is kept for the next PDU.
        self.heard = Time::from_micros(self.heard.micros() + slack_us * DRIFT_PARTS);
        (delay_us - given_us) as u64
    }
}
