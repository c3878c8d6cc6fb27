//! Numbers with units: durations, angles, speeds and sizes.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::words::quoted;

/// Ten years: far beyond any exercise, and far from overflowing a sum of times.
const DURATION_MAX_S: f64 = 87_600.0 * 3_600.0;

/// The number in `text` times the factor of the unit that follows it.
fn measure(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let text = text.trim().to_lowercase();
    units.iter().find_map(|(unit, factor)| {
        let number: f64 = text.strip_suffix(unit)?.trim_end().parse().ok()?;
        Some(number * factor).filter(|value| value.is_finite())
    })
}

/// Reads a duration such as `250ms`, `5s`, `10m` or `2h`, to the microsecond.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let units = [
        ("ms", 1e-3),
        ("s", 1.0),
        ("m", 60.0),
        ("min", 60.0),
        ("h", 3_600.0),
    ];
    let zero = (text.trim() == "0").then_some(0.0);
    match measure(text, &units).or(zero) {
        Some(seconds) if (0.0..=DURATION_MAX_S).contains(&seconds) => {
            Ok(Duration::from_micros((seconds * 1e6).round() as u64))
        }
        Some(_) => Err(format!("{} is not between 0s and 87600h", quoted(text))),
        None => Err(format!(
            "{} is not a duration; write it with a unit, like 250ms, 5s, 10m or 2h",
            quoted(text)
        )),
    }
}

/// Writes a duration so that [`parse_duration`] reads it back.
pub fn format_duration(duration: Duration) -> String {
    let micros = duration.as_micros() as f64;
    if duration < Duration::from_secs(1) && !duration.is_zero() {
        format!("{}ms", micros / 1e3)
    } else {
        format!("{}s", micros / 1e6)
    }
}

/// Reads an angle in degrees, or with `rad`, as radians.
pub fn parse_angle(text: &str) -> Result<f64, String> {
    let degree = 1_f64.to_radians();
    let units = [("rad", 1.0), ("deg", degree), ("°", degree), ("", degree)];
    let angle = measure(text, &units).filter(|angle| angle.abs() < 1e6);
    angle.ok_or_else(|| format!("{} is not an angle, like 90 or 1.57rad", quoted(text)))
}

/// Reads a speed in metres a second, or with `km/h`.
pub fn parse_speed(text: &str) -> Result<f64, String> {
    let speed = measure(text, &[("km/h", 1.0 / 3.6), ("m/s", 1.0), ("", 1.0)]);
    speed.ok_or_else(|| format!("{} is not a speed, like 8 or 30km/h", quoted(text)))
}

/// Reads a size such as `256MiB` or `1.5GB`, as bytes.
pub fn parse_size(text: &str) -> Result<usize, &'static str> {
    const KIB: f64 = 1024.0;
    const GIB: f64 = KIB * KIB * KIB;
    let units = [
        ("kib", KIB),
        ("mib", KIB * KIB),
        ("gib", GIB),
        ("kb", 1e3),
        ("mb", 1e6),
        ("gb", 1e9),
        ("b", 1.0),
    ];
    let bytes = measure(text, &units).filter(|bytes| (KIB..=1024.0 * GIB).contains(bytes));
    bytes
        .map(|bytes| bytes as usize)
        .ok_or("expected a size from 1KiB to 1024GiB, like 256MiB")
}

/// For `#[serde(deserialize_with)]`: a size as text.
pub fn size<'de, D: Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    parse_size(&String::deserialize(input)?).map_err(de::Error::custom)
}

/// Reads a finite number.
pub fn parse_number(text: &str) -> Result<f64, String> {
    measure(text, &[("", 1.0)]).ok_or_else(|| format!("{} is not a number", quoted(text)))
}

/// The value, if it is in the range. NaN never is.
pub fn within(value: f64, range: RangeInclusive<f64>, unit: &str) -> Result<f64, String> {
    if range.contains(&value) {
        return Ok(value);
    }
    let short = |number: f64| number as f32;
    let (value, low, high) = (short(value), short(*range.start()), short(*range.end()));
    Err(format!("{value} is not between {low} and {high} {unit}"))
}

/// A value that a file may give as a number or as text, as text.
pub fn number_or_text<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a number, or text in quotes")]
    enum Either {
        Number(f64),
        Text(String),
    }
    Ok(match Either::deserialize(input)? {
        Either::Number(number) => number.to_string(),
        Either::Text(text) => text,
    })
}

/// For `#[serde(with)]`: a duration as text.
pub mod duration {
    use super::{Deserializer, Duration, Serializer, de};

    /// Writes a duration as text.
    pub fn serialize<S: Serializer>(value: &Duration, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(&super::format_duration(*value))
    }

    /// Reads a duration from text.
    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Duration, D::Error> {
        super::parse_duration(&super::number_or_text(input)?).map_err(de::Error::custom)
    }
}

/// A speed in a file, in m/s. It is written as a number, or as text with a unit.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Speed(f64);

impl From<Speed> for f64 {
    fn from(speed: Speed) -> Self {
        speed.0
    }
}

impl<'de> Deserialize<'de> for Speed {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let speed = parse_speed(&number_or_text(input)?);
        speed.map(Self).map_err(de::Error::custom)
    }
}

/// An angle in a file, in radians. It is written as degrees, or as text with a unit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Angle(pub f64);

impl Serialize for Angle {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(&format_args!("{}rad", self.0))
    }
}

impl<'de> Deserialize<'de> for Angle {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let angle = parse_angle(&number_or_text(input)?);
        angle.map(Self).map_err(de::Error::custom)
    }
}

/// The value to so many decimal places, for output. It is never minus zero.
#[inline]
pub fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value * scale).round() / scale + 0.0
}
