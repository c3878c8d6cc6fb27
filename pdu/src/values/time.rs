//! DIS time: a fraction of the hour, and the hour since 1970.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::field::record;

const HOUR_US: i64 = 3_600_000_000;

/// A time past the hour in units of 3600/2³¹ s, above a lowest bit that means "absolute".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Timestamp(pub u32);

impl Timestamp {
    /// The timestamp nearest to a clock reading; whole hours are dropped.
    #[inline]
    pub const fn from_micros(time_us: i64, absolute: bool) -> Self {
        let units = ((time_us.rem_euclid(HOUR_US) << 31) + HOUR_US / 2) / HOUR_US;
        Self((units as u32) << 1 | absolute as u32)
    }

    /// Microseconds past the hour.
    #[inline]
    pub const fn micros(self) -> i64 {
        units_to_micros((self.0 >> 1) as i64)
    }

    /// Whether the sender claims that its clock is synchronized to UTC.
    pub const fn is_absolute(self) -> bool {
        self.0 & 1 == 1
    }

    /// The time from `earlier` to this, the short way round the hour: within ±30 minutes.
    pub const fn micros_since(self, earlier: Self) -> i64 {
        units_to_micros(((self.0 & !1).wrapping_sub(earlier.0 & !1) as i32 >> 1) as i64)
    }
}

const fn units_to_micros(units: i64) -> i64 {
    (units * HOUR_US + (1 << 30)) >> 31
}

/// Minutes and seconds past the hour, as in `07:30.250`.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ms = self.micros() / 1000;
        write!(
            f,
            "{:02}:{:02}.{:03}",
            ms / 60_000,
            ms / 1000 % 60,
            ms % 1000
        )
    }
}

/// A date and time in a simulation-management PDU. Many senders put zero for "now".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ClockTime {
    /// Hours since 1970 began, in UTC.
    pub hour: i32,
    /// The time past that hour.
    pub past_hour: Timestamp,
}

impl ClockTime {
    /// The clock time at so many microseconds since 1970.
    pub fn from_unix_micros(time_us: i64, absolute: bool) -> Self {
        let hour = time_us
            .div_euclid(HOUR_US)
            .clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        Self {
            hour,
            past_hour: Timestamp::from_micros(time_us, absolute),
        }
    }

    /// Microseconds since 1970.
    pub fn unix_micros(self) -> i64 {
        i64::from(self.hour) * HOUR_US + self.past_hour.micros()
    }
}

record!(Timestamp { 0 });
record!(ClockTime { hour, past_hour });
