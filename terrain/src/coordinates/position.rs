//! Positions as people write them.

use std::fmt;
use std::str::FromStr;

use geoconvert::{LatLon, Mgrs};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::geodetic::Geodetic;

/// The largest arena coordinate that can be written.
const MAX_COORDINATE_M: f64 = 1e6;
const FORMS: &str = "write metres (1200,800), degrees (50.01N,11.55E) or MGRS (32UPA8275043100)";

/// A position as one word: `1200,800`, `50.01N,11.55E` or MGRS `32UPA8275043100`.
///
/// An MGRS reference stands for the middle of its square.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Position {
    /// Metres east and north of the arena's south-west corner.
    Local([f64; 2]),
    /// A latitude and longitude; the height is zero.
    Geographic(Geodetic),
}

/// Why a word is not a position.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a position: {cause}")]
pub struct PositionError {
    /// The start of the text that was refused.
    text: String,
    /// What is wrong with it.
    cause: String,
}

impl Position {
    /// The latitude and longitude, unless the position is in arena metres.
    pub fn geodetic(&self) -> Option<Geodetic> {
        match *self {
            Self::Local(_) => None,
            Self::Geographic(place) => Some(place),
        }
    }
}

impl Geodetic {
    /// The MGRS reference of the 1 m square that holds this place; `None` if it is no place on
    /// earth.
    pub fn mgrs(&self) -> Option<String> {
        // `geoconvert` panics on a latitude within rounding of the equator, so move it by 0.1 mm.
        let lat_deg = if self.lat_deg.abs() < 1e-9 {
            1e-9
        } else {
            self.lat_deg
        };
        let lon_deg = (self.lon_deg + 180.0).rem_euclid(360.0) - 180.0;
        Some(
            LatLon::create(lat_deg, lon_deg)
                .ok()?
                .to_mgrs(5)
                .to_string(),
        )
    }
}

impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let word = text.replace('°', "").to_ascii_uppercase();
        match word.split_once(',') {
            Some((first, second)) => pair(first.trim(), second.trim()),
            None => grid_reference(&word.replace(char::is_whitespace, "")),
        }
        .map_err(|cause| PositionError {
            text: text.chars().take(60).collect(),
            cause,
        })
    }
}

fn pair(first: &str, second: &str) -> Result<Position, String> {
    let latitude = |text| degrees(text, 'N', 'S');
    let longitude = |text| degrees(text, 'E', 'W');
    let place = latitude(first)
        .zip(longitude(second))
        .or(latitude(second).zip(longitude(first)));
    if let Some((lat_deg, lon_deg)) = place {
        return if lat_deg.abs() > 90.0 {
            Err("a latitude is at most 90 degrees".into())
        } else if lon_deg.abs() > 180.0 {
            Err("a longitude is at most 180 degrees".into())
        } else {
            Ok(Position::Geographic(Geodetic::new(lat_deg, lon_deg, 0.0)))
        };
    }
    match number(first).zip(number(second)) {
        Some((x, y)) if x.abs().max(y.abs()) <= MAX_COORDINATE_M => Ok(Position::Local([x, y])),
        Some(_) => Err("metres count from the arena's south-west corner, up to 1000000".into()),
        None => Err(FORMS.into()),
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

/// Reads unsigned degrees that end in one of two hemisphere letters.
fn degrees(text: &str, positive: char, negative: char) -> Option<f64> {
    let value = number(text.strip_suffix([positive, negative])?).filter(|value| *value >= 0.0)?;
    Some(if text.ends_with(negative) {
        -value
    } else {
        value
    })
}

fn grid_reference(word: &str) -> Result<Position, String> {
    // The shape is checked here because `geoconvert` overflows on long runs of digits.
    let square = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = square.trim_start_matches(|c: char| c.is_ascii_uppercase());
    if word.len() - square.len() > 2
        || square.len() - digits.len() != 3
        || digits.is_empty()
        || !digits.bytes().all(|byte| byte.is_ascii_digit())
    {
        return Err(FORMS.into());
    }
    if digits.len() > 12 || digits.len() % 2 == 1 {
        return Err("an MGRS reference ends in an even number of digits, 12 at most".into());
    }
    let place = Mgrs::parse_str(word)
        .map_err(|error| error.to_string())?
        .to_latlon();
    Ok(Position::Geographic(Geodetic::new(
        place.latitude(),
        place.longitude(),
        0.0,
    )))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, second, letters) = match *self {
            Self::Local([x, y]) => (x, y, ["", ""]),
            Self::Geographic(Geodetic {
                lat_deg, lon_deg, ..
            }) => (
                lat_deg.abs(),
                lon_deg.abs(),
                [
                    if lat_deg < 0.0 { "S" } else { "N" },
                    if lon_deg < 0.0 { "W" } else { "E" },
                ],
            ),
        };
        let [a, b] = letters;
        match f.precision() {
            Some(digits) => write!(f, "{first:.digits$}{a},{second:.digits$}{b}"),
            None => write!(f, "{first}{a},{second}{b}"),
        }
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}
