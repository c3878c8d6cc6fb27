//! A date and a time of day in the simulated world.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use toml::value::{Datetime, Offset};

use crate::text::words::quoted;

/// The microseconds from 1970 to the year 10000.
const END_US: i64 = 253_402_300_800_000_000;

/// A moment in UTC, from 1970 to 9999. As text it is in the form of RFC 3339.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DateTime {
    unix_us: i64,
}

impl DateTime {
    pub(crate) fn from_unix_micros(unix_us: i64) -> Option<Self> {
        (0..END_US).contains(&unix_us).then_some(Self { unix_us })
    }

    pub(crate) fn unix_micros(self) -> i64 {
        self.unix_us
    }

    /// So many microseconds later, or the nearest moment that there is.
    pub(crate) fn plus_micros(self, span_us: i64) -> Self {
        let unix_us = self.unix_us.saturating_add(span_us).clamp(0, END_US - 1);
        Self { unix_us }
    }

    /// A date with no time is midnight, and a time with no offset is UTC.
    fn from_toml(value: Datetime) -> Option<Self> {
        let midnight = humantime::parse_rfc3339(&format!("{}T00:00:00Z", value.date?)).ok()?;
        let midnight_us = midnight
            .duration_since(SystemTime::UNIX_EPOCH)
            .ok()?
            .as_micros() as i64;
        let time_us = value.time.map_or(0, |time| {
            let minutes = i64::from(time.hour) * 60 + i64::from(time.minute);
            let seconds = minutes * 60 + i64::from(time.second.unwrap_or(0));
            seconds * 1_000_000 + i64::from(time.nanosecond.unwrap_or(0) / 1_000)
        });
        let offset_us = match value.offset {
            Some(Offset::Custom { minutes }) => i64::from(minutes) * 60_000_000,
            _ => 0,
        };
        Self::from_unix_micros(midnight_us + time_us - offset_us)
    }
}

impl fmt::Display for DateTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = SystemTime::UNIX_EPOCH + Duration::from_micros(self.unix_us as u64);
        match self.unix_us % 1_000_000 {
            0 => humantime::format_rfc3339_seconds(time).fmt(f),
            _ => humantime::format_rfc3339_micros(time).fmt(f),
        }
    }
}

impl FromStr for DateTime {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let value = text.trim().parse().ok().and_then(Self::from_toml);
        value.ok_or_else(|| {
            format!(
                "{} is not a date from 1970 to 9999, such as 2031-06-01T05:30:00Z",
                quoted(text)
            )
        })
    }
}

impl Serialize for DateTime {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(self)
    }
}

/// Reads text, or one of TOML's own dates.
impl<'de> Deserialize<'de> for DateTime {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(input)? {
            toml::Value::String(text) => text,
            other => other.to_string(),
        };
        text.parse().map_err(de::Error::custom)
    }
}
