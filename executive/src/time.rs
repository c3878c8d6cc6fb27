//! Integer time, and the two clocks that count it.

use std::ops::Add;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// One of the executive's two clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    /// Can pause. Drives motion and behaviour.
    Exercise,
    /// Never pauses. Drives heartbeats, tracks and timestamps.
    Link,
}

/// An instant, in whole microseconds from a clock's start. Sums saturate at [`Time::NEVER`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Time(u64);

impl Time {
    /// The start of a clock.
    pub const ZERO: Self = Self(0);
    /// Later than every other instant.
    pub const NEVER: Self = Self(u64::MAX);

    /// The instant this many microseconds from the start.
    pub const fn from_micros(micros: u64) -> Self {
        Self(micros)
    }

    /// Microseconds from the start.
    pub const fn micros(self) -> u64 {
        self.0
    }

    /// Seconds from the start.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1e6
    }

    /// Seconds from `earlier` to this instant; negative if `earlier` is later.
    #[inline]
    pub fn seconds_since(self, earlier: Self) -> f64 {
        (self.0 as f64 - earlier.0 as f64) * 1e-6
    }

    /// The instant nearest to `seconds` after this instant. Negative `seconds` count as zero.
    #[inline]
    pub fn plus_seconds(self, seconds: f64) -> Self {
        Self(self.0.saturating_add((seconds * 1e6 + 0.5) as u64))
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    #[inline]
    fn add(self, span: Duration) -> Self {
        let micros = u64::try_from(span.as_micros()).unwrap_or(u64::MAX);
        Self(self.0.saturating_add(micros))
    }
}
